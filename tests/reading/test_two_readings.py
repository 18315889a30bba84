"""Text that is easily misread has the reading that a mathematician gives it, or is refused."""

import pytest

from workbench.claims.chapters import claims_of
from workbench.claims.macros import DEFINER, Macros
from workbench.reading.conventions import closure
from workbench.reading.doubts import read_typed
from workbench.reading.entries import block_entries
from workbench.reading.errors import InputError
from workbench.reading.parser import parse

MEANT = {
    # How far an operator reaches
    r"\frac{d}{dx} x^2 - 2x > 0": "derivative(x -> x^2, x) - 2*x > 0",
    r"1/{2x} > 7 \bmod {2n}": "1/(2*x) > 7 % (2*n)",
    r"\max_{x \in [0,1]} x - x^2 + 1 > 0": "sup(x where 0 <= x <= 1: x - x^2) + 1 > 0",
    r"2\max_{x \in [0,1]} \{x - x^2\} + 1 > 0": "2*sup(x where 0 <= x <= 1: x - x^2) + 1 > 0",
    r"\lim_{x \to \lfloor a \rfloor^+} x > 0": 'limit(x -> x, floor(a), side="right") > 0',
    r"k^2 \equiv k \mod 2": "(k^2 - k) % 2 == 0",
    "E(X for X in N(0, (a - b)^2)) == 0": "E(X for X in Normal(0, abs(a - b))) == 0",
    r"\mathbb{E}_{X \sim \mathcal{N}(m, \sigma^2)}[X]^2 > 0": "E(X for X in Normal(m, sigma))^2 > 0",
    "E(X for X in N(0, 4)) > 0": "E(X for X in Normal(0, sqrt(4))) > 0",
    r"\binom{n}{\le d} > 0": "sauer(n, d) > 0",
    "n log(n) >= 2 theta exp(n)": "n*log(n) >= 2*theta*exp(n)",
    r"\frac{\partial}{\partial x} \cot x \overset{(a)}{\le} 1": "derivative(x -> cos(x)/sin(x), x) <= 1",
    r"\forall X \in \mathrm{distributions}(0, 1): \mathbb{E} X^2 < \operatorname{Var}[X]": (
        "forall X in distributions(0, 1): E(X^2) < Var(X)"
    ),
    r"\forall n: \sum_{0 \le k \le n/2} k > 0": "forall n in N: sum(k for k in 0..floor(n/2)) > 0",
    "x > 0 and not forall y: x > 1 iff y > 1": "x > 0 and not (forall y: (x > 1 iff y > 1))",
    # Ranges and domains
    r"\sum_{0 \le k < 5/2} k > 0": "sum(k for k in 0..ceil(5/2) - 1) > 0",
    r"\sum_{k > 0.5} 2^{-k} > 0": "sum(2^(-k) for k in floor(1/2) + 1..oo) > 0",
    r"\forall x > 0: \sum_{0 \le k \le x} 1 > x": "forall x where x > 0: sum(1 for k in 0..floor(x)) > x",
    r"\sum_{1 \le i < j \le n} a_i a_j > 0": "sum(a[i]*a[j] for i in 1..n for j in i + 1..n) > 0",
    r"\sum_{i=1, i \ne k}^n i > 0": "sum(i for i in 1..n if i != k) > 0",
    r"\max_{m = 0}^{n} m \cdot (1 - m) > 0": "max(m*(1 - m) for m in 0..n) > 0",
    r"\max_{1 \le t \le T} x_{t} > 0": "max(x[t] for t in 1..T) > 0",
    r"\max_{1 \le r \le n} \binom{n}{r} > 0": "max(binomial(n, r) for r in 1..n) > 0",
    r"\max_{a \le x \le 1} x > 0": "sup(x where a <= x <= 1: x) > 0",
    r"\forall \epsilon > 0: \epsilon + C_\epsilon > 1": "forall eps where eps > 0: eps + C_eps > 1",
    r"\forall p \le 1: \binom{n}{pn} > 0": "forall p where p <= 1: binomial(n, p*n) > 0",
    r"(\forall n: n! > 0) \land \exists n: 2n = 1": "(forall n in N: n! > 0) and exists n: 2*n == 1",
    r"\forall n > 0: growth(x \ge a, n) > n": "forall n in N where n > 0: growth(x >= a, n) > n",
    r"\forall \pi > 0: \pi(1 - \pi) < 1": "forall pi where pi > 0: pi*(1 - pi) < 1",
    r"delta(\max_{y' \ne y} f_{y'}, classes=3)": "delta(max(f[y_prime] for y_prime != y), classes=3)",
    r"\sup_{|x| \le r} x > 0": "sup(x where abs(x) <= r: x) > 0",
    r"\sup_{t < 0} t < w + \inf_{s > 0} s \text{ for } w > 0": (
        "forall w where w > 0: sup(t where t < 0: t) < w + inf(s where s > 0: s)"
    ),
    r"\forall a > 0: \forall a < x < 2: x > 0": "forall a where a > 0: forall x where a < x < 2: x > 0",
    # Rows
    r"\begin{aligned} x &> 0 \lor y > 0 \\ z &> 5 \end{aligned}": "(x > 0 or y > 0) and z > 5",
    r"\begin{aligned} x^2 &> 0 \quad \forall x > 0 \\ x^3 &> 5 \end{aligned}": (
        "(forall x where x > 0: x^2 > 0) and x^3 > 5"
    ),
    r"\begin{aligned} \forall x > 0: x &> 1 \lor x < 1 \\ x^3 &> 5 \end{aligned}": (
        "forall x where x > 0: (x > 1 or x < 1) and x^3 > 5"
    ),
    "for all $x > 0$, if $x < 1$ then $x^2 < x$": "forall x where x > 0: x < 1 implies x^2 < x",
    # Subscripts
    r"proper(-\log q_y, classes=3)": "proper(-log(q[y]), classes=3)",
    "sum(a_i for i in [1, 2, 2]) > 0": "a[1] + a[2] + a[2] > 0",
    "sum(a_k for k in -oo..0) > 0": "sum(a[-k] for k in 0..oo) > 0",
}
REFUSED = {
    # How far an operator reaches
    r"${2x}^2 = 1$": "braces",
    r"a \bmod 2 \cdot 3 = 1": "remainder",
    r"7 = 4 \mod 3": "congruence",
    r"$4!=25$": "factorial",
    r"\log(n+1)! \ge 0": "inside log",
    r"\log \sum_{i=1}^3 e^{x_i} / n \ge 0": "last factor",
    r"1/\sum_{i=1}^3 a_i \cdot b \ge 0": "last factor",
    r"2\max_{x \in [0,1]} x - x^2 + 1": "last term",
    r"\arg\min_x (x-1)^2 + 1": "last term",
    r"\int_0^1 x\,dx^2": "belong to the integral",
    r"\int_0^1 dx\, x^2": "belong to the integral",
    r"\int_0^1 x dP(x)": "belong to the integral",
    r"\frac{d}{dx}(x^2) x": "last factor",
    r"{d \over dx} x^2": "derivative or a fraction",
    r"\mathbb{E}_{X \sim \mathrm{Normal}(0,1)}(X - 1)(X + 1)": "outside this mean",
    r"\mathbb{E}_{X \sim N(0, 1)} X^2 + X": "outside this mean",
    r"\forall X \in \mathrm{distributions}(0,1): \mathbb{E}(X - 1)^2 \ge 0": "inside E",
    "forall x: derivative(a*x^2, x) == 2*a*x": "which is the variable",
    "max(x + y) == max(x) + max(y)": "over coordinates",
    "max(p*(1 - p)) == 1/4": "over a variable",
    # Products, words and functions
    r"g{\left(x\right)} \ge 0": "function or a factor",
    r"\sigma^{-1}(p) \ge 0": "function or a factor",
    r"g_1^2(x) \ge 0": "function or a factor",
    r"\pi(x) \le x": "function or a factor",
    r"err(h) \le e^h": "word or a product",
    r"Var(x + y) \ge 0": "word or a product",
    r"gap^2 \ge 0": "word or a product",
    r"lg n \le n": "word or a product",
    # Ranges and domains
    r"\max_{0 \le m \le 1} m \cdot (1 - m)": "whole or a real",
    r"calibrated(\inf_{k > 0} (k + f_y^2/k), classes=3)": "whole or a real",
    r"\inf_{a < x} x": "either name",
    r"\forall z \in \mathcal{Z}: z^2 \ge z": "no definition",
    r"\max_{x \in \{x_1, \dots, x_n\}} x \ge 0": "dots",
    r"\forall i \in \{n, \dots, 1\}: i < 0": "dots",
    "sum(i for i in 1...5)": "dots",
    "sum(i for i in [n]) == n": "range or one value",
    "E(X^2 for X in Normal(0, s^2))": "variance",
    # Constants
    r"\frac{\pi}{1 - \pi} < 0": "constant or a variable",
    r"1 - \pi - q \le 0": "constant or a variable",
    r"0 \le e \le 1 \implies e^2 \le e": "constant or a variable",
    "forall x where 0 < pi < 1: pi*x^2 < 0": "constant or a variable",
    "best_threshold(2*TP/(pi + TP + FP))": "constant or a variable",
    r"e^{i\pi} = -1": "imaginary",
    "i^2 == -1": "imaginary",
    "forall z in C: z*i == i*z": "imaginary",
    r"\forall z \in \mathbb{C}: z = \bar{z}": "conjugate",
    # Statements
    r"$x^2 \ge 0$ $x^3 \ge 0$": "two statements",
    "forall a: forall x: x^2 > a iff a < 0": "inside forall",
    "exists x: x^2 == a iff a >= 1": "inside exists",
    r"\forall i \in [n]: p_i \ge 0 \implies \sum_{i=1}^n p_i \ge 0": "inside forall",
    r"x > 0 \iff 2x > 0 \iff 3x > 0": "chain",
    r"x > 2 \implies x > 3 \implies x > 1": "chain",
    "forall x: x > 0 iff 2x > 0 iff 3x > 0": "chain",
    r"\frac{\partial y}{\partial x} > 0": "∂",
    r"\exists a < b: a^2 = b^2": "either name",
    r"\exists x: x^2 = -1 \text{ with } x > 0": "assumed",
    r"\exists x: x^2 = -1, x > 0": "assumed",
    r"\exists x: x^2 = a \text{ if } a > 0": "assumed",
    r"x^2 > 0 \text{ for } x > 0, x^2 > 5 \text{ for } x > 1": "something more",
    r"x^2 > 0 \text{ for } x > 0 \implies x > 1": "something more",
    r"\min(x, y) \le x, y": "comma",
    r"x^2 \ge 0, y > 0": "comma",
    r"\forall 0 \le x, y, z \le 1: xyz \le 1": "bounds",
    r"\forall x \text{ with } x > 0 \text{ and } x^2 > 0": "no end",
    # Subscripts and vectors
    "‖x‖_inf <= 1": "subscript",
    r"vc(\{h_a : a > 0\})": "no definition",
    r"calibrated(\sum_{j < k} (f_j - f_k)^2 - f_y, classes=3)": "k has no range",
    r"\sum_{i=1}^2 \sum_{j=1}^2 a_{ij} = a_{11} + a_{12} + a_{21} + a_{22}": "more indices",
    r"\sum_{i=1}^2 \sum_{j=1}^2 a_ij \ge 0": "second index",
    r"\lim_{n \to \infty} a_n/n = 0": "would not change",
    r"\frac{d}{dt} x_t = 0": "would not change",
    "forall x_i: sum(x_i for i in 1..n)^2 == n*sum(x_i^2 for i in 1..n)": "would not change",
    r"\forall x \in R^2: |x_i| \le \|x\|": "term of x",
    r"a_j \le \max_{1 \le i \le n} a_i": "term of a",
    r"(n)_k \ge 0": "falling factorial",
    r"\|x\|_A \ge 0": "order",
    r"\forall x \in R^2: \langle Ax, y \rangle = \langle x, Ay \rangle": "matrix",
    r"x^\top A y = y^\top A x": "matrix",
    "forall r in N: norm(x, 1) <= r*norm(x, oo)": "length of x",
}


