"""Terms as quotients of polynomials, in which every other subterm is an opaque atom."""

import functools
import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ..errors import TooLarge, Undecided, Undefined
from ..sorts import has_query
from ..terms import ONE, OO, App, Num, Term, Var, app, is_op, subterms

Polynomial: TypeAlias = fmpq_mpoly
_MAX_DEGREE = 2000
_MAX_MONOMIALS = 200_000


def to_fmpq(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def to_term(value: fmpq) -> Num:
    return Num(Fraction(int(value.p), int(value.q)))


def whole(term: Term) -> int | None:
    """The value of an integer literal."""
    return term.value.numerator if isinstance(term, Num) and term.value.denominator == 1 else None


def atoms(term: Term) -> Iterator[Term]:
    match term:
        case Num():
            return
        case App("+" | "*" | "/" | "neg", args):
            for arg in args:
                yield from atoms(arg)
        case App("^", (base, exponent)) if whole(exponent) is not None:
            yield from atoms(base)
        case _:
            yield term


def with_atoms(term: Term, changes: Mapping[Term, Term]) -> Term:
    if is_op(term, "+", "*", "/", "neg") or (is_op(term, "^") and whole(term.children[1]) is not None):
        return term.map(lambda child: with_atoms(child, changes))
    return changes.get(term, term)


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > 100 * _MAX_MONOMIALS:
        raise TooLarge("a product is too large to expand")
    return left * right


def _power(base: Polynomial, exponent: int) -> Polynomial:
    if exponent > _MAX_DEGREE or exponent * base.total_degree() > _MAX_DEGREE:
        raise TooLarge("a power is too large to expand")
    variables, degree = sum(d > 0 for d in base.degrees()), max(0, int(base.total_degree())) * exponent
    if min(math.comb(len(base) + exponent, exponent), math.comb(variables + degree, degree)) > _MAX_MONOMIALS:
        raise TooLarge("a power is too large to expand")
    return base**exponent


@functools.lru_cache(maxsize=1 << 14)
def _rank(atom: Term) -> tuple[bool, str]:
    if has_query(atom) or OO in subterms(atom):
        raise Undecided("a term that may be infinite is not a polynomial")
    return not isinstance(atom, Var), str(atom)


class Ring:
    """The polynomials in the atoms of some terms. What it derives holds wherever the terms are defined."""

    def __init__(self, *terms: Term) -> None:
        self.atoms = sorted({atom for term in terms for atom in atoms(term)}, key=_rank)
        self.context = fmpq_mpoly_ctx.get(("v", max(1, len(self.atoms))), "deglex")
        self.generators = dict(zip(self.atoms, self.context.gens(), strict=False))

    def fraction(self, term: Term) -> tuple[Polynomial, Polynomial]:
        """Numerator and denominator in lowest terms; the denominator is monic."""
        top, bottom = self._fraction(term)
        if bottom.is_one():
            return top, bottom
        common = top.gcd(bottom)
        top, bottom = top / common, bottom / common
        lead = bottom.leading_coefficient()
        return top / lead, bottom / lead

    def polynomial(self, term: Term) -> Polynomial:
        top, bottom = self.fraction(term)
        if not bottom.is_one():
            raise Undecided(f"{term} is not a polynomial")
        return top

    def _fraction(self, term: Term) -> tuple[Polynomial, Polynomial]:
        one = self.context.constant(1)
        match term:
            case Num(value):
                return self.context.constant(to_fmpq(value)), one
            case App("neg", (inner,)):
                top, bottom = self._fraction(inner)
                return -top, bottom
            case App("+", args):
                top, bottom = one - one, one
                for above, below in map(self._fraction, args):
                    if below == bottom:
                        top += above
                        continue
                    common = bottom.gcd(below)
                    top = _product(top, below / common) + _product(above, bottom / common)
                    bottom = _product(bottom, below / common)
                return top, bottom
            case App("*", args):
                top, bottom = one, one
                for above, below in map(self._fraction, args):
                    top, bottom = _product(top, above), _product(bottom, below)
                return top, bottom
            case App("/", (dividend, divisor)):
                (top, bottom), (below, above) = self._fraction(dividend), self._fraction(divisor)
                top, bottom = _product(top, above), _product(bottom, below)
            case App("^", (base, exponent)) if (count := whole(exponent)) is not None:
                top, bottom = (_power(part, abs(count)) for part in self._fraction(base))
                top, bottom = (top, bottom) if count >= 0 else (bottom, top)
            case _:
                return self.generators[term], one
        if bottom.is_zero():
            raise Undefined("a division by zero")
        return top, bottom

    def monomials(self, polynomial: Polynomial) -> Iterator[tuple[fmpq, dict[Term, int]]]:
        """Each coefficient, with the exponent of each atom that occurs beside it."""
        for exponents, coefficient in polynomial.terms():
            yield coefficient, {atom: int(n) for atom, n in zip(self.atoms, exponents, strict=False) if n}

    def term(self, polynomial: Polynomial) -> Term:
        return app("+", *(monomial(*parts) for parts in self.monomials(polynomial)))


def monomial(coefficient: fmpq, powers: dict[Term, int]) -> Term:
    factors = [atom if exponent == 1 else atom**exponent for atom, exponent in powers.items()]
    size = app("*", *([] if abs(coefficient) == 1 else [to_term(abs(coefficient))]), *factors)
    return -size if coefficient < 0 else size


@functools.lru_cache(maxsize=1 << 14)
def cancelled(term: Term) -> Term:
    """The term as one expanded polynomial over another, in lowest terms."""
    ring = Ring(term)
    top, bottom = map(ring.term, ring.fraction(term))
    return top if bottom == ONE else top / bottom
