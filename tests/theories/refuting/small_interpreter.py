"""The text of a theory, read over small models. It shares nothing with the product but the parsed terms.

A variable over infinitely many numbers takes those that `ranges` lists for its name, or else those of GRIDS.
"""

import functools
import itertools
import math

from compiling import Compiler, listed
from small_models import OO, QUERIES, Class, Domain, NoValue, equal, is_whole, need, sauer, whole

from workbench.checker.terms import App, Binder, Call, Family, substitute
from workbench.checker.theory import library

GRIDS = {"N": range(4), "Z": range(-2, 4), "R": (-1, 0, 1, 0.5, 2), "C": (0, 1, -1, 1j, -1j)}
LENGTHS = range(4)
UNDEFINED = (NoValue, ZeroDivisionError, ValueError)


def floor(number):
    return number if math.isinf(number) else round(number) if is_whole(number) else math.floor(number)


def index(items, place):
    if not 0 <= place < len(items):
        raise NoValue
    return items[place if type(place) is int else whole(place)]


def power(base, exponent):
    return Domain("^", (base, whole(exponent))) if isinstance(base, Domain | tuple) else base**exponent


def common_points(first, *others):
    need(all(other.points == first.points for other in others))
    return first.points


OPERATIONS = {
    **{name: getattr(math, name) for name in ("exp", "log", "log2", "sqrt", "sin", "cos", "tan", "atan")},
    **{name: getattr(math, name) for name in ("sinh", "cosh", "asinh", "tanh", "atanh", "factorial")},
    **{name: lambda *parts, name=name: Domain(name, parts) for name in (*GRIDS, "lists", "functions")},
    **{name: lambda *parts, name=name: Domain(name, parts) for name in ("classes", "class_or", "extended")},
    "%": lambda a, m: a - m * floor(a / m),
    "^": power,
    "==": equal,
    "!=": lambda a, b: not equal(a, b),
    "<": lambda a, b: a < b and not equal(a, b),
    ">": lambda a, b: a > b and not equal(a, b),
    "<=": lambda a, b: a <= b or equal(a, b),
    ">=": lambda a, b: a >= b or equal(a, b),
    "pi": lambda: math.pi,
    "abs": abs,
    "floor": floor,
    "ceil": lambda a: -floor(-a),
    "sign": lambda a: 0 if equal(a, 0) else math.copysign(1, a),
    "min": lambda *items: min(items),
    "max": lambda *items: max(items),
    "sauer": sauer,
    "binomial": lambda n, k: math.comb(whole(n), whole(k)),
    "len": len,
    "index": index,
    "apply": lambda function, *arguments: function(*arguments) if callable(function) else function,
    "derivative": lambda f, t: (f(t + 1 / 64) - f(t - 1 / 64)) * 32,  # exact up to degree 2
    "range": lambda low, high: tuple(range(whole(low), whole(high) + 1)),
    "booleans": lambda: (False, True),
    "points": common_points,
    "concepts": lambda H: H.concepts,
    "parameters": lambda H: H.concepts + H.strays,
    "is_class": lambda H: isinstance(H, Class),
}
LOOPS = {
    **{"forall": all, "all": all, "exists": any, "any": any},
    **{"sum": sum, "prod": math.prod, "list": tuple, "min": min, "max": max},
    "inf": functools.partial(min, default=OO),
    "sup": functools.partial(max, default=-OO),
}


def contains(domain, item):
    match domain:
        case tuple():
            return item in domain
        case Domain("N"):
            return is_whole(item) and item >= 0
        case Domain("Z"):
            return is_whole(item)
        case Domain("R" | "C" as kind):
            return kind == "C" or (not isinstance(item, complex) and math.isfinite(item))
        case Domain("extended", (base,)):
            return item in (OO, -OO) or contains(base, item)
        case Domain("^", (base, length)):
            return len(item) == length and all(contains(base, part) for part in item)
        case Domain("lists", (base,)):
            return all(contains(base, part) for part in item)
        case Domain("such that", (_, admits)):
            return admits(item)
    raise NotImplementedError(domain)


def has_value(compute):
    try:
        compute()
    except UNDEFINED:
        return False
    return True


def unpacked(names, item):
    return dict(zip(names, item if len(names) != 1 else [item], strict=True))


@functools.cache
def written_out(body, parameters, arguments):
    """An abbreviation takes a label as an argument unread, so that it can still be set."""
    return substitute(body, dict(zip(parameters, arguments, strict=True)))


