"""Random elementary terms, and an evaluator for them that shares no code with the checker's."""

import functools
import operator
from fractions import Fraction

from flint import arb, ctx, fmpq

from workbench.checker.terms import Num, Var, app
from workbench.reading.conventions import read
from workbench.reading.parser import parse

SMOOTH = ("exp", "exp", "log", "log", "sqrt", "sin", "cos", "atan", "tanh", "cosh", "sinh", "erf", "log2")
RARE = ("abs", "erfc", "asinh", "tan", "asin", "acos", "atanh", "acosh", "floor", "sign")
CONSTANTS = tuple(map(Fraction, ("1", "2", "-1", "1/2", "3", "-2", "1/3", "3/2", "4", "0")))
EXPONENTS = tuple(map(Fraction, ("2", "2", "3", "-1", "1/2", "3/2", "-1/2", "1/3", "-2", "2/3")))


class NoValue(Exception):
    """The term is undefined here, or balls cannot tell."""


def term(text):
    return read(parse(text))


def random_term(rng, depth, names="x"):
    if depth == 0:
        return Var(rng.choice(names)) if rng.random() < 0.65 else Num(rng.choice(CONSTANTS))

    def part():
        return random_term(rng, rng.choice((depth - 1, depth - 1, 0)), names)

    draw = rng.random()
    if draw < 0.5:
        return rng.choice((operator.add, operator.sub, operator.mul, operator.mul, operator.truediv))(
            part(), part()
        )
    if draw < 0.62:
        return part() ** rng.choice(EXPONENTS)
    if draw < 0.66:
        return part() ** part()
    if draw < 0.7:
        return app(rng.choice(("min", "max")), part(), part())
    return app(rng.choice(SMOOTH if draw < 0.94 else RARE), part())


def _power(base, exponent):
    if exponent.is_integer() and 0 < exponent < 10:
        return functools.reduce(operator.mul, [base] * int(exponent.unique_fmpz()))
    if exponent.is_integer() and abs(exponent) < 10**6:
        return base ** int(exponent.unique_fmpz())
    return arb(0) if base.is_zero() and exponent > 0 else (exponent * base.log()).exp()


_OPERATIONS = {
    "+": lambda *parts: sum(parts),
    "*": lambda *parts: functools.reduce(operator.mul, parts),
    "min": lambda *parts: functools.reduce(arb.min, parts),
    "max": lambda *parts: functools.reduce(arb.max, parts),
    "%": lambda top, bottom: top - bottom * (top / bottom).floor(),
    "log2": lambda part: part.log() / arb(2).log(),
    "factorial": lambda part: (part + 1).gamma(),
    **{"/": operator.truediv, "neg": operator.neg, "^": _power, "abs": abs, "sign": arb.sgn},
    **{"pi": arb.pi, "e": arb.const_e},
}


def _ball(node, point):
    if isinstance(node, Num | Var):
        number = node.value if isinstance(node, Num) else point[node.name]
        return arb(fmpq(number.numerator, number.denominator))
    found = (_OPERATIONS.get(node.op) or getattr(arb, node.op))(*(_ball(arg, point) for arg in node.args))
    if not found.is_finite():
        raise NoValue
    return found


def ball_at(node, bits=700, **point):
    """A narrow ball around the value at rational coordinates."""
    before, ctx.prec = ctx.prec, bits
    try:
        return _ball(node, point)
    finally:
        ctx.prec = before


def truth_at(formula, **point):
    """True or False; or None where two sides are too close for balls, so perhaps equal."""
    op, args = formula.op, formula.args
    if op in ("and", "or", "implies"):
        decisive, outcome = op != "and", op == "and"
        for position, arg in enumerate(args):
            found = truth_at(arg, **point)
            found = not found if op == "implies" and position == 0 and found is not None else found
            if found is decisive:
                return decisive
            outcome = None if found is None else outcome
        return outcome
    if op in ("true", "false"):
        return op == "true"
    if op in ("if", "not"):
        found = truth_at(args[0], **point)
        return None if found is None else truth_at(args[2 - found], **point) if op == "if" else not found
    if op == "in":
        return ball_at(args[0], **point).is_integer() or None
    gap = ball_at(args[0] - args[1], **point)
    if gap.contains(0) and not gap.is_zero():
        return None
    sign = "=" if gap.is_zero() else ">" if gap > 0 else "<"
    return sign != "=" if op == "!=" else sign in op
