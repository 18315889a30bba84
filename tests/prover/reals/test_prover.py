"""The prover on textbook inequalities and their near misses, and on random statements."""

import contextlib
import random
from fractions import Fraction

import pytest
from random_terms import NoValue, random_term, term, truth_at
from scale import cases

import workbench as wb
from workbench.checker.errors import Rejected
from workbench.checker.statements import forall
from workbench.checker.steps import rests_on
from workbench.checker.terms import REALS, Num, Var, app, substitute
from workbench.prover.proving import Effort, decide, prove


def verdict(statement, effort=Effort.THOROUGH):
    step = decide(statement, effort)
    return None if step is None else step.claim == statement


@pytest.mark.parametrize(
    ("template", "holds", "fails"),
    [
        ("forall z where 0 <= z <= {}: 1 - z >= exp(-2*z)", "0.796", "0.797"),
        ("forall s: cosh(3*s) <= exp({}*s^2)", "4.5", "4.4999999"),
        ("forall x where x > 0: log(x) {} x/e", "<=", "<"),
        ("forall x where x >= 1: log(x) <= {}*x^(1/100)", "36.79", "36.78"),
        ("forall x where 0 < x < pi/2: tan(x) > x + x^3/{}", "3", "2.999"),
        ("forall x where x >= 0: erfc(x) <= exp(-{}*x^2)", "1", "1.0001"),
        ("forall x where x > 0: (1 + 1/x)^(x + {}) > e", "1/2", "0.4999"),
        ("forall n in N where n >= {}: n^3 < 2^n", "10", "9"),
        ("forall n in N where n >= 1: {}^n <= n^5 + 2", "1", "1.001"),
        ("forall x: (x^2 - 2)^2 {} 0", ">=", ">"),
        ("forall (x, y): abs(x + y) <= {}*max(abs(x), abs(y))", "2", "1.999"),
        ("forall (x, y) where y > 0: x*y <= exp(x) + y*log(y) - {}*y", "1", "1.001"),
        ("forall (x, m) where m > 0: x*exp(-m*x) <= 1/({}*m)", "e", "2.72"),
        ("forall (x, y): exp(x*y) >= {}*x*y", "2.718", "2.719"),
        ("forall (x, y) where x > 0, y > 0: log(x*y^{}) == log(x) + 2*log(y)", "2", "3"),
        ("forall x: exp(x) >= sum(x^k/factorial(k) for k in 0..{})", "3", "4"),
        ("forall (k in 1..3, x in R) where x >= 0: x^k*exp(-x) <= {}", "1.35", "1.34"),
        ("forall (x, y) where x^2 + y^2 <= 1: exp(x) + exp(y) <= {}", "4.1", "4.05"),
        ("forall (p, q) where p > 0, q > 0, p + q == 1: p*log(p) + q*log(q) {} -log(2)", ">=", ">"),
        ("forall (a, x) where a > 0, x > 0, x < a*log(x): x < {}*a*log(a)", "2", "1.5"),
        ("exists x: exp(x) == {}*x", "3", "2"),
        ("exists c: forall x where x > 0: {} <= c*(x + 1/x)", "log(x)^2", "exp(x)"),
    ],
)
def test_a_theorem_and_its_near_miss(template, holds, fails):
    assert verdict(term(template.format(holds))) is True
    assert verdict(term(template.format(fails))) is False


@pytest.mark.parametrize(
    "condition",
    [
        "forall eps where 0 < eps < 1: (1 + eps)/(1 - eps) > 1",
        "forall (p, h) where 0 <= p <= 1: 1 - p + p*exp(h) > 0",
        "forall x: x^4 - x + 1/2 > 0",
        "forall n in N where n > 0: 2*n - 1 != 0",
        "forall (q, u) where 0 < q < 1, u > 0: (1 + u^(1/(1 - q)))^q != 0",
    ],
)
def test_side_conditions_need_no_solver(condition):
    assert rests_on([prove(term(condition), Effort.QUICK)]) == ("checker",)


def test_little_effort_gives_up_and_never_guesses():
    assert decide(term("forall x: cosh(x) <= exp(x^2/2)"), Effort.QUICK) is None


