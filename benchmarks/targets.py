"""How the cost of piecewise-linear calibration grows with the labels, the reports and the pieces of a loss.

python benchmarks/targets.py [--limit SECONDS]
"""

import argparse
import time

import workbench as wb


def grades(labels: int = 3, reports: int = 3, pieces: int = 2) -> str:
    """A convex distance from one score to the label, against that from the nearest of evenly spaced reports.

    The pieces past the first two are steeper, and start beyond the range of the labels.
    """
    step = f"{labels - 1}/{reports - 1}"
    steeper = (f"{k}*abs(f[0] - y) - {labels * k * (k - 1) // 2}" for k in range(2, pieces // 2 + 1))
    loss = f"max({', '.join(('abs(f[0] - y)', *steeper))})"
    target = f"[[abs(y - k*{step}) for y in 0..{labels - 1}] for k in 0..{reports - 1}]"
    rule = f"clip(floor(f[0]/({step}) + 1/2), 0, {reports - 1})"
    return f"{loss}, classes={labels}, dimension=1, target={target}, predict={rule}"


def abstaining(labels: int) -> str:
    """One score for each label, against the rest, and a report more."""
    loss = "hinge(f[y]) + sum(hinge(-f[j]) for j != y)"
    rows = f"[[(1/2 if k == {labels} else 0 if k == y else 1) for y in 0..{labels - 1}] for k in 0..{labels}]"
    return (
        f"{loss}, classes={labels}, target={rows}, predict=(argmax(f) if max(f[j] for j) > 0 else {labels})"
    )


FAMILIES = {
    "labels and reports, one score": {size: grades(size, size) for size in (3, 5, 8)},
    "labels, with 2 reports": {size: grades(size, 2) for size in (3, 5, 8)},
    "reports, with 3 labels": {size: grades(reports=size) for size in (5, 9)},
    "pieces, with 3 labels": {size: grades(pieces=size) for size in (4, 16)},
    "labels and scores, abstaining": {size: abstaining(size) for size in (2, 3, 4, 5)},
}


def timed(question: str, limit: float) -> str:
    start = time.perf_counter()
    status = wb.ask(question, timeout=limit).status
    return f"{time.perf_counter() - start:.2f} s" if status != "unknown" else "no answer"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=float, default=30)
    limit = parser.parse_args().limit
    timed("delta(hinge(t), target=[[0, 2], [1, 0]])", limit)  # to warm the worker
    print("| What grows | Size | calibrated | delta |\n|---|---|---|---|")
    for name, family in FAMILIES.items():
        for size, arguments in family.items():
            times = (timed(f"{query}({arguments})", limit) for query in ("calibrated", "delta"))
            print(f"| {name} | {size} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
