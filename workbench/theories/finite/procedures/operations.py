"""The class builders, on set systems."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.checker.errors import Undecided
from workbench.checker.terms import Term

from .names import named, numbered
from .systems import Incidence, SetSystem, within_limit


def distinct_points(points: Sequence[Term]) -> list[Term]:
    places = numbered(map(named, points))[1]
    return [points[first] for first in np.unique(places, return_index=True)[1].tolist()]


def restrict(system: SetSystem, points: Sequence[Term]) -> SetSystem:
    points = distinct_points(points)
    traces = SetSystem.of(list(map(named, points)), system.columns(points).transposed)
    return replace(traces, rows=replace(system.rows, concepts=traces.rows.concepts[system.rows.concepts]))


def dual(system: SetSystem) -> SetSystem:
    swapped = SetSystem.of(system.names, system.holders, system.points)
    has_aliases = len(system.rows.names) > len(system) or not system.rows.complete
    complete = system.aliases is None
    return replace(
        swapped, rows=replace(swapped.rows, complete=complete), aliases=system.rows if has_aliases else None
    )


def complement(system: SetSystem) -> SetSystem:
    return replace(system, concepts=Incidence.of_table(~system.concepts.table()), open_ended=False)


def combined(operation: str, left: SetSystem, right: SetSystem) -> SetSystem:
    """`union`, `meet` or `join`, on the points of either class."""
    if left.aliases or right.aliases:
        raise Undecided(f"{operation} cannot match up the points of a dual in which some have several names")
    points, places = numbered(right.points, left.points)
    sizes = np.concatenate((left.concepts.sizes, right.concepts.sizes))
    columns = np.concatenate((left.concepts.entries, np.array(places, np.int64)[right.concepts.entries]))
    rows = Incidence.of_sizes(sizes, columns, len(points))
    if operation != "union":
        pairs = len(left) * len(right)
        within_limit(
            pairs + len(right) * len(left.concepts.entries) + len(left) * len(right.concepts.entries)
        )
        firsts, seconds = np.divmod(np.arange(pairs), max(len(right), 1))
        both = rows.taken(firsts), rows.taken(len(left) + seconds)
        codes = np.sort(np.concatenate([side.owners * len(points) + side.entries for side in both]))
        codes = codes if operation == "join" else codes[np.diff(codes, prepend=-1) == 0]
        rows = Incidence.of_pairs(*np.divmod(codes, max(len(points), 1)), pairs, len(points))
    return replace(SetSystem.of(points, rows), open_ended=left.open_ended and right.open_ended)
