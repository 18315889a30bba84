"""The checker against Python's own fractions. Nothing in this folder may need Z3 or SymPy."""

import operator

import pytest
from hypothesis import given, strategies as st

from workbench.checker.definedness import defined, is_whole, truly
from workbench.checker.errors import TooLarge, Undecided, Undefined
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.terms import TRUE, Num, app
from workbench.reading.conventions import read
from workbench.reading.parser import parse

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


EDGES = [
    "floor(pi*10^50) == 314159265358979323846264338327950288419716939937510",
    *("oo + 1 == oo", "-2*oo == -oo", "2^oo == oo", "oo^(1/2) == oo", "exp(oo) == oo", "-oo < -pi"),
    *("sign(-oo) == -1", "sign(0) == 0", "sign(1/2) == 1", "not oo in R", "not oo in Z", "0*pi == 0"),
    *("floor(pi) == 3", "floor(sqrt(2)^2) == 2", "floor(2 - exp(-200)) == 1", "ceil(-pi) == -3"),
    *("sqrt(2)^2 in N", "not pi in Z", "0 in N", "not -1 in N", "not 1/2 in N", "-1 in Z", "pi in R"),
    *("1 in 1..2", "2 in 1..2", "not 3 in 1..2", "not 0 in 1..2", "1 in {1, 2}", "not 3 in {1, 2}"),
    *("root(x^2 + 1, 0) in C", "not root(x^2 + 1, 0) in R", "not root(x^2 + 1, 0) in Z"),
    *("root(x^2 + 1, 0)^2 == -1", "root(x^2 - 2, 2 - 1) > 0", "0^pi == 0", "(-1)^3 == -1", "(-2)^2 == 4"),
    *(
        "8^(2/3) == 4",
        "2^(1/3) < sqrt(2)",
        "(4/9)^(-1/2) == 3/2",
        "2^pi > 8",
        "pi^2 > 9",
        "clip(5, 0, 1) == 1",
    ),
    *("binomial(5, 2) == 10", "binomial(2, 2) == 1", "binomial(0, 0) == 1", "binomial(2, 3) == 0"),
    *("binomial(2, -1) == 0", "binomial(-2, 3) == -4", "binomial(1/2, 2) == -1/8", "factorial(0) == 1"),
    *("sauer(4, 2) == 11", "sauer(3, 3) == 8", "sauer(3, oo) == 8", "sauer(3, -1) == 0", "abs(-pi) == pi"),
    *(
        "cos(0) == 1",
        "acos(1) == 0",
        "acos(0) > 1",
        "asin(1) > 1",
        "acosh(1) == 0",
        "exp(1) > 2",
        "tan(1) > 1",
    ),
    *("log(2) > 0", "sum(i for i in {1, 2, 1}) == 3", "sum(i for i in 1..0) == 0", "-7 % 3 == 2"),
    *("sum(j for i in 1..3 for j in 1..i if j != 2) == 6", "max(i for i in 1..3) == 3"),
    *("min(i for i in 1..3) == 1", "least(i in 1..5: i > 2) == 3", "exists i in 1..2: i > 1"),
    *(
        "not (forall i in 1..2: i > 1)",
        "false implies 1/0 > 0",
        "not (true implies false)",
        "false iff false",
    ),
    *("not (true iff false)", "true or 1/0 > 0", "not (false and 1/0 > 0)", "(1 if true else 1/0) == 1"),
    *("x != 0 implies 1/x > 0", "x == 0 or 1/x > 0", "(1/x if x != 0 else 0) == 0", "x^x == 1", "x^2 == 0"),
    *("(x - 2)^(x + 2) == 4", "sqrt(x) == 0", "forall i in 0..2 where i > 0: 1/i > 0", "2^(x - 1) < 1"),
]
WITHOUT_VALUE = [
    *("(-1)^(x + 1/2)", "0^(x - 1)"),
    *("1/x", "1 % x", "log(x)", "log2(x - 1)", "sqrt(x - 4)", "0*(1/(sqrt(2)^2 - 2))", "tan(pi/2)", "1/x^2"),
    *("x^(-1)", "(x - 1)^(1/3)", "(x - 1)^(x + 1/2)", "asin(x + 2)", "acos(x - 2)", "atanh(x + 1)"),
    *("acosh(x)", "factorial(x - 1)", "factorial(x + 1/2)", "binomial(2, x + 1/2)", "sauer(x - 1, 1)"),
    *("sauer(x + 1/2, 1)", "sauer(2, x + 1/2)", "sum(i for i in 0..x + 1/2)", "sum(1/i for i in 0..1)"),
    *("min(i for i in 1..x)", "least(i in 0..2: i < x)", "root(t^2 - 2, 2)", "root(t^2 - 2, x - 1)"),
    *("1/x > 0 or true", "x == 0 and 1/x > 0", "x != 0 or 1/x > 0", "x == 0 implies 1/x > 0", "log(x^2)"),
    *("1/x if x == 0 else 0", "0 if x != 0 else 1/x", "0 if 1/x > 0 else 0", "1/(root(t^2 + 1, 0)^2 + 1)"),
    *("forall i in 0..1 where 1/i > 0: true", "forall x in 1..1, i in {x/2}: binomial(1, i) > 0"),
    *("forall n in 1..1: forall n in {1/2}: binomial(1, n) > 0", "(root(t^2 + 1, 0)^2 + 1)^(-1)"),
]
AT_ZERO = {"x": value(parse("0"))}


