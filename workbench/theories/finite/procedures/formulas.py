"""The table of a formula on finitely many points and parameters.

The checker's own arithmetic is applied once to each distinct combination of operands, and NumPy moves the
codes of the results about. NumPy itself only compares ranks, and works with integers too small to overflow.
"""

import contextlib
import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from flint import fmpq

from workbench import clock
from workbench.checker.errors import MAX_ITEMS, Rejected, Undecided
from workbench.checker.evaluate import Value, Values, assignments, compiled, holds, members
from workbench.checker.operators import HOLDS_AT
from workbench.checker.sequents import Block, Indexed
from workbench.checker.terms import App, Term, Var, is_op
from workbench.reading.points import Name, name_of

from ...classes.procedures.patterns import values_in
from .systems import Indices, SetSystem

_CELLS_AT_ONCE = 1 << 21
_FEW_COMBINATIONS = 16
_SMALL = 1 << 30
_ON_INTEGERS = {"+": np.add, "*": np.multiply, "%": np.mod, "min": np.minimum, "max": np.maximum}
_DENSE_COMBINATIONS = 1 << 22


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


class _Coded(NamedTuple):
    """The array whose entry is `values[code]`, for each of the codes."""

    codes: Indices
    values: list[Value]  # None stands for no value


def _coded(values: Iterable[Value | None]) -> _Coded:
    distinct: dict[Value, int] = {}
    codes = [distinct.setdefault(value, len(distinct)) for value in values]
    return _Coded(np.array(codes, np.int64), list(distinct))


def _distinct(codes: Indices, bound: int) -> tuple[Indices, Indices]:
    """The codes that occur, and the position of each entry among them."""
    if bound > min(_DENSE_COMBINATIONS, 16 * codes.size):
        found, positions = np.unique(codes, return_inverse=True)
        return found, positions.reshape(codes.shape)
    occurs = np.zeros(bound, bool)
    occurs[codes] = True
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[codes]


def _at_once(op: str, left: _Coded, right: _Coded) -> _Coded | None:
    """Comparisons of rationals and arithmetic on small integers, without a call for each combination."""
    values, sides = [*left.values, *right.values], (left, right)
    if len(left.values) * len(right.values) < _FEW_COMBINATIONS or any(type(v) is not fmpq for v in values):
        return None
    if op in HOLDS_AT:
        ranks = {value: rank for rank, value in enumerate(sorted(set(values)))}
        first, second = (np.array([ranks[value] for value in side.values])[side.codes] for side in sides)
        return _Coded(np.sign(first - second) + 1, [sign in HOLDS_AT[op] for sign in (-1, 0, 1)])
    is_small = all(value.q == 1 and abs(value) < _SMALL for value in values)
    if op not in _ON_INTEGERS or not is_small or (op == "%" and 0 in right.values):
        return None
    results = _ON_INTEGERS[op](*(np.array([int(v.p) for v in side.values])[side.codes] for side in sides))
    least = int(results.min())
    found, codes = _distinct(results - least, int(results.max()) - least + 1)
    return _Coded(codes, [fmpq(least + offset) for offset in found.tolist()])


def _applied(term: Term, names: Sequence[str], operands: Sequence[_Coded]) -> _Coded:
    positions, combinations = np.zeros((1, 1), np.int64), [list[Value]()]
    for operand in operands:
        radix = len(operand.values)
        found, positions = _distinct(positions * radix + operand.codes, len(combinations) * radix)
        combinations = [[*combinations[i // radix], operand.values[i % radix]] for i in found.tolist()]
    clock.check()
    results = _coded(attempted(term, names, combination) for combination in combinations)
    return _Coded(results.codes[positions], results.values)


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


def admitted(block: Block, written: Iterable[Term] | None = None, most: int = MAX_ITEMS) -> list[Values]:
    """All the points, or settings of the parameters; or those that are written, once they are seen to fit."""
    if written is not None:
        return [values_in(block, x.children if is_op(x, "tuple", "list") else [x]) for x in written]
    with contextlib.suppress(Undecided):
        if math.prod(len(members(domain)) for _, domain in block.variables if not domain.free) <= most:
            every = [*itertools.islice(assignments(block.variables, {}), most + 1)]
            if len(every) <= most:
                return [values for values in every if all(holds(part, values) for part in block.conditions)]
    raise Unlisted(f"the values of {', '.join(block.names)} cannot be listed")


def names_of(listed: Iterable[Values]) -> list[Name]:
    return [name_of(tuple(values.values())) for values in listed]


def labelled(family: Indexed, points: Sequence[Values], settings: Sequence[Values]) -> _Coded:
    """A row of labels for each setting of the parameters."""
    variables = {}
    for block, listed, shape in ((family.point, points, (1, -1)), (family.concept, settings, (-1, 1))):
        for name in block.names:
            codes, values = _coded(each[name] for each in listed)
            variables[name] = _Coded(codes.reshape(shape), values)
    codes, values = _evaluated(family.body, variables)
    return _Coded(np.broadcast_to(codes, (len(settings), len(points))), values)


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
