"""The exact condition on the parameters under which a loss is calibrated.

A counterexample at one sample of the parameters is a formula in them, and serves in a whole region. Samples
between the borders of those regions find more. What is left is proved calibrated.
"""

import abc
import functools
from collections.abc import Iterable
from dataclasses import dataclass, field

from workbench.checker.arithmetic.balls import precision
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.definedness import defined
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.operators import COMPARISONS
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, any_of, conjuncts, negation
from workbench.checker.steps import Step
from workbench.checker.terms import FALSE, ONE, TRUE, ZERO, Num, Term, Var, app, is_op, substitute, subterms
from workbench.prover.assembly import by_covering
from workbench.prover.curves import parameter_cells
from workbench.prover.curves.cases import condition
from workbench.prover.curves.numeric import BITS
from workbench.prover.explanations import counterexample_in
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import Given
from workbench.prover.proving import decide, prove
from workbench.prover.reals.simplifying import simplified
from workbench.prover.reals.witnesses import succeeds
from workbench.prover.wording import in_brackets

from ..calibration.binary.closed_forms import conditional
from ..calibration.binary.problems import Problem
from ..calibration.citing import taken_by
from ..calibration.multiclass.cells import cell_at, values_of
from ..calibration.multiclass.problems import Vector
from .corners import Sample, inner_point
from .problems import TargetProblem
from .questions import concluded
from .rooms import Cell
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
    """Counterexamples in the parameters that share their scores, and where they seem to hold."""

    witnesses: list[Witness]
    conditions: list[Term] = field(default_factory=list)

    def holds_at(self, sample: Sample) -> bool:
        return succeeds(holds, all_of(self.conditions), values_of(sample))

    def add(self, conditions: Iterable[Term]) -> None:
        self.conditions = [part for part in dict.fromkeys((*self.conditions, *conditions)) if part != TRUE]

    def demand(self, statement: Term, sample: Sample) -> None:
        """Keep the statement as true as it is at the sample."""
        for side in cell_at(statement, values_of(sample)):
            if (gap := cancelled(side.children[0])).free:
                self.add([*conjuncts(defined(gap)), side.rebuilt((gap, ZERO))])


class Region(abc.ABC):
    def __init__(self, goal: Goal, problem: TargetProblem) -> None:
        self.goal, self.problem, self.failures = goal, problem, list[Failure]()
        self._borders = parameter_cells.ParameterCells(problem.parameters)

    @abc.abstractmethod
    def failure_at(self, sample: Sample) -> Failure | None: ...

    @abc.abstractmethod
    def calibrated(self, context: Sequent) -> Step:
        """That the query holds throughout a context, whose samples showed no failure."""

    def mend(self, failure: Failure, sample: Sample) -> None:
        """Its scores are not optimal at the sample, so narrow its conditions."""
        raise Undecided("the counterexample was not confirmed")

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
        direction = [cancelled(a - b) for a, b in zip(inner, scores, strict=True)]
        failure = Failure([Witness(p, scores, report, direction)])
        failure.add(conjuncts(defined(app("tuple", *p, *scores, *inner))))
        failure.demand(problem.at(all_of([*sides, *problem.constraints, cell.closure]), scores, p), sample)
        failure.demand(problem.at(all_of(cell.sides), inner), sample)
        return failure

    def _refuted(self, failure: Failure, context: Sequent) -> Step:
        problem, first = self.problem, failure.witnesses[0]
        ps, f = [witness.probabilities for witness in failure.witnesses], first.scores
        lows = [problem.at(problem.risk(p), f) for p in ps]
        name = "optimal_scores_misreport" if problem.rule else "no_common_report"
        values: dict[str, Given] = {"f": f, "p": ps[0], "r": first.report, "d": first.direction}
        cited = problem.citation(
            name, context, **taken_by(name, values | {"lowest": lows[0], "ps": ps, "lows": lows})
        )

        def shown(need: Term) -> Step:
            if (step := decide(need)) is None or step.claim == need:
                return step or problem.prove(need)
            point = counterexample_in(step)
            require(point.keys() > set(context.names), "the counterexample was not confirmed")
            self.mend(failure, sample := {name: point[name] for name in context.names})
            raise Missed(sample)

        return concluded(
            self.goal, problem, cited.step(claim=cited.instance.parts[0], prover=shown)
        ).as_routine()

    def _is_calibrated(self, point: parameter_cells.Sample) -> bool:
        sample = {name: literal(value(point.eliminated(Var(name), point.terms))) for name in point.terms}
        if any(failure.holds_at(sample) for failure in self.failures):
            return False
        is_rational = all(isinstance(entry, Num) for entry in sample.values())
        if not (failure := is_rational and self.failure_at(sample)):
            return True  # the final proof covers an irrational sample too
        require(len(self.failures) < _MOST_FAILURES, "the counterexamples do not settle into formulas")
        self.failures.append(failure)
        self._add_borders(failure)
        return False

    def _add_borders(self, failure: Failure) -> None:
        tests = (node for node in subterms(all_of(failure.conditions)) if is_op(node, *COMPARISONS))
        self._borders.add(*(parameter_cells.difference(*test.children) for test in tests))

    def _fails_throughout(self, context: Sequent) -> Step:
        ways = [(all_of(each.conditions), functools.partial(self._refuted, each)) for each in self.failures]
        covered = context.under(any_of(when for when, _ in ways))
        if (step := decide(covered)) and step.claim != covered:
            raise Missed(counterexample_in(step))
        return by_covering(context, negation(self.goal.term), ways, prove)

    def _attempt(self) -> Step:
        for failure in self.failures:
            self._add_borders(failure)
        with precision(BITS):
            outcomes = self._borders.explore(self._is_calibrated)
            if not self.failures:  # a nonlinear solver finds a first one far more slowly
                self._borders.add(
                    *(Var(name) - cut for name in self._borders.names for cut in (ONE / 2, ONE, 3))
                )
                outcomes = self._borders.explore(self._is_calibrated)
            formula = condition(self._borders, outcomes)
        asked, steps = Problem(self.problem.parameters, self.goal.call), list[Step]()
        steps += [self.calibrated(asked.where(formula).context)] if formula != FALSE else []
        steps += [self._fails_throughout(asked.unless(formula).context)] if formula != TRUE else []
        step = conditional(asked, formula, steps)
        return step if formula == TRUE else self._explained(step, formula == FALSE)

    def _explained(self, step: Step, never: bool) -> Step:
        problem, names = self.problem, " and ".join(self.problem.parameters.names)
        rows = [
            [
                problem.of_distribution(list(map(simplified, witness.probabilities))),
                in_brackets(map(simplified, witness.scores)),
                problem.of_report(witness.report),
            ]
            for failure in self.failures
            for witness in failure.witnesses
        ]
        why = f"no value of {names} makes it calibrated: for each, " if never else "elsewhere, "
        why += "the scores in some row are optimal, and may make a wrong report"
        why += "" if problem.rule else "; whatever they report, there is such a row"
        return step.explained(
            why, table={"columns": ["distribution", "scores", "wrong report"], "rows": rows}
        )

    def settled(self) -> Findings:
        for _ in range(_MOST_LESSONS):
            try:
                yield self._attempt()
                return
            except Missed as missed:
                self._borders.add(*(Var(name) - entry for name, entry in missed.values.items()))
            yield None
