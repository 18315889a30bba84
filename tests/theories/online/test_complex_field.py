import random

import pytest
import sympy
from scale import cases

from workbench import InputError

I = "root(t^2 + 1, 1)"  # noqa: E741


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        (f"{I}^2 == -1", "proved"),
        (f"{I} in R", "refuted"),
        (f"{I}^2 in R", "proved"),
        (f"root(t^4 + 1, 3)^2 == {I}", "proved"),
        (f"root(t^4 + 5*t^2 + 4, 0) == -2*{I}", "proved"),
        ("root(t^3 - 2, 1) == root(t^3 - 2, 2)", "refuted"),
        ("forall z in C: z in R", "refuted"),
        ("forall z in C: z^2 == 2 implies z == sqrt(2) or z == -sqrt(2)", "proved"),
        (f"forall z in C: z^2 == -1 implies z == {I}", "refuted"),
        (f"forall z in C: z^2 == -1 implies z == {I} or z == root(t^2 + 1, 0)", "proved"),
        ("forall (a, e) in C: a*e == 1 implies a^2*e^2 == 1", "proved"),
        ("forall z in C: (z - 1)*sum(z^k for k in 0..4) == z^5 - 1", "proved"),
        ("forall z in C: (1/z if z != 0 else 0)*z^2 == z", "proved"),
        ("exists a in C: forall z in C: z^3 != a", "refuted"),
        ("forall z in C: 1/(z^2 + 1) != 0", "undefined"),
        (f"shatters({{x in C: x^2 == a}}, [{I}, -{I}])", "refuted"),
        ("shatters({x in C: x^2 + a^2 == 0}, [1])", "proved"),
        (f"labelings({{x in C: x^4 == a}}, [1, -1, {I}, 2]) == 3", "proved"),
        ("ldim({x in C: sum(x^k for k in 0..3) == a}) == 1", "proved"),
        ("forall z in C: z^2 == 1 implies (exists k in {-1, 1}: z == k)", "proved"),
        ("forall z in C: z^3 == 1 implies (exists k in {-1, 1}: z == k)", "refuted"),
        ("growth({x in C: x^2 + a*x + b == 0}, 4) == 11", "proved"),
        ("ldim({z in C: 1/(z^2 + 1) == a}) == 1", "undefined"),
        ("vc({(x, y) in C: x == a and y == b}) == 1", "proved"),
    ],
)
def test_statements_over_c(ask, statement, status):
    assert ask(statement).status == status


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("forall z in C: z^2 >= 0", "order"),
        ("forall z in C: abs(z) == 1", "real number"),
        ("ldim({z in C: z^(1/2) == a})", "real number"),
        ("ldim({z in C: exp(z) == a})", "real number"),
        (f"exp({I}) > 0", "not real"),
        ("forall z in C where z^2 == 1, z^2 == 2: z == 0", "contradict"),
        (f"shatters({{x: x == a}}, [{I}])", "not a point"),
    ],
)
def test_what_needs_a_real_number_is_refused(ask, question, cause):
    with pytest.raises(InputError, match=cause):
        ask(question)


def random_polynomial(draw):
    monomials = draw.sample(["1", "x", "y", "x*y", "x**2", "y**2"], draw.randint(1, 3))
    return " + ".join(f"({draw.choice([-2, -1, 1, 1, 2])})*{monomial}" for monomial in monomials)


def is_solvable(zeros, other):
    """Rabinowitsch's trick, in SymPy."""
    x, y, t = sympy.symbols("x y t")
    return sympy.groebner(
        [*map(sympy.sympify, zeros), t * sympy.sympify(other) - 1], x, y, t, order="grevlex"
    ) != [1]


@pytest.mark.parametrize("seed", range(cases(16)))
def test_solvability_agrees_with_sympy(ask, seed):
    draw = random.Random(seed)
    *zeros, other = (random_polynomial(draw) for _ in range(draw.randint(2, 4)))
    system = " and ".join([*(f"{zero} == 0" for zero in zeros), f"{other} != 0"])
    expected = is_solvable(zeros, other)
    result = ask(f"exists (x, y) in C: {system}")
    assert bool(result) == expected
    if expected:
        at = {name: complex(sympy.N(value, 12)) for name, value in result.witness["example"].items()}
        assert all(abs(complex(sympy.sympify(zero).subs(at))) < 1e-9 for zero in zeros)
        assert abs(complex(sympy.sympify(other).subs(at))) > 1e-9
    # With one variable given, the inner quantifier is eliminated.
    value = draw.choice([0, 1, -1])
    at_value = ask(f"forall y in C where y == {value}: exists x in C: {system}")
    assert bool(at_value) == is_solvable([*zeros, f"y - ({value})"], other)
