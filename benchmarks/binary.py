"""The binary-loss cases: how many are solved, and how a proved delta compares with one `sympy.minimum`.

    python benchmarks/binary.py SHARED_FOLDER

Each case is asked once in a warm worker, and its answer is judged off the clock. The deltas come first, so
that no other query has proved their lemmas.
"""

import argparse
import collections
import importlib
import statistics
import sys
import time
import tomllib
from pathlib import Path
from typing import Any

import sympy

import workbench

WARM_UP = ("delta(max(0, 5 - 7*t)^2)", "delta(3*log(1 + exp(-5*t)))", "psi(min(2, max(0, 7 - t)), cost=2/7)")
REPEATS = 7


def sympy_seconds() -> float:
    """The warm median for the least logistic risk at the single value eta = 3/10."""
    t, eta = sympy.Symbol("t", real=True), sympy.Rational(3, 10)
    risk = eta * sympy.log(1 + sympy.exp(-t)) + (1 - eta) * sympy.log(1 + sympy.exp(t))
    seconds = []
    for _ in range(1 + REPEATS):
        start = time.perf_counter()
        sympy.minimum(risk, t)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def asked(question: str, timeout: float) -> dict[str, Any]:
    try:
        return workbench.ask(question, timeout=timeout).to_dict()
    except workbench.InputError as error:
        return {"status": "error", "reason": str(error)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds cases/ and run_cases.py")
    parser.add_argument("--timeout", type=float, default=30, help="seconds for one case")
    options = parser.parse_args()
    sys.path.insert(0, str(options.shared))
    runner = importlib.import_module("run_cases")
    cases = tomllib.loads((options.shared / "cases" / "binary.toml").read_text(encoding="utf-8"))["case"]

    for question in WARM_UP:
        workbench.ask(question)
    outcomes = collections.defaultdict[str, list[tuple[bool, float]]](list)
    proved_deltas = []
    for case in sorted(cases, key=lambda case: not case["ask"].startswith("delta(")):
        start = time.perf_counter()
        said = asked(case["ask"], options.timeout)
        seconds, query = time.perf_counter() - start, case["ask"].partition("(")[0]
        verdict = runner.judge(case, said)
        outcomes[query].append((verdict == "right", seconds))
        if query == "delta" and verdict == "right" and said["status"] == "exact":
            proved_deltas.append(seconds)

    print("| Query | Solved | Median, ms | Slowest, ms |\n|---|---|---|---|")
    for query, found in outcomes.items():
        solved, times = sum(right for right, _ in found), [1000 * seconds for _, seconds in found]
        print(f"| `{query}` | {solved} of {len(found)} | {statistics.median(times):.0f} | {max(times):.0f} |")
    solved = sum(right for found in outcomes.values() for right, _ in found)
    print(
        f"\nSolved {solved} of {len(cases)}. The median proved delta takes "
        f"{1000 * statistics.median(proved_deltas):.0f} ms; sympy.minimum takes "
        f"{1000 * sympy_seconds():.0f} ms for the logistic risk at eta = 3/10."
    )


if __name__ == "__main__":
    main()
