"""A metric and its surrogate utility on a finite distribution."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from flint import fmpq

from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.numbers import Number
from workbench.checker.arithmetic.polynomials import to_term
from workbench.checker.errors import Rejected, TooLarge, require
from workbench.checker.evaluate import holds, items, literal, value
from workbench.checker.terms import ZERO, Binder, Call, Term, Var, app, applied

from ...calibration.procedures.scores import always
from .confusion import Coefficients, coefficients_of, metric_at

SCORE = Var("t")
MAX_OUTCOMES = 1 << 16
Labels = Sequence[bool]  # whether each point is predicted positive


def exact(term: Term) -> Term:
    return literal(value(term))


@dataclass(frozen=True)
class Distribution:
    """The probability of each point together with Y = 1, and together with Y = -1."""

    positive: tuple[fmpq, ...]
    negative: tuple[fmpq, ...]

    @staticmethod
    def of(mass: Term | None, eta: Term | None) -> "Distribution":
        if mass is None or eta is None:
            raise Rejected("this rule is about one distribution")
        masses, etas = ([value(entry) for entry in items(listed)] for listed in (mass, eta))
        require(
            all(isinstance(x, fmpq) and 0 <= x <= 1 for x in (*masses, *etas)), "not rational probabilities"
        )
        require(len(masses) == len(etas) and sum(masses) == 1, "not a distribution")
        positive = tuple(m * e for m, e in zip(masses, etas, strict=True))
        return Distribution(positive, tuple(m - p for m, p in zip(masses, positive, strict=True)))

    @functools.cached_property
    def prior(self) -> Term:
        return to_term(sum(self.positive, fmpq(0)))

    @functools.cached_property
    def points(self) -> list[tuple[Term, Term]]:
        return [(to_term(p), to_term(q)) for p, q in zip(self.positive, self.negative, strict=True)]

    def rates(self, labels: Labels) -> tuple[Term, Term]:
        """TP and FP."""
        require(len(labels) == len(self.positive), "there must be a label for each point")
        tp, fp = (
            sum((x for x, on in zip(side, labels, strict=True) if on), fmpq(0))
            for side in (self.positive, self.negative)
        )
        return to_term(tp), to_term(fp)

    @functools.cached_property
    def outcomes(self) -> dict[tuple[fmpq, fmpq], tuple[bool, ...]]:
        """Every (TP, FP) that a classifier has, with one that has it."""
        found: dict[tuple[fmpq, fmpq], tuple[bool, ...]] = {(fmpq(0), fmpq(0)): ()}
        for p, q in zip(self.positive, self.negative, strict=True):
            chosen = {(tp + p, fp + q): (*labels, True) for (tp, fp), labels in found.items()}
            found = chosen | {rates: (*labels, False) for rates, labels in found.items()}
            if len(found) > MAX_OUTCOMES:
                raise TooLarge(f"the classifiers have more than {MAX_OUTCOMES:,} confusion matrices")
        return found


def _sum(parts: Iterable[Number]) -> Term:
    return literal(functools.reduce(numbers.add, parts, fmpq(0)))


def _total(terms: Iterable[Term]) -> Term:
    return app("+", *terms)


@dataclass(frozen=True)
class Ratio:
    """A linear-fractional metric on one distribution."""

    metric: Term
    distribution: Distribution

    @functools.cached_property
    def form(self) -> Coefficients:
        """Numbers, with the denominator not negative for a classifier that tosses a coin."""
        prior = self.distribution.prior
        found = coefficients_of(self.metric).at(prior)
        sign = -1 if holds(app("<", found.denominator(prior / 2, (1 - prior) / 2), 0)) else 1
        return Coefficients(*(exact(sign * part) for part in found))

    def at(self, labels: Labels) -> Term:
        rates = self.distribution.rates(labels)
        return exact(self.form.numerator(*rates) / self.form.denominator(*rates))

    def _per_point(self, on_positive: Term, on_negative: Term) -> list[Number]:
        a, b = value(on_positive), value(on_negative)
        pairs = zip(self.distribution.positive, self.distribution.negative, strict=True)
        return [numbers.add(numbers.multiply(a, p), numbers.multiply(b, q)) for p, q in pairs]

    def gains(self, level: Term) -> list[Number]:
        """What each point, if predicted positive, adds to numerator - level*denominator."""
        a0, b0, _, a1, b1, _ = self.form
        return self._per_point(a0 - level * a1, b0 - level * b1)

    def signs(self, level: Term) -> list[int]:
        """The sign of each gain."""
        return list(map(numbers.sign, self.gains(level)))

    def least_denominator(self, signs: Sequence[int]) -> Term:
        """Among the classifiers that give each point its sign, where that is not 0."""
        parts = zip(self._per_point(self.form.a1, self.form.b1), signs, strict=True)
        return self.form.c1 + _sum(part for part, sign in parts if (sign or -numbers.sign(part)) > 0)

    def is_at_most(self, level: Term) -> bool:
        """Whether no classifier has a negative denominator, or a value above `level`."""
        lowest = self.least_denominator([0] * len(self.distribution.positive))
        gained = _sum(gain for gain in self.gains(level) if numbers.sign(gain) > 0)
        return holds(app(">=", lowest, 0)) and holds(app("<=", self.form.c0 + gained, level * self.form.c1))


def utility_of(metric: Term, distribution: Distribution, rates: Sequence[Term]) -> Term:
    return exact(metric_at(metric, rates[0], rates[1], distribution.prior))


@dataclass(frozen=True)
class Surrogate:
    """(a0*P[1 - L(f)] + b0*Q[L(-f)] + c0)/(a1*P[1 + L(f)] + b1*Q[L(-f)] + c1), for scores f."""

    ratio: Ratio
    loss: Term

    @staticmethod
    def of(metric: Term | None, loss: Term, mass: Term | None, eta: Term | None) -> "Surrogate":
        if metric is None or metric.free or loss.free:
            raise Rejected("this rule is about a metric and a loss with no parameters")
        require(isinstance(loss, Binder) and loss.kind == "->" and len(loss.names) == 1, "not a margin loss")
        return Surrogate(Ratio(metric, Distribution.of(mass, eta)), loss)

    def parts(self, scores: Sequence[Term]) -> tuple[Term, Term]:
        """The numerator and the denominator."""
        distribution, form = self.ratio.distribution, self.ratio.form
        require(len(scores) == len(distribution.points), "there must be a score for each point")
        require(all(holds(app("in", score, app("R"))) for score in scores), "a score is not a real number")
        pairs = list(zip(distribution.points, scores, strict=True))
        missed = _total(p * applied(self.loss, score) for (p, _), score in pairs)
        false = _total(q * applied(self.loss, -score) for (_, q), score in pairs)
        prior = distribution.prior
        return exact(form.numerator(prior - missed, false)), exact(form.denominator(prior + missed, false))

    def at(self, scores: Sequence[Term]) -> Term:
        numerator, denominator = self.parts(scores)
        return exact(numerator / denominator)

    def costs(self, level: Term) -> list[Term]:
        """numerator - level*denominator is `budget` less these, each at its point's score t."""
        a0, b0, _, a1, b1, _ = self.ratio.form
        losses = applied(self.loss, SCORE), applied(self.loss, -SCORE)
        costs = []
        for p, q in self.ratio.distribution.points:
            weights = exact((a0 + level * a1) * p), exact((level * b1 - b0) * q)
            costs.append(_total(w * loss for w, loss in zip(weights, losses, strict=True) if w != ZERO))
        return costs

    def budget(self, level: Term) -> Term:
        a0, _, c0, a1, _, c1 = self.ratio.form
        return exact((a0 - level * a1) * self.ratio.distribution.prior + c0 - level * c1)

    def has_value(self, loss_range: Sequence[Term]) -> Iterator[Term]:
        """That the denominator stays above a positive number, from one or both bounds on the loss."""
        prior, form, loss = self.ratio.distribution.prior, self.ratio.form, applied(self.loss, SCORE)
        require(
            loss_range and all(holds(app("in", end, app("R"))) for end in loss_range), "a bound is infinite"
        )
        ends = []
        for weight in (form.a1 * prior, form.b1 * (1 - prior)):
            is_negative = holds(app("<", weight, 0))
            require(len(loss_range) > is_negative, "the loss needs an upper bound")
            ends.append(weight * loss_range[is_negative])
        require(holds(app(">", _total([form.a1 * prior, form.c1, *ends]), 0)), "the denominator may vanish")
        yield from (always([], app(op, loss, end)) for op, end in zip((">=", "<="), loss_range, strict=False))

    def is_at_most(self, level: Term, lows: Sequence[Term]) -> Iterator[Term]:
        """That the utility is at most `level`, given a number below each point's cost."""
        require(holds(app("in", _total([level, *lows]), app("R"))), "a bound is infinite")
        require(holds(app("<=", self.budget(level), _total(lows))), "the costs may stay within the budget")
        yield from (always([], app(">=", *pair)) for pair in zip(self.costs(level), lows, strict=True))


def surrogate_in(query: Term) -> Surrogate:
    """From `surrogate_utility(M, L, mass=, eta=)` or `calibrated(L, metric=M, mass=, eta=)`."""
    match query:
        case Call("surrogate_utility", (metric, loss), (("eta", eta), ("mass", mass))):
            return Surrogate.of(metric, loss, mass, eta)
        case Call("calibrated", (loss,), (("eta", eta), ("mass", mass), ("metric", metric))):
            return Surrogate.of(metric, loss, mass, eta)
    raise Rejected("this rule is about a surrogate utility on one distribution")
