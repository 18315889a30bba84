"""Series, integrals, limits, optima and expectations, beside plain SymPy. Our time includes the proof.

Usage: python benchmarks/calculus.py [--limit SECONDS]

Each question runs in a fork of one warm process, so that neither side meets its own caches. Times are CPU seconds.
"""

import argparse
import multiprocessing
import statistics
import time
from collections.abc import Callable
from multiprocessing.connection import Connection

import sympy as sp
from sympy import Rational, cos, exp, factorial, log, oo, pi, sin, sqrt, stats

from workbench.backends.symbolic import to_sympy
from workbench.queries.answering import answer

x, s = sp.symbols("x s", real=True)
a, b, h = sp.symbols("a b h", positive=True)
k, n = sp.symbols("k n", integer=True, nonnegative=True)
POSITIVE, UNDEFINED = "assuming=a > 0 and b > 0", sp.nan
POINTS = (
    {a: Rational(1, 3), b: 2, s: Rational(-1, 2), n: 3},
    {a: 3, b: Rational(1, 2), s: 0, n: 0},
    {a: 1, b: 1, s: 2, n: 1},
)


def lowest(term: sp.Expr, variable: sp.Symbol, low: sp.Expr = -oo, high: sp.Expr = oo) -> sp.Expr:
    return sp.minimum(term, variable, sp.Interval(low, high, left_open=low == 0))


# The question, what one would type in SymPy, and the true value.
# fmt: off
# ruff: noqa: E501
CASES: tuple[tuple[str, Callable[[], sp.Expr], sp.Expr], ...] = (
    ("sum(k/2^k for k in 1..oo)", lambda: sp.summation(k / 2**k, (k, 1, oo)), 2),
    ("sum(1/k^4 for k in 1..oo)", lambda: sp.summation(1 / k**4, (k, 1, oo)), pi**4 / 90),
    ("sum((-1)^(k + 1)/k for k in 1..oo)", lambda: sp.summation((-1) ** (k + 1) / k, (k, 1, oo)), log(2)),
    ("sum(1/(k*(k + 2)) for k in 1..oo)", lambda: sp.summation(1 / (k * (k + 2)), (k, 1, oo)), Rational(3, 4)),
    ("sum(k^2*s^k/factorial(k) for k in 0..oo)", lambda: sp.summation(k**2 * s**k / factorial(k), (k, 0, oo)), s * (s + 1) * exp(s)),
    ("sum(a^k for k in 0..oo, assuming=a > 0)", lambda: sp.summation(a**k, (k, 0, oo)), sp.Piecewise((1 / (1 - a), a < 1), (oo, True))),
    ("sum(1/(k*log(k)) for k in 2..oo)", lambda: sp.summation(1 / (k * log(k)), (k, 2, oo)), oo),
    ("sum((-1)^k for k in 0..oo)", lambda: sp.summation((-1) ** k, (k, 0, oo)), UNDEFINED),
    ("prod(1 - 1/k^2 for k in 2..oo)", lambda: sp.product(1 - 1 / k**2, (k, 2, oo)), Rational(1, 2)),
    ("integral(exp(s*x - x^2/2) for x in -oo..oo)", lambda: sp.integrate(exp(s * x - x**2 / 2), (x, -oo, oo)), sqrt(2 * pi) * exp(s**2 / 2)),
    ("integral(sqrt(log(1/x)) for x in 0..1)", lambda: sp.integrate(sqrt(log(1 / h)), (h, 0, 1)), sqrt(pi) / 2),
    ("integral(x^(-a) for x in 0..1, assuming=a > 0)", lambda: sp.integrate(h**-a, (h, 0, 1)), sp.Piecewise((1 / (1 - a), a < 1), (oo, True))),
    ("integral(1/sqrt(x*(1 - x)) for x in 0..1)", lambda: sp.integrate(1 / sqrt(x * (1 - x)), (x, 0, 1)), pi),
    ("integral(1/x for x in -1..2)", lambda: sp.integrate(1 / x, (x, -1, 2)), UNDEFINED),
    ("integral(1/(2 + cos(x)) for x in 0..2*pi)", lambda: sp.integrate(1 / (2 + cos(x)), (x, 0, 2 * pi)), 2 * pi / sqrt(3)),
    (f"integral(x^(a - 1)*exp(-b*x) for x in 0..oo, {POSITIVE})", lambda: sp.integrate(h ** (a - 1) * exp(-b * h), (h, 0, oo)), sp.gamma(a) / b**a),
    ("integral(min(1, a*exp(-x)) for x in 0..oo, assuming=a > 0)", lambda: sp.integrate(sp.Min(1, a * exp(-x)), (x, 0, oo)), sp.Piecewise((a, a < 1), (1 + log(a), True))),
    ("limit(x -> (1 - 1/x)^x, oo)", lambda: sp.limit((1 - 1 / x) ** x, x, oo), exp(-1)),
    ("limit(x -> (1 + s/x)^x, oo)", lambda: sp.limit((1 + s / x) ** x, x, oo), exp(s)),
    ("limit(x -> (exp(x) - 1 - x)/x^2, 0)", lambda: sp.limit((exp(x) - 1 - x) / x**2, x, 0, "+-"), Rational(1, 2)),
    ("limit(x -> x*sin(x), oo)", lambda: sp.limit(x * sin(x), x, oo), UNDEFINED),
    ("limit(x -> 1/(1 + exp(-s*x)), oo)", lambda: sp.limit(1 / (1 + exp(-s * x)), x, oo), (1 + sp.sign(s)) / 2),
    (f"limit(x -> ((a^x + b^x)/2)^(1/x), 0, {POSITIVE})", lambda: sp.limit(((a**x + b**x) / 2) ** (1 / x), x, 0, "+-"), sqrt(a * b)),
    ("derivative(x -> max(0, 1 - x), 1)", lambda: sp.Max(0, 1 - x).diff(x).subs(x, 1), UNDEFINED),
    (f"inf(h where h > 0: a/h + b*h, {POSITIVE})", lambda: lowest(a / h + b * h, h, 0), 2 * sqrt(a * b)),
    (f"inf(h where 0 < h <= 1: a/h + b*h, {POSITIVE})", lambda: lowest(a / h + b * h, h, 0, 1), sp.Piecewise((2 * sqrt(a * b), a <= b), (a + b, True))),
    ("inf(x: log(1 + exp(-x)))", lambda: lowest(log(1 + exp(-x)), x), 0),
    ("inf(x: exp(x) - a*x, assuming=a > 0)", lambda: lowest(exp(x) - a * x, x), a - a * log(a)),
    ("E(X^2 for X in Normal(1, 2))", lambda: stats.E(stats.Normal("X", 1, 2) ** 2), 5),
    ("E(exp(s*X) for X in Poisson(a))", lambda: stats.E(exp(s * stats.Poisson("X", a))), exp(a * (exp(s) - 1))),
    ("E(exp(s*X) for X in Uniform(-1, 1))", lambda: stats.E(exp(s * stats.Uniform("X", -1, 1))), sp.Piecewise((1, sp.Eq(s, 0)), (sp.sinh(s) / s, True))),
    ("E(X^2 for X in Binomial(n, 1/2))", lambda: stats.E(stats.Binomial("X", n, Rational(1, 2)) ** 2).doit(), n * (n + 1) / 4),
)


