"""The VC dimension of seven families, beside asking Z3 directly.

    python benchmarks/definable.py SHARED_FOLDER [--limit SECONDS]

Ours is a warm `wb.ask`, the median of five runs. Each run renames the variables, so that no cache helps it.
A baseline that reaches the limit is counted at the limit, which understates the ratio.
"""

import argparse
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import workbench as wb

RUNS = 5


def renamed(question: str, run: int) -> str:
    return re.sub(r"\b([a-z]\d?)\b", rf"\1_{run}", question)


def ours(question: str) -> tuple[float, str]:
    times, answers = [], set()
    for run in range(RUNS):
        start = time.perf_counter()
        result = wb.ask(renamed(question, run))
        times.append(time.perf_counter() - start)
        answers.add(str(result.value_term) if result.status == "exact" else result.status)
    return statistics.median(times), " or ".join(sorted(answers))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--limit", type=float, default=30, help="seconds for the baseline on one family")
    options = parser.parse_args()
    command = [sys.executable, options.shared / "baselines" / "direct_z3.py", str(options.limit)]
    baseline = subprocess.run(command, capture_output=True, text=True, check=True).stdout

    wb.ask("vc({t: p <= t <= p + 1 or t >= p + 2})")
    print("| Family | Z3 directly | Seconds | Workbench | Seconds | Ratio |\n|---|---|---|---|---|---|")
    ratios = []
    for line in baseline.splitlines():
        theirs, their_answer, question = line.split(maxsplit=2)
        seconds, answer = ours(question)
        if not answer.isdigit() or their_answer not in ("unknown", answer):
            sys.exit(f"{question}: Z3 says {their_answer}, and the workbench {answer}")
        ratios.append(float(theirs) / seconds)
        cells = (f"`{question[3:-1]}`", their_answer, theirs, answer, f"{seconds:.3f}", f"{ratios[-1]:,.0f}")
        print(f"| {' | '.join(cells)} |")
    print(
        f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):,.0f}; least: {min(ratios):,.0f}"
    )


if __name__ == "__main__":
    main()
