"""Ask a solver for a distribution and optimal scores with given properties."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence

from workbench import clock
from workbench.backends import smt
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.statements import all_of
from workbench.checker.terms import ONE, REALS, ZERO, Term, Var, app

from ..calibration.multiclass.counterexamples import small_distributions
from ..calibration.multiclass.folding import Fold
from ..calibration.multiclass.optimality import StationaryAt, is_convex
from ..calibration.multiclass.problems import Vector
from ..calibration.multiclass.stationary import best_scores
from .problems import TargetProblem

Optimum = tuple[Vector, Vector]  # a distribution, and scores that are optimal there
_MOST_TRIALS = 40


def equal_to(variables: Sequence[Term], entries: Sequence[Term]) -> Term:
    return all_of(app("==", *pair) for pair in zip(variables, entries, strict=True))


class Optima:
    """Optimal scores are stationary. If the loss is not convex, they must also match the `rivals` so far."""

    def __init__(self, problem: TargetProblem) -> None:
        self.problem, self.convex, self.rivals = problem, is_convex(problem), list[Vector]()
        require(problem.degree <= (2 if self.convex else 1), "the loss is not piecewise linear")
        system = problem.stationarity
        self.risk = system.height if problem.degree <= 1 else problem.risk(problem.probabilities)
        conditions = [*problem.allowed, *system.conditions]
        names = sorted(app("tuple", *conditions, *problem.scores).free)
        self._solver, self._switches = (
            smt.Solver([(name, REALS) for name in names], conditions),
            dict[Term, str](),
        )

    def risk_of(self, scores: Sequence[Term]) -> Term:
        """As a form in the probabilities."""
        problem = self.problem
        return problem.mean([literal(value(problem.at(loss, scores))) for loss in problem.losses])

    def _switch(self, condition: Term) -> str:
        if condition not in self._switches:
            name = self._switches[condition] = f"switch{len(self._switches)}"
            self._solver.declare([(name, REALS)])
            self._solver.add(app("implies", app(">", Var(name), 0), condition))
        return self._switches[condition]

    def find(self, *conditions: Term) -> Optimum | None:
        problem, switches = self.problem, dict.fromkeys(map(self._switch, conditions), True)
        while model := self._solver.model(map(str, (*problem.probabilities, *problem.scores)), switches):
            clock.check()
            entries = list(model.values())
            p, scores = entries[: problem.classes], entries[problem.classes :]
            best = scores if self.convex else best_scores(problem, p, False)
            if best is scores or problem.risk_at(p, best) == problem.risk_at(p, scores):
                return p, scores
            self.rivals.append(best)
            self._solver.add(app("<=", self.risk, self.risk_of(best)))
        return None

    def rounded(self, found: Optimum, wanted: Term) -> Vector:
        (p, scores), problem = found, self.problem
        for origin in (ZERO, app("min", *scores)):
            for scale in (1, 2):
                trial = [literal(value(app("floor", scale * (x - origin) + ONE / 2) / scale)) for x in scores]
                is_wanted = holds(problem.at(all_of([*problem.constraints, wanted]), trial, p))
                if is_wanted and problem.risk_at(p, trial) == problem.risk_at(p, scores):
                    return trial
        return scores

    def simpler(self, found: Optimum, wanted: Term) -> Iterator[Optimum]:
        """Optima with smaller denominators that meet the condition too, and last the one that was found."""
        problem, fold, scores = (
            self.problem,
            Fold(self.problem, self.problem.classes),
            self.rounded(found, wanted),
        )
        with contextlib.suppress(Rejected):
            system, there = StationaryAt(fold, scores), problem.at(all_of([*problem.allowed, wanted]), scores)
            trials = (p for p in small_distributions(fold, found[0]) if fold.meets(there, p))
            for p in itertools.islice(trials, _MOST_TRIALS):
                is_stationary = system.solution_at(fold, p) is not None
                if is_stationary and self.find(
                    equal_to((*problem.probabilities, *problem.scores), (*p, *scores))
                ):
                    yield p, scores
        yield found[0], scores
