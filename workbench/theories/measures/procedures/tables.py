"""A finite class as a table of labels, and its measures by their definitions. Sets of rows are bit masks."""

import bisect
import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from workbench import clock
from workbench.checker.arithmetic.numbers import compare
from workbench.checker.errors import require
from workbench.checker.evaluate import holds, items, literal, value
from workbench.checker.terms import ZERO, Call, Family, Term, app, subterms
from workbench.reading.label_tables import LabelTable, label_table
from workbench.reading.points import name_of

from ...classes.procedures.patterns import formula
from ...finite.procedures.classes import admitted, labelled, names_of
from ...finite.procedures.searches import witness as searched
from ...finite.procedures.systems import MAX_ENTRIES, Flags, Indices, SetSystem, dense, within_limit

Cells = Sequence[int]
_MANY_SPLITS = 100


@functools.lru_cache(maxsize=8)
def listed(source: SetSystem | Family, at: Term | None = None) -> LabelTable:
    if isinstance(source, SetSystem):
        return LabelTable.of(source.points, source.names, (0, 1), dense(source.concepts).view(np.uint8))
    points, concepts = admitted((family := formula(source)).point, at), admitted(family.concept)
    codes, labels = labelled(family, points, concepts)
    return LabelTable.of(names_of(points), names_of(concepts), [*map(name_of, labels)], codes)


def table_of(functions: Term) -> LabelTable:
    match functions:
        case Call("restrict", (inner, at)):
            return listed(inner, at) if isinstance(inner, Family) else table_of(inner).restricted(items(at))
    return label_table(functions) if isinstance(functions, Call) else listed(functions)


