"""Inequalities, beside what a user would otherwise run: SymPy's minimum, or its solver of inequalities.

Usage: python benchmarks/analysis.py SHARED_FOLDER [--limit SECONDS]
"""

import argparse
import multiprocessing
import statistics
import time
from multiprocessing.connection import Connection

import sympy
from sympy.calculus.util import minimum

import workbench as wb
from workbench.backends.symbolic import to_sympy
from workbench.reading.parser import parse

# A gap that is claimed to be at least 0 for x in a closed interval, and whether it is.
CASES = (
    ("exp(x) - 1 - x", "-oo", "oo", True),
    ("exp(x^2/2) - cosh(x)", "-oo", "oo", True),
    ("exp(0.4999*x^2) - cosh(x)", "-oo", "oo", False),
    ("log(1 + x) - 2*x/(2 + x)", "0", "oo", True),
    ("(1 + x)*log(1 + x) - x - x^2/(2 + 2*x/3)", "0", "oo", True),
    ("(1 + x)*log(1 + x) - x - x^2/3", "0", "oo", False),
    ("1 - x - exp(-2*x)", "0", "1/2", True),
    ("1 + x + x^2 - exp(x)", "-oo", "1.8", False),
    ("x + exp(x^2) - exp(x)", "-oo", "oo", True),
    ("exp(-x^2) - erfc(x)", "0", "oo", True),
    ("sin(x) - x + x^3/6", "0", "oo", True),
    ("x^2/2 - log(cosh(x))", "-oo", "oo", True),
    ("(x - 1)/sqrt(x) - log(x)", "1", "oo", True),
    ("x^2 + 1 - 2*exp(-1e24*(x - 0.3712)^2)", "-oo", "oo", False),
    ("x^2 + 2 - exp(x/1e12)", "1", "oo", False),
    ("x^8 - 3*x^5 + x^2 - x + 9", "-oo", "oo", True),
)


def by_sympy(gap: str, low: str, high: str, results: Connection) -> None:
    x = sympy.Symbol("x", real=True)
    function, *ends = (to_sympy(parse(text), {"x": x}) for text in (gap, low, high))
    domain, start = sympy.Interval(*ends), time.perf_counter()
    verdict = None
    for attempt in (
        lambda: minimum(function, x, domain) >= 0,
        lambda: sympy.solveset(function < 0, x, domain).is_empty,
    ):
        try:
            verdict = {sympy.true: True, sympy.false: False}.get(attempt())
        except (NotImplementedError, TypeError, ValueError, ArithmeticError):
            continue
        if verdict is not None:
            break
    results.send((verdict, time.perf_counter() - start))


def baseline(gap: str, low: str, high: str, limit: float) -> tuple[bool | None, float]:
    """In a process of its own, since SymPy cannot be interrupted."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=by_sympy, args=(gap, low, high, sender))
    process.start()
    outcome = receiver.recv() if receiver.poll(limit) else (None, limit)
    process.kill()
    process.join()
    return outcome


def mark(verdict: bool | None, truth: bool) -> str:
    return "no answer" if verdict is None else "right" if verdict == truth else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", help="not read: the cases stand in this file")
    parser.add_argument("--limit", type=float, default=10, help="seconds for SymPy on each case")
    limit = parser.parse_args().limit
    # Both sides start warm.
    wb.ask("forall x where x > 0: atan(x) > x - x^3")
    minimum(sympy.exp(y := sympy.Symbol("y", real=True)) - 2 * y, y)
    print("| Claimed to be at least 0 | On | Workbench | ms | SymPy | ms |\n|---|---|---|---|---|---|")
    rows = []
    for gap, low, high, truth in CASES:
        bounds = [f"x >= {low}"] * (low != "-oo") + [f"x <= {high}"] * (high != "oo")
        start = time.perf_counter()
        status = wb.ask(f"forall x{' where ' * bool(bounds)}{', '.join(bounds)}: {gap} >= 0").status
        ours = mark({"proved": True, "refuted": False}.get(status), truth), time.perf_counter() - start
        verdict, seconds = baseline(gap, low, high, limit)
        rows.append((ours, (mark(verdict, truth), seconds)))
        cells = " | ".join(f"{outcome} | {1000 * spent:.0f}" for outcome, spent in rows[-1])
        print(f"| `{gap}` | [{low}, {high}] | {cells} |", flush=True)
    for name, side in zip(("\nWorkbench", "SymPy"), zip(*rows, strict=True), strict=True):
        outcomes, median = [outcome for outcome, _ in side], statistics.median(spent for _, spent in side)
        right, wrong = outcomes.count("right"), outcomes.count("wrong")
        print(f"{name}: {right} of {len(CASES)} right, {wrong} wrong; median {1000 * median:.0f} ms.")


if __name__ == "__main__":
    main()
