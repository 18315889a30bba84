"""Trees, ladders and shattered sets of a formula at given or guessed points."""

import contextlib
from collections.abc import Generator, Sequence
from typing import Any

from workbench.checker.errors import Rejected, require
from workbench.checker.statements import negation
from workbench.checker.steps import Step
from workbench.checker.terms import Family, Term
from workbench.prover.wording import in_words

from ..classes.families import Point, family_of, point_term
from ..classes.fields import plain_family
from ..classes.procedures.patterns import Pattern, pattern_of
from ..classes.rows import excluded, realised
from ..finite.domains import is_explicit
from .concepts import Concept, Concepts, is_inside, scattered


def formula_of(subject: Term) -> Family:
    """The formula of a closed class. One that can be listed is left to the search over tables."""
    require(not subject.free and not is_explicit(subject), "the class is open, or can be listed")
    return plain_family(subject)


def concepts_for(
    pattern: Pattern, points: Sequence[Point], exhaustive: bool = False
) -> Generator[None, None, tuple[dict[str, Concept], list[str]]]:
    """A concept for each row, and the first start that has none; or all of those, if `exhaustive`."""
    family, found, missing = plain_family(pattern.subject), dict[str, Concept](), list[str]()
    concepts = Concepts(family, points)
    starts = pattern.rows() if pattern.shape == "ladder" else [""]
    pending: list[tuple[str, Concept | None]] = [(labels, None) for labels in starts]
    while pending and (exhaustive or not missing):
        labels, concept = pending.pop()
        path = pattern.positions(labels)
        if concept is None or is_inside(family, points[path[-1]], concept) != (labels[-1] == "1"):
            concept = concepts.giving([points[at] for at in path], labels)
            yield None
        if concept is None:
            missing.append(labels)
        elif len(labels) < pattern.size:
            pending += [(labels + label, concept) for label in "01"]
        else:
            found[labels] = concept
    return found, missing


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
    step = realised(
        claim,
        pattern.subject,
        dict(zip(pattern.rows(), concepts, strict=False)),
        () if pattern.given else points,
    )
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
    found, missing = yield from concepts_for(pattern, points)
    if not missing:
        return shown(claim, points, [found[row] for row in pattern.rows()])
    labels = missing[0]
    path = _listed([points[at] for at in pattern.positions(labels)])
    why = f"no concept gives {path} the labels {labels}" if labels else "the class is empty"
    step = excluded(negation(claim), pattern.subject, missing)
    return step.explained(why, missing=labels.ljust(pattern.size, "0"))


def spread(pattern: Pattern, points: Sequence[Point]) -> list[Point]:
    """The pattern's points, with one of these for each level of a tree."""
    if pattern.shape != "tree":
        return list(points)
    return [point for level, point in enumerate(points) for _ in range(1 << level)]


def at_points(claim: Term, points: Sequence[Point]) -> Generator[None, None, Step | None]:
    with contextlib.suppress(Rejected):
        found, missing = yield from concepts_for(pattern := pattern_of(claim), points)
        return None if missing else shown(claim, points, [found[row] for row in pattern.rows()])
    return None


def by_guessing(claim: Term) -> Generator[None, None, Step | None]:
    """The step for a claim that a pattern exists, if points in general position show it."""
    pattern = pattern_of(claim)
    for points in dict.fromkeys(map(tuple, scattered(family_of(pattern.subject), pattern.size))):
        if step := (yield from at_points(claim, spread(pattern, points))):
            return step
    return None
