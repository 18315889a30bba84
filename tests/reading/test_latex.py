import re

import pytest
from hypothesis import given, settings, strategies as st
from scale import cases

from workbench.checker.operators import COMPARISONS
from workbench.checker.terms import INTEGERS, REALS, Binder, Num, Var, app
from workbench.display.latex import latex
from workbench.reading.doubts import read_typed
from workbench.reading.errors import InputError
from workbench.reading.parser import parse

EXAMPLES = cases(40)


def reading(text):
    return read_typed(parse(text))


def applications(ops, *parts):
    return st.builds(app, st.sampled_from(ops), *parts)


def summed(low, high, body):
    return Binder("sum", (("k", app("range", low, high)),), (), body)


numbers = st.recursive(
    st.fractions(-19, 19, max_denominator=5).map(Num) | st.sampled_from(["x", "y", "beta", "a_1"]).map(Var),
    lambda inner: (
        applications(["+", "*", "/", "^", "min", "binomial"], inner, inner)
        | applications(["neg", "abs", "exp", "log", "log2", "sqrt", "sin", "floor", "factorial"], inner)
        | st.builds(summed, inner, inner, inner.map(lambda body: body * Var("k")))
        | applications(["if"], applications(COMPARISONS, inner, inner), inner, inner)
    ),
    max_leaves=8,
)
statements = st.recursive(
    applications(COMPARISONS, numbers, numbers),
    lambda inner: (
        applications(["and", "or", "implies", "iff"], inner, inner)
        | applications(["not"], inner)
        | st.builds(
            lambda kind, domain, condition, body: Binder(kind, (("u", domain),), (condition,), body),
            st.sampled_from(["forall", "exists"]),
            st.sampled_from([REALS, INTEGERS]),
            applications(COMPARISONS, st.just(Var("u")), numbers),
            inner,
        )
    ),
    max_leaves=3,
)


@settings(max_examples=EXAMPLES)
@given(numbers | statements)
def test_a_term_printed_as_latex_is_read_back(term):
    assert parse(f"${latex(term)}$") == term


