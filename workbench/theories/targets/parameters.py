"""Counterexamples as formulas in the parameters, and the proof where there are none, by kind of loss."""

import functools
from collections.abc import Callable, Sequence

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.pieces import pieces
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.operators import COMPARISONS
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, conjuncts, negation
from workbench.checker.steps import Step
from workbench.checker.terms import TRUE, ZERO, Term, Var, app, is_op, substitute, subterms
from workbench.prover.citing import weakened
from workbench.prover.goals import Findings, Goal, to_the_end
from workbench.prover.proving import by, prove
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.targets import has_target

from ..calibration.multiclass.cells import cell_at, values_of
from ..calibration.multiclass.parameters import by_rescaling
from ..calibration.multiclass.problems import Vector
from ..calibration.multiclass.questions import model_of
from ..calibration.multiclass.stationary import best_scores
from . import any_rule
from .corners import Sample, corner
from .optima import Optima
from .polyhedral import WHY, misreports, reports_well
from .problems import TargetProblem
from .questions import concluded, problem_for
from .regions import Failure, Missed, Region
from .rooms import Cell, cells_of, room_of

_EVERYWHERE = Cell((), ())


def _at_one_point(goal: Goal, context: Sequent) -> Step | None:
    """If the context fixes each parameter, the answer for those numbers."""
    sides = (part.children for part in conjuncts(*context.conditions) if is_op(part, "=="))
    fixed = {str(left): right for left, right in sides if isinstance(left, Var) and not right.free}
    if fixed.keys() != set(context.names):
        return None
    for _ in (instance := goal.about(substitute(goal.term, fixed))).pursue():
        pass
    require(instance.value == TRUE, "it was not shown calibrated at the one point that is left")
    equations = [(Var(name), number) for name, number in fixed.items()]
    return by(
        "rewriting", context.under(goal.term), weakened(instance.facts[0], context), equations=equations
    )


class _Linear(Region):
    """Optimal scores are moved to a corner of their face, where the walls that meet give them a formula."""

    def __init__(self, goal: Goal, problem: TargetProblem) -> None:
        super().__init__(goal, problem)
        self._rivals: list[Vector] = []
        self._kept_rivals: list[Vector] = []

    def _moving(self, scores: Vector, sample: Sample, *more: Term) -> Vector:
        problem = self.problem
        values = values_of({**sample, **problem.point((), scores)})
        kinks = (node for loss in problem.losses for node in subterms(loss) if node.free - sample.keys())
        tests = [test for kink in dict.fromkeys(kinks) for test, _ in pieces(kink)]
        tests += [
            app("==", *each.children) for each in (*tests, *problem.constraints) if is_op(each, *COMPARISONS)
        ]
        face = all_of([*problem.constraints, *(test for test in tests if holds(test, values)), *more])
        return corner(list(dict.fromkeys(cell_at(face, values))), problem.scores, sample)

    def _no_worse(self, probabilities: Sequence[Term], scores: Vector, rival: Vector) -> Term:
        risk = self.problem.risk(probabilities)
        return app("<=", self.problem.at(risk, scores), self.problem.at(risk, rival))

    def _better(self, p: Vector, scores: Vector, sample: Sample) -> Vector | None:
        """Scores in the parameters that have a smaller risk at the sample, if any do."""
        fixed = self.problem.fixing(sample)
        p, scores = ([literal(value(substitute(x, sample))) for x in vector] for vector in (p, scores))
        if fixed.risk_at(p, best := best_scores(fixed, p, False)) == fixed.risk_at(p, scores):
            return None
        self._rivals.append(self._moving(best, sample))
        return self._rivals[-1]

    def _lifted(self, sample: Sample, found: Vector, scores: Vector, report: int, cell: Cell) -> Failure:
        rivals = [g for g in self._rivals if succeeds(holds, self.problem.feasible(g), values_of(sample))]
        while True:
            optimal = all_of(self._no_worse(self.problem.probabilities, scores, rival) for rival in rivals)
            failure = self.failure(sample, found, scores, report, cell, optimal)
            if not (rival := self._better(failure.witnesses[0].probabilities, scores, sample)):
                return failure
            rivals.append(rival)

    def mend(self, failure: Failure, sample: Sample) -> None:
        for witness in failure.witnesses:
            if rival := self._better(p := witness.probabilities, witness.scores, sample):
                beaten = Failure([], conjuncts(defined(app("tuple", *rival))))
                is_beaten = negation(self._no_worse(p, witness.scores, rival))
                beaten.demand(all_of([self.problem.feasible(rival), is_beaten]), sample)
                return failure.add([negation(all_of(beaten.conditions))])
        return super().mend(failure, sample)

    def _keep_rivals(self, optima: Optima, sample: Sample) -> None:
        self._kept_rivals += [self._moving(rival, sample) for rival in optima.rivals]

    def _reports_well(self, ruled: TargetProblem, rooms: Sequence[Term], context: Sequent) -> Step:
        known = map(list, dict.fromkeys(map(tuple, self._kept_rivals)))
        rivals = [g for g in known if succeeds(prove, context.under(defined(app("tuple", *g))))]
        if not isinstance(found := reports_well(ruled, rooms, rivals, context), Step):
            raise Missed({name: found[name] for name in context.names})
        return found.explained(f"where it holds, {WHY}")


