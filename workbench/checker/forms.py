"""The checker's own formulas, written as Python expressions with `^` for a power. They are never run."""

import ast
import functools
import itertools

from .operators import CONSTANTS, NUMBER_SETS, SHORTHAND
from .terms import App, Operand, Term, Var, app, substitute, term_of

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