def reading(text):
    return closure(read_typed(parse(text)))


@pytest.mark.parametrize(("typed", "plain"), MEANT.items())
def test_it_is_read_as_a_mathematician_would(typed, plain):
    assert reading(typed) == reading(plain)


@pytest.mark.parametrize(("typed", "cause"), REFUSED.items())
def test_two_readings_are_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        reading(typed)


def test_a_factor_is_not_caught_by_the_index_of_a_norm():
    once = reading("forall x in R^d: forall a_i: norm(a_i*x, 1) > 0")
    assert reading(str(once)) == once


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["define S(x): sum(x for i in 1..3)", "claim sum(S(a_i) for i in 1..n) > 0"], "inside S"),
        (["let a = [1, 2, 3]", "claim sum(a_i for i in 0..2) == 6"], "defined a"),
        (["let a_1 = 2", "claim sum(a_i for i in 1..2) == 2 + a_2"], "defined a_1"),
        (["let n = 3", "claim a_n <= max(a_i for i in 1..n)"], "term of a"),
    ],
)
def test_a_definition_is_not_lost_in_a_subscript(lines, cause):
    (claim,) = claims_of(block_entries("chapter.md", enumerate(lines, 1)))
    assert cause in claim.problem


@pytest.mark.parametrize("claim", [r"\forall 0 < p < 1: p < 2/3", r"p < 2/3 \text{ for all } 0 < p < 1"])
def test_a_quantifier_hides_a_definition(claim):
    (claim,) = claims_of(block_entries("chapter.md", enumerate(["let p = 1/2", f"claim {claim}"], 1)))
    assert reading(claim.source) == reading("forall p where 0 < p < 1: p < 2/3")


def test_a_command_is_one_argument_of_a_fraction():
    macros = Macros()
    macros.define(DEFINER.match(r"\newcommand{\size}{2n}"))
    assert reading(macros.expanded(r"\frac\size\size > \sqrt\size")) == reading("2*n/(2*n) > sqrt(2*n)")
