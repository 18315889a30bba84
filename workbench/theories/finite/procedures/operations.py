"""The class builders, on set systems."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.checker.errors import Undecided
from workbench.checker.terms import Term
from workbench.reading.points import distinct_points, named, numbered

from .systems import Incidence, SetSystem, within_limit


def restrict(system: SetSystem, points: Sequence[Term]) -> SetSystem:
    points = distinct_points(points)
    traces = SetSystem.of(list(map(named, points)), system.columns(points).transposed)
    return replace(traces, rows=replace(system.rows, concepts=traces.rows.concepts[system.rows.concepts]))


def dual(system: SetSystem) -> SetSystem:
    swapped = SetSystem.of(system.names, system.holders, system.points)
    aliases = system.rows if len(system.rows.names) > len(system) or not system.rows.complete else None
    return replace(swapped, rows=replace(swapped.rows, complete=system.aliases is None), aliases=aliases)


def complement(system: SetSystem) -> SetSystem:
    return replace(system, concepts=Incidence.of_table(~system.concepts.table()), open_ended=False)


def combined(operation: str, left: SetSystem, right: SetSystem) -> SetSystem:
    """On the points of either. `union` lists the left concepts first; `meet` and `join` list the pairs."""
    if left.aliases or right.aliases:
        raise Undecided(f"{operation} cannot match up the points of a dual in which some have several names")
    (points, places), ones, others = numbered(right.points, left.points), left.concepts, right.concepts
    owners = np.append(ones.owners, len(left) + others.owners)
    columns = np.append(ones.entries, np.array(places, np.int64)[others.entries])
    rows = Incidence.of_pairs(owners, columns, len(left) + len(right), len(points))
    if operation != "union":
        pairs = len(left) * len(right)
        within_limit(pairs + len(right) * len(ones.entries) + len(left) * len(others.entries))
        firsts, seconds = np.divmod(np.arange(pairs), max(len(right), 1))
        both = rows.taken(firsts), rows.taken(len(left) + seconds)
        codes = np.sort(np.concatenate([side.owners * len(points) + side.entries for side in both]))
        codes = codes if operation == "join" else codes[np.diff(codes, prepend=-1) == 0]
        rows = Incidence.of_pairs(*np.divmod(codes, max(len(points), 1)), pairs, len(points))
    return SetSystem.of(points, rows, open_ended=left.open_ended and right.open_ended)
