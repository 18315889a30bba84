"""Terms in a vector of scores: their summands, their kinks and their degree."""

import functools
from collections.abc import Iterable, Iterator, Mapping

from flint import fmpq

from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.numbers import Number
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.errors import Undecided
from workbench.checker.evaluate import literal, value
from workbench.checker.statements import all_of, forall
from workbench.checker.terms import ONE, REALS, TRANSCENDENTAL, App, E, Num, Term, Var, app, is_op, subterms

Summands = dict[Term, Number]  # the coefficient of each atom; that of ONE is the constant
NOT_POLYNOMIAL = 1 << 30  # stands for an infinite degree
_CONTINUOUS = ("+", "*", "/", "neg", "abs", "min", "max", "clip", "sqrt", *TRANSCENDENTAL)


def always(conditions: Iterable[Term], body: Term) -> Term:
    """The body, for all real values of the variables that meet the conditions."""
    conditions = tuple(conditions)
    names = sorted(all_of([*conditions, body]).free, key=lambda name: (len(name), name))
    return forall(((name, REALS) for name in names), conditions, body)


def gathered(parts: Iterable[tuple[Number, Mapping[Term, Number]]]) -> Summands:
    """The sum of these multiples."""
    total: Summands = {}
    for factor, part in parts:
        for atom, coefficient in part.items():
            scaled = coefficient if factor == 1 else numbers.multiply(factor, coefficient)
            total[atom] = numbers.add(total[atom], scaled) if atom in total else scaled
    return {atom: coefficient for atom, coefficient in total.items() if coefficient != 0}


@functools.lru_cache(maxsize=1 << 14)
def summands(term: Term) -> Summands:
    """The term as a sum of constant multiples of its subterms, wherever it is defined."""
    match term:
        case _ if not term.free:
            return gathered([(value(term), {ONE: fmpq(1)})])
        case App("+" | "neg" as op, args):
            return gathered((fmpq(1 if op == "+" else -1), summands(arg)) for arg in args)
        case App("/", (top, bottom)) if not bottom.free:
            return gathered([(value(1 / bottom), summands(top))])
        case App("*", args) if len(varying := [arg for arg in args if arg.free]) == 1:
            return gathered([(value(app("*", *(arg for arg in args if not arg.free))), summands(varying[0]))])
    return {term: fmpq(1)}


def times(coefficient: Number, term: Term) -> Term:
    return term if coefficient == 1 else literal(coefficient) if term == ONE else literal(coefficient) * term


def summed(parts: Mapping[Term, Number]) -> Term:
    return app("+", *(times(coefficient, atom) for atom, coefficient in parts.items()))


def is_affine(term: Term) -> bool:
    return all(atom == ONE or isinstance(atom, Var) for atom in summands(term))


def exponents(term: Term) -> list[Term] | None:
    """The u with term = exp(u1) + exp(u2) + ..., if it is such a sum."""
    found = []
    for atom, coefficient in summands(term).items():
        if numbers.sign(coefficient) <= 0 or not (atom == ONE or is_op(atom, "exp")):
            return None
        found.append(
            app("+", *atom.children, *([] if coefficient == 1 else [app("log", literal(coefficient))]))
        )
    return found or None


def is_kink(term: Term) -> bool:
    return is_op(term, "max", "min", "if")


def closed_pieces(kink: Term) -> list[tuple[Term, Term]]:
    """Each piece, with the closed region on which a continuous kink equals it."""
    match kink:
        case App("max" | "min" as op, args):
            return [(arg, app(">=" if op == "max" else "<=", arg, kink)) for arg in dict.fromkeys(args)]
        case App("if", (App("<" | "<=" | ">" | ">=" as op, sides), chosen, other)):
            if all(degree(side) <= 1 for side in sides):
                low, high = sides if "<" in op else sides[::-1]
                return [(chosen, app("<=", low, high)), (other, app(">=", low, high))]
    raise Undecided(f"the cases of {str(kink)[:80]} are not split by one linear inequality")


def continuity(terms: Iterable[Term]) -> Iterator[Term]:
    """That the two branches of each `if` meet."""
    for kink in dict.fromkeys(node for term in terms for node in subterms(term) if is_op(node, "if")):
        (first, before), (second, after) = closed_pieces(kink)
        yield always([before, after], app("==", first, second))


@functools.lru_cache(maxsize=1 << 14)
def degree(term: Term) -> int:
    """A bound on the degree of a term that is a polynomial on each of finitely many polyhedra."""
    match term:
        case _ if not term.free:
            return 0
        case Var():
            return 1
        case App("+" | "neg", args):
            return max(map(degree, args))
        case App("*", args):
            return sum(map(degree, args))
        case App("/", (top, bottom)) if not bottom.free:
            return degree(top)
        case App("^", (base, Num() as exponent)) if (count := whole(exponent) or 0) > 1:
            return count * degree(base)
        case App("max" | "min", args) if max(map(degree, args)) <= 1:
            return 1
        case App("if", (App("<" | "<=" | ">" | ">=", sides), *branches)) if max(map(degree, sides)) <= 1:
            return max(1, *map(degree, branches))
    return NOT_POLYNOMIAL


def is_continuous(term: Term) -> bool:
    """Whether the term is so by its very shape, wherever it is defined."""
    match term:
        case App("^", (base, exponent)):
            return is_continuous(base) and is_continuous(exponent) and (not exponent.free or base == E)
        case App(op, args) if op in _CONTINUOUS:
            return all(map(is_continuous, args))
    return not term.free or isinstance(term, Var)