def mask(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


@functools.lru_cache(maxsize=4)
def splits(table: LabelTable, query: Call) -> dict[tuple[int, ...], Cells]:
    """For a point with a label or two, the rows on either side: of a choice, of agreement, or of a level."""
    found: dict[tuple[int, ...], Cells] = {}
    labels, gap = list(map(literal, table.labels)), 2 * query.args[1] if query.name == "fat" else ZERO
    order = functools.cmp_to_key(compare)
    for x, column in enumerate(table.columns):
        for a in (held := {y: mask(column == y) for y in np.unique(column).tolist()}):
            within_limit(len(found) * (len(table) // 32 + 64))
            if query.name == "natarajan":
                found |= {(x, a, b): (held[a], held[b]) for b in held if b > a}
            elif query.name == "graph_dim":
                found[x, a] = mask(column != a), held[a]
            else:
                require(table.is_numeric and (gap is ZERO or holds(app(">", gap, 0))), "there are no levels")
                b = bisect.bisect_left(table.labels, order(value(labels[a] + gap)), a + 1, key=order)
                found[x, a, b] = mask(column <= a), mask(column > b - 1)
    return found


@functools.lru_cache(maxsize=2)
def as_sets(table: LabelTable, query: Call) -> SetSystem | None:
    """The class on the `splits` whose VC dimension is `pdim` or `graph_dim`, if it is worth a kernel."""
    test = {"pdim": np.greater, "graph_dim": np.equal}.get(query.name)
    if test and _MANY_SPLITS < len(keys := list(splits(table, query))) < MAX_ENTRIES / len(table):
        return SetSystem.of(keys, np.array([test(table.columns[x], a) for x, a, *_ in keys]).T)
    return None


def chains(grow: Callable[..., Cells], start: Cells, choices: Sequence[Any], size: int) -> Iterator[Any]:
    """Each way to make so many choices, with what grows from it. A barren one is not tried further down."""
    clock.check()
    yield from [([], start)] * (size == 0)
    alive = [(each, grown) for each in choices if size > 0 and (grown := grow(start, each, size - 1))]
    for place, (choice, grown) in enumerate(alive[: max(0, len(alive) - size + 1)], 1):
        rest = chains(grow, grown, [each for each, _ in alive[place:]], size - 1)
        yield from (([choice, *later], end) for later, end in rest)


def witnesses(table: LabelTable, query: Call, size: int, among: Sequence[Any] = ()) -> Iterator[Any]:
    """So many points as hold a star or a pseudo-cube; or so many splits as leave a row in every cell."""

    def extended(points: Cells, x: int, to_come: int) -> Cells:
        is_put_off = to_come and math.comb(len(table.points), size) < 5000  # few sets are sooner tried whole
        return [*points, x] if is_put_off or centres(table, [*points, x], query.name == "star") else []

    def halved(cells: Cells, split: tuple[int, ...], to_come: int) -> Cells:
        parts = (cell & side for cell in cells for side in sides[split])
        kept = list(itertools.takewhile(lambda part: part.bit_count() >> to_come, parts))
        return kept if len(kept) == 2 * len(cells) else []

    if query.name in ("star", "ds_dim"):
        return chains(extended, [], range(len(table.points)), size)
    sides = splits(table, query)
    return chains(halved, [(1 << len(table)) - 1], among or list(sides), size)


def digits(table: LabelTable, points: Sequence[int]) -> Indices:
    """A line for each point. Their sum is the same for two rows exactly if those agree on the points."""
    *weights, top = (len(table.labels) ** place for place in range(len(points) + 1))
    return table.columns[[*points]] * np.array(weights, np.int64 if top < 1 << 62 else object)[:, None]


def untaught(left: Flags, traces: Iterable[Indices], is_recursive: bool) -> Flags:
    """The rows that share each trace with another row; if `is_recursive`, with another that is left."""
    for keys in traces:
        clock.check()
        places = keys if keys.dtype != object and keys.max() < 64 * len(keys) else np.unique_inverse(keys)[1]
        if not (left := left & (np.bincount(places, left if is_recursive else None)[places] > 1)).any():
            break
    return left


def centres(table: LabelTable, points: Sequence[int], is_star: bool) -> Cells:
    """A row for each trace with a neighbour at each point. In a pseudo-cube, neighbours must be such too."""
    keys, rows = np.unique((parts := digits(table, points)).sum(axis=0), return_index=True)
    while True:
        left = untaught(rows >= 0, (keys - part[rows] for part in parts), not is_star)
        keys, rows = keys[left], rows[left]
        if is_star or left.all() or not left.any():
            return rows.tolist()


def needs_more(sets: Flags, most: int, proof: Iterator[list[int]]) -> bool:
    """That more columns are needed to hit each row. A node takes, then drops, a column; or it weighs rows."""
    if len(node := next(proof, [])) == 1:
        taken = needs_more(sets[~sets[:, node[0]]], most - 1, proof)
        return taken and needs_more(sets & (np.arange(sets.shape[1]) != node[0]), most, proof)
    rows, weights = node[::2], np.array(node[1::2], np.int64).clip(0, 1 << 30)
    return most < 0 or int(weights.sum()) > most * int(np.einsum("i,ij", weights, sets[rows]).max())


@functools.lru_cache(maxsize=2)
def balls(table: LabelTable, radius: Term) -> Flags:
    within_limit(len(table) ** 2)
    most = sum(holds(app("<=", distance, radius)) for distance in range(len(table.points) + 1)) - 1
    require(most >= 0, "a distance cannot be negative")
    return np.array([(table.columns != row[:, None]).sum(0, np.int32) <= most for row in table.columns.T])


def packing(rows: int, near: Sequence[int], size: int) -> list[int] | None:
    """So many of the rows, no two of them near. At most one lies in each clique."""
    clock.check()
    spare = rows
    for _ in range(size - 1):
        clique = spare
        while clique:
            spare ^= (bit := clique & -clique)
            clique &= near[bit.bit_length() - 1] ^ bit
    while size > 0 and spare:
        if (rest := packing(rows & ~near[row := spare.bit_length() - 1], near, size - 1)) is not None:
            return [row, *rest]
        spare, rows = spare ^ 1 << row, rows ^ 1 << row
    return None if size > 0 else []


def signed_sums(table: LabelTable, query: Call, halves: int) -> tuple[list[Indices], int]:
    """For parts of the points, each row's sum under each choice of signs; and the divisor of their mean."""
    points = table.positions(items(query.args[1])) if query.args[1:] else list(range(len(table.points)))
    require(0 < len(points) <= 12 * halves and all(type(y) is fmpq for y in table.labels), "no sum")
    is_formula = any(isinstance(node, Family) and node.kind == "valued" for node in subterms(query))
    are_signs = not is_formula and all(y * y == y for y in table.labels)
    scale = math.lcm(*(int(y.q) for y in table.labels))
    whole = [int(2 * y - 1 if are_signs else y * scale) for y in table.labels]
    cells = np.array(whole, np.int64 if max(map(abs, whole)) < 1 << 32 else object)[table.columns[points]]
    parts, signs = np.array_split(cells, halves), functools.partial(itertools.product, (1, -1))
    return [np.array([*signs(repeat=len(p))], int) @ p for p in parts], scale * len(points) << len(points)


@functools.lru_cache(maxsize=4)
def mean_correlation(table: LabelTable, query: Call) -> Fraction:
    (first, second), divisor = signed_sums(table, query, 2)
    return Fraction(sum(int((each + second).max(axis=1).sum()) for each in first), divisor)


def is_bound(table: LabelTable, query: Call, op: str, bound: int, witness: list[list[int]]) -> bool:
    name, first, points = query.name, witness[0] if witness else [], range(len(table.points))
    everyone = np.ones(len(table), bool)
    require(name != "fat" or holds(app(">", query.args[1], 0)), "the margin must be positive")
    match name, op:
        case "pdim" | "fat" | "natarajan" | "graph_dim" | "star" | "ds_dim", "<=" if bound >= 0:
            most = min(len(points), len(table) - 1 if name == "star" else len(table).bit_length() - 1)
            if bound < most and (system := as_sets(table, query)):
                return searched(system, Call("vc", query.args), bound + 1) is None
            return bound >= most or not any(witnesses(table, query, bound + 1))
        case "pdim" | "fat" | "natarajan" | "graph_dim", ">=":
            return bound == 0 or any(witnesses(table, query, bound, list(map(tuple, witness))))
        case "star" | "ds_dim", ">=":
            return len(first) >= bound and bool(centres(table, first, name == "star"))
        case "packing", "<=":
            return packing(mask(everyone), list(map(mask, balls(table, query.args[1]))), bound + 1) is None
        case "packing", ">=":
            return balls(table, query.args[1])[first][:, first].sum() == len(first) >= bound
        case "covering", "<=":
            return len(first) <= bound and bool(balls(table, query.args[1])[first].any(axis=0).all())
        case "covering", ">=":
            return needs_more(balls(table, query.args[1]), bound - 1, iter(witness))
        case "teaching" | "rtd", "<=" if max(map(len, witness), default=0) <= bound:
            return not untaught(everyone, (digits(table, x).sum(0) for x in witness), name == "rtd").any()
        case "teaching" | "rtd", ">=" if first:  # these rows are hard to teach; for `rtd`, among themselves
            rivals, proof = np.unique(first) if name == "rtd" else np.arange(len(table)), iter(witness[1:])
            if not witness[1:] and 0 < bound <= len(points):
                traces = (digits(table, x).sum(0)[rivals] for x in itertools.combinations(points, bound - 1))
                return (all if name == "rtd" else any)(untaught(everyone[rivals], traces, False))
            rows = table.columns.T
            return all(needs_more(rows[rivals[rivals != h]] != rows[h], bound - 1, proof) for h in first)
    return False
