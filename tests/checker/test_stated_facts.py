"""Each stated fact against ball arithmetic."""

from fractions import Fraction

import pytest
from hypothesis import example, given, settings, strategies as st
from random_terms import NoValue, ball_at, truth_at
from scale import cases

from workbench.checker.operators import UNARY
from workbench.checker.terms import Var, app
from workbench.checker.unknowns import RELATIONS, facts_about, relations
from workbench.reading.parser import form

U, V = Var("u"), Var("v")
numbers = st.one_of(
    st.fractions(-4, 4, max_denominator=16),
    st.builds(lambda digits, power: digits * Fraction(10) ** power, st.integers(-9, 9), st.integers(-12, 2)),
)
ATOMS = [
    *(app(op, U) for op in UNARY if UNARY[op].facts or UNARY[op].definition),
    *(U**V, app("%", U, V), U ** Fraction(2, 3), U ** Fraction(-1, 2), app("max", U, V, 1), app("min", U, V)),
]
SINGLES = [facts_about(atom, frozenset()) for atom in ATOMS]
PAIRS = [
    fact
    for first, second in RELATIONS
    for other in (V, U, 2 * U, -U / 3)
    for fact in relations([app(first, U), app(second, other)], frozenset())
]
LINKS = list(relations([U**V], frozenset()))


@settings(max_examples=cases(60))
@given(numbers, numbers)
@example(Fraction(0), Fraction(0))
@example(Fraction(1), Fraction(1))
def test_no_stated_fact_fails(u, v):
    assert len(PAIRS) >= 3 * len(RELATIONS)
    assert [fact for fact in (*SINGLES, *PAIRS, *LINKS) if truth_at(fact, u=u, v=v) is False] == []


@pytest.mark.parametrize("op", [op for op in UNARY if UNARY[op].far_out])
@settings(max_examples=cases(15))
@given(st.fractions(Fraction(1, 8), 15, max_denominator=8))
def test_a_function_lies_between_its_two_far_out_forms(op, u):
    u = Fraction(int(u) + 1) if op == "factorial" else u
    gaps = [ball_at(form(UNARY[op].far_out, u=U, theta=theta) - app(op, U), u=u) for theta in (0, 1)]
    assert not gaps[0] * gaps[1] > 0


def test_the_oracle_sees_a_false_fact():
    assert truth_at(form("exp(u) >= 1 + u + u^2/2", u=U), u=Fraction(-1, 10**9)) is False
    with pytest.raises(NoValue):
        truth_at(form("log(u) <= u", u=U), u=Fraction(0))
