import pytest

from workbench.checker.errors import Rejected
from workbench.checker.sequents import Sequent
from workbench.checker.steps import rests_on
from workbench.prover.citing import chained
from workbench.prover.proving import by, prove
from workbench.reading.schemas import read_schema


def term(text):
    return read_schema(text, ("derivative", "limit", "continuous"))


@pytest.mark.parametrize(
    "claim",
    [
        "forall (a, x) where x > 0: derivative(t -> a*log(t), x) == a/x",
        "derivative(t -> t^2, 3) == 6",
        "forall a where a > 0: limit(t -> exp(-a*t) + a, oo, -1) == a",
        "forall a where a < 0: limit(t -> max(a, a/t, sqrt(-a/t))/2 + atan(a*t), oo, -1) == -pi/2",
        "forall (a, c): limit(t -> abs(t - c) + a*t, c, 1) == a*c",
        "limit(t -> 1/t, 0, -1) == -oo",
        "limit(t -> t*log(t), 0, 1) == 0",
        "continuous(t -> sqrt(t) + abs(t - 1), t -> t >= 0)",
    ],
)
def test_calculus_is_proved(claim):
    by_limits = ("procedure:limit_by_expansion",) * ("limit(" in claim and ", c, " not in claim)
    kinds = [kind for kind in rests_on([prove(term(claim))]) if not kind.startswith("theorem:limit_")]
    assert kinds == ["checker", *by_limits]


@pytest.mark.parametrize(
    "claim",
    [
        "derivative(t -> abs(t), 0) == 0",
        "derivative(t -> t^(3/2), 0) == 0",
        "derivative(t -> sqrt(t)^0, 0) == 0",
        "derivative(t -> log(-1 - t^2), 0) == 0",
        "forall a: limit(t -> exp(-a*t), oo, -1) == 0",
        "limit(t -> t*log(t), 0, -1) == 0",
        "limit(t -> 1/t, oo, 1) == 0",
        "continuous(t -> sign(t), t -> true)",
        "continuous(t -> 1/t, t -> t >= 0)",
    ],
)
def test_false_calculus_is_not(claim):
    with pytest.raises(Rejected):
        prove(term(claim))


def test_an_infimum_lies_between_a_bound_and_a_value():
    least = "forall eta where 1/2 <= eta <= 1: inf(t: eta*max(0, 1 - t) + (1 - eta)*max(0, 1 + t))"
    above = by("extremum", term(f"{least} >= 2*(1 - eta)"))
    below = by("extremum", term(f"{least} <= 2*(1 - eta)"), values=[term("1")])
    exact = by("parts", term(f"{least} == 2*(1 - eta)"), above, below)
    context = Sequent.of(exact.claim)
    small = prove(context.under(read_schema("2*(1 - eta) <= 1", (), ["eta"])))
    assert chained(term(f"{least} < 2"), exact, small, prove(context.under(term("1 < 2"))))
    with pytest.raises(Rejected):
        chained(term(f"{least} < 1"), exact, small)
    with pytest.raises(Rejected):
        by("extremum", term(f"{least} >= 1"))
    with pytest.raises(Rejected):
        by("extremum", term(f"{least} <= eta"), values=[term("0")])


def test_infinity_is_no_example():
    with pytest.raises(Rejected):
        by("example", term("forall x: exists y: y > x"), values=[term("oo")])
