"""Each theorem about the PAC formulas is cited where it applies, and refused where a hypothesis fails."""

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.terms import OO
from workbench.prover.citing import by_definition, cite
from workbench.reading.conventions import read
from workbench.reading.parser import parse


def term(text):
    return read(parse(text))


RATES = {"eps": term("0.1"), "delta": term("0.05")}
RAY = term("{x: x >= a}")
NO_DIMENSION = {"H": -OO, "k": 0, "m": [1], "c": []}
CITATIONS = {
    "sample_size_rises": (
        {"H": 3, "bound": "blumer", **RATES, "relation": "<=", "c": 4},
        [{"c": 2}, {"relation": ">="}, {"bound": "finite"}, {"bound": "growth"}, {"eps": 1}, {"H": -1}],
    ),
    "deviation_rises": (
        {"H": 1, "n": 9, "delta": RATES["delta"], "relation": ">=", "c": 2},
        [{"c": 3}, {"c": -1}, {"n": 0}, {"delta": 0}, {"H": RAY}],
    ),
    "sauer_estimates": ({"n": 10**9, "d": 10**6, "relation": ">="}, [{"n": 1}, {"d": 0}, {"relation": "=="}]),
    "enough_examples": (
        {"H": 3, **RATES, "n": 10**6, "c": 41},
        [{"c": 40}, {"n": 10**5}, {"H": 4}, {"delta": 1}],
    ),
    "too_few_examples": (
        {"H": 3, **RATES, "k": 1, "m": [5000, 90000], "c": [24]},
        [{"m": [6000, 90000]}, {"m": [5000, 100000]}, {"c": [25]}, {"H": 2}, NO_DIMENSION],
    ),
    "no_sample_size": (
        {"H": OO, "bound": "growth", **RATES, "infinite": "vc"},
        [{"H": 3}, {"H": RAY}, {"bound": "finite"}, {"infinite": "size"}, {"eps": 0}],
    ),
    "full_growth": ({"H": OO, "n": 10**9}, [{"H": 3}, {"n": -1}]),
}


@pytest.mark.parametrize("name", CITATIONS)
def test_a_near_miss_is_refused(name):
    values, changes = CITATIONS[name]
    assert f"theorem:{name}" in cite(name, **values).kinds
    for change in changes:
        with pytest.raises(Rejected):
            cite(name, **values | change)


@pytest.mark.parametrize(
    "claim",
    [
        "sample_size(3, eps=0.1, delta=0.05, bound='blumer') == 1685",
        "sample_size(3, eps=0.1, delta=0.05, bound='finite') == 41",
        "sample_size(3, eps=2, delta=0.05, bound='blumer') >= 0",
        "sample_size(1/2, eps=0.1, delta=0.05, bound='blumer') >= 0",
        "deviation(3, n=9, delta=1) >= 0",
    ],
)
def test_a_formula_has_one_value_and_none_outside_its_range(claim):
    with pytest.raises(Rejected):
        by_definition(term(claim), claim.partition("(")[0])
