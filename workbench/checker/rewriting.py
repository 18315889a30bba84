"""Put the proved value of a query in its place."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from .definedness import may_hide
from .errors import Rejected, require
from .sorts import is_query, sort_of
from .statements import all_of, conjuncts, form, memberships, universal_parts
from .terms import FALSE, REALS, TRUE, App, Binder, Call, Scope, Term, app, is_op, subterms


@dataclass(frozen=True)
class Equality:
    """The query has this value wherever the guards hold."""

    query: Term
    value: Term
    guards: tuple[Term, ...]


def equality(fact: Term) -> Equality:
    variables, conditions, body = universal_parts(fact)
    query: Term
    match body:
        case App("==" | "iff", (query, result)) if is_query(query):
            pass
        case App("not", (Call() as query,)):
            result = FALSE
        case Call():
            query, result = body, TRUE
        case _:
            raise Rejected("the fact gives no query a value")
    require(query.free == {name for name, _ in variables}, "the fact must bind just the query's variables")
    return Equality(query, result, tuple(conjuncts(*memberships(variables), *conditions)))


def _known_in(scope: Scope, outer: frozenset[Term]) -> frozenset[Term]:
    declared = scope.variables if scope.kind != "->" else ()  # a function may be applied to anything
    real = [(name, REALS) for name, domain in declared if is_op(domain, "Z", "N", "range")]
    closed = [(name, domain) for name, domain in declared if not domain.free]
    return frozenset(fact for fact in outer if fact.free.isdisjoint(scope.names)).union(
        memberships([*real, *closed])
    )


def rewritten(statement: Term, facts: Iterable[Term]) -> Term:
    """If the result is true, or false, then so is the statement.

    Outside its guards a query becomes `1/0`, which can make neither.
    """
    known = {found.query: found for found in map(equality, facts)}

    def walk(term: Term, context: frozenset[Term], strict: bool) -> Term:
        if (found := known.get(term)) and (strict or not may_hide(found.value)):
            if not (open_guards := [guard for guard in found.guards if guard not in context]):
                return found.value
            if strict:
                nothing = form("1/0 > 0" if sort_of(term) == "truth" else "1/0")
                return app("if", all_of(open_guards), found.value, nothing)
        if is_op(term, "undefined") and any(may_hide(node) for node in subterms(term) if node in known):
            return term
        # A class, a query and `undefined` can turn an undefined part into an answer.
        strict = strict and isinstance(term, App | Binder) and not is_op(term, "undefined")
        if not isinstance(term, Scope):
            return term.map(lambda child: walk(child, context, strict))
        inner = _known_in(term, context)
        head = replace(term, body=TRUE).map(lambda child: walk(child, frozenset(), strict))
        body = walk(term.body, inner.union(conjuncts(*term.conditions)), strict)
        return head.rebuilt((*head.children[:-1], body))

    return walk(statement, frozenset(), True)
