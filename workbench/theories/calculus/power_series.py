"""Write a term as a sum of shifted classical series and one difference that telescopes."""

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from workbench.checker.arithmetic.normal import factored, normal
from workbench.checker.arithmetic.polynomials import Ring, cancelled, to_term, whole
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.sequents import Sequent
from workbench.checker.statements import form
from workbench.checker.terms import ONE, ZERO, Num, Term, Var, app, is_op, substitute, subterms, term_of
from workbench.prover.citing import Given, function
from workbench.prover.integers.hypergeometric import Product, products_of, rising
from workbench.prover.reals.roots import coefficients_by_degree

from .cases import holds, sign_of, tidied
from .factors import raised, times

_LONGEST_SHIFT = 100
_MOST_ABSORBED = 6


@dataclass(frozen=True)
class Classical:
    """The terms `coefficient(k + shift)*powers`. The powers grow by x, as in the theorem's series."""

    theorem: str
    values: dict[str, Given]
    coefficient: Term  # a function
    first: int
    shift: Term
    x: Term
    powers: Term


def by_degree(polynomial: Term, name: str) -> dict[int, Term]:
    """The coefficients. It raises `Rejected` for any other term."""
    ring = Ring(polynomial)
    top, bottom = ring.fraction(polynomial)
    found = {
        n: cancelled(c / ring.term(bottom)) for n, c in coefficients_by_degree(ring, top, Var(name)).items()
    }
    require(not any(name in each.free for each in found.values()), "this is no polynomial")
    return found


def in_basis(polynomial: Term, name: str, basis: Callable[[int], Term]) -> Iterator[tuple[int, Term]]:
    """The coefficients, where the basis has one polynomial of each degree."""
    while degrees := by_degree(polynomial, name):
        top = max(degrees)
        yield top, (share := cancelled(degrees[top] / by_degree(basis(top), name)[top]))
        polynomial = cancelled(polynomial - share * basis(top))


