"""Rules for the queries about a finite class. `samples` are explained in finite/classes.py."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, integer_of, items
from workbench.checker.obligations import Need, Search
from workbench.checker.registry import procedure, tolerating
from workbench.checker.sequents import sides
from workbench.checker.statements import universal_parts
from workbench.checker.terms import OO, App, Call, Num, Term, Text, Var, app, substitute, term_of
from workbench.reading.conventions import closure

from .names import natural_of

if TYPE_CHECKING:
    from .systems import SetSystem

Samples = list[list[list[Term]]]
_STATEMENTS = ("shatters", "shatters_tree", "tree", "ladder")


def _system(subject: Term, samples: Samples) -> tuple[SetSystem, list[Term]]:
    """The class, and what must be proved for these to be all its concepts."""
    from .classes import completeness, system_of  # every question loads the rules, but few need NumPy

    return system_of(subject, samples), list(completeness(subject, samples))


def _stated(claim: Term) -> tuple[Call, str, int]:
    """The query, a comparison and a number. A statement is `>= 1` if affirmed, and `<= 0` if denied."""
    match claim:
        case App(">=" | "<=" | "==" as op, (Call() as query, number)) if query.name not in _STATEMENTS:
            return query, op, integer_of(number)
        case App("not", (Call(name) as query,)) if name in _STATEMENTS:
            return query, "<=", 0
        case Call(name) if name in _STATEMENTS:
            return claim, ">=", 1
    raise Rejected("this rule bounds a query by an integer, or affirms or denies one")


def game_of(query: Call) -> tuple[str, float]:
    """The learner and the number of rounds."""
    learner, rounds = query.args[1], query.option("rounds") or OO
    if not (isinstance(learner, Text) and learner.value in ("consistent", "halving")):
        raise Rejected("this rule is about Consistent and Halving")
    return learner.value, math.inf if rounds == OO else natural_of(rounds)


def _paths(system: SetSystem, nodes: Sequence[Term]) -> int:
    """How many paths of the tree some concept follows."""
    require(len(nodes) & (len(nodes) + 1) == 0, "a tree has 2^d - 1 nodes")
    return len(set(system.leaves([system.position(node) for node in nodes]).tolist()))


def subject_of(query: Call) -> Term:
    """A class that is asked about listed points matters only on those."""
    on_points = query.name in ("shatters", "labelings", "shatters_tree")
    return Call("restrict", query.args) if on_points else query.args[0]


@procedure
@tolerating(nonreal=True)
def finite_count(claim: Term, samples: Samples) -> Iterator[Need]:
    """size, labelings, shatters and shatters_tree, by going through the concepts."""
    query, op, number = _stated(claim)
    system, premises = _system(subject_of(query), samples)
    match query.name:
        case "size" | "labelings":
            found = len(system)
        case "shatters":
            found = len(system) == 1 << len(items(query.args[1]))
        case "shatters_tree":
            found = _paths(system, nodes := items(query.args[1])) == len(nodes) + 1
        case _:
            raise Rejected(f"this rule does not count {query.name}")
    require(holds(app(op, int(found), number)), f"counting gives {found}")
    yield from premises


def mistaken(system: SetSystem, learner: str, points: Sequence[Term], labels: str) -> list[bool]:
    """Whether the learner errs on each example, if the adversary settles each free choice and tie."""
    require(len(labels) == len(points) and set(labels) <= {"0", "1"}, "the labels do not fit the points")
    survivors, holders, mistakes = set(range(len(system))), system.columns(points), []
    for turn, label in enumerate(labels):
        ones = survivors.intersection(holders[turn].tolist())
        right, wrong = (ones, survivors - ones) if label == "1" else (survivors - ones, ones)
        require(right, "no concept agrees with the examples")
        mistakes.append(len(wrong) >= (len(right) if learner == "halving" else 1))
        survivors = right
    return mistakes


@procedure
@tolerating(nonreal=True)
def finite_witness(claim: Term, points: list[Term], samples: Samples, labels: str = "") -> Iterator[Need]:
    """A lower bound, by a shattered set or tree, a ladder, points with many labelings, or examples."""
    query, op, number = _stated(claim)
    system, premises = _system(query.args[0], samples)
    require(op == ">=", "a witness gives a lower bound")
    require(all(system.position(point) is not None for point in points), "a point is not one of the class")
    match query.name:
        case "vc":
            found = len(points) if len(system.labelings(points)) == 1 << len(points) else -1
        case "ldim" | "tree":
            depth = len(points).bit_length() if _paths(system, points) == len(points) + 1 else -1
            found = depth if query.name == "ldim" else depth >= natural_of(query.args[1])
        case "growth":
            require(len(points) <= natural_of(query.args[1]), "there are too many points")
            found = len(system.labelings(points))
        case "ladder":
            rungs = {("1" * rung).ljust(len(points), "0") for rung in range(len(points))}
            found = len(points) == natural_of(query.args[1]) and rungs <= system.labelings(points).keys()
        case "mistakes":
            learner, rounds = game_of(query)
            require(len(points) <= rounds, "there are too many examples")
            found = sum(mistaken(system, learner, points, labels))
        case _:
            raise Rejected(f"this rule has no witness for {query.name}")
    require(found >= number, "the witness falls short")
    yield from premises


def counting_bound(query: Call, system: SetSystem) -> int:
    """The most that the query can be, from numbers of concepts and points; 1 or 0 for a statement."""
    concepts, points = len(system), len(system.points)
    # The first point of a tree, or the first mistake of Halving, leaves its smaller side at most.
    logarithm = system.most_even_split.bit_length() if concepts else -1
    match query.name:
        case "vc" | "ldim":
            return logarithm
        case "tree":
            return int(natural_of(query.args[1]) <= logarithm)
        case "ladder":
            return int(natural_of(query.args[1]) <= min(concepts, points))
        case "growth":
            return min(concepts, 1 << min(natural_of(query.args[1]), concepts.bit_length()))
        case "mistakes":
            learner, rounds = game_of(query)
            return int(max(0, min(logarithm if learner == "halving" else concepts - 1, points, rounds)))
    raise Rejected(f"counting does not bound {query.name}")


@procedure
@tolerating(nonreal=True)
def finite_counting_bound(claim: Term, samples: Samples) -> Iterator[Need]:
    """Labelings, paths and rungs take a concept each. A mistake takes a point, and a concept or half."""
    query, op, number = _stated(claim)
    system, premises = _system(query.args[0], samples)
    require(op == "<=" and counting_bound(query, system) <= number, "counting does not show this")
    yield from premises


@procedure
@tolerating(nonreal=True)
def finite_search(claim: Term, samples: Samples) -> Iterator[Need]:
    """An upper bound, by exhaustive search."""
    query, op, number = _stated(claim)
    system, premises = _system(query.args[0], samples)
    require(op == "<=" and number >= -1, "no search shows this")
    match query.name:
        case "vc":
            from workbench.theories.finite.procedures.searches import shattering

            yield Search(shattering.shatters_none, (system, number + 1))
        case "ldim" | "tree":
            depth = number + 1 if query.name == "ldim" else natural_of(query.args[1])
            from workbench.theories.finite.procedures.searches import mistake_trees

            yield Search(mistake_trees.has_no_tree, (system, depth))
        case "ladder":
            from workbench.theories.finite.procedures.searches import ladders

            yield Search(ladders.has_no_ladder, (system, natural_of(query.args[1])))
        case "growth":
            from workbench.theories.finite.procedures.searches import traces

            yield Search(traces.has_fewer_labelings, (system, natural_of(query.args[1]), number + 1))
        case "mistakes":
            learner, rounds = game_of(query)
            from workbench.theories.finite.procedures.searches import games

            yield Search(games.errs_less, (system, learner, number + 1, rounds))
        case _:
            raise Rejected(f"no search settles {query.name}")
    yield from premises


def small_sets(system: SetSystem) -> int:
    """How many sets of points have no more labelings than there are concepts."""
    return sum(math.comb(len(system.points), size) for size in range(len(system).bit_length()))


@procedure
@tolerating(nonreal=True)
def finite_shattered_sets(claim: Term, samples: Samples) -> Iterator[Need]:
    """The number of shattered sets or a lower bound, by search; or an upper bound, from their sizes."""
    from .classes import is_finite

    query, op, number = _stated(claim)
    require(query.name == "shattered_sets" and is_finite(query.args[0]), "this rule does not fit")
    system, premises = _system(query.args[0], samples)
    if op == "<=":
        require(small_sets(system) <= number, "counting does not show this")
    else:
        from workbench.theories.finite.procedures.searches import shattering

        yield Search(
            shattering.shatters_exactly if op == "==" else shattering.shatters_at_least, (system, number)
        )
    yield from premises


def saturation_of(query: Term) -> tuple[str, int, Term]:
    """For a query that never falls as its count grows: that variable, its first value, and the ceiling."""
    match query:
        case Call("growth", (subject, Var(name))) if not subject.free:
            return name, 1, Call("size", (subject,))
        case Call("mistakes", (subject, _) as arguments, (("rounds", Var(name)),)) if not subject.free:
            return name, 0, Call("mistakes", arguments)
    raise Rejected("this rule is about growth(H, n) and mistakes(H, learner, rounds=T)")


@procedure
@tolerating(nonreal=True)
def finite_saturation(claim: Term, values: list[int]) -> Iterator[Need]:
    """A closed form that has these first values, and is the last of them from there on, as the ceiling is."""
    equation = universal_parts(claim)[2]
    query, closed_form = sides(equation, "==")
    name, first, ceiling = saturation_of(query)
    require(values and claim == closure(equation, query), "the claim must be about every count")
    tail = closed_form
    while True:
        match tail:
            case App("if", (App("<", (Var(variable), Num(end))), _, other)) if variable == name:
                require(end < first + len(values), "the closed form changes after the last value")
                tail = other
            case _:
                break
    require(tail == term_of(values[-1]), "the closed form does not end in the last value")
    for count, number in enumerate(values, first):
        at = {name: term_of(count)}
        require(holds(app("==", substitute(closed_form, at), number)), f"the closed form is wrong at {count}")
        yield app("==", substitute(query, at), number)
    yield app("==", ceiling, values[-1])
