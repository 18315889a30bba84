"""Random schemas, written out at random values, against an interpreter that substitutes nothing.

The theorem, its values and the context all draw on the same few names: those that renaming makes, and those
that the abbreviations of the theories bind.
"""

import contextlib
import itertools
import math
import operator
import random
from fractions import Fraction

import pytest
from scale import cases

from workbench.checker.errors import Rejected
from workbench.checker.expansion import Expansion
from workbench.checker.rules.restatements import read_off
from workbench.checker.rules.theories import instance_of_theorem
from workbench.checker.sequents import Sequent
from workbench.checker.terms import (
    ONE,
    REALS,
    ZERO,
    App,
    Binder,
    Call,
    Family,
    Num,
    Var,
    app,
    family,
    term_of,
)
from workbench.checker.theory import Theorem, assuming, library

NAMES = ("x", "x_1", "x1", "t", "c", "i", "k")
SUMS = ("sum_over", "total_of")  # they bind i and k
BITS = app("range", 0, 1)
CONTEXT = tuple((name, BITS) for name in ("x", "x1", "i"))
POINTS = [
    dict(zip(dict(CONTEXT), map(Fraction, row), strict=True)) for row in itertools.product((0, 1), repeat=3)
]


class Reals:
    def __contains__(self, number):
        return True


