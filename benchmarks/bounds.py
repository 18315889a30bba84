"""Closed forms, least sample sizes and ERM, beside the scripts that a user would write for them.

    python benchmarks/bounds.py SHARED_FOLDER [--limit SECONDS]

Both sides are warm, and see each question once. Ours goes through `wb.ask`, and includes the proof. The
baselines prove nothing: SymPy's `summation` and `simplify`, a scan in floats, and a loop over all intervals.
One that reaches the limit is counted at the limit. The shared folder is not read.
"""

import argparse
import itertools
import math
import random
import signal
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import sympy
from sympy import binomial, factorial
from sympy.abc import p, x

import workbench as wb

Task = tuple[str, str, str, Callable[[], Any]]  # its kind, its name, our question, and the baseline
k, n = sympy.symbols("k n", integer=True, nonnegative=True)
SUMMANDS = (
    k**5,
    (3 * k + 1) * 2**k,
    k * x**k,
    k * factorial(k),
    1 / ((k + 1) * (k + 3)),
    k**2 * binomial(n, k),
    binomial(n, k) ** 2,
    binomial(n, k) / (k + 1),
    k * binomial(n, k) * p**k * (1 - p) ** (n - k),
)


def sums() -> Iterator[Task]:
    for summand in SUMMANDS:
        question = f"sum({summand} for k in 0..n)"
        yield "sum", question, question, lambda s=summand: sympy.simplify(sympy.summation(s, (k, 0, n)))


def scan(test: Callable[[int], bool]) -> Callable[[], int]:
    return lambda: next(filter(test, itertools.count(1)))


def searches() -> Iterator[Task]:
    for d, eps in ((5, 0.1), (10, 0.02), (50, 0.02)):

        def vapnik(m: int, d: int = d, eps: float = eps) -> bool:
            return math.sqrt(8 / m * (math.log(4 / 0.05) + d * math.log(2 * m))) <= eps

        def agnostic(m: int, d: int = d, eps: float = eps) -> bool:
            growth = sum(math.comb(m, i) for i in range(d + 1))
            return 4 * math.sqrt(2 * math.log(2 * growth) / m) + math.sqrt(2 * math.log(20) / m) <= eps

        question = f"least(m in N where m >= 1: sqrt(8/m*log(4*(2*m)^{d}/0.05)) <= {eps})"
        yield "least", f"least, d = {d}, eps = {eps}", question, scan(vapnik)
        question = f'sample_size({d}, eps={eps}, delta=0.05, bound="growth")'
        yield "sample_size", f"sample_size, d = {d}, eps = {eps}", question, scan(agnostic)


def fits() -> Iterator[Task]:
    chance = random.Random(0)
    for size in (30, 300, 3000):
        points = [chance.randrange(10**6) for _ in range(size)]
        labels = [int((3e5 < point < 7e5) != (chance.random() < 0.1)) for point in points]

        def every_interval(
            sample: tuple[tuple[int, int], ...] = tuple(zip(points, labels, strict=True)),
        ) -> int:
            ends = itertools.product((point for point, _ in sample), repeat=2)
            return min(sum(label != (a <= point <= b) for point, label in sample) for a, b in ends)

        yield (
            "erm",
            f"erm, intervals, {size} points",
            f"erm({{x: a <= x <= b}}, {points}, {labels})",
            every_interval,
        )


def stop(*_: object) -> None:
    raise TimeoutError


def seconds_of(work: Callable[[], Any], limit: float) -> float:
    signal.signal(signal.SIGALRM, stop)
    start = time.perf_counter()
    signal.setitimer(signal.ITIMER_REAL, limit)
    try:
        work()
    except TimeoutError:
        return limit
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared")
    parser.add_argument("--limit", type=float, default=10, help="seconds for one baseline")
    limit = parser.parse_args().limit
    for question in ("sum(k*binomial(n, k) for k in 0..n)", "least(m in N: 2^m > 9)", "erm(x > a, [1], [1])"):
        wb.ask(question)
    wb.ask("sample_size(1, eps=0.5, delta=0.5)")
    sympy.simplify(sympy.summation(k * binomial(n, k), (k, 0, n)))
    ratios: dict[str, list[float]] = {}
    print("| Question | Status | Ours (s) | Baseline (s) | Ratio |\n|---|---|---|---|---|")
    for kind, name, question, baseline in (*sums(), *searches(), *fits()):
        start = time.perf_counter()
        status = wb.ask(question).status
        ours, theirs = time.perf_counter() - start, seconds_of(baseline, limit)
        ratios.setdefault(kind, []).append(theirs / ours)
        at_least = "over " * (theirs == limit)
        print(
            f"| `{name}` | {status} | {ours:.3f} | {at_least}{theirs:.3f} | {at_least}{theirs / ours:.1f} |"
        )
    print(
        "\nMedian ratios:",
        ", ".join(f"{kind} {statistics.median(found):.1f}" for kind, found in ratios.items()),
    )


if __name__ == "__main__":
    main()
