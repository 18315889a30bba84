"""The search for shattered mistake trees.

A set of concepts has a tree of depth d if some point leaves a tree of depth d - 1 on each side, which takes
2^(d - 1) concepts. The smaller side is tried first, and outcomes are remembered. A point is counted
again only at the depth at which its last count could be enough.
"""

import numpy as np

from ..systems import Flags, SetSystem
from .bits import everything, keep_distinct, mixed, narrow, overlap, size_of, splits_within
from .matrices import Matrix, matrix_of, remembered
from .native import LIMIT, Array, Job, first_success, int64, take

Levels = list[Array]  # the points of a tree, level by level, without the last level

_SORTED_POINTS = 4
_MEMO_WORDS = 1 << 25
_DENSE_BITS = 1 << 29
_SPARSE_RATIO = 64  # a class is sparse if fewer than one cell in this many is 1
_ENTER, _CHOOSE, _DESCEND, _RETURN = range(4)
_LENGTH, _REACHED, _MISSED, _HEAD = range(4)  # a record of the memo; its words follow the head


def _record_of(memo: Array, index: Array, places: Array, masks: Array, start: int, stop: int) -> int:
    """Where this set's record starts in `memo`, whose slot 0 says how full it is. A new one knows nothing."""
    state = length = stop - start
    for entry in range(start, stop):
        state = mixed(state + places[entry], masks[entry])
    slot = mixed(state, state >> 37) >> 20 & len(index) - 1
    while index[slot]:
        record = int64(index[slot])
        if memo[record + _LENGTH] == length:
            difference = 0
            for entry in range(start, stop):
                at = record + _HEAD + 2 * (entry - start)
                difference |= (memo[at] ^ masks[entry]) | (memo[at + 1] ^ int64(places[entry]))
            if not difference:
                return record
        slot = slot + 1 & len(index) - 1
    record = index[slot] = memo[0]
    memo[record + _LENGTH], memo[record + _REACHED], memo[record + _MISSED] = length, 0, 64
    for entry in range(start, stop):
        at = record + _HEAD + 2 * (entry - start)
        memo[at], memo[at + 1] = masks[entry], places[entry]
    memo[0] += _HEAD + 2 * length
    return record


