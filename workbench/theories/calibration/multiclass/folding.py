"""A search in three classes, whatever their number: all but the first two share one score and probability."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from workbench.checker.evaluate import holds
from workbench.checker.statements import all_of, any_of
from workbench.checker.terms import Term, app, substitute

from ..procedures.stationarity import Stationarity
from .cells import values_of
from .problems import Problem

_KEPT = 3


@dataclass(frozen=True)
class Fold:
    """The problem on vectors whose entries from position `size - 1` on are equal."""

    problem: Problem
    size: int

    def unfolded(self, entries: Sequence[Term]) -> list[Term]:
        return [*entries, *[entries[-1]] * (self.problem.classes - self.size)]

    def folded(self, term: Term) -> Term:
        if self.size == self.problem.classes:
            return term
        return substitute(term, self._merged)

    @functools.cached_property
    def _merged(self) -> dict[str, Term]:
        vectors = self.problem.scores, self.problem.probabilities
        return {str(entry): vector[self.size - 1] for vector in vectors for entry in vector[self.size :]}

    @property
    def scores(self) -> list[Term]:
        return self.problem.scores[: self.size if self.size < self.problem.classes else None]

    @property
    def probabilities(self) -> list[Term]:
        return self.problem.probabilities[: self.size]

    @property
    def counts(self) -> list[int]:
        return [*[1] * (self.size - 1), self.problem.classes - self.size + 1]

    @functools.cached_property
    def weighted(self) -> list[tuple[Term, Term]]:
        parts = zip(self.counts, self.probabilities, self.problem.losses, strict=False)
        return [(count * weight, self.folded(loss)) for count, weight, loss in parts]

    @functools.cached_property
    def constraints(self) -> list[Term]:
        return list(dict.fromkeys(map(self.folded, self.problem.constraints)))

    @functools.cached_property
    def stationarity(self) -> Stationarity:
        return Stationarity(self.weighted, self.constraints)

    @functools.cached_property
    def allowed(self) -> Term:
        return all_of(map(self.folded, self.problem.allowed))

    def wrong(self, margin: Term | None) -> Term:
        """That a class with a top score is worse than another, or worse by `margin`."""
        p, f = self.probabilities, self.scores
        gap = (">", 0) if margin is None else (">=", margin)
        return any_of(
            all_of(
                [
                    *(app(">=", f[label], other) for other in f if other != f[label]),
                    any_of(app(gap[0], other - p[label], gap[1]) for other in p if other != p[label]),
                ]
            )
            for label in range(self.size)
        )

    @functools.cached_property
    def wishes(self) -> list[Term]:
        """What makes a distribution a telling counterexample, from the most demanding on."""
        p = self.probabilities
        inside = all_of(app(">", entry, 0) for entry in p)
        single = [entry for entry, count in zip(p, self.counts, strict=True) if count == 1]
        one_best = any_of(all_of(app(">", best, other) for other in p if other != best) for best in single)
        return [all_of([inside, one_best]), inside, one_best]

    def meets(self, condition: Term, probabilities: Sequence[Term] = (), scores: Sequence[Term] = ()) -> bool:
        return holds(condition, values_of(self.problem.point(probabilities, scores)))

    def rank(self, probabilities: Sequence[Term]) -> int:
        """The position of the first wish that the distribution meets."""
        return next(
            (k for k, wish in enumerate(self.wishes) if self.meets(wish, probabilities)), len(self.wishes)
        )

    def split(self, model: Mapping[str, Term]) -> tuple[list[Term], list[Term]]:
        """The probabilities and the scores in a solver's model."""
        return [model[str(p)] for p in self.probabilities], [model[str(f)] for f in self.scores]


def folds(problem: Problem) -> Iterator[Fold]:
    """The smallest first."""
    if problem.symmetric and problem.classes > _KEPT:
        yield Fold(problem, _KEPT)
    yield Fold(problem, problem.classes)
