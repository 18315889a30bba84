"""The search for shattered sets.

To shatter k points, d chosen ones must leave 2^(k - d) concepts in each cell that they cut out. A task
fixes the last point, drops the points that fail this beside it, merges the concepts that then agree,
and repeats. A depth-first search follows, which passes the surviving points down.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from ..systems import SetSystem
from .bits import (
    everything,
    keep_distinct,
    keep_distinct_splits,
    narrow,
    overlap,
    size_of,
    splits_within,
    transposed,
    words_for,
)
from .matrices import matrix_of, remembered
from .native import LIMIT, Array, Job, boolean, first_success, int64, outcomes, popcount, take, unsigned

_SORTED_CELLS = 4  # most branches die in their few smallest cells
_DENSE_BITS = 1 << 29
_BITS_PER_OVERLAP = 1 << 9  # bit operations that take as long as one step through a list


def _reduced(
    bits: Array, points: Array, height: int, size: int, fixed: int, merge_twins: bool
) -> tuple[Array, Array, int]:
    """What can matter for shattering `size` points; if `fixed` is 1, the first point is among them.

    It returns a new bit matrix, its points and its number of concepts. No points means no such set.
    """
    need = 1 << size - 1 - fixed
    merged = False
    while True:
        kept_bits, kept_points = np.empty_like(bits), np.empty_like(points)
        inside = size_of(bits, 0) if fixed else 0
        kept = 0
        for row in range(len(bits)):
            held = shared = 0
            for word in range(bits.shape[1]):
                held += popcount(bits[row, word])
                shared += popcount(bits[row, word] & bits[0, word])
            shared *= fixed
            splits = need <= held - shared <= height - inside - need
            if row < fixed or (splits and (not fixed or need <= shared <= inside - need)):
                for word in range(bits.shape[1]):
                    kept_bits[kept, word] = bits[row, word]
                kept_points[kept] = points[row]
                kept += 1
        if merge_twins:
            kept = keep_distinct_splits(kept_bits[:kept], kept_points, height)
        if kept < size:
            return kept_bits[:0], kept_points[:0], height
        settled = merged and kept == len(bits)
        bits, points = kept_bits[:kept], kept_points[:kept]
        if settled:
            return bits, points, height
        concepts = transposed(bits, height)
        distinct = keep_distinct(concepts, points[:0])
        if distinct == height:
            return bits, points, height
        bits, height, merged = transposed(concepts[:distinct], kept), distinct, True


def _bring_forward(cells: Array, turn: int, stop: int, sizes: Array, inside: Array, point: int) -> None:
    """Of the cells from `turn` on, put first the one that the point splits least evenly."""
    best, least = turn, sizes[1]
    for other in range(turn, stop):
        held = inside[cells[other], point]
        fewer = min(held, sizes[cells[other]] - held)
        if fewer < least:
            best, least = other, fewer
    cells[turn], cells[best] = cells[best], cells[turn]


def _search(
    control: Array, task: int, bits: Array, height: int, size: int, counting: bool, chosen: Array
) -> int:
    """How many sets of `size` points with point 0 are shattered; unless `counting`, it stops at one.

    Cell 1 holds every concept. A point splits cell c into a smaller part, 2c, and a larger one, 2c + 1.
    `inside[c, p]` of its concepts hold point p. A point is followed only by the candidates before it.
    """
    count, width = bits.shape
    room = min(height, width << size) + 1
    places, masks = everything(height, size * room)
    starts, stops = np.empty(1 << size, np.int64), np.empty(1 << size, np.int64)
    sizes, inside = np.empty(1 << size, np.int64), np.empty((1 << size, count), np.int32)
    cells, candidates = np.empty(1 << size, np.uint32), np.empty((size, count), np.uint32)
    listed, tried = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for cell in range(1 << size):
        cells[cell] = cell
    for point in range(count):
        candidates[0, (point or count) - 1], inside[1, point] = point, size_of(bits, point)
    starts[1], stops[1], sizes[1], listed[0], tried[0] = 0, width, height, count, count - 1
    depth = total = 0
    while depth >= 0 and task < control[LIMIT]:
        if tried[depth] >= listed[depth]:
            depth -= 1
            continue
        alive, missing = tried[depth], size - depth - 1
        point = chosen[depth] = candidates[depth, alive]
        tried[depth] += 1
        need, source, end = 1 << missing - 1, depth, (depth + 1) * room
        for turn in range(1 << depth, 2 << depth):
            if turn - (1 << depth) < _SORTED_CELLS:
                _bring_forward(cells, turn, 2 << depth, sizes, inside, point)
            cell, start = int64(cells[turn]), end
            held, small, large = inside[cell, point], unsigned(2 * cell), unsigned(2 * cell + 1)
            few, many = min(held, sizes[cell] - held), max(held, sizes[cell] - held)
            end = narrow(places, masks, starts[cell], stops[cell], start, bits, point, int64(held == few))
            starts[small], stops[small], sizes[small], sizes[large] = start, end, few, many
            kept = 0
            for index in range(alive):
                other = candidates[source, index]
                in_small = overlap(places, masks, start, end, bits, other)
                in_large = inside[cell, other] - in_small
                inside[small, other], inside[large, other] = in_small, in_large
                candidates[depth + 1, unsigned(kept)] = other
                kept += min(in_small, few - in_small, in_large, many - in_large) >= need
            alive, source = kept, depth + 1
            if alive < missing:
                break
        if alive >= missing > 1:
            for cell in range(1 << depth, 2 << depth):
                starts[2 * cell + 1], label = end, int64(inside[cell, point] != sizes[2 * cell])
                end = narrow(places, masks, starts[cell], stops[cell], end, bits, point, label)
                stops[2 * cell + 1] = end
            depth += 1
            listed[depth], tried[depth] = alive, missing - 1
        elif alive >= missing:
            total, chosen[size - 1] = total + alive, candidates[size - 1, 0]
            if not counting:
                break
    return total


def _gathered(points: Array, starts: Array, holders: Array, slots: Array) -> tuple[Array, int]:
    """The holders of these points, numbered afresh; one concept stands for all that hold none.

    `slots` has a zero for each concept, and has them again afterwards.
    """
    height = 0
    for point in points:
        for concept in holders[starts[point] : starts[point + 1]]:
            if not slots[concept]:
                height += 1
                slots[concept] = height
    height = min(height + 1, len(slots))
    bits = np.zeros((len(points), words_for(height)), np.int64)
    for row in range(len(points)):
        for concept in holders[starts[points[row]] : starts[points[row] + 1]]:
            place = slots[concept] - 1
            bits[row, place >> 6] |= int64(1) << (place & 63)
    for point in points:
        for concept in holders[starts[point] : starts[point + 1]]:
            slots[concept] = 0
    return bits, height


def _kernel(
    control: Array,
    found: Array,
    size: int,
    counting: bool,
    dense: Array,
    height: int,
    starts: Array,
    entries: Array,
    holder_starts: Array,
    holders: Array,
) -> int:
    """Task t looks at the sets whose last point is number t + size - 1. `dense` may have no rows."""
    tally, slots = np.zeros(len(holder_starts), np.int32), np.zeros(height, np.int32)
    names, chosen = np.arange(len(dense)), np.empty(size, np.int64)
    is_dense, free, fixed = len(dense) > 0, int64(0), int64(1)
    if is_dense:
        dense, names, height = _reduced(dense, names, height, size, free, not counting)
    for _ in range(control[LIMIT]):
        task = take(control)
        if task >= control[LIMIT]:
            break
        last = task + size - 1
        if is_dense:
            if last >= len(dense):
                break
            bits, points, count = np.empty_like(dense[: last + 1]), np.empty(last + 1, np.int64), height
            for row in range(last + 1):
                points[row] = names[row - 1 if row else last]
                for word in range(dense.shape[1]):
                    bits[row, word] = dense[row - 1 if row else last, word]
        else:
            # The holders of the last point are few, and must shatter the others by themselves.
            near = holders[holder_starts[last] : holder_starts[last + 1]]
            bits, others = splits_within(near, starts, entries, last, 1 << size - 2, tally)
            if len(others) >= size - 1:
                others = _reduced(bits, others, len(near), size - 1, free, boolean(False))[1]
            if len(others) < size - 1:
                continue
            points = np.empty(len(others) + 1, np.int64)
            for row in range(len(points)):
                points[row] = others[row - 1] if row else last
            bits, count = _gathered(points, holder_starts, holders, slots)
        bits, points, count = _reduced(bits, points, count, size, fixed, not counting)
        shattered = _search(control, task, bits, count, size, counting, chosen) if len(points) else 0
        if counting:
            found[0] += shattered
        elif shattered:
            for depth in range(size):
                found[depth] = points[chosen[depth]]
            return task
    return -1


def _job(system: SetSystem, size: int, counting: bool) -> Job:
    matrix = matrix_of(system)
    count = matrix.splitting(1 << size - 1)
    fits = matrix.splitting(1) * matrix.height <= _DENSE_BITS
    if fits and count * count * matrix.height <= _BITS_PER_OVERLAP * matrix.overlaps:
        dense, lists = matrix.bits[:count], [np.empty(0, np.int64)] * 4
    else:
        dense = np.empty((0, 0), np.int64)
        lists = [part for side in (matrix.concepts, matrix.holders) for part in (side.starts, side.entries)]
    what = f"{'counting the' if counting else 'looking for'} shattered sets of {size} points"
    return Job(
        _kernel, (size, counting, dense, matrix.height, *lists), count - size + 1, matrix.cells, size, what
    )


def _is_out_of_reach(system: SetSystem, size: int) -> bool:
    return size >= len(system).bit_length() or (
        size > 0 and matrix_of(system).splitting(1 << size - 1) < size
    )


@remembered
def shattered_set(system: SetSystem, size: int) -> list[int] | None:
    """The positions of `size` points that are shattered, if there are any."""
    if _is_out_of_reach(system, size):
        return None
    order = matrix_of(system).order
    if size < 2:
        return list(order[:size].tolist())
    success = first_success(_job(system, size, False))
    return None if success is None else sorted(order[success[1]].tolist())


@remembered
def shattered_count(system: SetSystem, size: int) -> int:
    if _is_out_of_reach(system, size):
        return 0
    if size < 2:
        return matrix_of(system).splitting(1) if size else 1
    return sum(int(found[0]) for _, found in outcomes(_job(system, size, True)))


def shattered_counts(system: SetSystem) -> Iterator[int]:
    """The number of shattered sets of each size, up to the largest."""
    return itertools.takewhile(bool, (shattered_count(system, size) for size in itertools.count()))


def shatters_none(system: SetSystem, size: int) -> bool:
    return shattered_set(system, size) is None


def shatters_at_least(system: SetSystem, total: int) -> bool:
    return any(so_far >= total for so_far in itertools.accumulate(shattered_counts(system), initial=0))


def shatters_exactly(system: SetSystem, total: int) -> bool:
    return sum(shattered_counts(system)) == total
