"""Text is read as it was meant, or refused."""

import re

import pytest

from workbench.checker.evaluate import value
from workbench.reading.doubts import read_typed
from workbench.reading.errors import InputError
from workbench.reading.parser import parse


def reading(text):
    return read_typed(parse(text))


def refusal(text):
    with pytest.raises(InputError) as raised:
        reading(text)
    return raised.value


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("2ⁿ ≤ 2n", "2^n <= 2*n"),
        ("eˣ + e⁻ˣ + 2ⁿ⁺¹ + x²ᵏ + x²y + x⁻¹", "e^x + e^(-x) + 2^(n + 1) + x^(2*k) + x^2*y + x^(-1)"),
        ("sin²(x) + cos^2(x) + 2ln²(x)y", "sin(x)^2 + cos(x)^2 + 2*log(x)^2*y"),
        ("x_{1} + aₙ + b₂", "x_1 + a_n + b2"),
        ("1_000_000.5", "1000000.5"),
        ("vc(w_1*x_{1} + w_2*x_2 >= 0)", "vc({(x_1, x_2): w_1*x_1 + w_2*x_2 >= 0})"),
        ("vc((x - x_0)^2 <= r)", "vc({x: (x - x_0)^2 <= r})"),
        ("vc({(x, y) ∈ ℝ²: x >= a*y})", "vc({(x, y): x >= a*y})"),
        ("x > 0 implies x > 1 iff x > 2", "(x > 0 implies x > 1) iff x > 2"),
        ("x > 0 ⇒ x > 1 ⇔ ∀ y: y > x", "(x > 0 implies x > 1) iff (forall y: y > x)"),
        ("x > 0 iff x > 1 implies x > 2", "x > 0 iff (x > 1 implies x > 2)"),
        ("sum(p^2 for p in [a, b, a])", "a^2 + b^2 + a^2"),
        ("[2*p for p in [3, 1, 3]]", "[2*3, 2*1, 2*3]"),
        ("delta(max(0, 1 - y*t))", "delta(max(0, 1 - t))"),
        ("vc(w_1x_1 + w_2x_2 >= b)", "vc({(x_1, x_2): w_1*x_1 + w_2*x_2 >= b})"),
        ("delta(sum(f_j - f_y for j), classes=3)", "delta(sum(f[j] - f[y] for j), classes=3)"),
        ("delta(exp(-2*y*f(x)))", "delta(exp(-2*t))"),
        ("delta((1 - yf(x))^2)", "delta((1 - t)^2)"),
    ],
)
def test_text_with_one_reading_gets_it(typed, plain):
    assert reading(typed) == reading(plain)
    assert reading(str(reading(typed))) == reading(plain)


