"""Decide a piecewise-linear or convex piecewise-quadratic loss, under a piecewise-linear rule."""

from collections.abc import Sequence

from workbench import clock
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, any_of, negation
from workbench.checker.steps import Step
from workbench.checker.terms import TRUE, Term, app
from workbench.prover.citing import CLOSED
from workbench.prover.goals import Findings, Goal
from workbench.reading.targets import has_target

from ..calibration.multiclass.problems import Vector
from ..calibration.multiclass.questions import Model, problem_for as default_problem_for
from ..calibration.multiclass.stationary import at_minima, claims_about_minima
from .failing_region import failing_region_in_words
from .optima import Optima, Optimum, equal_to
from .problems import TargetProblem
from .questions import FEW_CLASSES, concluded, problem_for
from .rooms import Cell, as_functions, cells_of, direction_into, room_of
from .witnesses import Witness, refutation

_SECONDS_FOR_STRICTNESS = 1.5
WHY = (
    "the least risk is attained. There the slopes of the active pieces, weighted by p, cancel; "
    "it is left to a search through the cases of the kinks that all such scores make only best reports"
)


def misreports(problem: TargetProblem, rooms: Sequence[Term]) -> Term:
    """That the scores are near a report that is wrong at p."""
    return any_of(
        all_of([app(">=", room, 0), wrong]) for room, wrong in zip(rooms, problem.wrong, strict=True)
    )


def reports_well(
    problem: TargetProblem, rooms: Sequence[Term], rivals: Sequence[Vector], context: Sequent = CLOSED
) -> Step | Model:
    """The step that the rule is calibrated, or values at which stationary scores are wrong."""
    cited = problem.citation(
        "optimal_scores_report_well", context, rooms=as_functions(problem, rooms), rivals=rivals
    )
    found = at_minima(claims_about_minima(cited)[0], problem.degree <= 1 and not context.names)
    return problem.cite(cited, found) if isinstance(found, Step) else found


class _Counterexamples:
    """The most telling is strict, or else rests on no tie. It lies inside the simplex, in small numbers."""

    def __init__(self, optima: Optima, cells: list[list[Cell]]) -> None:
        self.optima, self.problem, self.cells = optima, optima.problem, cells
        self.near = [app(">=", room_of(each), 0) for each in cells]
        pairs = zip(self.near, self.problem.wrong, strict=True)
        self.all_wrong = all_of(app("implies", near, wrong) for near, wrong in pairs)
        self.unspoilt: list[Term] = []

    def _is_strict(self, p: Vector) -> bool:
        """If it is not, the optimal scores that are right there are ruled out for later searches."""
        problem = self.problem
        if found := self.optima.find(equal_to(problem.probabilities, p), negation(self.all_wrong)):
            is_worse = app(">", self.optima.risk_of(found[1]), self.optima.risk)
            self.unspoilt.append(any_of([is_worse, problem.at(self.all_wrong, found[1])]))
        return not found

    def _strict(self, wish: Term) -> Optimum | None:
        while self.problem.degree <= 1 and (found := self.optima.find(self.all_wrong, wish, *self.unspoilt)):
            if self._is_strict(found[0]):
                simpler = self.optima.simpler(found, all_of([self.all_wrong, wish]))
                return next(each for each in simpler if self._is_strict(each[0]))
        return None

    def _witness(self, found: Optimum, is_strict: bool) -> Witness:
        problem, (p, scores) = self.problem, found
        wrong = [
            r
            for r in problem.reports
            if holds(problem.at(all_of([self.near[r], problem.wrong[r]]), scores, p))
        ]
        report = max(wrong, key=lambda r: holds(problem.at(problem.regions[r], scores)))
        return Witness(p, scores, report, direction_into(self.cells[report], scores), is_strict)

    def best(self, is_wrong: Term) -> Witness:
        inside = all_of(app(">", chance, 0) for chance in self.problem.probabilities)
        with clock.attempt(_SECONDS_FOR_STRICTNESS):
            for wish in (inside, TRUE):
                if found := self._strict(wish):
                    return self._witness(found, True)
        one_best = self.problem.has_one_best
        for wishes in (
            [self.all_wrong, inside],
            [is_wrong, inside, one_best],
            [is_wrong, inside],
            [is_wrong],
        ):
            with clock.attempt(_SECONDS_FOR_STRICTNESS if wishes[1:] else clock.remaining()):
                if found := self.optima.find(*wishes):
                    found = next(self.optima.simpler(found, all_of(wishes)))
                    return self._witness(found, self._is_strict(found[0]))
        raise Undecided("the solver lost its counterexample")


def calibrated(goal: Goal) -> Findings:
    """A default question has methods that use its symmetry, and leaves this one only small refutations."""
    if is_default := not has_target(goal.call):
        default = default_problem_for(goal)
        require(
            default.degree <= 1 and default.classes <= (3 if default.symmetric else FEW_CLASSES),
            "others do better",
        )
    problem = problem_for(goal)
    require(problem.rule and not problem.parameters.names, "this method is for one problem")
    problem.require_floor()
    if problem.degree > 1:
        yield None  # a nonlinear solver is slow to give up, so the other methods go first
    optima, cells = Optima(problem), cells_of(problem)
    rooms = list(map(room_of, cells))
    if optima.find(is_wrong := misreports(problem, rooms)):
        witness = _Counterexamples(optima, cells).best(is_wrong)
        yield refutation(goal, problem, witness, failing_region_in_words(optima, rooms))
    elif not is_default and isinstance(step := reports_well(problem, rooms, optima.rivals), Step):
        yield concluded(goal, problem, step).explained(WHY)
