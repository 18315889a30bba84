"""The search for shattered mistake trees.

A set of concepts has a tree of depth d if some point leaves a tree of depth d - 1 on each side, which takes
2^(d - 1) concepts. The most even split and its smaller side are tried first. A large sparse set is a list of
concepts; any other becomes a bit matrix. Node i has the children 2i and 2i + 1, and the root is node 1.
"""

import functools

import numpy as np

from ..systems import SetSystem
from .bits import everything, keep_distinct, mixed, narrow, overlap, splits_within
from .matrices import DENSE_BITS, matrix_of
from .native import LIMIT, Array, Arrays, Job, first_success, int64, take

_SPARSE_RATIO = 64  # a set is sparse if fewer than one cell in this many is 1


def _by_bits(work: Arrays, task: int, start: int, stop: int, size: int, depth: int, node: int) -> int:
    """The task under which the `size` concepts in `masks[start:stop]` have a tree of depth 2 or more, or -1.

    `most[d, row]` bounds the smaller side of a point at the node of depth d. A row of `failed` has the ends
    of a copy of a set, and a depth that it lacks; the last row ends where the next copy goes.
    """
    control, tree, bits, points, places, masks, most, holding, failed = work
    state = length = stop - start
    for entry in range(start, stop if depth > 2 else start):
        state = mixed(state + places[entry], masks[entry])
    slot, need = mixed(state, state >> 37) >> 20 & len(failed) - 2, 1 << depth - 1
    if depth >= failed[slot, 2] and failed[slot, 1] - failed[slot, 0] == length:
        shift, difference = failed[slot, 0] - start, False
        for entry in range(start, stop):
            difference |= places[entry] != places[entry + shift] or masks[entry] != masks[entry + shift]
        if not difference:
            return -1
    for row in range(len(bits)):
        most[depth, row] = most[depth + 1, row]
        if most[depth, row] >= need:
            held = holding[depth, row] = overlap(places, masks, start, stop, bits, row)
            most[depth, row] = min(held, size - held)
            if depth == 2 and most[depth, row] >= need:
                tree[node] = points[row]
                return task
    if depth == 2:
        return -1
    untried = most[depth].copy()
    for turn in range(len(bits)):
        row, task = untried.argmax(), take(control) if node == 1 and task < turn else task
        if untried[row] < need or task >= control[LIMIT]:
            break
        tree[node], untried[row], held, found = points[row], 0, holding[depth, row], node > 1 or task == turn
        for label in (1, 0) if 2 * held <= size else (0, 1):
            if found:
                end = narrow(places, masks, start, stop, stop, bits, row, label)
                part = held if label else size - held
                found = _by_bits(work, task, stop, end, part, depth - 1, 2 * node + label) >= 0
        if found:
            return task
    free = failed[-1, 1]
    if free + length <= len(masks):
        for entry in range(length):
            places[free + entry], masks[free + entry] = places[start + entry], masks[start + entry]
        failed[slot, 0], failed[slot, 1], failed[slot, 2] = free, free + length, depth
        failed[-1, 1] += length
    return -1


def _by_lists(given: Arrays, task: int, concepts: Array, depth: int, node: int) -> int:
    """The same for these concepts. At the root, task t is the point that is tried in turn t."""
    control, tree, tally, starts, entries, holder_starts, holders = given
    height, total = len(concepts), 0
    for concept in concepts:
        total += starts[concept + 1] - starts[concept]
    cells = height * min(total, len(tally))
    if cells <= DENSE_BITS and ((node > 1 and node & 1) or cells <= _SPARSE_RATIO * total):
        bits, points = splits_within(concepts, starts, entries, len(tally), int64(2), tally)
        bits, width, slots = bits[: keep_distinct(bits[:-1], points)], bits.shape[1], 1 << min(2 * depth, 20)
        places, masks = everything(height, (depth + 1) * (width + 1) + min(slots * width, 1 << 24))
        most, failed = np.full((depth + 2, len(bits)), height, np.int32), np.zeros((slots + 1, 3), np.int32)
        failed[-1, 1] = (depth + 1) * (width + 1)
        work = (control, tree, bits, points, places, masks, most, most.copy(), failed)
        return _by_bits(work, task, int64(0), width, height, depth, node)
    held, is_here = np.zeros(len(tally), np.int64), np.zeros(len(starts), np.bool_)
    for concept in concepts:
        is_here[concept] = True
        for point in entries[starts[concept] : starts[concept + 1]]:
            held[point] += 1
    for root in np.flatnonzero(np.minimum(held, height - held) >= 1 << depth - 1):
        task = take(control) if node == 1 and task < root else task
        if task >= control[LIMIT]:
            break
        if node == 1 and task > root:
            continue
        tree[node], near = root, holders[holder_starts[root] : holder_starts[root + 1]]
        for label in (1, 0) if 2 * held[root] <= height else (0, 1):
            side = near[is_here[near]]
            if not label:
                marks = is_here.copy()
                marks[near] = False
                side = np.flatnonzero(marks)
            if depth > 2 and _by_lists(given, task, side, depth - 1, 2 * node + label) < 0:
                break
        else:
            return task
    return -1


def _kernel(control: Array, tree: Array, depth: int, lists: Arrays) -> int:
    tally, everyone = np.zeros(len(lists[2]) - 1, np.int32), np.arange(len(lists[0]) - 1)
    return _by_lists((control, tree, tally) + lists, take(control), everyone, depth, int64(1))  # noqa: RUF005


@functools.lru_cache(maxsize=64)
def tree_top(system: SetSystem, depth: int) -> list[int] | None:
    """A shattered tree in level order without its last level, below which each path leaves two concepts."""
    if depth < 2 or depth >= len(system).bit_length():
        return [] if depth < len(system).bit_length() else None
    matrix, half, what = matrix_of(system), 1 << depth - 1, f"looking for a mistake tree of depth {depth}"
    if not (roots := matrix.splitting(half)):
        return None
    success = first_success(Job(_kernel, (depth, matrix.lists), roots, matrix.cells, half, what))
    return None if success is None else matrix.order[success[1][1:]].tolist()
