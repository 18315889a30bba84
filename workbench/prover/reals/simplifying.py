"""Write a term as a paper would. These are proposals: the rule `identity` confirms them."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction

from flint import fmpq

from workbench.checker.arithmetic.normal import factored
from workbench.checker.arithmetic.polynomials import Ring, cancelled, monomial, to_term, whole, with_atoms
from workbench.checker.arithmetic.reduction import as_unit, reduced
from workbench.checker.errors import Rejected
from workbench.checker.terms import (
    ONE,
    REALS,
    TRUE,
    ZERO,
    App,
    Binder,
    Num,
    Term,
    Var,
    app,
    is_negative,
    is_op,
    subterms,
)
from workbench.reading.classes import names_in_order

from .search import Signs
from .zeros import linear_part

_Factors = list[tuple[Term, int]]
_MOST_JOINED = 12
_LOOP_SIZE = 200  # a closed form is wanted even where it is longer


def size(term: Term) -> int:
    """How long a term is to read."""
    loops = (is_op(node, "sauer") or isinstance(node, Binder) for node in subterms(term))
    return _LOOP_SIZE * sum(loops) + sum(len(str(t)) if isinstance(t, Num) else 1 for t in subterms(term))


def _shortest(forms: Iterable[Term]) -> Term:
    return min(forms, key=size)


def _sum(parts: list[Term]) -> Term:
    """With a positive summand first, and that the constant of a short sum."""
    constant_leads = len(parts) == 2 and ONE in parts
    first = ONE if constant_leads else next((part for part in parts if not is_negative(part)), None)
    return app("+", *sorted(parts, key=lambda part: part != first))


def quotient(content: fmpq, factors: _Factors) -> Term:
    """The product of a number and of powers, with the negative ones below the line."""
    above, below = (
        [factor if abs(n) == 1 else factor ** abs(n) for factor, n in factors if n * side > 0]
        for side in (1, -1)
    )
    top = app("*", *[to_term(fmpq(abs(content.p)))] * (abs(content.p) != 1), *above)
    bottom = app("*", *[to_term(fmpq(content.q))] * (content.q != 1), *below)
    written = top if bottom == ONE else top / bottom
    return -written if content < 0 else written


class _Writer:
    def __init__(self, signs: Signs) -> None:
        self.signs = signs
        self._written: dict[Term, Term] = {}

    def term(self, term: Term) -> Term:
        """The shortest way found to write a rational function of atoms in normal form."""
        if term not in self._written:
            self._written[term] = term  # for any way of writing it that leads back to it
            self._written[term] = ZERO if cancelled(term) == ZERO else _shortest(self._forms(term))
        return self._written[term]

    def _forms(self, term: Term) -> Iterator[Term]:
        content, factors = factored(term)
        yield from self._products(content, factors)
        ring = Ring(term)
        top, bottom = ring.fraction(term)
        for root in (atom for atom in ring.atoms if is_op(atom, "sqrt") and len(bottom) > 1):
            conjugate = with_atoms(below := ring.term(bottom), {root: -root})
            if conjugate != below and self.signs(app("!=", conjugate, 0)):
                yield self.term(reduced(ring.term(top) * conjugate) / reduced(below * conjugate))
        if len(top) > 1:
            parts = [monomial(*each) / ring.term(bottom) for each in ring.monomials(top)]
            yield self._collected(parts)
            if bottom.is_one() and len(factors) > 1:
                yield quotient(content, [(self._collected([part / to_term(content) for part in parts]), 1)])

    def _collected(self, parts: list[Term]) -> Term:
        """A sum, with one summand for each product of functions in it."""
        groups = defaultdict[frozenset[tuple[Term, int]], list[Term]](list)
        for part in parts:
            functions = ((f, n) for f, n in factored(part)[1] if n > 0 and not isinstance(f, Var))
            groups[frozenset(functions)].append(part)
        summands = parts if len(groups) == 1 else [app("+", *group) for group in groups.values()]
        written = [self.term(part) for part in self._joined_logarithms(summands)]
        return _sum([each for part in written for each in (part.children if is_op(part, "+") else (part,))])

    def _joined_logarithms(self, summands: list[Term]) -> list[Term]:
        """c*log(a) - c*log(b) as c*log(a/b), and 2*log(2) + log(5) as log(20)."""
        others, arguments = [], dict[Term, Term]()
        for summand in summands:
            found = [f for f, n in factored(summand)[1] if is_op(f, "log") and n == 1]
            if len(found) != 1:
                others.append(summand)
                continue
            inner, multiple = found[0].children[0], cancelled(summand / found[0])
            if isinstance(inner, Num) and 0 < abs(whole(multiple) or 0) <= _MOST_JOINED:
                inner, multiple = inner**multiple, ONE
            elif (opposite := cancelled(-multiple)) in arguments:
                inner, multiple = 1 / inner, opposite
            arguments[multiple] = arguments.get(multiple, ONE) * inner
        return [*(multiple * app("log", cancelled(inner)) for multiple, inner in arguments.items()), *others]

    def _oriented(self, content: fmpq, factors: _Factors) -> tuple[fmpq, _Factors]:
        """With sums positive where their sign is known, and a minus sign taken into one where it is not."""
        oriented = []
        for factor, n in factors:
            if is_op(factor, "+") and not self.signs(app(">=", factor, 0)):
                takes_sign = content < 0 and n % 2 and any(map(is_negative, factor.children))
                if takes_sign or self.signs(app("<=", factor, 0)):
                    content, factor = content * (-1) ** (n % 2), cancelled(-factor)
            elif is_op(factor, "log") and content < 0 and n == 1 and is_op(factor.children[0], "/"):
                content, factor = -content, app("log", cancelled(1 / factor.children[0]))
            oriented.append((factor, n))
        return content, oriented

    def _products(self, content: fmpq, factors: _Factors) -> Iterator[Term]:
        content, factors = self._oriented(content, factors)
        plain: dict[Term, int] = {}
        exponent, radicands = ZERO, defaultdict[int, _Factors](list)
        for factor, n in factors:
            if is_op(factor, "exp"):
                exponent += n * factor.children[0]
            elif described := as_unit(factor):
                radicands[described[1]].append((described[0][1], n))
            else:
                plain[factor] = n
        # A factor may join a root or a power of itself.
        for absorb in (True, False)[: 1 + bool(radicands or exponent.free)]:
            rest, roots, total = dict(plain), [], exponent
            for degree, inside in radicands.items():
                roots += self._roots(
                    [(b, n + degree * (rest.pop(b, 0) if absorb else 0)) for b, n in inside], degree
                )
            for atom in Ring(exponent).atoms if absorb else ():
                total += atom * rest.pop(atom.children[0], 0) if is_op(atom, "log") else 0
            written = [(self._factor(factor), n) for factor, n in rest.items()]
            yield quotient(
                content, sorted([*written, *roots, *self._exponentials(cancelled(total))], key=_rank)
            )

    def _roots(self, powers: _Factors, degree: int) -> _Factors:
        def root(base: Term, ratio: Fraction) -> Term:
            return app("sqrt", base) if ratio == Fraction(1, 2) else base**ratio

        side = 1 if any(n > 0 for _, n in powers) else -1
        if len({abs(n) for _, n in powers}) > 1:
            return [
                (root(self.term(base), Fraction(abs(n), degree)), 1 if n > 0 else -1) for base, n in powers
            ]
        radicand = self.term(app("*", *(base if n * side > 0 else 1 / base for base, n in powers)))
        return [(root(radicand, Fraction(abs(powers[0][1]), degree)), side)]

    def _exponentials(self, exponent: Term) -> _Factors:
        """exp(p*log(x) + y) as x^p*exp(y)."""
        found: _Factors = []
        for atom in Ring(exponent).atoms:
            if is_op(atom, "log") and (line := linear_part(exponent, atom)) is not None:
                exponent, power = cancelled(exponent - line * atom), self.term(line)
                side = -1 if is_negative(power) else 1
                found.append((self.term(atom.children[0]) ** (power if side > 0 else -power), side))
        if exponent != ZERO:
            power = self.term(exponent)
            found.append(
                (app("e") if power in (ONE, -ONE) else app("exp", power), -1 if power == -ONE else 1)
            )
        return found

    def _factor(self, factor: Term) -> Term:
        if is_op(factor, "+"):
            ring = Ring(factor)
            return self._collected([monomial(*each) for each in ring.monomials(ring.polynomial(factor))])
        if isinstance(factor, App) and factor.op not in ("if", "root"):
            return factor.map(self.term)
        return factor


def _rank(pair: tuple[Term, int]) -> tuple[bool, bool]:
    """Variables, then sums, then functions."""
    return not (isinstance(pair[0], Var) or is_op(pair[0], "+", "pi")), is_op(pair[0], "+")


def simplified(term: Term, conditions: Iterable[Term] = ()) -> Term:
    """A term that is no longer, and equal wherever the conditions hold and the term is defined.

    All variables are real. `prover.prove` confirms the equation if a rule needs it.
    """
    conditions = tuple(conditions)
    if is_op(term, "if") and term.children[0].free:
        test, chosen, other = term.children
        return app(
            "if",
            test,
            simplified(chosen, (*conditions, test)),
            simplified(other, (*conditions, app("not", test))),
        )
    variables = tuple((name, REALS) for name in names_in_order(app("tuple", term, *conditions)))
    signs = Signs(Binder("forall", variables, conditions, TRUE))
    with contextlib.suppress(Rejected):
        return _shortest([term, _Writer(signs).term(signs.laws.normal(term))][::-1])
    return term
