"""Theorems about the dimension are refused where a hypothesis fails, and procedures meet brute force."""

import itertools
import random

import pytest
from flint import fmpq

from workbench import clock
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds
from workbench.prover.citing import Citation
from workbench.prover.proving import by
from workbench.prover.scheduler import ScheduledGoal
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.reading.schemas import read_schema
from workbench.theories.classes.families import resolved
from workbench.theories.classes.procedures.definability import Polynomials

RAY, INTERVAL = "{x: x >= a}", "{x: a <= x <= b}"
QUADRANT = "{(x, y): x <= a and y <= b}"
WEDGE = "{(x, y): y > a*x + b and y > c*x + d}"


def term(text):
    return read(parse(text))


def decided(statement):
    with clock.limit(60):
        step = ScheduledGoal(statement, {}).decided()
    if step is None or step.claim != statement:
        raise Rejected("it is not proved")
    return step


def value_of(key, given):
    if not isinstance(given, str) or key == "relation":
        return given
    return term(given) if key in "GH" else read_schema(given, ())


def cited(name, values):
    return Citation(name, **{key: value_of(key, text) for key, text in values.items()}).step(prover=decided)


SCALED = {"k": 1, "f0": "x -> x", "f": "[1]", "s": "(a, b) -> a", "w": "(a, b) -> [b]"}
OPEN = {"fixed": True, "allowed": True, "label": True}
# A citation that is accepted, with the bound that it gives; then changes that each break a hypothesis.
CITATIONS = [
    (
        ("dudley", {"H": "{x: a*x + b > 0 where a > 0}", "relation": ">", **SCALED}, 1),
        {"H": "{x: a*x + b > 0}"},
        {"H": "{x: a*x + b > 0 where a != 0}"},
        {"H": "{x: a*x + b > 0 where a >= 0}"},
        {"relation": ">="},
        {"relation": "<"},
        {"k": 0, "f": "[]", "w": "[]"},
        {"f": "x -> [x/x]"},
    ),
    (
        ("dudley", {"H": "{x: a*x + b == 0 where a != 0}", "relation": "==", **SCALED}, 1),
        {"H": "{x: a*x + b == 0}"},
        {"H": "{x in C: a*x + b == 0 where a != 0}"},
    ),
    (
        (
            "dudley_with_constant",
            {"H": "{x: a*x + b > 0 where a >= 0}", **SCALED, "k": 0, "f": "[]", "w": "[]", "b": "(a, b) -> b"}
            | {"full": False, "allowed": True, "strict": True},
            1,
        ),
        {"H": "{x: a*x + b > 0}"},
        {"H": "{x: a*x + b == 0 where a >= 0}"},
        {"full": True},
    ),
    (
        (
            "proper_zero_sets",
            {"H": "{x: a*x + b == 0 where a != 0 or b != 0}", "relation": "==", "k": 2}
            | {"f": "x -> [x, 1]", "w": "(a, b) -> [a, b]"},
            1,
        ),
        {"H": "{x: a*x + b == 0}"},
        {"H": "{x: a*x + b >= 0 where a != 0 or b != 0}", "relation": ">="},
    ),
    (
        (
            "few_runs",
            {"H": RAY, "m": 1, "runs": [2, 1], "t": "x -> x", "c": "a -> [[a, -1]]", "used": [True]}
            | {"B": "(a, s) -> s == 0"},
            None,
        ),
        {"runs": [1, 1]},
        {"runs": [2, 0]},
        {"used": [False]},
        {"H": "{x: x^2 >= a}", "c": "a -> [[a, 0, -1]]"},
        {"H": "{x: a*x >= 1}", "c": "a -> [[1, -a]]"},
    ),
    (
        (
            "extreme_points",
            {"H": QUADRANT, "k": 2, "m": 2, "axis": [0, 1], "strict": [False, False], **OPEN}
            | {"f": "(x, y) -> [x, y]", "c": "(a, b) -> [a, b]"},
            2,
        ),
        {"k": 1, "axis": [0, 0], "f": "(x, y) -> [x]"},
        {"label": False},
        {"H": "{(x, y): a > b}", "k": 0, "m": 0, "axis": [], "strict": [], "f": "[]", "c": "[]"}
        | {"allowed": "(a, b) -> a > b"},
    ),
    (
        (
            "convex_position",
            {"H": WEDGE, "k": 2, "strict": [True, True], "v": [0, 1], "f": "(x, y) -> [x, y]", **OPEN}
            | {"w": "(a, b, c, d) -> [[-a, 1, -b], [-c, 1, -d]]"},
            4,
        ),
        {"v": [1, 0]},
        {"H": "{(x, y): y > a*x + b and y < c*x + d}", "w": "(a, b, c, d) -> [[-a, 1, -b], [c, -1, d]]"},
        {"H": "{(x, y): a > 0}", "k": 0, "strict": [], "w": "[]", "allowed": "a -> a > 0"},
    ),
    (
        (
            "forbidden_labelings",
            {"H": RAY, "n": 2, "rows": [[1, 0]], "spare": 0, "key": "x -> x", "region": True},
            None,
        ),
        {"rows": [[0, 1]]},
        {"rows": []},
        {"rows": [[1, 2]]},
        {"key": "x -> -x"},
        {"H": INTERVAL, "region": "x -> x == 0"},
    ),
    (
        (
            "parts_with_few_runs",
            {"H": QUADRANT, "m": 2, "k": 1, "runs": [2, 2], "first": [1, 1], "either": [False, False], "d": 2}
            | {"key": "(x, y) -> [x, y]", "region": True, "P": "(a, b, x, y) -> [x <= a, y <= b]"}
            | {"B": "(p, q) -> p == 1 and q == 1"},
            2,
        ),
        {"d": 1},
        {"first": [0, 1]},
        {"runs": [1, 2], "either": [True, False]},
        {"key": "(x, y) -> [x, x]"},
        {"region": False},
    ),
    (
        (
            "order_types",
            {"H": "{(x, y): a*x + b*y + c > 0}", "lines": False, "n": 4, "m": 1, "g": 0, "guards": "[]"}
            | {"rows": [[0, *row] for row in itertools.product((0, 1), repeat=3)], "f": "(x, y) -> [x, y]"}
            | {"w": "(a, b, c) -> [[a, b, c]]", "B": "p -> p == 1", "fit": True},
            3,
        ),
        {"n": 3, "rows": [[1, 0, 1], [0, 1, 0]]},
        {"H": "{(x, y): a*x*y + b*y + c > 0}"},
        {"H": "{(x, y): a*x + b*y + c != 0}", "lines": True},
        {"fit": "p -> p == 1"},
    ),
    (("shattered_set", {"H": RAY, "x": [1]}, 1), {"x": [1, 2]}, {"x": [1, 1]}),
    (("too_little_growth", {"H": RAY, "n": 2, "c": 3}, 1), {"n": 1, "c": 2}, {"n": 1, "c": 1}),
    (
        (
            "growth_by_cases",
            {"H": "{x: a*x > 0}", "n": 2, "c": [2, 1], "cases": "a -> [a != 0, a == 0]"},
            3,
        ),
        {"c": [2], "cases": "a -> [a != 0]"},
        {"c": [1, 1]},
    ),
    (
        (
            "growth_by_parts",
            {"H": "{x: x >= a and b > 0}", "n": 3, "g": 1, "d": [1], "P": "(a, b, x) -> [x >= a]"}
            | {"guards": "(a, b) -> [b > 0]", "B": "(s, t) -> s == 1 and t == 1"},
            8,
        ),
        {"d": [0]},
        {"g": 0, "guards": "[]", "B": "s -> s == 1"},
    ),
]


