"""delta of a convex polygonal loss with many pieces, from the lines that support it at its knots."""

import functools
import itertools
from collections.abc import Callable
from fractions import Fraction

from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import folded_app
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, ZERO, Num, Term, Var, app
from workbench.prover.assembly import linked
from workbench.prover.contexts import Interval
from workbench.prover.curves.branches import Line, highest_lines, meeting
from workbench.prover.curves.curves import Curve
from workbench.prover.curves.numeric import BITS
from workbench.prover.curves.printing import printed
from workbench.prover.instances import Given, with_identities
from workbench.prover.proving import prove
from workbench.prover.reals.decision_procedures import solver_verdict

from ..procedures.stationarity import degree
from .estimates import number
from .problems import Problem, Solution

_FEW_KNOTS = 6


class _Polygon:
    """A convex piecewise-linear loss, in exact numbers."""

    def __init__(self, problem: Problem) -> None:
        setting, loss = problem.setting, problem.setting.on_positive(problem.score)
        is_plain = setting.is_zero_one and not setting.cost and not problem.parameters.names
        require(is_plain and degree(loss) <= 1, "the loss is no polygon")
        with precision(BITS):
            knots = Curve(loss, problem.score.name, setting.scores(ONE)).layout({}).knots
        require(len(knots) > _FEW_KNOTS, "the general search tells more")
        self.knots, self.is_bounded = [number(mark.term) for mark, _ in knots], bool(setting.bound)
        self.at: Callable[[Fraction], Fraction] = functools.cache(
            lambda t: number(setting.on_positive(Num(t)))
        )
        slopes = list(map(self._left_slope, self.knots[1:]))
        require(slopes == sorted(slopes), "the polygon is not convex")

    def _left_slope(self, score: Fraction) -> Fraction:
        before = max((knot for knot in self.knots if knot < score), default=score - 1)
        return (self.at(score) - self.at(before)) / (score - before)

    def gain(self, score: Fraction) -> Line:
        """On the score 0, as a line in z, where eta = (1 + z)/2."""
        own, other = self.at(score), self.at(-score)
        return (other - own) / 2, self.at(Fraction(0)) - (own + other) / 2

    def supports(self, z: Fraction, best: Fraction) -> list[list[Fraction]]:
        """Lines that touch the loss at the best score and at its opposite, with slopes that cancel."""
        if z == 1:
            return [[Fraction(0), self.at(best)]] * 2
        odds, slope = (1 + z) / (1 - z), self._left_slope(best)
        if not (self.is_bounded and best == self.knots[-1]):
            slope = max(slope, self._left_slope(-best) / odds)
        return [[rate, self.at(t) - rate * t] for rate, t in ((slope, best), (slope * odds, -best))]


def _by_solver(need: Term) -> Step:
    """Z3 goes through the pieces of a long polygon far faster than the checker's cases do."""
    found = solver_verdict(need) if len(Sequent.of(need).names) > 1 else prove(need)
    if not isinstance(found, Step):
        raise Undecided("the score 0 is not the best wrong one")
    return found


def polygonal_delta(problem: Problem) -> Solution:
    """The best scores lie at knots, so the gains of those on the score 0 make up delta."""
    require(isinstance(eps := problem.at, Var), "this gives the whole function")
    polygon, low, high = _Polygon(problem), Fraction(0), Fraction(1)
    scores = {polygon.gain(score): score for score in sorted((low, *map(abs, polygon.knots)), reverse=True)}
    lines = highest_lines(scores)
    cuts = (low, *(min(max(meeting(*pair), low), high) for pair in itertools.pairwise(lines)), high)
    lines = [line for line, (start, end) in zip(lines, itertools.pairwise(cuts), strict=True) if start < end]
    xs, ends = [scores[line] for line in lines], list(dict.fromkeys(cuts))
    values: dict[str, Given] = {"level": polygon.at(low), "xs": xs, "ends": ends}
    values |= {"rates": [rate for rate, _ in lines], "starts": [start for _, start in lines]}
    values["pairs"] = list(map(polygon.supports, ends, (*xs, xs[-1])))
    stated = (folded_app("+", folded_app("*", Num(rate), eps), Num(start)) for rate, start in lines)
    body = app("==", problem.call, folded_app("max", *stated))
    step = problem.citing("delta_by_best_scores", body, _by_solver, **values)
    value = folded_app("max", *(gains := [printed(rate * eps + start) for rate, start in lines]))
    tidied = app("==", body.children[1], value)
    step = linked(problem.context, app("==", problem.call, value), with_identities(prove), step, tidied)
    witnesses = [
        (Interval(Num(start), Num(end)).holds(eps), gain, 0, (1 + eps) / 2, ONE, (ZERO, None))
        for gain, (start, end) in zip(gains, itertools.pairwise(ends), strict=True)
    ]
    rows = [[Num(end), Num(score), gain] for end, score, gain in zip(ends[1:], xs, gains, strict=True)]
    why = f"at eta = (1 + {eps})/2 the best wrong score is 0, and a knot of the loss gains most on it"
    table = {"columns": [f"{eps} up to", "best score", "gain"], "rows": rows}
    return Solution(step.explained(why, table=table), witnesses, problem)
