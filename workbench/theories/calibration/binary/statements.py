"""Methods for quantified statements about binary losses."""

from workbench.checker.errors import require
from workbench.checker.rewriting import rewritten
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.statements import conjuncts
from workbench.checker.steps import Step, derive
from workbench.checker.terms import FALSE, REALS, TRUE, App, Call, Term, subterms
from workbench.prover.contexts import context_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.totality import by_totality

from .margins import RISK_QUERIES, is_margin_query

_QUERIES = (*RISK_QUERIES, "convex", "discrepancy")


def _open_queries(statement: Term) -> list[Call]:
    calls = (node for node in subterms(statement) if isinstance(node, Call) and node.name in _QUERIES)
    return list(dict.fromkeys(call for call in calls if call.free and is_margin_query(call)))


def _outer_context(statement: Term) -> Sequent:
    """That of the leading universal quantifiers, together."""
    context, body = context_of(statement)
    inner = _outer_context(body) if context.variables else Sequent()
    return Sequent((*context.variables, *inner.variables), (*context.conditions, *inner.conditions))


def _narrowed(context: Sequent, call: Call) -> Sequent:
    """The statement's conditions on the variables of one query."""
    require(call.free.issubset(context.names), "an inner quantifier binds a variable of the query")
    plain = (
        part for part in conjuncts(*context.conditions) if part.free <= call.free and not has_query(part)
    )
    return Sequent(tuple((name, REALS) for name in context.names if name in call.free), tuple(plain))


def under_conditions(goal: Goal) -> Findings:
    """Solve each query only where the statement's conditions hold: elsewhere it may be hard, or undefined."""
    if not (calls := _open_queries(goal.term)):
        return
    from .closed_forms import closed_form
    from .problems import Problem

    context = _outer_context(goal.term)
    problems = [Problem(_narrowed(context, call), call) for call in calls]
    if all(
        set(p.context.conditions) <= set(conjuncts(*Problem.about(p.call).context.conditions))
        for p in problems
    ):
        return
    facts = {step.claim: step for step in map(closed_form, problems)}
    if step := (yield from goal.decide(simpler := rewritten(goal.term, facts))):
        claim = goal.equals(TRUE if step.claim == simpler else FALSE)
        yield derive("substitution", claim, *facts.values(), step, facts=list(facts))


def by_bounding_excess(goal: Goal) -> Findings:
    """A bound on excess is one on psi, which often has a closed form when its inverse has none."""
    context, body = context_of(goal.term)
    match body:
        case App("<=" | ">=" as op, (Call("excess") as call, bound)) if call in _open_queries(body):
            from .closed_forms import closed_form
            from .envelopes import excess_against
            from .problems import Problem

            problem = Problem(context, call)
            yield excess_against(problem, op, bound, closed_form(problem.as_function("psi")))


def by_floors(goal: Goal) -> Findings:
    def show(context: Sequent, call: Call) -> Step:
        from .totality import with_a_value

        return with_a_value(context, call)

    yield by_totality(goal.term, (*RISK_QUERIES, "convex"), show)
