"""The supremum of a surrogate utility on a finite distribution: exact where it can be, and else enclosed."""

import contextlib
import itertools
import math
from dataclasses import dataclass
from fractions import Fraction

from workbench import clock
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, ZERO, Num, Term, app, term_of
from workbench.prover.citing import Citation, function
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.arrays import as_float
from workbench.prover.wording import in_brackets

from .maximisers import FloatSurrogate
from .properties import verdicts
from .questions import obstacle, parameters_in
from .utilities import Surrogate

GRAIN = 10**10  # the ends of an enclosure are multiples of its inverse
_SCORES = (0, 1, -1, 10, -10, 1000, -1000)
_RATE = 1000


def rounded_down(number: float, grain: int) -> Term:
    return term_of(Fraction(math.floor(number * grain) - 1, grain))


@dataclass(frozen=True)
class Supremum:
    """Scores with a utility of at least `lower`, and the step that none have more than `upper`."""

    scores: list[Term]
    lower: Term
    upper: Term
    step: Step


def _without_value(claim: Term, surrogate: Surrogate) -> Step | None:
    values = surrogate.ratio.values | {"L": surrogate.loss}
    with contextlib.suppress(Rejected):
        given = {name: values[name] for name in ("M", "L", "mass", "eta")}
        step = Citation("surrogate_without_loss", **given).step(claim=claim)
        return step.explained("the loss has no value at some margin")
    count = len(surrogate.ratio.distribution.points)
    for size, moved in itertools.product(map(term_of, _SCORES), (count, 1)):
        zeros, scores = [ZERO] * count, [*[size] * moved, *[ZERO] * (count - moved)]
        with contextlib.suppress(Rejected):
            if holds(app("<=", surrogate.parts(zeros)[1] * surrogate.parts(scores)[1], 0)):
                citation = Citation("vanishing_denominator", **values, f=zeros, g=scores)
                step = citation.step(surrogate.ratio.confirmation, claim=claim)
                return step.explained(
                    f"the denominator vanishes between the scores 0 and {in_brackets(scores)}"
                )
    return None


def irregularity(goal: Goal, surrogate: Surrogate) -> Step | str | None:
    """Unless the surrogate is regular: the step that the goal has no value, or else a note."""
    try:
        surrogate.regularity  # noqa: B018
    except Rejected as refusal:
        return _without_value(goal.undefined(), surrogate) or str(refusal)
    return None


def _at_most(surrogate: Surrogate, level: Term, lows: list[Term]) -> Step:
    step = surrogate.cite("surrogate_upper_bound", surrogate.regularity, U=level, lows=lows)
    return step.explained(
        "numerator - level*denominator is a sum over the points, whose maxima add up to at most 0"
    )


def supremum(surrogate: Surrogate, grain: int = GRAIN) -> Supremum:
    """Exact if it is rational and attained at rational scores, and else enclosed."""
    floats = FloatSurrogate.of(surrogate)
    level, found = floats.supremum()
    scores = floats.simplest(level, found)
    with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 3):
        if isinstance(best := surrogate.at(scores), Num):
            return Supremum(scores, best, best, _at_most(surrogate, best, surrogate.costs(best, scores)))
    lower, upper = rounded_down(level, grain), -rounded_down(-level, grain)
    # Half of what the higher level leaves to spare is shared among the points, to ease their proofs.
    least = floats.cheapest(as_float(upper))[0]
    share = (least.sum() - as_float(surrogate.budget(upper))) / (2 * len(least))
    require(share > 0, "the floats are too coarse")
    lows = [rounded_down(cost - share, 10 ** math.ceil(math.log10(4 / share))) for cost in least]
    return Supremum(scores, lower, upper, _at_most(surrogate, upper, lows))


def _formula(surrogate: Surrogate) -> str:
    def side(*parts: tuple[Term, str]) -> str:
        texts = (
            name if size == ONE else f"{size}*{name}" if name else str(size)
            for size, name in parts
            if size != ZERO
        )
        return " + ".join(part or "1" for part in texts).replace("+ -", "- ") or "0"

    a0, b0, c0, a1, b1, c1 = surrogate.ratio.form
    above = side((a0, "P[1 - L(f)]"), (b0, "Q[L(-f)]"), (c0, ""))
    return f"({above})/({side((a1, 'P[1 + L(f)]'), (b1, 'Q[L(-f)]'), (c1, ''))})"


def surrogate_utility(goal: Goal) -> Findings:
    call = goal.call
    if why_not := obstacle(call, *call.args) or parameters_in(call):
        yield why_not
        return
    surrogate = Surrogate.of(call)
    if finding := irregularity(goal, surrogate):
        yield finding
        return
    shows = {} if goal.wanted else {"table": {"columns": ["property", "verdict"], "rows": verdicts(goal)}}

    def at_least(level: Term, scores: list[Term], costs: list[Term]) -> Step:
        if any(score.free for score in scores):
            path, why = function("s", scores), "tend to this as s falls to 0"
            step = surrogate.cite(
                "surrogate_limit", surrogate.regularity, U=level, rate=_RATE, f=path, highs=costs
            )
        else:
            step = surrogate.cite("surrogate_lower_bound", surrogate.regularity, U=level, f=scores)
            why = "reach this"
        formula = f"the surrogate utility is {_formula(surrogate)}"
        return step.explained(f"{formula}, and the scores {in_brackets(scores)} {why}", **shows)

    try:
        best = supremum(surrogate)
    except Rejected:
        yield "the supremum was not bounded above; it may be infinite, as for a metric that is an error rate"
        return
    yield from (at_least(best.lower, best.scores, []), best.step)
    from .closed_forms import closed_form

    scores, level, costs = closed_form(surrogate, as_float(best.lower), list(map(as_float, best.scores)))
    with clock.limit(clock.remaining() / 6):
        upper, lower = _at_most(surrogate, level, costs), at_least(level, scores, costs)
    yield from (lower.explained(lower.why, proposed_by="sympy"), upper)
