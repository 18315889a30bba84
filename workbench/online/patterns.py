"""Find a tree, a ladder or a shattered set of a formula, or show that there is none."""

import contextlib
import random
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from typing import Any

from .. import clock
from ..analysis.complex_field import attempt_over_c
from ..analysis.counterexamples import fails_at
from ..analysis.linear import linear_attempt
from ..analysis.prover import by, decide, prove
from ..analysis.settling import solver_verdict
from ..checker.abstraction import is_opaque
from ..checker.errors import Rejected, TooLarge, Undecided, require
from ..checker.evaluate import literal, members, value
from ..checker.families import (
    Point,
    family_of,
    labeling,
    member,
    parameter_values,
    point_term,
    point_values,
    realising,
)
from ..checker.finite.classes import is_explicit
from ..checker.patterns import Pattern, excluded, has_quantifier, is_over_c, never, pattern_of, plain_family
from ..checker.polynomials import cancelled
from ..core.steps import Step
from ..definable.labelings import witness
from ..definable.subjects import in_words
from ..language.terms import (
    App,
    Binder,
    Family,
    Num,
    Term,
    is_op,
    negation,
    substitute,
    subterms,
    term_of,
)
from ..verify import derive
from .equations import through_points, tied

Concept = list[Term]
_SLICES = (0.5, 3.0, 20.0, 120.0, 1000.0)
_FARKAS_CASES = 60
_MOST_ROWS = 128
_TRIALS = 5
_LONGEST_PAUSE = 1000


def formula_of(subject: Term) -> Family:
    """The formula of a closed class. One that can be listed is left to the search over tables."""
    require(not subject.free and not is_explicit(subject), "the class is open, or can be listed")
    return plain_family(subject)


def is_inside(family: Family, point: Point, concept: Sequence[Term]) -> bool:
    """The label of a point. Under a quantifier, that takes a proof."""
    if not has_quantifier(family.body):
        return labeling(family, concept, [point_values(family, point)]) == "1"
    point_values(family, point)
    parameter_values(family, concept)
    if (step := decide(inside := member(family, point, concept))) is None:
        raise Undecided(f"it is not known whether {inside}")
    return step.claim == inside


def _on_boundary(family: Family, points: Sequence[Point], labels: str) -> Concept | None:
    """Solvers find no parameters that are given by constants such as pi or sin(1), but algebra does."""
    for label in "10":
        chosen = [point for point, given in zip(points, labels, strict=True) if given == label]
        for concept in through_points(family, chosen):
            with contextlib.suppress(Rejected):
                if labeling(family, concept, [point_values(family, point) for point in points]) == labels:
                    return [term if isinstance(term, Num) else cancelled(term) for term in concept]
    return None


def concept_for(family: Family, points: Sequence[Point], labels: str) -> Concept | None:
    """Parameters that give the points these labels, or None if there are none."""
    is_equation = is_op(family.body, "==", "!=") and any(map(is_opaque, subterms(family.body)))
    if is_equation and (concept := _on_boundary(family, points, labels)) is not None:
        return concept
    if not is_over_c(family):
        return witness(family, points, labels)
    found = attempt_over_c(never(*realising(family, points, labels, "p")))
    return None if isinstance(found, Step) else list(found.values())


def with_labels(family: Family, points: Sequence[Point], labels: str) -> Family:
    """The concepts that give the points these labels."""
    conditions = list(family.conditions)
    for point, label in zip(points, labels, strict=True):
        inside = substitute(family.body, dict(zip(family.point_names, point, strict=True)))
        conditions.append(inside if label == "1" else negation(inside))
    return replace(family, conditions=tuple(conditions))


