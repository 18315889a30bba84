"""The cost of `calibrated` from 3 to 30 classes, beside its definition put directly to Z3.

python benchmarks/multiclass.py [SHARED_FOLDER] [--limit SECONDS]
"""

import argparse
import functools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import z3

import workbench as wb

CLASSES = (3, 5, 8, 12, 20, 30)
CRAMMER_SINGER = "max(0, 1 - f[y] + max(f[j] for j != y))"
# A loss, its options, and whether it is calibrated.
LOSSES = {
    "Crammer-Singer": (CRAMMER_SINGER, "", False),
    "Crammer-Singer, with a majority": (CRAMMER_SINGER, ", assuming=max(p[j] for j) > 1/2", True),
    "Weston-Watkins": ("sum(max(0, 1 - f[y] + f[j]) for j != y)", "", False),
    "one against all": ("max(0, 1 - f[y]) + sum(max(0, 1 + f[j]) for j != y)", "", False),
    "Lee-Lin-Wahba": ("sum(max(0, 1 + f[j]) for j != y)", ", subject_to=sum(f[j] for j) == 0", True),
    "cross-entropy": ("log(sum(exp(f[j]) for j)) - f[y]", "", True),
}


def greatest(*terms: Any) -> Any:
    return functools.reduce(lambda a, b: z3.If(a >= b, a, b), terms)


# Each takes the label's score and the others. Z3 has no exp, so cross-entropy has no baseline.
IN_Z3: dict[str, Callable[[Any, list[Any]], Any]] = {
    "Crammer-Singer": lambda own, others: greatest(0, 1 - own + greatest(*others)),
    "Weston-Watkins": lambda own, others: z3.Sum([greatest(0, 1 - own + f) for f in others]),
    "one against all": lambda own, others: (
        greatest(0, 1 - own) + z3.Sum([greatest(0, 1 + f) for f in others])
    ),
    "Lee-Lin-Wahba": lambda own, others: z3.Sum([greatest(0, 1 + f) for f in others]),
}


def directly(name: str, classes: int, limit: float) -> bool:
    """Whether Z3 decides in time if some optimal scores predict a worse class."""
    p, f, g = (z3.RealVector(letter, classes) for letter in "pfg")
    loss = IN_Z3[name.split(",")[0]]

    def risk(scores: list[Any]) -> Any:
        return z3.Sum([p[y] * loss(scores[y], scores[:y] + scores[y + 1 :]) for y in range(classes)])

    def allowed(scores: list[Any]) -> Any:
        return z3.Sum(scores) == 0 if "subject_to" in LOSSES[name][1] else z3.BoolVal(True)

    solver = z3.Solver()
    solver.set("timeout", int(1000 * limit))
    solver.add(*(entry >= 0 for entry in p), z3.Sum(p) == 1, p[0] > p[1], *(f[1] >= score for score in f))
    solver.add(allowed(f), z3.ForAll(g, z3.Implies(allowed(g), risk(g) >= risk(f))))
    if "assuming" in LOSSES[name][1]:
        solver.add(2 * p[0] > 1)
    return solver.check() != z3.unknown


def timed(action: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    outcome = action(*arguments, **options)
    return time.perf_counter() - start, outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", help="not needed here")
    parser.add_argument("--limit", type=float, default=10, help="seconds for each run of the baseline")
    limit = parser.parse_args().limit
    wb.ask(f"calibrated({CRAMMER_SINGER}, classes=4)")  # start the worker, as the baseline has imported Z3

    sizes = " | ".join(f"{classes} classes" for classes in CLASSES)
    print(f"| Loss | {sizes} | Command, 3 classes | Direct Z3, 3 classes | Direct Z3, 8 classes |")
    print("|---" * (len(CLASSES) + 4) + "|")
    slowest, ratios, undecided = 0.0, [], 0
    for name, (loss, options, expected) in LOSSES.items():
        ours = {}
        for classes in CLASSES:
            ours[classes], result = timed(wb.ask, f"calibrated({loss}, classes={classes}{options})")
            if bool(result) != expected:
                sys.exit(f"the answer for {name} at {classes} classes is wrong")
        command = [sys.executable, "-m", "workbench", "ask", f"calibrated({loss}, classes=3{options})"]
        cold = timed(subprocess.run, command, capture_output=True)[0]
        cells = [f"{seconds:.2f} s" for seconds in (*ours.values(), cold)]
        for classes in (3, 8):
            if name.split(",")[0] not in IN_Z3:
                cells.append("no encoding")
                continue
            seconds, decided = timed(directly, name, classes, limit)
            cells.append(f"{seconds:.2f} s" if decided else f"unknown after {min(seconds, limit):.1f} s")
            ratios.append(min(seconds, limit) / ours[classes])
            undecided += not decided
        slowest = max(slowest, *ours.values())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print(
        f"\nThe slowest answer takes {slowest:.2f} s. Z3 leaves {undecided} of {len(ratios)} open; "
        f"counting those at the time spent, the median speed-up is {statistics.median(ratios):.0f}x "
        f"and the least {min(ratios):.1f}x."
    )


if __name__ == "__main__":
    main()
