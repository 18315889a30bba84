"""Integrals, piece by piece: by an antiderivative, by a classical integral, or by divergence at an end."""

import contextlib
import functools
from collections.abc import Callable, Iterator

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.sequents import Sequent
from workbench.checker.statements import conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, ZERO, Call, Term, Var, app, applied, is_op, substitute, subterms
from workbench.prover.citing import Citation, Given, function, weakened
from workbench.prover.curves.numeric import order
from workbench.prover.reals.linear_forms import addends

from .cases import INFINITIES, holds, number, samples, sign_of, tidied, typical
from .compounds import simplified_further
from .factors import Factors
from .limits import limit
from .pieces import Piece, cuts, singularities, smooth_pieces
from .plans import NoValue, Plan, by_theorem, cited, first_of, opened, planned, shown, with_value
from .power_series import by_degree


class _Gap(NoValue):
    """A reason that leaves each longer integral without a value too."""

    def __init__(
        self, context: Sequent, query: Call, why: str, theorem: str, values: dict[str, Given]
    ) -> None:
        ends = dict(zip("fab", query.args, strict=True))
        super().__init__(query, why, lambda: cited(context, theorem, values | ends))
        self.theorem, self.values = theorem, values


def _is_positive(context: Sequent, term: Term) -> bool:
    return all(number(term, each) > 0 for each in samples(context, term.free, term))


class Integrand:
    """A smooth formula on an open interval."""

    def __init__(self, context: Sequent, name: str, piece: Piece) -> None:
        self.context, self.name, self.piece = context, name, piece

    def at_middle(self, term: Term) -> Term:
        return substitute(term, {self.name: self.piece.middle})

    def limit(self, formula: Term, side: int) -> Term:
        return limit(self.context, self.name, formula, self.piece.end(side), side)

    def agree(self, one: Term, other: Term) -> bool:
        """Whether two formulas seem to be equal on the interval."""
        low, high, _ = self.piece
        middle, sample = self.piece.middle, typical(self.context)
        for piece in (Piece(low, middle, ONE), Piece(middle, high, ONE)):
            there = {self.name: number(Piece(piece.middle, piece.high, ONE).middle, sample)}
            first, second = (number(each, sample, **there) for each in (one, other))
            if not (first.is_finite() and second.is_finite()) or order(first, second):
                return False
        return True

    def _with_real_logarithms(self, term: Term) -> Term:
        term = term.map(self._with_real_logarithms)
        if is_op(term, "log") and holds(self.context, app("<", self.at_middle(term.children[0]), 0)):
            return app("log", -term.children[0])
        return term

    def antiderivative(self, easy: bool) -> Term:
        from workbench.backends.calculus import antiderivatives

        formula, context = self.piece.formula, self.context
        positive = {name for name in formula.free - {self.name} if _is_positive(context, Var(name))}
        if self.piece.low != -OO and (self.piece.low == ZERO or _is_positive(context, self.piece.low)):
            positive.add(self.name)
        for found in antiderivatives(
            formula, self.name, frozenset(positive), functools.partial(holds, context), easy
        ):
            with contextlib.suppress(Rejected):
                require(
                    all(holds(context, p) for p in conjuncts(defined(found)) if self.name not in p.free),
                    "it has no value",
                )
                if self.agree(derivative(found := self._with_real_logarithms(found), self.name), formula):
                    return found
        raise Undecided("no antiderivative was found")


