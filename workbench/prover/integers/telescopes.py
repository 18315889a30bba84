"""What a sum telescopes to: by itself, or beside the same sum for the next value of a variable."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from workbench.checker.arithmetic.polynomials import Ring, atoms, cancelled, monomial, whole
from workbench.checker.errors import Rejected, require
from workbench.checker.terms import ONE, ZERO, App, Term, Var, app, is_op, substitute
from workbench.checker.unknowns import canonical, summation, summed

from .gosper import telescoper
from .hypergeometric import Product, factored, factors_of, products_of, ratio
from .matching import simple


@dataclass(frozen=True)
class Sum:
    index: str
    first: Term
    last: Term
    summand: Term

    @classmethod
    def of(cls, term: Term) -> "Sum":
        if (parts := summation(term)) is None:
            raise Rejected("this is no sum over one range")
        return cls(*parts)

    @property
    def term(self) -> Term:
        return summed(self.index, self.first, self.last, self.summand)

    @property
    def in_order(self) -> Term:
        """That the range does not run backward. It may still be empty."""
        return app("<=", self.first, self.last + 1)

    def at(self, index: Term) -> Term:
        return substitute(self.summand, {self.index: index})


@dataclass(frozen=True)
class Telescope:
    """The weighted sums add up to the increase of `partial` over their range, where `needs` hold."""

    sums: tuple[tuple[Term, Term], ...]
    index: str
    partial: Term
    needs: tuple[Term, ...] = ()

    @property
    def equation(self) -> Term:
        return app("==", app("+", *(weight * total for weight, total in self.sums)), self.increase)

    @property
    def increase(self) -> Term:
        over = Sum.of(self.sums[0][1])
        end, start = (substitute(self.partial, {self.index: at}) for at in (over.last + 1, over.first))
        return end - start


def _cleared(products: list[Product], index: str) -> tuple[Term, Term]:
    """A weight, and the sum of the products times it, which then has no pole in the other variables."""
    poles: dict[Term, int] = {}
    for product in products:
        for factor, power in factors_of(product.coefficient):
            if power < 0 and index not in factor.free:
                poles[factor] = max(poles.get(factor, 0), -power)
    weight = factored(ONE, poles)
    return weight, app("+", *(product.times(weight).term for product in products))


def _partial_sum(product: Product, index: str) -> Product:
    found = telescoper(product, index)
    if found is None:
        raise Rejected("the term has no hypergeometric partial sums")
    return found[1].times(1 / found[0][0]).absorbed(frozenset({index}))


def _by_gosper(total: Sum) -> Telescope:
    products = products_of(total.summand, frozenset({total.index}))
    weight, partial = _cleared([_partial_sum(product, total.index) for product in products], total.index)
    return Telescope(((weight, total.term),), total.index, partial)


def _by_cancelling(total: Sum) -> Telescope:
    """As for log(k + 1) - log(k), where one addend is another at a later index."""
    ring, k = Ring(total.summand), Var(total.index)
    top, bottom = ring.fraction(total.summand)
    for addend in (monomial(*parts) / ring.term(bottom) for parts in ring.monomials(top)):
        for lag in (1, 2):
            partial = -app("+", *(substitute(addend, {total.index: k + i}) for i in range(lag)))
            if simple(substitute(partial, {total.index: k + 1}) - partial - total.summand) == ZERO:
                return Telescope(((ONE, total.term),), total.index, partial)
    raise Rejected("the terms do not cancel")


@functools.lru_cache(maxsize=1 << 8)
def indefinite(total: Sum) -> Telescope | None:
    for method in (_by_gosper, _by_cancelling):
        with contextlib.suppress(Rejected):
            return method(total)
    return None


def as_sauer(total: Sum) -> Telescope | None:
    """A row of binomials adds up to a difference of Sauer sums."""
    k = Var(total.index)
    for atom in Ring(total.summand).atoms:
        match atom:
            case App("binomial", (size, place)) if total.index not in size.free | simple(place - k).free:
                if total.index not in (scale := cancelled(total.summand / atom)).free:
                    partial = scale * app("sauer", size, place - 1)
                    return Telescope(((ONE, total.term),), total.index, partial, (app("in", size, app("N")),))
    return None


def unlike_parts(total: Sum) -> list[Sum]:
    """The sums of the unlike parts of a summand, if it has several. Logarithms stay together, to cancel."""
    with contextlib.suppress(Rejected):
        terms = [product.term for product in products_of(total.summand, frozenset({total.index}))]
        logs = [t for t in terms if any(is_op(atom, "log") and total.index in atom.free for atom in atoms(t))]
        parts = [*(term for term in terms if term not in logs), *([app("+", *logs)] if logs else [])]
        return [replace(total, summand=part) for part in parts] if len(parts) > 1 else []
    return []


def later_terms(total: Sum, name: str) -> Iterator[Term]:
    """The terms that the sum gains when the variable grows by 1."""
    later = Sum.of(substitute(total.term, {name: Var(name) + 1}))
    yield from (later.at(total.last + i + 1) for i in range(whole(simple(later.last - total.last)) or 0))


@functools.lru_cache(maxsize=1 << 8)
def recurrence(total: Sum, name: str) -> Telescope | None:
    """A relation between the sum and the one whose summand has the variable larger by 1."""
    following = {name: Var(name) + 1}
    with contextlib.suppress(Rejected):
        growth = whole(simple(substitute(total.last, following) - total.last))
        require(name in total.summand.free - total.first.free and growth in (0, 1, 2, 3), "no recurrence")
        products = products_of(total.summand, frozenset({total.index}))
        require(len(products) == 1, "the summand is not one product")
        later = canonical(substitute(total.summand, following))
        if found := telescoper(products[0], total.index, (ONE, ratio(later, total.summand))):
            scale, partial = _cleared([found[1]], total.index)
            sums = total.term, summed(total.index, total.first, total.last, later)
            weights = (factored(weight * scale) for weight in found[0])
            return Telescope(tuple(zip(weights, sums, strict=True)), total.index, partial)
    return None
