"""The text of a theory, read in floats. It shares nothing with the product but the parsed terms.

A variable over infinitely many numbers takes those of a grid, in which ±FAR stand for the ends of the line.
"""

import functools
import itertools
import math
from typing import NamedTuple

from workbench.checker.terms import App, Binder, Call, Family, Num, Text, Var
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
    if isinstance(a, tuple | str):
        return isinstance(a, tuple) and len(a) == len(b) and all(map(equal, a, b))
    need(not math.isnan(a + b) or a == -b)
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
    need(place >= 0)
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
    **dict.fromkeys(("list", "tuple", "set"), lambda *items: items),
    **{
        name: lambda constant=constant: constant
        for name, constant in {"true": True, "false": False, "oo": OO, "pi": math.pi, "e": math.e}.items()
    },
    "+": lambda *terms: sum(terms),
    "*": lambda *factors: math.prod(factors),
    "/": lambda a, b: a / b,
    "%": lambda a, m: a % m,
    "^": power,
    "neg": lambda a: -a,
    "==": equal,
    "!=": lambda a, b: not equal(a, b),
    "<": lambda a, b: a < b and not equal(a, b),
    ">": lambda a, b: a > b and not equal(a, b),
    "<=": lambda a, b: a <= b or equal(a, b),
    ">=": lambda a, b: a >= b or equal(a, b),
    "not": lambda p: not p,
    "iff": lambda p, q: p == q,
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
    **{"min": min, "max": max, "sup": functools.partial(max, default=-OO)},
}


def remembered(function):
    """`functools.cache`, which also remembers that there is no value."""
    known = {}

    def recalled(*arguments):
        if arguments not in known:
            try:
                known[arguments] = function(*arguments)
            except NO_VALUE:
                known[arguments] = None
        if (found := known[arguments]) is None:
            raise ValueError
        return found

    return recalled


class Interpreter:
    """A subclass gives the grids, and a method `of_NAME` for each name that is not read by its definition."""

    def __init__(self):
        self.compiled = functools.cache(self._compiled)

    def __call__(self, term, values):
        return self.compiled(term)(values)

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

    def _bindings(self, variables, values):
        (name, domain), *rest = variables
        for member in self.members(domain(values), name, values):
            inner = {**values, name: member}
            yield from self._bindings(rest, inner) if rest else (inner,)

    def _compiled(self, term):
        match term:
            case Num(value):
                number = int(value) if value.denominator == 1 else float(value)
                return lambda _: number
            case Text(word):
                return lambda _: word
            case Var(name):
                return lambda values: values[name]
            case App(op, args):
                return self._operation(op, list(map(self.compiled, args)))
            case Call(name, args, options):
                parts, definitions = list(map(self.compiled, args)), library().definitions(name)
                if definitions[0].abbreviation:
                    names, body = definitions[0].parameters, self.compiled(definitions[0].body)
                    if name == "agree":  # it asks whether its arguments have values
                        written = dict(zip(names, args, strict=True))
                        return self.compiled(_with(definitions[0].body, written))
                    return lambda values: body(
                        {key: part(values) for key, part in zip(names, parts, strict=True)}
                    )
                return _by_free_variables(
                    term,
                    lambda values: self.query(
                        name, *[part(values) for part in parts], **{k: self(v, values) for k, v in options}
                    ),
                )
            case Family(point=((name, base),), body=body):
                return lambda values: Domain(
                    "such that", (self(base, values), lambda item: self(body, {**values, name: item}))
                )
            case Binder("->"):
                return _by_free_variables(term, functools.partial(self._function, term))
            case Binder("forall" | "exists" | "inf" | "sup"):
                return _by_free_variables(term, self._loop(term))
        return self._loop(term)

    def _function(self, term, values):
        names, body = term.names, self.compiled(term.body)
        function = remembered(lambda *given: body(values | dict(zip(names, given, strict=True))))
        function.domain, function.text = self(term.variables[0][1], values), str(term)
        function.arity = len(names)
        return function

    def _loop(self, term):
        """It has a value only if its body has one throughout."""
        variables = [(name, self.compiled(domain)) for name, domain in term.variables]
        tests, body = list(map(self.compiled, term.conditions)), self.compiled(term.body)

        def looped(values):
            wanted = (inner for inner in self._bindings(variables, values) if all(t(inner) for t in tests))
            if term.kind == "inf":
                return lowest([(body(inner), inner[term.names[0]]) for inner in wanted])
            return LOOPS[term.kind](list(map(body, wanted)))

        return looped

    def _operation(self, op, parts):
        match op, parts:
            case "and" | "or", _:
                join = all if op == "and" else any
                return lambda values: join(part(values) for part in parts)
            case "implies", [condition, conclusion]:
                return lambda values: not condition(values) or conclusion(values)
            case "if", [condition, chosen, other]:
                return lambda values: (chosen if condition(values) else other)(values)
            case "in", [item, domain]:
                return lambda values: self.contains(domain(values), item(values))
            case "undefined", [inner]:
                return lambda values: not has_value(inner, values)
        operation = OPERATIONS[op]
        if len(parts) == 2:
            left, right = parts
            return lambda values: operation(left(values), right(values))
        return lambda values: operation(*[part(values) for part in parts])


def _with(term, written):
    return written.get(term.name, term) if isinstance(term, Var) else term.map(lambda t: _with(t, written))


def _by_free_variables(term, compute):
    names = sorted(term.free)
    recalled = remembered(lambda *given: compute(dict(zip(names, given, strict=True))))
    return lambda values: recalled(*[values[name] for name in names])
