"""Whether maximising the surrogate utility maximises the metric."""

import contextlib
import itertools
import math
from collections.abc import Iterator

import numpy as np

from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import holds
from workbench.checker.steps import Step
from workbench.checker.terms import ZERO, Term, app
from workbench.prover.citing import CLOSED, cite
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.arrays import Array, as_float
from workbench.prover.wording import in_brackets
from workbench.reading.errors import InputError

from .coefficients import coefficients
from .examples import listed, small_distributions
from .maximisers import GRID, FloatSurrogate
from .questions import obstacle, parameters_in
from .supremum import GRAIN, irregularity, rounded_down, supremum
from .utilities import Surrogate, exact, signs_of

_TIE = 1e-11
_COARSE = 1000
_MOST_SUSPECTS = 6
_BATCH = 250
_ROUNDS = 8
_LOWEST = 1e-3


class _Maximiser:
    """How the scores that maximise the surrogate utility compare with the labels that maximise the metric."""

    def __init__(self, surrogate: Surrogate) -> None:
        self.surrogate, self.regularity = surrogate, surrogate.regularity
        self.ratio, self.floats = self.surrogate.ratio, FloatSurrogate.of(self.surrogate)
        self.best = self.ratio.best_labels()
        # The sign that the metric wants of each score, or 0 where either will do.
        self.wanted = np.array(self.ratio.signs(self.ratio.at(self.best)))
        self.level, self.scores = self.floats.supremum()
        wrong, self.wrong_scores = self.floats.cheapest(self.level, -self.wanted)
        self.penalties = np.where(self.wanted != 0, wrong - self.floats.cheapest(self.level)[0], 1.0)

    def verdict(self) -> Step:
        if self.penalties.min() > _TIE:
            return self._labels_well()
        with contextlib.suppress(Rejected):
            return self._mislabels(_COARSE)  # a wide bracket is quick to prove, and mostly enough
        return self._mislabels(GRAIN)

    def _wrong_lows(self, level: Term, scores: list[Term], signs: Array) -> list[Term]:
        """Numbers between the cost of each score and the least cost on the other side of 0."""
        own = self.surrogate.costs(level, scores)
        others = self.floats.cheapest(as_float(level), -signs)[0]
        gaps = [other - as_float(cost) for cost, other in zip(own, others, strict=True)]
        return [
            rounded_down(other - gap / 4, math.ceil(8 / gap)) if gap > _TIE else cost
            for cost, other, gap in zip(own, others, gaps, strict=True)
        ]

    def _mislabels(self, grain: int) -> Step:
        found, lost = supremum(self.surrogate, grain), self.penalties <= _TIE
        scores = self.floats.simplest(self.level, np.where(lost, self.wrong_scores, self.scores))
        signs = np.where(lost, -self.wanted, [1 if holds(app(">", score, 0)) else -1 for score in scores])
        labels, ends = [bool(sign > 0) for sign in signs], (found.lower, found.upper)
        step = self.surrogate.cite(
            "maximisers_mislabel",
            self.regularity,
            found.step.as_routine(),
            low=found.lower,
            high=found.upper,
            f=scores,
            h=list(map(int, labels)),
            g=list(map(int, self.best)),
            lows=[
                [0] * len(scores) if len(set(ends)) == 1 else self._wrong_lows(end, scores, signs)
                for end in ends
            ],
        )
        if found.lower == found.upper:
            best = f"the scores {in_brackets(scores)} maximise the surrogate utility, at {found.lower}, and"
        else:
            best = "scores that come as near as any to the supremum of the surrogate utility"
        return step.explained(
            f"{best} may take the labels {signs_of(labels)}, where the metric is {self.ratio.at(labels)}; "
            f"at {signs_of(self.best)} it is {self.ratio.at(self.best)}"
        )

    def _labels_well(self) -> Step:
        """The level lies so near the supremum that what it leaves to spare pays for no mislabel."""
        spare, denominator = min(1.0, self.penalties.min()) / 8, float(self.floats.parts(self.scores)[1])
        grain = 10 ** math.ceil(math.log10(4 * max(len(self.scores), denominator) / spare))
        level = rounded_down(self.level - spare / denominator, grain)
        lows, wrong_lows = (
            [rounded_down(cost, grain) for cost in self.floats.cheapest(as_float(level), side)[0]]
            for side in (None, -self.wanted)
        )
        return self.surrogate.cite(
            "mislabels_cost_utility",
            self.regularity,
            U=level,
            V=self.ratio.at(self.best),
            spare=exact(self.surrogate.budget(level) - app("+", *lows)),
            f=self.floats.simplest(self.level, self.scores),
            lows=lows,
            wrong=wrong_lows,
        ).explained(
            f"all scores with a surrogate utility above {level} give the best labels, {signs_of(self.best)}, "
            "to every point whose label matters"
        )


