"""The first-order condition of a binary risk. It is linear in eta, and so gives the link."""

from typing import NamedTuple

from workbench.checker.calculus import derivative
from workbench.checker.errors import require
from workbench.checker.evaluate import folded_app
from workbench.checker.sequents import Sequent
from workbench.checker.terms import ONE, Term, Var, app
from workbench.prover.curves.branches import first_choice
from workbench.prover.curves.printing import printed
from workbench.prover.reals.simplifying import size

from .problems import Problem


class Slopes(NamedTuple):
    """Of the losses on the labels +1 and -1, as the score grows."""

    own: Term
    other: Term

    @property
    def weight(self) -> Term:
        return self.other - self.own

    def at(self, eta: Term) -> Term:
        """The slope of the risk."""
        return eta * self.own + (1 - eta) * self.other

    def link(self, context: Sequent) -> Term:
        """The eta at which they balance."""
        return min(printed(ratio := self.other / self.weight, context), ratio, key=size)

    def condition(self, context: Sequent) -> str:
        pairs = (Var("eta"), -self.own), (1 - Var("eta"), self.other)
        return " = ".join(str(folded_app("*", share, printed(slope, context))) for share, slope in pairs)


def smooth_slopes(problem: Problem) -> tuple[Slopes, Sequent]:
    """With the context of the scores, for losses that have one formula throughout."""
    setting, (context, score) = problem.setting, problem.context.declaring("t")
    losses = setting.on_positive(score), setting.on_negative(score)
    require(not first_choice(app("list", *losses)), "the loss has pieces")
    inside = context.assuming(setting.scores(ONE).holds(score))
    return Slopes(*(derivative(loss, score.name) for loss in losses)), inside
