"""One question for each way of answering, with near misses. Each answer's certificate is replayed."""

import pytest
import sympy

from workbench.backends.symbolic import to_sympy
from workbench.checker.errors import Rejected
from workbench.checker.sequents import Sequent
from workbench.display.calculus import AsTyped
from workbench.display.latex import latex
from workbench.reading.doubts import read_typed
from workbench.reading.errors import InputError
from workbench.reading.parser import parse
from workbench.theories.calculus import plans

POINTS = [
    {"x": x, "n": n, "p": sympy.Rational(1, 3)}
    for x, n in ((sympy.Rational(1, 2), 0), (1, 1), (3, 4), (0, 2))
]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("sum(x^k for k in 0..oo, assuming=x >= 0)", "1/(1 - x) if x < 1 else oo"),
        ("sum(k/factorial(k + 1) for k in 1..oo)", "1"),
        ("sum(1/(2*k + 1)^2 for k in 0..oo)", "pi^2/8"),
        ("sum(1/(k*log(k)) for k in 2..oo)", "oo"),
        ("prod(1 - 1/k^2 for k in 2..oo)", "1/2"),
        ("prod(4*k^2/(4*k^2 - 1) for k in 1..oo)", "pi/2"),
        ("sum(binomial(2, j)*j^2 for j in 0..n)", "0 if n == 0 else 2 if n == 1 else 6"),
        ("integral(t^(-x) for t in 0..1)", "1/(1 - x) if x < 1 else oo"),
        ("integral(1/t^2 for t in -1..1)", "oo"),
        ("integral(t for t in 1..0)", "-1/2"),
        ("integral(sqrt(t)*exp(-t) for t in 0..oo)", "sqrt(pi)/2"),
        ("limit(b -> 1/(1 + exp(-b*(x - 1))), oo)", "(1 + sign(x - 1))/2"),
        ("limit(s -> (exp(s*x) - 1)/s, 0)", "x"),
        ("derivative(t -> t*abs(t), 0)", "0"),
        ("sup(s where s >= 0: s*(x - 1) - s^2/2)", "max(0, x - 1)^2/2"),
        ("inf(k in N where k >= 1: 10/k + k)", "19/3"),
        ("argmax(q where 0 < q < 1: 3*log(q) + 7*log(1 - q))", "3/10"),
        ("E(X^2 for X in Binomial(n, p))", "n*p*(1 - p) + n^2*p^2"),
        ("P(X >= 3 for X in Poisson(2))", "1 - 5/e^2"),
        ("E(sin(x*X) for X in Normal(1, 2))", "sin(x)*exp(-2*x^2)"),
        ("gamma(-1/2)", "-2*sqrt(pi)"),
    ],
)
def test_a_closed_form(ask, question, expected):
    found, wanted = to_sympy(ask(question).value_term), to_sympy(parse(expected))
    for point in POINTS:
        one, other = (sympy.N(term.subs(point)) for term in (found, wanted))
        assert one == other or abs(one - other) < 1e-12


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("sum(x^k for k in 0..oo)", "undefined"),
        ("sum(1/(k*(k - 70)) for k in 1..oo)", "undefined"),
        ("sum(k for k in 1..oo) - sum(2*k for k in 1..oo)", "undefined"),
        ("integral(1/x for x in -1..2)", "undefined"),
        ("integral(sqrt(x) for x in -1..1)", "undefined"),
        ("limit(x -> x*sin(x), oo)", "undefined"),
        ("limit(n -> (-1)^n/n, oo)", "unknown"),
        ("derivative(t -> max(0, 1 - t), 1)", "undefined"),
        ("argmin(x: x^4 - 2*x^2)", "undefined"),
        ("argmin(x: exp(x))", "undefined"),
        ("E(X for X in Normal(0, -1))", "undefined"),
        ("E((-1)^X*factorial(X)/(X + 1) for X in Poisson(1))", "unknown"),
        ("E(((-1)^X - (-1)^(X + 1))*factorial(X)/(X + 1) for X in Poisson(1))", "unknown"),
        ("E((sin(X) - sin(2*X))/X*exp(X^2/2) for X in Normal(0, 1))", "unknown"),
        ("forall x where x > -2: sum(x^k for k in 0..oo) >= 0", "undefined"),
        ("convex(x -> abs(x) + x^2, on=[-1, 1])", "proved"),
        ("convex(x -> min(x^2, (x - 1)^2), on=[0, 1])", "refuted"),
        ("sum(j*exp(-(j - 1)^2) for j in 1..oo) < 1.8", "proved"),
        ("sum(j*exp(-(j - 1)^2) for j in 1..oo) < 1.79", "refuted"),
        ("forall p where p > 1: sum(1/k^p for k in 1..oo) <= p/(p - 1)", "proved"),
        ("forall x where 0 < x < 1: sum(x^k/k for k in 1..oo) <= 2*x", "refuted"),
        ("forall m in N: sum(6/(pi^2*j^2) for j in 1..m) <= 1", "proved"),
        ("forall m in N: sum(6/(pi^2*j^2) for j in 1..m) <= 0.999", "refuted"),
        ("forall x where x > 0: gamma(x + 1) == x*gamma(x)", "proved"),
    ],
)
def test_a_status(ask, question, status):
    assert ask(question).status == status


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("sum(x^k for k in 0..oo, assuming=x > 0)", r"\sum_{k=0}^{\infty}"),
        ("prod(1/k for k in 1..oo)", r"\prod_{k=1}^{\infty}"),
        ("integral(p for p in 0..1)", r"\int_{0}^{1} p"),
        ('limit(x -> x, 0, side="left")', r"x \to 0^{-}"),
        ("limit(x -> x, 0)", r"x \to 0}"),
        ("argmin(x where x > 0: x)", r"\operatorname{argmin}_{x > 0}"),
        ("P(X > 1 for X in Poisson(2))", r"X \sim \operatorname{Poisson}(2)"),
        ("concave(x -> x, on=[0, 1])", "concave"),
    ],
)
def test_a_question_is_printed_as_it_is_typed(typed, printed):
    question = read_typed(parse(typed))
    assert AsTyped().show(question) == typed
    assert printed in latex(question)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("E(X for X in Normal(0))", "write Normal"),
        ("E(X for X in 0..3)", "needs a distribution"),
        ("E(X for X in Normal(0, 1) if X > 0)", "could condition"),
        ("P(X for X in Poisson(1))", "takes a condition"),
        ("Normal(0, 1) + 1", "is a distribution"),
        ("limit(a*x, 0)", "which is the variable"),
        ('limit(x -> x, oo, side="right")', "one side only"),
        ("sum(k for k in 1..oo, side=1)", "not an option"),
        ("convex(x -> x, on=[1])", "two ends"),
        ("gamma*gamma(2)", "function or a product"),
    ],
)
def test_bad_input_names_its_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        read_typed(parse(typed))


def test_a_failure_for_lack_of_depth_is_not_remembered():
    query = read_typed(parse("integral(exp(-13*x) for x in 0..oo)"))
    token = plans._descent.set(plans._Descent(room=1))
    with pytest.raises(Rejected):
        plans.planned(Sequent(), query)
    plans._descent.reset(token)
    assert plans.planned(Sequent(), query).value == parse("1/13")
