"""For each hypothesis of a rule about inequalities, an input that violates it."""

import pytest
from random_terms import term

from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds, value
from workbench.checker.registry import needs
from workbench.checker.terms import OO, Term

X, ZERO, ONE, TWO = map(term, ("x", "0", "1", "2"))
BOX = ("box", 0, None)


def total(*multiples):
    return "sum", [], [(term(multiplier), rows) for multiplier, rows in multiples]


def cover(low, high, *nodes):
    return {"cell": ((term(low), term(high)),), "nodes": list(nodes)}


def slope(anchor="0", strict=False, region=("x > 0",)):
    return {
        "name": "x",
        "anchor": term(anchor),
        "above": True,
        "strict": strict,
        "region": [*map(term, region)],
    }


@pytest.mark.parametrize(
    ("rule", "claim", "data"),
    [
        ("farkas", "forall x where x >= 2: x >= 1", {"refutation": [total(("1", [0]), ("1", [1]))]}),
        ("farkas", "forall x: x^4 + 1 > x", {"refutation": [("roots", [0], [])]}),
        (
            "cover",
            "forall x: exp(x) > 0",
            cover("-oo", "oo", ("cut", 0, TWO), ("cut", 0, -TWO), ("low", 2, None), BOX, ("high", 2, None)),
        ),
        ("cover", "1.001^(10^12) > 10^30", {"cell": (), "nodes": [("box", 0, None)]}),
        ("identity", "forall x: sinh(x) + cosh(x) == exp(x)", {}),
    ],
)
def test_sound_steps_need_nothing_more(rule, claim, data):
    assert needs(rule, term(claim), data) == []


@pytest.mark.parametrize(
    ("rule", "claim", "data"),
    [
        ("farkas", "forall x where x >= 1: x > 1", {"refutation": [total(("1", [0]), ("1", [1]))]}),
        ("farkas", "forall x where x >= 1: x < 0", {"refutation": [total(("1", [0]), ("-1", [1]))]}),
        ("farkas", "forall x where x > 1: x <= 0", {"refutation": [total(("0", [0]))]}),
        ("farkas", "forall x where x >= 0: x >= 1", {"refutation": [total(("1", [0]), ("1", [1]))]}),
        ("farkas", "forall x where x > 0 or x < 0: false", {"refutation": [total(("1", [0]), ("1", [1]))]}),
        (
            "farkas",
            "forall x where x > 0 or x < 0: x >= 0",
            {"refutation": [("split", [0], []), total(("1", [0]), ("1", [1]))]},
        ),
        ("farkas", "forall x: x > 0", {"refutation": []}),
        ("farkas", "forall x: x > 0", {"refutation": [total()]}),
        ("farkas", "forall x: (x^2 - 2)^2 > 0", {"refutation": [("roots", [0], [])]}),
        ("farkas", "forall (x, y): x^2 + y > -1", {"refutation": [("roots", [0], [])]}),
        ("farkas", "forall x in C: x^2 != -1", {"refutation": [("roots", [0], [])]}),
        ("solver", "exists x: x >= 2^oo", {}),
        ("solver", "forall x: exists y: exp(y) == x", {}),
        ("cover", "1.001^(10^12) < 10^30", {"cell": (), "nodes": [("box", 0, None)]}),
        ("cover", "log(1 - 1.001^(10^12)) < 1", {"cell": (), "nodes": [("box", 0, None)]}),
        ("cover", "forall x: x > 0", cover("0", "1", BOX)),
        ("cover", "forall x: x^2 >= 0", cover("0", "1", ("cut", 0, ONE), BOX)),
        ("cover", "forall x: x^2 >= 0", cover("0", "1", BOX, BOX)),
        ("cover", "forall x: x < 5", cover("0", "oo", BOX)),
        ("cover", "forall x: x < 5", cover("0", "oo", ("cut", 0, OO), BOX, BOX)),
        ("cover", "forall x: 0*log(x) == 0", cover("0", "1", BOX)),
        ("cover", "forall x: sin(x) > 0", cover("0", "1/2", ("low", 2, None))),
        ("cover", "forall x: x*log(x) <= 0", cover("0", "1/2", ("low", 2, None))),
        ("cover", "forall x: x - 100*x^2 >= 0", cover("0", "1/2", ("low", 1, None))),
        ("cover", "forall x: x - 1e12*log(x) > 0", cover("100", "oo", ("high", 4, None))),
        ("cover", "forall x: log(log(x)) > 0", cover("2", "oo", ("high", 4, None))),
        ("cover", "forall x: x*sin(x) >= 0", cover("2", "oo", ("high", 4, None))),
        ("cover", "forall x: factorial(x) > 0", cover("2", "oo", ("high", 4, None))),
        ("cover", "forall x: x - floor(x) < 1/2", cover("2", "oo", ("high", 4, None))),
        ("cover", "forall n in N: n != 3", cover("2", "4", ("cut", 0, term("5/2")), BOX, BOX)),
        ("identity", "forall x: sqrt(x^2) == x", {}),
        ("identity", "forall x: x > x", {}),
        ("parts", "forall x: x > 0", {}),
        ("parts", "forall x: forall x: x > 0", {}),
        ("branches", "forall x: floor(x) > 0", {"piece": term("floor(x)")}),
        ("cut", "forall x: x > 0", {"lemmas": [term("y > 0")]}),
        ("monotone", "forall x where x >= 0: floor(x) >= x", slope()),
        ("monotone", "forall x: x >= 0", slope(anchor="x")),
        ("monotone", "forall x: x >= 0", slope(anchor="-oo")),
        ("monotone", "forall x: x >= 0", slope(anchor="s")),
        ("monotone", "forall x: x == 0", slope()),
        ("monotone", "forall (x in N, k in 0..x): x >= k", slope()),
        ("change_of_variable", "forall (x in N, k in 0..x): k < 1", {"name": "x", "value": X, "inverse": X}),
        ("example", "forall x: forall y: y > x", {"values": [X + 1]}),
    ],
)
def test_unsound_steps_are_refused(rule, claim, data):
    with pytest.raises(Rejected):
        needs(rule, term(claim), data)


