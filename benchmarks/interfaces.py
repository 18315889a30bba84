"""Every kind of query through each interface, beside the time that it takes to import SymPy and Z3.

python benchmarks/interfaces.py SHARED_FOLDER
"""

import argparse
import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from releases import FILES

import workbench as wb

COMMAND = (sys.executable, "-m", "workbench")
# A usual question, and one about ten times its size.
QUESTIONS = (
    ("vc(halfspaces(2))", "vc(halfspaces(20))"),
    ("growth(intervals(2), 6)", "growth(intervals(2), 60)"),
    (
        "labelings(halfspaces(2), [(i, i^2 % 97) for i in 1..8])",
        "labelings(halfspaces(2), [(i, i^2 % 97) for i in 1..80])",
    ),
    ("tree(balls(2), 6)", "tree(balls(2), 9)"),
    ("ldim({x in 1..9: a <= x <= b})", "ldim({x in 1..90: a <= x <= b})"),
    ('mistakes({x in 1..9: x < a}, "halving")', 'mistakes({x in 1..90: x < a}, "halving")'),
    ("forall n in N: sauer(n, 3) <= (n + 1)^3", "forall n in N: sauer(n, 30) <= (n + 1)^30"),
    (
        "forall x where x >= 0: exp(x) >= sum(x^k/factorial(k) for k in 0..2)",
        "forall x where x >= 0: exp(x) >= sum(x^k/factorial(k) for k in 0..20)",
    ),
    (
        'sample_size(5, eps=0.1, delta=0.01, bound="growth")',
        'sample_size(50, eps=0.01, delta=0.001, bound="growth")',
    ),
    ("delta(max(0, 2 - t, 3 - 4*t))", "delta(max(2*(1 - k/9)*(1 - t) - (1 - k/9)^2 for k in 0..29))"),
    (
        "calibrated(sum(max(0, 2 - f[y] + f[j]) for j != y), classes=3)",
        "calibrated(sum(max(0, 2 - f[y] + f[j]) for j != y), classes=30)",
    ),
)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def cold(*command: str, runs: int = 1) -> float:
    return statistics.median(
        seconds(partial(subprocess.run, command, capture_output=True)) for _ in range(runs)
    )


def ask(text: str) -> None:
    with contextlib.suppress(wb.InputError):
        wb.ask(text)


def row(question: str, chapter: Path) -> str:
    start = time.perf_counter()
    status = wb.ask(question).status
    warm = time.perf_counter() - start
    chapter.write_text(f"```workbench\nshow {question}\n```\n")
    commands = cold(*COMMAND, "ask", question), cold(*COMMAND, "check", str(chapter))
    return f"| `{question}` | {status} | {warm:.2f} | {commands[0]:.2f} | {commands[1]:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    shared = parser.parse_args().shared.resolve()
    imports = cold(sys.executable, "-c", "import sympy, z3", runs=7)
    helped = cold(*COMMAND, "--help", runs=7)
    first = cold(*COMMAND, "vc", "w1*x + w2*y + b >= 0", runs=7)
    print(f"import sympy, z3: {imports:.2f} s; cold vc: {first:.2f} s; --help: {helped:.2f} s")
    cases = [
        case["ask"]
        for name in FILES
        for case in tomllib.loads((shared / f"cases/{name}.toml").read_text())["case"]
    ]
    with contextlib.chdir(shared):
        times = [seconds(partial(ask, case)) for case in cases]
    print(f"{len(cases)} cases: median {statistics.median(times):.3f} s, slowest {max(times):.1f} s\n")
    print("| Question | Status | Python, warm | Command, cold | Claim file, cold |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for question in (question for pair in QUESTIONS for question in pair):
            print(row(question, Path(folder) / "chapter.md"), flush=True)


if __name__ == "__main__":
    main()
