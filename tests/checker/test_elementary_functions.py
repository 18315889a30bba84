"""Normal forms, derivatives, intervals and expansions, on random terms, against plain ball arithmetic."""

import contextlib
import random
from fractions import Fraction

import pytest
from random_terms import NoValue, ball_at, random_term, term, truth_at
from scale import cases

from workbench.checker.arithmetic.balls import enclose, precision
from workbench.checker.arithmetic.normal import Laws, normal
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds
from workbench.checker.terms import OO, Num, Var, app, substitute
from workbench.prover.limits import limit_of
from workbench.theories.analysis.procedures.expansions import Germ
from workbench.theories.analysis.procedures.regions import TaylorBox, hull

POINTS = [Fraction(n, 4) for n in (0, 1, 2, 4, -4, 8, -1, -8, 3, 12, -6, 5)]


def seeded(count):
    return map(random.Random, range(cases(count)))


def agree(first, second, **point):
    return ball_at(first - second, **point).contains(0)


def test_a_normal_form_has_the_value_of_its_term():
    compared = 0
    for rng in seeded(500):
        original, point = random_term(rng, 3, "xy"), {name: rng.choice(POINTS) for name in "xy"}

        def knows(fact, point=point, rng=rng):
            with contextlib.suppress(NoValue):
                return rng.random() < 0.7 and truth_at(fact, **point) is True
            return False

        try:
            ball_at(original, **point)
            forms = normal(original), Laws(knows).normal(original)
        except (NoValue, Rejected):
            continue
        for written in forms:
            try:
                assert agree(original, written, **point), (original, written, point)
            except NoValue:
                # Balls fail at the very edge of a domain, where exact arithmetic does not.
                assert holds(app("in", substitute(written, {n: Num(v) for n, v in point.items()}), app("R")))
        compared += 1
    assert compared > cases(250)


@pytest.mark.parametrize(
    ("left", "right", "same"),
    [
        ("exp(x/2)*exp(x/3)", "exp(5*x/6)", True),
        ("sqrt(x)^3", "x*sqrt(x)", True),
        ("sqrt(x^2)", "abs(x)", True),
        ("sqrt(x^2)", "x", False),
        ("sqrt(x^2*y)", "abs(x)*sqrt(y)", False),
        ("sqrt(x*y)", "sqrt(x)*sqrt(y)", False),
        ("(x^2)^(3/2)", "x^3", False),
        ("(x^y)^(1/y)", "x", False),
        ("log(x^2)", "2*log(abs(x))", True),
        ("cos(x)", "1 - 2*sin(x/2)^2", True),
        ("4^x", "(2^x)^2", True),
        ("asin(sin(x))", "x", False),
    ],
)
def test_laws_hold_only_where_they_should(left, right, same):
    assert (str(normal(term(left) - term(right))) == "0") is same


@pytest.mark.parametrize(
    ("statement", "truth"),
    [
        ("log(1 + sqrt(2)) + log(sqrt(2) - 1) == 0", True),
        ("exp(1/2)^2 == e", True),
        ("4*atan(1) == pi", True),
        ("2^(1/3)*2^(1/6) == sqrt(2)", True),
        ("exp(pi*sqrt(163)) == 262537412640768744", False),
        ("sqrt(10^60 + 1) == 10^30 + 1/(2*10^30)", False),
        ("root((x^2 - 2)^2*(x^2 - 2 - 1e-50), 2) == sqrt(2)", True),
    ],
)
def test_the_zero_test(statement, truth):
    assert holds(term(statement)) is truth


def test_a_derivative_is_the_limit_of_difference_quotients():
    step, compared = Fraction(1, 2**120), 0
    for rng in seeded(300):
        function, x = random_term(rng, 3), rng.choice(POINTS)
        quotient = (substitute(function, {"x": Var("x") + step}) - function) / step
        with contextlib.suppress(NoValue, Rejected):
            ball_at(function, x=x - step)
            slope = derivative(function, "x")
            assert not abs(ball_at(quotient - slope, x=x)) > 1e-9 * (1 + abs(ball_at(slope, x=x))), function
            compared += 1
    assert compared > cases(100)


def test_bounds_on_a_box_hold_at_its_points():
    compared = 0
    for rng in seeded(400):
        function = random_term(rng, 3, rng.choice(("x", "xy")))
        starts, width = {name: rng.choice(POINTS) for name in "xy"}, Fraction(1, rng.choice((1, 4, 64)))
        try:
            with precision(128):
                box = TaylorBox(
                    {n: hull(enclose(Num(low)), enclose(Num(low + width))) for n, low in starts.items()}
                )
                low, high = box.close_bounds(function)
        except Rejected:
            continue
        for _ in range(4):
            point = {name: start + width * Fraction(rng.randint(0, 8), 8) for name, start in starts.items()}
            found = ball_at(function, **point)
            assert not (found < low or found > high), (function, point)
        compared += 1
    assert compared > cases(150)


def test_an_expansion_gives_the_sign_throughout_its_range():
    decided = 0
    for rng in seeded(300):
        function, side, size = random_term(rng, 3), rng.choice((1, -1)), Fraction(rng.choice((2, 3, 16, 100)))
        centre = rng.choice((None, None, *POINTS[:5]))
        # Taking away a value or a nearby term makes the leading terms cancel.
        other = substitute(function, {"x": Var("x") + 1 if centre is None else Num(centre)})
        function = function - other if rng.random() < 0.6 else function
        points = [side * size * k if centre is None else centre + side / (size * k) for k in (1, 2, 7, 50)]
        end = (OO if side > 0 else -OO) if centre is None else Num(centre)
        try:
            with precision(128):
                signs = Germ("x", end, Num(points[0]), rng.choice((1, 2, 4))).signs(function)
        except Rejected:
            continue
        for x in points:
            with contextlib.suppress(NoValue):
                found = ball_at(function, x=x)
                assert (1 in signs or not found > 0) and (-1 in signs or not found < 0), (function, x)
        decided += len(signs) == 1
    assert decided > cases(80)


@pytest.mark.parametrize(
    ("function", "side", "expected"),
    [
        ("(1 + 2/t)^t", 1, "exp(2)"),
        ("t*exp(-t)", -1, "-oo"),
        ("sqrt(t^2 + t) - t", 1, "1/2"),
        ("log(1 + exp(t)) - t", 1, "0"),
        ("erf(t) + atan(t)", -1, "-1 - pi/2"),
    ],
)
def test_limits(function, side, expected):
    assert holds(
        app("==", limit_of(term(function), "t", term(f"{'-' * (side < 0)}oo"), -side), term(expected))
    )


@pytest.mark.parametrize("function", ["sin(t)", "t*cos(t)", "t - floor(t)", "exp(k*t)", "exp(t) - k*t"])
def test_no_limit_is_guessed(function):
    with pytest.raises(Rejected):
        limit_of(term(function), "t", term("oo"), -1)
