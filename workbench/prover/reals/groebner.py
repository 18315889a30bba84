"""Groebner bases that can say how each of their polynomials comes from the generators."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

from flint import fmpq

from workbench import clock
from workbench.checker.arithmetic.polynomials import Polynomial
from workbench.checker.errors import TooLarge

_MAX_SIZE = 150
_MAX_MONOMIALS = 20_000


@dataclass(frozen=True)
class Tracked:
    """A polynomial that is, apart from what it started as, the generators times these cofactors."""

    value: Polynomial
    cofactors: tuple[Polynomial, ...] = ()

    def times(self, factor: Polynomial | fmpq) -> "Tracked":
        return Tracked(self.value * factor, tuple(cofactor * factor for cofactor in self.cofactors))

    def minus(self, other: "Tracked") -> "Tracked":
        pairs = zip(self.cofactors, other.cofactors, strict=True)
        return Tracked(self.value - other.value, tuple(a - b for a, b in pairs))


def _divides(lower: Sequence[int], higher: Sequence[int]) -> bool:
    return all(a <= b for a, b in zip(lower, higher, strict=True))


class Ideal:
    """A basis by Buchberger's algorithm. Cofactors are kept if the generators come with them."""

    def __init__(self, basis: Sequence[Tracked] = ()) -> None:
        self.basis = list(basis)

    @property
    def is_everything(self) -> bool:
        return any(member.value.is_constant() for member in self.basis)

    def reduced(self, item: Tracked) -> Tracked:
        value, cofactors, changed = item.value, item.cofactors, True
        while changed and not value.is_zero():
            clock.check()
            changed = False
            for member in self.basis:
                quotient, value = divmod(value, member.value)
                if not quotient.is_zero():
                    cofactors = tuple(
                        a - quotient * b for a, b in zip(cofactors, member.cofactors, strict=False)
                    )
                    changed = True
            if len(value) > _MAX_MONOMIALS:
                raise TooLarge("the elimination grows too large")
        return Tracked(value, cofactors)

    def remainder(self, polynomial: Polynomial) -> Polynomial:
        return self.reduced(Tracked(polynomial)).value

    def including(self, *generators: Tracked) -> "Ideal":
        larger = Ideal(self.basis)
        leads = [member.value.monomial(0) for member in larger.basis]
        pairs: list[tuple[int, int, int, tuple[int, ...]]] = []
        waiting = list(reversed(generators))
        while waiting or pairs:
            if not waiting:
                *_, i, j, common = heapq.heappop(pairs)
                waiting.append(larger._overlap(i, common).minus(larger._overlap(j, common)))
            if (item := larger.reduced(waiting.pop())).value.is_zero():
                continue
            item = item.times(1 / item.value.leading_coefficient())
            if item.value.is_constant():
                return Ideal([item])
            if len(leads) >= _MAX_SIZE:
                raise TooLarge("the Groebner basis grows too large")
            lead = item.value.monomial(0)
            for i, other in enumerate(leads):
                if any(a and b for a, b in zip(lead, other, strict=True)):
                    common = tuple(map(max, lead, other))
                    heapq.heappush(pairs, (sum(common), i, len(leads), common))
            larger.basis.append(item)
            leads.append(lead)
        needed = (i for i, lead in enumerate(leads) if not any(_divides(b, lead) for b in leads[i + 1 :]))
        return Ideal([larger.basis[i] for i in needed])

    def _overlap(self, position: int, common: tuple[int, ...]) -> Tracked:
        member = self.basis[position]
        missing = tuple(a - b for a, b in zip(common, member.value.monomial(0), strict=True))
        return member.times(member.value.context().term(1, missing))


def vanishing_product(
    zeros: Sequence[Polynomial], others: Sequence[Polynomial], rounds: int
) -> tuple[tuple[Polynomial, ...], list[int]] | None:
    """Cofactors that combine `zeros` into a product of `others`, with the positions of its factors."""
    if not zeros:
        return None
    nought, one = (zeros[0].context().constant(c) for c in (0, 1))
    unit = [tuple(one if i == j else nought for j in range(len(zeros))) for i in range(len(zeros))]
    ideal = Ideal().including(*map(Tracked, zeros, unit))
    everything = list(range(len(others)))
    for positions in ([], *([at] * rounds for at in everything), everything * rounds):
        product, used = ideal.reduced(Tracked(one, (nought,) * len(zeros))), []
        for position in positions:
            if product.value.is_zero() or len(product.value) * len(others[position]) > _MAX_MONOMIALS:
                break
            product = ideal.reduced(product.times(others[position]))
            used.append(position)
        if product.value.is_zero():
            return tuple(-cofactor for cofactor in product.cofactors), used
    return None