@pytest.mark.parametrize("statement", ["forall x: x/x == 1", "forall x where x >= 0: x*log(x) >= -1"])
def test_a_statement_without_a_value_is_not_proved(statement):
    with pytest.raises(Rejected):
        prove(term(statement))


@pytest.mark.parametrize(
    ("statement", "least"),
    [
        ("forall n in N where n >= 2: n^10 > 2^n", {"n": "59"}),
        ("forall x where x >= 1: log(x) < 20", {"x": "485165196"}),
        ("forall x where x > 0: sqrt(x) < 1000*x", {"x": "1/1000000"}),
    ],
)
def test_a_counterexample_is_the_simplest(statement, least):
    found = decide(term(statement)).shows["counterexample"]
    assert {name: str(number) for name, number in found.items()} == least


@pytest.mark.parametrize(
    ("statement", "condition"),
    [
        ("forall n in N: n^2 <= 2^n", "n >= 4"),
        ("forall (m, p) where 0 <= p < 1: (1 - p)^m <= exp(-p*m)", "m >= 0"),
        ("forall x: x*exp(x) > x^2", "x > 0"),
        ("forall (a, b) where a > 0, b > 0: log(a/b) >= 0", "a >= b"),
    ],
)
def test_a_side_condition_is_offered(statement, condition):
    result = wb.ask(statement)
    assert result.status == "refuted"
    assert result.notes == (f"it is proved under the further condition {condition}",)


@pytest.mark.parametrize(
    "statement",
    [
        "forall x where x > 0: x*log(x) >= -1/e",
        "forall (p, q) where 0 < p < q < 1: p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2",
        "forall (x, y): exp(x*y) >= 2.7*x*y",
        "forall (x, y): log(exp(x) + exp(y)) <= max(x, y) + log(2)",
        "exists x: cos(x) == x",
        "forall n in N where n >= 1: 1.001^n <= n^5 + 2",
    ],
)
def test_certificates_replay(statement, tmp_path):
    wb.ask(statement).save_certificate(path := tmp_path / "certificate.json")
    assert wb.verify_certificate(path).status == "accepted"


def test_random_statements_that_are_proved_hold_at_sample_points():
    settled = 0
    for rng in map(random.Random, range(cases(40))):
        names = rng.choice(("x", "x", "xy"))
        function, low = random_term(rng, 2, names), rng.choice((-3, 0, 0, 1))
        # Against its own value at a point, so that the sides touch.
        level = substitute(function, {name: Num(Fraction(low + rng.choice((0, 1)))) for name in names})
        body = app(rng.choice((">=", "<=", ">")), function, level)
        conditions = [app(rng.choice((">", ">=")), Var(name), low) for name in names]
        if (
            found := verdict(forall([(name, REALS) for name in names], conditions, body), Effort.ROUTINE)
        ) is None:
            continue
        settled += 1
        for _ in range(30 * found):
            point = {n: low + rng.randint(1, 99) * Fraction(10) ** rng.randint(-9, 1) for n in names}
            with contextlib.suppress(NoValue):
                assert truth_at(body, **point) is not False, (body, point)
    assert settled >= cases(40) // 2


def test_a_long_taylor_polynomial_is_below_exp(ask):
    assert ask("forall x where x >= 0: exp(x) >= sum(x^k/factorial(k) for k in 0..12)").status == "proved"


@pytest.mark.parametrize(
    ("statement", "is_true", "rule"),
    [
        ("forall (a, b, c) in 0..10006: a in Z", True, "farkas"),
        ("forall (a, b) in 0..900: (a + b)^2 == a^2 + 2*a*b + b^2", True, "farkas"),
        ("exists (a, b) in 0..900: a + b > 1800", False, "duality"),
        ("1 < 2 and (forall (a, b) in 0..900: a + b >= 0)", True, "consequence"),
        ("forall a in 0..500: 2^a % 7 != 3", True, "evaluation"),
        ("forall (a, b, c) in 0..10006: a + b + c < 30000", False, "example"),
    ],
)
def test_algebra_comes_before_the_values_of_a_long_range(statement, is_true, rule):
    step = decide(term(statement))
    assert (step.claim == term(statement), step.rule) == (is_true, rule)
