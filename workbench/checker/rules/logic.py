"""Rules for connectives, quantifiers and the values of queries."""

from collections.abc import Iterator

from ...language.limits import MAX_ITEMS
from ...language.sorts import is_query
from ...language.statements import all_of, exists, forall, implication, negation, universal_parts
from ...language.terms import QUANTIFIERS, App, Binder, Term, app, is_op, substitute
from ..definedness import defined
from ..errors import Rejected, require
from ..evaluate import assignments, holds, literal
from ..formulas.families import sides
from ..kleene import truth
from ..obligations import Need
from ..registry import rule
from ..rewriting import rewritten


def _signed_quantifier(claim: Term) -> tuple[Binder, bool]:
    """The quantified statement in a claim, and whether the claim affirms it."""
    inner = negation(claim) if is_op(claim, "not") else claim
    if not (isinstance(inner, Binder) and inner.kind in QUANTIFIERS):
        raise Rejected("this rule is about a quantified statement")
    return inner, inner is claim


def instance_of(binder: Binder, values: list[Term]) -> tuple[Term, Term]:
    """That the values meet the domains and conditions; and the body at those values."""
    require(len(values) == len(binder.variables), "there must be one value for each variable")
    chosen: dict[str, Term] = {}
    inside = []
    for (name, domain), value in zip(binder.variables, values, strict=True):
        inside.append(app("in", value, substitute(domain, chosen)))  # a domain sees only earlier variables
        chosen[name] = value
    conditions = [substitute(condition, chosen) for condition in binder.conditions]
    return all_of([*inside, *conditions]), substitute(binder.body, chosen)


def unrolled(binder: Binder) -> Term:
    """A quantifier over finite domains as a conjunction or a disjunction."""
    cases: list[Term] = []
    for values in assignments(binder.variables, {}):
        require(len(cases) < MAX_ITEMS, "there are too many cases")
        chosen = {name: literal(value) for name, value in values.items()}
        condition, body = substitute(all_of(binder.conditions), chosen), substitute(binder.body, chosen)
        cases.append(implication(condition, body) if binder.kind == "forall" else all_of([condition, body]))
    return app("and" if binder.kind == "forall" else "or", *cases)


@rule
def evaluation(claim: Term) -> None:
    require(holds(claim), "the claim evaluates to false")


@rule
def consequence(claim: Term, facts: list[Term]) -> Iterator[Need]:
    """By connectives, and by bounds on queries."""
    require(truth(claim, set(facts)) is True, "the facts do not imply the claim")
    yield from facts


@rule
def example(claim: Term, values: list[Term]) -> Iterator[Need]:
    """`exists`, or `not forall`, by one point."""
    binder, affirmed = _signed_quantifier(claim)
    require(affirmed == (binder.kind == "exists"), "an example cannot show this")
    allowed, body = instance_of(binder, values)
    yield allowed
    yield body if affirmed else negation(body)


@rule
def instance(claim: Term, general: Term, values: list[Term]) -> Iterator[Need]:
    """A case of a universal fact, for all values of the claim's own variables."""
    binder, affirmed = _signed_quantifier(general)
    require(affirmed and binder.kind == "forall", "the general fact must be universal")
    allowed, body = instance_of(binder, values)
    variables, conditions, conclusion = ((), (), claim) if claim == body else universal_parts(claim)
    require(conclusion == body, "the claim is not that case of the fact")
    yield general
    yield forall(variables, conditions, allowed)


@rule
def duality(claim: Term) -> Iterator[Need]:
    """`not exists` is `forall not`, and `not forall` is `exists not`."""
    binder, affirmed = _signed_quantifier(claim)
    require(not affirmed, "this rule concludes a negation")
    yield (forall if binder.kind == "exists" else exists)(
        binder.variables, binder.conditions, negation(binder.body)
    )


@rule
def finite_cases(claim: Term) -> Iterator[Need]:
    binder, affirmed = _signed_quantifier(claim)
    yield unrolled(binder) if affirmed else negation(unrolled(binder))


@rule
def substitution(claim: Term, facts: list[Term]) -> Iterator[Need]:
    """Queries give way to their proved values."""
    yield from facts
    yield rewritten(claim, facts)


@rule
def undefined_term(claim: Term) -> Iterator[Need]:
    yield negation(defined(sides(claim, "undefined")[0]))


def _unguarded(term: Term) -> Iterator[Term]:
    yield term
    if isinstance(term, App):
        for part in term.args[: 1 if term.op in ("and", "or", "implies", "if") else None]:
            yield from _unguarded(part) if term.op != "undefined" else ()


@rule
def undefined_query(claim: Term, query: Term) -> Iterator[Need]:
    """A question has no answer if a query that it must evaluate has none."""
    statement = sides(claim, "undefined")[0]
    variables, conditions, body = universal_parts(statement)
    require(is_query(query) and query in _unguarded(body), "the question need not evaluate the query")
    yield exists(variables, conditions, app("undefined", query))
