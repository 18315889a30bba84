"""What a statement assumes of its distribution, and the facts about expectations that follow."""

import itertools
from dataclasses import dataclass

from workbench.checker.errors import require
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, REALS, TRUE, ZERO, App, Call, Term, Var, app, applied, substitute
from workbench.prover.instances import Given, Instantiation
from workbench.prover.sequences.averages import Average, Weights
from workbench.prover.sequences.majorants import Majorants
from workbench.prover.sequences.problems import Problem, Supply


@dataclass(frozen=True)
class Distribution:
    variable: Term
    low: Term
    high: Term
    functions: dict[Term, Term]  # for the variable of each expectation, the inner ones first

    @classmethod
    def of(cls, sequent: Sequent) -> "Distribution":
        calls = [condition for condition in sequent.conditions if isinstance(condition, Call)]
        supports = [call.args for call in calls if call.name == "distributed"]
        means = [call.args for call in calls if call.name == "has_mean"]
        require(len(supports) == 1, "there must be one distribution")
        require(all(isinstance(m, Var) and of == supports[0][0] for of, _, m in means), "a mean has no name")
        variable, low, high = supports[0]
        return cls(variable, low, high, {mean: function for _, function, mean in means})

    def holds(self, point: Term) -> list[Term]:
        ends = [app("<=", self.low, point)] * (self.low != -OO)
        return ends + [app("<=", point, self.high)] * (self.high != OO)

    @property
    def labels(self) -> dict[str, Term]:
        """Each expectation as it was typed."""
        found: dict[str, Term] = {}
        for mean, function in self.functions.items():
            match substitute(applied(function, self.variable), found):
                case App("if", (event, one, zero)) if (one, zero) == (ONE, ZERO):
                    found[str(mean)] = app("P", event)
                case integrand:
                    found[str(mean)] = app("E", integrand)
        return found


def supply(problem: Problem) -> Supply:
    law = Distribution.of(problem.sequent)
    point = problem.naming.new("x")
    problem.naming.labels = law.labels | {point.name: law.variable}

    def cite(context: Sequent, weights: Weights, relation: int) -> Step:
        used = [mean for mean in weights if mean != ONE]
        means = [*used, *(mean for mean in law.functions if mean not in used)]
        values: dict[str, Given] = {"X": law.variable, "a": law.low, "b": law.high, "relation": relation}
        values |= {"l": len(means), "f": [law.functions[mean] for mean in means], "m": means}
        values |= {"k": len(used), "c0": weights.get(ONE, ZERO), "c": [weights[mean] for mean in used]}
        theorem = Instantiation("majorant", context, **values)
        return theorem.shown_by(problem.deduction.show)

    integrands = {mean: applied(function, point) for mean, function in law.functions.items()}
    how = "take expectations in"
    average = Average(problem, integrands, ONE, ((point.name, REALS),), law.holds(point), TRUE, cite, how)
    return Supply(
        [*average.ranges(), *average.identities()],
        itertools.chain(average.signs(), Majorants(average).candidates()),
    )
