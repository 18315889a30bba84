"""The search for shattered sets.

To shatter k points, d chosen ones must leave 2^(k - d) concepts in each cell that they cut out. A task
fixes the last point, drops the points that fail this beside it, merges the concepts that then agree,
and repeats. A depth-first search follows, which passes the surviving points down.
"""

import functools
import math

import numpy as np

from ..systems import SetSystem
from .bits import everything, keep_distinct, last_word, narrow, overlap, size_of, splits_within, transposed
from .matrices import DENSE_BITS, matrix_of
from .native import LIMIT, Array, Arrays, Job, first_success, int64, outcomes, popcount, tasks, unsigned

_BITS_PER_OVERLAP = 1 << 9  # bit operations that take as long as one step through a list
_Part = tuple[Array, Array, int]  # a bit matrix, its points, and its number of concepts


def _reduced(bits: Array, points: Array, height: int, size: int, fixed: int, counting: int) -> _Part:
    """What can matter for shattering `size` points; if `fixed` is 1, the last point is among them.

    No points means no such set. Unless `counting`, one point stands for all that split the concepts alike.
    """
    need, merged = 1 << size - 1 - fixed, False
    while True:
        kept_bits, kept_points = np.empty_like(bits), np.empty_like(points)
        last, kept = len(bits) - 1, 0
        inside = size_of(bits, last) if fixed else 0
        for row in range(len(bits)):
            held = shared = 0
            for word in range(bits.shape[1]):
                held += popcount(bits[row, word])
                shared += popcount(bits[row, word] & bits[last, word])
            shared *= fixed
            splits = need <= held - shared <= height - inside - need
            if row > last - fixed or (splits and (not fixed or need <= shared <= inside - need)):
                for word in range(bits.shape[1]):
                    kept_bits[kept, word] = bits[row, word] ^ -(bits[row, 0] & 1)  # no row has concept 0
                kept_bits[kept, bits.shape[1] - 1] &= last_word(height)
                kept_points[kept] = points[row]
                kept += 1
        kept = kept if counting else keep_distinct(kept_bits[:kept], kept_points)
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


def _search(
    control: Array, task: int, bits: Array, height: int, size: int, counting: int, chosen: Array
) -> int:
    """How many sets of `size` points with the last point are shattered; unless `counting`, it stops at one.

    Cell 1 holds every concept. A point splits cell c into a smaller part, 2c, and a larger one, 2c + 1.
    `inside[c, p]` of its concepts hold point p. A point is followed only by the candidates before it.
    """
    count, width = bits.shape
    room = min(height, width << size) + 1
    places, masks = everything(height, size * room)
    starts, stops = np.empty(1 << size, np.int64), np.empty(1 << size, np.int64)
    sizes, inside = np.empty(1 << size, np.int64), np.empty((1 << size, count), np.int32)
    candidates = np.empty((size, count), np.uint32)
    listed, tried = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for point in range(count):
        candidates[0, point], inside[1, point] = point, size_of(bits, point)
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
        for cell in range(1 << depth, 2 << depth):
            start = end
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


def _gathered(points: Array, lists: Arrays, slots: Array) -> _Part:
    """The holders of these points, numbered afresh. One concept stands for all that hold none."""
    concepts = splits_within(points, lists[2], lists[3], len(slots), int64(0), slots)[0][: len(slots)]
    return transposed(concepts, len(points)), points, len(concepts)


def _kernel(control: Array, found: Array, size: int, counting: int, dense_points: int, lists: Arrays) -> int:
    """Task t looks at the sets whose last point is number t + size - 1, of the `dense_points` if any."""
    starts, entries, holder_starts, holders = lists
    tally, slots = np.zeros(len(holder_starts), np.int32), np.zeros(len(starts) - 1, np.int32)
    chosen, zero, one = np.empty(size, np.int64), int64(0), int64(1)
    dense, names, height = _gathered(np.arange(dense_points), lists, slots)
    if dense_points:
        dense, names, height = _reduced(dense, names, height, size, zero, counting)
    for task in tasks(control):
        last = task + size - 1
        if dense_points and last >= len(dense):
            break
        bits, points, count = dense[: last + 1], names[: last + 1], height
        if not dense_points:
            # The holders of the last point are few, and must shatter the others by themselves.
            near = holders[holder_starts[last] : holder_starts[last + 1]]
            bits, others = splits_within(near, starts, entries, last, 1 << size - 2, tally)
            others = _reduced(bits[:-1], others, len(near), size - 1, zero, one)[1]
            if not len(others):
                continue
            bits, points, count = _gathered(np.append(others, last), lists, slots)
        bits, points, count = _reduced(bits, points, count, size, one, counting)
        shattered = _search(control, task, bits, count, size, counting, chosen) if len(points) else 0
        found[0] += shattered
        if shattered and not counting:
            for depth in range(size):
                found[depth] = points[chosen[depth]]
            return task
    return -1


def _job(system: SetSystem, size: int, counting: bool) -> Job | None:
    """None if too few points leave half of the labelings a concept each on both sides."""
    matrix = matrix_of(system)
    if size >= len(system).bit_length() or (count := matrix.splitting(1 << size - 1)) < size:
        return None
    is_quicker = count * count * matrix.height <= _BITS_PER_OVERLAP * int((system.concepts.sizes**2).sum())
    dense_points = count if is_quicker and count * matrix.height <= DENSE_BITS else 0
    arguments = (size, int(counting), dense_points, matrix.lists)
    what = f"{'counting the' if counting else 'looking for'} shattered sets of {size} points"
    return Job(_kernel, arguments, count - size + 1, matrix.cells, size, what)


@functools.lru_cache(maxsize=64)
def shattered_set(system: SetSystem, size: int) -> list[int] | None:
    """The positions of `size` points that are shattered, if there are any."""
    if size < 2:
        return matrix_of(system).order[:size].tolist() if shattered_count(system, size) else None
    success = first_success(job) if (job := _job(system, size, False)) else None
    return None if success is None else sorted(matrix_of(system).order[success[1]].tolist())


@functools.lru_cache(maxsize=64)
def shattered_count(system: SetSystem, size: int) -> int:
    if size < 2:
        return matrix_of(system).splitting(1) if size else min(len(system), 1)
    return sum(int(found[0]) for _, found in outcomes(job)) if (job := _job(system, size, True)) else 0


def bounds_on_count(system: SetSystem, sizes: int) -> tuple[int, int]:
    """The sets of fewer than `sizes` points are counted. A larger one takes a concept for each labeling."""
    possible = range(len(system).bit_length())
    counted = sum(shattered_count(system, size) for size in possible if size < sizes)
    is_open = sizes <= 0 or shattered_count(system, sizes - 1) > 0
    return counted, counted + is_open * sum(math.comb(len(system.points), s) for s in possible if s >= sizes)
