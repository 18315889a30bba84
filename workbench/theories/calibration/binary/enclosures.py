"""Proved enclosures, for a loss without parameters whose minimiser has no closed form."""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, TRUE, ZERO, Num, Term
from workbench.prover.contexts import Interval
from workbench.prover.curves.printing import printed

from .closed_forms import closed_form, has_convex_delta, is_at_an_end, psi_by_delta
from .delta import is_separated, largest_regret
from .envelopes import at_a_point, curve_of, excess_by_point
from .estimates import Estimate, Estimates, number
from .least_risk import least_risk_compared
from .margins import HALF, Gap, Zone
from .problems import Problem
from .regret_bounds import delta_at_least, delta_at_most
from .verdicts import refuted_by

Bounds = tuple[Step, Step]
DEFAULT_WIDTH = Fraction(1, 10**9)
_MOST_SEGMENTS = 60


def width_of(problem: Problem) -> Fraction:
    width = problem.call.option("width")
    return number(width) if width else DEFAULT_WIDTH


def decimal(value: Fraction, width: Fraction, up: bool) -> Num:
    """A short decimal on one side of an estimate, with room for its error."""
    unit = Fraction(10) ** (len(str(width.numerator)) - len(str(width.denominator)) - 2)
    moved = (value + (width if up else -width) / 8) / unit
    return Num((math.ceil(moved) if up else math.floor(moved)) * unit)


def least_risk_bounds(problem: Problem, width: Fraction) -> Bounds:
    best = Estimates(problem, width).best(problem.at, ONE)
    low, high = (decimal(best.risk, width, up) for up in (False, True))
    lower, upper = (
        least_risk_compared(problem, op, low, (best.score, None), end, problem.context)
        for op, end in ((">=", low), ("<=", high))
    )
    return lower.explained("no score has less risk"), upper.explained(
        f"the score {best.score} has no more risk"
    )


class _Trial(NamedTuple):
    """The least regret in a zone at one eta."""

    zone: Zone
    eta: Term
    wrong: Estimate
    best: Estimate

    @property
    def regret(self) -> Fraction:
        return max(Fraction(0), self.wrong.risk - self.best.risk)


class _Delta:
    def __init__(self, problem: Problem, width: Fraction) -> None:
        self.problem, self.setting, self.width = problem, problem.setting, width
        self.estimates, self.norm = Estimates(problem, width), problem.setting.norms.low
        self.trials: list[_Trial] = []

    def trial(self, zone: Zone, eta: Term) -> _Trial:
        found = _Trial(
            zone, eta, self.estimates.wrong(eta, self.norm, zone), self.estimates.best(eta, self.norm)
        )
        self.trials.append(found)
        return found

    def nearest(self, zone: Zone) -> _Trial | None:
        eta = printed(self.setting.nearest_eta(zone, self.problem.at))
        return self.trial(zone, eta) if 0 <= number(eta) <= 1 else None

    @property
    def least(self) -> _Trial:
        return min(self.trials, key=lambda trial: trial.regret)

    def _rival(self, left: _Trial, right: _Trial) -> tuple[Fraction, Term]:
        """The score that gains most at both ends of a range of eta. Its gain is affine in between."""
        rivals = (
            left.best.score,
            right.best.score,
            self.estimates.best((left.eta + right.eta) / 2, self.norm).score,
        )
        risk = self.setting.risk
        gains = ((min(t.wrong.risk - number(risk(t.eta)(s)) for t in (left, right)), s) for s in rivals)
        return max(gains, key=lambda gain: gain[0])

    def segments(self, zone: Zone) -> list[tuple[Term, Term]]:
        """Ranges of eta, each with one rival that shows nearly the least regret."""
        if not (first := self.nearest(zone)):
            return []
        waiting, found = [(first, self.trial(zone, ONE if zone.side > 0 else ZERO))[:: zone.side]], []
        while waiting:
            left, right = waiting.pop(0)
            gain, rival = self._rival(left, right)
            if max(gain, Fraction(0)) >= self.least.regret - self.width / 4:
                eta = self.problem.context.declaring("eta")[1]
                found.append((Interval(left.eta, right.eta).holds(eta), rival))
                continue
            require(len(found) + len(waiting) < _MOST_SEGMENTS, "the worst eta could not be pinned down")
            middle = self.trial(zone, Num((number(left.eta) + number(right.eta)) / 2))
            waiting += [(left, middle), (middle, right)]
        return found

    def bounds(self) -> Bounds:
        problem, separated = self.problem, is_separated(self.problem)
        require(separated or self.norm == ONE, "the worst norm could not be found")
        rivals: list[list[tuple[Term, Term]]]
        if separated:
            nearest = (self.nearest(zone) for zone in self.setting.widest_zones)
            rivals = [[(TRUE, trial.best.score)] if trial else [] for trial in nearest]
        else:
            rivals = [self.segments(zone) for zone in self.setting.zones]
        require(self.trials, "no target regret is so large")
        least = self.least
        below = decimal(least.regret - (0 if separated else self.width / 4), self.width, up=False)
        low, high = below if below.value > 0 else ZERO, decimal(least.regret, self.width, up=True)
        gaps: list[list[Gap]] = [
            [(when, low, (rival, None)) for when, rival in zone] if low != ZERO else [(TRUE, ZERO, None)]
            for zone in rivals
        ]
        lower = delta_at_least(problem, problem.context, low, gaps, separated)
        index = self.setting.zones.index(least.zone)
        witness = TRUE, high, index, least.eta, self.norm, (least.wrong.score, None)
        return lower, delta_at_most(problem, problem.context, high, [witness])


