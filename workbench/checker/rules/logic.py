"""Rules for connectives, quantifiers and the values of queries."""

from collections.abc import Iterator

from ..arithmetic.signs import is_complex
from ..definedness import defined
from ..equivalence import same
from ..errors import Rejected, require
from ..evaluate import has_given_domains, holds, unrolled
from ..kleene import truth
from ..operators import COMPARISONS, HOLDS_AT, MIRRORED, QUANTIFIERS
from ..registry import Need, rule, tolerating
from ..rewriting import rewritten
from ..sequents import Sequent, sides
from ..sorts import has_query, is_query, sort_of
from ..statements import all_of, conjuncts, exists, forall, memberships, negation, universal_parts
from ..terms import TRUE, App, Binder, Call, Scope, Term, app, is_op, substitute, subterms
from ..theory import library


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


@rule
@tolerating(anything=True)
def evaluation(claim: Term) -> None:
    require(holds(claim), "the claim evaluates to false")


def _assumed(sequent: Sequent) -> list[Term]:
    """What holds throughout, once it `is_meaningful`: nothing, if a query may leave a condition no value."""
    queries = (node for part in sequent.conditions for node in subterms(part) if is_query(node))
    if not all(isinstance(query, Call) and library().is_total(query) for query in queries):
        return []
    numbers = [(name, over) for name, over in sequent.variables if is_op(over, "R", "Z", "N")]
    return conjuncts(*memberships(numbers), *sequent.conditions)


@rule
@tolerating(anything=True)
def consequence(claim: Term, facts: list[Term]) -> Iterator[Need]:
    """By connectives, and by bounds on queries: from closed facts, or those under the claim's `forall`."""
    if not isinstance(claim, Binder) or claim in facts:
        require(truth(claim, set(facts)) is True, "the facts do not imply the claim")
        yield from facts
        return
    sequent = Sequent.of(claim)
    require(truth(sequent.body, {*facts, *_assumed(sequent)}) is True, "the facts do not imply the claim")
    yield from (sequent.is_meaningful, *map(sequent.under, facts))


@rule
@tolerating(anything=True)
def example(claim: Term, values: list[Term]) -> Iterator[Need]:
    """`exists`, or `not forall`, by one point. Under a `forall`, that may be a formula in its variables."""
    sequent = Sequent.of(claim)
    binder, affirmed = _signed_quantifier(sequent.body)
    require(affirmed == (binder.kind == "exists"), "an example cannot show this")
    allowed, body = instance_of(binder, values)
    parts = (allowed, body if affirmed else negation(body))
    yield from [sequent.under(all_of(parts))] if sequent.variables else map(sequent.under, parts)


@rule
@tolerating(anything=True)
def instance(claim: Term, general: Term, values: list[Term]) -> Iterator[Need]:
    """A case of a universal fact or an implication, which is proved or is one of the claim's conditions."""
    binder, affirmed = (
        (Binder("forall", (), general.children[:1], general.children[1]), True)
        if is_op(general, "implies")
        else _signed_quantifier(general)
    )
    require(affirmed and binder.kind == "forall", "the general fact must be universal")
    allowed, body = instance_of(binder, values)
    variables, conditions, conclusion = ((), (), claim) if claim == body else universal_parts(claim)
    require(conclusion == body, "the claim is not that case of the fact")
    context = Sequent(variables, conditions)
    yield context.is_meaningful if general.free and general in _assumed(context) else general
    yield forall(variables, conditions, allowed)


@rule
@tolerating(anything=True)
def duality(claim: Term) -> Iterator[Need]:
    """`not exists` is `forall not`, and `not forall` is `exists not`."""
    binder, affirmed = _signed_quantifier(claim)
    require(not affirmed, "this rule concludes a negation")
    yield (forall if binder.kind == "exists" else exists)(
        binder.variables, binder.conditions, negation(binder.body)
    )


@rule
@tolerating(anything=True)
def finite_cases(claim: Term) -> Iterator[Need]:
    """A quantifier over finite domains, from its cases; or, under a `forall`, `quantifier iff cases`."""
    match (sequent := Sequent.of(claim)).body:
        case App("iff", (Binder("forall" | "exists") as inner, cases)) if not has_query(claim):
            if has_given_domains(inner) and cases == unrolled(inner):
                yield from (sequent.is_meaningful, sequent.under(defined(inner)))
                return
    binder, affirmed = _signed_quantifier(claim)
    yield unrolled(binder) if affirmed else negation(unrolled(binder))


@rule
@tolerating(anything=True)
def substitution(claim: Term, facts: list[Term]) -> Iterator[Need]:
    """Queries give way to their proved values."""
    yield from facts
    yield rewritten(claim, facts)


@rule
@tolerating(anything=True)
def undefined_term(claim: Term) -> Iterator[Need]:
    yield negation(defined(sides(claim, "undefined")[0]))


def _unguarded(term: Term) -> Iterator[Term]:
    yield term
    if isinstance(term, App):
        for part in term.args[: 1 if term.op in ("and", "or", "implies", "if") else None]:
            yield from _unguarded(part) if term.op != "undefined" else ()


@rule
@tolerating(anything=True)
def undefined_query(claim: Term, query: Term) -> Iterator[Need]:
    """A question has no answer if a query that it must evaluate has none."""
    statement = sides(claim, "undefined")[0]
    variables, conditions, body = universal_parts(statement)
    require(is_query(query) and query in _unguarded(body), "the question need not evaluate the query")
    yield exists(variables, conditions, app("undefined", query))


def replaced_in(term: Term, old: Term, new: Term) -> Term:
    """With `new` for each `old`, wherever no variable of either is bound."""
    if term == old:
        return new
    is_bound = isinstance(term, Scope) and not (old.free | new.free).isdisjoint(term.names)
    if is_bound or is_op(term, "root", "undefined"):  # `true` is equivalent to `1/0 > 0 or true`
        return term
    return term.map(lambda child: replaced_in(child, old, new))


@rule
@tolerating(anything=True)
def rewriting(claim: Term, equations: list[tuple[Term, Term]]) -> Iterator[Need]:
    """Terms give way to equal ones, and statements to equivalent ones."""
    sequent = Sequent.of(claim)
    body = sequent.body
    for old, new in equations:
        require(sort_of(old) == sort_of(new) and sort_of(old) in ("number", "truth"), "the sorts differ")
        yield sequent.under(app("iff" if sort_of(old) == "truth" else "==", old, new))
        body = replaced_in(body, old, new)
    yield sequent.under(body) if body != TRUE else sequent.is_meaningful


def _comparison(statement: Term) -> tuple[str, tuple[Term, ...]]:
    if not (isinstance(statement, App) and statement.op in COMPARISONS and not is_complex(statement)):
        raise Rejected("a comparison of real numbers is needed")
    return statement.op, statement.args


@rule
def chain(claim: Term, links: list[Term]) -> Iterator[Need]:
    """A comparison follows from a chain of them that runs from its left side to its right."""
    sequent = Sequent.of(claim)
    (wanted, (reached, end)), signs = _comparison(sequent.body), {0}
    require(links, "a chain needs a link")
    for link in links:
        op, (left, right) = _comparison(link)
        op, left, right = (op, left, right) if same(left, reached) else (MIRRORED[op], right, left)
        require(same(left, reached), "the chain is broken")
        require(-1 not in {a * b for a in signs for b in HOLDS_AT[op]}, "the chain turns round")
        reached, signs = right, {a or b for a in signs for b in HOLDS_AT[op]}
        yield sequent.under(link)
    require(same(reached, end) and signs.issubset(HOLDS_AT[wanted]), "the chain shows something else")
