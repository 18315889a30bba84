"""Whether some rule makes a curved loss of one score calibrated: thresholds at its best scores, or none."""

import contextlib
import itertools
from collections.abc import Iterator
from fractions import Fraction

from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected, require
from workbench.checker.statements import negation
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, TRUE, ZERO, Call, Num, Term, app, term_of
from workbench.prover.citing import function, unfolding
from workbench.prover.curves.curves import Curve, Spot
from workbench.prover.curves.numeric import BITS, at, order
from workbench.prover.curves.parameter_cells import Mark, in_order, middle
from workbench.prover.curves.printing import printed
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import CLOSED, Given
from workbench.prover.reals.roots import roots
from workbench.reading.targets import ANY

from ..calibration.binary.lemmas import knowing, reaching, shown
from ..calibration.binary.margins import PROBABILITIES
from ..calibration.binary.problems import Problem
from ..calibration.binary.regret_bounds import reached
from ..calibration.binary.wording import scores_of
from ..calibration.citing import by_theorem
from .lines import Line, is_of_one_score

_DISTANCES = (Fraction(1, 10), Fraction(1, 1000))


def _best_reports(line: Line, eta: Term) -> set[int]:
    return {r for r in range(len(line.target.children)) if not at(line.regret(r, eta), {}) > 0}


def _pivots(line: Line) -> list[Term]:
    """The eta at which the best report changes, after 0 and before 1."""
    reports, name = range(len(line.target.children)), line.eta.name
    ties = (root for r in reports for part in line.shortfalls(r, line.eta) for root in roots(part, name))
    inner = [mark.term for mark in in_order(Mark(tie, at(tie, {})) for tie in ties) if 0 < mark.value < 1]
    best = [_best_reports(line, middle(*pair)) for pair in itertools.pairwise([ZERO, *inner, ONE])]
    return [eta for eta, pair in zip(inner, itertools.pairwise(best), strict=True) if pair[0] != pair[1]]


def _best(line: Line, eta: Term) -> list[Spot]:
    curve = Curve(line.setting.risk(eta)(line.score), line.score.name, line.scores)
    return curve.lowest({}, [line.scores], [])[0][1]


def _straddling(line: Line) -> Iterator[tuple[Term, Term]]:
    """Allowed eta with no best report in common, between which the least risk seems affine."""
    ends = [end.term for pair in line.allowed_stretches({}) for end in pair]
    for distance in _DISTANCES:
        trials = (
            printed(eta + side * Num(distance)) for eta in (*_pivots(line), *ends) for side in (-1, 0, 1)
        )
        marks = in_order(Mark(eta, at(eta, {})) for eta in trials)
        allowed = [
            m.term
            for m in marks
            if at(PROBABILITIES.holds(m.term), {}) and at(line.allowed, {line.eta.name: m.value})
        ]
        for a, b in itertools.combinations(allowed, 2):
            if _best_reports(line, a).isdisjoint(_best_reports(line, b)):
                least = [at(_best(line, eta)[0].value, {}) for eta in (a, b, (a + b) / 2)]
                yield from [(a, b)] * (not order(least[0] + least[1], 2 * least[2]))


def _none_works(line: Line, call: Call, a: Term, b: Term) -> Step:
    with precision(BITS):
        lows = [_best(line, eta)[0].value for eta in (a, b)]
        probe = _best(line, centre := printed((a + b) / 2))[0].probe
    values: dict[str, Given] = {"M": line.target, "P": line.condition, "a": a, "b": b, "lows": lows}
    step = Problem(CLOSED, line.problem.call).citing(
        "best_at_both",
        negation(call),
        reaching(probe, knowing(*line.problem.floors)),
        **values,
        **reached(line.problem.risk(centre), probe),
    )
    why = f"no rule works: {scores_of(probe, line.problem)} is best both at eta = {a} and at eta = {b}"
    return step.explained(f"{why}, which have no best report in common", score=probe[0], etas=[a, b])


def _thresholds(line: Line) -> Term:
    pivots, tilt = _pivots(line), line.setting.tilt(1)
    reports = [min(_best_reports(line, middle(*pair))) for pair in itertools.pairwise([ZERO, *pivots, ONE])]
    op, rule = "<" if at(tilt(-ONE), {}) >= at(tilt(ONE), {}) else ">", term_of(reports[-1])
    for pivot, report in reversed(list(zip(pivots, reports, strict=False))):
        scores = [spot.probe[0] for spot in _best(line, pivot) if spot.probe[1] is None] or [ZERO]
        rule = app("if", app(op, line.score, printed((scores[0] + scores[-1]) / 2)), report, rule)
    return rule


def calibrated(goal: Goal) -> Findings:
    call = goal.call
    require(call.option("predict") == ANY and not call.free, "this method looks for a rule")
    require(is_of_one_score(signed := call.with_options(predict=None)), "there are more scores")
    line = Line(CLOSED, signed)
    yield from line.wait_if_linear()
    with contextlib.suppress(Rejected):
        with precision(BITS):
            pair = next(_straddling(line), None)
        yield pair and _none_works(line, call, *pair)
    with precision(BITS):
        rule = _thresholds(line)
    yield from (ruled := goal.about(call.with_options(predict=function(line.score.name, rule)))).pursue()
    if ruled.value == TRUE:
        known = unfolding(ruled.facts[0], "calibrated")
        values = dict(zip(("K", "m", "S", "L", "M", "regions", "P"), known.claim.children, strict=True))
        step = by_theorem("one_rule_works", CLOSED, call, shown, known, **values)
        yield step.explained(f"predict=({rule}) works", predict=f"({rule})")
