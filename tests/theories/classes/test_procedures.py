"""For each hypothesis of each rule about formulas, an input that breaks it is refused."""

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds
from workbench.checker.registry import needs
from workbench.checker.terms import Binder, Term, substitute, subterms
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.growth.procedures import orders

HALF = "{(x, y): w1*x + w2*y + b >= 0}"
BOX = "{(x, y): a <= x <= b and c <= y <= d}"
RAY, SINE = "{x: x >= a}", "{x: sin(a*x) > 0}"


def term(text):
    return read(parse(text))


def data(value):
    """Text becomes a term; labels and names are given as bytes."""
    if isinstance(value, list | tuple):
        return type(value)(map(data, value))
    return value.decode() if isinstance(value, bytes) else term(value) if isinstance(value, str) else value


def needed(rule, claim, **hints):
    return needs(rule, term(claim), {name: data(value) for name, value in hints.items()})


def for_all_sizes(statement):
    return f"forall n in N where n >= 1: {statement}"


PERIODIC = {
    **{"point": ["x"], "parameters": ["u"], "frequency": "x", "place": "j", "first": 1},
    **{"low": "1", "high": "2", "windows": (("4", "5"), ("1", "2"))},
}
REMAINDER = {
    "point": ["x"],
    "parameters": ["u"],
    "dividend": "x",
    "divisor": b"u",
    "first": 2,
    "remainders": ("1", "0"),
}
PLANE = {"op": b">=", "basis": ["x1", "x2", "1"], "offset": "0", "parameters": ["w1", "w2", "w3"]}
PLANE["probes"] = [["0", "0"], ["1", "0"], ["0", "1"]]
CENTRAL = {"op": b">=", "basis": ["x1"], "offset": "0", "parameters": ["w1"], "probes": [["1"]]}
RUNS = {"point": ["s"], "concepts": ([["n + 1"], ["t1 + 1/2"]], [["0"]])}

