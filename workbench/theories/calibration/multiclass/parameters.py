"""Pass to a simpler question by a change of the unit or the origin of the scores."""

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.checker.answers import equation
from workbench.checker.errors import Undecided, require
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step, checked
from workbench.checker.terms import FALSE, ONE, TRUE, ZERO, Binder, Call, Term, Var, app, substitute, term_of
from workbench.prover.assembly import by_covering
from workbench.prover.citing import Given, by_definition, function, unfolding, weakened
from workbench.prover.contexts import ranges_of
from workbench.prover.explanations import told
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import Effort, by, decide, prove
from workbench.prover.reals.arrays import as_float
from workbench.prover.reals.simplifying import simplified
from workbench.prover.reals.tangents import slack

from .inequalities import prove_hypothesis
from .problems import EPS, Problem, is_multiclass, problem_of
from .questions import lower_bound_for, problem_for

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


def _transferred(goal: Goal, claim: Term, theorem: str, other: Goal, **values: Given) -> Step:
    """The claim, by a theorem that gives the goal's answer in terms of the other's."""
    name = goal.call.name
    context = Sequent.of(claim)
    cited = problem_of(goal.call).citation(theorem, context, eps=goal.call.option("at") or ONE, **values)

    def shown(need: Term) -> Step:
        body = Sequent.of(need).body
        if isinstance(body, Call) and body.name == "losses_bounded_below":
            return weakened(lower_bound_for(other), context)
        return prove_hypothesis(need)

    equal = cited.step(claim=cited.instance.parts[name == "delta"], prover=shown)
    known = unfolding(other.facts[0], name)

    def rewritten(unfolded: Term) -> Step:
        return checked(
            "rewriting",
            unfolded,
            {"equations": [Sequent.of(equal.claim).body.children]},
            [equal],
            lambda rest: by("substitution", rest, known, facts=[known.claim]),
        )

    return by_definition(claim, name, rewritten)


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
        shift, simpler = function(map(str, problem.scores), room / slope), problem_for(free)
        values: dict[str, Given] = {
            "T": simpler.on_scores,
            "shift": shift,
            "alike": simpler.everywhere.symmetric,
        }
        step = _transferred(goal, goal.equals(free.value), "common_shift", free, **values)
        yield step.explained("the loss ignores a common shift of the scores, and one meets the constraint")


@dataclass(frozen=True)
class _Case:
    """Where the parameter has one sign, the question is the `instance` in other units."""

    region: Term
    stretch: Term
    factor: Term
    instance: Goal
    answer: Term


def _in_units(goal: Goal, body: Term, case: _Case, context: Sequent) -> Step:
    special = problem_for(case.instance)
    values: dict[str, Given] = {"G": special.loss, "T": special.on_scores, "Q": special.on_probabilities}
    values |= {"stretch": case.stretch, "factor": case.factor}
    alike = special.everywhere.symmetric and problem_of(goal.call).everywhere.symmetric
    return _transferred(goal, context.under(body), "change_of_units", case.instance, **values, alike=alike)


def by_rescaling(goal: Goal) -> Findings:
    """For one parameter that sets a scale, the answers at 1, 0 and -1 give those at all values."""
    call, parameters = goal.call, goal.call.with_options(at=None, width=None).free
    require(is_multiclass(call.args[0]) and len(parameters) == 1, "this method is for one parameter")
    require(call.option("at") in (None, EPS), "this method gives the whole function")
    (name,), problem, assumed = parameters, problem_of(call), call.option("assuming")
    require(not (isinstance(assumed, Binder) and assumed.free), "the parameter restricts the distributions")
    general = call.with_options(assuming=assumed if isinstance(assumed, Binder) else None)
    cases: dict[int, _Case] = {}
    for sign, op in _SIDES.items():
        never = ranges_of(call).assuming(region := app(op, Var(name), 0)).under(FALSE)
        if (step := decide(never, Effort.QUICK)) and step.claim == never:
            continue
        units = _units(problem, name, sign)
        yield from (instance := goal.about(substitute(general, {name: term_of(sign)}))).pursue()
        if instance.value is None:
            yield f"at {name} = {sign} it has no value, or none was found; narrow {name} with assuming="
            return
        cases[sign] = _Case(region, *units, instance, instance.value)
    require(cases, "nothing meets the assumption")
    if call.name == "calibrated":
        holding = tuple(sign for sign, case in cases.items() if case.answer == TRUE)
        formula = (
            TRUE if len(holding) == len(cases) else app(_UNIONS[holding], Var(name), 0) if holding else FALSE
        )
    else:
        *others, (_, formula) = [
            (case.region, simplified(case.factor * case.answer)) for case in cases.values()
        ]
        for region, result in others:
            formula = app("if", region, result, formula)
    body = equation(call, formula)
    ways = [(case.region, functools.partial(_in_units, goal, body, case)) for case in cases.values()]
    step = by_covering(ranges_of(call), body, ways, prove)
    whys = ((sign, [part.why for _, part in told(case.instance.facts)]) for sign, case in cases.items())
    each = "".join(f". At {name} = {sign}, {why[0]}" for sign, why in whys if why)
    yield step.explained(f"the size of {name} only sets the units of the scores and of the loss{each}")
