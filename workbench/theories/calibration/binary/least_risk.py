"""min_risk in closed form."""

import functools

from workbench.checker.arithmetic.balls import precision
from workbench.checker.steps import Step
from workbench.checker.terms import Term

from .cases import formula_cases, piecewise
from .curves import Curve, Spot, Unbounded
from .lemmas import by
from .numeric import BITS
from .parameter_cells import Sample
from .printing import printed
from .problems import Problem
from .wording import in_cases, scores_of


def closed_least_risk(problem: Problem) -> Step:
    problem.require_defined()
    survey, scores = problem.survey(), problem.setting.scores(problem.setting.norms.high)
    curve = Curve(problem.setting.risk(problem.at)(problem.score), problem.score.name, scores)
    survey.add(problem.at - problem.setting.pivot)
    written = functools.partial(printed, context=problem.context)

    def observe(sample: Sample) -> list[Spot]:
        borders: list[Term] = []
        try:
            ((_, spots),) = curve.lowest(sample.point, [scores], borders)
        except Unbounded as found:
            raise problem.no_value(sample, problem.at, found.probe) from None
        survey.add(*borders)
        survey.contest("best", [spot.value for spot in spots])
        return spots

    with precision(BITS):
        outcomes = survey.explore(observe)
        value = piecewise(survey, [(s, [spot.value for spot in spots]) for s, spots in outcomes], written)
        found = formula_cases(
            survey, [(s, [(spot.value, spot.probe) for spot in spots]) for s, spots in outcomes], written
        )
    step = by("least_risk", problem.claims("==", value), cases=found)
    parts = ((when, f"{scores_of(probe, problem)} has the least risk, {risk}") for when, risk, probe in found)
    return step.explained(in_cases(parts))
