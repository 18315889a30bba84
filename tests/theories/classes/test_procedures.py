"""For each hypothesis of each rule about formulas, an input that breaks it is refused."""

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds
from workbench.checker.registry import needs
from workbench.checker.terms import Binder, Term, substitute, subterms
from workbench.reading.conventions import read
from workbench.reading.parser import parse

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
        ("remainder_predicate", "vc({x: sin(a*x) == 0}) >= oo", REMAINDER | {"parameters": ["2*pi/u"]}),
        {"parameters": ["pi/u"]},
        {"parameters": ["2/u"]},
    ),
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
    ],
)
def test_a_hypothesis_that_is_left_to_a_premise_fails_there(rule, claim, hints, values):
    statements = [need for need in needed(rule, claim, **hints) if isinstance(need, Term)]
    values = {name: term(text) for name, text in values.items()}
    assert any(fails_at(part, values) for statement in statements for part in subterms(statement))
