"""The rules for induction, sums, least, sample sizes and empirical risk refuse what breaks a hypothesis."""

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.registry import needs
from workbench.checker.unknowns import canonical
from workbench.reading.conventions import read
from workbench.reading.parser import parse


def term(text):
    return read(parse(text))


def terms(*texts):
    return [term(text) for text in texts]


def steps(**changes):
    return {"name": "n", "first": 0, "last": 0, "earlier": [terms("n")]} | changes


@pytest.mark.parametrize(
    ("rule", "claim", "data"),
    [
        ("induction", "forall n: n^2 >= n", steps()),
        ("induction", "forall n in N: n >= 0", steps(name="m")),
        ("induction", "forall n in N: n > 0", steps(last=-1)),
        ("induction", "forall n in N: n > 0", steps(first=-1)),
        ("induction", "forall n in N: n < 1", steps(earlier=[terms("n + 1")])),
        ("induction", "forall n in N: n < 1", steps(earlier=[terms("2*n")])),
        ("induction", "forall (n in N, z in C): z == z", steps(earlier=[terms("n", "z")])),
        ("from_instances", "forall x: x > 0", {"instances": [(term("forall y: y == y"), terms("w"))]}),
        ("from_instances", "forall x: x > 0", {"instances": [(term("forall y: y == y"), [])]}),
        ("from_instances", "2^oo < 2^oo + 1", {"instances": []}),
        ("from_instances", "2^vc(x >= a) < 2^vc(x >= a) + 1", {"instances": []}),
        ("from_instances", "forall x: exists y: 2^y > x", {"instances": []}),
        ("from_instances", "forall n in N: 2^n > n + 1", {"instances": [], "refutation": []}),
        ("from_instances", "forall n in N: 2^n > 1", {"instances": [], "refutation": [("sum", [], [])]}),
        ("least_value", "min(n for n in 1..3) == 1", {}),
        ("least_value", "forall n in N: least(n in N: n > 0) == n", {}),
        ("assumed_instances", "forall x where 1/x > 0: true", {"instances": []}),
    ],
)
def test_a_step_that_breaks_a_hypothesis_is_refused(rule, claim, data):
    with pytest.raises(Rejected):
        needs(rule, term(claim), data)


@pytest.mark.parametrize(
    ("rule", "claim", "data", "needed"),
    [
        ("induction", "forall n in Z: 2^n >= 1", steps(), "forall n in Z: n >= 0"),
        ("induction", "forall n in N: n > 2", steps(first=3, last=3), "forall n in N: n >= 3"),
        ("induction", "forall n in N: n != 1", steps(last=2), "1 in N implies 1 != 1"),
        ("from_instances", "forall x: 2^(x/x) == 2", {"instances": []}, "forall x: x != 0"),
        ("least_value", "least(n in N where n > 4: n > 1) == 2", {}, "2 in N and 2 > 4"),
        ("least_value", "least(n in N: 1/(n - 5) < 0) == 0", {}, "forall n in N: n - 5 != 0"),
        ("least_value", "forall n in N: least(n in 0..n: n > 5) == 6", {}, "forall n in N: 6 in 0..n"),
        (
            "example",
            "forall n in N: exists n in 0..n: n > 5",
            {"values": terms("6")},
            "forall n in N: 6 in 0..n and 6 > 5",
        ),
    ],
)
def test_what_a_rule_cannot_see_it_asks_for(rule, claim, data, needed):
    assert term(needed) in needs(rule, term(claim), data)


def test_renaming_an_index_captures_nothing():
    assert canonical(term("sum(i*k for i in 0..n)")) != canonical(term("sum(i*i for i in 0..n)"))
    assert canonical(term("sum(i for i in 0..n + 1 - 1)")) == canonical(term("sum(j for j in 0..n)"))