@pytest.mark.parametrize(("name", "values", "bound"), [citation for citation, *_ in CITATIONS])
def test_a_theorem_gives_its_bound(name, values, bound):
    claim = cited(name, values).claim
    assert bound is None or claim.children[1] == term(str(bound))


@pytest.mark.parametrize(
    ("name", "values"),
    [(name, values | change) for (name, values, _), *changes in CITATIONS for change in changes],
)
def test_a_broken_hypothesis_is_refused(name, values):
    with pytest.raises(Rejected):
        cited(name, values)


@pytest.mark.parametrize(
    ("rule", "claim", "hints"),
    [
        ("warren", "growth({x: floor(a*x) % 2 == 0}, 99) <= 10^20", {"form": "floor(a*x) % 2 == 0"}),
        ("warren", "growth({x: sin(a*x) > 0}, 99) <= 10^20", {"form": "a*x > 0"}),
        ("warren", "growth({x: exists u in Z: u < a*x}, 99) <= 10^20", {"form": "exists u in Z: u < a*x"}),
        ("warren", f"growth({RAY}, 9) <= 9", {"form": "x >= a"}),
        ("o_minimality", "vc({x: sin(a*x) > 0}) < oo", {}),
        ("o_minimality", f"vc({RAY}) < 5", {}),
        ("o_minimality", "vc({x: a*x in Z}) < oo", {}),
        ("o_minimality", "vc({x in Z: (-1)^(a*x) > 0 where a in Z}) < oo", {}),
        ("o_minimality", "vc({x: exists k in Z: 2*k < a*x < 2*k + 1}) < oo", {}),
        ("o_minimality", "vc({x: exists u: u == a*x and sin(u) > 0}) < oo", {}),
        ("o_minimality", "vc({x: exists a: a == b*x and sin(a) > 0}) < oo", {}),
    ],
)
def test_a_procedure_refuses_another_formula(rule, claim, hints):
    with pytest.raises(Rejected):
        by(rule, term(claim), **{key: term(v) if key == "form" else v for key, v in hints.items()})