def concepts_for(pattern: Pattern, points: Sequence[Point]) -> Generator[None, None, list[Concept] | str]:
    """A concept for each row, or the start of a row that has none."""
    family, found = plain_family(pattern.subject), dict[str, Concept]()
    pending: list[tuple[str, Concept | None]] = (
        [(labels, None) for labels in pattern.rows()] if (pattern.shape == "ladder") else [("", None)]
    )
    while pending:
        labels, concept = pending.pop()
        path = pattern.positions(labels)
        if concept is None or is_inside(family, points[path[-1]], concept) != (labels[-1] == "1"):
            if (concept := concept_for(family, [points[at] for at in path], labels)) is None:
                return labels
            yield None
        if len(labels) < pattern.size:
            pending += [(labels + label, concept) for label in "01"]
        else:
            found[labels] = concept
    return [found[labels] for labels in pattern.rows()]


def shows(pattern: Pattern, points: Sequence[Point], concepts: Sequence[Concept]) -> dict[str, Any]:
    names = family_of(pattern.subject).parameter_names
    listed = [point_term(point) for point in points]
    named = [dict(zip(names, concept, strict=True)) for concept in concepts]
    if pattern.shape == "set":
        return {"points": listed, "labelings": dict(zip(pattern.rows(), named, strict=True))}
    if pattern.shape == "tree":
        return {"tree": {"nodes": listed, "leaves": named}}
    return {"ladder": {"points": listed, "concepts": named}}


def shown(claim: Term, points: Sequence[Point], concepts: Sequence[Concept]) -> Step:
    """The step for a claim that a pattern exists."""
    pattern = pattern_of(claim)
    data = {} if pattern.given is not None else {"points": [list(point) for point in points]}
    step = by("every_row", claim, concepts=[list(concept) for concept in concepts], **data)
    why = {
        "tree": f"each of the {len(concepts)} paths of a tree of depth {pattern.size} has a concept",
        "ladder": f"each of {pattern.size} concepts holds just the points that come before it",
        "set": f"{_listed(points)} take{'s' * (len(points) == 1)} all {len(concepts)} labelings",
    }[pattern.shape]
    return step.explained(
        why if pattern.size else "there is nothing to label", **shows(pattern, points, concepts)
    )


def _listed(points: Sequence[Point]) -> str:
    return in_words([*map(point_term, points)])


def at_given_points(claim: Term) -> Generator[None, None, Step]:
    """The step for `shatters` or `shatters_tree`, or for its negation."""
    pattern = pattern_of(claim)
    points = pattern.given or []
    if not isinstance(found := (yield from concepts_for(pattern, points)), str):
        return shown(claim, points, found)
    path = _listed([points[at] for at in pattern.positions(found)])
    why = f"no concept gives {path} the labels {found}" if found else "the class is empty"
    return by("missing_rows", negation(claim), rows=[found]).explained(
        why, missing=found.ljust(pattern.size, "0")
    )


def _in_domain(number: int, domain: Term) -> Term:
    match domain:
        case App("N"):
            return term_of(abs(number))
        case App("range", (low, _)):
            return literal(value(low + abs(number)))
        case App("set") if choices := members(domain):
            return literal(choices[number % len(choices)])
    return term_of(number)


def scattered(family: Family, count: int) -> Iterator[list[Point]]:
    """Small points that are ever likelier to be in general position."""
    ties = {name: term for name, term in tied(family).items() if name in family.point_names}
    for trial in range(_TRIALS):
        draw, reach, points = random.Random(trial), count * trial**2 + count, []
        firsts = (
            draw.sample(range(-reach, reach + 1), count) if trial > 1 else range(1 - trial, count + 1 - trial)
        )
        for first in firsts:
            numbers = [first, *(draw.randint(-reach, reach) for _ in family.point[1:])]
            free = {name: _in_domain(n, over) for (name, over), n in zip(family.point, numbers, strict=True)}
            points.append(
                tuple(substitute(ties[name], free) if name in ties else free[name] for name in free)
            )
        yield points
    yield [(term_of(4**level), *point[1:]) for level, point in enumerate(points)]


