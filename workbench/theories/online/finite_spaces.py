"""The version space of a class with finitely many concepts."""

from __future__ import annotations

import functools
import math
from dataclasses import replace

import numpy as np

from workbench.checker.terms import Call, Term, app

from ..finite.domains import is_finite
from ..finite.games import costly_examples
from ..finite.procedures.systems import Indices, SetSystem
from ..finite.searching import tree_top
from ..finite.tabulation import table_of
from ..finite.witnesses import completed_tree, described, point_terms
from .game import PreparedAdversary


class FiniteSpace:
    def __init__(self, subject: Term, whole: SetSystem, alive: Indices | None = None) -> None:
        self._subject, self._whole = subject, whole
        self._alive = np.arange(len(whole)) if alive is None else alive
        self._sides: dict[Term, list[FiniteSpace]] = {}

    @functools.cached_property
    def _system(self) -> SetSystem:
        """For the searches alone: its rows have lost their names."""
        return replace(self._whole, concepts=self._whole.concepts[self._alive])

    def _holders(self, point: Term) -> Indices:
        if is_finite(self._subject):
            return self._whole.holders[[self._whole.position(point)]].indices
        # The table of a formula on infinitely many points has only one point of each kind.
        trace = table_of(Call("restrict", (self._subject, app("list", point))))
        inside = dict(zip(trace.row_names, np.diff(trace.concepts.indptr)[trace.rows].tolist(), strict=True))
        return np.flatnonzero([inside[name] for name in self._whole.names])

    def given(self, point: Term, label: int) -> FiniteSpace:
        if point not in self._sides:
            holds = np.isin(self._alive, self._holders(point))
            self._sides = {
                point: [FiniteSpace(self._subject, self._whole, self._alive[s]) for s in (~holds, holds)]
            }
        return self._sides[point][label]

    def is_empty(self) -> bool:
        return not len(self._alive)

    def size(self) -> float:
        return len(self._alive)

    def _depth(self, most: float) -> int:
        depth = -1
        while depth < most and tree_top(self._system, depth + 1) is not None:
            depth += 1
        return depth

    def dimension(self) -> float:
        return self._depth(math.inf)

    def challenge(self, rounds: int) -> Term | None:
        if (depth := self._depth(max(rounds, 1))) < 1:
            return None
        top = tree_top(self._system, depth) or completed_tree(self._system, [])
        return point_terms(self._whole, top[:1])[0]

    def concepts(self, most: int) -> list[dict[str, Term]]:
        return [described(self._subject, self._whole, concept) for concept in self._alive[:most].tolist()]

    def worst_adversary(self, learner: str, rounds: float, mistakes: int) -> PreparedAdversary | None:
        """One that forces so many mistakes on Consistent or Halving, if any can."""
        if (examples := costly_examples(self._system, learner, mistakes, rounds)) is None:
            return None
        points = point_terms(self._whole, (point for point, _ in examples))
        return PreparedAdversary(
            self, [(point, label) for point, (_, label) in zip(points, examples, strict=True)]
        )