# A step that is accepted, then changes to its claim or hints, each of which breaks one hypothesis.
STEPS = [
    (
        ("periodic_predicate", f"vc({SINE}) >= oo", PERIODIC),
        "vc({x: sin(a + x) > 0}) >= oo",
        "vc({x: sin(a*x) > a*x}) >= oo",
        "vc({x: sin(a*x) > x}) >= oo",
        "vc({x: sin(a*x) + sin(sqrt(2)*a*x) > 0}) >= oo",
        "vc({x: floor(a*x) == 1}) >= oo",
        {"high": "1"},
        {"low": "0"},
        {"first": 0},
        {"windows": (("4", "4"), ("1", "2"))},
        {"parameters": ["u*x"]},
        {"frequency": "x*u"},
    ),
    (
        ("remainder_predicate", "vc({x in Z: x % m == 0 where m in N, m > 0}) >= oo", REMAINDER),
        "vc({x in Z: x % m == 0 and x < m where m in N, m > 0}) >= oo",
        {"dividend": "2*x"},
        {"dividend": "x + 1"},
        {"remainders": ("x", "0")},
    ),
    (
        ("all_labelings", f"shatters({RAY}, [1])", {"witnesses": [["0"], ["2"]]}),
        {"witnesses": [["0"], ["1"]]},
        "shatters({x: x >= a where a > 0}, [1])",
        "shatters({x: x >= a where a in 0..1}, [1])",
        "shatters({x in Z: x >= a}, [1/2])",
        "shatters(dual({x: x >= a where a < 0}), [1])",
    ),
    (
        ("movable_boundary", "shatters({x: a <= x <= b}, [1, 2])", {"concept": ["1", "2"]}),
        {"concept": ["1", "3"]},
        "shatters({x: a <= x <= b}, [1, 1])",
        "shatters({x: a <= x <= b where a >= 1}, [1, 2])",
        "shatters({x: a <= x <= b where a in Z, b in R}, [1, 2])",
        "shatters({x: floor(a) <= x <= b}, [1, 2])",
        "shatters({x: x == a or x == b}, [1, 2])",
        "shatters({x: (a - 1)^2 + 1 <= x <= b}, [1, 2])",
    ),
    (
        ("missing_labeling", f"not shatters({RAY}, [1, 2])", {"labels": b"10"}),
        {"labels": b"1"},
        {"labels": b"12"},
    ),
    (
        (
            "labelings_by_exclusion",
            f"labelings({RAY}, [1, 2]) == 3",
            {"witnesses": [["0"], ["2"], ["3"]], "excluded": [b"10"]},
        ),
        {"excluded": []},
        {"excluded": [b"01"]},
        f"labelings({RAY}, [1, 2]) == 4",
    ),
    (
        ("growth_by_dimension", for_all_sizes(f"growth({RAY}, n) <= n + 1"), {"dimension": "1"}),
        {"dimension": "2"},
        {"dimension": "3/2"},
        f"forall n in N: growth({RAY}, n) <= n + 1",
        for_all_sizes(f"growth({RAY}, n) <= (n^2 - 1)/(n - 1)"),
        f"forall n in N where n/2 >= 1: growth({RAY}, n/2) <= n/2 + 1",
    ),
    (
        ("growth_by_runs", f"growth({RAY}, 5) <= 6", {}),
        f"growth({RAY}, 5) <= 5",
        f"growth({RAY}, 0) <= 1",
        "growth({x: w*x > a}, 5) <= 6",
    ),
    (
        ("growth_by_sweep", "growth({x: a <= x <= a + 1}, 5) <= 10", {}),
        "growth({x: a <= x <= b}, 5) <= 10",
        "growth({x: x <= a <= x + 1 or a >= x + 2}, 5) <= 10",
    ),
    (("growth_by_sweep", f"growth({RAY}, 5) <= 6", {}), f"growth({RAY}, 5) <= 5"),
    (
        ("growth_by_span", f"growth({HALF}, 5) <= 22", {"nonzero": True}),
        f"growth({HALF}, 5) <= 21",
        {"nonzero": False},
    ),
    (("growth_by_counting", f"growth({BOX}, 1) <= 16", {"by_cells": False}), f"growth({BOX}, 1) <= 15"),
    (
        ("growth_by_solver", f"growth({RAY}, 2) <= 3", {"labelings": [b"10"], "relax": False}),
        {"labelings": [b"10", b"10"]},
        "growth({x in {}: x >= a}, 2) <= 0",
    ),
    (("growth_of_points", f"growth({RAY}, 2) >= 3", {"points": "[1, 2]"}), {"points": "[1, 2, 3]"}),
    (("growth_of_shattered_set", f"growth({RAY}, 5) >= 2", {"dimension": "1"}), {"dimension": "0"}),
    (
        ("growth_of_whole_span", f"growth({HALF}, 5) >= 22", PLANE),
        f"growth({HALF}, 5) >= 23",
        "growth({(x, y) in Z: w1*x + w2*y + b >= 0}, 5) >= 22",
        {"basis": ["x1", "x2", "x1 + x2"]},
        {"basis": ["max(x1, 0)", "x2", "1"]},
        {"parameters": ["w1", "w2", "x1"]},
    ),
    (
        ("growth_of_whole_span", "growth({x: w*x >= 0}, 5) >= 3", CENTRAL | {"surrounding": [["1"], ["-1"]]}),
        {"surrounding": None},
        {"surrounding": [["1"], ["2"]]},
        {"surrounding": [["1"], ["0"]]},
    ),
    (
        ("growth_of_runs", f"growth({RAY}, 5) >= 6", RUNS),
        f"growth({RAY}, 5) >= 7",
        {"point": ["s + t1"]},
        {"concepts": ([["s + 1"], ["t1 + 1/2"]], [["0"]])},
    ),
    (
        ("growth_from_zero", f"forall n in N: growth({RAY}, n) == n + 1", {"count": "n + 1"}),
        {"count": "n"},
        f"forall n in Z: growth({RAY}, n) == n + 1",
    ),
    (
        ("few_kinds_of_points", "growth({x: a*x > 0}, 5) == 3", {"points": "[-1, 0, 1]"}),
        "growth({x: a*x > 1}, 5) == 3",
        "growth({x in N: a*x > 0}, 5) == 3",
    ),
    (
        ("growth_on_circle", "growth({x: sin(x + b) > 0}, 5) >= 10", {}),
        "growth({x: sin(x + b) > 0 where b > 0}, 5) >= 10",
        "growth({x: sin(x + b) > 0 where b in Z}, 5) >= 10",
        "growth({x: sin(x + b) > b}, 5) >= 10",
        "growth({x: sin(x + b) > c where c in 0..floor(b)}, 5) >= 10",
        "growth({x: sin(x + atan(b)) > 0}, 5) >= 10",
        "growth({x: x*sin(b - b) > cos(b - b)}, 5) >= 10",
    ),
    (
        ("remainder_predicate", "vc({x: sin(a*x) == 0}) >= oo", REMAINDER | {"parameters": ["2*pi/u"]}),
        {"parameters": ["pi/u"]},
        {"parameters": ["2/u"]},
    ),
    (("sauer_shelah", f"growth({RAY}, 5) <= 6", {"dimension": "1"}), f"growth({RAY}, 5) >= 6"),
]