def on_distribution(goal: Goal) -> Findings:
    surrogate = Surrogate.of(goal.call)
    if finding := irregularity(goal, surrogate):
        yield finding
        return
    with contextlib.suppress(Rejected):
        yield _Maximiser(surrogate).verdict()
    yield "the signs of the scores that maximise the surrogate utility were not settled"


def _suspects(metric: Term, loss: Term) -> Iterator[tuple[Term, Term]]:
    """Small distributions on which the best scores on a grid seem to allow labels that are not the best."""
    form = coefficients(metric)
    for points in (1, 2, 3):
        masses, etas = small_distributions(points)
        every_labeling = np.array(list(itertools.product((0, 1), repeat=points)))[:, None, :]
        for start in range(0, len(masses), _BATCH):
            mass, eta = masses[start : start + _BATCH], etas[start : start + _BATCH]
            floats, level = FloatSurrogate.on_many(form, loss, mass, eta), np.full(len(mass), 1 / 2)
            with np.errstate(all="ignore"):
                for _ in range(_ROUNDS):
                    costs = floats.costs(np.fmax(level, _LOWEST), GRID)
                    level = floats.at(GRID[costs.argmin(axis=-1)])
                optimal = costs <= costs.min(axis=-1, keepdims=True) + _TIE
                possible = np.where(
                    every_labeling, optimal[..., GRID >= 0].any(-1), optimal[..., GRID <= 0].any(-1)
                )
                values = np.nan_to_num(floats.metric(every_labeling), nan=-np.inf)
                failing = (
                    possible.all(axis=-1) & np.isfinite(values) & (values < values.max(axis=0) - 1e-9)
                ).any(axis=0)
            yield from ((listed(mass[k]), listed(eta[k])) for k in np.flatnonzero(failing))


def on_all_distributions(goal: Goal) -> Findings:
    loss, metric = goal.call.args[0], goal.call.options[-1][1]
    form = coefficients(metric)
    if form.a1 == form.b1 == ZERO:
        plain = goal.call.with_options(metric=None)
        if (step := (yield from goal.decide(plain))) and step.claim == plain:
            with contextlib.suppress(Rejected):
                yield cite("linear_metric", CLOSED, step, M=metric, L=loss, F=form.of_prior).explained(
                    "a linear metric is the 0-1 risk of a reweighted distribution, "
                    "for which the loss is calibrated"
                )
    for mass, eta in itertools.islice(_suspects(metric, loss), _MOST_SUSPECTS):
        yield None
        with contextlib.suppress(Rejected):
            step = _Maximiser(Surrogate.of(goal.call.with_options(mass=mass, eta=eta))).verdict()
            yield cite(
                "miscalibrated_somewhere", CLOSED, step, M=metric, L=loss, mass=mass, eta=eta
            ).explained(
                f"it fails with mass = {mass} and eta = {eta}", counterexample={"mass": mass, "eta": eta}
            )
    yield "no counterexample was proved on small distributions of up to three points; give mass= and eta="


def calibrated(goal: Goal) -> Findings:
    call, options = goal.call, dict(goal.call.options)
    if "metric" not in options:
        raise InputError("mass= and eta= need metric=", call.place, "Add metric=, or drop them.")
    for name in sorted(options.keys() - {"metric", "mass", "eta", "assuming"}):
        raise InputError(f"{name}= does not go with metric=", options[name].place, "Drop one of them.")
    if why_not := obstacle(call, options["metric"], call.args[0]) or parameters_in(call):
        yield why_not
        raise Undecided(why_not)
    yield from (on_distribution if "mass" in options else on_all_distributions)(goal)
