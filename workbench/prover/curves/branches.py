"""The smooth formulas that a piecewise term chooses between."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from fractions import Fraction

from workbench.checker.arithmetic.pieces import replaced as uncached_replaced
from workbench.checker.errors import Undecided
from workbench.checker.operators import COMPARISONS
from workbench.checker.terms import ONE, ZERO, App, Num, Term, Var, is_op, subterms

from ..reals.linear_forms import form_of
from ..reals.witnesses import approximately
from .numeric import Point, at, order, sign

Line = tuple[Fraction, Fraction]  # its slope, and its height at 0
_FEW_OPTIONS = 4
CHOICES = ("min", "max", "abs", "clip", "sign", "if")
replaced = functools.lru_cache(maxsize=1 << 14)(uncached_replaced)


@functools.lru_cache(maxsize=1 << 14)
def first_choice(term: Term) -> App | None:
    """A choice whose guards are smooth, and which no `if` guards."""
    if not isinstance(term, App) or term.op == "root":
        return None
    if term.op in ("floor", "ceil", "%") and term.free:
        raise Undecided(f"`{term.op}` may make infinitely many pieces")
    for child in term.args[: 1 if term.op == "if" else None]:
        if found := first_choice(child):
            return found
    return term if term.op in CHOICES else None


def highest_lines(lines: Iterable[Line]) -> list[Line]:
    """Those that are somewhere above all the others, from left to right."""
    kept: list[Line] = []
    for line in dict(sorted(lines)).items():
        while kept[1:] and meeting(kept[-2], line) <= meeting(kept[-2], kept[-1]):
            kept.pop()
        kept.append(line)
    return kept


def meeting(left: Line, right: Line) -> Fraction:
    return (left[1] - right[1]) / (right[0] - left[0])


def _rivals(choice: App) -> Iterable[tuple[Term, Term]]:
    """Of many lines in one variable, only those that follow each other on the polygon."""
    if len(choice.args) > _FEW_OPTIONS and len(choice.free) == 1:
        side, atoms = 1 if choice.op == "max" else -1, (Var(min(choice.free)), ONE)
        forms = [form_of(side * arg) for arg in choice.args]
        if all(atom in atoms and isinstance(size, Num) for form in forms for atom, size in form.items()):
            rows = ((approximately(form.get(atom, ZERO)) for atom in atoms) for form in forms)
            lines = {(slope, height): arg for (slope, height), arg in zip(rows, choice.args, strict=True)}
            return itertools.pairwise(lines[line] for line in highest_lines(lines))
    return itertools.combinations(choice.args, 2)


@functools.lru_cache(maxsize=1 << 14)
def guards(choice: App) -> tuple[Term, ...]:
    """The terms on whose signs the choice depends."""
    if choice.op == "if":
        tests = (node for node in subterms(choice.args[0]) if is_op(node, *COMPARISONS))
        return tuple(test.children[0] - test.children[1] for test in tests)
    if choice.op in ("abs", "sign"):
        return choice.args
    return tuple(left - right for left, right in _rivals(choice))


def _options(choice: App) -> tuple[Term, ...]:
    match choice.op, choice.args:
        case "abs", (inner,):
            return inner, -inner
        case "sign", _:
            return ZERO, ONE, -ONE
    return choice.args[choice.op == "if" :]


def _chosen(choice: App, point: Point) -> Term:
    options = _options(choice)
    if choice.op == "if":
        return options[not at(choice.args[0], point)]
    if choice.op == "sign":
        return options[sign(at(choice.args[0], point))]
    value = at(choice, point)
    return next(option for option in options if not order(at(option, point), value))


def decided(term: Term, choice: App, point: Point) -> Term:
    """The term with one choice made as it is at the point."""
    return replaced(term, choice, _chosen(choice, point))


def formula_at(term: Term, point: Point) -> Term:
    while choice := first_choice(term):
        term = decided(term, choice, point)
    return term


def smooth_parts(term: Term) -> Iterator[Term]:
    """Every formula that the term may take, and every guard on the way."""
    if choice := first_choice(term):
        yield from guards(choice)
        for option in _options(choice):
            yield from smooth_parts(replaced(term, choice, option))
    else:
        yield term
