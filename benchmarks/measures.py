"""Each measure of a generated table, beside a plain search from its definition.

Times are CPU seconds, from the array to the checked answer. A plain search is stopped at PATIENCE times ours.
"""

import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from workbench import clock
from workbench.queries.answering import answer
from workbench.queries.arguments import call
from workbench.reading.signatures import SIGNATURES

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import measure_oracles as plain

PATIENCE, DEADLINE = 12, 20
# The measure, its further arguments, and the numbers of concepts, points and labels.
CASES = [
    ("pdim", (), 1_000, 8, 3),
    ("fat", (1,), 10_000, 9, 4),
    ("natarajan", (), 2_000, 7, 3),
    ("graph_dim", (), 1_000, 8, 3),
    ("ds_dim", (), 10_000, 9, 4),
    ("star", (), 10_000, 16, 2),
    ("star", (), 1_000, 15, 2),
    ("teaching", (), 3_000, 12, 2),
    ("teaching", (), 200, 30, 2),
    ("rtd", (), 2_000, 11, 2),
    ("rademacher", (), 10_000, 14, 2),
    ("covering", (1,), 40, 7, 2),
    ("packing", (1,), 40, 7, 2),
]


def ours(name: str, rows: np.ndarray, more: tuple[int, ...]) -> str:
    result = None
    with clock.attempt(DEADLINE):
        for result in answer(call(SIGNATURES[name], (rows, *more), {}).source, []):  # noqa: B007
            pass
    return str(result.value_term or f"{result.lower_term}..{result.upper_term}")


def timed(work: Callable[..., object], *arguments: object, most: float = 0) -> tuple[object, float]:
    start = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, most)
    try:
        found = work(*arguments)
    except TimeoutError:
        found = None
    signal.setitimer(signal.ITIMER_PROF, 0)
    return found, time.process_time() - start


def stop(*_: object) -> None:
    raise TimeoutError


def main() -> None:
    signal.signal(signal.SIGPROF, stop)
    print("| Measure | Concepts | Points | Labels | Value | Ours | Plain | Ratio |\n" + "|---" * 8 + "|")
    for name, more, concepts, points, labels in CASES:
        ours(name, np.eye(3, dtype=int) * (labels - 1), more)  # imports are no part of it
        rows = np.random.default_rng(0).integers(labels, size=(concepts, points))
        value, quick = timed(ours, name, rows, more)
        given = set(map(tuple, rows.tolist()))
        given = plain.as_signs(given) if name == "rademacher" else given
        expected, slow = timed(getattr(plain, name), given, *more, most=max(1.5, PATIENCE * quick))
        assert expected is None or str(expected) == value, name
        over = ">" * (expected is None)
        cells = (name, f"{concepts:,}", points, labels, value, f"{quick:.2f}", f"{over}{slow:.1f}")
        print("|", " | ".join(map(str, cells)), f"| {over}{slow / quick:.0f} |", flush=True)


if __name__ == "__main__":
    main()
