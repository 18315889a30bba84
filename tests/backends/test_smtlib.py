"""The encoder against exact evaluation: with x fixed, Z3 must find each formula as true as it is."""

import pytest
import z3

from workbench.checker.errors import Undecided
from workbench.checker.evaluate import holds
from workbench.checker.smtlib import Script
from workbench.checker.statements import negation
from workbench.checker.terms import REALS, Var, app, substitute
from workbench.reading.parser import parse

POINTS = [parse(text) for text in ("-3/2", "-1", "0", "1/2", "1", "2")]
FORMULAS = [
    *("x/2 - 1/4 >= 0", "x != -1", "x < oo", "-oo >= x", "x^0 == 1", "x^3 < -1", "(x + 2)^(-2) < 1/4"),
    *("sqrt(x + 2) > 1", "(x + 2)^(2/3) <= 1", "abs(x) == 1", "sign(x) == x", "clip(x, 0, 1) == x"),
    *("min(x, 0, -x) == -1", "max(x, 1) == x", "floor(x) == x", "ceil(x) == 1", "x % 2 == 1", "x in N"),
    *("x in Z", "x in -1..1", "x in {1/2, 2}", "floor(x) in N", "x > root(t^2 - 2, 0)", "x in R"),
    *("(x if x > 0 else 1) == 1", "x > 0 implies x > 1", "x > 0 iff x > 1", "sum(i*x for i in 1..2) == 3"),
    *("max(i*x for i in -1..2) == 1", "sum(x for i in 1..0) == x", "exists i in 0..1 where i > 0: i == x"),
    *(
        "forall i in 0..2 where i < 2: x > i",
        "exists i in {1/2, 1}: floor(i) == x",
        "forall x in 1..2: x > 0",
    ),
]


def has_model(*formulas):
    solver = z3.Solver()
    solver.from_string(Script([("x", REALS)], formulas).text())
    return {"sat": True, "unsat": False}[str(solver.check())]


@pytest.mark.parametrize("text", FORMULAS)
def test_an_encoding_has_the_truth_value_of_its_formula(text):
    formula = parse(text)
    for point in POINTS:
        fixed, truth = app("==", Var("x"), point), holds(substitute(formula, {"x": point}))
        assert has_model(fixed, formula) is truth
        assert has_model(fixed, negation(formula)) is not truth


@pytest.mark.parametrize(
    "text",
    [
        *("exp(x) > 0", "y > 0", "x + oo < oo", "exists z in C: z == x", "sum(i for i in 0..2 if i < x) > 0"),
        *("min(x for i in 1..0) > 0", "x^1000 > 0"),
    ],
)
def test_what_has_no_encoding_is_refused(text):
    with pytest.raises(Undecided):
        has_model(parse(text))


@pytest.mark.parametrize(
    ("text", "logic"),
    [
        *(("2*x + x > x/2", "QF_LRA"), ("x^1 > 0", "QF_LRA"), ("x*x > 0", "QF_NRA"), ("1/x > 0", "QF_NRA")),
        *(("x^2 > 0", "QF_NRA"), ("floor(x) > 0", "QF_LIRA"), ("exists y: y > x", "LRA")),
    ],
)
def test_the_logic_is_the_least_that_holds_the_script(text, logic):
    assert Script([("x", REALS)], [parse(text)]).logic == logic


def test_only_integers_are_converted():
    assert Script([("x", REALS)], [parse("floor(x) > x")]).text().endswith("(assert (> (to_real v1) v0))")
