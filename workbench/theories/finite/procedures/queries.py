"""The procedure for the queries about one finite class. `samples` are explained in classes.py.

Every question loads this file and few need NumPy, so the rest is imported late.
"""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, integer_of, items
from workbench.checker.registry import Need, Search, procedure, tolerating
from workbench.checker.sorts import sort_of
from workbench.checker.terms import OO, App, Call, Term, Text, app

if TYPE_CHECKING:
    from .systems import SetSystem

Samples = list[list[list[Term]]]


def natural_of(term: Term) -> int:
    require((count := integer_of(term)) >= 0, f"{term} is negative")
    return count


def rounds_of(query: Call) -> float:
    return math.inf if (rounds := query.option("rounds") or OO) == OO else natural_of(rounds)


def mistaken(system: "SetSystem", learner: str, points: Sequence[Term], labels: list[int]) -> Iterator[bool]:
    """Whether the learner errs on each example, if the adversary settles each free choice and tie."""
    require(len(labels) == len(points), "the labels do not fit the points")
    survivors, holders = set(range(len(system))), system.columns(points)
    for turn, label in enumerate(labels):
        ones = survivors.intersection(holders[turn].tolist())
        survivors, wrong = (ones, survivors - ones) if label else (survivors - ones, ones)
        require(survivors, "no concept agrees with the examples")
        yield len(wrong) >= (len(survivors) if learner == "halving" else 1)


def _depth(system: "SetSystem", nodes: Sequence[Term]) -> int:
    """That of the tree, if it is shattered; or else -1."""
    reached = {*system.leaves(map(system.position, nodes)).tolist()}
    return len(nodes).bit_length() if len(reached) > len(nodes) else -1


def _attained(system: "SetSystem", query: Call, points: list[Term], labels: list[int]) -> int:
    """The lower bound that the points show, or for `mistakes` the labelled examples."""
    require(all(system.position(p) < len(system.points) for p in points), "a point is not one of the class")
    match query.name, query.args[-1]:
        case "vc", _:
            return len(points) if len(system.labelings(points)) == 1 << len(points) else -1
        case "ldim" | "tree" as name, last:
            return _depth(system, points) if name == "ldim" else _depth(system, points) >= natural_of(last)
        case "growth", size if len(points) <= natural_of(size):
            return len(system.labelings(points))
        case "ladder", length if len(points) == natural_of(length):
            rungs = {("1" * rung).ljust(len(points), "0") for rung in range(len(points))}
            return rungs <= system.labelings(points).keys()
        case "mistakes", Text("consistent" | "halving" as learner) if len(points) <= rounds_of(query):
            return sum(mistaken(system, learner, points, labels))
    raise Rejected(f"these points are no witness for {query.name}")


@procedure
@tolerating(nonreal=True)
def query_of_table(claim: Term, samples: Samples, points: list[Term], labels: list[int]) -> Iterator[Need]:
    """A query compared with a number, affirmed or denied, once the concepts of its class are listed.

    They are counted for `size`, `labelings`, `shatters` and `shatters_tree`, and `shattered_sets` by search.
    Any other query is bounded from below by a witness, and from above by a search that finds none.
    """
    from . import searches
    from .classes import completeness, is_finite, system_of

    match claim:
        case App(">=" | "<=" | "==" as op, (Call() as query, bound)) if sort_of(query) == "number":
            number = integer_of(bound)
        case App("not", (Call() as query,)) | (Call() as query) if sort_of(query) == "truth":
            op, number = (">=", 1) if query is claim else ("<=", 0)
        case _:
            raise Rejected("the claim must bound a query by an integer, or affirm or deny one")
    name, is_listed = query.name, query.name in ("labelings", "shatters", "shatters_tree")
    system = system_of(subject := Call("restrict", query.args) if is_listed else query.args[0], samples)
    yield from completeness(subject, samples)
    if is_listed or name == "size":
        points = items(query.args[1]) if is_listed else []
        found = len(system) == 1 << len(points) if name == "shatters" else len(system)
        found = int(_depth(system, points) >= 0 if name == "shatters_tree" else found)
        require(holds(app(op, found, number)), f"counting gives {found}")
    elif name == "shattered_sets":
        require(is_finite(subject), "the points must be finitely many")
        bounds = searches.bounds_on_count
        yield Search(lambda: any(all(holds(app(op, n, number)) for n in ends) for ends in bounds(system)), ())
    elif op == ">=":
        require(_attained(system, query, points, labels) >= number, "the witness does not show this")
    else:
        require(op == "<=" and number >= -1, "no search shows this")
        yield Search(lambda: searches.witness(system, query, number + 1) is None, ())
