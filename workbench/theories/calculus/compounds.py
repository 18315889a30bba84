"""The value of a term that is built from queries, or of a query that is defined by others."""

import functools
import itertools
from collections.abc import Callable

from workbench.checker.definedness import defined
from workbench.checker.errors import require
from workbench.checker.evaluate import literal, value
from workbench.checker.rewriting import rewritten
from workbench.checker.rules.theories import unfolded
from workbench.checker.sequents import Sequent, sequent_of
from workbench.checker.sorts import has_query, sort_of
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, App, Call, Num, Term, app, is_op, subterms
from workbench.prover.assembly import body_of, linked
from workbench.prover.citing import by_definition, function

from .cases import INFINITIES, holds, tidied
from .gamma import is_classical, of_gamma
from .methods import MEANS, NUMBERS, kind_of
from .plans import NoValue, Plan, by, opened, planned, shown


def _of_finite_sum(context: Sequent, total: Term) -> Plan:
    from workbench.prover.integers import closed_forms, lemmas, proofs

    found = closed_forms.closed(total, sequent_of(context.under(app("==", total, total))))
    claim = context.under(app("==", total, found))
    proof = functools.cache(lambda: proofs.proved(claim, lemmas.library()))
    return Plan(found, "the sum telescopes, or meets a recurrence that the closed form meets too", proof)


class Resolution:
    """A term with a branch for each `if` and a value for each query that it reads, and their plans."""

    def __init__(self, context: Sequent, term: Term) -> None:
        self.context, self.plans = context, dict[Term, Plan]()
        self.term = self._walk(term)

    def _walk(self, term: Term) -> Term:
        if (
            kind_of(term) in NUMBERS
            or (kind_of(term) == "sum" and term.free)
            or is_classical(term, self.context)
        ):
            self.plans[term] = planned(self.context, term)
            return self.plans[term].value
        if is_op(term, "if"):
            test, chosen, other = term.children
            return self._walk(chosen if holds(self.context, self._walk(test)) else other)
        return term.map(self._walk) if isinstance(term, App) else term

    @property
    def why(self) -> str:
        if len(self.plans) == 1:
            return next(iter(self.plans.values())).why
        return "; ".join(
            dict.fromkeys(f"{plan.why}, which gives {plan.value}" for plan in self.plans.values())
        )

    def rewriting(self, claim: Term) -> Step:
        equations = [(query, plan.value) for query, plan in self.plans.items()]
        known = (plan.proof().as_routine() for plan in self.plans.values())
        return by("rewriting", claim, *known, equations=equations) if equations else shown(claim)

    def lack(self, claim: Term) -> Step:
        """That the term is undefined, once its queries have their values."""
        facts = [plan.proof() for query, plan in self.plans.items() if has_query(query)]
        plain = by("undefined_term", rewritten(claim, [fact.claim for fact in facts]))
        return (
            by("substitution", claim, *facts, plain, facts=[fact.claim for fact in facts]) if facts else plain
        )


def _by_meaning(term: Term, claim: Term, proof: Callable[[Term], Step]) -> Step:
    return by_definition(claim, term.name, proof) if isinstance(term, Call) else proof(claim)


def _inheriting(term: Term, meaning: Term, lack: NoValue) -> NoValue:
    def passed_on(claim: Term) -> Step:
        return (
            lack.proof()
            if meaning == lack.query
            else by("undefined_query", claim, lack.proof(), query=lack.query)
        )

    hint = '; for one side alone, write side="left" or side="right"' * (kind_of(term) == "two_sided_limit")
    return NoValue(term, lack.why + hint, lambda: _by_meaning(term, app("undefined", term), passed_on))


