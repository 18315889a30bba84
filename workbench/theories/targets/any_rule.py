"""Whether some rule makes a piecewise-linear loss calibrated.

One does unless the same scores are optimal at distributions that share no best report. Otherwise they may
make the report for which they are furthest from optimal where it is wrong. Finitely many distributions do.
"""

import itertools
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, TRUE, Term, app
from workbench.prover.citing import as_term
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.zeros import linear_in
from workbench.reading.targets import ANY

from ..calibration.multiclass.problems import Vector
from .optima import Optima, equal_to
from .polyhedral import WHY, misreports, reports_well
from .problems import TargetProblem
from .questions import concluded, problem_for
from .rooms import as_functions, cells_of, room_of
from .witnesses import least_risk

_MOST_ROUNDS = 200


class Rule(NamedTuple):
    """As it is typed, as the region of each report, and as rooms around those."""

    text: str
    regions: list[Term]
    rooms: list[Term]

    def of(self, problem: TargetProblem) -> TargetProblem:
        return replace(problem, rule=as_term(as_functions(problem, self.regions)))


class Obstacle(NamedTuple):
    """Scores, and for each report a distribution at which it is wrong and they are optimal."""

    scores: Vector
    distributions: list[Vector]


def by_highest(problem: TargetProblem, heights: Sequence[Term]) -> Rule:
    """The rule that makes the report of the greatest height. One that has no height is never made."""
    others = ([*heights[:k], *heights[k + 1 :]] or [height] for k, height in enumerate(heights))
    rooms = [height - app("max", *rest) for height, rest in zip(heights, others, strict=True)]
    rooms += [-ONE] * (len(problem.reports) - len(rooms))
    text = f"argmax({'f' if heights == problem.scores else problem.as_typed(app('list', *heights))})"
    return Rule(text, [app(">=", room, 0) for room in rooms], rooms)


def one_works(goal: Goal, ruled: TargetProblem, rule: str, calibrated: Step) -> Step:
    step = concluded(
        goal, ruled, ruled.cite(ruled.citation("one_rule_works", Sequent.of(calibrated.claim)), calibrated)
    )
    order = ", ".join(map(ruled.of_report, ruled.reports))
    return step.explained(
        f"predict={rule} works" + f", where the reports are {order}" * ruled.is_ranking, predict=rule
    )


def none_works(goal: Goal, problem: TargetProblem, scores: Vector, distributions: Sequence[Vector]) -> Step:
    """The scores are optimal at each of the distributions, and each report is wrong at one."""

    def best_reports(p: Vector) -> set[int]:
        return {r for r in problem.reports if not holds(problem.at(problem.wrong[r], (), p))}

    ps = list(distributions)
    for p in reversed(distributions):
        if (others := [q for q in ps if q is not p]) and not set.intersection(*map(best_reports, others)):
            ps = others
    cited = problem.citation(
        "no_common_report", f=scores, ps=ps, lows=[problem.risk_at(p, scores) for p in ps]
    )
    step = problem.cite(cited, *(least_risk(problem, p, scores).as_routine() for p in ps))
    calls = (" or ".join(map(problem.of_report, sorted(best_reports(p)))) for p in ps)
    pairs = zip(map(problem.of_distribution, ps), calls, strict=True)
    why = f"no rule works: the risk is least at {problem.of_scores(scores)} "
    why += ", and ".join(f"when {p}, which calls for {call}" for p, call in pairs)
    return concluded(goal, problem, step).explained(why, scores=scores, distributions=ps)


def _spoilers(optima: Optima, scores: Vector) -> list[Vector | None]:
    """For each report, a distribution at which it is wrong and the scores are optimal, if there is one."""
    there = equal_to(optima.problem.scores, scores)
    return [found[0] if (found := optima.find(there, wrong)) else None for wrong in optima.problem.wrong]


def _telling(optima: Optima, scores: Vector, spoilers: Sequence[Vector]) -> Iterator[Vector]:
    problem, there = optima.problem, equal_to(optima.problem.scores, scores)
    inside = all_of(app(">", chance, 0) for chance in problem.probabilities)
    for wrong, spoiler in zip(problem.wrong, spoilers, strict=True):
        wishes = (all_of([there, wrong, *more]) for more in ([inside, problem.has_one_best], [inside]))
        met = ((wish, found) for wish in wishes if (found := optima.find(wish)))
        yield next((next(optima.simpler(found, wish))[0] for wish, found in met), spoiler)


def _by_thresholds(ruled: TargetProblem) -> Iterator[Term]:
    """The rule for one score, by the intervals on which it is constant: first with their ends rounded."""
    walls = (wall for cells in cells_of(ruled) for cell in cells for wall in cell.walls)
    cuts = sorted({value(line[1]) for wall in walls if (line := linear_in(wall, "f0"))} or {value(ONE)})
    inner = [cuts[0] - 1, *((low + high) / 2 for low, high in itertools.pairwise(cuts)), cuts[-1] + 1]
    made = [next(r for r in ruled.reports if holds(ruled.regions[r], {"f0": score})) for score in inner]
    for parts in (1, 2, 4, 10, None):
        rule = as_term(made[-1])
        for cut, (below, above) in reversed(list(zip(cuts, itertools.pairwise(made), strict=True))):
            end = as_term(int((cut * parts).round())) / parts if parts else literal(cut)
            rule = rule if below == above else app("if", app("<", ruled.scores[0], end), below, rule)
        yield rule


def _plainest(optima: Optima, heights: Sequence[Term]) -> Rule:
    problem = optima.problem
    rule = by_highest(problem, heights)
    for term in _by_thresholds(rule.of(problem)) if problem.dimension == 1 else ():
        rule = Rule(f"({problem.as_typed(term)})", [app("==", term, r) for r in problem.reports], [])
        rule = rule._replace(rooms=list(map(room_of, cells_of(rule.of(problem)))))
        if not optima.find(misreports(problem, rule.rooms)):
            break
    return rule


def search(optima: Optima) -> Generator[None, None, Rule | Obstacle]:
    problem, count = optima.problem, len(optima.problem.reports)
    regrets: list[dict[Term, None]] = [{} for _ in problem.reports]
    heights = problem.scores if 1 < problem.dimension <= count else [ONE] * count
    for _ in range(_MOST_ROUNDS if problem.degree <= 1 else 3):
        if not (found := optima.find(misreports(problem, by_highest(problem, heights).rooms))):
            return _plainest(optima, heights)
        for scores in map(list, dict.fromkeys(map(tuple, (optima.rounded(found, TRUE), found[1])))):
            if len(known := list(filter(None, spoilers := _spoilers(optima, scores)))) == count:
                return Obstacle(scores, known)
        for own, p in zip(regrets, spoilers, strict=True):
            own |= {problem.risk(p) - problem.risk_at(p, scores): None} if p else {}
        heights = [app("min", *own) if len(own) > 1 else next(iter(own), ONE) for own in regrets]
        yield None
    raise Undecided("no rule was found")


def calibrated(goal: Goal) -> Findings:
    require(goal.call.option("predict") == ANY, "the rule is given")
    problem = problem_for(goal)
    require(not problem.parameters.names, "this method is for one problem")
    problem.require_floor()
    if problem.degree > 1:
        yield None
    if isinstance(found := (yield from search(optima := Optima(problem))), Obstacle):
        yield none_works(goal, problem, found.scores, list(_telling(optima, *found)))
    elif isinstance(step := reports_well(ruled := found.of(problem), found.rooms, optima.rivals), Step):
        yield one_works(goal, ruled, found.text, step.explained(WHY))
