"""A query about a binary loss, under the conditions on its variables: is it well posed?"""

import contextlib
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from workbench.checker.answers import for_all_values
from workbench.checker.arithmetic.balls import precision
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import literal, value
from workbench.checker.statements import exists, negation
from workbench.checker.steps import Step
from workbench.checker.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Call,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.proving import decide, prove
from workbench.prover.reals.witnesses import listed, succeeds
from workbench.reading.errors import InputError
from workbench.reading.parser import form
from workbench.reading.signatures import SIGNATURES

from ...analysis.procedures.contexts import Context, context_of
from ...analysis.procedures.infima import Probe
from ..procedures.envelopes import renamed
from ..procedures.margin_losses import PROBABILITIES, point_of, well_posed
from ..procedures.margins import HALF, Setting, is_margin_query
from .cases import piecewise
from .comparisons import Refuted, counterexample_in
from .curves import Curve, Unbounded, substituted
from .lemmas import by, shown
from .numeric import BITS
from .parameter_cells import Sample, Survey
from .printing import printed

_RANGES = {
    "cost": "lie strictly between 0 and 1",
    "scores": "be positive",
    "threshold": "lie strictly inside the range of the scores",
    "robust": "be at least 0 and below 1, the greatest norm of a point",
    "min_norm": "be above robust=, and at most 1",
    "width": "be positive",
}
_MOST_LESSONS = 3
Solution = TypeVar("Solution")
_ROUGH_FLOORS = (-10, -(10**4), -(10**12))


class NoValue(Rejected):
    """The risk at eta is undefined at the probe, or tends to -oo there, for these values of the variables."""

    def __init__(self, values: dict[str, Term], eta: Term, probe: Probe) -> None:
        super().__init__("the query has no value")
        self.values, self.eta, self.probe = values, eta, probe

    def step(self, problem: "Problem") -> Step:
        score, approach = self.probe
        values = problem.listed(self.values)
        step = by("loss_has_no_value", problem.undefined(), values=values, eta=self.eta, probe=self.probe)
        used = {name: term for name, term in self.values.items() if name in problem.parameters.names}
        why = f"the loss has no value at the score {score} or at its opposite"
        if approach:
            why = f"at eta = {self.eta} the risk is unbounded below, as the score tends to {score}"
        return step.explained(
            f"with {listed(used)}, {why}" if used else why, undefined_at=self.values | {"t": score}
        )


@dataclass(frozen=True)
class Problem:
    context: Context
    call: Call
    lessons: list[Term] = field(default_factory=list, compare=False)  # borders that a survey once missed

    @staticmethod
    def about(call: Call) -> "Problem":
        """The query for all values of its variables."""
        return Problem(context_of(for_all_values(call))[0] if call.free else Context(), call)

    def where(self, condition: Term) -> "Problem":
        return self if condition == TRUE else Problem(self.context.where(condition), self.call)

    def unless(self, condition: Term) -> "Problem":
        return self if condition == FALSE else self.where(negation(condition))

    def asking(self, name: str, point: Term | None) -> "Problem":
        return Problem(self.context, renamed(self.call, name, point))

    def as_function(self, name: str) -> "Problem":
        """Another query about the same loss, for every eps in (0, 1)."""
        context, eps = self.parameters.declaring("eps")
        return Problem(context.where(PROBABILITIES.interior.holds(eps)), renamed(self.call, name, eps))

    @functools.cached_property
    def setting(self) -> Setting:
        return Setting(self.call)

    @property
    def parameters(self) -> Context:
        return self.setting.parameters(self.context)

    @property
    def at(self) -> Term:
        return point_of(self.call)

    @property
    def score(self) -> Var:
        """The variable of the formulas in hints."""
        return self.context.declaring("t")[1]

    def survey(self) -> Survey:
        point = self.call.option("at")
        return self.survey_of(self.context, sorted(point.free) if point else [])

    def survey_of(self, context: Context, last: list[str]) -> Survey:
        """The loss's own parameters follow those of the target, so that conditions are solved for them."""
        own = [name for name in context.names if name in self.call.args[0].free and name not in last]
        survey = Survey(context, own + last)
        survey.add(*self.lessons)
        return survey

    def claims(self, op: str, result: Term) -> Term:
        return self.context.states(app(op, self.call, result))

    def verdict(self, holds: bool) -> Term:
        return self.context.states(self.call if holds else negation(self.call))

    def undefined(self) -> Term:
        return exists(self.context.variables, self.context.conditions, app("undefined", self.call))

    def listed(self, values: dict[str, Term]) -> list[Term]:
        """A value for each variable. Only that of `at=` may be missing, and then any will do."""
        return [values.get(name, HALF) for name in self.context.names]

    def exact_values(self, sample: Sample) -> dict[str, Term]:
        return {name: literal(value(sample.eliminated(Var(name), sample.terms))) for name in sample.terms}

    def no_value(self, sample: Sample, eta: Term, probe: Probe) -> NoValue:
        values = self.exact_values(sample)
        fixed: Callable[[Term], Term] = functools.partial(
            substitute, values=values | {self.score.name: Var("t")}
        )
        return NoValue(values, fixed(eta), substituted(probe, fixed))

    def require_defined(self) -> None:
        inner, score = self.context.declaring("t")
        inner = inner.where(self.setting.scores(ONE).holds(score))
        statement = inner.states(defined(self.setting.tilt(1)(score)))
        if (step := decide(statement)) and step.claim != statement:
            found = counterexample_in(step)
            eta = substitute(self.at, found) if self.call.name == "min_risk" else ONE
            raise NoValue({name: found[name] for name in self.context.names}, eta, (found[score.name], None))

    def _least_loss(self) -> Term:
        survey, scores = self.survey(), self.setting.scores(ONE)
        losses = {ONE: self.setting.on_positive, ZERO: self.setting.on_negative}
        curves = {eta: Curve(loss(self.score), self.score.name, scores) for eta, loss in losses.items()}

        def observe(sample: Sample) -> list[Term]:
            lows, borders = [], list[Term]()
            for eta, curve in curves.items():
                try:
                    lows += curve.lowest(sample.point, [scores], borders)
                except Unbounded as found:
                    raise self.no_value(sample, eta, found.probe) from None
            winners = [spot.value for spot in min(lows, key=lambda low: low[0].mid())[1]]
            survey.add(*borders)
            survey.contest("floor", winners)
            return winners

        with precision(BITS):
            return piecewise(survey, survey.explore(observe), printed)

    def _floors(self) -> Iterator[Term]:
        yield ZERO
        self.require_defined()
        with contextlib.suppress(Undecided):
            yield self._least_loss()
        yield from map(term_of, _ROUGH_FLOORS)

    @functools.cached_property
    def floor(self) -> Term:
        """A proved lower bound on the losses. It raises `NoValue` if it is shown that there is none."""
        for floor in self._floors():
            needs = well_posed(self.context, self.setting, floor)
            if all(succeeds(shown, need) for need in needs if need != TRUE):
                return floor
        raise Undecided("it could not be shown that the loss is defined and bounded below")

    def require_floor(self) -> None:
        _ = self.floor


