"""The eta at which a score is best, and the scores that are best at exactly one."""

import contextlib
import functools
import itertools
from typing import NamedTuple

from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.rewriting import rewritten
from workbench.checker.sequents import Sequent
from workbench.checker.statements import negation
from workbench.checker.steps import Step, derive
from workbench.checker.terms import FALSE, ONE, TRUE, ZERO, Call, Term, Var, app, is_op
from workbench.prover.assembly import by_covering, linked, specialised
from workbench.prover.contexts import context_of
from workbench.prover.curves.cases import cases, condition, piecewise
from workbench.prover.curves.curves import Curve, Spot, substituted, value_at
from workbench.prover.curves.numeric import BITS, Point, at
from workbench.prover.curves.parameter_cells import Mark, Sample, difference, in_order, middle
from workbench.prover.curves.printing import printed
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import Given, Instantiation, function_of
from workbench.reading.errors import InputError

from ..calibration.binary.closed_forms import conditional
from ..calibration.binary.lemmas import shown
from ..calibration.binary.margins import is_margin_query, renamed
from ..calibration.binary.problems import NoValue, Problem, learning
from .stationarity import Side, Sides, link_values, margin_problem, without_value

_ETA = Var("#eta")
_TRIAL_ETAS = 16
_FAR = (1, 4, 16, 64)


class _Case(NamedTuple):
    """None, one or two eta at which the score is best. With none, a rival wins where it is stationary."""

    sides: tuple[Side, ...]
    etas: tuple[Term, ...]
    rival: Term = ZERO


class _Search:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.cells, self.name = problem, problem.cells(), problem.score.name
        setting, self.scores = problem.setting, problem.setting.scores(ONE)
        self.sides = Sides(problem, problem.at, self.cells)
        self.risk = Curve(setting.risk(_ETA)(problem.score), self.name, self.scores)
        self.cells.add(*(problem.at - end for end in self.scores.finite_ends))

    def _stationary(self, sides: list[Side], point: Point) -> list[Term]:
        """The ends of the interval of eta at which no small step gains."""
        slopes = [side.slopes for side in sides]
        self.cells.add(*(part for pair in slopes for part in (*pair, pair.weight)))
        ends = (*(pair.other / pair.weight for pair in slopes), ZERO, ONE)
        marks = in_order(Mark(end, at(end, point)) for end in ends)
        return [
            mark.term
            for mark in marks
            if not (mark.value < 0 or mark.value > 1)
            and not any(
                side.side * (at(pair.other, point) - mark.value * at(pair.weight, point)) < 0
                for side, pair in zip(sides, slopes, strict=True)
            )
        ]

    def _rivals(self, eta: Term, point: Point) -> list[Term] | None:
        """Scores with less risk. None says that there is none."""
        risk, spots = self.problem.setting.risk(eta), list[Spot]()
        fixed = functools.partial(value_at, name=_ETA.name, place=eta)
        with contextlib.suppress(Rejected):
            ((_, spots),) = self.risk.lowest({**point, _ETA.name: at(eta, point)}, [self.scores], [])
        own = risk(self.problem.at)
        if not (better := [spot for spot in spots if at(fixed(spot.value), point) < at(own, point)]):
            return None
        self.cells.add(*(difference(fixed(spot.value), own) for spot in better))
        trials = [substituted(spot.probe, fixed)[0] for spot in better if spot.probe[1] is None]
        trials += [self.problem.at + side * far for far in _FAR for side in (1, -1)]
        allowed = (score for score in trials if at(self.scores.holds(score), point))
        return [score for score in allowed if at(risk(score), point) < at(own, point)]

    def observe(self, sample: Sample) -> list[_Case]:
        point = sample.point
        if not at(self.scores.holds(self.problem.at), point):
            return [_Case((), ())]
        sides = [found for side in (1, -1) if (found := self.sides.towards(side, point))]
        ends = self._stationary(sides, point)
        if len(ends) < 2:
            rivals = self._rivals(ends[0], point) if ends else [ZERO]
            if rivals is None:
                return [_Case(tuple(sides), (ends[0],))]
            return [_Case(tuple(sides), (), rival) for rival in rivals]
        between = (ends[0] + (ends[-1] - ends[0]) * k / _TRIAL_ETAS for k in range(1, _TRIAL_ETAS))
        trials = (ends[0], ends[-1], middle(ends[0], ends[-1]), *between)
        best = (Mark(eta, at(eta, point)) for eta in trials if self._rivals(eta, point) is None)
        if len(two := in_order(itertools.islice(best, 3))) < 2:
            raise Undecided("the score lies on a kink of a loss that is not convex")
        return [_Case((), tuple(printed(mark.term) for mark in two[:2]))]


def _is_best_by_link(problem: Problem, eta: Term, need: Term) -> Step:
    """The first derivative test needs no formula for the minimiser, since the link rises."""
    link, name, reach = link_values(problem)[0], problem.score.name, problem.setting.reach
    risk, least = context_of(need)[1].children
    values = {"f": function_of(name, risk), "weight": link["weight"], "bend": link["du"]}
    values["rising"] = function_of(name, link["u"].body - eta)
    theorem = Instantiation(
        "first_derivative_test",
        problem.context,
        **values,
        a=-reach,
        b=reach,
        bottom=problem.at,
        place=0,
        c=least,
    )
    return theorem.shown_by(shown, claim=theorem.instance.parts[0])


