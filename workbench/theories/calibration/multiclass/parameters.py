"""Pass to a simpler question by a change of the unit or the origin of the scores."""

import itertools
import math
from collections.abc import Iterator

from workbench.checker.errors import Undecided, require
from workbench.checker.terms import FALSE, ONE, TRUE, ZERO, Term, Var, app, substitute, term_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import Effort, decide
from workbench.prover.reals.arrays import as_float
from workbench.prover.reals.simplifying import simplified

from ...analysis.procedures.planes import slack
from ...analysis.procedures.verdicts import answer_in
from ..procedures.multiclass import Problem, is_multiclass, written_out
from ..procedures.rescaling import Case, instance_at
from .inequalities import established
from .questions import problem_for

_SIDES = {1: ">", 0: "==", -1: "<"}
_UNIONS = {(1, 0): ">=", (0, -1): "<=", (1, -1): "!=", (1,): ">", (0,): "==", (-1,): "<"}


def _powers(size: Term, exponents: tuple[int, ...]) -> Iterator[Term]:
    return (ONE if n == 0 else size if n == 1 else 1 / size if n == -1 else size**n for n in exponents)


def _units(problem: Problem, name: str, sign: int) -> tuple[Term, Term]:
    """Powers of the parameter that seem to be the units of the scores and of the loss."""
    size, loss = Var(name) if sign > 0 else -Var(name), problem.losses[0]
    shape = [2 * k * k % 7 - 1 for k in range(problem.classes)]
    trials = [[term_of(scale * entry) / 7 for entry in shape] for scale in (1, -1, 10, -10)]
    for stretch, factor in itertools.product(_powers(size, (0, 1, -1)), _powers(size, (0, 1, 2, -1, -2))):
        scaled = (problem.at(loss, [stretch * score for score in scores]) / factor for scores in trials)
        heights = [[as_float(substitute(term, {name: term_of(sign * n)})) for n in (1, 3)] for term in scaled]
        if not sign or all(math.isclose(*pair, abs_tol=1e-12) or math.isnan(sum(pair)) for pair in heights):
            return stretch, factor
    raise Undecided(f"{name} does more than set a scale")


def by_shifting(goal: Goal) -> Findings:
    """Drop a constraint that only fixes the common shift that the loss ignores, such as f[0] == 0."""
    problem = problem_for(goal)
    require(problem.constraints and problem.degree > 1, "there is nothing to gain")
    trial = [term_of(k * k % 3 - k) for k in range(problem.classes)]
    heights = [as_float(problem.at(problem.losses[0], [score + step for score in trial])) for step in (0, 1)]
    require(math.isclose(*heights), "the loss minds a common shift")
    room = slack(problem.constraints[0])
    slope = problem.at(room, [ONE] * problem.classes) - problem.at(room, [ZERO] * problem.classes)
    yield from (free := goal.about(goal.call.with_options(subject_to=None, scores=None))).pursue()
    if free.value is not None:
        claim, name = goal.equals(free.value), goal.call.name
        step = established("shifted", claim, *free.facts, name=name, shift=room / slope)
        yield step.explained("the loss ignores a common shift of the scores, and one meets the constraint")


def by_rescaling(goal: Goal) -> Findings:
    """For one parameter that sets a scale, the answers at 1, 0 and -1 give those at all values."""
    call, parameters = goal.call, goal.call.with_options(at=None, width=None).free
    require(is_multiclass(call.args[0]) and len(parameters) == 1, "this method is for one parameter")
    (name,), problem = parameters, written_out(call.with_options(at=None, assuming=None))
    context = answer_in(
        goal.equals(TRUE if call.name == "calibrated" else ONE), call.name, *dict(call.options)
    )
    cases: dict[int, Case] = {}
    steps = []
    for sign, op in _SIDES.items():
        never = context.always(FALSE, (), [region := app(op, Var(name), 0)])
        if (step := decide(never, Effort.QUICK)) and step.claim == never:
            continue
        units, values = _units(problem, name, sign), {name: term_of(sign)}
        yield from (instance := goal.about(instance_at(call, values))).pursue()
        if instance.value is None:
            yield f"at {name} = {sign} it has no value, or none was found; narrow {name} with assuming="
            return
        cases[sign] = (region, values, *units, instance.value)
        steps += instance.facts
    if call.name == "calibrated":
        holding = tuple(sign for sign, case in cases.items() if case[-1] == TRUE)
        formula = (
            TRUE if len(holding) == len(cases) else app(_UNIONS[holding], Var(name), 0) if holding else FALSE
        )
    else:
        *others, (_, formula) = [
            (region, simplified(factor * result)) for region, _, _, factor, result in cases.values()
        ]
        for region, result in others:
            formula = app("if", region, result, formula)
    step = established("rescaled", goal.equals(formula), *steps, name=call.name, cases=list(cases.values()))
    yield step.explained(f"the size of {name} only sets the units of the scores and of the loss")