def learning(solve: Callable[[Problem], Solution], problem: Problem) -> Solution:
    """Where a proposed answer is refuted, sample there too, and propose another."""
    for _ in range(_MOST_LESSONS):
        try:
            return solve(problem)
        except Refuted as failure:
            values = {n: v for n, v in failure.values.items() if n != problem.score.name}
            new = [Var(n) - v for n, v in values.items() if Var(n) - v not in problem.lessons]
            if not new:
                raise
            problem.lessons.extend(new)
    return solve(problem)


def _refuse_clashes(call: Call) -> None:
    given, variable = dict(call.options), SIGNATURES[call.name].variable
    if variable in call.with_options(at=None, assuming=None).free and given.get("at") == Var(variable):
        cause = f"{call.name} is a function of {variable}, so no parameter can have that name"
        raise InputError(cause, call.place, "Rename the parameter.")
    if "assuming" in given and (
        misplaced := given["assuming"].free & {"t", "eta"} - call.with_options(assuming=None).free
    ):
        cause = f"assuming= constrains the parameters of a binary loss, and {min(misplaced)} is none"
        raise InputError(cause, given["assuming"].place, "To bound the scores, give scores=.")
    if "robust" not in given and "min_norm" in given:
        raise InputError(
            "min_norm= belongs to the robust target", given["min_norm"].place, "Give robust= too."
        )
    if "robust" not in given:
        return
    if clash := next((name for name in ("cost", "threshold", "scores") if name in given), None):
        cause = f"the robust target has its own regret and range of scores, and takes no {clash}="
        raise InputError(cause, given[clash].place, "Drop one of the two.")
    if call.name == "min_risk":
        fix = "At a point of norm r, ask for min_risk(..., scores=r)."
        raise InputError("with robust=, the least risk depends on the point's norm", call.place, fix)
    if "min_norm" not in given and call.name != "calibrated":
        fix = "Add min_norm=1 for points on the sphere, or the least norm of your points."
        raise InputError(
            f"with robust=, {call.name} needs min_norm=, the least norm of a point", call.place, fix
        )


def _ranges(problem: Problem) -> Iterator[tuple[str, str, Term]]:
    call = problem.call
    for name, condition in problem.setting.ranges.items() if is_margin_query(call) else ():
        yield name, _RANGES[name], condition
    if width := call.option("width"):
        yield "width", _RANGES["width"], app(">", width, 0)
    if call.name == "min_risk":
        yield "at", "be a probability, from 0 to 1", form("0 <= x <= 1", x=problem.at)
    elif call.option("at"):
        yield "at", "be at least 0", app(">=", problem.at, 0)


def vet(problem: Problem) -> None:
    """Refuse options that clash or are out of range. One that only may be out of range is `Undecided`."""
    if is_margin_query(problem.call):
        _refuse_clashes(problem.call)
        for loss in (problem.setting.loss, problem.setting.negative):
            if stairs := next(
                (node for node in subterms(loss) if is_op(node, "floor", "ceil", "%") and node.free), None
            ):
                raise Undecided(f"{stairs} may have infinitely many pieces; write them out with `if`")
    for name, range_, condition in _ranges(problem):
        option = dict(problem.call.options)[name]
        if condition in problem.context.conditions or succeeds(prove, problem.context.states(condition)):
            continue
        if not condition.free or succeeds(prove, problem.context.states(negation(condition))):
            raise InputError(f"{name}= must {range_}, not {option}", option.place)
        raise Undecided(f"{name}= must {range_}; add assuming={condition}")
