"""Random series, integrals, limits, infima and means, beside mpmath's numerical values."""

import mpmath as mp
import pytest
import sympy
from hypothesis import given, settings, strategies as st
from scale import cases

from workbench import clock
from workbench.backends.symbolic import to_sympy
from workbench.queries.answering import answer

SIZES = st.sampled_from(["1", "2", "3", "(1/2)", "(3/2)", "(2/3)"])
RATIOS = st.sampled_from(["(1/2)", "(-1/3)", "(3/4)", "(-2/3)"])
SHIFTS = st.sampled_from("0123")


def formulas(*shapes):
    def filled(shape, a, b, r, j):
        return shape.format(a=a, b=b, r=r, j=j)

    return st.builds(filled, st.sampled_from(shapes), SIZES, SIZES, RATIOS, SHIFTS)


def function(text):
    """Read by SymPy's parser, which the product never uses."""
    return sympy.lambdify("x", sympy.sympify(text, {"min": sympy.Min, "max": sympy.Max}), "mpmath")


def check(question, expected, tolerance=1e-8):
    with clock.limit(60):
        *_, result = answer(question, [question])
    assert result.status in ("exact", "bounded"), question
    ends = (result.value_term,) * 2 if result.status == "exact" else (result.lower_term, result.upper_term)
    low, high = (float(to_sympy(end)) for end in ends)
    assert low - tolerance <= expected <= high + tolerance and high - low < 1e-6, question


@settings(max_examples=cases(5))
@given(
    formulas(
        "(x + {a})^{j}*{r}^x",
        "{r}^x/(x + {j})",
        "{a}^x*x^{j}/factorial(x + {j})",
        "{a}/(x*(x + {j} + 1))",
        "{b}/(x + {j})^2",
        "exp(-{a}*x^2)",
    ),
    st.integers(1, 3),
)
def test_a_series(term, start):
    check(f"sum({term} for x in {start}..oo)", mp.nsum(function(term), [start, mp.inf]))


@settings(max_examples=cases(4))
@given(
    formulas(
        "x^{j}*exp({r}*x - {a}*x^2)",
        "x^{a}*exp(-{b}*x)",
        "{a}/(x + {b})^2",
        "abs(x - 1)*exp(-{a}*x)",
        "min(1, x)*x^{j}*exp(-{b}*x)",
    )
)
def test_an_integral(term):
    check(f"integral({term} for x in 0..oo)", mp.quad(function(term), [0, 1, 4, mp.inf]))


@settings(max_examples=cases(5))
@given(
    formulas(
        "(1 + {r}/x)^({a}*x)",
        "x*({a}^(1/x) - 1)",
        "sqrt(x^2 + {a}*x) - x",
        "x^2*(1 - cos({a}/x))",
        "log({a}^x + {b}^x)/x",
        "({a}*x + sin(x))/({b}*x + {j})",
    )
)
def test_a_limit(term):
    with mp.workdps(80):
        expected = function(term)(mp.mpf(10) ** 20)
    check(f"limit(x -> {term}, oo)", expected)


@settings(max_examples=cases(4))
@given(
    formulas(
        "{a}/x + {b}*x^2",
        "x*log(x) + {r}*x",
        "exp({a}*x) - 4*x",
        "abs(x - {a}) + {r}*x^2",
        "{r}*x*exp(-{a}*x)",
    )
)
def test_an_infimum(term):
    f = function(term)
    low, high = mp.mpf(1) / 8, mp.mpf(4)
    for _ in range(8):
        grid = mp.linspace(low, high, 65)
        best = min(range(65), key=lambda i: f(grid[i]))
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, 64)]
    check(f"inf(x where 1/8 <= x <= 4: {term})", f(low))


@pytest.mark.parametrize(
    ("law", "mean"),
    [
        (
            "Binomial(20, 1/3)",
            lambda f: mp.fsum(mp.binomial(20, k) * 2 ** (20 - k) * f(k) for k in range(21)) / 3**20,
        ),
        (
            "Poisson(3/2)",
            lambda f: mp.nsum(lambda k: f(k) * 1.5**k / mp.factorial(k), [0, mp.inf]) / mp.exp(1.5),
        ),
        ("Normal(1, 2)", lambda f: mp.quad(lambda t: f(t) * mp.npdf(t, 1, 2), [-mp.inf, -4, 2, 8, mp.inf])),
    ],
    ids=["Binomial", "Poisson", "Normal"],
)
@settings(max_examples=cases(2))
@given(term=formulas("x^{j}*exp({r}*x)", "max(x - 2, 0)*{a}"))
def test_a_mean(law, mean, term):
    check(f"E({term} for x in {law})", mean(function(term)))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("sum(1/k^3 for k in 1..oo)", lambda: mp.zeta(3)),
        ("prod(1 - 1/2^k for k in 1..oo)", lambda: mp.qp(0.5)),
        ("integral(exp(x^2) for x in 0..1)", lambda: mp.quad(lambda t: mp.exp(t * t), [0, 1])),
        ("inf(x: exp(x) + x^2)", lambda: (w := mp.lambertw(0.5).real) * (2 + w)),
    ],
)
def test_an_enclosure(question, expected):
    check(question, expected(), tolerance=0)
