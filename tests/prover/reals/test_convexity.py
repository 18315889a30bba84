"""Inequalities in many variables by tangents and by coefficients, each beside a near miss."""

import pytest

from workbench.checker.errors import Rejected
from workbench.prover.proving import Effort, prove
from workbench.prover.reals.convexity import by_convexity
from workbench.prover.reals.exponentials import by_coefficients
from workbench.reading.conventions import read
from workbench.reading.parser import parse

INSIDE = "forall (a, b, c, p, q) where p > 0, q > 0, p + q < 1"
GIBBS = "p*(a - log(p)) + q*(b - log(q)) + (1 - p - q)*(c - log(1 - p - q))"
TOTAL = "exp(a) + exp(b) + exp(c)"


def term(text):
    return read(parse(text))


def quickly(statement):
    return prove(statement, Effort.QUICK)


def gibbs(count):
    scores, weights = [f"x{k}" for k in range(count)], [f"w{k}" for k in range(count - 1)]
    head = f"forall ({', '.join(weights + scores)})"
    weights.append(f"(1 - {' - '.join(weights)})")
    low = " + ".join(f"({x} - log({w}))*{w}" for x, w in zip(scores, weights, strict=True))
    high = " + ".join(f"exp({x})" for x in reversed(scores))
    return f"{head} where {', '.join(f'{w} > 0' for w in weights)}: log({high}) >= {low}"


@pytest.mark.parametrize("question", [f"{INSIDE}: {GIBBS} <= log({TOTAL})", gibbs(4), gibbs(8)])
def test_ask_proves_the_variational_inequality(ask, question):
    result = ask(question)
    assert result.status == "proved" and "theorem:gibbs" in result.rests_on


@pytest.mark.parametrize(
    ("claim", "old", "new"),
    [
        (f"{INSIDE}: {GIBBS} <= log({TOTAL})", "<=", "<"),
        (f"{INSIDE}: {GIBBS} <= log({TOTAL})", "p*(a - log(p))", "p*(a - 2*log(p))"),
        (f"forall (a, b, c): log({TOTAL}) >= max(a, b, c)", "max(a, b, c)", "max(a, b, c) + 1/99"),
        (f"forall (a, b, c) where a + b + c == 0: {TOTAL} >= 3", "== 0", "<= 0"),
        (
            "forall (a, b, p) where 0 < a < 1, 0 < p < 1, b > 0: "
            "p*log(p/a) + (1 - p)*log((1 - p)/(1 - a)) + b >= 0",
            "+ b",
            "- b",
        ),
    ],
)
def test_tangents_prove_a_claim_and_not_its_neighbour(claim, old, new):
    assert by_convexity(term(claim), quickly).claim == term(claim)
    assert by_convexity(term(claim.replace(old, new)), quickly) is None


@pytest.mark.parametrize(
    ("claim", "old", "new"),
    [
        (f"forall (a, b, c) where a >= b: exp(b)/({TOTAL}) <= 1/2", "a >= b", "b >= a"),
        ("forall (x, y) where y >= x: exp(x) <= exp(y)", "exp(y)", "log(2)*exp(y)"),
        ("forall (x, r) where r > 0: exp(x)/(exp(x) + r) <= 1", "r > 0", "r > -1"),
    ],
)
def test_coefficients_prove_a_claim_and_not_its_neighbour(claim, old, new):
    assert by_coefficients(term(claim), quickly).claim == term(claim)
    with pytest.raises(Rejected):
        by_coefficients(term(claim.replace(old, new)), quickly)
