"""Each theorem about trees, ladders and sizes is cited rightly once, and with each hypothesis violated."""

import pytest

from workbench import clock
from workbench.checker.errors import Rejected
from workbench.checker.theory import library
from workbench.prover.calculus import by_calculus
from workbench.prover.citing import Citation
from workbench.prover.proving import prove
from workbench.prover.scheduler import ScheduledGoal
from workbench.reading.conventions import read
from workbench.reading.parser import parse

RAY, POINT, STEPS = "{x: x >= a}", "{x: x == a}", "{x in 1..3: x < a}"
WINDOW = "{x in Z: a <= x <= a + 3 where a in Z}"
CURVES = {"H": "{x: x < a}", "x": "s -> s", "w": "u -> u"}
FIELD = {"p": 0, "is_complex": "false", "k": 2, "m": 1, "is_inside": "true", "is_nonzero": "true"}

# A right citation, and then changes to it, each of which breaks one hypothesis.
CITATIONS = {
    "least_ldim": ({"H": RAY}, {"H": "{x: 1/x > a}"}),
    "set_is_tree": ({"H": RAY}, {"H": "3"}),
    "trees_by_ldim": ({"H": RAY, "d": 0}, {"d": -1}, {"d": "1/2"}),
    "few_concepts": ({"H": STEPS, "d": 2}, {"d": 1}, {"H": "[]", "d": -2}),
    "many_concepts": ({"H": RAY}, {"H": STEPS}),
    "short_ladders": ({"H": POINT, "j": 3, "k": 4}, {"k": 2}, {"j": 2}),
    "trees_in_ladders": ({"H": POINT, "d": 2, "k": 4}, {"k": 3}, {"d": 1}, {"H": "[]", "d": 0, "k": 0}),
    "ladders_in_trees": ({"H": POINT, "k": 3}, {"H": RAY}),
    "unstable_formula": ({"H": RAY, "k": 3}, {"H": POINT}),
    "unlimited_rounds": ({"H": RAY, "learner": '"soa"'}, {"learner": '"oracle"'}),
    "littlestone": ({"H": RAY, "learner": '"soa"', "T": "oo"}, {"T": "-oo"}, {"T": "1/2"}),
    "online_learnability": ({"H": RAY}, {"H": "{x: sqrt(x) > a}"}),
    "counted_mistakes": (
        {"H": STEPS, "learner": '"halving"', "T": 9, "m": 2},
        {"m": 1},
        {"learner": '"consistent"'},
        {"T": "-oo"},
    ),
    "embedded_class": (
        {"H": "{x in 1..2: x < a}", "f": "x -> min(x, 2)", "w": "a -> a", "n": 1}
        | {"G": "{x in 1..3: x < a and x < 3}", "idle": "x -> x == 3"},
        {"G": STEPS},
        {"idle": "false"},
        {"f": "x -> x"},
        {"H": "{x in 1..2: x < a where a > 0}"},
    ),
    "zero_sets": (
        {"H": POINT, "w": "a -> [1, a]", "f": "x -> [[x, -1]]", **FIELD},
        {"H": RAY},
        {"is_inside": "false"},
        {"H": "{x: a*x == b}", "w": "(a, b) -> [a, b]"},
        {"H": "{x in C: x == a}"},
        {"H": "{x in Z: (x - a) % 4 == 0 where a in Z}", "p": 4},
        {"H": "{x: (x - a) % 5 == 0 where a in Z}", "p": 5},
    ),
    "tree_covers": (
        {"H": "{x: x == a or b > 0}", "m": 1, "j": 1, "d": "[1]", "n": 4}
        | {"P": "(a, b, x) -> [x == a]", "Q": "(a, b) -> [b > 0]"},
        {"n": 3},
        {"d": "[0]"},
        {"Q": "(a, b) -> [b > 1]"},
    ),
    "named_concepts": (
        {"H": "{x: a*x < b where a in {1, -1}, b in 1..3}", "k": 2, "c": "(a, b) -> [a, b]"}
        | {"values": "[[1, -1], []]", "low": "[0, 1]", "high": "[0, 3]"},
        {"high": "[0, 2]"},
        {"values": "[[1], []]"},
        {"c": "(a, b) -> [1, b]"},
        {"H": "{x: a*x < b where a in {1, -1}, 1 <= b <= 3}"},
    ),
    "named_points": (
        {"H": STEPS, "k": 1, "c": "x -> [x]", "values": "[[]]", "low": "[1]", "high": "[3]"},
        {"low": "[2]"},
        {"c": "x -> [1]"},
        {"H": RAY},
        {"H": "{x in 1..1 -> a where a in 0..4}"},
    ),
    "telling_points": ({"H": "{x: a*x > 0}", "X": "[1, -1]"}, {"X": "[1]"}, {"H": "{x in N: a*x > 0}"}),
    "few_concepts_at_a_point": (
        {"H": WINDOW, "k": 1, "c": "a -> [a]", "label": "true", "width": 3, "d": 3},
        {"d": 2},
        {"width": 2},
        {"label": "false"},
        {"c": "a -> [0]"},
        {"H": "{x: a <= x <= a + 3}"},
    ),
    "long_chain": (
        {"H": STEPS, "n": 3, "x": "s -> s + 1", "w": "u -> u + 1", "d": 2, "T": "oo"},
        {"n": 4},
        {"d": 3},
        {"w": "u -> u"},
        {"w": "u -> u + 2"},
    ),
    "order_property": (
        {"H": RAY, "x": "(s, n) -> n - s", "w": "(u, n) -> n - u"},
        {"H": POINT},
        {"H": "{x: x != a}"},
        {"H": "{x in N: x >= a}", "x": "(s, n) -> -s", "w": "(u, n) -> -u"},
        {"H": "{x: x >= a where a < 9}"},
    ),
    "dense_order": (CURVES, {"H": "{x in Z: x < a}"}, {"H": POINT}, {"H": "{x: x != a}"}),
    "crossed_boundary": (
        CURVES
        | {"w": "u -> 3*u - 1", "g": "(s, u) -> 3*u - 1 - s", "is_closed": "false"}
        | {"g_s": "(s, u) -> -1", "g_u": "(s, u) -> 3"},
        {"H": POINT},
        {"g_s": "(s, u) -> -2"},
        {"x": "s -> 0", "g": "(s, u) -> 3*u - 1", "g_s": "(s, u) -> 0"},
        {"w": "u -> 3*u + 5", "g": "(s, u) -> 3*u + 5 - s"},
        {"w": "u -> 3*u - 5", "g": "(s, u) -> 3*u - 5 - s"},
        {"H": "{x: x < a where a > 0}"},
    ),
    "ladder_of_powers": (
        {"H": "{x: sin(a*x) == 0}", "x": "s -> s", "w": "u -> pi/u", "P": "t -> sin(pi*t) == 0"}
        | {"r": 3, "is_inverse": "false"},
        {"r": 1},
        {"H": "{x: a*x == pi}", "P": "t -> t == 1"},
        {"H": "{x: a*x > 0}", "P": "t -> t > 0"},
        {"H": POINT},
    ),
    "endless_exceptions": (
        CURVES | {"H": POINT, "label": "false", "T": "oo"},
        {"label": "true"},
        {"H": RAY},
        {"H": "{x: x == a and x > 0}"},
        {"T": "-oo"},
    ),
    "mistakes_in_a_row": (
        {"H": RAY, "X": "[2, 1]", "order": "[1, 0]", "z": 3, "t": "x -> x", "w": "x -> x"}
        | {"label": "false", "T": "oo"},
        {"order": "[0, 1]"},
        {"X": "[1, 1]"},
        {"z": 2},
        {"label": "true"},
        {"H": "{x: x > a}"},
        {"H": "{x: x >= a where a < 2}"},
    ),
    "shifted_remainder": ({"a": 7, "b": 1, "m": 3, "k": 2}, {"b": 2}, {"m": 4, "k": "3/2"}, {"b": 7, "m": 0}),
    "divisibility": ({"a": 6, "m": 3, "q": 2}, {"q": "1/2"}, {"a": 0, "m": 0}),
}


def term(text):
    return read(parse(str(text)))


def decided(statement):
    with clock.attempt(3):
        if step := by_calculus(statement, prove) or ScheduledGoal(statement, {}).decided():
            return step
    raise Rejected("it is open")


def cited(name, values):
    return Citation(name, **{variable: term(text) for variable, text in values.items()}).step(prover=decided)


def test_every_theorem_is_tried():
    assert set(CITATIONS) == set(library().theorems_of("online"))


@pytest.mark.parametrize("name", CITATIONS)
def test_a_right_citation_is_accepted(name):
    assert f"theorem:{name}" in cited(name, CITATIONS[name][0]).kinds


@pytest.mark.parametrize(
    ("name", "change"), [(name, change) for name in CITATIONS for change in CITATIONS[name][1:]], ids=str
)
def test_a_near_miss_is_refused(name, change):
    with pytest.raises(Rejected):
        cited(name, CITATIONS[name][0] | change)
