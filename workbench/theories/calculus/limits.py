"""Limits with parameters, by the laws of limits, dominant terms and l'Hopital's rule; and derivatives."""

import contextlib
import itertools
from collections.abc import Callable, Iterator

from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.arithmetic.polynomials import Ring, cancelled, monomial, whole
from workbench.checker.calculus import derivative, smoothness
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import folded
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    PI,
    ZERO,
    App,
    Call,
    Num,
    Term,
    Var,
    app,
    applied,
    fresh,
    is_op,
    substitute,
    subterms,
)
from workbench.prover.citing import Given, function
from workbench.prover.curves.branches import first_choice
from workbench.prover.limits import limit_of, shown_limit
from workbench.prover.proving import prove
from workbench.prover.reals.linear_forms import addends

from .approaches import Approach, limit
from .cases import INFINITIES, Split, holds, sign_of, tidied, typical
from .compounds import of_term
from .factors import Factors
from .plans import NoValue, Plan, by_theorem, cited, first_of, opened, planned, shown

_PHASES = (ZERO, PI / 2, PI, 3 * PI / 2, PI / 4, PI / 3)
_LONGEST = 600


class _Limit(Approach):
    def __init__(self, context: Sequent, query: Call) -> None:
        self.query, (self.function, point, side) = query, query.args
        name, self.formula = opened(self.function, context)
        super().__init__(context, name, point, whole(side) or 0)

    def _proof(
        self, theorem: str, borders: tuple[Term, ...], formulas: dict[str, Term], **values: Given
    ) -> Callable[[], Step]:
        functions = {key: function(self.name, formula) for key, formula in formulas.items()}
        values |= {"f": self.function, "c": self.point, "side": self.side, **functions}
        read = () if theorem == "limit_needs_values" else formulas.values()
        return self.nearby(
            lambda near: cited(self.context, theorem, values | {"near": near}),
            self.formula,
            *read,
            borders=borders,
        )

    def _by(
        self,
        theorem: str,
        value: Term,
        why: str,
        formulas: dict[str, Term],
        borders: tuple[Term, ...] = (),
        **values: Given,
    ) -> Plan:
        return Plan(value, why, self._proof(theorem, borders, formulas, **values))

    def _why(self, formula: Term) -> str:
        return planned(
            self.context, self.query.rebuilt((function(self.name, formula), *self.query.args[1:]))
        ).why

    def _as(self, other: Term, *borders: Term) -> Plan:
        require(other != self.formula, "the formula is as it was")
        value = self.limit(other)
        why = f"near {self.point} the function is {tidied(other, self.context)}"
        return self._by("limit_is_local", value, why, {"g": other}, borders, v=value)

    def without_values(self) -> Plan:
        needed = defined(self.formula)
        require(not any(is_op(node, "N") for node in subterms(needed)), "it has values at whole numbers")
        require(not self.probe(needed, typical(self.context)), "the function has values")
        beside = "near" if self.point in INFINITIES else "right of" if self.side > 0 else "left of"
        why = f"{self.formula} has no value {beside} {self.point}"
        raise NoValue(self.query, why, self._proof("limit_needs_values", (), {}))

    def by_continuity(self) -> Plan:
        there = {self.name: self.point}
        require(self.point not in INFINITIES and not first_choice(self.formula), "the point may be special")
        with contextlib.suppress(Split):
            if holds(self.context, substitute(smoothness(self.formula, self.name), there)):
                value = tidied(substitute(self.formula, there), self.context)
                values: dict[str, Given] = {"f": self.function, "c": self.point, "side": self.side}
                values["d"] = substitute(derivative(self.formula, self.name), there)
                return by_theorem(
                    self.context,
                    "limit_at_a_smooth_point",
                    value,
                    "the function is continuous there",
                    **values,
                )
        raise Undecided("the point may be special")

    def by_expansion(self) -> Plan:
        signs: list[Term] = []

        def knows(fact: Term) -> bool:
            signs.extend([fact] if holds(self.context, fact) else [])
            return fact in signs

        value = tidied(
            limit_of(applied(self.function, Var(self.name)), self.name, self.point, self.side, knows),
            self.context,
        )
        claim = self.context.under(app("==", self.query, value))
        proof = self.nearby(lambda near: shown_limit(claim, near, all_of(signs), prove), self.formula)
        why = "take the limit of each part" if signs or self.formula.free != {self.name} else ""
        return Plan(
            value, why or f"expand {self.formula} near {self.point}, and keep the leading term", proof
        )

    def by_branch(self) -> Plan:
        smooth, borders = self.resolved(self.formula)
        return self._as(smooth, *borders)

    def _sum(self, first: Term, rest: Term) -> Plan:
        u, v = self.limit(first), self.limit(rest)
        require(len(infinite := {u, v}.intersection(INFINITIES)) < 2, "the parts diverge in opposite ways")
        w = next(iter(infinite), None) or tidied(u + v, self.context)
        why = f"{first} tends to {u}, and {rest} to {v}"
        return self._by("limit_of_sum", w, why, {"g": first, "h": rest}, u=u, v=v, w=w, finite=not infinite)

    def _product(self, first: Term, rest: Term) -> Plan:
        (g, u), (h, v) = sorted(
            ((each, self.limit(each)) for each in (first, rest)), key=lambda pair: pair[1] in INFINITIES
        )
        if self.name not in g.free and u == ZERO:
            return self._as(ZERO)
        way = sign_of(self.context, u) if v in INFINITIES else 0
        require(way or v not in INFINITIES, "one factor vanishes, and the other diverges")
        w = tidied(u * v, self.context) if not way else v if way > 0 else -v
        why = f"{g} tends to {u}, and {h} to {v}" if self.name in g.free else self._why(h)
        return self._by("limit_of_product", w, why, {"g": g, "h": h}, u=u, v=v, w=w, way=way)

    def _dominant(self, total: Term) -> tuple[Term, Term]:
        """An addend that no other outgrows, and the sum over it."""
        parts = addends(total)
        for lead in sorted(parts, key=lambda part: self.name not in part.free):
            with contextlib.suppress(Rejected):
                shares = [Factors.of(part / lead, self.name).term for part in parts]
                if self.name in lead.free and not any(self.limit(share) in INFINITIES for share in shares):
                    return lead, app("+", *shares)
        raise Undecided("no addend dominates")

    def by_dominant_exponential(self) -> Plan:
        """Inside a logarithm or a power, where only the ratios of exponentials matter."""
        for node in subterms(self.formula) if self.point in INFINITIES else ():
            if (
                is_op(node, "log", "^")
                and is_op(total := node.children[0], "+")
                and total.free != {self.name}
            ):
                parts = [Factors.of(part, self.name) for part in addends(total)]
                if sum(part.exponent != ZERO for part in parts) > 1 and not any(
                    part.powers for part in parts
                ):
                    lead, shares = self._dominant(total)
                    own = Factors.of(lead, self.name)
                    size = own.exponent + app("log", own.constant * shares)
                    other = size if is_op(node, "log") else app("exp", node.children[1] * size)
                    return self._as(replaced(self.formula, node, other))
        raise Undecided("no exponentials compete")

    def by_separation(self) -> Plan:
        """As a sum of constants times functions with no parameter, whose limits are found at once."""
        require(self.formula.free != {self.name}, "there is no parameter")
        ring = Ring(self.formula)
        top, bottom = ring.fraction(self.formula)
        parts = [Factors.of(monomial(*each) / ring.term(bottom), self.name) for each in ring.monomials(top)]
        require(all(part.varying.term.free <= {self.name} for part in parts), "the parameters are inside")
        require(not any(self.limit(part.varying.term) in INFINITIES for part in parts), "a part diverges")
        return self._as(app("+", *(part.constant * (part.varying.term / 1) for part in parts)))

    def of_sum(self) -> Plan:
        first, *rest = parts = addends(self.formula)
        with contextlib.suppress(Rejected):
            require(len({*map(self.limit, parts)}.intersection(INFINITIES)) < 2, "the parts compete")
            return self._sum(first, app("+", *rest))
        lead, shares = self._dominant(self.formula)
        if sign_of(self.context, self.limit(shares)):
            return self._product(lead, shares)
        return self._by_lhopital(shares, Factors.of(1 / lead, self.name).term)

    def _by_lhopital(self, top: Term, bottom: Term) -> Plan:
        v = self.limit(bottom)
        require(v in INFINITIES or v == ZERO == self.limit(top), "the quotient is not indeterminate")
        dg, dh = derivative(top, self.name), derivative(bottom, self.name)
        is_last = v == ZERO and self.point not in INFINITIES and self._is_steady(dh, ONE)
        quotient = dg / dh if is_last else Factors.of(cancelled(dg / dh), self.name).term
        require(len(str(quotient)) < _LONGEST, "the derivatives grow too long")
        w = self.limit(quotient)
        why = f"by l'Hopital's rule, it is the limit of {tidied(quotient, self.context)}"
        formulas = {"g": top, "h": bottom, "dg": dg, "dh": dh, "q": quotient}
        return self._by("lhopital", w, why, formulas, (dh, bottom), v=v, w=w)

    def _composition(self, outer: Callable[[Term], Term], inner: Term) -> Plan:
        u, image = self.limit(inner), outer(Var(self.name))
        values: dict[str, Given] = {"outer": function(self.name, image), "u": u, "way": 0, "d": 0}
        if u not in INFINITIES and holds(
            self.context, substitute(smoothness(image, self.name), {self.name: u})
        ):
            values["d"], w = (
                substitute(derivative(image, self.name), {self.name: u}),
                tidied(outer(u), self.context),
            )
        else:
            values["way"] = way = -sign_of(self.context, u) if u in INFINITIES else self.sign(inner - u)
            require(way and inner != Var(self.name), "the inner function does not move")
            w = limit(self.context, self.name, image, u, way)
        borders = (inner - u,) if values["way"] and u not in INFINITIES else ()
        why = f"{tidied(inner, self.context)} tends to {u}"
        return self._by("limit_of_composition", w, why, {"g": inner}, borders, w=w, **values)

    def of_function(self) -> Plan:
        require(
            isinstance(self.formula, App) and len(self.formula.args) == 1, "this is no function of a term"
        )
        return self._composition(lambda inner: self.formula.rebuilt((inner,)), self.formula.children[0])

    def by_bounded_factor(self) -> Plan:
        whole_product = Factors.of(self.formula, self.name)
        waves, rest = whole_product.split(
            lambda base, power: is_op(base, "sin", "cos") and (whole(power) or 0) > 0
        )
        require(waves.powers and self.limit(rest.term) == ZERO, "no bounded factor is damped")
        why = f"{waves.term} is bounded, and {rest.term} tends to 0"
        return self._by("bounded_times_vanishing", ZERO, why, {"g": waves.term, "h": rest.term})

    def _is_steady(self, base: Term, _: Term) -> bool:
        return (value := self.limit(base)) not in INFINITIES and not holds(self.context, app("==", value, 0))

    def of_product(self) -> Plan:
        product = Factors.of(self.formula, self.name)
        if product.constant != ONE:
            return self._product(product.constant, product.varying.term)
        if not product.powers:
            return self._composition(lambda inner: app("exp", inner), product.exponent)
        (base, power), *others = product.powers.items()
        if not others and product.exponent == ZERO:
            if power == ONE or base == Var(self.name):
                return self._as(product.term)
            return self._composition(lambda inner: inner**power, base)
        steady, rest = product.split(self._is_steady)
        if not steady.powers or rest.term == ONE:
            steady, rest = product.split(lambda each, _: each == base)
        with contextlib.suppress(Rejected):
            return self._product(steady.term, rest.term)
        return self._indeterminate(product)

    def _has_singular_addend(self, total: Term) -> bool:
        """Whether the sum vanishes or diverges as one addend does, and not by cancellation."""
        return self.limit(total) in INFINITIES or all(self.limit(part) == ZERO for part in addends(total))

    def _indeterminate(self, product: Factors) -> Plan:
        for base, power in product.powers.items():
            with contextlib.suppress(Rejected):
                if is_op(base, "+") and base.free != {self.name} and self._has_singular_addend(base):
                    lead, shares = self._dominant(base)
                    if sign_of(self.context, self.limit(shares)) > 0 and (
                        whole(power) or self.sign(lead) > 0
                    ):
                        others = product.split(lambda each, _, base=base: each == base)[1].term  # type: ignore[misc]
                        return self._as(
                            Factors.of(lead**power * shares**power * others, self.name).term, lead, shares
                        )
        if product.exponent != ZERO or not all(map(whole, product.powers.values())):
            sizes = {base if self.sign(base) > 0 else -base: power for base, power in product.powers.items()}
            total = app("+", *addends(product.exponent), *(p * app("log", size) for size, p in sizes.items()))
            with contextlib.suppress(Rejected):
                return self._as(
                    app("exp", total) if product.sign(self.sign) > 0 else -app("exp", total), *sizes
                )
        top, bottom = product.split(lambda _, power: (whole(power) or 1) > 0)
        if not (top.powers and bottom.powers):
            hardest = max(product.powers, key=lambda base: (is_op(base, "log"), len(base.free), base.depth))
            top, bottom = product.split(lambda base, _: base == hardest)
        return self._by_lhopital(top.term, Factors.of(1 / bottom.term, self.name).term)

    def by_oscillation(self) -> Plan:
        waves = dict.fromkeys(node for node in subterms(self.formula) if is_op(node, "sin", "cos"))
        running = [wave for wave in waves if self.limit(wave.children[0]) in INFINITIES]
        require(running, "nothing oscillates")
        phase, angle = running[0].children[0], Var(fresh("s", (self.name, *self.context.names)))
        wave, turns = self.formula, 1
        for each in running:
            speed = cancelled(derivative(each.children[0], self.name) / derivative(phase, self.name))
            if not isinstance(speed, Num):
                raise Undecided("the periods differ")
            wave = replaced(
                wave, each, each.rebuilt([speed * angle + cancelled(each.children[0] - speed * phase)])
            )
            turns *= speed.value.denominator
        ends = ((y, self.limit(folded(substitute(wave, {angle.name: y})))) for y in _PHASES)
        for (y, u), (z, v) in itertools.combinations(ends, 2):
            if holds(self.context, app("!=", u, v)):
                values: dict[str, Given] = {
                    "periodic": function((self.name, angle.name), wave),
                    "period": 2 * turns * PI,
                }
                values |= {"way": sign_of(self.context, self.limit(phase)), "y": y, "z": z, "u": u, "v": v}
                why = f"modulo {2 * turns}*pi, it tends to {u} where {phase} is {y}, and to {v} at {z}"
                raise NoValue(self.query, why, self._proof("oscillation", (), {"phase": phase}, **values))
        raise Undecided("the phase does not matter")

    def ways(self) -> Iterator[Callable[[], Plan]]:
        if not all(sign_of(self.context, each.children[0]) > 0 for each in self.exponentials(self.formula)):
            yield self.by_branch
            return
        yield from (self.by_continuity, self.without_values, self.by_dominant_exponential)
        yield from (self.by_expansion, self.by_branch, self.by_separation)
        if is_op(self.formula, "+"):
            yield self.of_sum
        elif is_op(self.formula, "*", "/", "neg", "^"):
            yield from (self.by_bounded_factor, self.of_product)
        else:
            yield self.of_function
        yield self.by_oscillation


def of_limit(context: Sequent, query: Call) -> Plan:
    return first_of(query, _Limit(context, query).ways())


def of_derivative(context: Sequent, query: Call) -> Plan:
    """By the table where the formula is smooth, and else as the limit of difference quotients."""
    name, formula = opened(query.args[0], context)
    with contextlib.suppress(Rejected):
        at_point = {name: query.args[1]}
        if not first_choice(formula) and holds(context, substitute(smoothness(formula, name), at_point)):
            value = tidied(substitute(derivative(formula, name), at_point), context)
            claim = context.under(app("==", query, value))
            return Plan(value, "by the rules of differentiation", lambda: shown(claim))
    return of_term(context, query)
