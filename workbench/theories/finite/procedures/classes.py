"""The set system that a class term stands for.

Where parameters are too many, evaluation cannot list the concepts. A step then gives `samples`, parameters
for every labeling, and must have it proved that there are no more labelings.
"""

import contextlib
import functools
from collections.abc import Sequence
from dataclasses import replace

from workbench.checker.errors import MAX_ITEMS, Rejected, require
from workbench.checker.evaluate import items
from workbench.checker.sequents import Block
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import all_of
from workbench.checker.terms import App, Binder, Call, Term, app, is_op, subterms
from workbench.reading.contents import Contents
from workbench.reading.listed_classes import listed
from workbench.reading.points import distinct_points, term_for

from ...classes.procedures.patterns import formula, values_in
from .formulas import Unlisted, admitted, names_of, tabulated
from .systems import MAX_ENTRIES, SetSystem, sparse

Samples = Sequence[Sequence[Sequence[Term]]]  # for each query that is `Unsampled`, in turn

MAX_SAMPLED_POINTS = 10_000  # even thresholds on them fill a table of 10^8 entries
COMBINATIONS = ("union", "meet", "join")


class Unsampled(Rejected):
    """Its argument is the query `labelings(formula, points)`, for which the samples are missing."""


def mentions(term: Term, *names: str) -> bool:
    return any(isinstance(node, Call) and node.name in names for node in subterms(term))


def is_formula(term: Term) -> bool:
    with contextlib.suppress(Rejected):
        return not mentions(term, "restrict") and bool(formula(term))
    return False


def is_built_in_parts(term: Term) -> bool:
    """Whether the restriction of this formula is made from those of its parts, as their settings multiply."""
    domains = (domain for part in term.children for _, domain in formula(part).concept.variables)
    is_built = isinstance(term, Call) and term.name in ("complement", *COMBINATIONS)
    return is_built and all(is_op(domain, "range", "set") for domain in domains)


@functools.lru_cache(maxsize=64)
def _traces(subject: Term, written: Term | None) -> SetSystem | Term:
    """The table of a formula on these points, or on all; or else the query for its samples."""
    points = admitted((family := formula(subject)).point, written and distinct_points(items(written)))
    with contextlib.suppress(Unlisted):
        most = min(MAX_ITEMS, MAX_ENTRIES // max(len(points), 1))
        return tabulated(family, points, admitted(family.concept, most=most))
    if not written and len(points) > MAX_SAMPLED_POINTS:
        raise Unlisted(f"the points are past the limit of {MAX_SAMPLED_POINTS:,} for listing this class")
    terms = distinct_points(items(written)) if written else map(term_for, names_of(points))
    return Call("labelings", (subject, app("list", *terms)))


@functools.lru_cache(maxsize=64)
def _sampled(query: Term, samples: tuple[tuple[Term, ...], ...]) -> tuple[SetSystem, list[Term]]:
    """With what must be proved: that no labeling is missing, and the constraints that cannot be evaluated."""
    point, concept, _ = family = formula(query.children[0])
    plain = Block(concept.variables, tuple(part for part in concept.conditions if not has_quantifier(part)))
    settings = [values_in(plain, sample) for sample in samples]
    found = tabulated(family, admitted(point, items(query.children[1])), settings)
    # Concepts can be named by position, so their order must not depend on the samples.
    order = sorted(range(len(found)), key=found.concepts.tolil().rows.__getitem__)
    system = SetSystem.of(found.points, found.concepts[order], [found.names[each] for each in order])
    constraints = (all_of(concept.at(app("list", *sample))[1]) for sample in samples if plain != concept)
    return replace(system, is_sampled=True), [app("==", query, len(found)), *constraints]


@functools.lru_cache(maxsize=16)
def _of_data(data: Contents) -> SetSystem:
    rows = sparse(data.rows, data.columns, (len(data.concepts), len(data.points)))
    return replace(SetSystem.of(data.points, rows, data.concepts), open_ended=data.open_ended)


_built = functools.lru_cache(maxsize=16)(lambda builder, *arguments: builder(*arguments))


def listing(subject: Term, samples: Samples = (), is_whole: bool = False) -> tuple[SetSystem, list[Term]]:
    """The class as a set system, and what must be proved of the samples.

    Unless it must be whole, one point of a formula may stand for all that act like it, as in the dual's dual.
    """
    require(not subject.free, "the class depends on a variable")
    unread, needs = iter(samples), list[Term]()

    @functools.cache
    def traces(term: Term, written: Term | None) -> SetSystem:
        if isinstance(found := _traces(term, written), SetSystem):
            return found
        if (given := next(unread, None)) is None:
            raise Unsampled(found)
        system, needed = _sampled(found, tuple(map(tuple, given)))
        needs.extend(needed)
        return system

    def build(term: Term, is_named: bool = False) -> SetSystem:
        """Under a dual the concepts are named: a combination of formulas is then one, with its parameters."""
        match term:
            case App("list") | Binder("list") | Call("table" | "load" | "packed"):
                return _of_data(listed(term))
            case Call("restrict", (inner, points)) if not is_formula(inner):
                return _built(SetSystem.restrict, build(inner, is_named), tuple(items(points)))
            case Call("restrict", (inner, points)) if is_built_in_parts(inner) and not is_named:
                return build(inner.map(lambda part: Call("restrict", (part, points))))
            case Call("restrict", (inner, points)):
                return traces(inner, points)
            case Call("dual", (inner,)) if not (is_named and is_formula(term)):
                return _built(SetSystem.dual, condensed(inner, mentions(inner, *COMBINATIONS)))
            case Call("complement", (inner,)) if not (is_named and is_formula(term)):
                return _built(SetSystem.complement, build(inner, is_named))
            case Call(name, (left, right)) if name in COMBINATIONS and not (is_named and is_formula(term)):
                return _built(SetSystem.combined, build(left), name, build(right))
        return traces(term, None)

    def condensed(term: Term, is_named: bool) -> SetSystem:
        with contextlib.suppress(Unlisted):
            return build(term, is_named)
        require(is_formula(term), "neither the points nor the concepts can be listed")
        return _built(SetSystem.dual, traces(Call("dual", (term,)), None))

    return build(subject) if is_whole else condensed(subject, False), needs