class _Integral(Integrand):
    def __init__(self, context: Sequent, query: Call, name: str, piece: Piece) -> None:
        super().__init__(context, name, piece)
        self.query = query
        self.values: dict[str, Given] = dict(zip("fab", query.args, strict=True))

    def function(self, formula: Term) -> Term:
        return function(self.name, formula)

    def by_antiderivative(self, easy: bool) -> Plan:
        (low, high, formula), found = self.piece, self.antiderivative(easy)
        if (jumps := cuts(self.context, self.name, singularities(found), low, high))[2:]:
            return _in_parts(self.context, self.query, jumps[1])
        both: dict[str, Given] = {"g": self.function(formula), "F": self.function(found)}
        ends = []
        for side in (1, -1):
            try:
                ends.append(self.limit(found, side))
            except NoValue:
                why = f"the antiderivative {found} has no limit at {self.piece.end(side)}"
                values: dict[str, Given] = both | {"p": low, "q": high, "side": side}
                raise _Gap(self.context, self.query, why, "integral_needs_limits", values) from None
        u, v = ends
        if u == v and u in INFINITIES:
            return _in_parts(self.context, self.query, tidied(self.piece.middle, self.context))
        w = next((each for each in (v, -u) if each in INFINITIES), None) or tidied(v - u, self.context)
        why = f"{formula} has the antiderivative {found}, which runs from {u} at {low} to {v} at {high}"
        values = self.values | both | {"u": u, "v": v, "w": w, "finite": w not in INFINITIES}
        return by_theorem(self.context, "fundamental_theorem", w, why, **values)

    def _degree(self, inner: Term, side: int) -> Term:
        """The s for which the integrand is like the slope of inner^s, at an end where that vanishes."""
        slope = derivative(inner, self.name)
        rest = Factors.of(self.piece.formula / slope, self.name)
        growth = (power * derivative(base, self.name) / base for base, power in rest.powers.items())
        logarithmic = app("+", *growth, derivative(rest.exponent, self.name))
        return tidied(self.limit(cancelled(logarithmic * inner / slope), side) + 1, self.context)

    def _substituted(self, inner: Term, theorem: str, top: Term) -> Plan:
        ends = self.limit(inner, 1), self.limit(inner, -1)
        require(set(ends) == {ZERO, top}, "the new variable does not run over the classical interval")
        way, exponents = 1 if ends[0] == ZERO else -1, {}
        if theorem != "dirichlet_integral":
            exponents = {"s": self._degree(inner, way)} | (
                {"r": self._degree(1 - inner, -way)} if top == ONE else {}
            )
        require(
            all(e not in INFINITIES and holds(self.context, app(">", e, 0)) for e in exponents.values()),
            "it diverges",
        )
        classical = Citation(theorem, self.context if exponents else Sequent(), **exponents)
        call, value = Sequent.of(classical.instance.conclusion).body.children
        slope = derivative(inner, self.name)
        shape = applied(call.children[0], inner) * slope
        constant = tidied(self.at_middle(self.piece.formula / shape), self.context)
        require(self.agree(self.piece.formula, constant * shape), "the integrand has another form")
        values = self.values | {"h": call.children[0], "g": self.function(inner), "d": self.function(slope)}
        values |= {"c": constant, "p": ZERO, "q": top, "way": way, "v": value}
        found = tidied(way * constant * value, self.context)
        why = f"with {tidied(inner, self.context)} as the variable, it is a multiple of {call} = {value}"

        def proof() -> Step:
            known = weakened(classical.step(prover=shown), self.context)
            return with_value(
                self.context, cited(self.context, "integral_by_substitution", values, known), found
            )

        return simplified_further(self.context, Plan(found, why, functools.cache(proof)))

    def _classical(self) -> Iterator[Callable[[], Plan]]:
        (low, high, formula), x = self.piece, Var(self.name)
        product = Factors.of(formula, self.name)
        inners = [-app("+", *(part for part in addends(product.exponent) if self.name in part.free))]
        inners += [sign * base for base in product.powers if is_op(base, "log") for sign in (1, -1)]
        yield from (
            functools.partial(self._substituted, inner, "gamma_integral", OO)
            for inner in inners
            if inner.free
        )
        for wave in (base for base in product.powers if is_op(base, "sin")):
            for sign in (1, -1):
                yield functools.partial(self._substituted, sign * wave.children[0], "dirichlet_integral", OO)
        if product.exponent == ZERO and not all(str(power).isdigit() for power in product.powers.values()):
            for base in (base for base in product.powers if is_op(base, "+") and low != -OO):
                start = substitute(base, {self.name: low})
                if holds(self.context, app("and", defined(start), app("!=", start, 0))):
                    inner = 1 - (start / base if high == OO else base / start)
                    yield functools.partial(self._substituted, inner, "beta_integral", ONE)
            if not {low, high}.intersection(INFINITIES) and any(
                is_op(base, "*", "+") for base in product.powers
            ):
                yield functools.partial(self._substituted, (x - low) / (high - low), "beta_integral", ONE)

    def by_gaussian_wave(self) -> Plan:
        product = Factors.of(self.piece.formula, self.name)
        (wave, power), *others = list(product.powers.items()) or [(ONE, ONE)]
        require(is_op(wave, "sin", "cos") and power == ONE and not others, "this is no single wave")
        phase, bell = (by_degree(part, self.name) for part in (wave.children[0], product.exponent))
        require(
            self.piece[:2] == (-OO, OO) and max(phase, default=0) == 1 and max(bell, default=0) == 2,
            "this is no bell",
        )
        require(holds(self.context, app("<", bell[2], 0)), "the bell does not fall")
        m = cancelled(-bell.get(1, ZERO) / (2 * bell[2]))
        c = product.constant * app("exp", cancelled(substitute(product.exponent, {self.name: m})))
        values = {"c": c, "a": cancelled(-bell[2]), "m": m, "s": phase[1], "r": phase.get(0, ZERO)}
        theorem = Citation(
            "gaussian_wave", self.context, f=self.values["f"], is_sine=is_op(wave, "sin"), **values
        )
        value = tidied(Sequent.of(theorem.instance.conclusion).body.children[1], self.context)
        why = "the Fourier transform of a Gaussian is a Gaussian"
        return by_theorem(self.context, theorem.name, value, why, **theorem.values)

    def by_addends(self) -> Plan:
        product = Factors.of(self.piece.formula, self.name)
        sums, _ = product.split(lambda base, power: is_op(base, "+") and str(power) in ("1", "2", "3", "4"))
        require(sums.powers, "the integrand is no sum")
        base = next(iter(sums.powers))
        others = Factors.of(product.term / base, self.name).term
        first, *later = addends(base)
        parts = [
            self.function(Factors.of(part * others, self.name).term) for part in (first, app("+", *later))
        ]
        u, v = (planned(self.context, self.query.rebuilt((part, *self.query.args[1:]))) for part in parts)
        require(not {u.value, v.value}.intersection(INFINITIES), "a part diverges")
        values = self.values | {"g": parts[0], "h": parts[1], "u": u.value, "v": v.value}
        return by_theorem(
            self.context,
            "integral_of_sum",
            tidied(u.value + v.value, self.context),
            f"{u.why}; {v.why}",
            **values,
        )

    def by_divergence(self, side: int) -> Plan:
        (low, high, formula), end = self.piece, self.piece.end(side)
        distance = -side * Var(self.name) if end in INFINITIES else side * (Var(self.name) - end)
        size = self.limit(formula * distance, side)
        require(way := sign_of(self.context, size), "the integrand is small at this end")
        if (zeros := cuts(self.context, self.name, [formula], low, high))[2:]:
            return _in_parts(self.context, self.query, zeros[1])
        values: dict[str, Given] = {
            **self.values,
            "g": self.function(formula),
            "side": side,
            "c": end,
            "way": way,
        }
        values |= {"endless": end in INFINITIES, "v": size if way > 0 else -size}
        why = f"near {end} the integrand is as large as a multiple of {tidied(1 / distance, self.context)}"
        return by_theorem(self.context, "integral_diverges", OO if way > 0 else -OO, why, **values)

    def ways(self) -> Iterator[Callable[[], Plan]]:
        yield functools.partial(self.by_antiderivative, True)
        yield self.by_gaussian_wave
        yield from self._classical()
        yield from (
            functools.partial(self.by_divergence, side) for side in (1, -1) if self._is_improper(side)
        )
        yield functools.partial(self.by_antiderivative, False)
        yield self.by_addends

    def _is_improper(self, side: int) -> bool:
        end = self.piece.end(side)
        return end in INFINITIES or not holds(
            self.context, substitute(defined(self.piece.formula), {self.name: end})
        )