@dataclass
class Expansion:
    """A term as classical ones, and as `difference(k + 1) - difference(k)`, from the index `start` on."""

    context: Sequent
    name: str
    start: Term
    parts: list[Classical] = field(default_factory=list)
    difference: Term = ZERO

    def at(self, term: Term, index: Term | int) -> Term:
        return substitute(term, {self.name: term_of(index)})

    def _add(
        self,
        theorem: str,
        coefficient: str | Term,
        first: int,
        shift: int,
        x: Term,
        powers: Term,
        /,
        **values: Given,
    ) -> None:
        if (start := whole(self.start)) is None:
            raise Undecided("this series needs a number for its start")
        self.start = term_of(max(start, first - shift))
        formula = function("k", form(coefficient)) if isinstance(coefficient, str) else coefficient
        self.parts.append(Classical(theorem, values, formula, first, term_of(shift), x, powers))

    def _converges(self, x: Term, closed_below: bool = False) -> None:
        inside = app("and", app("<", x, 1), app(">=" if closed_below else ">", x, -1))
        require(holds(self.context, inside), "the powers do not fall")

    def _with_factorial(self, share: Term, argument: Term, x: Term, powers: Term) -> None:
        degrees = by_degree(argument, self.name)
        speed, offset = whole(degrees[1]), whole(degrees.get(0, ZERO))
        if speed not in (1, 2) or offset is None or len(degrees) > 2:
            raise Undecided("the factorial is of no classical kind")
        for more in range(_MOST_ABSORBED):
            with contextlib.suppress(Rejected):
                by_degree(polynomial := cancelled(share * rising(argument, more)), self.name)
                break
        for degree, weight in in_basis(polynomial, self.name, lambda d: rising(argument + more - d, d)):
            shift, is_odd = divmod(offset + more - degree, speed)
            if speed == 1:
                self._add("exponential_series", "1/factorial(k)", 0, shift, x, weight * powers, x=x)
                continue
            square = as_square(self.context, x)
            require(not is_odd or holds(self.context, app("!=", square["y"], 0)), "the powers vanish")  # type: ignore[arg-type]
            coefficient = "1/factorial(2*k + 1)" if is_odd else "1/factorial(2*k)"
            self._add("trigonometric_series", coefficient, 0, shift, x, weight * powers, **square)

    def _pole(self, fraction: Term) -> tuple[Term, int, int, bool]:
        """`weight/(k + shift)^order`, or `weight/(2*(k + shift) + 1)^order` if the last is true."""
        factors = [(base, power) for base, power in factored(fraction)[1] if self.name in base.free]
        require(len(factors) == 1, "this is no partial fraction")
        base, power = factors[0]
        degrees = by_degree(base, self.name)
        place = cancelled(degrees.get(0, ZERO) / degrees[max(degrees)])
        if not (max(degrees) == 1 and power < 0 and isinstance(place, Num) and place.value.denominator <= 2):
            raise Undecided("the pole is of no classical kind")
        is_half = place.value.denominator == 2
        return (
            cancelled(fraction * ((1 + is_half) * (Var(self.name) + place)) ** -power),
            -power,
            math.floor(place.value),
            is_half,
        )

    def _with_pole(self, fraction: Term, x: Term, powers: Term) -> None:
        weight, order, shift, is_half = self._pole(fraction)
        if order > 1:
            require(
                order % 2 == 0 and (x == ONE or (x == -ONE and not is_half)),
                "this needs zeta or a polylogarithm",
            )
            coefficient = f"1/(2*k + 1)^{order}" if is_half else f"1/k^{order}"
            self._add(
                "zeta_at_even_numbers",
                coefficient,
                1 - is_half,
                shift,
                x,
                weight * powers,
                n=order // 2,
                z=_zetas(order // 2),
            )
            return
        self._converges(x, closed_below=True)
        if not is_half:
            self._add("logarithmic_series", "1/k", 1, shift, x, weight * powers, x=x)
            return
        require(holds(self.context, app("!=", x, 0)), "the powers vanish")
        self._add(
            "arctangent_series", "1/(2*k + 1)", 0, shift, x, weight * powers, **as_square(self.context, x)
        )

    def _polynomial(self, polynomial: Term, x: Term, powers: Term) -> None:
        """It must come last, since its basis starts where the sum does."""
        self._converges(x)
        steps = Var(self.name) - self.start
        for degree, weight in in_basis(polynomial, self.name, lambda d: rising(steps, d) / math.factorial(d)):
            coefficient = function("k", form("binomial(k + j, j)" if degree else "binomial(k, j)", j=degree))
            self.parts.append(
                Classical(
                    "geometric_series", {"x": x, "j": degree}, coefficient, 0, -self.start, x, weight * powers
                )
            )

    def _with_binomial(self, share: Term, binomial: Term, x: Term, powers: Term) -> None:
        top, bottom = binomial.children
        a = cancelled(top - bottom) if self.name in top.free else top
        require(
            bottom == Var(self.name) and self.name not in (a.free | share.free),
            "the binomial is of no classical kind",
        )
        self._converges(x)
        coefficient = function(self.name, app("binomial", a if a == top else bottom + a, bottom))
        self._add("binomial_series", coefficient, 0, 0, x, share * powers, x=x, a=a)

    def _shift_of(self, addend: Term) -> int:
        """How far the first polynomial in the addend is from having its roots around 0."""
        for node in subterms(addend):
            with contextlib.suppress(Rejected):
                if degree := max(degrees := by_degree(node, self.name), default=0):
                    centre = cancelled(degrees.get(degree - 1, ZERO) / (degree * degrees[degree]))
                    constant = cancelled(substitute(centre, dict.fromkeys(centre.free, ZERO)))
                    return math.floor(constant.value) if isinstance(constant, Num) else 0
        return 0

    def _differences(self, term: Term) -> tuple[Term, list[Term]]:
        """A term whose differences are all of this one, but for a rest with one addend of each kind."""
        from workbench.backends.calculus import simple_addends

        kinds: dict[Term, list[tuple[int, Term]]] = {}
        for addend in simple_addends(term, self.name):
            require(abs(shift := self._shift_of(addend)) <= _LONGEST_SHIFT, "the shift is too long")
            own = self.at(addend, Var(self.name) - shift)
            shares = ((kind, normal(own / kind)) for kind in (*kinds, own))
            kind, share = next((kind, share) for kind, share in shares if self.name not in share.free)
            kinds.setdefault(kind, []).append((shift, share))
        total, rest = [], []
        for kind, members in kinds.items():
            shifts = [shift for shift, _ in members]
            for step in range(min(shifts), max(shifts)):
                weight = cancelled(app("+", *(share for shift, share in members if shift > step)))
                total.append(weight * tidied(self.at(kind, Var(self.name) + step), Sequent()))
            if (weight := cancelled(app("+", *(share for _, share in members)))) != ZERO:
                rest.append(weight * kind)
        return app("+", *total), rest

    def _telescoping(self, term: Term) -> None:
        difference, rest = self._differences(term)
        if rest:
            harmonic = [each for each in rest if self._pole(each)[1] == 1]
            known = [each for each in rest if each not in harmonic]
            for each in known:
                self._with_pole(each, ONE, ONE)
            if harmonic:
                known.append(paired := cancelled(app("+", *harmonic)))
                weight = cancelled(paired * Var(self.name) * (2 * Var(self.name) + 1))
                require(self.name not in weight.free, "the harmonic parts do not cancel")
                self._add("paired_harmonic_series", "1/(k*(2*k + 1))", 1, 0, ONE, weight)
            difference, rest = self._differences(cancelled(term - app("+", *known)))
        require(not rest, "the terms do not telescope")
        self.difference = difference

    def expand(self, term: Term) -> "Expansion":
        from workbench.backends.calculus import simple_addends

        plain, polynomials = [], []
        try:
            products = products_of(term, frozenset({self.name}))
        except Rejected:
            products, plain = [], [term]
        for product in products:
            x, powers, others = geometric_part(product, self.name)
            x = tidied(x, self.context)
            match list(others.items()):
                case [(atom, -1)] if is_op(atom, "factorial"):
                    self._with_factorial(product.coefficient, atom.children[0], x, powers)
                case [(atom, 1)] if is_op(atom, "binomial"):
                    self._with_binomial(product.coefficient, atom, x, powers)
                case [] if x != ONE:
                    fractions = simple_addends(product.coefficient, self.name)
                    poles = [
                        each
                        for each in fractions
                        if any(n < 0 and self.name in f.free for f, n in factored(each)[1])
                    ]
                    for pole in poles:
                        self._with_pole(pole, x, powers)
                    if whole_part := [each for each in fractions if each not in poles]:
                        polynomials.append((app("+", *whole_part), x, powers))
                case _:
                    plain.append(product.term)
        if plain:
            self._telescoping(term if len(plain) >= len(products) else app("+", *plain))
        for each in polynomials:
            self._polynomial(*each)
        return self


def as_square(context: Sequent, x: Term) -> dict[str, Given]:
    """x as `way*y^2`."""
    content, factors = factored(x)
    if all(power % 2 == 0 for _, power in factors):
        y = times(app("sqrt", to_term(abs(content))), *(raised(f, term_of(n // 2)) for f, n in factors))
        return {"x": x, "way": 1 if content >= 0 else -1, "y": tidied(y, context)}
    way = sign_of(context, x) or 1
    return {"x": x, "way": way, "y": tidied(app("sqrt", way * x), context)}


def geometric_part(product: Product, name: str) -> tuple[Term, Term, dict[Term, int]]:
    """The ratio of the powers with a linear exponent, their product, and the other factors."""
    x, powers, others = [], [], {}
    for atom, count in product.powers.items():
        is_power = is_op(atom, "^") and name not in atom.children[0].free
        if (
            is_power
            and name
            not in (
                step := cancelled(substitute(atom.children[1], {name: Var(name) + 1}) - atom.children[1])
            ).free
        ):
            x.append(raised(atom.children[0], cancelled(count * step)))
            powers.append(raised(atom, term_of(count)))
        else:
            others[atom] = count
    return times(*x), times(*powers), others


def _zetas(count: int) -> list[Fraction]:
    found = [Fraction(1, 6)]
    for j in range(1, count):
        found.append(sum(a * b for a, b in zip(found, reversed(found), strict=True)) / (j + Fraction(3, 2)))
    return found
