"""The set system that a class term stands for.

Where parameters are infinitely many, evaluation cannot list the concepts. A step then gives `samples`,
parameters for every labeling, and `completeness` says what must be proved for them to be all.
"""

import contextlib
import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.checker.domains import Block
from workbench.checker.errors import MAX_ITEMS, Rejected, TooLarge, Undecided, require
from workbench.checker.evaluate import integer_of, items, literal, members
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import all_of
from workbench.checker.terms import (
    App,
    Binder,
    Call,
    Declaration,
    Family,
    Term,
    app,
    is_op,
    substitute,
    subterms,
)
from workbench.reading.contents import Contents
from workbench.reading.listed_classes import listed
from workbench.reading.points import distinct_points, term_for

from ...classes.procedures.patterns import formula, values_in
from .formulas import admitted, names_of, tabulated
from .systems import MAX_ENTRIES, Incidence, SetSystem

Samples = Sequence[Sequence[Sequence[Term]]]  # for each of the `sampled_queries`, the parameters of each row

_QUICK_CELLS = 1 << 22
_MAX_SAMPLED_POINTS = 10_000  # even thresholds on them fill a table of 10^8 entries
_COMBINATIONS = ("union", "meet", "join")
_BUILDERS = ("dual", "complement", *_COMBINATIONS)


def _count(variables: Sequence[Declaration]) -> int:
    """Their settings. A domain may depend on earlier variables. It raises `Undecided` for infinitely many."""
    if not variables:
        return 1
    (name, first), *others = variables
    if any(name in domain.free for _, domain in others):
        return sum(
            _count([(n, substitute(d, {name: literal(v)})) for n, d in others]) for v in members(first)
        )
    low, high = map(integer_of, first.children) if is_op(first, "range") else (1, len(members(first)))
    return max(0, high - low + 1) * _count(others)


@functools.lru_cache(maxsize=256)
def _cells(leaf: Term, points: int | None = None) -> float:
    """How often a formula is evaluated for this part of a plan: `oo` if its variables cannot be listed."""
    if isinstance(leaf, Call) and leaf.name == "labelings":
        return _cells(leaf.args[0], len(leaf.args[1].children))
    if points is None and not isinstance(leaf, Family):
        return 0
    with contextlib.suppress(Undecided):
        point, concept, _ = formula(leaf)
        sides = _count(point.variables) if points is None else points, _count(concept.variables)
        return math.prod(sides) if max(sides) <= MAX_ITEMS else math.inf
    return math.inf


def _mentions(term: Term, *names: str) -> bool:
    return any(isinstance(node, Call) and node.name in names for node in subterms(term))


def _is_formula(term: Term) -> bool:
    with contextlib.suppress(Rejected):
        return not _mentions(term, "restrict") and bool(formula(term))
    return False


def _on_all_points(subject: Term) -> Term:
    if not _is_formula(subject):
        raise Undecided("the class is not given by a formula")
    is_listable = _cells(subject, width := _count((point := formula(subject).point).variables)) <= MAX_ENTRIES
    if width > _MAX_SAMPLED_POINTS and not is_listable:
        raise TooLarge(f"the points are past the limit of {_MAX_SAMPLED_POINTS:,} for listing this class")
    if isinstance(subject, Family) and is_listable:
        return subject
    return Call("labelings", (subject, app("list", *map(term_for, names_of(admitted(point))))))


@functools.lru_cache(maxsize=256)
def _plan(term: Term, is_named: bool = False) -> Term:
    """The class with each formula as `labelings(formula, points)`, unless it lists itself.

    Under a dual the concepts `is_named`: a combination of formulas is then one formula, whose parameters
    name them. It raises `Undecided` if the points are not finitely many.
    """
    match term:
        case App("list") | Binder("list") | Call("table" | "load" | "packed"):
            return term
        case Call("restrict", (inner, points)):
            if _is_formula(inner) and (is_named or isinstance(inner, Family) or not is_explicit(inner)):
                return Call("labelings", (inner, app("list", *distinct_points(items(points)))))
            return Call("restrict", (_plan(inner, is_named), points))
        case Call(name) if name in _BUILDERS and not (is_named and _is_formula(term)):
            with contextlib.suppress(Undecided):
                if name == "dual":
                    return term.map(lambda inner: whole_plan(inner, _mentions(inner, *_COMBINATIONS)))
                return term.map(lambda part: _plan(part, is_named and name == "complement"))
    return _on_all_points(term)