class Interpreter(Compiler):
    """`queries` are computed by their oracles, and any other name by its definition."""

    operations, has_value, contains = OPERATIONS, staticmethod(has_value), staticmethod(contains)

    def __init__(self, ranges=None, queries=QUERIES):
        super().__init__()
        self.ranges, self.queries, self.infinity = ranges or {}, queries, OO

    def members(self, domain, name, _=None):
        match domain:
            case tuple():
                return domain
            case Domain("^", (base, length)):
                return tuple(itertools.product(self.members(base, name), repeat=length))
            case Domain("lists", (base,)):
                return [row for length in LENGTHS for row in self.members(power(base, length), name)]
            case Domain("extended", (base,)):
                return (*self.members(base, name), OO, -OO)
            case Domain("such that", (listed, _)):
                return listed()
        return self.ranges[name] if name in self.ranges else GRIDS[domain.kind]

    def bindings(self, variables, conditions, values):
        """Each setting of the variables that meets the conditions."""
        if not variables:
            if all(self(condition, values) for condition in conditions):
                yield values
            return
        (name, domain), *rest = variables
        for member in self.members(self(domain, values), name):
            inner = {**values, name: member}
            if rest:
                yield from self.bindings(rest, conditions, inner)
            elif all(self(condition, inner) for condition in conditions):
                yield inner

    def _defined(self, definition, *arguments, **options):
        values = dict(zip(definition.parameters, arguments, strict=True))
        values |= {name: self(default, values) for name, default in definition.options if default is not None}
        return self(definition.body, values | options)

    def _special(self, term):
        match term:
            case App("oo"):
                return "self.infinity"
            case Call(name, args, options):
                if name in OPERATIONS or name in self.queries:
                    return self.called((self.queries | OPERATIONS)[name], args, options)
                (definition,) = library().definitions(name)
                if definition.options:
                    return self.called(functools.partial(self._defined, definition), args, options)
                return self.called(self.function(definition.parameters, definition.body), args)
            case Family():
                build = functools.partial(self._class if term.parameters else self._set, term)
                values = ", ".join(f"{name!r}: v_{name}" for name in term.free)
                return f"{self.named(build)}({{{values}}})"
            case Binder("->", _, _, body):
                return self.apart(term, f"lambda {listed(term.names)}: {self.source(body)}")
            case Binder(kind, variables, conditions, body):
                clauses = self.clauses(term, variables, conditions)
                return f"{self.named(LOOPS[kind])}({self.source(body)} {clauses})"
        raise NotImplementedError(term)

    def _settings(self, variables, conditions, values):
        rows = (
            tuple(inner[name] for name, _ in variables)
            for inner in self.bindings(variables, conditions, values)
        )
        return tuple(dict.fromkeys(row[0] if len(row) == 1 else row for row in rows))

    def _set(self, term, values):
        def admits(item):
            inner = values | unpacked(term.names, item)
            within = all(contains(self(domain, inner), inner[name]) for name, domain in term.variables)
            return within and self(term.body, inner)

        return Domain("such that", (lambda: self._settings(term.variables, (term.body,), values), admits))

    def _class(self, term, values):
        def holds(h, x):
            return self(term.body, values | unpacked(term.parameter_names, h) | unpacked(term.point_names, x))

        concepts = self._settings(term.parameters, term.conditions, values)
        return Class(self._settings(term.point, (), values), concepts, holds)

    def enforce(self, term, values, truth=True):
        """Set open labels, and add concepts, towards giving the statement this truth, which it may miss."""
        match term:
            case App("apply", (function, h, x)) if isinstance(subject := self(function, values), Class):
                subject.labels.setdefault((self(h, values), self(x, values)), truth)
            case App("not", (inner,)):
                self.enforce(inner, values, not truth)
            case App("iff", (left, right)):
                self.enforce(left, values, self(right, values) == truth)
            case App("if", (condition, chosen, other)):
                self.enforce(chosen if self(condition, values) else other, values, truth)
            case App("and", parts) if truth:
                for part in parts:
                    self.enforce(part, values)
            case App("or", (*others, last)) if truth and not any(self(other, values) for other in others):
                self.enforce(last, values)
            case App("implies", (condition, conclusion)) if truth and self(condition, values):
                self.enforce(conclusion, values)
            case Binder("forall" | "all", variables, conditions, body) if truth:
                for inner in self.bindings(variables, conditions, values):
                    self.enforce(body, inner)
            case Binder("exists", ((name, App("concepts", (owner,))),), (), body) if truth:
                if not self(term, values):
                    subject = self(owner, values)
                    subject.concepts += (added := f"h{len(subject.concepts)}",)
                    self.enforce(body, {**values, name: added})
            case Call(name, args) if name not in self.queries and name not in OPERATIONS:
                (definition,) = library().definitions(name)
                self.enforce(written_out(definition.body, definition.parameters, args), values, truth)
