"""The search for a few points with many labelings, by branch and bound."""

import functools

import numpy as np

from ..systems import SetSystem
from .matrices import matrix_of
from .native import LIMIT, Array, Arrays, Job, first_success, tasks


def _kernel(control: Array, chosen: Array, target: int, height: int, gains: Array, lists: Arrays) -> int:
    """Task t starts with point t. The points before p add at most `gains[p]` labelings, and less each.

    Concepts that the chosen points do not tell apart share a cell. A cell that is split keeps its
    number for the concepts without the point, and is the parent of a new cell for those with it.
    """
    starts, holders = lists
    count, size = len(starts) - 1, len(chosen)
    cell_of, tally, child = np.zeros(height, np.int64), np.zeros(height, np.int64), np.zeros(height, np.int64)
    sizes, parent = np.zeros(height, np.int64), np.zeros(height, np.int64)
    cells = np.ones(size + 1, np.int64)
    sizes[0] = height
    for task in tasks(control):
        depth, chosen[0] = 0, task
        while task < control[LIMIT]:
            point, missing = chosen[depth], size - depth
            if point < count and cells[depth] + gains[min(point + missing, count)] - gains[point] >= target:
                near, made = holders[starts[point] : starts[point + 1]], cells[depth]
                for concept in near:
                    tally[cell_of[concept]] += 1
                for concept in near:
                    cell = cell_of[concept]
                    if tally[cell]:
                        child[cell] = cell
                        if tally[cell] < sizes[cell]:
                            child[cell], parent[made], sizes[made] = made, cell, tally[cell]
                            sizes[cell] -= tally[cell]
                            made += 1
                        tally[cell] = 0
                    cell_of[concept] = child[cell]
                if made >= target:
                    chosen[depth:] = point
                    return task
                reach = 0
                for cell in range(made if missing > 1 and made > cells[depth] else 0):
                    reach += min(sizes[cell], 1 << min(missing - 1, 62))
                cells[depth + 1] = made
                if reach >= target:
                    depth += 1
                    chosen[depth] = point + 1
                    continue
            elif depth:
                depth -= 1
                point = chosen[depth]
            else:
                return -1
            for concept in holders[starts[point] : starts[point + 1]]:
                if cell_of[concept] >= cells[depth]:
                    cell_of[concept] = parent[cell_of[concept]]
                    sizes[cell_of[concept]] += 1
            if not depth:
                break
            chosen[depth] = point + 1
    return -1


@functools.lru_cache(maxsize=64)
def points_with_labelings(system: SetSystem, size: int, target: int) -> list[int] | None:
    """At most `size` points with at least `target` labelings, if there are any."""
    if target > min(len(system), 1 << min(size, len(system).bit_length())):
        return None
    if target <= 1:
        return []
    matrix = matrix_of(system)
    points = (distinct := matrix.holders.distinct())[matrix.minorities[distinct] > 0]
    holders, size = matrix.holders.taken(points), min(size, len(points))
    gains = np.append(0, matrix.minorities[points].cumsum())
    arguments = (target, len(system), gains, (holders.starts, holders.entries))
    what = f"looking for {size} points with {target} labelings"
    success = first_success(Job(_kernel, arguments, len(points), matrix.cells, size, what))
    return None if success is None else sorted(set(matrix.order[points[success[1]]].tolist()))