class _GivenRule(_Linear):
    def __init__(self, goal: Goal, problem: TargetProblem) -> None:
        super().__init__(goal, problem)
        self._kept_cells: list[dict[tuple[Term, ...], Cell]] = [{} for _ in problem.reports]
        self._cells: Callable[..., list[list[Cell]]] = functools.cache(functools.partial(_cells_at, problem))

    def failure_at(self, sample: Sample) -> Failure | None:
        problem, fixed, moving = self.problem, self.problem.fixing(sample), all_of(self.problem.regions).free
        cells = self._cells(**{name: entry for name, entry in sample.items() if name in moving})
        rooms = [substitute(room_of(each), sample) for each in cells]
        if not (found := (optima := Optima(fixed)).find(misreports(fixed, rooms))):
            for kept, each in zip(self._kept_cells, cells, strict=True):
                kept |= {cell.sides: cell for cell in each}
            self._keep_rivals(optima, sample)
            return None
        values = values_of({**sample, **problem.point(*found)})
        wrong = (r for r in problem.reports if holds(problem.wrong[r], values))
        report, cell = next((r, cell) for r in wrong for cell in cells[r] if holds(cell.closure, values))
        return self._lifted(sample, found[0], self._moving(found[1], sample, cell.closure), report, cell)

    def calibrated(self, context: Sequent) -> Step:
        rooms = [room_of(kept.values()) for kept in self._kept_cells]
        return concluded(self.goal, self.problem, self._reports_well(self.problem, rooms, context))


def _cells_at(problem: TargetProblem, /, **sample: Term) -> list[list[Cell]]:
    return cells_of(problem, sample)


class _AnyRule(_Linear):
    """One rule must serve wherever any does."""

    def __init__(self, goal: Goal, problem: TargetProblem) -> None:
        super().__init__(goal, problem)
        self._rules: dict[str, any_rule.Rule] = {}

    def failure_at(self, sample: Sample) -> Failure | None:
        optima = Optima(self.problem.fixing(sample))
        if isinstance(found := to_the_end(any_rule.search(optima)), any_rule.Rule):
            self._rules[found.text] = found
            self._keep_rivals(optima, sample)
            return None
        failure, scores = Failure([]), self._moving(found.scores, sample)
        for report, p in enumerate(found.distributions):
            part = self._lifted(sample, p, scores, report, _EVERYWHERE)
            failure.witnesses += part.witnesses
            failure.add(part.conditions)
        return failure

    def calibrated(self, context: Sequent) -> Step:
        if step := _at_one_point(self.goal, context):
            return step
        missed = Undecided("no one rule was found for all the values")
        for rule in self._rules.values():
            try:
                step = self._reports_well(ruled := rule.of(self.problem), rule.rooms, context)
                return any_rule.one_works(self.goal, ruled, rule.text, step)
            except Missed as found:
                missed = found
        raise missed


class _Smooth(Region):
    """Scores of 0 are optimal on a linear condition. Where that gives no failure, one point must be left."""

    def failure_at(self, sample: Sample) -> Failure | None:
        problem, zeros = self.problem, [ZERO] * self.problem.dimension
        slopes = ([derivative(loss, str(score)) for loss in problem.losses] for score in problem.scores)
        means = (problem.mean([normal(problem.at(slope, zeros)) for slope in each]) for each in slopes)
        level = all_of(app("==", mean, 0) for mean in means)
        for report, cells in enumerate(cells_of(problem, sample)):
            near = (cell for cell in cells if holds(substitute(problem.at(cell.closure, zeros), sample)))
            wanted = substitute(all_of([*problem.allowed, problem.wrong[report], level]), sample)
            if (cell := next(near, None)) and (model := model_of([wanted])):
                found = [model[str(chance)] for chance in problem.probabilities]
                return self.failure(sample, found, zeros, report, cell, level)
        return None

    def calibrated(self, context: Sequent) -> Step:
        if not (step := _at_one_point(self.goal, context)):
            raise Undecided("more than one point may be calibrated")
        return step


def calibrated(goal: Goal) -> Findings:
    require(goal.call.free, "this method is for families")
    problem = problem_for(goal)
    if problem.degree > 1:
        require(problem.rule and not problem.constraints, "the loss is not piecewise linear")
    yield from [None] if has_target(goal.call) else goal.after(by_rescaling)
    problem.require_floor()
    yield from (_Smooth if problem.degree > 1 else _GivenRule if problem.rule else _AnyRule)(
        goal, problem
    ).settled()
