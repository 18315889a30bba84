"""Queries inside a statement or an optimum, each with the conditions under which it stands."""

import contextlib
from collections.abc import Iterator

from workbench.checker.errors import Rejected, require
from workbench.checker.rewriting import rewritten
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.statements import conjuncts, denied
from workbench.checker.steps import Step, derive
from workbench.checker.terms import (
    INTEGERS,
    REALS,
    TRUE,
    App,
    Binder,
    Term,
    Var,
    app,
    is_op,
)
from workbench.prover.contexts import without_variable

from .answers import evaluated
from .cases import Split, holds
from .methods import QUERIES, kind_of
from .plans import Plan, planned

_PLAIN_FACTS = ((">", 0), (">=", 0), ("<", 0), (">", 1), (">=", 1), ("<", 1), ("<=", 1))


def occurrences(term: Term, context: Sequent) -> Iterator[tuple[Term, Sequent]]:
    """Each outermost query of this subject, with all that is known where it stands."""
    match term:
        case _ if kind_of(term) in QUERIES:
            yield term, context
        case Binder(kind) if kind != "->":
            yield from _within(term, context)
        case App("implies" | "and", parts):
            for position, part in enumerate(parts):
                yield from occurrences(part, context.assuming(*parts[:position]))
        case App("if", (test, chosen, other)):
            for part, known in ((test, TRUE), (chosen, test), (other, denied(test))):
                yield from occurrences(part, context.assuming(known))
        case App():
            yield from (found for part in term.args for found in occurrences(part, context))


def _within(scope: Binder, context: Sequent) -> Iterator[tuple[Term, Sequent]]:

    for name, domain in scope.variables:
        context = without_variable(context, name)
        plain = domain if is_op(domain, "R", "Z", "N") else INTEGERS if is_op(domain, "range") else REALS
        ends = zip((">=", "<="), domain.children, strict=True) if is_op(domain, "range") else ()
        context = context.declaring(name, plain)[0].assuming(*(app(op, Var(name), end) for op, end in ends))
    for part in (*scope.conditions, scope.body):
        yield from occurrences(part, context)
        context = context.assuming(part)


def _own_context(query: Term, known: Sequent) -> Sequent:
    """A query's value may speak only of its own variables, so conditions on others give way to signs."""

    stated = [part for part in conjuncts(*known.conditions) if not has_query(part)]
    variables = tuple(declared for declared in known.variables if declared[0] in query.free)
    own = Sequent(variables, tuple(part for part in stated if part.free and part.free <= query.free))
    tied = frozenset().union(*(part.free for part in stated if part not in own.conditions))
    for fact in (app(op, Var(name), n) for name in own.names if name in tied for op, n in _PLAIN_FACTS):
        with contextlib.suppress(Split, Rejected):
            if holds(Sequent(known.variables, tuple(stated)), fact):
                with contextlib.suppress(Split):
                    if holds(own, fact):
                        continue
                own = own.assuming(fact)
    return own


def values_of(found: Iterator[tuple[Term, Sequent]]) -> dict[Term, Step]:

    steps = (evaluated(_own_context(query, known), query) for query, known in dict(found).items())
    return {step.claim: step for step in steps}


def of_optimum(context: Sequent, query: Binder) -> Plan:
    """An optimum of a term that holds queries."""

    facts = values_of(_within(query, context))
    plain = Sequent.of(rewritten(context.under(app("==", query, 0)), facts)).body.children[0]
    require(not any(map(has_query, plain.children)), "the optimum holds other queries")
    plan = planned(context, plain)
    claim = context.under(app("==", query, plan.value))
    return Plan(
        plan.value,
        plan.why,
        lambda: derive("substitution", claim, *facts.values(), plan.proof(), facts=list(facts)),
    )
