"""delta of one score: the least regret over the spans, and over the allowed eta that are far enough out."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import FALSE, ONE, OO, TRUE, ZERO, Term, app, is_op
from workbench.prover.assembly import body_of, by_covering, linked, specialised
from workbench.prover.contexts import context_of, without_variable
from workbench.prover.curves.cases import condition
from workbench.prover.curves.curves import value_at
from workbench.prover.curves.infima import Probe
from workbench.prover.curves.numeric import BITS, Point, at
from workbench.prover.curves.parameter_cells import Mark, Sample, difference, in_order, vanishes
from workbench.prover.curves.printing import printed
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import Instantiation
from workbench.prover.reals.roots import roots

from ..calibration.binary.enclosures import decimal, width_of
from ..calibration.binary.estimates import Estimates
from ..calibration.binary.infinite_values import in_both_ranges
from ..calibration.binary.lemmas import by, equal_by_bounds, knowing, reaching, shown
from ..calibration.binary.problems import Problem
from ..calibration.binary.regret_bounds import beaten, reached
from ..calibration.binary.regrets import LeastRegret, Regret, regrets_at, zone_gaps
from ..calibration.binary.wording import beats, in_cases, scores_of
from .lines import Line, Span, is_of_one_score
from .regrets import cells_with_eta, nearly_best, risk_curve, span_regrets


class _Place(NamedTuple):
    """An eta at which a span has enough target regret, or one beside which it has, towards `far`.

    With a `side`, it is the nearest such on that side of those at which the span is right.
    """

    span: Span
    side: int
    eta: Term
    far: Term


class _Gain(NamedTuple):
    """At `near` and further out on its side, or else at any eta, the rival beats a span by the gap."""

    side: int
    near: Term
    gap: Term
    rival: Probe | None


Witness = tuple[Term, Term, tuple[_Place, Probe]]  # a condition, a regret, and who has no more there
Gains = dict[Span, list[tuple[Term, _Gain]]]


class _Places:
    """At samples of the parameters and eps."""

    def __init__(self, line: Line) -> None:
        self.line, self.eps = line, line.problem.at
        self.cells = line.cells(line.context, sorted(self.eps.free))

    def _reaches(self, span: Span, eta: Mark, point: Point) -> bool:
        there = {**point, self.line.eta.name: eta.value}
        return not at(self.line.regret(span.report, self.line.eta), there) < at(self.eps, point)

    def _marks(self, span: Span, point: Point, others: Sequence[Mark]) -> list[Mark]:
        name = self.line.eta.name
        tests = (difference(part, self.eps) for part in self.line.shortfalls(span.report, self.line.eta))
        own = [
            mark
            for test in tests
            for root in roots(test, name)
            if (mark := vanishes(test, name, root, point))
        ]
        layout = self.line.etas.layout(point)
        fixed = [*(mark for mark, _ in layout.knots), *others]
        self.cells.add(*(b for b in layout.borders if name not in b.free))
        self.cells.add(*(difference(mark.term, other.term) for mark in own for other in (*fixed, *own)))
        return in_order(mark for mark in (*own, *fixed) if not (mark.value < 0 or mark.value > 1))

    def of(self, span: Span, point: Point, others: Sequence[Mark] = ()) -> list[_Place]:
        """From left to right, each with the side on which more eta leaves the span still more wrong."""
        line, marks, found = self.line, self._marks(span, point, others), []

        def counts(eta: Mark) -> bool:
            return at(line.allowed, {**point, line.eta.name: eta.value}) and self._reaches(span, eta, point)

        for position, mark in enumerate(marks):
            beside = (
                Mark(m.term, (m.value + mark.value) / 2) for m in marks[max(0, position - 1) : position + 2]
            )
            if far := next(filter(counts, (mark, *beside)), None):
                there = {**point, line.eta.name: mark.value}
                worst = max(line.shortfalls(span.report, line.eta), key=lambda part: at(part, there).mid())
                side = (
                    1
                    if at(value_at(worst, line.eta.name, ONE), point)
                    > at(value_at(worst, line.eta.name, ZERO), point)
                    else -1
                )
                found.append(_Place(span, side, mark.term, far.term))
        return found

    def nearest(self, span: Span, point: Point) -> list[_Place]:
        found = self.of(span, point)
        sides = ([place for place in found[::side] if place.side == side] for side in (1, -1))
        return [places[0] for places in sides if places]


class _Search(LeastRegret[_Place]):
    """With `nearest_only`, the regret of a span is taken to grow as eta moves out."""

    def __init__(self, line: Line, nearest_only: bool) -> None:
        self.line, self.places, self.curve = line, _Places(line), risk_curve(line)
        self.inner = None if nearest_only else cells_with_eta(line)
        self.inside = span_regrets(line, self.inner, turning_points=True) if self.inner else []
        if self.inner:
            self.places.cells.add(*(b for name in line.parameters.names for b in self.inner.borders[name]))
        super().__init__(self.places.cells, line.context)

    def fixed(self, place: _Place, term: Term) -> Term:
        return value_at(term, self.line.eta.name, place.eta)

    def options(self, sample: Sample) -> Iterator[tuple[_Place, Regret]]:
        name, point, places = self.line.eta.name, sample.point, self.places
        others = self.inner.crossings(name, point) if self.inner else []
        for span in self.line.spans:
            for place in places.of(span, point, others) if self.inner else places.nearest(span, point):
                there, borders = {**point, name: at(place.eta, point)}, list[Term]()
                (regret,) = regrets_at(self.curve, there, {span: span.scores}, borders)
                if not self.inner:
                    self.learn(place, regret, borders)
                yield place, regret

    def value(self) -> Term:
        finite = condition(self.cells, [(sample, bool(best)) for sample, (_, best) in self.outcomes])
        value = OO if finite == FALSE else self.finite_value()
        return app("if", finite, value, OO) if finite.free else value

    def _nearest_gains(self, span: Span, side: int) -> Iterator[tuple[Term, _Gain]]:
        options, needed = [], []
        for sample, (found, best) in self.outcomes:
            own = [(p, r) for p, r in found if (p.span, p.side) == (span, side) and not best[0][1].vanishes]
            needed.append((sample, bool(own)))
            options += [(sample, place._replace(far=place.eta), regret) for place, regret in own]
        for when, gap, (place, rival) in self.rivals(options):
            gain = _Gain(side, self.written(place.eta), gap, rival)
            yield all_of([condition(self.cells, needed), when]), gain

    def gains(self, span: Span) -> list[tuple[Term, _Gain]]:
        if self.inner:
            return [
                (when, _Gain(0, ZERO, gap, x)) for when, gap, x in zone_gaps(self.inner, self.inside, span)
            ]
        found = [each for side in (1, -1) for each in self._nearest_gains(span, side)]
        idle = condition(self.cells, [(s, best[0][1].vanishes) for s, best in self.winners])
        return [(idle, _Gain(0, ZERO, ZERO, None))] * (idle != FALSE) + found


def _further_out(line: Line, span: Span, gain: _Gain, body: Term, context: Sequent) -> Step:
    """The regret at the nearest eta bounds that at any other on its side."""
    wanted, edge = body.children[-1] if is_op(body, "or") else body, span.end(gain.side)
    if gain.rival is None or edge not in line.edges:
        raise Undecided("the best score does not lie beyond the span")
    values = line.setting.losses | span.ends | reached(line.problem.risk(gain.near), gain.rival)
    values |= {"side": gain.side, "edge": edge, "near": gain.near, "gap": gain.gap}
    theorem = Instantiation("beaten_further_out", without_variable(context, line.eta.name), **values)
    prover = reaching(gain.rival, knowing(*line.separation(edge)))
    law = theorem.shown_by(prover, claim=theorem.instance.parts[0])
    step = specialised(law, context, shown)
    step = linked(context, wanted, shown, step, app(">=", gain.gap, wanted.children[1]))
    return by("consequence", context.under(body), step, facts=[wanted]) if wanted != body else step


def _by_gains(line: Line, span: Span, gains: list[tuple[Term, _Gain]], need: Term) -> Step:
    context, body = context_of(need)
    *idle, wanted = body.children if is_op(body, "or") else (body,)
    if not gains:  # the span is never so wrong, and then any rival will do
        gains = [
            (TRUE, _Gain(0, ZERO, ZERO, None) if idle else _Gain(0, ZERO, wanted.children[1], (ZERO, None)))
        ]
    ways = [
        (
            all_of([when, app(">=" if gain.side > 0 else "<=", line.eta, gain.near)]),
            functools.partial(_further_out, line, span, gain, body),
        )
        if gain.side
        else (when, functools.partial(beaten, wanted.children[0], body, (TRUE, gain.gap, gain.rival)))
        for when, gain in gains
    ]
    return by_covering(context, body, ways, shown)


def _at_least(line: Line, context: Sequent, value: Term, gains: Gains) -> Step:
    spans = iter(line.spans)

    def show(need: Term) -> Step:
        return _by_gains(line, span := next(spans), gains[span], need) if has_query(need) else shown(need)

    def said(span: Span, gain: _Gain, rival: Probe) -> str:
        where = f"at eta = {gain.near} and further out, " * bool(gain.side)
        return where + beats(rival, line.problem, f"may {line.named(span.report)}", gain.gap)

    parts = (
        (when, said(span, each, each.rival)) for span in gains for when, each in gains[span] if each.rival
    )
    step = line.citing("delta_by_spans", context, app(">=", line.call, value), show, v=value)
    return step.explained(in_cases(parts) or "no regret is negative")


def _at_most(line: Line, context: Sequent, value: Term, witnesses: Sequence[Witness]) -> Step:
    body = app("<=", line.call, value)

    def in_case(regret: Term, place: _Place, probe: Probe, case: Sequent) -> Step:
        eta, far = (printed(end, line.context) for end in (place.eta, place.far))
        values = place.span.position | {"v": regret, "eta": eta, "far": far}
        step = line.citing(
            "delta_below_span", case, app("<=", line.call, regret), nearly_best(probe), **values
        )
        return linked(case, body, shown, step, app("<=", body_of(step).children[1], value))

    ways = [(when, functools.partial(in_case, regret, *label)) for when, regret, label in witnesses]
    parts = []
    for when, regret, (place, probe) in witnesses:
        fault = f"{scores_of(probe, line.problem)} may {line.named(place.span.report)}"
        parts.append((when, f"at eta = {printed(place.eta, line.context)}, {fault}, with regret {regret}"))
    return by_covering(context, body, ways, shown).explained(in_cases(parts))


def _closed_form(line: Line, nearest_only: bool) -> Step:
    with precision(BITS):
        search = _Search(line, nearest_only)
        value, witnesses = search.value(), search.witnesses()
        gains = {span: search.gains(span) for span in line.spans}

    def finite(context: Sequent, plain: Term) -> Step:
        bounds = _at_least(line, context, plain, gains), _at_most(line, context, plain, witnesses)
        return equal_by_bounds(context, app("==", line.call, plain), *bounds)

    def infinite(context: Sequent) -> Step:
        step = line.citing("delta_beyond_spans", context, app("==", line.call, OO))
        return step.explained("no target regret is so large" * (value == OO))

    return in_both_ranges(line.context, app("==", line.call, value), finite, infinite)


def _enclosure(line: Line) -> Iterator[Step]:
    """From numerical minima at the nearest eta."""
    width = width_of(line.problem)
    estimates, trials = Estimates(line.problem, width), []
    gains: Gains = {span: [] for span in line.spans}
    with precision(BITS):
        places = [place for span in line.spans for place in _Places(line).nearest(span, {})]
    for place in places:
        wrong, best = (
            estimates.lowest(printed(place.eta), scores) for scores in (place.span.scores, line.scores)
        )
        trials.append((wrong.risk - best.risk, place, wrong.score, best.score))
    require(trials, "no target regret is so large")
    least, worst, score, _ = min(trials, key=lambda trial: trial[0])
    low, high = decimal(least, width, up=False), decimal(least, width, up=True)
    for _, place, _, rival in trials if low.value > 0 else ():
        gains[place.span].append((TRUE, _Gain(place.side, printed(place.eta), low, (rival, None))))
    yield _at_most(line, line.context, high, [(TRUE, high, (worst, (score, None)))])
    yield _at_least(line, line.context, low if low.value > 0 else ZERO, gains)


def delta(goal: Goal) -> Findings:
    require(is_of_one_score(goal.call), "the question has no target of its own, or has more scores")
    line = Line(Problem.about(goal.call).context, goal.call)
    yield from line.wait_if_linear()
    line.require_cut()
    for nearest_only in (True, False):
        with contextlib.suppress(Rejected):
            yield _closed_form(line, nearest_only)
        yield None
    yield "no closed form was proved; with numbers for any parameters, at= encloses a value to any width="
    if not line.context.names:
        yield from _enclosure(line)
