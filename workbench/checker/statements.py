"""Build statements from connectives and quantifiers, or from the text of a formula, and take them apart.

The formulas are the checker's own, written as Python expressions with `^` for a power. They are never run.
"""

import ast
import functools
import itertools
from collections.abc import Iterable
from dataclasses import replace

from .operators import CONSTANTS, NEGATED, NUMBER_SETS, SHORTHAND
from .terms import FALSE, TRUE, App, Binder, Declaration, Operand, Term, Var, app, is_op, substitute, term_of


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


_OPERATORS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.USub: "neg"},
    **{ast.And: "and", ast.Or: "or", ast.Not: "not", ast.In: "in"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"},
}


def _term(node: ast.AST) -> Term:
    match node:
        case ast.Constant(int(number)):
            return term_of(number)
        case ast.Name(name):
            return app(name) if name in (*CONSTANTS, *NUMBER_SETS) else Var(name)
        case ast.BinOp(left, ast.Sub(), right):
            return _term(left) - _term(right)
        case ast.BinOp(left, op, right):
            return app(_OPERATORS[type(op)], _term(left), _term(right))
        case ast.UnaryOp(op, operand):
            return app(_OPERATORS[type(op)], _term(operand))
        case ast.BoolOp(op, parts):
            return app(_OPERATORS[type(op)], *map(_term, parts))
        case ast.Compare(first, ops, rest):
            links = zip(ops, itertools.pairwise(map(_term, (first, *rest))), strict=True)
            return app("and", *(app(_OPERATORS[type(op)], *sides) for op, sides in links))
        case ast.IfExp(condition, chosen, other):
            return app("if", _term(condition), _term(chosen), _term(other))
        case ast.Call(ast.Name(name), args):
            return app(name, *map(_term, args))
    raise SyntaxError(ast.unparse(node))


@functools.cache
def _template(source: str) -> Term:
    return _term(ast.parse(source.replace("^", "**"), mode="eval").body)


def form(source: str, **holes: Operand) -> Term:
    """The formula with these terms for its variables."""
    return substitute(_template(source), {name: term_of(value) for name, value in holes.items()})


def longhand(term: App) -> Term:
    return form(SHORTHAND[term.op], **dict(zip("uvw", term.args, strict=False)))
