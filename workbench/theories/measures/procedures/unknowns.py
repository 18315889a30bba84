"""The measures of a nonempty class that is not known, as counts in a circuit."""

import functools
import itertools

import numpy as np

from workbench.checker.terms import Call
from workbench.reading.label_tables import LabelTable

from ...finite.procedures.circuits import OFF, ON, Circuit, Count, Wire
from ...finite.procedures.systems import Indices
from .tables import balls, digits, mask, signed_sums, witnesses


def measured(circuit: Circuit, table: LabelTable, has: list[Wire], query: Call) -> tuple[Count, int, int]:
    """A count, its start and its divisor, for the rows whose wires are on."""
    name, rows, points = query.name, np.arange(len(table)), range(len(table.points))
    all_of, any_of = circuit.all_of, circuit.any_of

    def survives(rivals: list[list[Indices]]) -> Wire:
        """That some row has a row in each of its lists, even after those that do not have been removed."""
        left = has
        for _ in range(1 if name in ("star", "teaching") else len(has)):
            left = [all_of((w, *(any_of(left[g] for g in r) for r in rivals[h]))) for h, w in enumerate(left)]
        return any_of(left)

    @functools.cache
    def takes(left: int, n: int) -> Wire:
        """That the rows that are left take n balls to cover, or hold n that are far apart."""
        if n <= 0 or n > left.bit_count():
            return ON if n <= 0 else OFF
        first, near = left.bit_length() - 1, balls(table, query.args[1])
        rest = takes(left ^ 1 << first, n)
        if name == "packing":
            return any_of((rest, all_of((has[first], takes(left & ~mask(near[first]), n - 1)))))
        ways = (any_of((has[h] ^ 1, takes(left & ~mask(near[h]), n - 1))) for h in rows[near[first]])
        return all_of((any_of((has[first], rest)), *ways))

    def reaches(n: int) -> Wire:
        if name in ("teaching", "rtd"):
            traces = [digits(table, x).sum(axis=0) for x in itertools.combinations(points, n - 1)]
            return survives([[rows[(t == t[h]) & (rows != h)] for t in traces] for h in rows])
        if name in ("star", "ds_dim"):
            parts = (table.columns[[*x]] for x in itertools.combinations(points, n))
            apart = ([part != part[:, [h]] for h in rows] for part in parts)
            return any_of(survives([[rows[x & (d.sum(axis=0) == 1)] for x in d] for d in a]) for a in apart)
        found = (cells for _, cells in witnesses(table, query, n))
        return any_of(all_of(any_of(w for h, w in enumerate(has) if c >> h & 1) for c in cs) for cs in found)

    if name == "rademacher":  # of sets: for each labeling, count the points at which the nearest row agrees
        (sums,), divisor = signed_sums(table, query, 1)
        n = divisor // len(sums)
        levels = (any_of(has[h] for h in rows[each > t]) for each in sums for t in range(-n, n, 2))
        return circuit.count(levels), -divisor // 2, divisor // 2
    if name in ("covering", "packing"):
        return [takes((1 << len(has)) - 1, n) for n in range(len(has) + 1)], 0, 1
    return [ON, *(reaches(x + 1) for x in points)], 0, 1
