"""The door to SymPy: terms in and out, node by node. No text is ever handed to it."""

import contextlib
import itertools
import re
import sys
import traceback
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from types import FrameType
from typing import Any

import sympy

from .. import clock
from ..checker.arithmetic.balls import has_nonreal_root, root_ball
from ..checker.errors import Undecided
from ..checker.operators import FUNCTIONS
from ..checker.terms import (
    FALSE,
    OO,
    PI,
    REALS,
    TRUE,
    App,
    Binder,
    E,
    Num,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
)
from ..reading.errors import InputError
from ..reading.parser import parse

Expression = Any
_CALLS_BETWEEN_CHECKS = 20_000

_SAME_NAME = (
    *("exp", "log", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"),
    *("asinh", "acosh", "atanh", "erf", "erfc", "floor", "sign", "binomial", "factorial", "gamma"),
)
_HEADS = {name: getattr(sympy, name) for name in _SAME_NAME} | {
    **{"+": sympy.Add, "*": sympy.Mul, "^": sympy.Pow, "%": sympy.Mod, "tuple": sympy.Tuple},
    **{"abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max, "ceil": sympy.ceiling},
    **{"<": sympy.Lt, "<=": sympy.Le, "==": sympy.Eq, "!=": sympy.Ne, ">=": sympy.Ge, ">": sympy.Gt},
    **{"and": sympy.And, "or": sympy.Or, "not": sympy.Not, "implies": sympy.Implies},
    **{"iff": sympy.Equivalent, "set": sympy.FiniteSet},
}
_OPERATORS = {head: op for op, head in _HEADS.items()}
_CONSTANTS = {PI: sympy.pi, E: sympy.E, OO: sympy.oo, -OO: -sympy.oo, TRUE: sympy.true, FALSE: sympy.false}
_NAMED = {constant: term for term, constant in _CONSTANTS.items()}


@contextlib.contextmanager
def heeding_the_clock() -> Iterator[None]:
    """SymPy never looks at a deadline, so look for it, every so many calls of a function."""
    calls, before = itertools.count(1), sys.gettrace()

    def on_call(frame: FrameType, *_: object) -> None:
        if not next(calls) % _CALLS_BETWEEN_CHECKS:
            files = (caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame))
            if not any("importlib._bootstrap" in name for name in files):  # never leave a module half made
                clock.check()

    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(before)


def _sauer(size: Expression, dimension: Expression) -> Expression:
    i = sympy.Dummy("i", integer=True)
    total = sympy.Sum(sympy.binomial(size, i), (i, 0, dimension))
    return total.doit() if dimension.is_Integer else total


_DERIVED = {
    "neg": lambda u: -u,
    "/": lambda top, bottom: top / bottom,
    "sqrt": sympy.sqrt,
    "log2": lambda u: sympy.log(u) / sympy.log(2),
    "clip": lambda u, low, high: sympy.Min(sympy.Max(u, low), high),
    "if": lambda condition, chosen, other: sympy.Piecewise((chosen, condition), (other, True)),
    "list": sympy.Tuple,
    "sauer": _sauer,
}


def to_sympy(term: Term, symbols: Mapping[str, Expression] | None = None) -> Expression:
    """Variables become plain symbols, or whatever `symbols` gives for their names."""
    symbols = symbols or {}
    match term:
        case Num(value):
            return sympy.Rational(value.numerator, value.denominator)
        case Var(name):
            return symbols[name] if name in symbols else sympy.Symbol(name)
        case _ if term in _CONSTANTS:
            return _CONSTANTS[term]
        case App("root", (Binder(body=polynomial), _)) if has_nonreal_root(term):
            # SymPy counts the roots that are not real in another order.
            centre = complex(root_ball(term).mid())
            return min(
                sympy.Poly(to_sympy(polynomial)).all_roots(), key=lambda root: abs(complex(root) - centre)
            )
        case App("root", (Binder(body=polynomial), Num(index))):
            return sympy.CRootOf(sympy.Poly(to_sympy(polynomial)).sqf_part(), int(index))
        case App(op, args) if head := _HEADS.get(op) or _DERIVED.get(op):
            return head(*(to_sympy(arg, symbols) for arg in args))
        case Binder("sum", ((name, domain),), (), body) if is_op(domain, "range"):
            index = sympy.Symbol(name, integer=True)
            low, high = (to_sympy(end, symbols) for end in domain.children)
            return sympy.Sum(to_sympy(body, {**symbols, name: index}), (index, low, high))
    raise Undecided(f"{str(term)[:80]} has no SymPy form")


def _product(expression: Expression) -> Term:
    if expression.could_extract_minus_sign() and expression.as_coeff_Mul()[0].is_negative:
        return -from_sympy(-expression)
    top, bottom = sympy.fraction(expression, exact=False)
    if bottom != 1 and not bottom.has(sympy.exp):
        return from_sympy(top) / from_sympy(bottom)
    return app("*", *map(from_sympy, expression.as_ordered_factors()))


def _power(base: Expression, exponent: Expression) -> Term:
    if exponent.is_Rational and exponent < 0:
        return 1 / _power(base, -exponent)
    if exponent == sympy.S.Half:
        return app("sqrt", from_sympy(base))
    return from_sympy(base) if exponent == 1 else from_sympy(base) ** from_sympy(exponent)


def name_of(symbol: Expression) -> str:
    """A symbol's own name, unless the language would read that as anything but one variable."""
    name: str = symbol.name
    with contextlib.suppress(InputError):
        if parse(name) == Var(name) and name not in {*FUNCTIONS, "sum"} - {"gamma"}:
            return name
    plain = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", name)).strip("_")
    return f"{plain}_" if plain.isidentifier() else f"v_{plain}_"


def _is_count(length: Expression) -> bool:
    """Whether it is not negative while the free symbols lie in N, as they do at the end of a range."""
    rounded = (part.free_symbols for part in length.atoms(sympy.floor, sympy.ceiling))
    counts = (s for s in length.free_symbols.difference(*rounded) if not s.is_integer)
    return bool(
        length.xreplace({s: sympy.Dummy(integer=True, nonnegative=True) for s in counts}).is_nonnegative
    )


def _sum(summand: Expression, index: Expression, low: Expression, high: Expression) -> Term:
    """SymPy's sum from a to b < a is minus the sum from b + 1 to a - 1."""
    others = (summand.free_symbols - {index}) | low.free_symbols | high.free_symbols
    if not all(end.is_infinite or end.is_integer or not end.is_number for end in (low, high)):
        raise Undecided(f"the ends of a sum must be whole numbers, not {low} and {high}")
    rises = (high - low + 1).is_extended_nonnegative or _is_count(high - low + 1)
    facts = {"nonnegative": True} if rises and low.is_nonnegative else {}
    own = sympy.Symbol(fresh(name_of(index), map(name_of, others)), integer=True, **facts)
    with sympy.evaluate(False):
        summand = summand.xreplace({index: own})
    body = from_sympy(summand)
    forward, backward = (
        Binder("sum", ((own.name, app("range", *map(from_sympy, ends))),), (), body)
        for ends in ((low, high), (high + 1, low - 1))
    )
    if rises:
        return forward
    if (high - low + 1).is_extended_negative:
        return -backward
    return app("if", app(">=", from_sympy(high), from_sympy(low - 1)), forward, -backward)


def from_sympy(expression: Expression) -> Term:
    """The term for an expression. A Float keeps its exact binary value."""
    if expression in _NAMED:
        return _NAMED[expression]
    if expression.is_Rational:
        return Num(Fraction(expression.p, expression.q))
    if expression.is_Float:
        return from_sympy(sympy.Rational(expression))
    if expression.is_Symbol:
        return Var(name_of(expression))
    if expression.is_Add:
        parts = expression.as_ordered_terms()
        lead = next((part for part in parts if not part.could_extract_minus_sign()), parts[0])
        return app("+", *map(from_sympy, (lead, *(part for part in parts if part is not lead))))
    if expression.is_Mul:
        return _product(expression)
    if expression.is_Pow:
        return _power(*expression.args)
    if isinstance(expression, sympy.Piecewise) and expression.args[-1].cond == sympy.true:
        term = from_sympy(expression.args[-1].expr)
        for chosen, condition in reversed(expression.args[:-1]):
            term = app("if", from_sympy(condition), from_sympy(chosen), term)
        return term
    if isinstance(expression, sympy.CRootOf) and expression.is_real:
        polynomial = substitute(from_sympy(expression.expr), {name_of(expression.poly.gen): Var("x")})
        return app("root", Binder("->", (("x", REALS),), (), polynomial), expression.index)
    if isinstance(expression, sympy.Sum):
        *inner, outer = expression.limits
        return _sum(sympy.Sum(expression.function, *inner) if inner else expression.function, *outer)
    if isinstance(expression, sympy.Equivalent):
        pairs = itertools.pairwise(map(from_sympy, expression.args))
        return app("and", *(app("iff", *pair) for pair in pairs))
    if expression.func in _OPERATORS:
        return app(_OPERATORS[expression.func], *map(from_sympy, expression.args))
    raise Undecided(f"SymPy's {str(expression)[:80]} has no counterpart in the language")


def as_polynomial(term: Term) -> Term | None:
    """A polynomial in its variables, with binomials expanded, over one denominator."""
    with contextlib.suppress(Undecided, sympy.polys.polyerrors.BasePolynomialError):
        if (expression := sympy.expand_func(to_sympy(term))).is_Rational:
            return from_sympy(expression)
        polynomial = sympy.poly(expression)
        if all(generator.is_Symbol for generator in polynomial.gens):
            scale, top = polynomial.clear_denoms()
            return from_sympy(top.as_expr()) if scale == 1 else from_sympy(top.as_expr()) / int(scale)
    return None


def solutions(zeros: Sequence[Term], names: Sequence[str]) -> list[dict[str, Term]]:
    """The isolated values of these variables at which SymPy finds that all the terms vanish."""
    unknowns = [sympy.Symbol(name) for name in names]
    with heeding_the_clock():
        found = sympy.solve(list(map(to_sympy, zeros)), unknowns, dict=True, check=False, simplify=False)
    real = (
        each for each in found if len(each) == len(names) and not any(v.has(sympy.I) for v in each.values())
    )
    return [{unknown.name: from_sympy(each[unknown]) for unknown in unknowns} for each in real]
