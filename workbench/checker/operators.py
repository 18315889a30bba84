"""The one table of operators. Whatever evaluates, differentiates or bounds a function reads it here."""

from collections.abc import Mapping
from dataclasses import dataclass, field

COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")
HOLDS_AT = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
NEGATED = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}
CONNECTIVES = ("and", "or", "not", "implies", "iff")
CONSTANTS = ("pi", "e", "oo", "true", "false")
NUMBER_SETS = ("R", "Z", "N", "C")
QUANTIFIERS = ("forall", "exists")
# The operation that joins the terms of each loop.
LOOPS = {
    **{"forall": "and", "all": "and", "exists": "or", "any": "or"},
    **{"sum": "+", "prod": "*", "min": "min", "max": "max", "list": "list"},
}


@dataclass(frozen=True)
class Function:
    """A function of one number u. Each text is a formula for `forms.form`, or is empty."""

    domain: str = ""
    outside: str = "{} outside its domain"
    slope: str = ""  # its derivative, wherever this has a value
    facts: str = ""  # what is true of its value w
    definition: str = ""  # by other functions, wherever it has a value
    far_out: str = ""  # its value for u > 0, for some theta in [0, 1]
    values: Mapping[int, int] = field(default_factory=dict)
    monotone: bool = True
    transcendental: bool = True


_ODD = "(w == 0 if u == 0 else 0 < w < {0} if u > 0 else {0} < w < 0)"
_LOGARITHM = "the logarithm of a number that is not positive"

UNARY = {
    "exp": Function(
        slope="exp(u)",
        facts="w > 0 and w >= 1 + u and (w == 1 if u == 0 else w > 1 + u) and (u >= 0 or w < 1)",
        values={0: 1},
    ),
    "log": Function(
        domain="u > 0",
        outside=_LOGARITHM,
        slope="1/u",
        facts="w <= u - 1 and (w == 0 if u == 1 else w < u - 1 and w*u > u - 1) and (u <= 1 or w > 0)",
        values={1: 0},
    ),
    "log2": Function("u > 0", _LOGARITHM, slope="1/(u*log(2))", definition="log(u)/log(2)", values={1: 0}),
    "sin": Function(
        slope="cos(u)",
        facts="-1 <= w <= 1 and (w == 0 if u == 0 else -u < w < u if u > 0 else u < w < -u)",
        far_out="2*theta - 1",
        values={0: 0},
        monotone=False,
    ),
    "cos": Function(
        slope="-sin(u)", facts="-1 <= w <= 1", far_out="2*theta - 1", values={0: 1}, monotone=False
    ),
    "tan": Function(
        "cos(u) != 0",
        "tan at a pole",
        "1/cos(u)^2",
        definition="sin(u)/cos(u)",
        values={0: 0},
        monotone=False,
    ),
    "asin": Function("-1 <= u <= 1", slope="1/sqrt(1 - u^2)", facts="-pi <= 2*w <= pi", values={0: 0}),
    "acos": Function("-1 <= u <= 1", slope="-1/sqrt(1 - u^2)", definition="pi/2 - asin(u)", values={1: 0}),
    "atan": Function(
        slope="1/(1 + u^2)",
        facts="-pi < 2*w < pi and " + _ODD.format("u"),
        far_out="pi/2 - atan(1/u)",
        values={0: 0},
    ),
    "sinh": Function(slope="cosh(u)", definition="(exp(u) - exp(-u))/2", values={0: 0}),
    "cosh": Function(
        slope="sinh(u)", facts="w >= 1", definition="(exp(u) + exp(-u))/2", values={0: 1}, monotone=False
    ),
    "tanh": Function(
        slope="1/cosh(u)^2",
        facts="-1 < w < 1 and " + _ODD.format("u"),
        definition="1 - 2/(exp(2*u) + 1)",
        values={0: 0},
    ),
    "asinh": Function(slope="1/sqrt(u^2 + 1)", definition="log(u + sqrt(u^2 + 1))", values={0: 0}),
    "acosh": Function("u >= 1", slope="1/sqrt(u^2 - 1)", definition="log(u + sqrt(u^2 - 1))", values={1: 0}),
    "atanh": Function(
        "-1 < u < 1", slope="1/(1 - u^2)", definition="(log(1 + u) - log(1 - u))/2", values={0: 0}
    ),
    "erf": Function(
        slope="2*exp(-u^2)/sqrt(pi)",
        facts="-1 < w < 1 and " + _ODD.format("2*u"),
        far_out="1 - exp(-u^2)/(u*sqrt(pi))*(1 - 1/(2*u^2) + 3/(4*u^4) - 15*theta/(8*u^6))",
        values={0: 0},
    ),
    "erfc": Function(slope="-2*exp(-u^2)/sqrt(pi)", definition="1 - erf(u)", values={0: 1}),
    "gamma": Function("u > 0 or not u in Z", facts="u <= 0 or w > 0", monotone=False),
    "abs": Function(
        slope="u/abs(u)",
        facts="w >= u and w >= -u and (w <= u or w <= -u)",
        monotone=False,
        transcendental=False,
    ),
    "floor": Function(facts="w <= u < w + 1", transcendental=False),
    "ceil": Function(facts="w - 1 < u <= w", transcendental=False),
    "sign": Function(facts="w == 1 if u > 0 else w == -1 if u < 0 else w == 0", transcendental=False),
    "sqrt": Function("u >= 0", slope="1/(2*sqrt(u))", facts="w >= 0 and w^2 == u", transcendental=False),
    "factorial": Function(
        domain="u in N",
        far_out="sqrt(2*pi*u)*exp(u*log(u) - u + 1/(12*u) - theta/(360*u^3))",  # Stirling's series
        monotone=False,
        transcendental=False,
    ),
}
TRANSCENDENTAL = tuple(name for name, function in UNARY.items() if function.transcendental)
# The number of arguments of each function; None for one or more. Fix a bijection between the reals and
# the sequences over Z. `entry(a, i)` is a term of the sequence a, and `sequence(i -> T)` is one by its terms.
FUNCTIONS: dict[str, int | None] = {
    **dict.fromkeys(UNARY, 1),
    **{"min": None, "max": None, "clip": 3, "binomial": 2, "sauer": 2, "root": 2, "entry": 2},
    **{"GF": 1, "classes": 1, "undefined": 1, "sequence": 1},
}
# Operations that are short for others, in their arguments u, v and w.
SHORTHAND = {
    **{"abs": "max(u, -u)", "clip": "min(max(u, v), w)", "sign": "1 if u > 0 else -1 if u < 0 else 0"},
    **{"ceil": "-floor(-u)", "%": "u - v*floor(u/v)", "sqrt": "u^(1/2)"},
}
_NOTHING_KNOWN = Function(monotone=False, transcendental=False)


def record(op: str) -> Function:
    return UNARY.get(op, _NOTHING_KNOWN)
