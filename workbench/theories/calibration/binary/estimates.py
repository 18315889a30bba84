"""Numerical estimates of the least risk, for a loss without parameters. They prove nothing."""

import functools
from fractions import Fraction
from typing import NamedTuple

from workbench.checker.evaluate import literal, value
from workbench.checker.terms import Term
from workbench.prover.contexts import Interval
from workbench.prover.reals.infima import least_point
from workbench.prover.reals.witnesses import approximately

from .margins import Zone
from .problems import Problem


class Estimate(NamedTuple):
    score: Term
    risk: Fraction


def number(term: Term) -> Fraction:
    return approximately(literal(value(term)))


class Estimates:
    """Scores whose risk is least, to well within a width."""

    def __init__(self, problem: Problem, width: Fraction) -> None:
        self.setting, self.score, self.width = problem.setting, problem.score, width
        self.lowest = functools.cache(self._searched)

    def _searched(self, eta: Term, interval: Interval) -> Estimate:
        risk = self.setting.risk(eta)
        score = least_point(risk(self.score), self.score.name, interval.low, interval.high, self.width / 32)
        return Estimate(score, number(risk(score)))

    def best(self, eta: Term, norm: Term) -> Estimate:
        return self.lowest(eta, self.setting.scores(norm))

    def wrong(self, eta: Term, norm: Term, zone: Zone) -> Estimate:
        return self.lowest(eta, zone.within(self.setting.scores(norm)))
