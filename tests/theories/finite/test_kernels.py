"""The compiled kernels, on dense and sparse classes that fill several words."""

import itertools
import os
import subprocess
import sys

import finite_oracles as oracle
import numpy as np
import pytest
from scale import cases

from workbench import clock
from workbench.theories.finite import searching, threads
from workbench.theories.finite.procedures import searches
from workbench.theories.finite.procedures.systems import SetSystem, sparse
from workbench.theories.finite.witnesses import completed_tree, point_terms


def system_of(rows):
    return SetSystem.of(range(len(rows[0])), np.array(rows, bool))


def random_rows(seed, most_points=10):
    """Points of every density, some of them twins."""
    random = np.random.default_rng(seed)
    width = random.integers(5, most_points + 1)
    densities = random.random(width) * random.choice([0.3, 0.6, 1])
    table = random.random((random.choice([8, 30, 100, 300]), width)) < densities
    table[:, 0] = table[:, 1] ^ (seed % 2 == 0) if seed % 3 == 0 else table[:, 0]
    return sorted(set(map(tuple, table.astype(int).tolist())))


@pytest.fixture(autouse=True)
def compiled(monkeypatch):
    """The tests of the procedures run the same source in Python."""
    monkeypatch.setattr(threads, "_PYTHON_CELLS", 0)


def test_shattered_sets_and_trees():
    for seed in range(cases(40)):
        rows = random_rows(seed, 9)
        system, sets, depth = system_of(rows), oracle.shattered(rows), oracle.ldim(rows)
        dimension = max(map(len, sets))
        assert tuple(searching.shattered_set(system, dimension)) in sets
        assert searching.shattered_set(system, dimension + 1) is None
        lows, highs = zip(*searches.bounds_on_count(system), strict=True)
        assert lows[: dimension + 2] == (0, *np.bincount(list(map(len, sets))).cumsum())
        assert lows[-1] == highs[-1] == min(highs) == len(sets)
        assert searching.tree_top(system, depth + 1) is None
        if depth:
            nodes = completed_tree(system, searching.tree_top(system, depth))
            assert len(set(system.leaves(point_terms(system, nodes)).tolist())) == 2**depth


def test_labelings_and_ladders():
    for seed in range(cases(20)):
        rows = random_rows(seed, 7)
        system = system_of(rows)
        for size in range(1, 6):
            most = oracle.growth(rows, size)
            found = searching.points_with_labelings(system, size, most)
            assert len(found) <= size and len(oracle.traces(rows, found)) == most
            assert searching.points_with_labelings(system, size, most + 1) is None
            assert (searching.ladder_points(system, size) is None) != oracle.ladder(rows, size)


def test_witnesses_do_not_depend_on_the_threads(monkeypatch):
    rows = (np.random.default_rng(1).random((400, 50)) < 0.3).tolist()
    found = []
    for count in ("1", "4"):
        monkeypatch.setenv("WORKBENCH_THREADS", count)
        found.append((searching.shattered_set(system_of(rows), 6), searching.tree_top(system_of(rows), 7)))
    assert found[0] == found[1] and None not in found[0]


def test_a_search_that_is_cut_short_is_no_answer():
    system = system_of((np.random.default_rng(2).random((1100, 400)) < 0.5).tolist())
    for _ in range(2):
        with pytest.raises(clock.OutOfTime), clock.limit(0.1):
            searching.shattered_set(system, 10)


def test_a_long_path_needs_no_table():
    vertices = np.arange(100_000)
    rows, columns = np.repeat(vertices, 3), np.clip(vertices[:, None] + [-1, 0, 1], 0, vertices[-1]).ravel()
    system = SetSystem.of(range(len(vertices)), sparse(rows, columns, (len(vertices),) * 2))
    assert searching.shattered_set(system, 2) and searching.shattered_set(system, 3) is None
    assert searching.tree_top(system, 2) and searching.tree_top(system, 3) is None


def test_a_compiled_search_of_a_sparse_class_agrees_with_the_definition():
    for seed in range(cases(5)):
        table = np.random.default_rng(seed).random((900, 900)) < 0.008
        table[:, :2] |= np.random.default_rng(seed + 1).random((900, 2)) < [0.1, 0.9]
        system = system_of(table.tolist())
        depth = next(d for d in itertools.count() if searching.tree_top(system, d + 1) is None)
        nodes = completed_tree(system, searching.tree_top(system, depth))
        assert len(set(system.leaves(point_terms(system, nodes)).tolist())) == 2**depth
        assert not has_tree(table, depth + 1)


def has_tree(table, depth):
    if len(table) < 2**depth or not depth:
        return len(table) > 0 and not depth
    held = table.sum(axis=0)
    points = np.flatnonzero(np.minimum(held, len(table) - held) >= 2 ** (depth - 1))
    return any(all(has_tree(table[table[:, p] == label], depth - 1) for label in (1, 0)) for p in points)


def test_a_tiny_class_does_not_load_numba():
    script = """
import sys
from workbench import clock
from workbench.theories.finite import threads
from workbench.queries.answering import answer
threads._PYTHON_SECONDS = 100
text = 'vc(table("000", "100", "110", "111", "001")) + ldim({x in 1..7: x < a where a in 1..8})'
*_, result = answer(text, [text])
assert str(result.value_term) == "5" and "numba" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script], env=os.environ).returncode == 0


def test_a_long_ladder_is_found():
    system = system_of(np.tri(400, dtype=bool, k=-1).tolist())
    assert searching.ladder_points(system, 400) == list(range(400))


def test_shifting_yields_a_shattered_set_for_each_concept():
    from workbench.theories.finite.shifting import shifted

    for seed in range(cases(20)):
        rows = random_rows(seed, 8)
        sets = {tuple(sorted(concept)) for concept in shifted(system_of(rows))}
        assert len(sets) == len(rows) and sets <= set(oracle.shattered(rows))
        assert all(
            part in sets for whole in sets if whole for part in itertools.combinations(whole, len(whole) - 1)
        )