def spread(pattern: Pattern, points: Sequence[Point]) -> list[Point]:
    """The pattern's points, with one of these for each level of a tree."""
    if pattern.shape != "tree":
        return list(points)
    return [point for level, point in enumerate(points) for _ in range(1 << level)]


def at_points(claim: Term, points: Sequence[Point]) -> Generator[None, None, Step | None]:
    with contextlib.suppress(Rejected):
        if not isinstance(found := (yield from concepts_for(pattern_of(claim), points)), str):
            return shown(claim, points, found)
    return None


def by_guessing(claim: Term) -> Generator[None, None, Step | None]:
    """The step for a claim that a pattern exists, if points in general position show it."""
    pattern = pattern_of(claim)
    for points in dict.fromkeys(map(tuple, scattered(family_of(pattern.subject), pattern.size))):
        if step := (yield from at_points(claim, spread(pattern, [*map(_evaluated, points)]))):
            return step
    return None


def _evaluated(point: Point) -> Point:
    with contextlib.suppress(Rejected):
        return tuple(literal(value(coordinate)) for coordinate in point)
    return point


def attempt(statement: Term) -> Step | dict[str, Term]:
    """The step for a universal statement, or values at which it seems to fail."""
    if not isinstance(statement, Binder):
        with contextlib.suppress(Rejected):
            return prove(statement)
        return {}
    if any(is_op(domain, "C") for _, domain in statement.variables):
        return attempt_over_c(statement)
    with contextlib.suppress(Rejected):
        found = linear_attempt(statement, cases=_FARKAS_CASES)
        if isinstance(found, Step) or fails_at(statement, found):
            return found
    return solver_verdict(statement)


def _row_sets(pattern: Pattern) -> list[list[str]]:
    """Most refutations need only the rows that leave one constant row."""
    if pattern.shape == "ladder":
        return [list(pattern.rows())]
    spines = [
        [*(same * level + other for level in range(pattern.size)), same * pattern.size]
        for same, other in ("10", "01")
    ]
    whole = [list(pattern.rows())] if pattern.size < _MOST_ROWS.bit_length() else []
    return [*spines, *whole] if pattern.size > 1 else whole


def _pause(seconds: float) -> Iterator[None]:
    """Methods with short turns get as long as the solver took in vain."""
    end = time.monotonic() + seconds
    yield None
    for _ in range(_LONGEST_PAUSE):
        if time.monotonic() < end:
            yield None


def by_solving(claim: Term, denial: Term) -> Generator[None, None, Step | None]:
    """The step for a claim that a pattern exists, or for its denial, with unknown points."""
    pattern = pattern_of(claim)
    if pattern.size > _MOST_ROWS:
        raise TooLarge("the pattern is too large for a solver")
    open_sets = _row_sets(pattern)
    for seconds in _SLICES:
        for rows in list(open_sets):
            statement, unknown = excluded(pattern, rows)
            found = None
            try:
                with clock.attempt(seconds):
                    found = attempt(statement)
            except Undecided:
                open_sets.remove(rows)
            yield from _pause(seconds if found is None and rows in open_sets else 0)
            if isinstance(found, Step):
                step = derive("missing_rows", denial, found.as_routine(), rows=rows)
                return step.explained(_why_not(pattern, rows))
            if found is not None:
                open_sets.remove(rows)
                points = [tuple(substitute(part, found) for part in point) for point in unknown.values()]
                if len(points) == pattern.point_count and (
                    step_found := (yield from at_points(claim, points))
                ):
                    return step_found
    return None


def _why_not(pattern: Pattern, rows: list[str]) -> str:
    if not pattern.size:
        return "the class is empty"
    if pattern.shape == "ladder":
        return f"no {pattern.size} points and concepts form a ladder"
    what = f"tree of depth {pattern.size}" if pattern.shape == "tree" else f"set of {pattern.size} points"
    return (
        f"no {what} has concepts for all of {', '.join(rows) if len(rows) < 9 else f'{len(rows)} labelings'}"
    )
