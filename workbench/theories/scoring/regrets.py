"""The regret of a score: its risk, less the least risk."""

import contextlib

from workbench.checker.errors import Rejected
from workbench.checker.evaluate import literal
from workbench.checker.kleene import interval
from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step, derive
from workbench.checker.terms import ZERO, Call, Term, Var, app
from workbench.prover.assembly import body_of, specialised
from workbench.prover.citing import by_definition, concluded, unfolding
from workbench.prover.contexts import context_of
from workbench.prover.curves.branches import first_choice
from workbench.prover.curves.printing import printed
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import prove
from workbench.prover.reals.simplifying import size
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.errors import InputError

from ..calibration.binary.closed_forms import closed_form
from ..calibration.binary.enclosures import decimal, width_of
from ..calibration.binary.estimates import number
from ..calibration.binary.lemmas import by, shown
from ..calibration.binary.margins import is_margin_query, renamed
from ..calibration.binary.problems import NoValue, Problem
from ..calibration.binary.undefined import at_values, without_value
from .stationarity import margin_problem


def _refuse_bad_point(problem: Problem, eta: Term, score: Term) -> None:
    call, parameters = problem.call, problem.call.with_options(eta=None, t=None, assuming=None).free
    for name, given, inside, wanted in (
        ("eta", eta, app("and", app("<=", 0, eta), app("<=", eta, 1)), "be a probability, from 0 to 1"),
        (
            "t",
            score,
            app("<=", app("abs", score), call.option("scores") or app("abs", score)),
            "lie within scores=",
        ),
    ):
        if given == Var(name) and name in parameters:
            cause = f"regret is a function of {name}, so no parameter can have that name"
            raise InputError(cause, call.place, "Rename the parameter.")
        if succeeds(prove, problem.context.under(app("not", inside))):
            raise InputError(f"{name}= must {wanted}, not {given}", given.place)


def _exact(goal: Goal, law: Step, value: Term) -> Step:
    def show(claim: Term) -> Step:
        known = specialised(law, context_of(claim)[0], shown)
        return by("rewriting", claim, known, equations=[body_of(law).children])

    return by_definition(goal.equals(value), "regret", show)


def _without_value(call: Call, least: Call, found: NoValue) -> Step:
    problem, values = Problem.about(call), dict.fromkeys(dict(call.options)["t"].free, ZERO) | found.values

    def show(closed: Problem) -> Step:
        source = Problem(
            Sequent(),
            renamed(closed.call, "min_risk", closed.call.option("eta")).with_options(eta=None, t=None),
        )
        missing = unfolding(without_value(source, found), "min_risk")
        query = missing.claim.children[0]
        return by_definition(
            app("undefined", closed.call),
            "regret",
            lambda claim: derive("undefined_query", claim, missing, query=query),
        )

    return at_values(problem, values, show).explained(
        without_value(Problem.about(least), found).why, undefined_at=values
    )


def regret(goal: Goal) -> Findings:
    call, given = goal.call, dict(goal.call.options)
    eta, score = given["eta"], given["t"]
    _refuse_bad_point(Problem.about(call), eta, score)
    least = Call("min_risk", call.args, call.options).with_options(eta=None, t=None, at=eta)
    if (assumed := call.option("assuming")) and not assumed.free <= least.with_options(assuming=None).free:
        kept = [part for part in conjuncts(assumed) if part.free.isdisjoint(score.free)]
        least = least.with_options(assuming=all_of(kept) if kept else None)
    if not is_margin_query(least):
        margin_problem(call)
    yield from (source := goal.about(least)).pursue()
    risk, facts = Problem(Problem.about(call).context, least).setting.risk(eta)(score), source.facts
    facts = [unfolding(fact, "min_risk") for fact in facts]
    if source.value is not None:
        plain = risk - source.value
        shorter = plain if first_choice(plain) and plain.free else printed(plain, Problem.about(call).context)
        for value in dict.fromkeys((min(shorter, plain, key=size), plain)):
            with contextlib.suppress(Rejected):
                why = f"the score {score} has the risk {risk}, and the least risk is {source.value}"
                yield _exact(goal, facts[0], value).explained(why)
                return
    elif len(facts) == 2 and not call.free:
        width = width_of(Problem(Sequent(), least))
        for op, end in zip(
            (">=", "<="), interval(unfolded(call, "regret"), [f.claim for f in facts]), strict=True
        ):
            claim = app(op, call, decimal(number(literal(end)), width, up=op == "<="))
            yield by_definition(claim, "regret", lambda other: concluded(other, *facts))
    else:
        yield "no closed form was proved for the least risk; with numbers, eta= and t= enclose a regret"
        try:
            closed_form(Problem(Problem.about(least).context, least))
        except NoValue as found:
            yield _without_value(call, least, found)