def fails(premise, point):
    """Whether a premise is false or undefined at the point."""
    if not hasattr(premise, "variables"):
        return (
            any(fails(part, point) for part in premise.children)
            if premise.op == "and"
            else not holds(premise)
        )
    numbers = {name: value(term(text)) for name, text in point.items()}
    try:
        return all(holds(condition, numbers) for condition in premise.conditions) and not holds(
            premise.body, numbers
        )
    except Rejected:
        return True


@pytest.mark.parametrize(
    ("rule", "claim", "data", "point"),
    [
        ("cover", "forall x: x < 5", cover("0", "1", BOX), {"x": "7"}),
        ("cover", "forall x where 1/x > 0: 1 > 0", cover("-oo", "oo", BOX), {"x": "0"}),
        ("identity", "forall x: x/x == 1", {}, {"x": "0"}),
        ("identity", "forall x: abs(x) == x", {"signs": (term("x >= 0"),)}, {"x": "-1"}),
        ("normal_form", "forall x: sqrt(x)^2 >= x", {"signs": ()}, {"x": "-1"}),
        ("dichotomy", "forall x: x != 0", {"test": term("1/x > 0")}, {"x": "0"}),
        ("branches", "forall x: max(1/x, 1) >= 1", {"piece": term("max(1/x, 1)")}, {"x": "0"}),
        ("parts", "forall x: 1/x > 0 or x <= 0", {}, {"x": "0"}),
        ("monotone", "forall x: x >= 0", slope(), {"x": "-1", "s": "0"}),
        ("monotone", "forall x where x >= 0: x > 0", slope(strict=True), {"x": "0", "s": "0"}),
        ("monotone", "forall x where x >= 0: -x >= 0", slope(region=("false",)), {"x": "2", "s": "1"}),
        (
            "monotone",
            "forall x where x > 1: -1/x >= 1",
            slope("-1", region=("x != 0",)),
            {"x": "2", "s": "0"},
        ),
        ("monotone", "forall x where x >= 0: x^(x^2) >= 1", slope(), {"x": "0", "s": "0"}),
        (
            "change_of_variable",
            "forall x: x >= 0",
            {"name": "x", "value": X**2, "inverse": term("sqrt(abs(x))")},
            {"x": "-1"},
        ),
        ("example", "forall x: exists n in N: n == x", {"values": [X]}, {"x": "1/2"}),
    ],
)
def test_a_false_claim_needs_a_false_premise(rule, claim, data, point):
    assert any(fails(need, point) for need in needs(rule, term(claim), data) if isinstance(need, Term))