# fmt: on


def ours(question: str) -> sp.Expr | None:
    *_, result = answer(question, [question])
    if result.status == "undefined":
        return UNDEFINED
    return result.value_term and to_sympy(result.value_term, {each.name: each for each in (a, b, s, n)})


def judged(found: sp.Expr | None, truth: sp.Expr) -> str:
    if found is None or sp.sympify(found).has(sp.Sum, sp.Product, sp.Integral, sp.Limit):
        return "no answer"
    if truth is UNDEFINED:
        return "right" if found is sp.nan or found.has(sp.AccumBounds) else "wrong"
    pairs = ([sp.N(sp.sympify(term).subs(point)) for term in (found, truth)] for point in POINTS)
    is_right = all(u == v or ((u - v).is_finite and abs(u - v) < 1e-9) for u, v in pairs)
    return "right" if is_right else "wrong"


def _run(work: Callable[[], sp.Expr | None], truth: sp.Expr, results: Connection) -> None:
    start = time.process_time()
    try:
        found = work()
    except Exception:  # SymPy gives up in many ways
        found = None
    seconds = time.process_time() - start
    results.send((judged(found, truth), seconds))


def timed(work: Callable[[], sp.Expr | None], truth: sp.Expr, limit: float) -> tuple[str, float]:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=_run, args=(work, truth, sender))
    process.start()
    outcome = receiver.recv() if receiver.poll(limit) else ("no answer", limit)
    process.kill()
    process.join()
    return outcome


def warm_up() -> None:
    for question in (
        "sum(1/(k*3^k) for k in 1..oo)",
        "integral(1/(4 + x^2) for x in 0..c)",
        "sup(x: c*x - x^2)",
    ):
        ours(question)
    ours("E(X for X in Binomial(n, p))")
    sp.summation(1 / (k * 3**k), (k, 1, oo)), sp.integrate(1 / (4 + x**2), (x, 0, a)), lowest(x**2 - x, x)
    sp.limit(sin(2 * x) / x, x, 0), stats.E(stats.Uniform("Y", 0, 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", help="not read: the cases stand in this file")
    parser.add_argument("--limit", type=float, default=10, help="seconds for each side on each case")
    limit = parser.parse_args().limit
    warm_up()
    print("| Question | Workbench | ms | SymPy | ms |\n|---|---|---|---|---|")
    rows = []
    for question, baseline, truth in CASES:
        rows.append([timed(work, truth, limit) for work in (lambda q=question: ours(q), baseline)])
        cells = " | ".join(f"{outcome} | {1000 * spent:.0f}" for outcome, spent in rows[-1])
        print(f"| `{question}` | {cells} |", flush=True)
    for name, side in zip(("\nWorkbench", "SymPy"), zip(*rows, strict=True), strict=True):
        outcomes = [outcome for outcome, _ in side]
        print(f"{name}: {outcomes.count('right')} of {len(CASES)} right, {outcomes.count('wrong')} wrong.")
    both = [(mine[1], other[1]) for mine, other in rows if mine[0] == other[0] == "right"]
    total = sum(mine for mine, _ in both) / sum(other for _, other in both)
    median = statistics.median(mine / other for mine, other in both)
    print(
        f"On the {len(both)} that both settle, we take {total:.1f} times as long in all; the median is {median:.1f}."
    )


if __name__ == "__main__":
    main()
