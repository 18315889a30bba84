"""The text of a theory, read in floats. It shares nothing with the product but the parsed terms.

A variable over infinitely many numbers takes those of a grid, in which ±FAR stand for the ends of the line.
"""

import functools
import itertools
import math
from typing import NamedTuple

from compiling import Compiler, listed

from workbench.checker.terms import Binder, Call, Family, Var
from workbench.checker.theory import library

OO, FAR, TOLERANCE = math.inf, 256, 1e-7
BOTTOMLESS = -20  # a least value below this, at a far point, stands for -oo
NO_VALUE = (ArithmeticError, ValueError, IndexError)


class Domain(NamedTuple):
    kind: str
    parts: tuple = ()


def need(condition):
    if not condition:
        raise ValueError


def equal(a, b):
    if a == b:
        return True
    if type(a) in (tuple, str):
        return isinstance(a, tuple) and len(a) == len(b) and all(map(equal, a, b))
    if a != a or b != b:  # oo - oo
        raise ValueError
    return math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


def has_value(function, *arguments):
    try:
        function(*arguments)
    except NO_VALUE:
        return False
    return True


def is_far(point):
    return any(map(is_far, point)) if isinstance(point, tuple) else abs(point) >= FAR


def lowest(pairs):
    """The infimum of (value, point) pairs."""
    least, point = min(pairs, default=(OO, 0))
    return -OO if least < BOTTOMLESS and is_far(point) else least


def index(items, place):
    if place < 0:
        raise IndexError
    return items[place]


def power(base, exponent):
    return Domain("^", (base, exponent)) if isinstance(base, tuple) else math.pow(base, exponent)


def binomial(top, bottom):
    return math.prod((top - i) / (i + 1) for i in range(bottom)) * (bottom >= 0)


OPERATIONS = {
    **{name: getattr(math, name) for name in ("sin", "cos", "sinh", "cosh", "atan", "atanh", "gamma")},
    **{name: getattr(math, name) for name in ("exp", "log", "tan", "sqrt", "factorial", "floor")},
    **{
        name: lambda *parts, name=name: Domain(name, parts)
        for name in ("R", "Z", "N", "lists", "functions", "extended")
    },
    **{
        name: lambda constant=constant: constant
        for name, constant in {"oo": OO, "pi": math.pi, "e": math.e}.items()
    },
    "%": lambda a, m: a % m,
    "^": power,
    "==": equal,
    "!=": lambda a, b: not equal(a, b),
    "<": lambda a, b: a < b and not equal(a, b),
    ">": lambda a, b: a > b and not equal(a, b),
    "<=": lambda a, b: a <= b or equal(a, b),
    ">=": lambda a, b: a >= b or equal(a, b),
    "abs": abs,
    "min": lambda *items: min(items),
    "max": lambda *items: max(items),
    "binomial": binomial,
    "sauer": lambda n, d: sum(math.comb(n, i) for i in range(d + 1)),
    "len": len,
    "index": index,
    "apply": lambda function, *arguments: function(*arguments) if callable(function) else function,
    "range": lambda low, high: tuple(range(low, high + 1)),
    "booleans": lambda: (False, True),
}
LOOPS = {
    **{"forall": all, "all": all, "exists": any, "any": any, "sum": sum, "prod": math.prod, "list": tuple},
    **{"min": min, "max": max, "inf": lowest, "sup": functools.partial(max, default=-OO)},
}


def remembered(function):
    """`functools.cache`, which also remembers that there is no value."""
    known = {}

    def recalled(*arguments):
        if (found := known.get(arguments, known)) is known:
            try:
                found = known[arguments] = function(*arguments)
            except NO_VALUE:
                found = known[arguments] = None
        if found is None:
            raise ValueError
        return found

    return recalled


class Interpreter(Compiler):
    """A subclass gives the grids, and a method `of_NAME` for each name that is not read by its definition."""

    operations, has_value = OPERATIONS, staticmethod(has_value)

    def grid(self, name, length, values):
        """The numbers (if the length is None) or the vectors that a variable of this name takes."""
        raise NotImplementedError

    def members(self, domain, name, values):
        match domain:
            case Domain("R"):
                return self.grid(name, None, values)
            case Domain("Z"):
                return range(-4, 8)
            case Domain("^", (Domain("R"), length)):
                return self.grid(name, length, values)
            case Domain("^", (base, length)):
                return itertools.product(base, repeat=length)
            case Domain("lists"):
                return [row for length in range(3) for row in self.grid(name, length, values)]
            case Domain("such that", (base, admits)):
                return filter(admits, self.members(base, name, values))
        return domain

    def contains(self, domain, item):
        match domain:
            case Domain("R"):
                return math.isfinite(item)
            case Domain("Z" | "N" as kind):
                return item == round(item) and (kind == "Z" or item >= 0)
            case Domain("extended", (base,)):
                return item in (OO, -OO) or self.contains(base, item)
            case Domain("^" | "lists", (base, *length)):
                return length in ([], [len(item)]) and all(self.contains(base, part) for part in item)
            case Domain("such that", (base, admits)):
                return self.contains(base, item) and admits(item)
            case Domain("functions", (Domain("R"), Domain("R"), target)):
                pairs = itertools.product((-1, 0, 1), repeat=2)
                return all(self.contains(target, OPERATIONS["apply"](item, *pair)) for pair in pairs)
            case Domain("functions", (source, target)):
                points = self.members(source, "p" if source.kind == "such that" else "f", {})
                return all(self.contains(target, OPERATIONS["apply"](item, point)) for point in points)
            case Domain("functions"):
                return True
        return item in domain

    def query(self, name, *arguments, **options):
        if oracle := getattr(self, f"of_{name}", None):
            return oracle(*arguments)
        (definition,) = (
            each
            for each in library().definitions(name)
            if {key for key, default in each.options if default is None}
            <= set(options)
            <= set(dict(each.options))
        )
        values = dict(zip(definition.parameters, arguments, strict=True)) | options
        for key, default in definition.options:
            values[key] = values[key] if key in options else self(default, values)
        return self(definition.body, values)

    def _special(self, term):
        match term:
            case Call(name, args, options):
                definition = library().definitions(name)[0]
                if name == "agree":  # it asks whether its arguments have values
                    return self.source(
                        _with(definition.body, dict(zip(definition.parameters, args, strict=True)))
                    )
                if definition.abbreviation:
                    return self.called(self.function(definition.parameters, definition.body), args)
                source = self.called(functools.partial(self.query, name), args, options)
            case Family(point=((name, base),), body=body):
                admits = f"lambda v_{name}: {self.source(body)}"
                return self.apart(term, f"{self.named(Domain)}('such that', ({self.source(base)}, {admits}))")
            case Binder("->", ((_, domain), *_), _, body):
                function = f"lambda {listed(term.names)}: {self.source(body)}"
                source = (
                    f"{self.named(functools.partial(_described, term))}({function}, {self.source(domain)})"
                )
            case Binder(
                kind, variables, conditions, body
            ):  # it has a value only if its body has one throughout
                item = f"({self.source(body)}, v_{term.names[0]})" if kind == "inf" else self.source(body)
                source = f"{self.named(LOOPS[kind])}([{item} {self.clauses(term, variables, conditions)}])"
                if kind not in ("forall", "exists", "inf", "sup"):
                    return source
        return self.apart(term, source, remembered)


def _described(term, compute, domain):
    function = remembered(compute)
    function.domain, function.text, function.arity = domain, term, len(term.names)
    return function


def _with(term, written):
    return written.get(term.name, term) if isinstance(term, Var) else term.map(lambda t: _with(t, written))
