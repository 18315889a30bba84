"""The search for ladders: points x0, x1, ... such that, for each j, some concept holds just those before xj.

A concept stands on rung j if it holds the first j chosen points and no later one. Every rung must stay
occupied, and the top one must have a concept for each rung to come.
"""

import numpy as np

from ..systems import SetSystem
from .matrices import matrix_of, remembered
from .native import LIMIT, Array, Job, first_success, int64, take


def _move(near: Array, rung_of: Array, sizes: Array, depth: int, direction: int) -> None:
    """Choose, or unchoose, the point that these concepts hold. Those that fall off get negative rungs."""
    fall = direction * len(sizes)
    for concept in near:
        rung = rung_of[concept]
        moved = rung + direction if rung == depth + (direction < 0) else rung - fall
        if rung >= 0:
            sizes[rung] -= 1
        if moved >= 0:
            sizes[moved] += 1
        rung_of[concept] = moved


def _kernel(control: Array, chosen: Array, length: int, height: int, starts: Array, holders: Array) -> int:
    """Task t starts with point t. `above[d, i]` concepts on the top rung hold `candidates[d, i]`."""
    count = len(starts) - 1
    rung_of, sizes, tally = (
        np.zeros(height, np.int64),
        np.zeros(length + 1, np.int64),
        np.zeros(length + 1, np.int64),
    )
    candidates, above = np.empty((length + 1, count), np.int32), np.empty((length + 1, count), np.int32)
    listed, tried = np.zeros(length + 1, np.int64), np.zeros(length + 1, np.int64)
    up, down = int64(1), int64(-1)
    sizes[0], listed[0] = height, count
    for point in range(count):
        candidates[0, point] = point
    for _ in range(count):
        task = take(control)
        depth, point = int64(0), task
        while task < control[LIMIT]:
            if point >= 0:
                chosen[depth] = point
                _move(holders[starts[point] : starts[point + 1]], rung_of, sizes, depth, up)
                depth += 1
                missing, kept = length - depth, 0
                if not missing and sizes[depth - 1]:
                    return task
                for other in candidates[depth - 1, : listed[depth - 1] if sizes[depth - 1] else 0]:
                    for rung in range(depth + 1):
                        tally[rung] = 0
                    for concept in holders[starts[other] : starts[other + 1]]:
                        if rung_of[concept] >= 0:
                            tally[rung_of[concept]] += 1
                    fits = True
                    for rung in range(depth + 1):
                        fits &= tally[rung] < sizes[rung]
                    if fits:
                        candidates[depth, kept], above[depth, kept] = other, tally[depth]
                        kept += 1
                # The point that is i steps from the end is held by i concepts of the top rung.
                for step in range(missing):
                    tally[step] = 0
                for index in range(kept if missing else 0):
                    tally[min(above[depth, index], missing - 1)] += 1
                spare = 0
                for step in range(missing - 1, -1, -1):
                    spare += tally[step] - 1
                    kept *= spare >= 0
                listed[depth], tried[depth] = kept if missing else 0, 0
            turn, point = tried[depth], -1
            best = turn
            for index in range(turn + 1, listed[depth]):
                best = index if above[depth, index] > above[depth, best] else best
            if turn < listed[depth] and above[depth, best] >= length - depth - 1:
                point = candidates[depth, best]
                candidates[depth, best], candidates[depth, turn] = candidates[depth, turn], point
                above[depth, best] = above[depth, turn]
                tried[depth] += 1
                continue
            depth -= 1
            _move(holders[starts[chosen[depth]] : starts[chosen[depth] + 1]], rung_of, sizes, depth, down)
            if not depth:
                break
    return -1


@remembered
def ladder_points(system: SetSystem, length: int) -> list[int] | None:
    """The points of a ladder, in order, if there is one."""
    matrix = matrix_of(system)
    if not 0 < length <= min(len(system), len(matrix.distinct)):
        return None if length else []
    sizes = matrix.holders.sizes[matrix.distinct]
    points = matrix.distinct[np.argsort(-sizes, kind="stable")]
    holders, first_points = matrix.holders.taken(points), int(np.count_nonzero(sizes >= length - 1))
    arguments = (length, len(system), holders.starts, holders.entries)
    what = f"looking for a ladder of length {length}"
    success = first_success(Job(_kernel, arguments, first_points, matrix.cells, length, what))
    return None if success is None else list(matrix.order[points[success[1]]].tolist())


def has_no_ladder(system: SetSystem, length: int) -> bool:
    return ladder_points(system, length) is None
