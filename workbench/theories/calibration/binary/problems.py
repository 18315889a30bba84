"""A query about a binary loss, under the conditions on its variables: is it well posed?"""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from workbench.checker.arithmetic.balls import precision
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import literal, value
from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.statements import conjuncts, denied, exists, negation
from workbench.checker.steps import Step
from workbench.checker.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Binder,
    Call,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.contexts import narrowed, ranges_of
from workbench.prover.curves.cases import piecewise
from workbench.prover.curves.comparisons import Refuted
from workbench.prover.curves.curves import Curve, Unbounded, substituted
from workbench.prover.curves.infima import Probe
from workbench.prover.curves.numeric import BITS
from workbench.prover.curves.parameter_cells import ParameterCells, Sample
from workbench.prover.curves.printing import printed
from workbench.prover.explanations import counterexample_in
from workbench.prover.instances import Given, Prover, as_term
from workbench.prover.proving import decide, prove
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.errors import InputError
from workbench.reading.parser import form
from workbench.reading.signatures import SIGNATURES

from ..citing import by_theorem, taken_by
from .equations import Equations
from .lemmas import knowing, shown
from .margins import HALF, PROBABILITIES, Setting, Witness, is_margin_query, point_of, renamed

_RANGES = {
    "cost": "lie strictly between 0 and 1",
    "scores": "be positive",
    "threshold": "lie strictly inside the range of the scores",
    "robust": "be at least 0 and below 1, the greatest norm of a point",
    "min_norm": "be above robust=, and at most 1",
    "width": "be positive",
}
_ROBUST_THEOREMS = {
    "calibrated_by_regrets": "robustly_calibrated_by_regrets",
    "wrong_score_is_best": "robustly_wrong_score_is_best",
    "convex_is_not_robust": "convex_is_not_robust",
}
_MOST_LESSONS = 3
Found = TypeVar("Found")
ROUGH_FLOORS = (-10, -(10**4), -(10**12))


class NoValue(Rejected):
    """The risk at eta is undefined at the probe, or tends to -oo there, for these values of the variables."""

    def __init__(self, values: dict[str, Term], eta: Term, probe: Probe) -> None:
        super().__init__("the query has no value")
        self.values, self.eta, self.probe = values, eta, probe