def _cited(search: _Search, case: _Case, body: Term, context: Sequent) -> Step:
    """What a theorem concludes of the link in one case."""
    problem, name = Problem(context, search.problem.call), search.name
    if len(case.etas) == 2:
        return problem.citing("best_at_two_etas", body, t=problem.at, a=case.etas[0], b=case.etas[1])
    slopes = [step for side in case.sides for step in side.proved(problem, context)]
    values: dict[str, Given] = {"t": problem.at, "steps": [side.row for side in case.sides]}
    if not case.etas:
        return problem.citing("best_at_no_eta", body, shown, None, *slopes, **values, rival=case.rival)

    def show(need: Term) -> Step:
        inner, fact = context_of(need)
        if inner.names == (*context.names, name) and is_op(fact, ">=") and fact.children[1] != ZERO:
            with contextlib.suppress(Rejected):
                return _is_best_by_link(problem, case.etas[0], need)
        return shown(need)

    return problem.citing("best_at_one_eta", body, show, None, *slopes, **values, v=case.etas[0])


class _Link:
    """The scores that have a link, its formula, and the steps for both."""

    def __init__(self, problem: Problem) -> None:
        problem.require_defined()
        self.problem, self.query = problem, renamed(problem.call, "link", problem.at)
        with precision(BITS):
            self.search = search = _Search(problem)
            outcomes = [each for each in search.cells.explore(search.observe) if not each[0].extreme]
            has_one = [bool(found) and len(found[0].etas) == 1 for _, found in outcomes]
            self.region = condition(
                search.cells, [(s, one) for (s, _), one in zip(outcomes, has_one, strict=True)]
            )
            inside = list(itertools.compress(outcomes, has_one))
            self.inside = cases(search.cells, inside)
            self.outside = cases(search.cells, [each for each in outcomes if each not in inside])
            written = functools.partial(printed, context=problem.where(self.region).context)
            etas = [(sample, found[0].etas) for sample, found in inside]
            self.value = piecewise(search.cells, etas, written) if inside else None
        steps = [self._by_cases(self.inside, problem.call, problem.where(self.region))] if inside else []
        if self.outside:
            steps.append(self._by_cases(self.outside, negation(problem.call), problem.unless(self.region)))
        self.domain = conditional(problem, self.region, steps).explained(self._scores())

    def _scores(self) -> str:
        if self.region in (TRUE, FALSE):
            which = ("every score", "no score") if self.problem.at.free else ("the score",) * 2
            verb = "is not" if self.region == FALSE and not self.problem.at.free else "is"
            return f"{which[self.region == FALSE]} {verb} best at exactly one eta"
        return f"a score is best at exactly one eta when {self.region}"

    def _by_cases(self, found: list[tuple[Term, _Case]], body: Term, problem: Problem) -> Step:
        ways = [(when, functools.partial(_cited, self.search, case, body)) for when, case in found]
        return by_covering(problem.context, body, ways, shown)

    def formula(self, value: Term) -> Step:
        """`link == value`, for the scores that have one."""
        body = app("==", self.query, value)

        def in_case(case: _Case, context: Sequent) -> Step:
            step = _cited(self.search, case, app("==", self.query, case.etas[0]), context)
            return linked(context, body, shown, step, app("==", case.etas[0], value))

        ways = [(when, functools.partial(in_case, case)) for when, case in self.inside]
        context = self.problem.where(self.region).context
        pieces = (case.sides[0].slopes for _, case in self.inside if case.sides)
        conditions = [each.condition(context) for each in pieces if ZERO not in map(printed, each)]
        why = "; ".join(f"the risk is stationary where {each}" for each in dict.fromkeys(conditions))
        return by_covering(context, body, ways, shown).explained(why)

    def missing(self) -> Step:
        """For numbers."""
        ((_, case),) = self.outside
        places = " and ".join(f"at eta = {eta}" for eta in case.etas) or "at no eta"
        why = f"the score {self.problem.at} has the least risk {places}"
        return _cited(self.search, case, app("undefined", self.query), self.problem.context).explained(why)


def _link_of(goal: Goal) -> _Link:
    return learning(_Link, margin_problem(goal.call))


def has_link(goal: Goal) -> Findings:
    try:
        yield goal.cached(_link_of).domain
    except NoValue as found:
        yield without_value(Problem.about(goal.call), found)


def link(goal: Goal) -> Findings:
    call = goal.call
    if not is_margin_query(call):
        margin_problem(call)
    try:
        found = goal.about(Call("has_link", call.args, call.options, place=call.place)).cached(_link_of)
    except NoValue as missing:
        yield f"the loss has no value at the score {missing.probe[0]} or at its opposite"
        return
    if call.option("at") != Var("t") and found.region != TRUE:
        yield (
            found.missing()
            if not call.free
            else f"it has a value only if {found.region}; add that to assuming="
        )
    elif found.value is None:
        raise InputError("no score is best at exactly one eta, so the loss has no link", call.place)
    elif call.option("at") != Var("t"):
        yield found.formula(found.value)
    else:
        claim, domain = goal.equals(found.value), found.domain
        step = specialised(found.formula(found.value), context_of(rewritten(claim, [domain.claim]))[0], shown)
        yield derive("substitution", claim, domain, step, facts=[domain.claim])
