"""Whether cost follows the job: five questions at two sizes, a long refusal, and the memory of a worker.

python benchmarks/scaling.py [--queries 2000]

Each row has a fresh worker, warmed by a tiny question of its kind. Memory is read from /proc, on Linux.
"""

import argparse
import contextlib
import math
import random
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import workbench as wb
from workbench.backends import worker


def noisy_half_plane(points: int) -> str:
    chance = random.Random(points)
    sample = [(chance.randrange(-1000, 1000), chance.randrange(-1000, 1000)) for _ in range(points)]
    labels = [int((x + 2 * y > 100) != (chance.random() < 0.1)) for x, y in sample]
    return f"erm(halfspaces(2), {sample}, {labels})"


def intervals(points: int) -> str:
    return f"labelings({{x: a <= x <= b}}, [i for i in 1..{points}])"


def squares(terms: int) -> str:
    return " + ".join(f"(x{i} - x{i + 1})^2" for i in range(terms)) + " >= 0"


def polygon(pieces: int) -> str:
    """Tangents of the squared hinge."""
    lines = (f"{2 * k}/{pieces // 2}*(1 - t) - {k**2}/{(pieces // 2) ** 2}" for k in range(1, pieces))
    return f"delta(max(0, {', '.join(lines)}))"


def thresholds(points: int) -> str:
    return f'mistakes({{x in 1..{points}: x >= a}}, "consistent")'


def listed_thresholds(points: int) -> str:
    return f'mistakes(restrict({{x: x >= a}}, [i^2 for i in 1..{points}]), "consistent")'


ROWS: tuple[tuple[str, Callable[[int], str], int, int], ...] = (
    ("`erm(halfspaces(2))`, noisy labels", noisy_half_plane, 100, 600),
    ("`labelings(a <= x <= b)`", intervals, 100, 1500),
    ("A sum of squares is nonnegative", squares, 40, 250),
    ("`delta` of a convex polygon", polygon, 10, 60),
    ('`mistakes(thresholds, "consistent")`', thresholds, 700, 7000),
    ("The same, on listed points", listed_thresholds, 700, 7000),
)
SMALL = (
    "vc({{x: {a}*x^2 + b*x + c >= {b}}})",
    "ldim({{x in 1..9: a <= {a}*x + {b} <= b where a in {b}..{b} + 9, b in 1..9}})",
    "forall x where x >= {a}: x^2 + {b} >= {a}*x",
    "forall x: exp({a}*x) + {b} >= 1 + {a}*x",
    "labelings(halfspaces(2), [(0, 0), ({a}, 1), (1, {b}), ({b}, {a})])",
    "calibrated(max(0, {a} - {b}*t))",
    "min_risk({a}*(1 - {b}*t)^2)",
    "sample_size({a}, eps=1/({b} + 1), delta=0.05, bound='blumer')",
)


def megabytes(field: str) -> str:
    """Of the worker that is warm; none is after a kill."""
    with contextlib.suppress(OSError, IndexError):
        status = Path(f"/proc/{worker._idle[-1].process.pid}/status").read_text()
        return f"{int(re.findall(rf'{field}:.*?([0-9]+)', status)[0]) // 1024} MB"
    return "?"


def timed(question: str) -> tuple[str, float]:
    start, status = time.perf_counter(), "refused"
    with contextlib.suppress(wb.InputError):
        status = wb.ask(question).status
    return status, time.perf_counter() - start


def cells(question: Callable[[int], str], small: int, large: int) -> Iterator[str]:
    worker.shut_down()
    wb.ask(question(6))
    seconds = []
    for size in (small, large):
        status, taken = timed(question(size))
        seconds.append(taken)
        yield f"{size:,}: {status} in {taken:.2f} s, {megabytes('VmHWM')}"
    yield f"{math.log(seconds[1] / seconds[0], large / small):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--queries", type=int, default=2000, help="different small ones, for the memory")
    parser.add_argument("-k", default="", help="only the rows whose name holds this text")
    options = parser.parse_args()
    print("| Question | Small | Large | Exponent |\n|---|---|---|--:|")
    for name, *row in (row for row in ROWS if options.k in row[0]):
        print(f"| {name} | {' | '.join(cells(*row))} |", flush=True)
    print("\n10,002 repeats of `and`: {} in {:.2f} s\n".format(*timed(" and ".join(["x > 0"] * 10_002))))
    worker.shut_down()
    for done in range(1, options.queries + 1):
        wb.ask(SMALL[done % len(SMALL)].format(a=1 + done // 40, b=1 + done % 40))
        if done == len(SMALL) or done % 500 == 0:
            print(f"After {done:,} queries the worker holds {megabytes('VmRSS')}.", flush=True)


if __name__ == "__main__":
    main()