@pytest.mark.parametrize(
    ("step", "change"), [(step, change) for step, *changes in STEPS for change in changes]
)
def test_a_broken_hypothesis_is_refused(step, change):
    rule, claim, hints = step
    needed(rule, claim, **hints)
    with pytest.raises(Rejected):
        needed(rule, change, **hints) if isinstance(change, str) else needed(rule, claim, **hints | change)


def fails_at(statement, values):
    if not (isinstance(statement, Binder) and set(statement.names) <= values.keys()):
        return False
    conditions = (holds(substitute(condition, values)) for condition in statement.conditions)
    return all(conditions) and not holds(substitute(statement.body, values))


@pytest.mark.parametrize(
    ("rule", "claim", "hints", "values"),
    [
        ("few_kinds_of_points", "growth({x: a*x > 0}, 5) == 2", {"points": "[0, 1]"}, {"x": "-1"}),
        ("growth_by_span", "growth({x: w*x >= 0}, 5) <= 2", {"nonzero": True}, {"w": "0"}),
        ("periodic_predicate", "vc({x: sin(a*x) > 0 where a < 3/2}) >= oo", PERIODIC, {"u": "2"}),
        ("periodic_predicate", "vc({x: sin(a*x) > 0 where a in Z}) >= oo", PERIODIC, {"u": "3/2"}),
        ("periodic_predicate", "vc({x: x < 5 and sin(a*x) > 0}) >= oo", PERIODIC, {"j": "6"}),
        ("periodic_predicate", f"vc({SINE}) >= oo", PERIODIC | {"place": "1/j"}, {"j": "2"}),
        ("periodic_predicate", "vc({x: sin(a*x) > -2}) >= oo", PERIODIC, {"v": "4"}),
        (
            "remainder_predicate",
            "vc({x in Z: x % m == 0 where m in 1..9}) >= oo",
            REMAINDER,
            {"x": "10", "u": "10"},
        ),
        ("growth_of_runs", "growth({x: x >= a where a < 3}, 5) >= 6", RUNS, {"s": "1", "n": "5"}),
        ("growth_of_runs", "growth({x: x == a}, 5) >= 6", RUNS, {"s": "1", "n": "5"}),
        (
            "growth_of_whole_span",
            "growth({(x, y): w1*x + w2*y + b >= 0 where w1 > 0}, 5) >= 22",
            PLANE,
            dict.fromkeys(["w1", "w2", "w3", "x1", "x2"], "0"),
        ),
    ],
)
def test_a_hypothesis_that_is_left_to_a_premise_fails_there(rule, claim, hints, values):
    statements = [need for need in needed(rule, claim, **hints) if isinstance(need, Term)]
    values = {name: term(text) for name, text in values.items()}
    assert any(fails_at(part, values) for statement in statements for part in subterms(statement))


def test_the_search_over_orders_finds_the_diamond():
    assert orders.at_most(term(BOX), 4, 16)
    assert not orders.at_most(term(BOX), 4, 15)
    assert not orders.never_shattered(True, ((3, 2), (3, 2)), 4)
    assert orders.never_shattered(True, ((3, 2), (3, 2)), 5)
