"""The set system that a class term stands for.

In a formula, the checker's arithmetic is applied once to each distinct combination of operands, and NumPy
moves the codes of the results about. It only compares ranks, and works with integers too small to overflow.
Where parameters are too many to list, a step gives `samples`, parameters for every labeling, and must have
it proved that there are no more labelings.
"""

import contextlib
import functools
import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from flint import fmpq

from workbench import clock
from workbench.checker.errors import MAX_ITEMS, Rejected, Undecided, require
from workbench.checker.evaluate import Value, Values, assignments, compiled, holds, items, members
from workbench.checker.operators import HOLDS_AT
from workbench.checker.sequents import Block, Indexed
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import all_of
from workbench.checker.terms import App, Binder, Call, Term, Var, app, is_op, subterms
from workbench.reading.contents import Contents
from workbench.reading.listed_classes import listed
from workbench.reading.points import Name, distinct_points, name_of, term_for

from ...classes.procedures.patterns import formula, values_in
from .systems import MAX_ENTRIES, Indices, SetSystem, sparse

Samples = Sequence[Sequence[Sequence[Term]]]  # for each query that is `Unsampled`, in turn
_Coded = tuple[Indices, list[Value]]  # the array whose entries are `values[code]`; None is no value

_CELLS_AT_ONCE = 1 << 21
_FEW_COMBINATIONS = 16
_SMALL = 1 << 30
_ON_INTEGERS = {"+": np.add, "*": np.multiply, "%": np.mod, "min": np.minimum, "max": np.maximum}
_DENSE_COMBINATIONS = 1 << 22
MAX_SAMPLED_POINTS = 10_000  # even thresholds on them fill a table of 10^8 entries
COMBINATIONS = ("union", "meet", "join")


def operands_of(term: Term) -> tuple[App, list[str], Sequence[Term]] | None:
    """An operation as the same one on named operands, with their names and the operands."""
    if not isinstance(term, App) or term.op in ("in", "root", "undefined"):
        return None
    args = term.args
    if term.op in ("+", "*", "min", "max", "and", "or") and len(args) > 2:
        args = (App(term.op, args[:-1]), args[-1])
    names = [f"#{position}" for position in range(len(args))]
    return App(term.op, tuple(map(Var, names))), names, args


def attempted(term: Term, names: Iterable[str], operands: Iterable[Value | None]) -> Value | None:
    """The value, or None if it has none. An operand that is None does no harm where a guard skips it."""
    with contextlib.suppress(Rejected):
        return compiled(term)({name: v for name, v in zip(names, operands, strict=True) if v is not None})
    return None


def _coded(values: Iterable[Value | None]) -> _Coded:
    distinct: dict[Value, int] = {}
    codes = [distinct.setdefault(value, len(distinct)) for value in values]
    return np.array(codes, np.int64), list(distinct)


def _distinct(codes: Indices, bound: int) -> tuple[Indices, Indices]:
    """The codes that occur, and the position of each entry among them."""
    if bound > min(_DENSE_COMBINATIONS, 16 * codes.size):
        return np.unique_inverse(codes)
    occurs = np.zeros(bound, bool)
    occurs[codes] = True
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[codes]


def _at_once(op: str, left: _Coded, right: _Coded) -> _Coded | None:
    """Comparisons of rationals and arithmetic on small integers, without a call for each combination."""
    values = [*left[1], *right[1]]
    if len(left[1]) * len(right[1]) < _FEW_COMBINATIONS or any(type(value) is not fmpq for value in values):
        return None
    if op in HOLDS_AT:
        ranks = {value: rank for rank, value in enumerate(sorted(set(values)))}
        first, second = (np.array([ranks[value] for value in own])[codes] for codes, own in (left, right))
        return np.sign(first - second) + 1, [sign in HOLDS_AT[op] for sign in (-1, 0, 1)]
    is_small = all(value.q == 1 and abs(value) < _SMALL for value in values)
    if op not in _ON_INTEGERS or not is_small or (op == "%" and 0 in right[1]):
        return None
    results = _ON_INTEGERS[op](*(np.array([int(v.p) for v in own])[codes] for codes, own in (left, right)))
    found, codes = _distinct(results - (least := int(results.min())), int(np.ptp(results)) + 1)
    return codes, [fmpq(least + offset) for offset in found.tolist()]


def _applied(term: Term, names: Sequence[str], operands: Sequence[_Coded]) -> _Coded:
    positions, combinations = np.zeros((1, 1), np.int64), [list[Value]()]
    for codes, values in operands:
        found, positions = _distinct(positions * len(values) + codes, len(combinations) * len(values))
        combinations = [[*combinations[i // len(values)], values[i % len(values)]] for i in found.tolist()]
    clock.check()
    codes, values = _coded(attempted(term, names, combination) for combination in combinations)
    return codes[positions], values


def _evaluated(term: Term, variables: Mapping[str, _Coded]) -> _Coded:
    if isinstance(term, Var):
        return variables[term.name]
    if term.free and (parts := operands_of(term)):
        operation, names, operands = parts
        coded = [_evaluated(operand, variables) for operand in operands]
        shortcut = _at_once(operation.op, *coded) if len(coded) == 2 else None
        return shortcut or _applied(operation, names, coded)
    return _applied(term, sorted(term.free), [variables[name] for name in sorted(term.free)])


class Unlisted(Undecided):
    """Some variables take too many values."""


def admitted(block: Block, written: Term | None = None, most: int = MAX_ITEMS) -> list[Values]:
    """All the points, or settings of the parameters; or those that are written, once they are seen to fit."""
    if written is not None:
        points = distinct_points(items(written))
        return [values_in(block, x.children if is_op(x, "tuple", "list") else [x]) for x in points]
    with contextlib.suppress(Undecided):
        if math.prod(len(members(domain)) for _, domain in block.variables if not domain.free) <= most:
            every = [*itertools.islice(assignments(block.variables, {}), most + 1)]
            if len(every) <= most:
                return [values for values in every if all(holds(part, values) for part in block.conditions)]
    raise Unlisted(f"the values of {', '.join(block.names)} cannot be listed")


def names_of(rows: Iterable[Values]) -> list[Name]:
    return [name_of(tuple(values.values())) for values in rows]


def labelled(family: Indexed, points: Sequence[Values], settings: Sequence[Values]) -> _Coded:
    """A row of labels for each setting of the parameters."""
    variables = {}
    for block, rows, shape in ((family.point, points, (1, -1)), (family.concept, settings, (-1, 1))):
        for name in block.names:
            codes, values = _coded(each[name] for each in rows)
            variables[name] = codes.reshape(shape), values
    codes, values = _evaluated(family.body, variables)
    return np.broadcast_to(codes, (len(settings), len(points))), values


def tabulated(family: Indexed, points: Sequence[Values], settings: Sequence[Values]) -> SetSystem:
    """The traces on distinct points of the concepts with these parameters."""
    table, step = np.zeros((len(settings), len(points)), bool), 1 + _CELLS_AT_ONCE // max(len(points), 1)
    for start in range(0, len(settings) if points else 0, step):
        codes, labels = labelled(family, points, settings[start : start + step])
        if any(type(label) is not bool for label in labels):
            raise Undecided("the formula cannot be evaluated at some point")
        table[start : start + step] = np.array(labels)[codes]
    names = names_of(settings) if family.concept.variables else ()
    return SetSystem.of(names_of(points), table, names)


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
    points = admitted((family := formula(subject)).point, written)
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
    found = tabulated(family, admitted(point, query.children[1]), settings)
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
