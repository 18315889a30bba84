from fractions import Fraction

import pytest
import sympy
from sympy import Dummy, Eq, Equivalent, Float, Max, Sum, Symbol

import workbench as wb
from workbench.reading.errors import InputError

x, y, t, k, j, m = sympy.symbols("x y t k j m")
n, whole = Symbol("n", integer=True), Symbol("n", integer=True, nonnegative=True)
a = Symbol("a", positive=True)


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        (n**2 >= n, "proved"),
        (x**2 >= x, "refuted"),
        (a + 1 / a >= 2, "proved"),
        (Symbol("n", odd=True) ** 2 >= 1, "proved"),
        (Symbol("pi") > 3, "refuted"),
        (Symbol("e") > 2, "refuted"),
        (Eq(Symbol("x + y"), x + y), "refuted"),
        (Eq(Symbol("xy"), x * y), "refuted"),
        (Equivalent(x > 0, 2 * x > 0, x**3 > 0), "proved"),
        (Equivalent(x > 0, 2 * x > 0, x**2 >= 0), "refuted"),
        (Eq(Sum(k * Dummy("k"), (k, 1, 2)), 5), "refuted"),
        (Eq(Sum(1, (k, 1, n)), n), "proved"),
        (Eq(Sum(k, (k, 1, m)), m * (m + 1) / 2), "proved"),
    ],
)
def test_a_statement_keeps_its_meaning(statement, status):
    assert wb.ask(statement).status == status


@pytest.mark.parametrize(
    "total",
    [Sum(k, (k, 5, 1)), Sum(k, (k, 2, 1)), Sum(j, (j, 1, k), (k, -4, 1)), Sum(j * k, (j, 0, k), (k, 0, 3))],
)
def test_a_sum_has_sympys_value(total):
    assert wb.ask(total).value == total.doit()


def test_a_float_is_exact():
    assert wb.ask(Float(0.1 + 0.2)).value == Fraction(0.1 + 0.2)


def test_a_class_keeps_its_symbols():
    assert wb.vc(a * x >= 1).value == 1
    assert wb.shatters(a * x >= 1, [-1]).status == "refuted"
    assert wb.vc(Symbol("ax") >= x).value == 1


def test_a_loss_keeps_its_parameters_assumptions_and_gives_them_back():
    assert wb.calibrated(Max(0, 1 - a * t)).status == "proved"
    assert wb.delta(Max(0, a - t)).value == a * Symbol("eps")
    assert wb.growth("{x: x >= a}", whole).value == whole + 1


@pytest.mark.parametrize(
    "ask",
    [
        lambda: wb.ask(Eq(Dummy("x"), Dummy("x"))),
        lambda: wb.ask(Eq(Symbol("a"), a)),
        lambda: wb.ask(Symbol("p", prime=True) ** 2 >= 2 * Symbol("p", prime=True) + x),
        lambda: wb.ask(sympy.log(a)),
        lambda: wb.vc(Symbol("x", positive=True) >= k),
        lambda: wb.delta(Max(0, 1 - Symbol("t", positive=True))),
    ],
)
def test_what_cannot_be_kept_is_refused(ask):
    with pytest.raises(InputError):
        ask()


def test_an_answer_shows_the_ranges_that_the_reader_supplied():
    assert "forall n in N: sauer(n, 1) >= 1" in repr(wb.ask("sauer(n, 1) >= 1"))
    assert "forall eps where 0 < eps < 1: " in repr(wb.delta("max(0, 1 - t)"))