# Each is spelled with no token to spare: no spacing, and no braces or dots that could be left out.
SAME = {
    r"\frac{a+b}{cd} \ge \sqrt[4]{xy} - \binom{n+1}{2k}": (
        "(a + b)/(c*d) >= (x*y)^(1/4) - binomial(n + 1, 2*k)"
    ),
    r"\left( 1 - t \right)_+^2 \le e^{-2t}": "max(0, 1 - t)^2 <= e^(-2*t)",
    r"\log_2 \log n \sin^2 x \ne \ln 2x": "log2(log(n))*sin(x)^2 != log(2*x)",
    r"\lfloor x/2 \rfloor < \lceil |y| \rceil!": "floor(x/2) < factorial(ceil(abs(y)))",
    r"\forall x \in (0, 1] \exists y > x: \lnot y < 0": (
        "forall x where 0 < x <= 1: exists y where y > x: not y < 0"
    ),
    r"\forall x, y \ge 0, x + y \ge 1": "forall (x, y) where x >= 0, y >= 0: x + y >= 1",
    r"\forall n \ge 1: n! \ge 2": "forall n in N where n >= 1: factorial(n) >= 2",
    r"x^3 > 1 \text{for} x > 2": "forall x where x > 2: x^3 > 1",
    r"\forall k \in Z k^2 \equiv k \pmod 2": "forall k in Z: (k^2 - k) % 2 == 0",
    r"\sum_{i=1}^n a_i^2 \sum_{i=0}^{2m} b_{i+1} > 3": (
        "sum(a[i]^2 for i in 1..n)*sum(b[i + 1] for i in 0..2*m) > 3"
    ),
    r"\max_{1 \le i < n} a_i \le \prod_{j \in [n]} a_j": (
        "max(a[i] for i in 1..n - 1) <= prod(a[j] for j in 1..n)"
    ),
    r"\inf_{h > 0} a/h + bh + 1": "inf(h where h > 0: a/h + b*h) + 1",
    r"\int_0^\infty x e^{-x} dx - \lim_{y \to 1^-} 2y": (
        'integral(x*e^(-x) for x in 0..oo) - limit(y -> 2*y, 1, side="left")'
    ),
    r"\forall u \in R^2 \langle u, v \rangle \le \|u\|_1 + w^\top u": (
        "forall u in R^2: dot(u, v) <= norm(u, 1) + dot(w, u)"
    ),
    r"vc(\{x \mid ax^2 \ge b \land x < 3\})": "vc({x: a*x^2 >= b and x < 3})",
    r"vc(\{x \in \{\pm 1\}^3 : x_1 + x_2 > c\})": "vc({x in {-1, 1}^3: x[1] + x[2] > c})",
    r"convex(\begin{cases} 1 - t & t < 1 \\ 0 & t \ge 1 \end{cases})": "convex(1 - t if t < 1 else 0)",
    r"calibrated(\sum_{j \ne y} e^{f_j}, classes=3)": "calibrated(sum(e^f[j] for j != y), classes=3)",
}
AS_PASTED = {
    r"$$\displaystyle \frac12 + \frac ab \;\leq\; {n \choose k}. \tag{1}$$": "1/2 + a/b <= binomial(n, k)",
    r"$(1+x)^r \geq 1+rx$ for all $r \in \mathbb{N}$ and $x \ge -1$.": (
        "forall r in N, x in R where x >= -1: (1 + x)^r >= 1 + r*x"
    ),
    r"\ln(1+x) \le x \quad (x > -1)": "forall x where x > -1: log(1 + x) <= x",
    r"\forall x \in \mathbb{R}_{>0}\; \sqrt[3]{x} > 0": (
        "forall x where x > 0: (x^(1/3) if x >= 0 else -(-x)^(1/3)) > 0"
    ),
    r"vc({x: a \le x \le b})": "vc({x: a <= x <= b})",
    r"deviation(3, n=10^{4}, delta=\frac1{20})": "deviation(3, n=10^4, delta=1/20)",
    r"forall n in N: $2n \le 2^n$": "forall n in N: 2*n <= 2^n",
    r"growth(\{x : x \ge \theta\}, n) <= n^10": "growth({x: x >= theta}, n) <= n^10",
    r"delta(\ell(y, z) = [1 - yz]_+) \ge \varepsilon": "delta(max(0, 1 - t)) >= eps",
    r"delta(\mathbb{1}\{t \le 0\}, at=\tfrac{1}{2})": "delta(1 if t <= 0 else 0, at=1/2)",
    r"best_threshold(\frac{2TP}{2\mathrm{TP} + FN})": "best_threshold(2*TP/(2*TP + FN))",
    r"vc(\mathcal{H} = \{\mathbf{x} \mapsto \mathrm{sign}(w^T\mathbf{x}) : w \in R^2\})": (
        "vc({x in R^2: dot(w, x) >= 0})"
    ),
    r"\begin{aligned} a &\le b \\ &< c \\ d &> 0 \end{aligned}": "a <= b < c and d > 0",
    r"\begin{cases} 1 & x < 0 \\ 2 & x > 0 \end{cases} > 0": "(1 if x < 0 else 2 if x > 0 else 1/0) > 0",
    r"\int_0^1 \frac{dx}{1+x} + \frac{d}{dy} y^2": (
        "integral(1/(1 + x) for x in 0..1) + derivative(y -> y^2, y)"
    ),
    r"\hat{y} + w^* + x_{\max} > 1{,}000": "y_hat + w_star + x_max > 1000",
    r'size(load("C:\data$.csv"))': r'size(load("C:\data$.csv"))',
}


@pytest.mark.parametrize(("typed", "plain"), [*SAME.items(), *AS_PASTED.items()])
def test_latex_is_read_as_its_plain_spelling(typed, plain):
    assert reading(typed) == reading(plain)


@pytest.mark.parametrize("typed", SAME)
def test_no_token_is_dropped(typed):
    whole = reading(typed)
    for token in re.finditer(r"\\[A-Za-z]+|\\.|\S", typed):
        try:
            shorter = reading(f"{typed[: token.start()]} {typed[token.end() :]}")
        except InputError:
            continue
        assert shorter != whole, token


