"""min_risk in closed form."""

import functools

from workbench.checker.arithmetic.balls import precision
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import Term, app
from workbench.prover.assembly import by_covering, linked
from workbench.prover.curves.cases import formula_cases, piecewise
from workbench.prover.curves.curves import Curve, Spot, Unbounded
from workbench.prover.curves.infima import Probe, infimum_at_most
from workbench.prover.curves.numeric import BITS
from workbench.prover.curves.parameter_cells import Sample
from workbench.prover.curves.printing import printed

from .lemmas import by, shown
from .problems import Problem
from .wording import in_cases, scores_of, stationarity


def least_risk_compared(
    problem: Problem, op: str, floor: Term, probe: Probe, value: Term, context: Sequent
) -> Step:
    """`min_risk op value`, where no score has less risk than the floor, and the probe has about that."""
    reach = problem.setting.reach
    infimum = problem.written_out("least_on", problem.risk(problem.at), -reach, reach)
    bound = lower = by("extremum", context.under(app(">=", infimum, floor)))
    meaning = app("==", problem.call, infimum)
    law = problem.citing("least_risk_is_infimum", meaning, shown, context, lower, eta=problem.at, floor=floor)
    if op == "<=":
        bound, floor = infimum_at_most(context.under(app(op, infimum, value)), probe, shown), value
    elif op == "==":
        upper = infimum_at_most(context.under(app("<=", infimum, floor)), probe, shown)
        bound = by("parts", context.under(app(op, infimum, floor)), upper, lower)
    return linked(context, app(op, problem.call, value), shown, law, bound, app(op, floor, value))


def closed_least_risk(problem: Problem) -> Step:
    problem.require_defined()
    cells, scores = problem.cells(), problem.setting.scores(problem.setting.norms.high)
    curve = Curve(
        problem.setting.risk(problem.at)(problem.score),
        problem.score.name,
        scores,
        solve=problem.equations.roots,
    )
    cells.add(problem.at - problem.setting.pivot)
    written = functools.partial(printed, context=problem.context)

    def observe(sample: Sample) -> list[Spot]:
        borders: list[Term] = []
        try:
            ((_, spots),) = curve.lowest(sample.point, [scores], borders)
        except Unbounded as found:
            raise problem.no_value(sample, problem.at, found.probe) from None
        cells.add(*borders)
        cells.contest("best", [spot.value for spot in spots])
        return spots

    with precision(BITS):
        outcomes = cells.explore(observe)
        value = piecewise(cells, [(s, [spot.value for spot in spots]) for s, spots in outcomes], written)
        found = formula_cases(
            cells, [(s, [(spot.value, spot.probe) for spot in spots]) for s, spots in outcomes], written
        )
    ways = [
        (when, functools.partial(least_risk_compared, problem, "==", risk, probe, value))
        for when, risk, probe in found
    ]
    step = by_covering(problem.context, app("==", problem.call, value), ways, shown)
    parts = ((when, f"{scores_of(probe, problem)} has the least risk, {risk}") for when, risk, probe in found)
    why = "; ".join(filter(None, (stationarity(problem), in_cases(parts))))
    return problem.equations.credited(step.explained(why), *(probe[0] for _, _, probe in found))