@functools.lru_cache(maxsize=256)
def whole_plan(term: Term, is_named: bool = False) -> Term:
    """A formula with finitely many concepts is, but for repeated points, the dual of its dual."""
    if term.free:
        raise Undecided("the class depends on a variable")
    with contextlib.suppress(Undecided):
        return _plan(term, is_named)
    return Call("dual", (_on_all_points(Call("dual", (term,))),))


def leaves_of(plan: Term) -> Iterator[Term]:
    if isinstance(plan, Call) and plan.name in (*_BUILDERS, "restrict"):
        for part in plan.args[: 1 if plan.name == "restrict" else None]:
            yield from leaves_of(part)
    else:
        yield plan


def is_finite(term: Term) -> bool:
    """Whether the class is closed, and its points are few enough to list."""
    with contextlib.suppress(Rejected):
        return not term.free and bool(_plan(term))
    return False


def is_explicit(term: Term) -> bool:
    """Whether the class is finite, and evaluation alone soon lists its concepts."""
    if isinstance(term, Family):  # to plan it could mean to write out a million points
        return not term.free and _cells(term) <= _QUICK_CELLS
    return is_finite(term) and all(_cells(leaf) <= _QUICK_CELLS for leaf in leaves_of(_plan(term)))


def sampled_queries(term: Term) -> list[Term]:
    """The queries `labelings(formula, points)` whose witnesses the class needs as its samples."""
    return [leaf for leaf in dict.fromkeys(leaves_of(whole_plan(term))) if _cells(leaf) > MAX_ENTRIES]


def completeness(term: Term, samples: Samples) -> Iterator[Term]:
    """What a procedure that uses `system_of(term, samples)` must still have proved."""
    for query, parameters in zip(sampled_queries(term), samples, strict=True):
        yield app("==", query, len(_traces(query, tuple(map(tuple, parameters)))))
        if any(map(has_quantifier, (concept := formula(query.children[0]).concept).conditions)):
            yield from (all_of(concept.at(app("list", *sample))[1]) for sample in parameters)


@functools.lru_cache(maxsize=64)
def _traces(leaf: Term, samples: tuple[tuple[Term, ...], ...] | None) -> SetSystem:
    point, concept, _ = family = formula(leaf if isinstance(leaf, Family) else leaf.children[0])
    points = admitted(point, None if isinstance(leaf, Family) else leaf.children[1].children)
    if samples is None:
        return tabulated(family, points, admitted(concept))
    concept = Block(concept.variables, tuple(c for c in concept.conditions if not has_quantifier(c)))
    found = tabulated(family, points, [values_in(concept, sample) for sample in samples])
    # Concepts can be named by position, so their order must not depend on the samples.
    order = sorted(range(len(found)), key=lambda each: found.concepts[each].tolist())
    names = [found.names[each] for each in order]
    return replace(SetSystem.of(found.points, found.concepts.taken(order), names), is_sampled=True)


@functools.lru_cache(maxsize=16)
def _of_data(data: Contents) -> SetSystem:
    rows = Incidence.of_pairs(data.rows, data.columns, len(data.concepts), len(data.points))
    return SetSystem.of(data.points, rows, data.concepts, data.open_ended)


@functools.lru_cache(maxsize=16)
def _built(plan: Call, first: SetSystem, *other: SetSystem) -> SetSystem:
    if plan.name == "restrict":
        return first.restrict(items(plan.args[1]))
    return first.combined(plan.name, *other) if other else getattr(first, plan.name)()


def system_of(term: Term, samples: Samples = ()) -> SetSystem:
    """The class as a set system. Unless `is_finite(term)`, one point stands for all that act like it."""
    require(len(samples) == len(queries := sampled_queries(term)), "the samples do not fit the class")
    given = {query: tuple(map(tuple, found)) for query, found in zip(queries, samples, strict=True)}

    def build(plan: Term) -> SetSystem:
        match plan:
            case Family() | Call("labelings"):
                return _traces(plan, given.get(plan))
            case Call(name, parts) if name in (*_BUILDERS, "restrict"):
                return _built(plan, *map(build, parts[:1] if name == "restrict" else parts))
        return _of_data(listed(plan))

    return build(whole_plan(term))