@pytest.mark.parametrize(
    ("typed", "at", "said"),
    [
        (r"\log n/2 > 1", "/", "inside"),
        (r"\log(1 + x)^2 > 1", "^", "inside"),
        (r"\sin^{-1} x > 0", r"\sin", "arcsin"),
        (r"e^{-x/2\sigma} > 0", r"\sigma", "brackets"),
        (r"2^10 \ge 1", "10", "{10}"),
        (r"2\frac{1}{2} > 0", r"\frac", r"\cdot"),
        (r"{a + b}^2 \ge 0", "a", "( and )"),
        (r"1 + f(x + y) \ge 0", "f", "formula"),
        (r"f^{-1}(y) \ge 0", "f", "formula"),
        (r"1 \le nlogn", "nlogn", "n l o g n"),
        (r"|a|b|c| \ge 0", "|c", r"\lvert"),
        (r"\sum_{i=1}^n a_i + b_i > 0", "b", "brackets"),
        (r"\sum_{j=1}^n a_j > 0, \quad a_j > 1", "j > 1", "range"),
        (r"\prod_{i=1}^n a_i / n > 0", r"\prod", "brackets"),
        (r"a + b \bmod 2 = 0", "b", r"(a + b)"),
        (r"\forall 0 \le p, q \le 1: p < 2", "q", "own bounds"),
        (r"\forall x \in \mathbb{R}_+: x > 0", r"\mathbb", r"_{>0}"),
        (r"a \le b, c \le d", ",", r"\land"),
        (r"vc(\{x : x > r, r > 0\})", "r > 0", "where"),
        (r"vc(\{x : x > a\}) = 1, \quad a > 0", ",", "where"),
        (r"\frac{dy}{dx} > 0", r"\frac", r"\frac{d}{dx}"),
        (r"\epsilon < \varepsilon", r"\var", "alike"),
        (r"a_1 + \dots + a_n > 0", r"\dots", r"\sum"),
        (r"\ln x e^{-x} < 1", "e", "inside"),
        (r"1 \le [x] + 2", "[", "floor"),
        (r"x_{(1)} \le x_1", "(", "sorted"),
        (r"\|v\|_1 \le \sqrt{d} \|v\|", "v", "v in R^d"),
        (r"\sum_{i=1}^n (x_i - \bar{x}) = 0", r"\bar", "mean"),
        (r"\forall A \in \mathbb{R}^{2 \times 2}: \|A\| \ge 0", r"\mathbb", "row"),
        (r"x \approx 1", r"\approx", "constant"),
        (r"x > 0 \text{ always}", " always", "mathit"),
        (r"x \le 1 % a remark", "%", r"\bmod"),
        (r"1 \le \myloss(t)", r"\myloss", "newcommand"),
        (r"1 < \frac{1}{1 + x", "{1 +", "Match"),
        (r"1 \le \exp(1, 2)", r"\exp", "argument"),
        (r"1 \le \|x\| + \operatorname{huber}(t)", "huber", "formula"),
        ("1 < $" + "{" * 200 + "x" + "}" * 200 + "$", "{" * 150 + "x", "limit"),
    ],
)
def test_what_print_leaves_open_is_refused_at_its_place(typed, at, said):
    with pytest.raises(InputError) as raised:
        reading(typed)
    assert typed[raised.value.place :].startswith(at) and said in str(raised.value)


WORDS = sorted({word for typed in (*SAME, *AS_PASTED) for word in re.findall(r"\\[A-Za-z]+|\\.|\S", typed)})


@settings(max_examples=2 * EXAMPLES)
@given(st.sampled_from([*SAME, *AS_PASTED]), st.data())
def test_damaged_latex_is_read_or_refused(typed, data):
    words = re.findall(r"\\[A-Za-z]+|\\.|.", typed)
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(words)))
        end = start + data.draw(st.integers(0, 4))
        words[start:end] = [f"{word} " for word in data.draw(st.lists(st.sampled_from(WORDS), max_size=2))]
    try:
        term = parse(text := "".join(words))
        read_typed(term)
    except InputError as error:
        assert error.place is None or 0 <= error.place <= len(text)
    else:
        assert parse(str(term)) == term


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("||x| - 2|y|| <= |x||y|", None),
        ("||x| - |y|| <= x|y| + 2|x|", "abs(abs(x) - abs(y)) <= x*abs(y) + 2*abs(x)"),
        ("2^3! + (n + 1)!n > 0 and n!= 3", "2^factorial(3) + factorial(n + 1)*n > 0 and n != 3"),
        ("n!! > 0", None),
        ("|2|x| - 1| > 0", None),
        ("n | m", None),
        ("[1 - t]_+^2 + (t)₊ > ⌊t⌋ - ⌈t⌉", "max(0, 1 - t)^2 + max(0, t) > floor(t) - ceil(t)"),
        ("1[t < 0] → t < 1", None),
        ("1[t < 0] > 0 → t < 1", "(1 if t < 0 else 0) > 0 implies t < 1"),
        ("convex(u → relu(u)) ⇒ vc([∅]) == 0", "convex(u -> max(0, u)) implies vc([{}]) == 0"),
        ("vc({x | |x| <= a})", "vc({x: abs(x) <= a})"),
        (
            "∀x ∈ ℝ²: ⟨u, x⟩ - 2vᵀx <= ‖x‖₁ + u·x",
            "forall x in R^2: dot(u, x) - 2*dot(v, x) <= norm(x, 1) + dot(u, x)",
        ),
        ("convex([1 - y f(x)]_+)", "convex(max(0, 1 - t))"),
        ("log10(x) < choose(4, 2)*sgn(x)", "log(x)/log(10) < binomial(4, 2)*sign(x)"),
    ],
)
def test_the_notation_of_the_board(typed, plain):
    if plain is None:
        with pytest.raises(InputError):
            reading(typed)
    else:
        assert reading(typed) == reading(plain)
