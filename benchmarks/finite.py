"""The searches for the VC and Littlestone dimensions, beside the two baselines.

    python benchmarks/finite.py SHARED_FOLDER [--limit SECONDS]

Each side is timed from the rows in memory to the dimension, so merging repeated concepts counts and reading
the file does not. Ours is warm, finds the witnesses too, and is the best of three runs. A baseline that
reaches the limit is counted at the limit, which understates the ratio.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import networkx as nx
import numpy as np

from workbench.checker.terms import Call, Text
from workbench.theories.finite.procedures.classes import listing
from workbench.theories.finite.procedures.systems import Flags, SetSystem
from workbench.theories.finite.searching import shattered_set, tree_top
from workbench.theories.finite.threads import thread_count
from workbench.theories.finite.witnesses import completed_tree


def tables(random: np.random.Generator) -> Iterator[tuple[str, Flags]]:
    for concepts, points, density in ((1000, 36, 0.5), (300, 64, 0.5), (3000, 120, 0.15), (9000, 40, 0.25)):
        yield f"dense-{concepts}x{points}", random.random((concepts, points)) < density
    plane, normals = random.random((90, 2)), random.normal(size=(30_000, 2))
    yield "half-planes", normals @ plane.T >= (normals * random.random(normals.shape)).sum(axis=1)[:, None]
    plane, centres = random.random((300, 2)), random.random((4000, 1, 2))
    yield "small-discs", np.linalg.norm(centres - plane, axis=2) <= 0.2 * random.random((len(centres), 1))
    plane, corners = random.random((70, 2)), np.sort(random.random((12_000, 2, 1, 2)), axis=1)
    yield "rectangles", ((corners[:, 0] <= plane) & (plane <= corners[:, 1])).all(axis=2)


def graphs() -> Iterator[tuple[str, "nx.Graph[int]"]]:
    yield "sparse-random", nx.fast_gnp_random_graph(3000, 0.01, seed=1)
    yield "sparse-preferential", nx.barabasi_albert_graph(15_000, 8, seed=1)
    yield "unit-discs", nx.random_geometric_graph(2000, 0.08, seed=1)


def generated(folder: Path) -> list[Path]:
    for name, table in tables(np.random.default_rng(1)):
        lines = (" ".join(map(str, np.flatnonzero(row))) for row in table if row.any())
        (folder / f"{name}.dat").write_text("\n".join(lines))
    for name, graph in graphs():
        nx.write_edgelist(graph, folder / f"{name}.txt", data=False)
    return sorted(folder.iterdir())


def vc(system: SetSystem) -> int:
    return next(size for size in range(64) if shattered_set(system, size) is None) - 1


def ldim(system: SetSystem) -> int:
    depth = next(depth for depth in range(64) if tree_top(system, depth) is None) - 1
    completed_tree(system, tree_top(system, depth) or [])
    return depth


def ours(dimension: Callable[[SetSystem], int], loaded: SetSystem, threads: int) -> tuple[int, float]:
    os.environ["WORKBENCH_THREADS"] = str(threads)
    times = []
    for _ in range(3):
        rows = loaded.concepts[loaded.rows]  # a new copy, of which nothing is remembered
        start = time.perf_counter()
        value = dimension(SetSystem.of(loaded.points, rows))
        times.append(time.perf_counter() - start)
    return value, min(times)


def baseline(command: list[str], limit: float) -> tuple[int | None, float]:
    try:
        value, seconds = subprocess.check_output(command, timeout=limit, text=True).split()
    except subprocess.TimeoutExpired:
        return None, limit
    return int(value), float(seconds)


def compare(
    title: str,
    dimension: Callable[[SetSystem], int],
    command: list[str],
    files: list[Path],
    limit: float,
    threads: int,
) -> str:
    print(f"\n| {title} | Concepts | Value | Baseline, s | {threads} threads, s | 1 thread, s | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    ratios, lag = [], 0.0
    for path in files:
        layout = "sets" if path.suffix == ".dat" else "edges"
        system = listing(Call("load", (Text(str(path)),), (("format", Text(layout)),)))[0]
        (value, shared), (_, alone) = ours(dimension, system, threads), ours(dimension, system, 1)
        expected, seconds = baseline([*command, layout, str(path)], limit)
        if expected not in (None, value):
            sys.exit(f"{path.name}: the baseline gives {expected}, and we give {value}")
        over = "> " * (expected is None)
        times = f"{over}{seconds:.3f} | {shared:.3f} | {alone:.3f} | {over}{seconds / shared:.1f}"
        print(f"| {path.stem} | {len(system):,} | {value} | {times} |", flush=True)
        ratios += [(seconds / shared, seconds / alone)] * (seconds > 1)
        lag = max(lag, shared - seconds)
    if not ratios:
        return f"{title}: no baseline took over a second."
    many, one = map(statistics.geometric_mean, zip(*ratios, strict=True))
    return (
        f"{title}: {many:.0f} times faster with {threads} threads and {one:.0f} with one "
        f"(geometric mean of the {len(ratios)} inputs on which the baseline takes over a second), "
        f"and at most {lag:.3f} s slower on any."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder with baselines/ and data/sets/")
    parser.add_argument("--limit", type=float, default=20, help="seconds for one run of a baseline")
    options, threads = parser.parse_args(), thread_count()
    baselines = options.shared / "baselines"
    with tempfile.TemporaryDirectory() as folder:
        files = [*sorted((options.shared / "data" / "sets").iterdir()), *generated(Path(folder))]
        program = f"{folder}/vc_search"
        subprocess.run(["g++", "-O2", "-std=c++17", "-o", program, baselines / "vc_search.cpp"], check=True)
        script = [sys.executable, str(baselines / "ldim_search.py")]
        summaries = [
            compare("VC dimension", vc, [program], files, options.limit, threads),
            compare("Littlestone dimension", ldim, script, files, options.limit, threads),
        ]
    print("", *summaries, sep="\n")


if __name__ == "__main__":
    main()
