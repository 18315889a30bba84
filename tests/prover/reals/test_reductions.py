"""Each tactic that passes to other statements, on a statement that needs it and on a near miss."""

import pytest
from scale import cases

from workbench.checker.errors import Rejected
from workbench.prover.lemmas import USUAL, statement_of
from workbench.prover.proving import Effort, decide, prove
from workbench.prover.reals import bending, matching, rewordings, squares
from workbench.prover.reals.reductions import Reductions
from workbench.reading.conventions import read
from workbench.reading.parser import parse

# In each text, the first number makes it true and the second false.
STATEMENTS = [
    (squares.by_squares, "forall (a, b, c, d): a^4 + b^4 + c^4 + d^4 >= {}*a*b*c*d", "4", "4.001"),
    (
        squares.by_completing_squares,
        "forall (a, b, c): (a*c - 1)^4 + a^2 + 2*b^2 + 1 >= 2*a*b + {}*b",
        "2",
        "2.001",
    ),
    (rewordings.by_squaring, "forall (a, b): {}*(a + b) <= sqrt(2)*sqrt(a^2 + b^2)", "1", "1.001"),
    (rewordings.by_solved_equation, "forall r where r > 0, r^2 == 3: exp(r) > {}", "5.65", "5.66"),
    (rewordings.by_scaling, "forall (a, b) where a > 0, b > 0: a*log(a/b) >= {}*(a - b)", "1", "1.001"),
    (rewordings.by_extreme_value, "forall (x, y) where y >= exp(x): y >= {} + x", "1", "1.001"),
    (
        bending.by_jensen,
        "forall (p, q) where p > {0}, q > {0}: p*exp(p) + q*exp(q) >= (p + q)*exp((p + q)/2)",
        "-2",
        "-2.1",
    ),
    (
        bending.by_jensen,
        "forall (p, q) where p >= 0, q >= 0: exp(p) + exp(q) >= 2*exp((p + q)/2) + (p - q)^2/{}",
        "4",
        "3.9",
    ),
    (
        bending.by_large_witness,
        "forall b where b < {}: exists j in N where j >= 1: 1 - 1/j > b",
        "1",
        "1.001",
    ),
    (
        bending.by_limit_at_infinity,
        "forall u where u > 0: erfc(u) <= {}*exp(-u^2)/(u*sqrt(pi))",
        "1",
        "0.999",
    ),
    (bending.by_threshold, "forall (m, k) where k > 0, m >= k, exp(m/k) <= 3*m/k: m <= {}*k", "1.52", "1.5"),
    (
        matching.by_usual_lemma,
        "forall (x, c) where 0 <= x <= 1, c >= 0: c*exp(x) <= c*(1 + {}*x)",
        "2",
        "1.7",
    ),
]


@pytest.mark.parametrize(
    ("tactic", "text", "right", "wrong"), STATEMENTS, ids=[row[0].__name__ for row in STATEMENTS]
)
def test_a_tactic_proves_its_statement_and_no_near_miss(tactic, text, right, wrong):
    show = Reductions(decide).prove
    assert tactic(statement := read(parse(text.format(right))), show).claim == statement
    try:
        assert tactic(read(parse(text.format(wrong))), show) is None
    except Rejected as refusal:
        assert str(refusal)


def test_high_powers_are_not_expanded(ask):
    text = "forall (a, b, c, d) where 0 < a < b, 0 < c, c + 1 < d: (a + b + c)^333 < (a + b + d + 1)^555"
    assert ask(text).status == "proved"


def test_a_refutation_shows_both_sides_and_the_best_constant(ask):
    result = ask("forall (a, b, c): (a + b + c)^2 <= 2*(a^2 + b^2 + c^2)")
    assert "the left side is 9, and the right side is 6" in str(result)
    assert result.notes == ("it is proved with 3 in place of 2, and still fails with 2.997",)


@pytest.mark.parametrize("name", sorted(USUAL, key=lambda name: len(USUAL[name]))[: cases(2)])
def test_a_usual_lemma_is_proved(name):
    assert prove(statement_of(name), Effort.THOROUGH).claim == statement_of(name)