@pytest.mark.parametrize("statement", EDGES)
def test_edge_cases_are_defined_and_true(statement):
    assert holds(parse(statement), AT_ZERO)
    assert holds(truly(parse(statement)), AT_ZERO)


@pytest.mark.parametrize("term", WITHOUT_VALUE)
def test_undefined_terms_have_no_value(term):
    with pytest.raises(Undefined):
        value(parse(term), AT_ZERO)
    assert not holds(defined(parse(term)), AT_ZERO)


@pytest.mark.parametrize(
    "term",
    ["oo - oo", "0*oo", "1/oo", "1^oo", "oo^0", "2^(-oo)", "(-oo)^2", "sin(oo)", "exp(-oo)", "y", "not 1"],
)
def test_arithmetic_does_not_guess(term):
    with pytest.raises(Undecided):
        value(parse(term))


@pytest.mark.parametrize("term", ["9^9^9", "factorial(10^9)", "sum(i for i in 0..10^7)"])
def test_huge_numbers_are_refused(term):
    with pytest.raises(TooLarge):
        value(parse(term))


@pytest.mark.parametrize(
    ("term", "whole"),
    [
        *((term, True) for term in ("n^2 - 3*n", "n^0", "floor(x)", "vc(x >= a)")),
        *(
            (term, False)
            for term in ("x", "n + x", "n/2", "n^(-1)", "n^(1/2)", "x^2", "1/2", "min_risk(t^2)")
        ),
    ],
)
def test_terms_that_are_whole_by_their_shape(term, whole):
    assert is_whole(read(parse(term)), frozenset("n")) is whole


def test_a_square_may_be_negative_over_c():
    assert defined(parse("1/(z^2 + 1)")) != TRUE
    assert defined(parse("(z^2 + 1)^(-1)")) != TRUE


def test_a_class_need_only_be_defined_at_its_listed_points():
    assert defined(read(parse("shatters(1/x > a, [1, 2])"))) == TRUE
    assert defined(read(parse("shatters(1/x > a, [1, 0])"))) != TRUE
    assert defined(read(parse("growth(1/x > a, 2)"))) != TRUE
    assert defined(read(parse("shatters(x > a, [1/i for i in n..2])"))) != TRUE


def test_a_loss_is_left_to_the_rules_about_losses():
    assert defined(read(parse("calibrated(log(t))"))) == TRUE


def test_what_is_plain_leaves_nothing_to_prove():
    assert defined(parse("forall n in N, k in 0..3: binomial(n, k + n)/2 >= 0")) == TRUE


def test_a_dimension_of_minus_infinity_is_no_count():
    with pytest.raises(Undefined):
        value(parse("sauer(3, -oo)"))
