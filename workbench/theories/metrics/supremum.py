"""The supremum of a surrogate utility on a finite distribution: exact where it can be, and else enclosed."""

import contextlib
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from workbench.checker import clock
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.statements import negation
from workbench.checker.steps import Step, derive
from workbench.checker.terms import ONE, ZERO, Num, Term, app, applied, substitute, term_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by, decide, prove
from workbench.prover.reals.arrays import as_float
from workbench.prover.reals.witnesses import succeeds

from ..calibration.multiclass.questions import shown
from ..calibration.procedures.scores import always
from .maximisers import FloatSurrogate
from .procedures.utilities import SCORE, Surrogate, exact, surrogate_in
from .questions import obstacle, parameters_in

_LOSS_RANGES = ([0], [-1], [0, 1], [0, 2], [-1, 1], [-100])
GRAIN = 10**10  # the ends of an enclosure are multiples of its inverse
_SCORES = (0, 1, -1, 10, -10, 1000, -1000)
_RATE = 1000


def rounded_down(number: float, grain: int) -> Term:
    return term_of(Fraction(math.floor(number * grain) - 1, grain))


@dataclass(frozen=True)
class Supremum:
    """Scores with a utility of at least `lower`, and `lows` under the costs that show none above `upper`."""

    scores: list[Term]
    lower: Term
    upper: Term
    lows: list[Term]
    steps: list[Step]


def valued(surrogate: Surrogate) -> tuple[list[Term], list[Step]]:
    """Bounds on the loss that keep the denominator positive, with their steps."""
    for ends in _LOSS_RANGES:
        with contextlib.suppress(Rejected):
            loss_range = list(map(term_of, ends))
            return loss_range, proved(surrogate.has_value(loss_range))
    raise Undecided("the surrogate's denominator was not shown to be positive")


def proved(statements: Iterator[Term]) -> list[Step]:
    return [prove(statement).as_routine() for statement in dict.fromkeys(statements)]


def without_value(goal: Goal, surrogate: Surrogate) -> Step | None:
    """The step that the surrogate utility has no value at some scores, if there are such."""
    everywhere = always([], defined(applied(surrogate.loss, SCORE)))
    if (step := decide(everywhere)) and step.claim == negation(everywhere):
        return derive("margin_without_loss", goal.undefined(), step).explained(
            "the loss has no value at some margin"
        )
    count = len(surrogate.ratio.distribution.points)
    for size, moved in itertools.product(map(term_of, _SCORES), (count, 1)):
        zeros, scores = [ZERO] * count, [*[size] * moved, *[ZERO] * (count - moved)]
        with contextlib.suppress(Rejected):
            step = derive("denominator_changes_sign", goal.undefined(), first=zeros, second=scores)
            return step.explained(f"the denominator vanishes between the scores 0 and {shown(scores)}")
    return None


def costs_at(surrogate: Surrogate, scores: list[Term], level: Term) -> list[Term]:
    pairs = zip(surrogate.costs(level), scores, strict=True)
    return [exact(substitute(cost, {"t": score})) for cost, score in pairs]


def _attained(surrogate: Surrogate, scores: list[Term], level: Term) -> Supremum:
    lows = costs_at(surrogate, scores, level)
    return Supremum(scores, level, level, lows, proved(surrogate.is_at_most(level, lows)))


def supremum(surrogate: Surrogate, grain: int = GRAIN) -> Supremum:
    """Exact if it is rational and attained at rational scores, and else enclosed."""
    floats = FloatSurrogate.of(surrogate)
    level, found = floats.supremum()
    scores = floats.simplest(level, found)
    with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 3):
        if isinstance(utility := surrogate.at(scores), Num):
            return _attained(surrogate, scores, utility)
    lower, upper = rounded_down(level, grain), -rounded_down(-level, grain)
    # Half of what the higher level leaves to spare is shared among the points, to ease their proofs.
    least = floats.cheapest(as_float(upper))[0]
    share = (least.sum() - as_float(surrogate.budget(upper))) / (2 * len(least))
    require(share > 0, "the floats are too coarse")
    lows = [rounded_down(cost - share, 10 ** math.ceil(math.log10(4 / share))) for cost in least]
    return Supremum(scores, lower, upper, lows, proved(surrogate.is_at_most(upper, lows)))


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
    from .properties import verdicts

    call = goal.call
    if why_not := obstacle(call, *call.args) or parameters_in(call):
        yield why_not
        return
    surrogate = surrogate_in(call)
    if not succeeds(valued, surrogate):
        yield without_value(goal, surrogate) or "the surrogate's denominator was not shown to be positive"
        return
    loss_range, defined_steps = valued(surrogate)
    shows = {} if goal.wanted else {"table": {"columns": ["property", "verdict"], "rows": verdicts(goal)}}
    formula = f"the surrogate utility is {_formula(surrogate)}"

    def at_least(rule: str, level: Term, why: str, **data: Any) -> Step:
        step = by(rule, app(">=", call, level), *defined_steps, **data, loss_range=loss_range)
        return step.explained(f"{formula}, and the scores {shown(data['scores'])} {why}", **shows)

    def at_most(level: Term, lows: list[Term], *steps: Step) -> Step:
        claim = app("<=", call, level)
        return by(
            "surrogate_at_most", claim, *defined_steps, *steps, lows=lows, loss_range=loss_range
        ).explained(
            "numerator - level*denominator is a sum over the points, whose maxima add up to at most 0"
        )

    try:
        best = supremum(surrogate)
    except Rejected:
        yield "the supremum was not bounded above; it may be infinite, as for a metric that is an error rate"
        return
    yield at_least("surrogate_reaches", best.lower, "reach this", scores=best.scores)
    yield at_most(best.upper, best.lows, *best.steps)
    from .closed_forms import solved

    scores, level, lows = solved(surrogate, as_float(best.lower), list(map(as_float, best.scores)))
    with clock.limit(clock.remaining() / 6):
        upper = at_most(level, lows)
        if any(score.free for score in scores):
            data = {"scores": scores, "highs": lows, "rate": _RATE}
            lower = at_least("surrogate_tends_to", level, "tend to this as s falls to 0", **data)
        else:
            lower = at_least("surrogate_reaches", level, "reach this", scores=scores)
    yield from (lower, upper)
