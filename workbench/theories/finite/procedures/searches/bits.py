"""Bit matrices, for kernels: `bits[i]` is a set as 64-bit words, whose unused bits are 0."""

import numpy as np

from .native import Array, int64, popcount, unsigned

MIXER = -0x61C8864680B583EB  # 2^64 over the golden ratio


def words_for(count: int) -> int:
    return (count + 63) >> 6


def last_word(count: int) -> int:
    """The bits in use in the last word of a set of `count` places."""
    return ~(int64(-2) << ((count - 1) & 63))


def size_of(bits: Array, row: int) -> int:
    size = 0
    for word in range(bits.shape[1]):
        size += popcount(bits[row, word])
    return size


def overlap(places: Array, masks: Array, start: int, stop: int, bits: Array, row: int) -> int:
    """How much of a set lies in a row. The set is its nonzero words, `masks[start:stop]`, at `places`."""
    size = 0
    for entry in range(unsigned(start), unsigned(stop)):
        size += popcount(masks[entry] & bits[unsigned(row), places[entry]])
    return size


def narrow(
    places: Array, masks: Array, start: int, stop: int, to: int, bits: Array, row: int, label: int
) -> int:
    """Write from `to` on the part of such a set that is in a row, or for label 0 is not; return its end."""
    for entry in range(unsigned(start), unsigned(stop)):
        mask = masks[entry] & (bits[unsigned(row), places[entry]] ^ (label - 1))
        places[unsigned(to)], masks[unsigned(to)] = places[entry], mask
        to += 1 if mask else 0
    return to


def everything(count: int, room: int) -> tuple[Array, Array]:
    """The `places` and `masks` of such sets, with this much room. The full set stands at the start."""
    places, masks = np.empty(room, np.uint32), np.empty(room, np.int64)
    for word in range(words_for(count)):
        places[word], masks[word] = word, -1
    masks[words_for(count) - 1] = last_word(count)
    return places, masks


def mixed(state: int, word: int) -> int:
    state = (state ^ word) * int64(MIXER)
    return state ^ (state >> 29)


def transposed(bits: Array, count: int) -> Array:
    """The transpose of a matrix of sets of `count` places."""
    flipped = np.zeros((count, words_for(len(bits))), np.int64)
    for row in range(len(bits)):
        for word in range(bits.shape[1]):
            rest = bits[row, word]
            while rest:
                flipped[unsigned(64 * word + popcount(~rest & rest - 1)), row >> 6] |= int64(1) << (row & 63)
                rest &= rest - 1
    return flipped


def keep_distinct(bits: Array, names: Array) -> int:
    """Move the sets to the front, with their names if any, and count them. Most repeats are dropped."""
    earlier, kept = np.zeros(8 * len(bits), np.int32), 0
    for row in range(len(bits)):
        state, is_new = int64(1), False
        for word in range(bits.shape[1]):
            state = mixed(state, bits[row, word])
        slot = (mixed(state, state >> 37) & 0xFFFFFFFF) * len(earlier) >> 32
        for word in range(bits.shape[1]):
            is_new |= bits[earlier[slot], word] != bits[row, word]
            bits[kept, word] = bits[row, word]
        if len(names):
            names[kept] = names[row]
        if is_new or not kept:
            earlier[slot], kept = kept, kept + 1
    return kept


def splits_within(
    concepts: Array, starts: Array, entries: Array, below: int, need: int, tally: Array
) -> tuple[Array, Array]:
    """The points below a number that leave `need` of these concepts on each side, and their holders there.

    An empty row follows theirs. `tally` has a zero for each point, and has them again afterwards.
    """
    total = 0
    for concept in concepts:
        total += starts[concept + 1] - starts[concept]
    points, touched, kept = np.empty(min(total, below), np.int64), 0, 0
    for concept in concepts:
        for point in entries[starts[concept] : starts[concept + 1]]:
            if point >= below:
                break
            if not tally[point]:
                points[touched] = point
                touched += 1
            tally[point] += 1
    for point in points[:touched]:
        if need <= tally[point] <= len(concepts) - need:
            points[kept] = point
            kept += 1
            tally[point] = kept
        else:
            tally[point] = 0
    bits = np.zeros((kept + 1, words_for(len(concepts))), np.int64)
    for place in range(len(concepts) if kept else 0):
        for point in entries[starts[concepts[place]] : starts[concepts[place] + 1]]:
            if point >= below:
                break
            if tally[point]:
                bits[tally[point] - 1, place >> 6] |= int64(1) << (place & 63)
    for point in points[:kept]:
        tally[point] = 0
    return bits, points[:kept]
