"""Linear programming, simplification and infima, as other subjects use them."""

import random
from fractions import Fraction

import pytest
from random_terms import NoValue, ball_at, random_term, term
from scale import cases

from workbench.checker.terms import OO
from workbench.prover.reals.infima import least_point
from workbench.prover.reals.simplex import Simplex, minimum, solution
from workbench.prover.reals.simplifying import simplified, size


def exact(number):
    return Fraction(int(number.p), int(number.q))


def random_rows(rng):
    ops = (">", ">=", ">=", "==")
    return [
        ({name: rng.randint(-3, 3) for name in "abc"}, rng.randint(-4, 6), rng.choice(ops))
        for _ in range(rng.randint(2, 7))
    ]


def combination(rows, multipliers):
    """The coefficients and the constant of a sum of multiples of rows."""
    assert all(rows[i][2] == "==" or multiplier > 0 for i, multiplier in multipliers.items())
    form = {name: sum(exact(m) * rows[i][0][name] for i, m in multipliers.items()) for name in "abc"}
    return form, sum(exact(m) * rows[i][1] for i, m in multipliers.items())


def test_rows_get_a_solution_or_a_contradiction():
    outcomes = set()
    for rows in (random_rows(random.Random(seed)) for seed in range(cases(200))):
        outcomes.add((point := solution(rows)) is None)
        if point is None:
            form, constant = combination(rows, multipliers := Simplex(rows).conflict())
            assert not any(form.values())
            assert constant < 0 or (constant == 0 and any(rows[i][2] == ">" for i in multipliers))
        for form, constant, op in rows if point else ():
            found = constant + sum(form[name] * exact(point[name]) for name in form)
            assert {">": found > 0, ">=": found >= 0, "==": found == 0}[op]
    assert outcomes == {True, False}


def test_a_minimum_comes_with_the_multipliers_that_prove_it():
    solved = 0
    for rng in map(random.Random, range(cases(200))):
        rows, objective = random_rows(rng), {name: rng.randint(-3, 3) for name in "abc"}
        if best := minimum(objective, rows):
            assert combination(rows, best.multipliers) == (objective, -exact(best.value))
            assert all(c + sum(f[n] * exact(best.point[n]) for n in f) >= 0 for f, c, _ in rows)
            solved += 1
    assert solved > cases(20)


@pytest.mark.parametrize(
    ("raw", "written"),
    [
        ("log(1 + exp(-log((1 + x)/(1 - x))))", "log(2/(1 + x))"),
        ("1 - (1 + x)*sqrt((1 - x)/(1 + x))", "1 - sqrt(1 - x^2)"),
        ("exp(log(x)*p/(p - 1))", "x^(p/(p - 1))"),
        ("3*x/2 - 1/2 + abs(x) - x", "(3*x - 1)/2"),
        ("sqrt(8) + sqrt(2)", "3*sqrt(2)"),
    ],
)
def test_closed_forms_read_as_in_a_paper(raw, written):
    assert str(simplified(term(raw), [term("0 < x < 1"), term("p > 1")])) == written


def test_simplifying_keeps_the_value():
    for rng in map(random.Random, range(cases(80))):
        raw, point = random_term(rng, 3, "xy"), {"x": Fraction(2, 7), "y": Fraction(rng.randint(-20, 20), 7)}
        try:
            ball_at(raw, **point)
        except NoValue:
            continue
        written = simplified(raw, [term("0 < x < 1")])
        assert size(written) <= size(raw)
        assert ball_at(written - raw, **point).contains(0), raw


@pytest.mark.parametrize(
    ("function", "infimum"),
    [
        ("3/4*log(1 + exp(-t)) + 1/4*log(1 + exp(t))", "log(4) - 3/4*log(3)"),
        ("log(1 + exp(-t))", "0"),
        ("min(t^2, 1) + 1 - 3*exp(-1e18*(t - 2.3)^2)", "-1"),
    ],
)
def test_the_least_point_comes_within_the_width(function, infimum):
    point = least_point(term(function), "t", -OO, OO, Fraction(1, 10**9))
    assert ball_at(term(function) - term(infimum), t=point.value) < 1e-9
