"""The searches for shattered sets, trees, ladders and labelings. They run as they stand, or compiled.

A kernel tries some points as roots, writes a witness to `found`, and gives up once `stop[0]` is set. It reads
the points of each concept, and the holders of each point. What lies around a root is copied to a table of
bits, with a row for each point. A cell, or set of concepts, is such a row too.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.int64]
Int = int | np.integer  # numba compiles a function anew for a literal argument, unless that is an `np.int64`
Lists = tuple[Array, Array, Array]  # the `indptr` and `indices` of a sparse matrix, and a 0 for each column


def popcount(word: int) -> int:
    return (int(word) & (1 << 64) - 1).bit_count()


def _row(lists: Lists, row: int) -> Array:
    return lists[1][lists[0][row] : lists[0][row + 1]]


def _columns(lists: Lists, rows: Array) -> tuple[Array, Array, Array]:
    """The columns in these rows; how many rows hold each; and a mark on one of each kind that they split."""
    starts, _, kind = lists
    met, child, held = np.empty((3, (starts[rows + 1] - starts[rows]).sum() + 1), np.int64)
    count, kinds, child[0], held[0] = 0, 1, 0, 0
    for row in rows:
        fresh = kinds  # each kind that the row meets gets a child, for the columns that the row holds
        for column in _row(lists, row):
            old, met[count] = kind[column], column
            if child[old] < fresh:
                child[old], child[kinds], held[kinds], kinds = kinds, 0, held[old] + 1, kinds + 1
            kind[column], count = child[old], count + (old == 0)
    final = kind[met[:count]]
    for column in met[:count]:
        child[kind[column]], kind[column] = column, 0
    return met[:count], held[final], child[final] == met[:count]


def _table(holders: Lists, points: Array, concepts: Array) -> Array:
    """A row for each point, and a last one that has all the concepts. These are the bits from 1 on."""
    bit, bits = holders[2], np.zeros((len(points) + 1, len(concepts) // 64 + 1), np.int64)
    for place in range(1, len(concepts) + 1):
        bit[concepts[place - 1]] = place
        bits[-1, place >> 6] |= np.int64(1) << (place & 63)
    for row, point in enumerate(points):
        for concept in _row(holders, point):
            bits[row, bit[concept] >> 6] |= np.int64(bit[concept] > 0) << (bit[concept] & 63)
    bit[concepts] = 0
    return bits


def _held(cells: Array, cell: Int, bits: Array, row: Int) -> int:
    size = 0
    for word in range(bits.shape[1]):
        size += popcount(cells[cell, word] & bits[row, word])
    return size


def _narrow(to: Array, part: Int, cells: Array, cell: int, bits: Array, row: Int, label: Int) -> int:
    """Write to `to[part]` the concepts of a cell that give a point this label, and count them."""
    for word in range(bits.shape[1]):
        to[part, word] = cells[cell, word] & (bits[row, word] ^ label - 1)
    return _held(to, part, to, part)


def _sets(stop: Array, found: Array, bits: Array, cells: Array, rows: Array, first: Int, goal: int) -> int:
    """The ways to fill `found` with rows that shatter each cell, the last from `first` on; up to a goal."""
    parts, kept = np.empty((2 * len(cells), bits.shape[1]), np.int64), rows.copy()
    total, missing = 0, len(found) - 1
    for last in range(max(first, missing), len(rows)):
        count, source, found[-1] = last, rows, rows[last]
        for part in range(len(parts)):
            size, alive, count = _narrow(parts, part, cells, part >> 1, bits, found[-1], ~part & 1), count, 0
            for index in range(alive):  # each later choice must leave a concept for every labeling to come
                kept[count], held = source[index], _held(parts, part, bits, source[index])
                count += min(held, size - held) >= 1 << missing - 1
            if count < missing:
                break
            source = kept
        else:
            found[0] = kept[0]
            if missing > 1:
                count = _sets(stop, found[:-1], bits, parts, kept[:count], np.int64(0), goal)
            if (total := total + count) >= goal or stop[0]:
                break
    return total


def sets(stop: Array, found: Array, roots: Array, concepts: Lists, holders: Lists, goal: int) -> int:
    """The shattered sets of `len(found)` points, two or more, of which a root is the last; up to a goal."""
    total = 0
    for root in roots:
        points, held, _ = _columns(concepts, _row(holders, root))
        is_even = np.minimum(held, len(_row(holders, root)) - held) >= 1 << len(found) - 2
        points = np.append(points[is_even & (points < root)], root)
        if len(points) >= len(found) and not stop[0]:
            met, _, is_first = _columns(holders, points)
            bits = _table(holders, points, met[is_first])
            bits[-1, 0] |= len(met) < len(holders[2])  # the concepts that hold none of the points
            total += _sets(stop, found, bits, bits[-1:], np.arange(len(points)), len(points) - 1, goal)
            if total >= goal:
                for place in range(len(found)):
                    found[place] = points[found[place]]
                break
    return total


def _in_table(work: tuple[Array, ...], most: Array, size: int, depth: int, node: Int) -> bool:
    """Whether `cells[depth]` has a tree of that depth, 2 or more. `most` bounds each row's smaller side."""
    stop, found, points, bits, cells, failed, lacking = work  # the cell `failed[i]` lacks depth `lacking[i]`
    key, need, most, held = np.int64(depth), 1 << depth - 1, most.copy(), np.empty_like(most)
    for word in cells[depth]:
        key = (key ^ word ^ key >> 29) * np.int64(-0x61C8864680B583EB)
    slot = key % len(failed)
    if lacking[slot] == depth and np.array_equal(failed[slot], cells[depth]):
        return False
    for row in range(len(most)):
        if most[row] >= need:
            held[row] = _held(cells, depth, bits, row)
            most[row] = min(held[row], size - held[row])
            if depth == 2 and most[row] >= need:
                found[node] = points[row]
                return True
    untried = most.copy()
    while untried.max() >= need and not stop[0]:
        best = untried.argmax()
        found[node], untried[best] = points[best], 0
        for label in (1, 0) if 2 * held[best] <= size else (0, 1):
            part = _narrow(cells, depth - 1, cells, depth, bits, best, label)
            if not _in_table(work, most, part, depth - 1, 2 * node + label):
                break
        else:
            return True
    _, lacking[slot] = _narrow(failed, slot, cells, depth, cells, depth, np.int64(1)), depth
    return False


