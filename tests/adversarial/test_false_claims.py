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

from workbench import clock
from workbench.checker.errors import Rejected
from workbench.checker.registry import all_rules
from workbench.checker.steps import checked
from workbench.checker.terms import OO, TRUE, Term, app
from workbench.checker.theory import library
from workbench.prover.scheduler import ScheduledGoal
from workbench.reading.conventions import read
from workbench.reading.errors import InputError
from workbench.reading.parser import form, parse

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
    "{x in {0}: x + a > 0}": ["0", "1"],
    "{x in 0..1: x >= a}": ["00", "01", "11"],
    "{x in 0..1: x == a}": ["00", "01", "10"],
    "{x in 0..1: x >= a where a in 0..2}": ["00", "01", "11"],
    "{x in C: a*x == 0 where a in {0}}": ["1"],
    "{(x, y): a*x + b*y >= 0 where a == 0, b == 0}": ["1"],
    "{x in Z: (a*x) % 2 == 0 where a in Z}": ["11", "10"],
    "dual({x in Z: (a*x) % 2 == 0 where a in Z, a % 2 == 0})": ["1"],
    "dual({x in 0..1: x >= a where a in -1..2, a <= 0})": ["1"],
    "dual({x: x > a where a^2 < 0})": [""],
    "complement(dual({x: a >= 0 where a < 0}))": ["1"],
}
# Those whose tables have just one column for each point, and those whose first column is the point 0.
LISTED = [subject for subject in CLASSES if subject.startswith(("[", "table", "{x in 0..1", "{x in {0}"))]
FROM_ZERO = [subject for subject in CLASSES if subject.startswith("{x") and any(CLASSES[subject])]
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


def shattered_sets(rows):
    columns = range(len(rows[0]) if rows else 0)
    subsets = (subset for size in range(4) for subset in itertools.combinations(columns, size))
    return sum(len({tuple(row[i] for i in subset) for row in rows}) == 2 ** len(subset) for subset in subsets)


def claims(subject):
    """Each with its truth."""
    rows = CLASSES[subject]
    numbers = {
        f"vc({subject})": max((n for n in range(3) if growth(rows, n) == 2**n), default=-1),
        f"ldim({subject})": ldim(rows),
        f"size({subject})": len(rows),
        f"labelings({subject}, [])": growth(rows, 0),
        f'mistakes({subject}, "soa")': max(0, ldim(rows)),
        f'mistakes({subject}, "halving", rounds=1)': int(len(rows) > 1),
        **{f"growth({subject}, {n})": growth(rows, n) for n in range(3)},
    }
    truths = {
        f"shatters({subject}, [])": bool(rows),
        f"growth({subject}, 1) <= 99": True,
        **{f"ladder({subject}, {k})": has_ladder(rows, k) for k in range(3)},
        **{f"tree({subject}, {depth})": ldim(rows) >= depth for depth in range(3)},
        **{f"{name}({subject})": True for name in ("nip", "stable", "online_learnable", "pac_learnable")},
        f"forall G in classes(1): size(G) > size({subject})": not rows,
        f"exists G in classes(1): size(G) == size({subject})": len(rows) in (1, 2),
    }
    if subject in LISTED:
        numbers[f"shattered_sets({subject})"] = shattered_sets(rows)
    if subject in FROM_ZERO:
        labels = {row[0] for row in rows}
        numbers[f"labelings({subject}, [0, 0])"] = len(labels)
        numbers[f"erm({subject}, [0], [1])"] = int("1" not in labels)
        truths |= {f"shatters({subject}, [0])": len(labels) == 2, f"shatters({subject}, [0, 0])": False}
    for (query, number), (op, compare) in itertools.product(numbers.items(), COMPARISONS.items()):
        for end in (number - 2, number - 1, number, number + 1, math.inf):
            yield app(op, term(query), OO if end == math.inf else end), compare(number, end)
    for query, truth in truths.items():
        yield from ((term(query), truth), (app("not", term(query)), not truth))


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
def plausible(subject):
    """Data that often fit, by the name of the field. Wild draws alone get past few checks."""
    body, zero, one = getattr(term(f"size({subject})").args[0], "body", TRUE), term("0"), term("1")
    words = [[], [""], ["0"], ["1"], ["0", "1"], ["00", "11"], ["10"], ["01", "10"]]
    return {
        "samples": [[]],
        "facts": [[]],
        "form": [None, None, (TRUE, body), (form("1/0 > 0 or true"), body)],
        "formula": [body],
        "region": [TRUE],
        "parts": [[(body, "x", runs)] for runs in itertools.product(range(3), repeat=2)],
        "cases": [[(TRUE, body)]],
        "rows": words,
        "labelings": words,
        "excluded": [[]] * len(words) + words,
        "concept": [[zero], [one]],
        "concepts": [{"": [zero]}, {"0": [zero], "1": [one]}, {"0": [one], "1": [zero]}],
        "points": [[], [zero], [zero, zero], [zero, one]],
    }


def fitting(rule, subject):
    """The same, with the fields to which this procedure gives another type."""
    usual = plausible(subject)
    return usual | {
        "warren": {"form": usual["formula"]},
        "orders_along_axes": {"form": usual["formula"]},
        "realised_rows": {"points": [[[point] for point in points] for points in usual["points"]]},
        "holds_of_some_class": {"concepts": [[[]], [[0]], [[0, 0]], [[1, 0]], [[0, 1, 2]]]},
    }.get(rule, {})


@functools.cache
def decided(statement):
    with clock.attempt(0.2):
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
        if rule.is_procedure
        and rule.check.__module__.split(".")[2] in THEORIES
        and name != "holds_of_these_classes"  # which is about laws
    }


def accepting_data(rule, subject, claim, chance, draws):
    fields, usual = class_procedures()[rule], fitting(rule, subject)
    for _ in range(draws if fields else 1):
        data = {
            name: chance.choice(usual[name])
            if name in usual and chance.random() < 0.75
            else drawn(hint, chance)
            for name, hint in fields.items()
        }
        # Replay takes each of these errors as a refusal.
        with contextlib.suppress(
            InputError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError
        ):
            try:
                return checked(rule, claim, data, (), prover).data
            except Rejected as refusal:
                if str(refusal).startswith(("this ", "the claim must")):  # no data would change that
                    break
    return None


@pytest.mark.parametrize("subject", CLASSES)
def test_no_procedure_accepts_a_false_claim(subject):
    chance = random.Random(subject)
    accepted = [
        (rule, str(claim), data)
        for claim, truth in claims(subject)
        if not truth
        for rule in class_procedures()
        if (data := accepting_data(rule, subject, claim, chance, cases(2))) is not None
    ]
    assert not accepted, "\n".join(map(str, accepted))


@pytest.mark.parametrize("rule", sorted(class_procedures()))
def test_the_same_draws_bring_each_procedure_to_accept_a_true_claim(rule):
    chance = random.Random(rule)
    subjects = ("{x in {0}: x + a > 0}", "{x in 0..1: x >= a where a in 0..2}", "{x: a^2 >= 0}")
    assert any(
        accepting_data(rule, subject, claim, chance, 40) is not None
        for subject in subjects
        for claim, truth in claims(subject)
        if truth
    )
