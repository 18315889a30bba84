"""A term as a combination of atoms, with factors in which chosen variables do not occur."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Undecided, require
from workbench.checker.terms import ONE, ZERO, App, Num, Term, Var, app, substitute

from .zeros import linear_in

Form = dict[Term, Term]  # the factor of each atom; that of ONE is the constant


def times(one: Term, other: Term) -> Term:
    if isinstance(one, Num) and isinstance(other, Num):
        return Num(one.value * other.value)
    return ZERO if ZERO in (one, other) else other if one == ONE else one if other == ONE else one * other


def plus(one: Term, other: Term) -> Term:
    if isinstance(one, Num) and isinstance(other, Num):
        return Num(one.value + other.value)
    return other if one == ZERO else one + other


def add_to(form: Form, term: Term, names: Set[str], factor: Term = ONE) -> None:
    """Add a multiple of a term to the form."""
    match term:
        case _ if term.free.isdisjoint(names):
            form[ONE] = plus(form.get(ONE, ZERO), times(factor, term))
        case App("+" | "neg" as op, args):
            for arg in args:
                add_to(form, arg, names, factor if op == "+" else -factor)
        case App("/", (top, bottom)) if bottom.free.isdisjoint(names):
            add_to(form, top, names, times(factor, ONE / bottom))
        case App("*", args) if len(varying := [a for a in args if not a.free.isdisjoint(names)]) == 1:
            size = app("*", *(arg for arg in args if arg is not varying[0]))
            add_to(form, varying[0], names, times(factor, size))
        case _:
            form[term] = plus(form.get(term, ZERO), factor)


def form_of(term: Term, names: Set[str] | None = None) -> Form:
    """By default all variables are chosen, so the factors are constants."""
    form: Form = {}
    add_to(form, term, term.free if names is None else names)
    return {atom: factor for atom, factor in form.items() if factor != ZERO}


def term_of_form(form: Mapping[Term, Term]) -> Term:
    return app("+", *(times(factor, atom) for atom, factor in form.items() if factor != ZERO))


def is_affine(form: Form) -> bool:
    return all(atom == ONE or isinstance(atom, Var) for atom in form)


def linear_solution(
    zeros: Iterable[Term], unknowns: Iterable[str], default: Term, divides: Callable[[Term], bool] = bool
) -> dict[str, Term]:
    """Values at which terms that are linear in the unknowns vanish. An unknown left open is the default.

    An unknown is solved for only if its coefficient `divides`.
    """
    remaining, found = list(unknowns), dict[str, Term]()
    for zero in zeros:
        zero = cancelled(substitute(zero, found))
        for name in (name for name in remaining if name in zero.free):
            if not (solved := linear_in(zero, name)):
                raise Undecided("the equations are not linear")
            if divides(solved[0]):
                change = {name: solved[1]}
                found = {other: substitute(known, change) for other, known in found.items()} | change
                remaining.remove(name)
                break
    defaults = dict.fromkeys(remaining, default)
    return defaults | {name: cancelled(substitute(known, defaults)) for name, known in found.items()}


def addends(term: Term) -> list[Term]:
    match term:
        case App("+", parts):
            return [each for part in parts for each in addends(part)]
        case App("neg", (inner,)):
            return [-each for each in addends(inner)]
    return [] if term == ZERO else [term]


def determinant(rows: Sequence[Sequence[Term]]) -> Term:
    """By the first row, with nothing multiplied out."""
    require(all(len(row) == len(rows) for row in rows), "the matrix is not square")
    if len(rows) < 2:
        return rows[0][0] if rows else ONE
    minors = (determinant([[*row[:k], *row[k + 1 :]] for row in rows[1:]]) for k in range(len(rows)))
    return app("+", *((-1) ** k * rows[0][k] * minor for k, minor in enumerate(minors)))