@pytest.mark.parametrize(
    ("loop", "total"),
    [
        ("sum(p for p in [1/3, 1/3, 1/3])", 1),
        ("sum(p for p in [1/2, 1/2])", 1),
        ("sum(p for p in [2, 1 + 1, 5] if p < 3)", 4),
        ("sum(p*i for p in [2, 2, 3] for i in 1..p)", 30),
        ("sum(p*q for p in [1, 1, 2] for q in [p, p])", 12),
        ("sum(p for p in {1, 1, 2})", 3),
    ],
)
def test_a_list_keeps_its_repeats(loop, total):
    assert value(reading(loop)) == total


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("forall (x, y): x^2 + y^2 >= 2xy", "2*x*y"),
        ("a + b >= ab^2", "a*b^2"),
        ("sauer(n, d) <= (en/d)^d", "(e*n/d)^d"),
        ("(1 - p)^n <= exp(-np)", "-n*p"),
        ("(1 - ε)^m <= exp(-εm)", "ε*m"),
        ("xe^x >= x", "x*e^x"),
        ("factorial(n) >= sqrt(2πn)", "π*n"),
        ("nlogn >= n", "n*log(n)"),
        ("(forall xy: xy^2 >= 0) and x + y >= xy", "x*y"),
        ("vc(ax^2 + bxy + cy^2 + d >= 0)", "b*x*y"),
        ("w_1x_1 >= x_1", "w_1*x_1"),
        ("delta(exp(-ty))", "t*y"),
        ("delta(exp(-tc))", "t*c"),
        ("vc({x: xw + b >= 0})", "x*w"),
        ("ax2 + x >= 0", "a*x^2"),
        ("forall u: u3 >= u", "u^3"),
        ("sinx <= 1", "sin(x)"),
        ("log2n <= n", "log2(n)"),
        ("forall x: \u0445 == x", "x == x"),
        ("calibrated(-log(p_hat))", "p_hat -> "),
        ("vc({x: abx >= 1})", "{x: x >= 1}"),
        ("calibrated(max(0, 1 - at))", "a*t"),
        ("delta(exp(-kt))", "k*t"),
        ("sin(Pi) == 0", "sin(pi)"),
        ("vc({x: sin(a*x) > 0}) == inf", "== oo"),
        ("delta(max(0, 1 - t)) == ε", "== eps"),
        ("forall x1: x_1 == x1", "x1 == x1"),
        ("vc((x - x0)^2 + (y - y0)^2 <= r^2)", "{(x, y): "),
        ("vc(a*x1 + b*y1 >= 0)", "{x1: "),
        ("vc({x: a*X >= 1})", "a*x"),
        ("vc({t: a*x >= 1})", "a*t"),
        ("delta((1 - p)^2)", "p -> "),
        ("calibrated(-log(q))", "q -> "),
        ("forall u: calibrated(max(0, 1 - u))", "u -> "),
        ("calibrated(sum(exp(f[j] - f_0) for j), classes=3)", "f[0]"),
    ],
)
def test_two_readings_are_both_offered_ready_to_paste(typed, first):
    offers = re.findall("write: (.*)", refusal(typed).fix)
    assert first in offers[0]
    assert len({reading(offer) for offer in offers}) == 2


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("vc({x in R^3: w*x + b >= 0})", "dot(w, x)"),
        ("forall (x, y) in R^3: x > y", "x[1]"),
        ("vc(wᵀx >= 0)", "w in R^d"),
        ("vc(w^T*x >= 0)", "vector"),
        ("vc({x: w[1]*x[1] >= 0})", "vector"),
        ("vc({x: w1*x1 + w2*x2 >= 0})", "vector"),
        ("sum(x_{ij} for i in 1..3 for j in 1..2) > 0", "x[i]"),
        ("sin^-1*(x) > 0", "asin(x)"),
        ("sin⁻¹(x) > 0", "asin(x)"),
        ("delta((1 - t)⁺²)", "max(0, x)"),
        ("x⁽²⁾ >= 0", "For a power"),
        ("x₁y₁ == y₁x₁", "Write each"),
        ("x¹ᐟ² >= 0", "Write each"),
        ("ℓ == l", "Rename"),
        ("ϑ == θ", "Rename"),
        ("sum(i for i in [1, 10]) == 55", "two values"),
        ("sum(i for i in [1, n]) > 0", "two values"),
        ("forall exp: exp > 0", "another name"),
        ("1_00 > 1", "digits alone"),
        ("forall p in {2}: forall x in GF(p): forall p in {5}: x + x == 0", "its own name"),
        ("delta(hinge)", "max(0, 1 - t)"),
        ("delta(t^2 + logistic)", "log(1 + exp(-t))"),
        ("calibrated(L)", "formula"),
        ("calibrated(2*huber)", "formula"),
        ("calibrated(tukey/2 + 1)", "formula"),
        ("max(1,000, 2)", "1000"),
        ("max(n, 2,500)", "2500"),
        ("x > 1 => x > 0", "implies"),
        ("delta((y - t)^2)", "label"),
        ("delta(max(0, 1 - y))", "label"),
        ("f(x) > 0", "f*x"),
        ("linear_fractional(TP + recall)", "TP"),
        ("log3(9)", "log(x)/log(3)"),
        ("sinc(1)", "sin(x)/x"),
        ("sqtr(2)", "sqrt"),
    ],
)
def test_a_refusal_says_what_to_write(typed, said):
    assert said in refusal(typed).fix


@pytest.mark.parametrize(
    "typed",
    [
        "n*eps > p*s",
        "beta + eta + theta + t + a + mu + u + xi + i + phi > 0",
        "beta1 > eta1",
        "rate > r + t",
        "vc(a <= x <= b or a2 <= x <= b2)",
        "vc({x: x1 <= x <= x2})",
        "cost > max(1,100,200)",
        "x1 + x2 + x12 > x",
        "n_max > n + x_n",
        "forall m in N: m <= m_max",
        "forall (x, y, xy) where xy == x*y: x^2 + y^2 >= 2*xy",
        "gamma + E + delta + size > 0",
        "vc({x: x >= ax where ax in R})",
        "vc({x: a >= 0})",
        "vc({(x, y): x >= x0})",
        "vc([{a, b}, {ab}, {max}])",
        "delta(max(0, 1 - margin))",
        "delta(p -> (1 - p)^2)",
        "calibrated(max(0, 1 - t)^p)",
        "delta(max(0, 1 - t), cost=cost)",
        "forall y where y > 0: calibrated(max(0, 1 - y*t))",
        "linear_fractional(TP/(TP + P + N))",
    ],
)
def test_ordinary_names_stay_names(typed):
    question = reading(typed)
    assert set(re.findall(r"\w+", typed)) <= set(re.findall(r"\w+", str(question)))


def test_a_chain_of_tests_that_guard_themselves_is_read_in_linear_size():
    chain = " else ".join(f"{k} if x > {k} and log(x - {k}) < 0" for k in range(12)) + " else 0"
    assert len(str(reading(chain))) < 2 * len(chain)
