"""The first-order condition of a binary risk. It is linear in eta, and so gives the link."""

from typing import NamedTuple

from workbench.checker.calculus import derivative
from workbench.checker.errors import require
from workbench.checker.folding import folded_app
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, Binder, Call, Term, Var, app
from workbench.prover.curves.branches import first_choice
from workbench.prover.curves.printing import printed
from workbench.prover.reals.simplifying import size
from workbench.reading.errors import InputError

from ..calibration.binary.problems import NoValue, Problem, validate
from ..calibration.binary.undefined import at_values


class Slopes(NamedTuple):
    """Of the losses on the labels +1 and -1, as the score grows."""

    own: Term
    other: Term

    @property
    def weight(self) -> Term:
        return self.other - self.own

    def link(self, context: Sequent) -> Term:
        """The eta at which they balance."""
        return min(printed(ratio := self.other / self.weight, context), ratio, key=size)

    def condition(self, context: Sequent) -> str:
        pairs = (Var("eta"), -self.own), (1 - Var("eta"), self.other)
        return " = ".join(str(folded_app("*", share, printed(slope, context))) for share, slope in pairs)


def margin_problem(call: Call) -> Problem:
    """The query for all values of its variables, once its options are known to be in range."""
    if isinstance(loss := call.args[0], Binder) and len(loss.names) > 1:
        fix = "Of a multiclass loss, ask calibrated, delta, psi or excess."
        raise InputError(f"{call.name} is for binary losses, in the margin t", call.place, fix)
    validate(problem := Problem.about(call))
    return problem


def smooth_slopes(problem: Problem) -> tuple[Slopes, Sequent]:
    """With the context of the scores, for losses that have one formula throughout."""
    setting, (context, score) = problem.setting, problem.context.declaring("t")
    losses = setting.on_positive(score), setting.on_negative(score)
    require(not first_choice(app("list", *losses)), "the loss has pieces")
    inside = context.assuming(setting.scores(ONE).holds(score))
    return Slopes(*(derivative(loss, score.name) for loss in losses)), inside


def without_value(problem: Problem, found: NoValue) -> Step:
    """Where a loss has no value, no score is best."""
    score = found.probe[0]

    def show(closed: Problem) -> Step:
        return closed.citing("best_scores_need_values", app("undefined", closed.call), x=closed.at, s=score)

    why = f"the loss has no value at the score {score} or at its opposite"
    return at_values(problem, found.values, show).explained(why, undefined_at=found.values | {"t": score})