@pytest.mark.parametrize(
    "text",
    [
        "{x: abs(abs(x - a) - 1) < 1/2}",
        "{x: (x - a)*(x - 2*a)*(x - 3*a) > 0}",
        "{x: max(a*x, a - x, 1) > 2}",
        "{x: sign(x - a) + sign(x + a) == 0}",
        "{x: (a - x if a > 2*x else a*x - 1) > 0}",
    ],
)
def test_warren_bounds_the_labelings_that_a_grid_finds(text):
    family, chance = term(text), random.Random(text)
    points = [fmpq(chance.randrange(-300, 300), 47) for _ in range(12)]
    settings = ({"a": fmpq(step, 20)} for step in range(-200, 200))
    rows = {tuple(holds(family.body, {**s, "x": x}) for x in points) for s in settings}
    assert 4 < len(rows) <= Polynomials(frozenset("x")).read(family.body).labelings(len(points)) < 2**12


@pytest.mark.parametrize(
    ("built", "formula", "space"),
    [
        ("boxes(2)", "{(x1, x2): a1 <= x1 <= b1 and a2 <= x2 <= b2}", "true"),
        ("complement(intervals(1))", "{x: not (a1 <= x <= b1)}", "true"),
        (f"meet({RAY}, {RAY})", "{x: x >= a and x >= a_1}", "true"),
        ("dual({x: a <= x <= b where a < b})", "{(a, b): a <= x <= b}", "a < b"),
        ("dual({x: x > a where k in 0..1, a in k..5})", "{k in 0..1, a in Z: x > a}", "a in k..5"),
    ],
)
def test_a_built_class_is_written_out_by_its_definition(built, formula, space):
    assert resolved(term(built)) == (term(formula), term(space))


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("vc({(x, y): atan(p*x + q*y + r) > t})", 3),
        ("vc({(x, y): v/(1 + exp(-a*x - b*y - c)) + d > 0})", 3),
        ("vc({(x, y): 2^(a*x + b*y) > c})", 3),
        ("vc({x: x > 0 and a*log(x) + b > 0})", 2),
        ("vc({(x, y): exp(-abs(x - a) - abs(y - b)) > t})", 3),
        ("vc({(x, y): (y > a*x + b) if s > 0 else (y <= c*x + d)})", 3),
        ("vc(union(intervals(2), complement(intervals(2))))", 5),
        ("vc(dual({y: a*y >= k where k in 0..3, a in k..5}))", 1),
        ("vc({x: floor(x - a) % 2 == 0})", 2),
        ("vc({x: (x - a) in Z})", 1),
    ],
)
def test_the_form_that_a_search_finds_is_confirmed(certified, question, value):
    result = certified(question)
    assert (result.status, result.value) == ("exact", value)


@pytest.mark.parametrize(
    "statement",
    [
        "vc({(x, y): sqrt((x - a)^2 + (y - b)^2) + sqrt((x - c)^2 + (y - d)^2) <= r}) <= 100",
        "vc({(x, y): x^k + y > a*x where k in 1..4}) <= 8",
        "vc(meet(balls(2), balls(2))) <= 21",
        "vc(meet(boxes(1), {x: tanh(a1*x + b1) > 1/2})) <= 3",
    ],
)
def test_bounds_by_counting_and_by_runs_are_confirmed(certified, statement):
    assert certified(statement).status == "proved"