def _envelopes(context: Sequent, term: Term) -> list[Term]:
    """Terms that do not oscillate. Each summand has its own, since amplitudes must not cancel."""
    if term.free <= set(context.names):
        return [term]
    if is_op(term, "sin", "cos"):
        return [ONE]
    match term:
        case App("^", (base, exponent)) if base.free <= set(context.names):
            signs = (sign for sign in (1, -1) if not holds(context, app("<=", sign * base, 0)))
            return [term if sign == 1 else (-base) ** exponent for sign in signs] or [term]
    parts = [_envelopes(context, child) for child in term.children]
    if all(each == [child] for each, child in zip(parts, term.children, strict=True)):
        return [term]
    match term:
        case App("+" | "neg" | "abs" | "min" | "max" | "if" as op):
            return [each for part in parts[op == "if" :] for each in part]
        case App("*"):
            return [term.rebuilt(factors) for factors in itertools.product(*parts)]
        case App("/", (_, divisor)) if parts[1] == [divisor] or is_op(divisor, "^"):
            return [term.rebuilt(pair) for pair in itertools.product(*parts)]
        case App("^", (_, Num(power))) if power > 0:
            return [each**power for each in parts[0]]
    is_bounded = all(each.free <= set(context.names) for part in parts for each in part)
    return [
        ONE if is_bounded or sort_of(term) == "truth" else term.rebuilt(app("+", *part) for part in parts)
    ]


def require_absolute(context: Sequent, mean: Term) -> None:
    """An expectation must converge absolutely, which only a function that oscillates can fail to do."""
    if kind_of(mean) not in ("poisson_mean", "uniform_mean", "normal_mean"):
        return
    name, formula = opened(mean.children[0], context)
    if (sizes := _envelopes(context, formula)) != [formula]:
        means = (mean.rebuilt((function(name, size), *mean.children[1:])) for size in dict.fromkeys(sizes))
        is_finite = all(OO not in subterms(planned(context, each).value) for each in means)
        require(is_finite, "the expectation may not converge absolutely")


def of_term(context: Sequent, term: Term) -> Plan:
    if is_classical(term, context):
        return of_gamma(context, term)
    if kind_of(term) == "sum":
        return _of_finite_sum(context, term)
    require(kind_of(term) in ("", *NUMBERS, "one_sided_derivative"), "this is no query of calculus")
    require_absolute(context, term)
    meaning = unfolded(term, term.name, dict(context.variables)) if isinstance(term, Call) else term
    try:
        found = Resolution(context, meaning)
    except NoValue as lack:
        raise _inheriting(term, meaning, lack) from None
    require(not has_query(found.term), "the term holds other queries too")
    why = found.why or (
        "add up the values, each times its probability" if kind_of(term) in MEANS else "by arithmetic"
    )
    if kind_of(term) in ("derivative", "two_sided_limit"):
        right, left = found.plans.values()
        noun = "the slope is" if kind_of(term) == "derivative" else "it tends to"
        is_plain = kind_of(term) != "derivative" and left.why == right.why
        why = (
            right.why
            if is_plain and left.value == right.value
            else f"{noun} {left.value} on the left and {right.value} on the right"
        )
    if not holds(context, defined(found.term)):
        why = (
            why
            if len(found.plans) == 2
            else f"{found.term} has no value"
            if found.plans
            else "a term has no value, or a parameter is out of range"
        )
        raise NoValue(term, why, lambda: _by_meaning(term, app("undefined", term), found.lack))
    is_endless = OO in subterms(found.term) and not found.term.free
    result = literal(value(found.term)) if is_endless else tidied(found.term, context)
    require(result in INFINITIES or OO not in subterms(result), "oo stands beside a variable")
    claim = context.under(app("==", term, result))
    return Plan(result, why, functools.cache(lambda: _by_meaning(term, claim, found.rewriting)))


def simplified_further(context: Sequent, plan: Plan) -> Plan:
    """With the classical values of gamma written out."""
    if not any(is_classical(node, context) for node in subterms(plan.value)):
        return plan
    further = planned(context, plan.value)

    def proof() -> Step:
        step = plan.proof()
        return linked(
            context, app("==", body_of(step).children[0], further.value), shown, step, further.proof()
        )

    return Plan(further.value, plan.why, functools.cache(proof))
