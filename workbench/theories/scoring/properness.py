"""Whether a loss of forecasts is proper, and for which values of its parameters."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from workbench import clock
from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.balls import precision
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import value
from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.statements import negation
from workbench.checker.steps import Step
from workbench.checker.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Call,
    Num,
    Term,
    Var,
    app,
    applied,
    fresh,
    substitute,
    term_of,
)
from workbench.prover.assembly import by_covering
from workbench.prover.citing import by_definition, function
from workbench.prover.curves.branches import first_choice
from workbench.prover.curves.cases import cases, condition
from workbench.prover.curves.numeric import BITS, Point, at, order
from workbench.prover.curves.parameter_cells import ParameterCells, Sample
from workbench.prover.curves.printing import printed
from workbench.prover.explanations import counterexample_in
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import Given
from workbench.prover.proving import Effort, by, decide, prove
from workbench.prover.reals.witnesses import listed
from workbench.reading.errors import InputError

from ..calibration.binary.closed_forms import conditional
from ..calibration.binary.lemmas import shown
from ..calibration.binary.problems import Problem
from ..calibration.binary.undefined import at_values
from ..calibration.binary.wording import in_cases
from ..calibration.citing import by_theorem
from ..calibration.multiclass.inequalities import prove_hypothesis, slope_along
from ..calibration.multiclass.problems import MAX_CLASSES

Vector = tuple[Term, ...]  # all the entries of a distribution but the last
_FIRST_ENTRIES = tuple(map(Fraction, ("3/4", "1/4", "1/2", "3/5", "2/5", "9/10", "1/10", "99/100", "1/100")))


class _Witness(NamedTuple):
    """A forecast that does as well as the truth. With none, the truth is not even stationary."""

    truth: Vector
    forecast: Vector | None


def _completed(vector: Vector) -> list[Term]:
    return [*vector, printed(1 - app("+", *vector)) if not vector[0].free else 1 - app("+", *vector)]


class _Loss:
    """The query, written out in the variables q1, q2, ... of a forecast."""

    def __init__(self, call: Call) -> None:
        self.problem = Problem.about(call)
        count = call.option("classes") or term_of(2)
        if not 2 <= (classes := numbers.integer(value(count)) or 0) <= MAX_CLASSES:
            raise InputError(
                f"classes must be a whole number from 2 to {MAX_CLASSES}, not {count}", call.place
            )
        try:
            _, self.functions, strict = unfolded(call, call.name).children
        except Rejected as error:
            raise InputError(
                str(error), call.place, "The forecasts q[j] and the label y count from 0."
            ) from None
        self.classes, self.strict = classes, strict == TRUE
        self.q, self.v = (tuple(Var(f"#{letter}{j}") for j in range(classes - 1)) for letter in "qv")
        self.losses = [applied(loss, *_completed(self.q)) for loss in self.functions.children]

    def at(self, term: Term, forecast: Vector, move: Vector = ()) -> Term:
        return substitute(
            term, {q.name: entry for q, entry in zip((*self.q, *self.v), (*forecast, *move), strict=False)}
        )

    def risk(self, truth: Vector, forecast: Vector) -> Term:
        return app(
            "+",
            *(p * self.at(loss, forecast) for p, loss in zip(_completed(truth), self.losses, strict=True)),
        )

    @functools.cached_property
    def slopes(self) -> list[Term]:
        """As the forecast moves by v."""
        move = {q.name: v for q, v in zip(self.q, self.v, strict=True)}
        return [slope_along(loss, move) for loss in self.losses]

    def slopes_at(self, truth: Vector) -> tuple[Vector, list[Term]]:
        """Along the first axis."""
        move = (ONE, *[ZERO] * (self.classes - 2))
        return move, [self.at(derivative(loss, self.q[0].name), truth) for loss in self.losses]

    def said(self, vector: Vector, name: str) -> str:
        if self.problem.call.option("classes"):
            return f"{name} = {app('tuple', *_completed(vector))}"
        return f"{'eta' if name == 'p' else name} = {vector[0]}"

    def citing(self, theorem: str, context: Sequent, holds: bool, **values: Given) -> Step:
        body = self.problem.call if holds else negation(self.problem.call)
        values |= {"K": self.classes, "L": self.functions, "strict": self.strict}
        return by_theorem(theorem, context, body, prove_hypothesis, **values)

    def by_definition(self, context: Sequent, holds: bool, show: Callable[[Term], Step]) -> Step:
        """`show` proves or refutes the inequality for all forecasts."""
        call = self.problem.call

        def guarded(claim: Term) -> Step:
            body = Sequent.of(claim).body
            has_values, inequality, _ = (body if holds else negation(body)).children
            fact = inequality if holds else negation(inequality)
            return by("consequence", claim, show(context.under(fact)), facts=[has_values, fact])

        claim = context.under(call if holds else negation(call))
        return by_definition(claim, call.name, lambda other: by_definition(other, "is_proper", guarded))


def _by_slopes(loss: _Loss, context: Sequent) -> Step:
    names = [fresh(name.name[1:], context.names) for name in (*loss.q, *loss.v)]
    q, v = (tuple(map(Var, half)) for half in (names[: len(loss.q)], names[len(loss.q) :]))
    slopes = [function(names, loss.at(slope, q, v)) for slope in loss.slopes]
    step = loss.citing("proper_by_slopes", context, True, d=slopes)
    if loss.problem.call.option("classes"):
        return step.explained("the risk is stationary at q = p, and rises along each ray from there")
    inside, forecast = context.declaring("q")
    weight = loss.at(-derivative(loss.losses[0], loss.q[0].name), (forecast,)) / (1 - forecast)
    weight = printed(weight, inside.assuming(app("<", 0, forecast), app("<", forecast, 1)))
    sign = "positive" if loss.strict else "never negative"
    return step.explained(
        f"the risk has the slope ({forecast} - eta)*w, where the weight w = {weight} is {sign}"
    )


def _holds(loss: _Loss, context: Sequent) -> Step:
    if not any(map(first_choice, loss.losses)):
        with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 2):
            return _by_slopes(loss, context)
    step = loss.by_definition(context, True, functools.partial(prove, effort=Effort.THOROUGH))
    return step.explained(
        f"no other forecast has {'as little risk as' if loss.strict else 'less risk than'} the truth"
    )


def _fails(loss: _Loss, witness: _Witness, context: Sequent) -> Step:
    truth, forecast = witness
    if forecast is None:
        move, slopes = loss.slopes_at(truth)
        return loss.citing("truth_is_not_stationary", context, False, p=list(truth), v=list(move), d=slopes)
    return loss.by_definition(context, False, lambda claim: by("example", claim, values=[*truth, *forecast]))


def _sentence(loss: _Loss, witness: _Witness) -> str:
    truth, forecast = witness
    if forecast is None:
        return f"at {loss.said(truth, 'p')} the risk is not stationary at the truth"
    risks = [printed(loss.risk(truth, vector)) for vector in (forecast, truth)]
    place, rival = loss.said(truth, "p"), loss.said(forecast, "q")
    return f"at {place} the forecast {rival} has the risk {risks[0]}, and the truth {risks[1]}"


class _Search:
    """Witnesses among small distributions, at each case of the parameters."""

    def __init__(self, loss: _Loss) -> None:
        self.loss, self.cells = loss, ParameterCells(loss.problem.context)
        rest = loss.classes - 1
        self.points = [(Num(first), *[Num((1 - first) / rest)] * (rest - 1)) for first in _FIRST_ENTRIES]
        self.pairs = {
            _Witness(p, q): loss.risk(p, q) - loss.risk(p, p)
            for p, q in itertools.permutations(self.points, 2)
        }
        self.drifts: dict[_Witness, Term] = {}
        if loss.problem.context.names and not any(map(first_choice, loss.losses)):
            for truth in self.points[:2]:
                slopes = zip(_completed(truth), loss.slopes_at(truth)[1], strict=True)
                self.drifts[_Witness(truth, None)] = app("+", *(p * slope for p, slope in slopes))
        self.cells.add(*self.drifts.values())
        if self.drifts:
            bend = derivative(derivative(loss.risk(self.points[2], loss.q), loss.q[0].name), loss.q[0].name)
            self.cells.add(loss.at(bend, self.points[2]))

    def _refutes(self, gain: Term, point: Point) -> bool:
        return bool((gap := at(gain, point)).is_finite() and order(gap, gap * 0) < self.loss.strict)

    def observe(self, sample: Sample) -> list[_Witness]:
        if drifting := [
            witness for witness, slope in self.drifts.items() if abs(at(slope, sample.point)) > 0
        ]:
            return drifting
        found = [witness for witness, gain in self.pairs.items() if self._refutes(gain, sample.point)]
        found.sort(key=lambda witness: not at(self.pairs[witness], sample.point) < 0)
        if not self.drifts:
            self.cells.add(*(self.pairs[witness] for witness in found[:1] or self.pairs))
        return found


def _by_prover(loss: _Loss) -> Iterator[_Witness]:
    """Its counterexample, where the small distributions hold none."""
    meaning = unfolded(unfolded(loss.problem.call, loss.problem.call.name), "is_proper").children[1]
    if (step := decide(meaning)) and (found := counterexample_in(step)):
        values = tuple(found[name] for name in Sequent.of(meaning).names)
        yield _Witness(values[: loss.classes - 1], values[loss.classes - 1 :])


def _refuted(loss: _Loss, context: Sequent, found: list[tuple[Term, _Witness]]) -> Step:
    ways = [(when, functools.partial(_fails, loss, witness)) for when, witness in found]
    step = by_covering(context, negation(loss.problem.call), ways, shown)
    truth, forecast = found[0][1]
    shows = {"probabilities": _completed(truth)} | ({"forecast": _completed(forecast)} if forecast else {})
    return step.explained(in_cases((when, _sentence(loss, witness)) for when, witness in found), **shows)


def _without_value(loss: _Loss) -> Step | None:
    context, names = loss.problem.context, []
    for _ in loss.q:
        context, entry = context.declaring("q")
        names.append(entry)
    context = context.assuming(*(app(">", entry, 0) for entry in _completed(tuple(names))))
    step = decide(statement := context.under(defined(loss.at(app("+", *loss.losses), tuple(names)))))
    if step is None or step.claim == statement:
        return None
    found = counterexample_in(step)

    def show(closed: Problem) -> Step:
        def meaning(claim: Term) -> Step:
            return by_definition(claim, "is_proper", lambda other: by("undefined_term", other))

        return by_definition(app("undefined", closed.call), closed.call.name, meaning)

    why = f"the loss has no value at {listed(found)}, or on another label of that forecast"
    return at_values(loss.problem, found, show).explained(why, undefined_at=found)


def proper(goal: Goal) -> Findings:
    if (count := goal.call.option("classes")) and count.free:
        yield "give classes= a number"
        return
    loss = _Loss(goal.call)
    problem = loss.problem
    if step := _without_value(loss):
        yield step
        return
    with precision(BITS):
        search = _Search(loss)
        outcomes = [each for each in search.cells.explore(search.observe) if not each[0].extreme]
        region = condition(search.cells, [(sample, not found) for sample, found in outcomes])
        witnesses = cases(search.cells, [(sample, found) for sample, found in outcomes if found])
    steps = [_refuted(loss, problem.unless(region).context, witnesses)] if witnesses else []
    try:
        steps[:0] = [_holds(loss, problem.where(region).context)] if region != FALSE else []
    except Rejected:
        yield "no proof was found, and no better forecast; try numbers in place of any parameters"
        require(not problem.context.names, "the prover's counterexample would hold for one value alone")
        yield from (_refuted(loss, problem.context, [(TRUE, witness)]) for witness in _by_prover(loss))
        return
    yield conditional(problem, region, steps)