@dataclass(frozen=True)
class Problem:
    context: Sequent
    call: Call
    lessons: list[Term] = field(default_factory=list, compare=False)  # borders that the samples once missed
    # After a change of margin: the user's name for a score, as a term or else in words.
    as_typed: Callable[[Term], Term | str] | None = field(default=None, compare=False)

    @staticmethod
    def about(call: Call) -> "Problem":
        """The query for all values of its variables."""
        return Problem(ranges_of(call), call)

    def where(self, condition: Term) -> "Problem":
        return (
            self if condition == TRUE else replace(self, context=self.context.assuming(condition), lessons=[])
        )

    def unless(self, condition: Term) -> "Problem":
        return self if condition == FALSE else self.where(denied(condition))

    def asking(self, name: str, point: Term | None) -> "Problem":
        return Problem(self.context, renamed(self.call, name, point))

    def as_function(self, name: str) -> "Problem":
        """Another query about the same loss, for every eps in (0, 1)."""
        context, eps = self.parameters.declaring("eps")
        return Problem(context.assuming(PROBABILITIES.interior.holds(eps)), renamed(self.call, name, eps))

    @functools.cached_property
    def setting(self) -> Setting:
        return Setting(self.call)

    @functools.cached_property
    def equations(self) -> Equations:
        return Equations()

    @property
    def parameters(self) -> Sequent:
        """The context without the variables that only `at=` uses."""
        return narrowed(self.context, self.call.with_options(at=None, assuming=None).free)

    @property
    def at(self) -> Term:
        return point_of(self.call)

    @property
    def score(self) -> Var:
        """The variable of the formulas in hints."""
        return self.context.declaring("t")[1]

    def cells(self) -> ParameterCells:
        point = self.call.option("at")
        return self.cells_of(self.context, sorted(point.free) if point else [])

    def cells_of(self, context: Sequent, last: list[str]) -> ParameterCells:
        """The loss's own parameters follow those of the target, so that conditions are solved for them."""
        own = [name for name in context.names if name in self.call.args[0].free and name not in last]
        cells = ParameterCells(context, own + last)
        cells.add(*self.lessons)
        return cells

    def verdict(self, holds: bool) -> Term:
        return self.context.under(self.call if holds else negation(self.call))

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
        inner = inner.assuming(self.setting.scores(ONE).holds(score))
        statement = inner.under(defined(self.setting.tilt(1)(score)))
        if (step := decide(statement)) and step.claim != statement:
            found = counterexample_in(step)
            eta = substitute(self.at, found) if self.call.name == "min_risk" else ONE
            raise NoValue({name: found[name] for name in self.context.names}, eta, (found[score.name], None))

    def _least_loss(self) -> Term:
        cells, scores = self.cells(), self.setting.scores(ONE)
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
            cells.add(*borders)
            cells.contest("floor", winners)
            return winners

        with precision(BITS):
            return piecewise(cells, cells.explore(observe), printed)

    def _floors(self) -> Iterator[Term]:
        yield ZERO
        self.require_defined()
        with contextlib.suppress(Undecided):
            yield self._least_loss()
        yield from map(term_of, ROUGH_FLOORS)

    def _floor_steps(self, floor: Term) -> list[Step]:
        return self.steps_for(
            "has_floor", self.setting.loss, self.setting.negative, self.setting.reach, floor
        )

    @functools.cached_property
    def floor(self) -> Term:
        """A proved lower bound on the losses. It raises `NoValue` if it is shown that there is none."""
        for floor in self._floors():
            if succeeds(self._floor_steps, floor):
                return floor
        raise Undecided("it could not be shown that the loss is defined and bounded below")

    @functools.cached_property
    def floors(self) -> list[Step]:
        return self._floor_steps(self.floor)

    def require_floor(self) -> None:
        _ = self.floor

    def written_out(self, name: str, *arguments: Given) -> Term:
        """One of the theory's abbreviations, spelled as its theorems will spell it."""
        return unfolded(Call(name, tuple(map(as_term, arguments))), name, dict(self.context.variables))

    def risk(self, eta: Term) -> Binder:
        function = self.written_out("risk_at", self.setting.loss, self.setting.negative, eta)
        assert isinstance(function, Binder)
        return function

    def steps_for(self, name: str, *arguments: Given) -> list[Step]:
        """Each part of an abbreviation about all scores, for all values of the loss's parameters."""
        outer, steps = self.parameters, []
        for part in map(Sequent.of, conjuncts(self.written_out(name, *arguments))):
            inner = Sequent((*outer.variables, *part.variables), outer.conditions).assuming(*part.conditions)
            steps += [shown(inner.under(body)) for body in conjuncts(part.body) if body != TRUE]
        return steps

    def citing(
        self,
        name: str,
        body: Term,
        prover: Prover | None = None,
        context: Sequent | None = None,
        /,
        *premises: Step,
        **given: Given,
    ) -> Step:
        """`by_theorem` with the parts of this problem, in the theorem's form for its target."""
        name = _ROBUST_THEOREMS.get(name, f"robust_{name}") if self.setting.gamma else name
        known: dict[str, Given] = {**self.setting.values, "eps": self.call.option("at") or ZERO}
        if taken_by(name, {"floor": ZERO}) and "floor" not in given:
            known["floor"], prover = self.floor, prover or knowing(*self.floors)
        return by_theorem(name, context or self.context, body, prover or shown, *premises, **known | given)


class Solution(NamedTuple):
    """A query's value, with the scores that attain the delta behind it, if there is one."""

    step: Step
    witnesses: Sequence[Witness] = ()
    of: Problem | None = None  # what the witnesses are about
    relinked: bool = False  # whether they are in another margin


def learning(solve: Callable[[Problem], Found], problem: Problem) -> Found:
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
    if SIGNATURES[call.name].variable == "eta":
        yield "at", "be a probability, from 0 to 1", form("0 <= x <= 1", x=problem.at)
    elif SIGNATURES[call.name].variable == "eps":
        yield "at", "be at least 0", app(">=", problem.at, 0)


def validate(problem: Problem) -> None:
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
        if condition in problem.context.conditions or succeeds(prove, problem.context.under(condition)):
            continue
        if not condition.free or succeeds(prove, problem.context.under(negation(condition))):
            raise InputError(f"{name}= must {range_}, not {option}", option.place)
        raise Undecided(f"{name}= must {range_}; add assuming={condition}")
