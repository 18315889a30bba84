"""Terms whose ratio from one index to the next is rational. This is not trusted, and ignores poles."""

import collections
import contextlib
import functools
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from workbench.checker.arithmetic.normal import primes
from workbench.checker.arithmetic.polynomials import (
    Polynomial,
    Ring,
    atoms,
    cancelled,
    monomial,
    to_fmpq,
    to_term,
)
from workbench.checker.errors import Rejected, require
from workbench.checker.terms import ZERO, App, Num, Term, Var, app, is_op
from workbench.checker.unknowns import canonical

from ..reals.simplifying import quotient
from .matching import offset, simple

_LONGEST_SHIFT = 40


def _shifted(argument: Term) -> tuple[Term, int]:
    """A linear argument without its whole constant, and that constant."""
    if not argument.free:
        return argument, 0
    shift = offset(argument)
    require(abs(shift) <= _LONGEST_SHIFT, "the shift is too long")
    return simple(argument - shift), shift


def rising(start: Term, count: int) -> Term:
    """factorial(start + count)/factorial(start)."""
    if count >= 0:
        return app("*", *(start + i for i in range(1, count + 1)))
    return 1 / app("*", *(start - i for i in range(-count)))


@functools.lru_cache(maxsize=1 << 12)
def _unshifted(term: Term) -> Term:
    match term:
        case App("factorial", (argument,)):
            u, i = _shifted(argument)
            return app("factorial", u) * rising(u, i)
        case App("binomial", (top, bottom)):
            (u, i), (v, j) = _shifted(top), _shifted(bottom)
            return app("binomial", u, v) * rising(u, i) / (rising(v, j) * rising(u - v, i - j))
        case App("^", (base, exponent)) if exponent.free:
            ring = Ring(exponent)
            parts = list(ring.monomials(ring.polynomial(exponent)))
            bases = primes(to_fmpq(base.value)) if isinstance(base, Num) and base.value > 0 else [(base, 1)]
            return app(
                "*",
                *(
                    canonical(prime ** monomial(c / c.p, powers)) ** (int(c.p) * count)
                    for prime, count in bases
                    for c, powers in parts
                ),
            )
        case App("+" | "*" | "/" | "neg" | "^"):
            return term.map(_unshifted)
    return term


def ratio(top: Term, bottom: Term) -> Term:
    """The quotient, in which terms that differ by whole shifts have cancelled."""
    return cancelled(_unshifted(canonical(top)) / _unshifted(canonical(bottom)))


def is_rational(term: Term, names: frozenset[str]) -> bool:
    return all(isinstance(atom, Var) or atom.free.isdisjoint(names) for atom in atoms(term))


def factors_of(term: Term) -> Iterator[tuple[Term, int]]:
    """The content and the irreducible factors of a quotient; those below the line have negative powers."""
    ring = Ring(term)
    (above, tops), (below, bottoms) = (side.factor() for side in ring.fraction(term))
    yield to_term(above / below), 1
    for sign, found in ((1, tops), (-1, bottoms)):
        for factor, power in sorted(found, key=lambda pair: (len(pair[0]), str(pair[0]))):
            yield ring.term(factor), sign * int(power)


def factored(term: Term, others: Mapping[Term, int] | None = None) -> Term:
    """A quotient as a product of factors, times these other powers."""
    (content, _), *found = factors_of(term)
    powers = collections.Counter(dict(found))
    powers.update(others or {})
    assert isinstance(content, Num)
    return quotient(to_fmpq(content.value), list(powers.items())) if content.value else ZERO


def _shifts_of(atom: Term) -> Iterator[Term]:
    """The same power, binomial or factorial, with arguments that differ by 1."""
    if isinstance(atom, App) and atom.op in ("^", "binomial", "factorial"):
        moves = [(0, 1), (0, -1)] if atom.op == "^" else itertools.product((0, 1, -1), repeat=len(atom.args))
        for move in filter(any, moves):
            other = canonical(atom.rebuilt(part + i for part, i in zip(atom.args, move, strict=True)))
            if is_op(other, atom.op):
                yield other


@dataclass(frozen=True)
class Product:
    """A rational coefficient times powers of binomials, factorials and exponentials."""

    coefficient: Term
    powers: Mapping[Term, int]

    @property
    def kernel(self) -> Term:
        return app("*", *(atom**power for atom, power in self.powers.items()))

    @property
    def term(self) -> Term:
        return factored(self.coefficient, self.powers)

    def times(self, factor: Term) -> "Product":
        return Product(cancelled(self.coefficient * factor), self.powers)

    def _neighbours(self) -> Iterator["Product"]:
        for atom, power in self.powers.items():
            for other in (other for other in _shifts_of(atom) if other not in self.powers):
                with contextlib.suppress(Rejected):
                    powers = {other if key == atom else key: count for key, count in self.powers.items()}
                    yield Product(cancelled(self.coefficient * ratio(atom, other) ** power), powers)

    def _cost(self, names: frozenset[str]) -> tuple[int, int, int]:
        found = [(factor, power) for factor, power in factors_of(self.coefficient) if factor.free]
        poles = sum(-power for factor, power in found if power < 0 and not factor.free.isdisjoint(names))
        return poles, sum(abs(power) for _, power in found), len(str(self.term))

    def absorbed(self, names: frozenset[str]) -> "Product":
        """The same with the fewest poles and factors, as binomial(n, k)/(n - k + 1) can lose its pole."""
        best = min((self, *self._neighbours()), key=lambda product: product._cost(names))
        return self if best is self else best.absorbed(names)


def _varying(ring: Ring, polynomial: Polynomial, names: frozenset[str]) -> Iterator[dict[Term, int]]:
    for _, powers in ring.monomials(polynomial):
        yield {atom: power for atom, power in powers.items() if not is_rational(atom, names)}


def _merged(powers: Mapping[Term, int]) -> dict[Term, int]:
    """Powers of one base as a single power, and without those that cancel."""
    merged: dict[Term, int] = {}
    for atom, power in powers.items():
        alike = [other for other in powers if is_op(other, "^") and other.children[:1] == atom.children[:1]]
        if is_op(atom, "^") and len(alike) > 1:
            exponent = simple(app("+", *(powers[other] * other.children[1] for other in alike)))
            merged |= {atom.children[0] ** exponent: 1} if exponent.free else {}
        elif power:
            merged[atom] = power
    return merged


def products_of(term: Term, names: frozenset[str]) -> list[Product]:
    """The term as a sum of products, no two of which have a ratio that is rational in these variables."""
    ring = Ring(term := canonical(term))
    top, bottom = ring.fraction(term)
    below = next(_varying(ring, bottom, names))
    found: list[Product] = []
    for parts, above in zip(ring.monomials(top), _varying(ring, top, names), strict=True):
        addend = monomial(*parts) / ring.term(bottom)
        own = Product(
            ZERO, _merged({atom: above.get(atom, 0) - below.get(atom, 0) for atom in above | below})
        )
        for position, product in enumerate((*found, own)):
            if is_rational(share := ratio(addend, product.kernel), names):
                found[position : position + 1] = [
                    Product(cancelled(product.coefficient + share), product.powers)
                ]
                break
        else:
            raise Rejected("the term is no sum of products")
    return [product for product in found if product.coefficient != ZERO]
