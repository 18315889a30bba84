"""Series and infinite products: by classical series and telescoping, or by a test of divergence."""

import functools
import math
from collections.abc import Callable, Iterator

from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined, is_whole
from workbench.checker.equivalence import same
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import folded
from workbench.checker.sequents import Sequent
from workbench.checker.statements import form
from workbench.checker.steps import Step
from workbench.checker.terms import (
    INTEGERS,
    ONE,
    OO,
    PI,
    TRUE,
    ZERO,
    Call,
    Term,
    Var,
    app,
    applied,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.citing import Citation, Given, as_term, function, weakened
from workbench.prover.explanations import counterexample_in
from workbench.prover.integers.hypergeometric import is_rational, ratio
from workbench.prover.proving import decide
from workbench.prover.reals.witnesses import approximately

from .cases import INFINITIES, holds, sign_of, tidied
from .limits import Approach
from .plans import NoValue, Plan, by_theorem, cited, first_of, opened, planned, with_value
from .power_series import Classical, Expansion, as_square

LONGEST_HEAD = 2048
_SCALES = ("1", "k", "k*log(k)", "k*log(k)*log(log(k))")
_NAMES = {"zeta_at_even_numbers": "Euler's value of zeta"}


class Terms(Approach):
    """The terms of a series or the factors of a product."""

    def __init__(self, context: Sequent, query: Call) -> None:
        self.query, (self.f, self.start) = query, query.args
        name, self.formula = opened(self.f, context)
        super().__init__(context, name, OO, -1)

    def function(self, formula: Term) -> Term:
        return function(self.name, formula)

    def at(self, formula: Term, index: Term | int) -> Term:
        return substitute(formula, {self.name: term_of(index)})

    def series(self, formula: Term, start: Term) -> Call:
        return Call("series", (self.function(formula), start))

    def require_values(self) -> None:
        inside, k = self.context.declaring(self.name, INTEGERS)
        claim = inside.assuming(app(">=", k, self.start)).under(defined(self.formula, frozenset({self.name})))
        if claim != TRUE and (step := decide(claim)) and step.claim != claim:
            index = counterexample_in(step).get(self.name, self.start)
            values: dict[str, Given] = {"f": self.f, "start": self.start, "k": index}
            why = f"{self.formula} has no value at {self.name} = {index}"
            raise NoValue(
                self.query, why, lambda: cited(self.context, "series_needs_values", values, about=self.query)
            )

    def past(self, *terms: Term, borders: tuple[Term, ...] = ()) -> Term:
        """An index from which on the terms have values, and no border is crossed."""
        near = self.neighbours(*terms, borders=borders)[0]
        if near.free or self.start.free:
            return self.start
        return term_of(max(whole(self.start) or 0, math.floor(approximately(near)) + 1))

    def head(self, tail: Term) -> tuple[int, list[Term]]:
        count = whole(cancelled(tail - self.start))
        if count is None or count > LONGEST_HEAD:
            raise Undecided("the first terms are too many")
        return count, [self.at(self.formula, cancelled(self.start + i)) for i in range(count)]

    def from_tail(self, formula: Term, start: Term, tail: Plan) -> Plan:
        count, head = self.head(start)
        finite = tail.value not in INFINITIES
        w = tidied(app("+", *head, tail.value), self.context) if finite else tail.value
        values: dict[str, Given] = {
            "f": self.f,
            "g": self.function(formula),
            "start": self.start,
            "count": count,
        }
        values |= {"m": start, "way": 0, "v": tail.value, "w": w, "finite": finite}
        why = f"from {self.name} = {start} on, {tail.why}" if count else tail.why
        return Plan(
            w, why, functools.cache(lambda: cited(self.context, "series_from_its_tail", values, tail.proof()))
        )

    def unsigned(self) -> Term:
        """The terms over (-1)^k, if a power of a negative number makes them alternate."""
        plain, sign = self.formula, ONE
        for power in dict.fromkeys(node for node in subterms(self.formula) if is_op(node, "^")):
            base, exponent = power.children
            if self.name in exponent.free - base.free and sign_of(self.context, base) < 0:
                first, second = (whole(cancelled(self.at(exponent, k))) for k in (0, 1))
                if first is None or second is None:
                    raise Undecided("the sign does not alternate")
                size = ONE if base == -ONE else (-base) ** exponent
                plain, sign = (
                    replaced(plain, power, size * (-1) ** (first % 2)),
                    sign * (-1) ** ((second - first) % 2),
                )
        require(cancelled(sign) == -ONE, "the sign does not alternate")
        return plain

    def term_ratio(self) -> Term:
        found = ratio(self.at(self.formula, Var(self.name) + 1), self.formula)
        has_counts = [
            any(is_op(n, "factorial", "binomial") for n in subterms(t)) for t in (self.formula, found)
        ]
        require(
            is_rational(found, frozenset({self.name})) or has_counts == [True, False],
            "the ratio is not plain",
        )
        return found


class _Series(Terms):
    def _classical(self, part: Classical, start: Term) -> tuple[Term, Plan]:
        n = whole(cancelled(start + part.shift)) or 0
        formula = applied(part.coefficient, cancelled(Var(self.name) + part.shift)) * part.powers
        c = tidied(cancelled(tidied(self.at(part.powers, start), self.context) / part.x**n), self.context)
        require(holds(self.context, defined(c)), "the powers vanish")
        values: dict[str, Given] = {
            "f": self.function(formula),
            "g": part.coefficient,
            "h": self.function(part.powers),
        }
        values |= {"x": part.x, "first": part.first, "n": n, "m": start, "c": c}
        wanted = Citation("shifted_power_series", self.context, **values, v=0).instance.hypotheses
        series = next(
            b.children[0]
            for each in wanted
            if (b := Sequent.of(each).body).children[:1] and isinstance(b.children[0], Call)
        )
        context = self.context if part.values else Sequent()
        stated = (
            Sequent.of(each).body for each in Citation(part.theorem, context, **part.values).instance.parts
        )
        own, v = next(body.children for body in stated if same(body.children[0], series) or not part.values)
        head = (applied(part.coefficient, i) * part.x**i for i in range(part.first, n))
        value = tidied(c * (v - app("+", *head)), self.context)

        def proof() -> Step:
            known = weakened(cited(context, part.theorem, part.values, about=own), self.context)
            return with_value(
                self.context, cited(self.context, "shifted_power_series", values | {"v": v}, known), value
            )

        name = _NAMES.get(part.theorem) or f"the {part.theorem.replace('_', ' ')}"
        return formula, Plan(value, name + f" at {part.x}" * (part.x != ONE), proof)

    def _telescoped(self, difference: Term, start: Term) -> tuple[Term, Plan]:
        formula, v = self.at(difference, Var(self.name) + 1) - difference, self.limit(difference)
        w = v if v in INFINITIES else tidied(v - self.at(difference, start), self.context)
        values: dict[str, Given] = {
            "f": self.function(formula),
            "G": self.function(difference),
            "m": start,
            "way": 0,
        }
        why = f"the differences of {tidied(difference, self.context)}, which tends to {v}"
        return formula, by_theorem(
            self.context, "telescoping_series", w, why, **values, v=v, w=w, finite=v not in INFINITIES
        )

    def _added(self, start: Term, one: tuple[Term, Plan], other: tuple[Term, Plan]) -> tuple[Term, Plan]:
        (g, u), (h, v) = one, other
        require(not {u.value, v.value}.intersection(INFINITIES), "a part diverges")
        values: dict[str, Given] = {
            "f": self.function(g + h),
            "g": self.function(g),
            "h": self.function(h),
            "m": start,
        }
        values |= {"u": u.value, "v": v.value}
        value = tidied(u.value + v.value, self.context)

        def proof() -> Step:
            return with_value(
                self.context, cited(self.context, "series_of_sum", values, u.proof(), v.proof()), value
            )

        return g + h, Plan(value, u.why if v.why in u.why else f"{u.why} and {v.why}", proof)

    def by_expansion(self) -> Plan:
        found = Expansion(self.context, self.name, self.start).expand(self.formula)
        parts = [self._classical(part, found.start) for part in found.parts]
        if found.difference != ZERO or not parts:
            parts.append(self._telescoped(found.difference, found.start))
        formula, tail = functools.reduce(functools.partial(self._added, found.start), parts)
        lead = "the terms are " if not found.parts else "it reduces to "
        return self.from_tail(formula, found.start, Plan(tail.value, lead + tail.why, tail.proof))

    def by_branch(self) -> Plan:
        smooth, borders = self.resolved(self.formula)
        require(borders, "the terms have one formula")
        start = self.past(smooth, borders=tuple(borders))
        return self.from_tail(smooth, start, planned(self.context, self.series(smooth, start)))

    def by_even_powers(self) -> Plan:
        smooth = self.formula
        for power in self.exponentials(smooth):
            base, exponent = power.children
            is_even = (
                is_whole(cancelled(exponent / 2), frozenset({self.name})) and sign_of(self.context, base) < 0
            )
            smooth = (
                replaced(smooth, power, folded(base**2) ** cancelled(exponent / 2)) if is_even else smooth
            )
        require(smooth != self.formula, "no even power has a negative base")
        return self.from_tail(smooth, self.start, planned(self.context, self.series(smooth, self.start)))

    def by_comparison(self) -> Plan:
        for depth, scale in enumerate(form(text, k=Var(self.name)) for text in _SCALES):
            if way := sign_of(self.context, size := self.limit(self.formula * scale)):
                why = f"the later terms are as large as a multiple of {1 / scale}, whose series diverges"
                why = why if depth else "the terms have one sign in the end, and do not tend to 0"
                values: dict[str, Given] = {"f": self.f, "m": self.start, "depth": depth, "way": way}
                return by_theorem(
                    self.context,
                    "series_diverges",
                    OO if way > 0 else -OO,
                    why,
                    **values,
                    v=size if way > 0 else -size,
                )
        raise Undecided("the terms are small")

    def by_growth(self) -> Plan:
        step = self.term_ratio()
        require(self.sign(step - 1) > 0, "the terms fall")
        start = self.past(step, borders=(step - 1, step))
        require(
            way := sign_of(self.context, tidied(self.at(self.formula, start), self.context)), "a term is 0"
        )
        values: dict[str, Given] = {
            "f": self.function(self.formula),
            "ratio": self.function(step),
            "m": start,
            "way": way,
        }
        tail = by_theorem(
            self.context, "ratio_test", OO if way > 0 else -OO, "the terms grow", **values, r=0, bound=0
        )
        return self.from_tail(self.formula, start, tail)

    def by_alternation(self) -> Plan:
        size = self.unsigned()
        require(sign_of(self.context, v := self.limit(size)), "the terms tend to 0")
        slope = derivative(size, self.name)
        values: dict[str, Given] = {
            "f": self.f,
            "a": self.function(size),
            "d": self.function(slope),
            "start": self.start,
        }
        values |= {"m": self.past(size, slope, borders=(slope,)), "way": self.sign(slope) or 1, "v": v}
        why = "the terms alternate and do not tend to 0, so the even and the odd partial sums stay apart"
        raise NoValue(self.query, why, lambda: cited(self.context, "alternating_without_limit", values))

    def ways(self) -> Iterator[Callable[[], Plan]]:
        yield from (self.by_branch, self.by_expansion, self.by_even_powers)
        yield from (self.by_alternation, self.by_comparison, self.by_growth)


def of_series(context: Sequent, query: Call) -> Plan:
    (terms := _Series(context, query)).require_values()
    return first_of(query, terms.ways())


def logarithms(factors: Terms) -> tuple[Call, dict[str, Given]]:
    """The series of the logarithms of the later factors, and the values that link the product to it."""
    factors.require_values()
    smooth, borders = factors.resolved(factors.formula)
    start = factors.past(smooth, borders=(*borders, smooth))
    count, head = factors.head(start)
    series = factors.series(smooth.children[0] if is_op(smooth, "exp") else app("log", smooth), start)
    values: dict[str, Given] = {
        "f": factors.f,
        "g": series.args[0],
        "start": factors.start,
        "count": count,
        "m": start,
    }
    return series, values | {"head": tidied(app("*", *head), factors.context)}


def _by_sine_product(factors: Terms, power: int) -> Plan:
    x = cancelled((factors.formula**power - 1) * Var(factors.name) ** 2)
    require(factors.start == ONE and factors.name not in x.free and x != ZERO, "this is not Euler's product")
    factors.require_values()
    square = as_square(factors.context, x)
    y = as_term(square["y"])
    require(holds(factors.context, app("!=", y, 0)), "every factor is 1")
    wave = app("sinh" if square["way"] == 1 else "sin", PI * y)
    value = tidied(wave / (PI * y) if power == 1 else PI * y / wave, factors.context)
    values: dict[str, Given] = {"f": factors.f, "y": y, "way": square["way"], "power": power}
    return by_theorem(
        factors.context, "sine_product", value, f"by Euler's product for the sine, at {y}", **values
    )


def of_infinite_product(context: Sequent, query: Call) -> Plan:
    ways = [functools.partial(_by_sine_product, Terms(context, query), power) for power in (1, -1)]
    return first_of(query, iter([*ways, functools.partial(_by_logarithms, context, query)]))


def _by_logarithms(context: Sequent, query: Call) -> Plan:
    series, values = logarithms(Terms(context, query))
    tail, head = planned(context, series), as_term(values["head"])
    if tail.value == OO:
        w = (ZERO, OO, -OO)[sign_of(context, head)]
    else:
        w = ZERO if tail.value == -OO else tidied(head * app("exp", tail.value), context)
    values |= {"way": 0, "v": tail.value, "w": w, "finite": tail.value not in INFINITIES}
    why = f"the logarithms of the factors from {series.args[1]} on add up to {tail.value}: {tail.why}"
    return by_theorem(context, "product_by_logarithms", w, why, **values)
