"""A plain binary question is one with a cost matrix and a threshold. Each form has methods of its own."""

from workbench.checker.errors import require
from workbench.checker.evaluate import holds
from workbench.checker.rules.logic import replaced_in
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import TRUE, ZERO, app, is_op, subterms
from workbench.prover.assembly import body_of, linked, specialised
from workbench.prover.citing import unfolding
from workbench.prover.curves.branches import first_choice
from workbench.prover.curves.printing import printed
from workbench.prover.curves.unimodality import is_irrational
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import as_term

from ..calibration.binary.lemmas import by, shown
from ..calibration.binary.margins import HALF, is_margin_query
from ..calibration.binary.problems import Problem, validate
from ..calibration.binary.queries import binary
from .lines import Line, is_of_one_score
from .verdicts import by_slopes, calibrated


def carried_over(context: Sequent, equal: Step, fact: Step) -> Step:
    """What the fact says of the query on the right of an equation, of the one on its left."""
    query, other = body_of(equal).children
    fact = specialised(fact, context, shown)
    body = replaced_in(body_of(fact), other, query)
    if is_op(body_of(equal), "=="):
        return linked(context, body, shown, equal, fact)
    return by("rewriting", context.under(body), equal, fact, equations=[(query, other)])


def _with_target(goal: Goal) -> Findings:
    """With curved losses and parameters the slopes are far quicker than the minimiser, and so go first."""
    problem = Problem.about(goal.call)
    require(not problem.setting.gamma, "the target is robust")
    validate(problem)
    loss, cost = problem.setting.tilt(1)(problem.score), problem.setting.pivot
    has_shorter_proof = problem.setting.is_zero_one and not first_choice(loss)
    if has_shorter_proof or not (problem.context.names and any(map(is_irrational, subterms(loss)))):
        yield from goal.after(binary)
    target = as_term([[0, printed(1 - cost)], [cost, 0]])
    other, assumed = goal.call.with_options(target=target), goal.call.option("assuming") or TRUE
    step = by_slopes(Line(problem.context, other))
    equal = problem.citing("threshold_is_a_rule", app("iff", goal.call, other), M=target, P=assumed)
    yield carried_over(problem.context, equal, step)


def _on_all_eta(goal: Goal) -> Findings:
    """A loss that is calibrated on all eta is so on the allowed ones."""
    call, context = goal.call, Problem.about(goal.call).context
    require(not (call.option("predict") or call.free), "the rule is no threshold, or there are parameters")
    rows = [row.children for row in dict(call.options)["target"].children]
    require(len(rows) == 2, "there are more reports than signs")
    yield from goal.after(calibrated)
    false_alarm, miss = rows[1][0] - rows[0][0], rows[0][1] - rows[1][1]
    cost = printed(false_alarm / (false_alarm + miss))
    require(holds(app("and", app(">", false_alarm, 0), app(">", miss, 0))), "a report is never best")
    plain = goal.about(call.with_options(target=None, assuming=None, cost=None if cost == HALF else cost))
    yield from plain.pursue()
    if plain.value == TRUE:
        known = unfolding(plain.facts[0], "calibrated")
        line = Line(context, call)
        values = {"M": line.target, "h": call.option("threshold") or ZERO, "c": cost, "P": line.condition}
        step = line.problem.citing("calibrated_on_fewer", call, None, None, known, **values)
        yield step.explained("the loss is calibrated at every eta" * bool(call.option("assuming")))


def with_or_without_target(goal: Goal) -> Findings:
    if is_margin_query(goal.call):
        yield from _with_target(goal)
    elif is_of_one_score(goal.call):
        yield from _on_all_eta(goal)
