"""Grow a tree from the root, where the point at a node may have to depend on the path to it."""

import contextlib
from collections.abc import Generator, Iterator, Sequence

from workbench import clock
from workbench.checker.errors import Rejected, require
from workbench.checker.steps import Step
from workbench.checker.terms import Term

from ..classes.families import Point
from ..classes.fields import plain_family
from ..classes.procedures.patterns import Pattern, pattern_of
from .concepts import Concept, concept_for, scattered, with_labels
from .patterns import shown
from .solving import Exclusion, attempt

Subtree = dict[str, Point | Concept]  # the point at each node and the concept at each leaf, by their paths
_CALLS_PER_LEAF = 12
_SECONDS = 1.0


class _Descent:
    def __init__(self, pattern: Pattern) -> None:
        self.family, self.depth = plain_family(pattern.subject), pattern.size
        self.general = list(scattered(self.family, self.depth))[2:4]
        self.calls = _CALLS_PER_LEAF << self.depth

    def _candidates(self, points: Sequence[Point], labels: str) -> Iterator[Point]:
        yield from (trial[len(labels)] for trial in self.general)
        with contextlib.suppress(Rejected):
            rest = Pattern(with_labels(self.family, points, labels), "tree", 1)
            exclusion = Exclusion(rest, ["0", "1"])
            found = None
            with clock.attempt(_SECONDS):
                found = attempt(exclusion.statement)
            if isinstance(found, dict):
                yield exclusion.points(found)[0]

    def below(self, points: Sequence[Point], labels: str) -> Generator[None, None, Subtree | None]:
        self.calls -= 1
        require(self.calls >= 0, "no tree was found")
        concept = None
        with contextlib.suppress(Rejected), clock.attempt(_SECONDS):
            concept = concept_for(self.family, points, labels)
        yield None
        if concept is None or len(labels) == self.depth:
            return None if concept is None else {labels: concept}
        for point in self._candidates(points, labels):
            inside = yield from self.below([*points, point], labels + "1")
            if inside and (outside := (yield from self.below([*points, point], labels + "0"))):
                return {labels: point} | inside | outside
        return None


def by_descent(claim: Term) -> Generator[None, None, Step | None]:
    """The step for a claim that a tree exists, if this search finds one."""
    pattern = pattern_of(claim)
    with contextlib.suppress(Rejected):
        if found := (yield from _Descent(pattern).below([], "")):
            ordered = [found[path] for path in sorted(found, key=lambda path: (len(path), path))]
            nodes, leaves = ordered[: pattern.point_count], ordered[pattern.point_count :]
            return shown(claim, [*map(tuple, nodes)], [*map(list, leaves)])
    return None
