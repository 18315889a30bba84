"""The exact condition on the parameters under which a loss is calibrated.

A counterexample at one sample of the parameters is moved to a corner of its cell. There it is a formula in
them, and serves in a whole region. Samples between the borders of those regions find more. What is left is
proved calibrated.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field

from workbench.checker.arithmetic.balls import precision
from workbench.checker.arithmetic.pieces import pieces
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.definedness import defined
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.operators import COMPARISONS
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, conjuncts, denied, negation
from workbench.checker.steps import Step
from workbench.checker.terms import FALSE, TRUE, ZERO, Num, Term, Var, app, is_op, substitute, subterms
from workbench.prover.assembly import by_covering
from workbench.prover.citing import by_cases
from workbench.prover.curves import parameter_cells
from workbench.prover.curves.cases import condition
from workbench.prover.curves.numeric import BITS
from workbench.prover.explanations import counterexample_in
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by, decide, prove
from workbench.prover.reals.witnesses import succeeds
from workbench.prover.wording import in_brackets

from ..calibration.multiclass.cells import cell_at, values_of
from ..calibration.multiclass.problems import Vector
from ..calibration.multiclass.stationary import best_scores
from .corners import Sample, corner, inner_point
from .optima import Optima
from .polyhedral import WHY, misreports, reports_well
from .problems import TargetProblem
from .questions import concluded, problem_for
from .rooms import Cell, cells_of, room_of
from .witnesses import Witness

_MOST_LESSONS = 12
_MOST_FAILURES = 40


class Missed(Undecided):
    """A proof fails at these values of the parameters."""

    def __init__(self, values: Sample) -> None:
        super().__init__("the samples missed a case")
        self.values = values


@dataclass
class Failure:
    """A counterexample in the parameters, with the conditions under which it seems to be one."""

    witness: Witness
    conditions: list[Term] = field(default_factory=list)

    def holds_at(self, sample: Sample) -> bool:
        return succeeds(holds, all_of(self.conditions), values_of(sample))

    def demand(self, statement: Term, sample: Sample) -> None:
        """Keep the statement as true as it is at the sample."""
        for side in cell_at(statement, values_of(sample)):
            if (gap := cancelled(side.children[0])).free:
                known = [*conjuncts(defined(gap)), side.rebuilt((gap, ZERO))]
                self.conditions += [part for part in known if part not in (TRUE, *self.conditions)]


class Region:
    """The search for a piecewise-linear loss."""

    def __init__(self, goal: Goal, problem: TargetProblem) -> None:
        self.goal, self.problem, self.failures = goal, problem, list[Failure]()
        self.borders = parameter_cells.ParameterCells(problem.parameters)
        self.rivals: list[Vector] = []
        self._kept_cells: list[dict[tuple[Term, ...], Cell]] = [{} for _ in problem.reports]
        self._kept_rivals: list[Vector] = []
        self._cells = functools.cache(lambda items: cells_of(problem, dict(items)))

    def cells_at(self, sample: Sample) -> list[list[Cell]]:
        moving = app("tuple", *self.problem.regions).free
        return self._cells(tuple((name, entry) for name, entry in sample.items() if name in moving))

    def _moving(self, scores: Vector, sample: Sample, *more: Term) -> Vector:
        """A corner of the face on which the scores lie, and so optimal wherever they are."""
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
        self.rivals.append(self._moving(best, sample))
        return self.rivals[-1]

    def failure(
        self, sample: Sample, found: Vector, scores: Vector, report: int, cell: Cell, optimal: Term
    ) -> Failure:
        """With a distribution that meets `optimal`, and has the same better report as the one found."""
        problem = self.problem
        wanted = all_of([*problem.allowed, problem.wrong[report], optimal])
        sides = list(dict.fromkeys(cell_at(wanted, values_of({**sample, **problem.point(found)}))))
        p, inner = inner_point(sides, problem.probabilities, sample), scores
        if not holds(substitute(problem.at(all_of(cell.sides), scores), sample)):
            inner = inner_point(cell.sides, problem.scores, sample)
        failure = Failure(
            Witness(p, scores, report, [cancelled(a - b) for a, b in zip(inner, scores, strict=True)])
        )
        failure.conditions += conjuncts(defined(app("tuple", *p, *scores, *inner)))
        failure.demand(problem.at(all_of([*sides, *problem.constraints, cell.closure]), scores, p), sample)
        failure.demand(problem.at(all_of(cell.sides), inner), sample)
        return failure

    def failure_at(self, sample: Sample) -> Failure | None:
        problem, fixed, cells = self.problem, self.problem.fixing(sample), self.cells_at(sample)
        rooms = [substitute(room_of(each), sample) for each in cells]
        if not (found := (optima := Optima(fixed)).find(misreports(fixed, rooms))):
            for kept, each in zip(self._kept_cells, cells, strict=True):
                kept |= {cell.sides: cell for cell in each}
            self._kept_rivals += [self._moving(rival, sample) for rival in optima.rivals]
            return None
        values = values_of({**sample, **problem.point(*found)})
        wrong = (r for r in problem.reports if holds(problem.wrong[r], values))
        report, cell = next((r, cell) for r in wrong for cell in cells[r] if holds(cell.closure, values))
        scores = self._moving(found[1], sample, cell.closure)
        rivals = [g for g in self.rivals if succeeds(holds, problem.feasible(g), values)]
        while True:
            optimal = all_of(self._no_worse(problem.probabilities, scores, rival) for rival in rivals)
            failure = self.failure(sample, found[0], scores, report, cell, optimal)
            if not (rival := self._better(failure.witness.probabilities, scores, sample)):
                return failure
            rivals.append(rival)

    def mend(self, failure: Failure, sample: Sample) -> None:
        """Its scores are not optimal at the sample, so it holds only where they match those that are."""
        p, scores = failure.witness.probabilities, failure.witness.scores
        if not (rival := self._better(p, scores, sample)):
            raise Undecided("the counterexample was not confirmed")
        beaten = Failure(failure.witness, conjuncts(defined(app("tuple", *rival))))
        beaten.demand(
            all_of([self.problem.feasible(rival), negation(self._no_worse(p, scores, rival))]), sample
        )
        failure.conditions.append(negation(all_of(beaten.conditions)))

    def holds_throughout(self, context: Sequent) -> Step:
        rooms = [room_of(kept.values()) for kept in self._kept_cells]
        rivals = [g for g in self._kept_rivals if succeeds(prove, context.under(defined(app("tuple", *g))))]
        if not isinstance(found := reports_well(self.problem, rooms, rivals, context), Step):
            raise Missed({name: found[name] for name in context.names})
        return concluded(self.goal, self.problem, found).explained(f"where it holds, {WHY}")

    def optimal(self, claim: Term, failure: Failure) -> Step:
        if (step := decide(claim)) is None:
            raise Undecided("the scores were not proved optimal")
        if step.claim != claim:
            point = counterexample_in(step)
            self.mend(failure, sample := {name: point[name] for name in self.problem.parameters.names})
            raise Missed(sample)
        return step.as_routine()

    def _refuted(self, failure: Failure, context: Sequent) -> Step:
        problem, witness = self.problem, failure.witness
        p, f = witness.probabilities, witness.scores
        lowest = problem.at(problem.risk(p), f)
        cited = problem.citation(
            "optimal_scores_misreport",
            context,
            p=p,
            r=witness.report,
            f=f,
            d=witness.direction,
            lowest=lowest,
        )
        step = problem.cite(
            cited, self.optimal(cited.instance.hypotheses[-1], failure), claim=cited.instance.parts[0]
        )
        return concluded(self.goal, problem, step)

    def _is_calibrated(self, point: parameter_cells.Sample) -> bool:
        sample = {name: literal(value(point.eliminated(Var(name), point.terms))) for name in point.terms}
        if any(failure.holds_at(sample) for failure in self.failures):
            return False
        if not all(isinstance(entry, Num) for entry in sample.values()) or not (
            failure := self.failure_at(sample)
        ):
            return True  # the final proof covers an irrational sample too
        require(len(self.failures) < _MOST_FAILURES, "the counterexamples do not settle into formulas")
        self.failures.append(failure)
        self._add_borders(failure)
        return False

    def _add_borders(self, failure: Failure) -> None:
        tests = (node for node in subterms(all_of(failure.conditions)) if is_op(node, *COMPARISONS))
        self.borders.add(*(parameter_cells.difference(*test.children) for test in tests))

    def _case(self, context: Sequent, formula: Term, step: Step) -> Step:
        fact = Sequent.of(step.claim).body
        facts = [fact, formula if fact == self.goal.term else negation(formula)]
        return by("consequence", context.under(app("iff", self.goal.term, formula)), step, facts=facts)

    def attempt(self) -> Step:
        for failure in self.failures:
            self._add_borders(failure)
        with precision(BITS):
            outcomes = self.borders.explore(self._is_calibrated)
            formula = condition(self.borders, outcomes)
        context, cases = self.problem.parameters, list[Step]()
        if formula != FALSE:
            inside = context.assuming(formula)
            cases.append(self._case(inside, formula, self.holds_throughout(inside)))
        failures = self.failures
        if formula != TRUE:
            outside = context.assuming(denied(formula))
            ways = [(all_of(each.conditions), functools.partial(self._refuted, each)) for each in failures]
            if (
                step := decide(claim := outside.under(app("or", *(when for when, _ in ways))))
            ) and step.claim != claim:
                raise Missed(counterexample_in(step))
            cases.append(
                self._case(outside, formula, by_covering(outside, negation(self.goal.term), ways, prove))
            )
        step = by_cases(self.goal.equals(formula), formula, *cases) if cases[1:] else cases[0]
        return self._explained(step, formula, failures)

    def _explained(self, step: Step, formula: Term, failures: Sequence[Failure]) -> Step:
        if formula == TRUE:
            return step
        problem, names = self.problem, " and ".join(self.problem.parameters.names)
        witnesses = (failure.witness for failure in failures)
        rows = [
            [problem.of_distribution(w.probabilities), in_brackets(w.scores), problem.of_report(w.report)]
            for w in witnesses
        ]
        lead = f"no value of {names} makes it calibrated: for each," if formula == FALSE else "elsewhere,"
        why = f"{lead} one of these has optimal scores that make a wrong report, or border on it"
        return step.explained(
            why, table={"columns": ["distribution", "scores", "wrong report"], "rows": rows}
        )

    def settled(self) -> Findings:
        for _ in range(_MOST_LESSONS):
            try:
                yield self.attempt()
                return
            except Missed as missed:
                self.borders.add(*(Var(name) - entry for name, entry in missed.values.items()))
            yield None


def calibrated(goal: Goal) -> Findings:
    problem = problem_for(goal)
    require(problem.parameters.names and problem.rule and problem.degree <= 1, "this method is for families")
    problem.require_floor()
    yield from Region(goal, problem).settled()