STRICT = {
    **{"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne, "iff": operator.eq},
    **{"not": operator.not_, "neg": operator.neg, "/": operator.truediv, "len": len},
    **{"true": lambda: True, "false": lambda: False, "index": lambda row, i: row[int(i)]},
    **{"apply": lambda function, *arguments: function(*arguments), "points": lambda h: h.points},
    **{"concepts": lambda h: h.concepts, "in": lambda member, domain: member in domain},
    **{"entry": lambda terms, i: terms(i), "sequence": lambda terms: terms},
    "R": Reals,
    "Z": lambda: range(-9, 9),  # the ends of ranges lie within it
    "^": lambda base, length: tuple(itertools.product(base, repeat=int(length))),
}
JOINED = {
    **{"+": sum, "sum": sum, "*": math.prod, "prod": math.prod, "min": min, "max": max, "list": tuple},
    **{"forall": all, "all": all, "exists": any, "any": any, "tuple": tuple, "set": frozenset},
}


class Class:
    def __init__(self, text, values):
        self.text, self.values = text, values
        self.points = [inner[text.names[0]] for inner in settings_of(text.point, (), values)]
        allowed = settings_of(text.parameters, text.conditions, values)
        self.concepts = [tuple(inner[name] for name in text.parameter_names) for inner in allowed]

    def __call__(self, concept, point):
        return meaning(
            self.text.body, self.values | dict(zip(self.text.names, (point, *concept), strict=True))
        )


def settings_of(variables, conditions, values):
    if not variables:
        return [values] if all(meaning(condition, values) for condition in conditions) else []
    (name, domain), *rest = variables
    members = meaning(domain, values)
    return [found for member in members for found in settings_of(rest, conditions, values | {name: member})]


def meaning(term, values):
    """It raises ZeroDivisionError where the term has no value."""
    match term:
        case Num(number):
            return number
        case Var(name):
            return values[name]
        case Call(name, args):
            (definition,) = library().definitions(name)
            given = [meaning(arg, values) for arg in args]
            return meaning(definition.body, dict(zip(definition.parameters, given, strict=True)))
        case Family():
            return Class(term, values)
        case Binder("->"):
            return lambda *given: meaning(term.body, values | dict(zip(term.names, given, strict=True)))
        case Binder(kind, variables, conditions, body):
            found = JOINED[kind]([meaning(body, each) for each in settings_of(variables, conditions, values)])
            return Fraction(found) if kind in ("sum", "prod") else found
        case App("and" | "or" as op, args):
            return (all if op == "and" else any)(meaning(arg, values) for arg in args)
        case App("implies", (condition, conclusion)):
            return not meaning(condition, values) or meaning(conclusion, values)
        case App("if", (condition, chosen, other)):
            return meaning(chosen if meaning(condition, values) else other, values)
        case App("range", ends):
            low, high = (int(meaning(end, values)) for end in ends)
            return tuple(map(Fraction, range(low, high + 1)))
    parts = [meaning(arg, values) for arg in term.args]
    return JOINED[term.op](parts) if term.op in JOINED else STRICT[term.op](*parts)


def outcome(term, values):
    try:
        return meaning(term, values)
    except ZeroDivisionError:
        return None


class Author:
    """Writes terms over `kinds`, which says what each name in scope stands for."""

    def __init__(self, rng, kinds, schematic):
        self.rng, self.kinds, self.schematic = rng, kinds, schematic

    def knowing(self, **kinds):
        return Author(self.rng, self.kinds | kinds, self.schematic)

    def named(self, *kinds):
        found = [name for name, kind in self.kinds.items() if kind in kinds]
        return Var(self.rng.choice(found)) if found else None

    def function(self, depth):
        name = self.rng.choice(NAMES)
        return Binder("->", ((name, REALS),), (), self.knowing(**{name: "number"}).number(depth))

    def functional(self, depth):
        """A function that the schema has, or one that it makes of its own variables."""
        given = [Var("f"), app("index", Var("F"), self.rng.randint(0, 1))]
        return self.rng.choice([*given, self.function(depth), self.function(depth)])

    def sequence(self, depth):
        return app("sequence", self.function(depth))

    def loss(self):
        scores, label = self.rng.sample(NAMES, 2)
        rest = self.knowing(**{scores: "hidden", label: "number"}).number(2)
        return Binder(
            "->", ((scores, REALS), (label, REALS)), (), app("index", Var(scores), Var(label)) + rest
        )

    def family(self):
        point, first, second = self.rng.sample(NAMES, 3)
        outer = self.knowing(**{point: "hidden"})
        inner = outer.knowing(**{first: "bit", second: "bit"})
        parameters = [
            (first, app("range", 0, outer.named("bit") or 1)),
            (second, app("range", Var(first), 1)),
        ]
        return family([(point, BITS)], parameters, [inner.truth(0)], inner.knowing(**{point: "bit"}).truth(1))

    def domain(self, kind):
        choices = [(BITS, "bit"), (app("set", -1, 2), "number")]
        if kind in ("forall", "exists", "sum", "all", "any"):
            choices.append((app("range", 0, self.named("bit") or 1), "bit"))
        if self.schematic:
            choices.append((app("^", app("set", 0, 1), 2), "list"))
            if kind in ("forall", "exists"):
                choices += [(app("points", Var("H")), "bit"), (app("concepts", Var("H")), "concept")]
            elif row := self.named("list"):
                choices.append((row, "number"))
        return self.rng.choice(choices)

    def loop(self, kind, depth):
        inner, variables = self, []
        for name in self.rng.sample(NAMES, self.rng.choice((1, 1, 2))):
            domain, member = inner.domain(kind)
            inner, variables = inner.knowing(**{name: member}), [*variables, (name, domain)]
        is_guarded = kind not in ("min", "max") and self.rng.random() < 0.4
        body = inner.truth if kind in ("forall", "exists", "all", "any") else inner.number
        return Binder(kind, tuple(variables), (inner.truth(0),) * is_guarded, body(depth - 1))

    def number(self, depth):
        rng = self.rng
        if depth <= 0:
            return rng.choice([self.named("number", "bit")] * 4 + [None]) or term_of(rng.randint(-1, 2))
        choices = [
            lambda: app(rng.choice("++**/"), self.number(depth - 1), self.number(depth - 1)),
            lambda: app("if", self.truth(depth - 1), self.number(depth - 1), -self.number(0)),
            lambda: self.loop(rng.choice(("sum", "max", "min", *["prod"] * self.schematic)), depth),
            lambda: app("entry", self.sequence(depth - 1), self.named("bit") or 1),
        ]
        if self.schematic:
            choices += [
                lambda: app("entry", Var("s"), self.named("bit") or 0),
                lambda: Call("image_of", (self.functional(depth - 1), self.number(0))),
                lambda: Call(rng.choice(SUMS), (self.functional(depth - 1), ZERO, self.named("bit") or ONE)),
                lambda: Call("dot", (self.named("list"), app("list", self.number(0), self.number(0)))),
                lambda: app("apply", Var("f"), self.number(depth - 1)),
                lambda: app("apply", self.function(depth - 1), self.number(depth - 1)),
                lambda: app("apply", Var("L"), self.named("list"), rng.randint(0, 1)),
                lambda: app("index", self.named("list"), rng.randint(0, 1)) + app("len", Var("v")),
            ]
        return rng.choice(choices)()

    def truth(self, depth):
        rng = self.rng
        if depth <= 0:
            if (concept := self.named("concept")) and (point := self.named("bit")):
                return app("apply", Var("H"), concept, point)
            return app(rng.choice(("<", "<=", "==", "!=")), self.number(0), self.number(0))
        choices = [
            lambda: app(rng.choice(("<", "<=")), self.number(depth), self.number(depth - 1)),
            lambda: app(
                rng.choice(("and", "or", "implies", "iff")), self.truth(depth - 1), self.truth(depth - 1)
            ),
            lambda: app("not", self.truth(depth - 1)),
            lambda: self.loop(rng.choice(("forall", "exists")), depth),
            lambda: self.loop(rng.choice(("all", "any") if self.schematic else ("forall",)), depth),
        ]
        return rng.choice(choices)()


def drawn(seed):
    """An author of schemas, and a value for each of their variables."""
    rng = random.Random(seed)
    user = Author(rng, dict.fromkeys(dict(CONTEXT), "bit"), schematic=False)
    row = app("list", user.number(1), user.number(0))
    values = {"c": user.number(1), "v": row, "f": user.function(2), "L": user.loss(), "H": user.family()}
    values |= {"F": app("list", user.function(1), user.function(1)), "s": user.sequence(1)}
    return Author(rng, {"c": "number", "v": "list"}, schematic=True), values


def schema_outcome(schema, values, point):
    try:
        return meaning(schema, {name: meaning(value, point) for name, value in values.items()})
    except ZeroDivisionError:
        return None


def written_out_agrees(seed):
    author, values = drawn(seed)
    schema = (author.number if seed % 2 else author.truth)(3)
    written = Expansion(dict(CONTEXT), values)(schema)
    assert written.free <= set(dict(CONTEXT))
    expected = [schema_outcome(schema, values, point) for point in POINTS]
    for point, known in zip(POINTS, expected, strict=True):
        assert known is None or outcome(written, point) == known, (seed, schema, values, written, point)
    return set(expected) != {None}


def citation_agrees(seed):
    author, values = drawn(seed)
    hypothesis, body = author.truth(2), author.truth(2)
    functions = app("functions")
    domains = {"c": REALS, "v": REALS**2, "f": functions, "L": functions, "H": App("classes", ())}
    domains |= {"F": functions**2, "s": REALS}
    values["s"] = app("sequence", Binder("->", (("k", REALS),), (), Var("k") * Var("i") + Var("x")))
    theorem = Theorem("it", Binder("forall", tuple(domains.items()), (hypothesis,), body))
    with assuming([theorem]):
        found = instance_of_theorem("it", Sequent(CONTEXT), values)
    before, after = ([schema_outcome(part, values, point) for point in POINTS] for part in (hypothesis, body))
    if None not in before:
        assert all(before) or not all(outcome(need, {}) for need in found.hypotheses), (seed, theorem, values)
    if None not in after:
        assert outcome(found.conclusion, {}) == all(after), (seed, theorem, values)
        assert all(outcome(part, {}) for part in found.parts) == all(after), (seed, theorem, values)
    return None not in before or None not in after


def total_function_is_demanded(seed):
    """A function that is asked to have values on a range, and lacks one, leaves a need that is false."""
    author, values = drawn(seed)
    source, _ = Author(author.rng, {}, schematic=False).domain("sum")
    theorem = Theorem("it", Binder("forall", (("f", app("functions", source, REALS)),), (), app("false")))
    with assuming([theorem]):
        found = instance_of_theorem("it", Sequent(CONTEXT), {"f": values["f"]})
    read = [app("apply", values["f"], term_of(member)) for member in meaning(source, {})]
    is_total = all(outcome(each, point) is not None for each in read for point in POINTS)
    assert all(outcome(need, {}) for need in found.hypotheses) == is_total, (seed, values["f"], source)
    return True


def entries_are_read_off(seed):
    statement = Author(random.Random(seed), dict.fromkeys(dict(CONTEXT), "bit"), schematic=False).truth(3)
    for point in POINTS:
        assert outcome(statement, point) in (None, outcome(read_off(statement), point)), (seed, statement)
    return read_off(statement) != statement


@pytest.mark.parametrize(
    ("agrees", "count"),
    [
        (written_out_agrees, 400),
        (citation_agrees, 200),
        (total_function_is_demanded, 60),
        (entries_are_read_off, 40),
    ],
)
def test_the_checker_agrees_with_the_interpreter(agrees, count, record_property):
    """Each comparison says whether it had anything to compare."""
    compared = 0
    for seed in range(cases(count)):
        with contextlib.suppress(Rejected):
            compared += agrees(seed)
    record_property("cases", compared)
    assert compared >= cases(count) / 4