def _fresh_memo(words: int, width: int) -> tuple[Array, Array]:
    """An empty memo and its index, to follow a full one of so many words."""
    room = 1 << 10
    while room < 4 * max(min(words, _MEMO_WORDS // 4), width):
        room *= 2
    memo = np.empty(room, np.int64)
    memo[0] = 1
    return memo, np.zeros(room // 4, np.uint32)


def _bring_forward(points: Array, held: Array, d: int, turn: int, stop: int, size: int) -> None:
    """Of the points in row d from `turn` on, put first the one that splits `size` concepts most evenly."""
    best = turn
    for other in range(turn + 1, stop):
        if abs(2 * held[d, other] - size) < abs(2 * held[d, best] - size):
            best = other
    points[d, turn], points[d, best] = points[d, best], points[d, turn]
    held[d, turn], held[d, best] = held[d, best], held[d, turn]


def _search(control: Array, task: int, bits: Array, height: int, depth: int, tree: Array) -> int:
    """The task under which a tree of this depth, at least 2, is found, or -1.

    If `task` is -1, each point is a task from `control`, as the root. The nodes go to `tree` from slot 1.
    numba cannot cache a recursive function, so the state of the node whose subtree has depth d stands in
    row d of each array. `heads[d, b]` starts a linked list of the points whose smaller side had about 2^b
    concepts when they were last counted.
    """
    count, width = bits.shape
    shared = task < 0
    places, masks = everything(height, depth * (width + 1))
    frames = np.zeros((9, depth + 2), np.int64)
    starts, stops, sizes, nodes, records = frames[0], frames[1], frames[2], frames[3], frames[4]
    listed, tried, labels, is_second = frames[5], frames[6], frames[7], frames[8]
    even, held_by = np.empty((depth + 1, count), np.uint32), np.empty((depth + 1, count), np.int64)
    heads = np.zeros((depth + 2, depth + 1), np.uint32)
    links, linked = np.empty((depth + 2) * count, np.uint32), np.empty((depth + 2) * count, np.uint32)
    memo, index = np.ones(1, np.int64), np.zeros(1, np.uint32)
    for point in range(count - 1, -1, -1):
        link = (depth + 1) * count + point
        links[link], linked[link], heads[depth + 1, depth - 1] = heads[depth + 1, depth - 1], point, link
    d, stops[depth], sizes[depth], nodes[depth] = depth, width, height, 1
    state, outcome, trusting, has_gaps = _ENTER, False, True, False
    while d <= depth and task < control[LIMIT]:
        if state == _ENTER:
            start, stop, size = starts[d], stops[d], sizes[d]
            state, records[d] = _RETURN, 0
            if 2 < d < depth:
                if memo[0] + _HEAD + 2 * (stop - start) > len(memo):
                    memo, index = _fresh_memo(len(memo), width)
                    records[:] = 0
                record = _record_of(memo, index, places, masks, start, stop)
                outcome = memo[record + _REACHED] >= d
                if memo[record + _MISSED] <= d or (outcome and trusting):
                    has_gaps |= outcome
                    continue
                records[d] = record
            for bucket in range(d - 1):
                heads[d, bucket] = heads[d + 1, bucket]
            link, free, found = heads[d + 1, d - 1], d * count, 0
            while link and not (found and d == 2 < depth):
                point, link = linked[link], links[link]
                held = overlap(places, masks, start, stop, bits, point)
                fewer, bucket = min(held, size - held), d - 2
                if fewer >= 2:
                    even[d, found], held_by[d, found] = point, held
                    found += fewer >= 1 << d - 1
                    while fewer < 1 << bucket:
                        bucket -= 1
                    links[free], linked[free], heads[d, bucket] = heads[d, bucket], point, free
                    free += 1
            state, listed[d], tried[d] = _CHOOSE, found, -1
        if state == _CHOOSE:
            turn = tried[d] + 1
            if shared and d == depth:
                task = take(control)
                turn = task
            elif turn < min(_SORTED_POINTS, listed[d]):
                _bring_forward(even, held_by, d, turn, listed[d], sizes[d])
            state, tried[d], outcome = _RETURN, turn, turn < listed[d]
            if outcome:
                tree[nodes[d]] = even[d, turn]
                if d > 2:
                    state, is_second[d], labels[d] = _DESCEND, 0, 2 * held_by[d, turn] <= sizes[d]
        if state == _RETURN:
            if records[d]:
                memo[records[d] + (_REACHED if outcome else _MISSED)] = d
            if d == depth and outcome and has_gaps:
                # The memo vouched for subtrees without writing them down, so go through once more.
                state, trusting, has_gaps, is_second[d] = _DESCEND, False, False, 0
            else:
                d += 1
                if not outcome:
                    state = _CHOOSE
                elif d <= depth and not is_second[d]:
                    state, is_second[d], labels[d] = _DESCEND, 1, 1 - labels[d]
        if state == _DESCEND:
            point, held, label = even[d, tried[d]], held_by[d, tried[d]], labels[d]
            starts[d - 1] = stops[d]
            stops[d - 1] = narrow(places, masks, starts[d], stops[d], stops[d], bits, point, label)
            sizes[d - 1], nodes[d - 1] = held if label else sizes[d] - held, 2 * nodes[d] + label
            state, d = _ENTER, d - 1
    return task if d > depth and outcome else -1


def _kernel(
    control: Array,
    tree: Array,
    depth: int,
    dense: Array,
    alive: Array,
    roots: Array,
    starts: Array,
    entries: Array,
    holder_starts: Array,
    holders: Array,
) -> int:
    """A tree for the concepts of `dense`; or, if it has no rows, for the living holders of some root."""
    if len(dense):
        return _search(control, int64(-1), dense, len(alive), depth, tree)
    tally = np.zeros(len(holder_starts), np.int32)
    for _ in range(control[LIMIT]):
        task = take(control)
        if task >= control[LIMIT]:
            break
        near, height = np.empty(holder_starts[roots[task] + 1] - holder_starts[roots[task]], np.int64), 0
        for concept in holders[holder_starts[roots[task]] : holder_starts[roots[task] + 1]]:
            near[height] = concept
            height += alive[concept]
        bits, points = splits_within(near[:height], starts, entries, len(tally), int64(2), tally)
        promising = False
        for row in range(len(bits)):
            promising |= 1 << depth - 1 <= size_of(bits, row) <= height - (1 << depth - 1)
        if (
            promising
            and _search(control, task, bits[: keep_distinct(bits, points)], height, depth, tree) >= 0
        ):
            for node in range(1, 1 << depth - 1):
                tree[node] = points[tree[node]]
            return task
    return -1


def _levels(matrix: Matrix, depth: int, tasks: int, *arguments: Array) -> tuple[int, Levels] | None:
    what = f"looking for a mistake tree with {depth} more levels"
    success = first_success(Job(_kernel, (depth, *arguments), tasks, matrix.cells, 1 << depth - 1, what))
    if success is None:
        return None
    return success[0], [success[1][1 << level : 2 << level] for level in range(depth - 1)]


def _dense_tree(matrix: Matrix, depth: int) -> Levels | None:
    nothing, everyone = np.empty(0, np.int64), np.ones(matrix.height, bool)
    dense, roots = matrix.bits[: matrix.splitting(2)], matrix.splitting(1 << depth - 1)
    found = _levels(matrix, depth, roots, dense, everyone, *[nothing] * 5)
    return None if found is None else found[1]


def _sparse_tree(matrix: Matrix, alive: Flags, counts: Array, depth: int) -> Levels | None:
    """A tree for the living concepts, of which `counts` hold each point."""
    height, half = int(np.count_nonzero(alive)), 1 << depth - 1
    if depth == 1:
        return [] if height > 1 else None
    fewer = np.minimum(counts, height - counts)
    roots = np.flatnonzero(fewer >= half)
    roots = roots[np.argsort(-fewer[roots], kind="stable")]
    if depth == 2:
        return [roots[:1]] if len(roots) else None
    lists = [part for side in (matrix.concepts, matrix.holders) for part in (side.starts, side.entries)]
    # The holders of a hub are too many for a bit matrix.
    is_hub = counts[roots] * min(len(counts), len(matrix.concepts.entries)) > 16 * _DENSE_BITS
    hubs, roots = roots[is_hub].tolist(), roots[~is_hub]
    while hubs or len(roots):
        ones: Levels | None = None
        if hubs:
            root = hubs.pop(0)
        elif found := _levels(
            matrix, depth - 1, len(roots), np.empty((0, 0), np.int64), alive, roots, *lists
        ):
            root, roots, ones = roots[found[0]], roots[found[0] + 1 :], found[1]
        else:
            break
        near = matrix.holders[root][alive[matrix.holders[root]]]
        inside = np.zeros_like(alive)
        inside[near] = True
        inside_counts = np.bincount(matrix.concepts.taken(near).entries, minlength=len(counts))
        ones = _sparse_tree(matrix, inside, inside_counts, depth - 1) if ones is None else ones
        if ones is None:
            continue
        if (zeros := _sparse_tree(matrix, alive & ~inside, counts - inside_counts, depth - 1)) is not None:
            return [np.array([root]), *map(np.concatenate, zip(zeros, ones, strict=True))]
    return None


@remembered
def tree_top(system: SetSystem, depth: int) -> list[int] | None:
    """A shattered tree in level order without its last level, below which each path leaves two concepts."""
    if depth >= len(system).bit_length():
        return None
    if depth < 2:
        return []
    matrix = matrix_of(system)
    if matrix.cells <= min(_DENSE_BITS, _SPARSE_RATIO * len(system.concepts.entries)):
        levels = _dense_tree(matrix, depth)
    else:
        levels = _sparse_tree(matrix, np.ones(matrix.height, bool), matrix.holders.sizes, depth)
    return None if levels is None else list(matrix.order[np.concatenate(levels)].tolist())


def has_no_tree(system: SetSystem, depth: int) -> bool:
    return tree_top(system, depth) is None
