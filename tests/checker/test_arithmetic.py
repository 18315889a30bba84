"""The checker against Python's own fractions. Nothing in this folder may need Z3 or SymPy."""

import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.checker.errors import Undefined
from workbench.checker.evaluate import holds, literal, value
from workbench.language.parser import parse
from workbench.language.terms import Num, app

OPERATORS = {"+": operator.add, "*": operator.mul, "/": operator.truediv, "%": operator.mod, "max": max}
fractions = st.fractions(-50, 50, max_denominator=12)


@given(st.sampled_from(list(OPERATORS)), fractions, fractions.filter(bool))
def test_rational_arithmetic(op, left, right):
    assert literal(value(app(op, left, right))) == Num(OPERATORS[op](left, right))


@pytest.mark.parametrize(
    ("statement", "truth"),
    [
        ("sqrt(2)*sqrt(3) == sqrt(6)", True),
        ("sqrt(2) + sqrt(3) == sqrt(5 + 2*sqrt(6)) + 1e-60", False),
        ("log(1 + exp(-22)) > 0", True),
        ("pi < 3.14159265", False),
        ("log(6) == log(2) + log(3)", True),
        ("0^0 == 1", True),
    ],
)
def test_irrational_comparisons(statement, truth):
    assert holds(parse(statement)) is truth


@pytest.mark.parametrize("term", ["1/0", "log(0)", "sqrt(-4)", "0*(1/(sqrt(2)^2 - 2))", "tan(pi/2)"])
def test_undefined_terms_have_no_value(term):
    with pytest.raises(Undefined):
        value(parse(term))
