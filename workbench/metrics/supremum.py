"""The supremum of a surrogate utility on a finite distribution: exact where it can be, and else enclosed."""

import contextlib
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from .. import clock
from ..analysis.arrays import as_float
from ..analysis.prover import by, decide, prove
from ..analysis.witnesses import succeeds
from ..checker.definedness import defined
from ..checker.errors import Rejected, Undecided
from ..checker.scores import always
from ..checker.utilities import SCORE, Surrogate, exact, surrogate_in
from ..core.goals import Findings, Goal
from ..core.steps import Step
from ..language.terms import ONE, ZERO, Num, Term, app, applied, negation, substitute, term_of
from ..verify import derive
from .maximisers import FloatSurrogate
from .questions import obstacle, parameters_in

_LOSS_RANGES = ([0], [-1], [0, 1], [0, 2], [-1, 1], [-100])
_GRAIN = 10**10  # the ends of an enclosure are multiples of its inverse
_SECONDS = 3.0


def rounded_down(number: float, grain: int = 1000 * _GRAIN) -> Term:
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
    levels = [term_of(size) for size in (0, 1, -1, 10, -10, 1000, -1000)]
    trials = [[level] * len(surrogate.ratio.distribution.points) for level in levels]
    for first, second in itertools.combinations_with_replacement(trials, 2):
        with contextlib.suppress(Rejected):
            step = derive("denominator_changes_sign", goal.undefined(), first=first, second=second)
            return step.explained(
                f"the denominator vanishes for a constant score from {first[0]} to {second[0]}"
            )
    return None


def _attained(surrogate: Surrogate, scores: list[Term], level: Term) -> Supremum:
    pairs = zip(surrogate.costs(level), scores, strict=True)
    lows = [exact(substitute(cost, {"t": score})) for cost, score in pairs]
    return Supremum(scores, level, level, lows, proved(surrogate.is_at_most(level, lows)))


def supremum(surrogate: Surrogate, algebraic: bool = False) -> Supremum:
    """With `algebraic`, an irrational closed form is sought before an enclosure."""
    floats = FloatSurrogate.of(surrogate)
    level, found = floats.supremum()
    scores = floats.simplest(level, found)
    with contextlib.suppress(Rejected), clock.attempt(min(_SECONDS, clock.remaining() / 3)):
        if isinstance(utility := surrogate.at(scores), Num):
            return _attained(surrogate, scores, utility)
    with contextlib.suppress(Rejected), clock.attempt(min(_SECONDS, clock.remaining() / 3)):
        if algebraic:
            from .closed_forms import solved

            return _attained(surrogate, *solved(surrogate, level, list(found)))
    lower, upper = rounded_down(level, _GRAIN), -rounded_down(-level, _GRAIN)
    lows = list(map(rounded_down, floats.cheapest(as_float(upper))[0]))
    return Supremum(scores, lower, upper, lows, proved(surrogate.is_at_most(upper, lows)))


def _formula(surrogate: Surrogate) -> str:
    def side(*parts: tuple[Term, str]) -> str:
        shown = (
            name if size == ONE else f"{size}*{name}" if name else str(size)
            for size, name in parts
            if size != ZERO
        )
        return " + ".join(part or "1" for part in shown).replace("+ -", "- ") or "0"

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
    best = supremum(surrogate, algebraic=True)
    shows = {} if goal.wanted else {"table": {"columns": ["property", "verdict"], "rows": verdicts(goal)}}
    data = {"scores": best.scores, "loss_range": loss_range}
    yield by("surrogate_reaches", app(">=", call, best.lower), *defined_steps, **data).explained(
        f"the surrogate utility is {_formula(surrogate)}, and the scores ({', '.join(map(str, best.scores))}) reach this",
        **shows,
    )
    data = {"lows": best.lows, "loss_range": loss_range}
    yield by("surrogate_at_most", app("<=", call, best.upper), *defined_steps, *best.steps, **data).explained(
        "at this level, numerator - level*denominator is a sum over the points whose maxima add up to at most 0"
    )