def _part(context: Sequent, query: Call, low: Term, high: Term) -> Plan:
    try:
        return planned(context, query.rebuilt((query.args[0], low, high)))
    except _Gap as gap:
        raise _Gap(context, query, gap.why, gap.theorem, gap.values) from None


def _in_parts(context: Sequent, query: Call, cut: Term) -> Plan:
    f, a, b = query.args
    first, second = _part(context, query, a, cut), _part(context, query, cut, b)
    u, v = first.value, second.value
    if len(infinite := {u, v}.intersection(INFINITIES)) == 2:
        ends = (a, cut, cut, b) if u == OO else (cut, b, a, cut)
        why = f"the integral is {u} from {a} to {cut}, and {v} from {cut} to {b}"
        raise _Gap(context, query, why, "opposite_infinities", dict(zip("pqrs", ends, strict=True)))
    w = next(iter(infinite), None) or tidied(u + v, context)
    values: dict[str, Given] = {"u": u, "v": v, "w": w, "finite": not infinite}
    return by_theorem(
        context, "integral_in_parts", w, f"{first.why}; {second.why}", f=f, a=a, c=cut, b=b, way=0, **values
    )


def of_integral(context: Sequent, query: Call) -> Plan:
    f, a, b = query.args
    name, formula = opened(f, context)
    require(all(end in INFINITIES or OO not in subterms(end) for end in (a, b)), "an end is no plain number")
    if not holds(context, app("<", a, b)):
        if holds(context, app("==", a, b)):
            return by_theorem(
                context, "integral_backward", ZERO, "the interval is empty", f=f, a=a, b=b, empty=True, v=0
            )
        forward = _part(context, query, b, a)
        why = f"the ends are in reverse order, and {forward.why}"
        value = tidied(-forward.value, context)
        return by_theorem(
            context, "integral_backward", value, why, f=f, a=a, b=b, empty=False, v=forward.value
        )
    found = list(smooth_pieces(context, name, Piece(a, b, formula)))
    for piece in found:
        if not holds(context, substitute(defined(piece.formula), {name: piece.middle})):
            why = f"{piece.formula} has no value between {piece.low} and {piece.high}"
            raise _Gap(context, query, why, "integral_needs_values", {"p": piece.low, "q": piece.high})
    if found[1:]:
        return _in_parts(context, query, found[len(found) // 2].low)
    return first_of(query, _Integral(context, query, name, found[0]).ways())
