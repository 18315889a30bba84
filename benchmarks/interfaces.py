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

from scaling import timed

COMMAND = (sys.executable, "-m", "workbench")
# A question, its usual size, and one about ten times as large.
QUESTIONS = (
    ("vc(halfspaces(#))", 2, 20),
    ("growth(intervals(2), #)", 6, 60),
    ("labelings(halfspaces(2), [(i, i^2 % 97) for i in 1..#])", 8, 80),
    ("tree(balls(2), #)", 6, 9),
    ("ldim({x in 1..#: a <= x <= b})", 9, 90),
    ('mistakes({x in 1..#: x < a}, "halving")', 9, 90),
    ("forall n in N: sauer(n, #) <= (n + 1)^#", 3, 30),
    ("forall x where x >= 0: exp(x) >= sum(x^k/factorial(k) for k in 0..#)", 2, 20),
    ('sample_size(#, eps=1/(2*#), delta=0.01, bound="growth")', 5, 50),
    ("delta(max(2*(1 - k/9)*(1 - t) - (1 - k/9)^2 for k in 0..#))", 2, 29),
    ("calibrated(sum(max(0, 2 - f[y] + f[j]) for j != y), classes=#)", 3, 30),
    ("pdim({x -> sum(a[i]*x^i for i in 0..#)})", 2, 20),
    ("natarajan({x in 1..# -> (a*x + b) % 5 where (a, b) in 0..#})", 4, 40),
    ("ds_dim({x in 1..# -> floor(x/a) % 3 where a in 1..#})", 6, 60),
    ("fat({x -> c where 0 <= c <= #}, 1/2)", 1, 10),
    ("teaching({x in 1..#: a <= x <= b where (a, b) in 1..#})", 6, 60),
    ("rtd({x in 1..#: a <= x <= b where (a, b) in 1..#})", 6, 60),
    ("star({x in 1..#: a <= x <= a + 2 where a in 1..#})", 6, 60),
    ("rademacher({x: x >= a}, [i for i in 1..#])", 4, 40),
    ("covering({x in 1..#: x < a where a in 1..#}, 2)", 9, 90),
    ("packing({x in 1..#: x < a where a in 1..#}, 2)", 9, 90),
    ("vc_density(intervals(#))", 1, 10),
    ("vc({x in R^(#*d): dot(w, x) >= b})", 2, 20),
    ("sum(k^#/2^k for k in 1..oo)", 1, 10),
    ("integral(x^#*exp(-x^2) for x in 0..oo)", 2, 20),
    ("limit(x -> (exp(x) - sum(x^k/factorial(k) for k in 0..# - 1))/x^#, 0)", 2, 20),
    ("E(X^# for X in Binomial(n, p), assuming=0 < p < 1)", 1, 10),
    ("P(X >= #/2 for X in Binomial(#, 1/3))", 20, 200),
    ("inf(h where h > 0: a/h^# + b*h, assuming=a > 0 and b > 0)", 1, 10),
    ("minimiser((1 - t)^(2*#))", 1, 10),
    ("strictly_proper(sum(q[j]^2 for j) - 2*q[y], classes=#)", 3, 30),
    ("calibrated(log(sum(exp(f[j]) for j)) - f[y], classes=#, top=2)", 3, 30),
)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def cold(*command: str, runs: int = 1) -> float:
    return statistics.median(
        seconds(partial(subprocess.run, command, capture_output=True)) for _ in range(runs)
    )


def row(question: str, chapter: Path) -> str:
    status, warm = timed(question)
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
    files = sorted(shared.glob("cases/*.toml"))
    cases = [case["ask"] for file in files for case in tomllib.loads(file.read_text())["case"]]
    with contextlib.chdir(shared):
        times = [taken for status, taken in map(timed, cases) if status != "unknown"]
    quick = sum(taken < 2 for taken in times) / len(times)
    print(f"{len(times)} of {len(cases)} cases are settled: {quick:.1%} in under 2 s,", end=" ")
    print(f"median {statistics.median(times):.3f} s, slowest {max(times):.1f} s\n")
    print("| Question | Status | Python, warm | Command, cold | Claim file, cold |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for question in (text.replace("#", str(size)) for text, *sizes in QUESTIONS for size in sizes):
            print(row(question, Path(folder) / "chapter.md"), flush=True)


if __name__ == "__main__":
    main()
