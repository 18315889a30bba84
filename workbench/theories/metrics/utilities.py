"""A linear-fractional metric and its surrogate utility on a finite distribution, in exact numbers."""

import contextlib
import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from flint import fmpq

from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.numbers import Number
from workbench.checker.arithmetic.polynomials import to_term
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.statements import forall
from workbench.checker.steps import Step
from workbench.checker.terms import OO, REALS, Call, Term, Var, app, applied
from workbench.prover.citing import CLOSED, Given, cite
from workbench.prover.proving import prove
from workbench.prover.wording import in_brackets

from .coefficients import Coefficients, are_coefficients, coefficients_at

SCORE = Var("t")
Labels = Sequence[bool]  # whether each point is predicted positive
_LOSS_RANGES: Sequence[tuple[int, Given]] = ((0, OO), (-1, OO), (0, 1), (0, 2), (-1, 1), (-100, OO))


def signs_of(labels: Labels) -> str:
    return in_brackets("+1" if label else "-1" for label in labels)


def exact(term: Term) -> Term:
    return literal(value(term))


@dataclass(frozen=True)
class Distribution:
    """Two lists of rational probabilities, as they were typed."""

    mass: Term
    eta: Term

    @staticmethod
    def of(query: Call) -> "Distribution":
        options = dict(query.options)
        return Distribution(options["mass"], options["eta"])

    @functools.cached_property
    def joint(self) -> list[tuple[fmpq, fmpq]]:
        """The probability of each point together with Y = 1, and together with Y = -1."""
        return [(m * q, m - m * q) for m, q in zip(value(self.mass), value(self.eta), strict=True)]

    @functools.cached_property
    def points(self) -> list[tuple[Term, Term]]:
        return [(to_term(p), to_term(q)) for p, q in self.joint]

    @functools.cached_property
    def prior(self) -> Term:
        return _sum(p for p, _ in self.joint)

    def rates(self, labels: Labels) -> tuple[Term, Term]:
        """TP and FP."""
        chosen = [point for point, label in zip(self.joint, labels, strict=True) if label]
        return _sum(p for p, _ in chosen), _sum(q for _, q in chosen)


def _sum(parts: Iterable[Number]) -> Term:
    return literal(functools.reduce(numbers.add, [fmpq(0), *parts]))


@dataclass(frozen=True)
class Ratio:
    """A linear-fractional metric on one distribution."""

    metric: Term
    distribution: Distribution

    @functools.cached_property
    def form(self) -> Coefficients:
        return coefficients_at(self.metric, self.distribution.prior)

    @functools.cached_property
    def confirmation(self) -> Step:
        """The step that `form` holds the coefficients."""
        return are_coefficients(self.metric, self.distribution.prior)

    @property
    def values(self) -> dict[str, Given]:
        """By the names that the theorems give them."""
        mass, eta, prior = self.distribution.mass, self.distribution.eta, self.distribution.prior
        return {"M": self.metric, "mass": mass, "eta": eta, "F": list(self.form), "p": prior}

    def at(self, labels: Labels) -> Term:
        rates = self.distribution.rates(labels)
        return exact(self.form.numerator(*rates) / self.form.denominator(*rates))

    def signs(self, level: Term) -> list[int]:
        """The sign of what each point, if predicted positive, adds to numerator - level*denominator."""
        a0, b0, _, a1, b1, _ = self.form
        a, b = value(a0 - level * a1), value(b0 - level * b1)
        gains = (
            numbers.add(numbers.multiply(a, p), numbers.multiply(b, q)) for p, q in self.distribution.joint
        )
        return list(map(numbers.sign, gains))

    def best_labels(self) -> list[bool]:
        """Dinkelbach's iteration: predict +1 where that gains at the value so far."""
        labels = [True] * len(self.distribution.joint)
        while True:
            level = self.at(labels)
            better = [sign > 0 for sign in self.signs(level)]
            rates = self.distribution.rates(better)
            if holds(app("<=", self.form.numerator(*rates), level * self.form.denominator(*rates))):
                return labels
            require(holds(app(">", self.at(better), level)), "the denominator may be negative")
            labels = better


@dataclass(frozen=True)
class Surrogate:
    """(a0*P[1 - L(f)] + b0*Q[L(-f)] + c0)/(a1*P[1 + L(f)] + b1*Q[L(-f)] + c1), for scores f."""

    ratio: Ratio
    loss: Term

    @staticmethod
    def of(query: Call) -> "Surrogate":
        """From `surrogate_utility(M, L, mass=, eta=)` or `calibrated(L, metric=M, mass=, eta=)`."""
        return Surrogate(
            Ratio(query.option("metric") or query.args[0], Distribution.of(query)), query.args[-1]
        )

    def cite(self, theorem: str, /, *premises: Step, **values: Given) -> Step:
        """A theorem about this surrogate, at further values."""
        premises = (self.ratio.confirmation, *premises)
        return cite(theorem, CLOSED, *premises, **self.ratio.values, L=self.loss, **values)

    @functools.cached_property
    def regularity(self) -> Step:
        """The step that the denominator stays above a positive number, by bounds on the loss."""
        for low, high in _LOSS_RANGES:
            with contextlib.suppress(Rejected):
                bound = prove(forall([(SCORE.name, REALS)], (), app(">=", applied(self.loss, SCORE), low)))
                return self.cite("regular_surrogate", bound.as_routine(), low=low, high=high).as_routine()
        raise Undecided("the surrogate's denominator was not shown to be positive")

    def parts(self, scores: Sequence[Term]) -> tuple[Term, Term]:
        """The numerator and the denominator."""
        distribution, form = self.ratio.distribution, self.ratio.form
        pairs = list(zip(distribution.points, scores, strict=True))
        missed = app("+", *(p * applied(self.loss, score) for (p, _), score in pairs))
        false = app("+", *(q * applied(self.loss, -score) for (_, q), score in pairs))
        prior = distribution.prior
        return exact(form.numerator(prior - missed, false)), exact(form.denominator(prior + missed, false))

    def at(self, scores: Sequence[Term]) -> Term:
        numerator, denominator = self.parts(scores)
        return exact(numerator / denominator)

    def costs(self, level: Term, scores: Sequence[Term]) -> list[Term]:
        """numerator - level*denominator is `budget` less these, one for each point."""
        a0, b0, _, a1, b1, _ = self.ratio.form
        first, second = exact(a0 + level * a1), exact(level * b1 - b0)
        return [
            exact(first * p * applied(self.loss, score) + second * q * applied(self.loss, -score))
            for (p, q), score in zip(self.ratio.distribution.points, scores, strict=True)
        ]

    def budget(self, level: Term) -> Term:
        a0, _, c0, a1, _, c1 = self.ratio.form
        return exact((a0 - level * a1) * self.ratio.distribution.prior + c0 - level * c1)
