"""The quantities of a finite class, straight from their definitions. A class is a set of 0/1 tuples."""

import functools
import itertools

from hypothesis import strategies as st

from workbench import clock
from workbench.queries.answering import answer


def ask(text):
    with clock.limit(300):
        *_, result = answer(text, [text])
    return result


def value(text):
    result = ask(text)
    assert result.status in ("exact", "proved", "refuted"), result.reason
    return int(str(result.value_term)) if result.status == "exact" else result.status == "proved"


def table(rows):
    return "table(" + ", ".join('"' + "".join(map(str, row)) + '"' for row in rows) + ")"


def tables(most_points=6, most_rows=20):
    def of_width(width):
        return st.lists(st.tuples(*[st.integers(0, 1)] * width), min_size=1, max_size=most_rows)

    return st.integers(1, most_points).flatmap(of_width)


def points(rows):
    return range(len(next(iter(rows))))


def traces(rows, chosen):
    return {tuple(row[point] for point in chosen) for row in rows}


def shattered(rows):
    subsets = (
        s for size in range(len(set(rows)).bit_length()) for s in itertools.combinations(points(rows), size)
    )
    return [subset for subset in subsets if len(traces(rows, subset)) == 2 ** len(subset)]


def vc(rows):
    return max(map(len, shattered(rows)))


def growth(rows, n):
    return max(len(traces(rows, s)) for s in itertools.combinations(points(rows), min(n, len(points(rows)))))


def splits(rows):
    sides = (
        [frozenset(row for row in rows if row[point] == label) for label in (0, 1)] for point in points(rows)
    )
    return [pair for pair in sides if all(pair)]


@functools.cache
def _ldim(rows):
    return max((1 + min(map(_ldim, pair)) for pair in splits(rows)), default=0)


def ldim(rows):
    return _ldim(frozenset(rows))


def ladder(rows, length):
    rungs = {tuple(int(i < j) for i in range(length)) for j in range(length)}
    return any(rungs <= traces(rows, chosen) for chosen in itertools.permutations(points(rows), length))


@functools.cache
def _mistakes(rows, learner, rounds):
    score = {"consistent": bool, "halving": len, "soa": _ldim}[learner]
    return max(
        (
            (score(wrong) >= score(right)) + _mistakes(right, learner, rounds - 1)
            for pair in (splits(rows) if rounds else ())
            for right, wrong in (pair, pair[::-1])
        ),
        default=0,
    )


def mistakes(rows, learner, rounds=99):
    return _mistakes(frozenset(rows), learner, rounds)


def dual(rows):
    return set(zip(*sorted(set(rows)), strict=True))
