from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st
from scale import cases

from workbench.checker.operators import COMPARISONS
from workbench.checker.terms import INTEGERS, REALS, Binder, Num, Var, app
from workbench.display.latex import latex
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.reading.signatures import SIGNATURES


def applications(ops, *parts):
    return st.builds(app, st.sampled_from(ops), *parts)


numbers = st.recursive(
    st.fractions(-9, 9, max_denominator=5).map(Num) | st.sampled_from(["x", "beta", "α"]).map(Var),
    lambda inner: (
        applications(["+", "*", "/", "%", "^", "min"], inner, inner)
        | applications(["neg", "abs", "exp", "sqrt"], inner)
    ),
    max_leaves=8,
)
statements = st.recursive(
    applications(COMPARISONS, numbers, numbers),
    lambda inner: (
        applications(["and", "or", "implies", "iff"], inner, inner)
        | applications(["not"], inner)
        | st.builds(
            lambda kind, domain, condition, body: Binder(kind, (("x", domain),), (condition,), body),
            st.sampled_from(["forall", "exists"]),
            st.sampled_from([REALS, INTEGERS]),
            inner,
            inner,
        )
    ),
    max_leaves=4,
)


@settings(max_examples=cases(50))
@given(numbers | statements | applications(["if"], statements, numbers, numbers))
def test_printed_terms_parse_back_and_have_balanced_latex(term):
    assert parse(str(term)) == term
    printed = latex(term)
    assert printed.count("{") == printed.count("}")
    assert printed.count(r"\left") - printed.count(r"\leftr") == printed.count(r"\right") - printed.count(
        r"\righta"
    )


@pytest.mark.parametrize("signature", SIGNATURES.values(), ids=list(SIGNATURES))
def test_a_reading_reads_as_itself(signature):
    once = read(parse(signature.example))
    assert read(parse(str(once))) == once


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("a ≤ x ∧ x ≠ b", "a <= x and x != b"),
        ("(1 − t)²", "(1 - t)^2"),
        ("2x", "2*x"),
        ("-x**2", "-(x^2)"),
        ("vc(ax^2 + bx + c >= 0)", "vc({x: a*x^2 + b*x + c >= 0})"),
        ("vc(sign(sin(ax)))", "vc({x: sin(a*x) >= 0})"),
    ],
)
def test_the_board_is_read_as_meant(typed, plain):
    assert read(parse(typed)) == read(parse(plain))


@pytest.mark.parametrize("typed", ["-(0*x)", "-((0*a)/b)", "1 - 0/x"])
def test_a_negated_zero_product_parses_back(typed):
    assert parse(str(parse(typed))) == parse(typed)


def test_brackets_decide_a_product_and_are_then_forgotten():
    assert read(parse("vc((ax)^2 >= b)")) == read(parse("vc((a*x)^2 >= b)"))
    assert str(read(parse("(x)^2"))) == "x^2"


def test_decimals_are_exact():
    assert parse("1e-9") == Num(Fraction(1, 10**9))