def _in_lists(work: tuple, among: Array, roots: Array, depth: int, node: Int) -> bool:
    """The same for listed concepts. Below the root they become a table, unless that would be very sparse."""
    stop, found, concepts, holders = work
    if node > 1:
        points, held, is_first = _columns(concepts, among)
        most = np.minimum(held, len(among) - held) * is_first
        roots, points, most = points[most >= 1 << depth - 1], points[most > 1], most[most > 1]
        if len(roots) and len(points) * len(among) <= 64 * held.sum():
            bits = _table(holders, points, among)
            cells, slots = bits[np.full(depth + 1, -1)], min(4**depth, 2**21 // bits.shape[1]) + 1
            memory = np.empty((slots, bits.shape[1]), np.int64), np.zeros(slots, np.int8)
            return _in_table((stop, found, points, bits, cells, *memory), most, len(among), depth, node)
    labels = np.full(len(holders[2]), -1, np.int8)
    labels[among] = 0
    for root in roots:
        found[node], near = root, _row(holders, root)[labels[_row(holders, root)] == 0]
        for label in (1, 0) if 2 * len(near) <= len(among) else (0, 1):
            labels[near] = 1
            side = near if label else np.flatnonzero(labels == 0)
            labels[near] = 0
            if stop[0] or (depth > 2 and not _in_lists(work, side, roots, depth - 1, 2 * node + label)):
                break
        else:
            return True
    return False


def trees(stop: Array, found: Array, roots: Array, concepts: Lists, holders: Lists, _: int) -> int:
    """1 if a root tops a shattered tree. Node i has the children 2i and 2i + 1; its last level is omitted."""
    depth, everyone = popcount(len(found) - 1) + 1, np.arange(len(holders[2]))
    return int(_in_lists((stop, found, concepts, holders), everyone, roots, depth, np.int64(1)))


def ladders(stop: Array, found: Array, roots: Array, concepts: Lists, holders: Lists, goal: int) -> int:
    """1 if a root goes on a ladder. On rung `holders[2]` = j, a concept holds just its first j points."""
    top, missing = holders[2].max(), len(found) - 1
    for root in roots:
        found[0], rung_of = root, holders[2].copy()
        for concept in _row(holders, root):
            rung_of[concept] = top + 1 if rung_of[concept] == top else -1
        if not missing or stop[0]:
            return 1 - stop[0]
        sizes, held = np.bincount(rung_of + 1), np.zeros(top + 3, np.int64)
        above = np.empty_like(concepts[2])  # the holders on the top rung; -1 if the point would empty a rung
        for point in range(len(above)):
            for concept in _row(holders, point):
                held[rung_of[concept] + 1] += 1
            above[point] = held[-1]
            for rung in range(1, top + 3):
                above[point], held[rung] = above[point] if held[rung] < sizes[rung] else -1, 0
        # The point that is i steps from the end is held by i concepts of the top rung.
        if (np.bincount(np.minimum(above + 1, missing), None, missing + 1)[:0:-1] - 1).cumsum().min() >= 0:
            later = np.flatnonzero(above >= missing - 1)
            later = later[np.argsort(-above[later])]
            if ladders(stop, found[1:], later, concepts, (holders[0], holders[1], rung_of), goal):
                return 1
    return 0


def traces(stop: Array, found: Array, roots: Array, concepts: Lists, holders: Lists, goal: int) -> int:
    """The goal, if a root and some later points cut the cells `holders[2]` into so many parts."""
    missing, most = len(found) - 1, 1 << min(len(found) - 1, 62)  # the most parts of one cell
    for root in roots:
        found[:], cell_of = root, 2 * holders[2]
        for concept in _row(holders, root):
            cell_of[concept] += 1
        sizes = np.bincount(cell_of)
        cell_of, sizes = ((sizes > 0).cumsum() - 1)[cell_of], sizes[sizes > 0]
        if len(sizes) >= goal or stop[0]:
            return goal * (1 - stop[0])
        held, is_next, best = np.zeros_like(sizes), np.zeros_like(concepts[2]), 0
        for point in range(len(is_next) - 1 if np.minimum(sizes, most).sum() >= goal else 0, root, -1):
            # The point adds at most `gain` parts, now or later, and each point after it at most `best`.
            gain, wanted = len(_row(holders, point)), max(1, goal - len(sizes) - (missing - 1) * best)
            if gain >= wanted:
                for concept in _row(holders, point):
                    held[cell_of[concept]] += 1
                gain = 0
                for cell in range(len(sizes)):
                    gain, held[cell] = gain + min(held[cell], sizes[cell] - held[cell], most // 2), 0
            is_next[point], best = gain >= wanted, max(best, gain)
        later = np.flatnonzero(is_next)
        if len(later) and traces(stop, found[1:], later, concepts, (holders[0], holders[1], cell_of), goal):
            return goal
    return 0
