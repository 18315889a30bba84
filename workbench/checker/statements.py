"""Build statements from connectives and quantifiers, and take them apart."""

from collections.abc import Iterable
from dataclasses import replace

from .operators import NEGATED
from .terms import FALSE, TRUE, App, Binder, Declaration, Term, Var, app, is_op


def conjuncts(*terms: Term) -> list[Term]:
    return [part for term in terms for part in (term.children if is_op(term, "and") else (term,))]


def all_of(terms: Iterable[Term]) -> Term:
    return app("and", *dict.fromkeys(part for part in conjuncts(*terms) if part != TRUE))


def any_of(terms: Iterable[Term]) -> Term:
    return app("or", *dict.fromkeys(term for term in terms if term != FALSE))


def negation(term: Term) -> Term:
    return term.children[0] if is_op(term, "not") else app("not", term)


def denied(statement: Term) -> Term:
    """The negation, with `not` moved inward."""
    match statement:
        case App(op, args) if op in NEGATED:
            return app(NEGATED[op], *args)
        case App("and" | "or" as op, args):
            return app("or" if op == "and" else "and", *map(denied, args))
        case App("implies", (condition, conclusion)):
            return app("and", condition, denied(conclusion))
        case Binder("forall" | "exists" as kind):
            return replace(
                statement, kind="exists" if kind == "forall" else "forall", body=denied(statement.body)
            )
    return negation(statement)


def implication(condition: Term, conclusion: Term) -> Term:
    return conclusion if TRUE in (condition, conclusion) else app("implies", condition, conclusion)


def quantified(kind: str, variables: Iterable[Declaration], conditions: Iterable[Term], body: Term) -> Term:
    """`forall` or `exists`; over no variables, the plain implication or conjunction."""
    variables, conditions = tuple(variables), tuple(c for c in conditions if c != TRUE)
    if kind == "forall" and body == TRUE:
        return TRUE
    if variables:
        return Binder(kind, variables, conditions, body)
    return implication(all_of(conditions), body) if kind == "forall" else all_of((*conditions, body))


def forall(variables: Iterable[Declaration], conditions: Iterable[Term], body: Term) -> Term:
    return quantified("forall", variables, conditions, body)


def exists(variables: Iterable[Declaration], conditions: Iterable[Term], body: Term) -> Term:
    return quantified("exists", variables, conditions, body)


def universal_parts(statement: Term) -> tuple[tuple[Declaration, ...], tuple[Term, ...], Term]:
    """The variables, conditions and body of a `forall`; any other statement is its own body."""
    if isinstance(statement, Binder) and statement.kind == "forall":
        return statement.variables, statement.conditions, statement.body
    return (), (), statement


def memberships(variables: Iterable[Declaration]) -> list[Term]:
    return [app("in", Var(name), domain) for name, domain in variables]
