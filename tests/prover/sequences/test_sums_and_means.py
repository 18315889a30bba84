"""Statements about sequences of any length, and about every distribution."""

from fractions import Fraction

import pytest
from hypothesis import Phase, given, settings, strategies as st
from scale import cases

from workbench import clock
from workbench.prover.goals import Hints
from workbench.queries.answering import answer
from workbench.reading.errors import InputError

EACH, EACH_J = "for i in 1..n", "for j in 1..n"
STEPS = f"forall n in N where w[1] == 0, all(w[i + 1] == w[i] + v[i] {EACH})"


def verdict(text):
    with clock.limit(120):
        *_, result = answer(text, [text], Hints())
    return result


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("forall n in N where n >= 1: sum(x[i] for i in 1..n) <= n*max(x[i] for i in 1..n)", "proved"),
        ("forall n in N: prod(1 + x[i] for i in 1..n) <= exp(sum(x[i] for i in 1..n))", "refuted"),
        ("forall n in N: sum(x[i] for i in 1..n)/n <= sum(abs(x[i]) for i in 1..n)", "undefined"),
        (f"forall n in N: sum((x[i] - x[j])^2 {EACH} {EACH_J}) <= 2*n*sum(x[i]^2 {EACH})", "proved"),
        (f"forall n in N: sum(sum((x[i] - x[j])^2 {EACH_J}) {EACH}) <= n*sum(x[i]^2 {EACH})", "refuted"),
        (f"forall n in N: prod(cosh(x[i]) {EACH}) <= exp(sum(x[i]^2 {EACH})/2)", "proved"),
        (f"{STEPS}: -2*sum(w[i]*v[i] {EACH}) <= sum(v[i]^2 {EACH})", "proved"),
        (f"{STEPS}: -3*sum(w[i]*v[i] {EACH}) <= sum(v[i]^2 {EACH})", "refuted"),
        ("forall x in R^100: norm(x, 1) <= 10*norm(x)", "proved"),
        ("forall t where t > 0: forall X in distributions(0, oo): P(X >= t) <= E(X)/t", "proved"),
        ("forall X in distributions(0, 1): Var(X) <= E(X)*(1 - E(X))", "proved"),
        ("forall X in distributions(0, 1): Var(X) < 1/4", "refuted"),
        ("forall X in distributions(0, 1): E(X)^2/E(X^2) <= 1", "undefined"),
        ("exists X in distributions(0, 1): Var(X) > 1/5", "proved"),
    ],
)
def test_verdicts_have_certificates(ask, text, status):
    assert ask(text, Hints()).status == status


@settings(max_examples=cases(3), phases=[Phase.generate])
@given(st.integers(1, 40), st.integers(0, 3))
def test_a_counterexample_is_found_at_the_planted_length(longest, first):
    """The statement holds up to this length, and fails for one more equal term."""
    terms = f"for i in 1..n)^2 <= {longest}*sum((a[i] - {first})^2 for i in 1..n)"
    result = verdict(f"forall n in N: sum(a[i] - {first} {terms}")
    assert result.status == "refuted"
    assert result.witness["counterexample"]["n"] > longest


@settings(max_examples=cases(3), phases=[Phase.generate])
@given(st.integers(-3, 3), st.integers(1, 4), st.integers(1, 7), st.booleans())
def test_the_greatest_variance_at_a_mean_is_told_from_a_near_miss(low, width, eighths, is_tight):
    mean, high = low + Fraction(eighths * width, 8), low + width
    bound = (mean - low) * (high - mean) * (1 if is_tight else Fraction(999, 1000))
    result = verdict(f"forall X in distributions({low}, {high}) where E(X) == {mean}: Var(X) <= {bound}")
    assert result.status == ("proved" if is_tight else "refuted")
    if not is_tight:
        atoms = [(Fraction(str(x)), Fraction(str(p))) for x, p in result.witness["counterexample"]["X"]]
        assert sum(p for _, p in atoms) == 1 and all(low <= x <= high and p > 0 for x, p in atoms)
        assert sum(p * x for x, p in atoms) == mean and sum(p * (x - mean) ** 2 for x, p in atoms) > bound


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("E(X) >= 0", "has no distribution"),
        ("forall X in distributions(0, 1): X >= 0", "X is random"),
        ("forall X in distributions(0, 1): P(X) >= 0", "P takes a condition"),
        ("forall X in distributions(1, 0): E(X) >= 0", "no distribution lies between"),
        ("forall (X, Y) in distributions(0, 1): E(X*Y) <= 1", "joint distribution"),
        ("forall X in distributions(0, 1) where (forall s: E(exp(s*X)) <= exp(s^2)): E(X) == 0", "at each s"),
    ],
)
def test_what_cannot_be_read_as_a_few_expectations_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        verdict(text)