def delta_bounds(problem: Problem, width: Fraction) -> Bounds:
    return _Delta(problem, width).bounds()


def psi_bounds(problem: Problem, width: Fraction) -> Bounds:
    at_an_end = is_at_an_end(problem)
    if not (at_an_end or has_convex_delta(problem)):
        raise Undecided("delta has no closed form and may not be convex, so its envelope was not found")
    why = "here psi is delta" if at_an_end else "delta is convex"
    bounds = delta_bounds(problem.asking("delta", problem.at), width)
    lower, upper = (psi_by_delta(problem, step).explained(why) for step in bounds)
    return lower, upper


def _crossing(height: Callable[[Num], Fraction], level: Fraction, width: Fraction) -> Fraction:
    """Nearly the last place in [0, 1] at which a nondecreasing function is no higher than a level."""
    low, high = Fraction(0), Fraction(1)
    while high - low > width / 32:
        middle = (low + high) / 2
        low, high = (low, middle) if height(Num(middle)) > level else (middle, high)
    return low


def excess_bounds(problem: Problem, width: Fraction, law: Step | None = None) -> Bounds:
    """`law` gives psi in closed form."""
    level = number(problem.at)
    with contextlib.suppress(Rejected):
        law = law or closed_form(problem.as_function("psi"))
    # A convex psi through the origin has at least the slope `level` where it reaches that level.
    fine = width * min(level, Fraction(1)) / 64 if level else width**3
    if law:
        function, top = curve_of(law)
        place = _crossing(
            lambda eps: number(function(eps)) if eps.value <= number(top) else level + 1, level, width
        )
    else:
        require(has_convex_delta(problem), "psi has no closed form, and delta may not be convex")
        search, zone = _Delta(problem.asking("delta", ONE), fine), problem.setting.zones[0]

        def height(eps: Num) -> Fraction:
            eta = number(problem.setting.nearest_eta(zone, eps))
            return search.trial(zone, Num(eta)).regret if eta < 1 else level + 1

        place = _crossing(height, level, width)
    steps = []
    for op, up in ((">=", False), ("<=", True)):
        eps = Num(min(max(decimal(place, width, up).value, Fraction(0)), Fraction(1)))
        if eps in (ZERO, ONE):
            known = (
                at_a_point(problem.asking("psi", HALF), law)
                if law
                else closed_form(problem.asking("psi", ZERO))
            )
            why = "a target regret lies between 0 and 1"
        else:
            there, why = (
                problem.asking("psi", eps),
                f"psi({eps}) is {'above' if up else 'at most'} {problem.at}",
            )
            if law:
                known = at_a_point(there, law)
            elif eps.value > number(largest_regret(problem)):
                known = closed_form(there)
            else:
                known = psi_bounds(there, fine)[not up]
        steps.append(excess_by_point(problem, op, eps, known).explained(why))
    return steps[0], steps[1]


def _trial_etas(problem: Problem, zone: Zone) -> Iterator[Term]:
    pivot, end = number(problem.setting.pivot), Fraction(zone.side > 0)
    shares = (*(Fraction(1, n) for n in (3, 2, 5, 10, 100, 10**4, 10**9)), Fraction(9, 10), Fraction(1))
    yield from [problem.setting.pivot] if zone.central else []
    yield from (Num(pivot + (end - pivot) * share) for share in shares)


def refutation(problem: Problem) -> Step:
    """A wrong score that no right one beats, so that calibration fails."""
    setting, estimates = problem.setting, Estimates(problem, Fraction(1, 10**15))
    low = setting.norms.low
    norms = dict.fromkeys((ONE, (low + 1) / 2, (99 * low + 1) / 100) if low != ONE else (ONE,))
    for (index, zone), norm in itertools.product(enumerate(setting.zones), norms):
        for eta in _trial_etas(problem, zone):
            wrong = estimates.wrong(eta, norm, zone)
            if wrong.risk <= estimates.best(eta, norm).risk:
                with contextlib.suppress(Rejected):
                    return refuted_by(problem, [(TRUE, ZERO, index, eta, norm, (wrong.score, None))])
    raise Undecided("no wrong score was found to be optimal")
