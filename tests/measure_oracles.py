"""The further measures of a class, straight from their definitions. A class is a set of tuples."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product


def width(rows):
    return len(next(iter(rows)))


def largest(rows, test):
    """The most points whose traces pass the test. Each part of such points passes too."""
    for size in range(1, width(rows) + 2):
        subsets = combinations(range(width(rows)), size)
        if not any(test({tuple(row[x] for x in points) for row in rows}) for points in subsets):
            return size - 1


def shattering(rows, options, side):
    """`options` gives what may be chosen at a point, and `side` is the bit of a label there, or None."""

    def test(traces):
        return any(
            len({bits for trace in traces if None not in (bits := tuple(map(side, trace, chosen)))})
            == 2 ** len(chosen)
            for chosen in product(*(options(set(column)) for column in zip(*traces, strict=True)))
        )

    return largest(rows, test)


def pdim(rows):
    return shattering(rows, list, lambda y, level: y >= level)


def fat(rows, g):
    def side(y, level):
        return 1 if y >= level + g else 0 if y <= level - g else None

    return shattering(rows, lambda labels: [y + g for y in labels], side)


def natarajan(rows):
    return shattering(
        rows, lambda labels: combinations(labels, 2), lambda y, pair: pair.index(y) if y in pair else None
    )


def graph_dim(rows):
    return shattering(rows, list, lambda y, label: y == label)


def with_neighbours(traces):
    lines = Counter((x, t[:x] + t[x + 1 :]) for t in traces for x in range(len(t)))
    return {t for t in traces if all(lines[x, t[:x] + t[x + 1 :]] > 1 for x in range(len(t)))}


def ds_dim(rows):
    def test(traces):
        while (kept := with_neighbours(traces)) != traces:
            traces = kept
        return traces

    return largest(rows, test)


def star(rows):
    return largest(rows, with_neighbours)


def lessons(rows):
    """For 0, 1, 2, ... points, the concepts that so many teach."""
    for size in range(width(rows) + 1):
        taught = set()
        for points in combinations(range(width(rows)), size):
            traces = {row: tuple(row[x] for x in points) for row in rows}
            counts = Counter(traces.values())
            taught |= {row for row in rows if counts[traces[row]] == 1}
        yield size, taught


def teaching(rows):
    return next(size for size, taught in lessons(rows) if taught == set(rows))


def rtd(rows):
    rows, most = set(rows), 0
    while rows:
        size, easiest = next((size, taught) for size, taught in lessons(rows) if taught)
        rows, most = rows - easiest, max(most, size)
    return most


def distance(one, other):
    return sum(a != b for a, b in zip(one, other, strict=True))


def covering(rows, r):
    return next(
        size
        for size in range(len(rows) + 1)
        for centres in combinations(rows, size)
        if all(any(distance(row, centre) <= r for centre in centres) for row in rows)
    )


def packing(rows, r):
    def has(size):
        return any(
            all(distance(*pair) > r for pair in combinations(some, 2)) for some in combinations(rows, size)
        )

    return next(size for size in range(len(rows) + 1) if not has(size + 1))


def rademacher(rows):
    """Of the values as they are."""
    n = width(rows)
    best = (
        max(sum(s * y for s, y in zip(signs, row, strict=True)) for row in rows)
        for signs in product((1, -1), repeat=n)
    )
    return Fraction(sum(best)) / (n * 2**n)


def as_signs(rows):
    is_binary = all(y in (0, 1) for row in rows for y in row)
    return {tuple(2 * y - 1 for y in row) for row in rows} if is_binary else rows
