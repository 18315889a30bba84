"""Flat formulas: `and` and `or` over sign conditions `term op 0`, and any quantifiers that remain."""

import functools
import operator
from collections.abc import Iterable, Iterator, Mapping

from workbench.checker.errors import Undecided
from workbench.checker.operators import COMPARISONS, HOLDS_AT
from workbench.checker.statements import denied
from workbench.checker.terms import FALSE, TRUE, ZERO, App, Term, app, is_op

# Bit masks: at which points a term is positive, and at which it is negative.
Signs = tuple[int, int]


def junction(op: str, parts: Iterable[Term]) -> Term:
    """`and` or `or` with constants folded. The order stays, since a part guards those after it."""
    decisive, kept = FALSE if op == "and" else TRUE, dict[Term, None]()
    for part in parts:
        if part == decisive:
            return decisive
        if part not in (TRUE, FALSE):
            kept |= dict.fromkeys(part.children if is_op(part, op) else (part,))
    return app(op, *kept)


def both(*parts: Term) -> Term:
    return junction("and", parts)


def either(*parts: Term) -> Term:
    return junction("or", parts)


def opposite(formula: Term) -> Term:
    return FALSE if formula == TRUE else TRUE if formula == FALSE else denied(formula)


@functools.lru_cache(maxsize=1 << 10)
def sign_conditions(formula: Term) -> Term:
    """The formula as `and` and `or` over comparisons with 0."""
    match formula:
        case App("true" | "false"):
            return formula
        case App("and" | "or" as op, parts):
            return junction(op, map(sign_conditions, parts))
        case App("not", (inner,)):
            return opposite(sign_conditions(inner))
        case App(op, (left, right)) if op in COMPARISONS:
            return formula if right == ZERO else app(op, left - right, 0)
    raise Undecided("the formula is not made of comparisons")


def leaves(formula: Term) -> Iterator[Term]:
    if is_op(formula, "and", "or"):
        for part in formula.children:
            yield from leaves(part)
    elif formula not in (TRUE, FALSE):
        yield formula


def sides_read(formula: Term) -> dict[Term, set[int]]:
    """For each compared term, which of "it is positive" (1) and "it is negative" (-1) the formula asks."""
    read: dict[Term, set[int]] = {}
    for leaf in leaves(formula):
        if isinstance(leaf, App) and leaf.op in COMPARISONS:
            signs = HOLDS_AT[leaf.op]
            read.setdefault(leaf.args[0], set()).update(s for s in (1, -1) if (s in signs) != (0 in signs))
    return read


def given_signs(formula: Term, signs: Mapping[Term, int]) -> Term:
    """What remains of the formula when some of its terms have these signs."""
    match formula:
        case App("and" | "or" as op, parts):
            return junction(op, (given_signs(part, signs) for part in parts))
        case App(op, (term, _)) if op in COMPARISONS and term in signs:
            return TRUE if signs[term] in HOLDS_AT[op] else FALSE
    return formula


def where_true(formula: Term, signs: Mapping[Term, Signs], everywhere: int) -> int:
    """The mask of the points at which a formula with no quantifier holds."""
    op = formula.op if isinstance(formula, App) else ""
    if op in ("and", "true", "or", "false"):
        combine, start = (operator.and_, everywhere) if op in ("and", "true") else (operator.or_, 0)
        return functools.reduce(combine, [where_true(p, signs, everywhere) for p in formula.children], start)
    positive, negative = signs[formula.children[0]]
    mask = positive if op in (">", "<=") else negative if op in ("<", ">=") else positive | negative
    return everywhere ^ mask if 0 in HOLDS_AT[op] else mask


def as_labels(mask: int, count: int) -> str:
    """Bit i is the label of point i."""
    return format(mask | 1 << count, "b")[:0:-1]
