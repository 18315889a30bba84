"""Shattered trees for half-planes and discs: the workbench beside a direct encoding in Z3.

python benchmarks/stability.py SHARED_FOLDER [--depth 10] [--limit SECONDS]
"""

import argparse
import runpy
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import workbench as wb

CLASSES = {
    "half-planes": "{(x, y): w1*x + w2*y + b >= 0}",
    "discs": "{(x, y): (x - a)^2 + (y - b)^2 <= r^2}",
}
REPEATS = 3


def timed(action: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    outcome = action(*arguments)
    return time.perf_counter() - start, outcome


def in_python(text: str, depth: int) -> None:
    result = wb.tree(text, depth)
    if not result or len(result.shows["tree"]["leaves"]) != 2**depth:
        sys.exit(f"no tree of depth {depth} was built for {text}")


def as_command(text: str, depth: int) -> None:
    subprocess.run(
        [sys.executable, "-m", "workbench", "tree", text, str(depth)], check=True, capture_output=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--depth", type=int, default=10)
    parser.add_argument("--limit", type=float, default=30, help="seconds for each run of the baseline")
    options = parser.parse_args()
    baseline = runpy.run_path(str(options.shared / "baselines" / "direct_z3.py"))
    wb.tree("{x: x >= a}", 1)  # start the worker, as the baseline has imported Z3

    print("| Tree | Direct Z3 | Python, first call | Command, with start-up | Speed-up in Python |")
    print("|---|---|---|---|---|")
    ratios = []
    for name, text in CLASSES.items():
        seconds, verdict = timed(baseline["tree"], *baseline["FAMILIES"][text], options.limit, options.depth)
        seconds, beyond = min(seconds, options.limit), "> " * (str(verdict) != "sat")
        ours = timed(in_python, text, options.depth)[0]
        command = statistics.median(timed(as_command, text, options.depth)[0] for _ in range(REPEATS))
        ratios.append(seconds / ours)
        print(
            f"| {name}, depth {options.depth} | {beyond}{seconds:.1f} s | {ours:.2f} s | {command:.2f} s "
            f"| {beyond}{ratios[-1]:.0f}x |"
        )
    print(f"\nEach tree is built and checked at least {min(ratios):.0f} times as fast as Z3 finds it.")


if __name__ == "__main__":
    main()
