"""How many values some variables take, and so what it would cost to list a class."""

import contextlib
import functools
import math
from collections.abc import Sequence

from workbench.checker.errors import MAX_ITEMS, Rejected, TooLarge, Undecided
from workbench.checker.evaluate import integer_of, items, literal, members
from workbench.checker.terms import Call, Declaration, Family, Term, is_op, substitute

from ..classes.procedures.patterns import formula

_QUICK_CELLS = 1 << 22


def _count(variables: Sequence[Declaration]) -> int:
    """A domain may depend on earlier variables. It raises `Undecided` for infinitely many."""
    if not variables:
        return 1
    (name, first), *others = variables
    if any(name in domain.free for _, domain in others):
        chosen = ({name: literal(member)} for member in members(first))
        return sum(_count([(n, substitute(d, values)) for n, d in others]) for values in chosen)
    low, high = map(integer_of, first.children) if is_op(first, "range") else (1, len(members(first)))
    return max(0, high - low + 1) * _count(others)


def settings(variables: tuple[Declaration, ...]) -> int | None:
    """None, unless each variable has a finite domain of its own."""
    return _count(variables) if all(is_op(d, "range", "set") and not d.free for _, d in variables) else None


def _on_points(term: Term, points: int) -> float:
    from .procedures.systems import MAX_ENTRIES

    with contextlib.suppress(Undecided):
        concepts = _count(formula(term).concept.variables)
        if max(concepts, points) <= MAX_ITEMS and concepts * points <= MAX_ENTRIES:
            return concepts * points
    return math.inf


def _on_all_points(term: Term) -> float:
    points = _count(formula(term).point.variables)
    from .procedures.classes import MAX_SAMPLED_POINTS

    if (found := _on_points(term, points)) == math.inf and points > MAX_SAMPLED_POINTS:
        raise TooLarge(f"the points are past the limit of {MAX_SAMPLED_POINTS:,} for listing this class")
    return found


@functools.lru_cache(maxsize=256)
def cells(term: Term, is_whole: bool = True) -> float:
    """The size of the largest table that `listing` makes of a formula; `oo` if it needs samples."""
    if term.free:
        raise Undecided("the class depends on a variable")
    if not is_whole:
        with contextlib.suppress(Undecided):
            return cells(term)
        return _on_all_points(Call("dual", (term,)))
    if not isinstance(term, Call):
        return _on_all_points(term) if isinstance(term, Family) else 0
    from .procedures.classes import COMBINATIONS, is_built_in_parts, is_formula, mentions

    match term.name, term.args:
        case "table" | "load" | "packed", _:
            return 0
        case "restrict", (inner, points) if is_formula(inner):
            if is_built_in_parts(inner):
                return max(cells(Call("restrict", (part, points))) for part in inner.children)
            return _on_points(inner, len(items(points)))
        case "restrict", (inner, _):
            return cells(inner)
        case "dual", (inner,):
            with contextlib.suppress(Undecided):
                is_one_formula = mentions(inner, *COMBINATIONS) and is_formula(inner)
                return _on_all_points(inner) if is_one_formula else cells(inner)
        case name, parts if name in ("complement", *COMBINATIONS):
            return max(map(cells, parts))
    return _on_all_points(term)


def is_finite(term: Term) -> bool:
    """Whether the class is closed, and its points are few enough to list."""
    with contextlib.suppress(Rejected):
        return cells(term) >= 0
    return False


def is_explicit(term: Term) -> bool:
    """Whether the class is finite, and evaluation alone soon lists its concepts."""
    return is_finite(term) and cells(term) <= _QUICK_CELLS
