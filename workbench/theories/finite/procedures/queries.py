"""The procedures for the queries about one finite class. `samples` are explained in classes.py.

Every question loads this file and few need NumPy, so the rest is imported late.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import TYPE_CHECKING

from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, integer_of, items
from workbench.checker.registry import Need, Search, procedure, tolerating
from workbench.checker.sorts import sort_of
from workbench.checker.terms import OO, App, Call, Term, Text, app

if TYPE_CHECKING:
    from .systems import SetSystem

Samples = list[list[list[Term]]]


def _table(subject: Term, samples: Samples) -> Generator[Term, None, SetSystem]:
    from .classes import completeness, system_of

    system = system_of(subject, samples)
    yield from completeness(subject, samples)
    return system


def _stated(claim: Term) -> tuple[Call, str, int]:
    """The query, a comparison and a number. A statement is `>= 1` if affirmed, and `<= 0` if denied."""
    match claim:
        case App(">=" | "<=" | "==" as op, (Call() as query, number)) if sort_of(query) == "number":
            return query, op, integer_of(number)
        case App("not", (Call() as query,)) | (Call() as query) if sort_of(query) == "truth":
            return (query, ">=", 1) if query is claim else (query, "<=", 0)
    raise Rejected("the claim must bound a query by an integer, or affirm or deny one")


def natural_of(term: Term) -> int:
    require((count := integer_of(term)) >= 0, f"{term} is negative")
    return count


def rounds_of(query: Call) -> float:
    return math.inf if (rounds := query.option("rounds") or OO) == OO else natural_of(rounds)


def _is_shattered_tree(system: SetSystem, nodes: Sequence[Term]) -> bool:
    return len(set(system.leaves(map(system.position, nodes)).tolist())) == len(nodes) + 1


@procedure
@tolerating(nonreal=True)
def count_of_concepts(claim: Term, samples: Samples) -> Iterator[Need]:
    """The value of `size`, `labelings`, `shatters` or `shatters_tree`, by going through the concepts."""
    query, op, number = _stated(claim)
    require(query.name in ("size", "labelings", "shatters", "shatters_tree"), "that is no count of concepts")
    system = yield from _table(
        query.args[0] if query.name == "size" else Call("restrict", query.args), samples
    )
    if query.name == "shatters_tree":
        found = int(_is_shattered_tree(system, items(query.args[1])))
    else:
        found = (
            int(len(system) == 1 << len(items(query.args[1]))) if query.name == "shatters" else len(system)
        )
    require(holds(app(op, found, number)), f"counting gives {found}")


def mistaken(system: SetSystem, learner: str, points: Sequence[Term], labels: list[int]) -> Iterator[bool]:
    """Whether the learner errs on each example, if the adversary settles each free choice and tie."""
    require(len(labels) == len(points), "the labels do not fit the points")
    survivors, holders = set(range(len(system))), system.columns(points)
    for turn, label in enumerate(labels):
        ones = survivors.intersection(holders[turn].tolist())
        survivors, wrong = (ones, survivors - ones) if label else (survivors - ones, ones)
        require(survivors, "no concept agrees with the examples")
        yield len(wrong) >= (len(survivors) if learner == "halving" else 1)


@procedure
@tolerating(nonreal=True)
def lower_bound_by_witness(
    claim: Term, samples: Samples, points: list[Term], labels: list[int]
) -> Iterator[Need]:
    """`query >= n`, `tree` or `ladder`: the points, or for `mistakes` the labelled examples, show it."""
    query, op, number = _stated(claim)
    system = yield from _table(query.args[0], samples)
    require(all(system.position(p) < len(system.points) for p in points), "a point is not one of the class")
    match query.name, query.args[-1]:
        case "vc", _:
            found = len(points) if len(system.labelings(points)) == 1 << len(points) else -1
        case "ldim" | "tree", last:
            depth = len(points).bit_length() if _is_shattered_tree(system, points) else -1
            found = depth if query.name == "ldim" else depth >= natural_of(last)
        case "growth", size if len(points) <= natural_of(size):
            found = len(system.labelings(points))
        case "ladder", length if len(points) == natural_of(length):
            rungs = {("1" * rung).ljust(len(points), "0") for rung in range(len(points))}
            found = rungs <= system.labelings(points).keys()
        case "mistakes", Text("consistent" | "halving" as learner) if len(points) <= rounds_of(query):
            found = sum(mistaken(system, learner, points, labels))
        case _:
            raise Rejected(f"these points are no witness for {query.name}")
    require(op == ">=" and found >= number, "the witness does not show this")


def _fails(search: Callable[..., object], *arguments: object) -> Search:
    return Search(lambda: search(*arguments) is None, ())


@procedure
@tolerating(nonreal=True)
def upper_bound_by_search(claim: Term, samples: Samples) -> Iterator[Need]:
    """`query <= n`, `not tree` or `not ladder`: an exhaustive search finds no witness of the contrary."""
    from .searches import games, ladders, mistake_trees, shattering, traces

    query, op, number = _stated(claim)
    require(op == "<=" and number >= -1, "no search shows this")
    system = yield from _table(query.args[0], samples)
    match query.name, query.args[-1]:
        case "vc", _:
            yield _fails(shattering.shattered_set, system, number + 1)
        case "ldim" | "tree", last:
            yield _fails(
                mistake_trees.tree_top, system, number + 1 if query.name == "ldim" else natural_of(last)
            )
        case "ladder", length:
            yield _fails(ladders.ladder_points, system, natural_of(length))
        case "growth", size:
            yield _fails(traces.points_with_labelings, system, natural_of(size), number + 1)
        case "mistakes", Text("consistent" | "halving" as learner) if number >= 0:
            yield _fails(games.first_move, system, learner, number + 1, rounds_of(query))
        case _:
            raise Rejected(f"no search settles {query.name}")


@procedure
@tolerating(nonreal=True)
def count_of_shattered_sets(claim: Term, samples: Samples, sizes: int) -> Iterator[Need]:
    """`shattered_sets`, or a bound on it. Sets of fewer than `sizes` points are counted by search."""
    from .classes import is_finite
    from .searches.shattering import bounds_on_count

    query, op, number = _stated(claim)
    require(query.name == "shattered_sets" and is_finite(query.args[0]), "the points must be finitely many")
    system = yield from _table(query.args[0], samples)
    yield Search(lambda: all(holds(app(op, end, number)) for end in bounds_on_count(system, sizes)), ())
