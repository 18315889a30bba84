"""This checkout beside an earlier one: answers lost, time taken, and the closed forms that SymPy proposed.

python benchmarks/releases.py SHARED_FOLDER EARLIER_CHECKOUT
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
import tomllib
from collections import Counter
from pathlib import Path

FILES = ("first", "definable", "finite", "stability", "bounds", "binary", "multiclass")
WARMING = (
    "vc(halfspaces(1))",
    "delta(exp(-2*t))",
    "vc({x in 1..400: a <= x <= b})",
    "ldim({x in 1..400: x < a})",
)
Measured = dict[
    str, tuple[str, float, str]
]  # a question's status, its seconds, and who proposed its closed form


def proposer(result: object) -> str:
    """Only a value with a variable in it is a closed form. A condition on parameters is none."""
    value = getattr(result, "value_term", None)
    if value is None or not value.free or " exactly when " in str(result).partition("\n")[0]:
        return ""
    steps, seen = list(getattr(result, "steps", ())), set()
    for step in steps:  # the list grows as it is read
        if step.shows.get("proposed_by") == "sympy":
            return "SymPy"
        steps += [premise for premise in step.premises if premise not in seen]
        seen.update(step.premises)
    return "another method"


def measure(questions: list[str]) -> Measured:
    """In whichever workbench the path gives. Each question is asked once, of a warm worker."""
    import workbench

    found: Measured = {}
    for question in (*WARMING, *questions):
        start = time.perf_counter()
        try:
            result = workbench.ask(question)
            found[question] = result.status, time.perf_counter() - start, proposer(result)
        except workbench.InputError:
            found[question] = "error", time.perf_counter() - start, ""
    return {question: found[question] for question in questions}


def measured_in(checkout: Path, shared: Path, questions: list[str]) -> Measured:
    command, path = (
        [sys.executable, str(Path(__file__).resolve()), "--measure"],
        {"PYTHONPATH": str(checkout)},
    )
    asked = json.dumps(questions).encode()
    return json.loads(subprocess.check_output(command, input=asked, cwd=shared, env=os.environ | path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("earlier", type=Path)
    options = parser.parse_args()
    cases = {
        name: [
            case["ask"] for case in tomllib.loads((options.shared / f"cases/{name}.toml").read_text())["case"]
        ]
        for name in FILES
    }
    questions = list(dict.fromkeys(question for some in cases.values() for question in some))
    checkouts = options.earlier.resolve(), Path(__file__).resolve().parents[1]
    before, now = (measured_in(checkout, options.shared, questions) for checkout in checkouts)
    print("| Cases | Count | Same status | Median before, ms | Median now, ms | Ratio, geometric mean |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, some in (cases | {"all": questions}).items():
        medians = (f"{1000 * statistics.median(run[each][1] for each in some):.0f}" for run in (before, now))
        ratio = statistics.geometric_mean(now[each][1] / before[each][1] for each in some)
        kept = sum(now[each][0] == before[each][0] for each in some)
        print(f"| {name} | {len(some)} | {kept} | {' | '.join(medians)} | {ratio:.2f} |")
    proposers = Counter(now[each][2] for each in questions if now[each][2])
    print(f"\nSymPy proposed {proposers['SymPy']} of {proposers.total()} closed forms.\n")
    slowest = sorted(questions, key=lambda each: before[each][1] - now[each][1])[:15]
    for each in dict.fromkeys([*(each for each in questions if now[each][0] != before[each][0]), *slowest]):
        print(*(f"{run[each][0]} in {run[each][1]:.2f} s," for run in (before, now)), each[:120])


if __name__ == "__main__":
    print(json.dumps(measure(json.load(sys.stdin)))) if sys.argv[1:] == ["--measure"] else main()
