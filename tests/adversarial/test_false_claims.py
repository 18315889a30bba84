"""No procedure, with any data, accepts a claim that brute force calls false on a degenerate class."""

import contextlib
import functools
import itertools
import math
import operator
import random
import types
import typing

import pytest
from scale import cases

from workbench.checker import clock
from workbench.checker.errors import Rejected
from workbench.checker.registry import all_rules
from workbench.checker.steps import checked
from workbench.checker.terms import Term
from workbench.checker.theory import library
from workbench.prover.scheduler import ScheduledGoal
from workbench.reading.conventions import read
from workbench.reading.errors import InputError
from workbench.reading.parser import parse

THEORIES = ("bounds", "classes", "finite", "growth", "online")
# Each class with a table. Points that no concept tells apart may share a column.
CLASSES = {
    "[]": [],
    "[{}]": [""],
    "[{}, {0}]": ["0", "1"],
    'table("1")': ["1"],
    "{x: x > a where a^2 < 0}": [],
    "{x in 0..1: x > a where a in 1..0}": [],
    "{x in 1..0: x > a}": [""],
    "{x: a >= 0 where a < 0}": ["0"],
    "{x: a^2 >= 0}": ["1"],
    "{x: a > 0}": ["0", "1"],
    "{x: a*x == 0 where a == 0}": ["1"],
    "{x: a*x > 0}": ["000", "010", "001"],
    "{x in {0}: x >= a}": ["0", "1"],
    "{x in 0..1: x >= a}": ["00", "01", "11"],
    "{x in 0..1: x == a}": ["00", "01", "10"],
    "{x in C: a*x == 0 where a in {0}}": ["1"],
    "{(x, y): a*x + b*y >= 0 where a == 0, b == 0}": ["1"],
    "{x in Z: (a*x) % 2 == 0 where a in Z}": ["11", "10"],
    "dual({x in Z: (a*x) % 2 == 0 where a in Z, a % 2 == 0})": ["1"],
    "dual({x in 0..1: x >= a where a in -1..2, a <= 0})": ["1"],
    "dual({x: x > a where a^2 < 0})": [""],
    "complement(dual({x: a >= 0 where a < 0}))": ["1"],
}
TERMS = [
    "0",
    "1",
    "-1",
    "-2",
    "2",
    "1/2",
    "oo",
    "-oo",
    "1/0",
    "x",
    "a",
    "s",
    "u",
    "true",
    "false",
    "[]",
    "[0]",
    "[0,1]",
    "[0,0]",
]
COMPARISONS = {"<=": operator.le, ">=": operator.ge, "==": operator.eq, "<": operator.lt}


def growth(rows, count):
    columns = range(len(rows[0]) if rows else 0)
    subsets = itertools.combinations(columns, min(count, len(columns)))
    return max(len({tuple(row[i] for i in subset) for row in rows}) for subset in subsets)


def ldim(rows):
    columns = range(len(rows[0]) if rows else 0)
    splits = ([[row for row in rows if row[i] == label] for label in "01"] for i in columns)
    return max((1 + min(map(ldim, halves)) for halves in splits if all(halves)), default=0 if rows else -1)


def has_ladder(rows, length):
    return any(
        {"".join(row[i] for i in points) for row in rows}
        >= {"1" * j + "0" * (length - j) for j in range(length)}
        for points in itertools.permutations(range(len(rows[0]) if rows else 0), length)
    )


def false_claims(subject, rows):
    numbers = {
        f"vc({subject})": max((n for n in range(3) if growth(rows, n) == 2**n), default=-1),
        f"ldim({subject})": ldim(rows),
        f"size({subject})": len(rows),
        f"labelings({subject}, [])": growth(rows, 0),
        f'mistakes({subject}, "soa")': max(0, ldim(rows)),
        **{f"growth({subject}, {n})": growth(rows, n) for n in range(3)},
    }
    for (query, number), (op, compare) in itertools.product(numbers.items(), COMPARISONS.items()):
        bounds = (number - 2, number - 1, number, number + 1, math.inf)
        yield from (f"{query} {op} {end}".replace("inf", "oo") for end in bounds if not compare(number, end))
    truths = {
        f"shatters({subject}, [])": bool(rows),
        **{f"ladder({subject}, {k})": has_ladder(rows, k) for k in range(3)},
        **{f"tree({subject}, {depth})": ldim(rows) >= depth for depth in range(3)},
        **{f"{name}({subject})": True for name in ("nip", "stable", "online_learnable", "pac_learnable")},
    }
    yield from (f"not {query}" if truth else query for query, truth in truths.items())


@functools.cache
def term(text):
    return read(parse(text))


def drawn(annotation, chance):
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (types.UnionType, typing.Union):
        return drawn(chance.choice(parts), chance)
    if origin is tuple and ... not in parts:
        return tuple(drawn(part, chance) for part in parts)
    if origin is dict:
        return {drawn(parts[0], chance): drawn(parts[1], chance) for _ in range(chance.randrange(3))}
    if origin:
        return origin(drawn(parts[0], chance) for _ in range(chance.choice((0, 1, 1, 1, 2))))
    if annotation is Term:
        return term(chance.choice(TERMS[: chance.choice((3, len(TERMS)))]))
    words = ["", "0", "1", "01", "10", ">=", "=="]
    return chance.choice({int: range(-2, 4), bool: [False, True], str: words}.get(annotation, [None]))


@functools.cache
def decided(statement):
    with clock.attempt(0.5):
        return ScheduledGoal(statement, {}).decided()


def prover(statement):
    if (step := decided(statement)) is None:
        raise Rejected("it is open")
    return step


@functools.cache
def class_procedures():
    library().load_procedures()
    return {
        name: {
            key: hint
            for key, hint in typing.get_type_hints(rule.check).items()
            if key not in ("claim", "return")
        }
        for name, rule in all_rules().items()
        if rule.is_procedure and rule.check.__module__.split(".")[2] in THEORIES
    }


def accepting_data(rule, claim, chance):
    fields = class_procedures()[rule]
    for _ in range(cases(4) if fields else 1):
        data = {name: drawn(annotation, chance) for name, annotation in fields.items()}
        # Replay takes each of these errors as a refusal.
        with contextlib.suppress(
            InputError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError
        ):
            try:
                return checked(rule, claim, data, (), prover).data
            except Rejected as refusal:
                if str(refusal).startswith("this rule"):
                    break
    return None


@pytest.mark.parametrize("subject", CLASSES)
def test_no_procedure_accepts_a_false_claim(subject):
    chance = random.Random(subject)
    accepted = [
        (rule, text, data)
        for text in false_claims(subject, CLASSES[subject])
        for rule in class_procedures()
        if (data := accepting_data(rule, term(text), chance)) is not None
    ]
    assert not accepted, "\n".join(map(str, accepted))


def test_the_same_draws_do_reach_true_claims():
    chance, subject = random.Random(0), "{x in 0..1: x >= a where a in 0..2}"
    claims = [f"size({subject}) == 3", f"vc({subject}) <= 1", f"nip({subject})", f"size({subject}) <= 3"]
    accepting = {
        rule
        for text, rule, _ in itertools.product(claims, class_procedures(), range(8))
        if accepting_data(rule, term(text), chance) is not None
    }
    assert len(accepting) >= 3, accepting
