"""The smooth formulas that a piecewise term chooses between."""

import functools
import itertools
from collections.abc import Iterator

from workbench.checker.arithmetic.pieces import replaced as uncached_replaced
from workbench.checker.errors import Undecided
from workbench.checker.operators import COMPARISONS
from workbench.checker.terms import ONE, ZERO, App, Term, is_op, subterms

from .numeric import Point, at, order, sign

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


@functools.lru_cache(maxsize=1 << 14)
def guards(choice: App) -> tuple[Term, ...]:
    """The terms on whose signs the choice depends."""
    if choice.op == "if":
        tests = (node for node in subterms(choice.args[0]) if is_op(node, *COMPARISONS))
        return tuple(test.children[0] - test.children[1] for test in tests)
    if choice.op in ("abs", "sign"):
        return choice.args
    return tuple(left - right for left, right in itertools.combinations(choice.args, 2))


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
