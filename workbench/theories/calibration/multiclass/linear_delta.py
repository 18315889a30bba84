"""delta of a piecewise-linear loss: the lower envelope of one linear program in eps per wrong score vector.

A solver looks for wrong scores that do better than the envelope so far. When there are none, that is delta.
"""

import abc
import itertools
import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass

from flint import fmpq

from workbench.checker.arithmetic.polynomials import to_term
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds, value
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, conjuncts, denied
from workbench.checker.steps import Step, derive, rests_on
from workbench.checker.terms import ONE, TRUE, Term, app
from workbench.prover.citing import Citation, Given, by_cases, by_definition, by_instance, chained, function
from workbench.prover.contexts import split_at_infinity
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import prove
from workbench.prover.reals.simplex import Form, Optimum, Row, minimum, solution
from workbench.prover.wording import in_brackets, in_words

from .cells import cell_at, row_of
from .envelopes import Line, Stretch, closed_form, lower_envelope
from .inequalities import prove_hypothesis
from .optimality import is_convex, optimality
from .problems import EPS, Problem, Vector
from .questions import Model, lower_bound_for, problem_for
from .stationary import at_minima, attainment, best_scores, claims_about_minima, entries_of, monotonicity

Point = tuple[fmpq, ...]
_MOST_SCORES = 300
_REGRET = "regret"


@dataclass(frozen=True)
class _End:
    eps: fmpq
    regret: fmpq
    tangent: Line
    probabilities: Point


@dataclass(frozen=True)
class _Segment:
    """Scores that report `label`, between two distributions at which `best` is a better report.

    Those are limits of allowed distributions such as `inner`. If it is closed, the far end counts itself.
    """

    scores: Vector
    label: int
    best: int
    ends: tuple[Point, Point]
    inner: Point
    is_closed: bool


class Rivals(abc.ABC):
    """The rivals found so far, each optimal at some distribution, and the regrets of the wrong scores."""

    def __init__(self, problem: Problem, reports: Sequence[int]) -> None:
        self.problem, self.reports, self.convex = problem, reports, is_convex(problem)
        self.rivals: dict[Point, Vector] = {}  # by their losses
        self.best: dict[Point, Vector] = {}  # by distribution
        self._optimal: dict[Point, Step] = {}
        self.stretches: list[Stretch[_Segment]] = []

    @abc.abstractmethod
    def gaps(self, report: int) -> dict[int, Form]:
        """By how much each other report beats this one, as a form in the probabilities."""

    def order(self) -> list[Term]:
        """What the lower bound takes for granted of the probabilities."""
        return []

    @abc.abstractmethod
    def lower_bound(self, context: Sequent, finite: Term, height: Term) -> Citation: ...

    @abc.abstractmethod
    def upper_bound(self, scores: Vector, report: int, **values: Given) -> Citation: ...

    @abc.abstractmethod
    def cite(self, cited: Citation, *premises: Step, claim: Term | None = None) -> Step: ...

    def _losses(self, scores: Vector) -> Point:
        values = {f"f{k}": value(score) for k, score in enumerate(scores)}
        found = tuple(value(loss, values) for loss in self.problem.losses)
        require(all(isinstance(loss, fmpq) for loss in found), "a loss is irrational")
        return found

    def _learn(self, probabilities: Point) -> bool:
        """Whether the scores that are optimal here beat all the rivals so far, which they then join."""
        if probabilities in self.best:
            return False
        scores = self.best[probabilities] = best_scores(
            self.problem, list(map(to_term, probabilities)), self.convex
        )

        def risk(losses: Point) -> fmpq:
            return sum((p * loss for p, loss in zip(probabilities, losses, strict=True)), fmpq(0))

        losses = self._losses(scores)
        if is_new := all(risk(losses) < risk(rival) for rival in self.rivals):
            self.rivals[losses] = scores
        return is_new

    def _point(self, found: Mapping[Term, fmpq]) -> Point:
        return tuple(found.get(entry, fmpq(0)) for entry in self.problem.probabilities)

    def _least_regret(self, losses: Point, rows: list[Row], gap: Form, eps: fmpq) -> _End:
        """Cutting planes: each round adds the rival that the last distribution calls for."""
        while True:
            cuts: list[Row] = []
            for rival in self.rivals:
                form = {p: b - a for p, a, b in zip(self.problem.probabilities, losses, rival, strict=True)}
                cuts.append(({_REGRET: 1, **form}, 0, ">="))
            found = _optimum(
                minimum({_REGRET: 1}, [(gap, -eps, "=="), ({_REGRET: 1}, 0, ">="), *rows, *cuts])
            )
            if not self._learn(point := self._point(found.point)):
                tangent = Line.through(eps, found.value, found.multipliers.get(0, fmpq(0)))
                return _End(eps, found.value, tangent, point)

    def _corners(self, losses: Point, rows: list[Row], gap: Form) -> list[_End]:
        """The corners of a convex piecewise-linear regret, from its least on, found where tangents cross."""
        narrowest = max(fmpq(0), _optimum(minimum(gap, rows)).value)
        widest = -_optimum(minimum({entry: -size for entry, size in gap.items()}, rows)).value
        found, waiting = ([self._least_regret(losses, rows, gap, eps)] for eps in (narrowest, widest))
        while waiting:
            left, right = found[-1], waiting[-1]
            crossing = left.tangent.meets(right.tangent)
            if crossing is not None and left.eps < crossing < right.eps:
                waiting.append(self._least_regret(losses, rows, gap, crossing))
            else:
                waiting.pop()
                found += [right] if left.eps < right.eps else []
        return found[found.index(min(found, key=lambda end: (end.regret, -end.eps))) :]

    def add(self, model: Model, label: int) -> None:
        """The least regret of the model's scores, on the cell of its distribution."""
        problem, p = self.problem, self.problem.probabilities
        scores = entries_of(model, problem.scores)
        values = {str(entry): value(model[str(entry)]) for entry in p}

        def width(gap: Form, point: Point) -> fmpq:
            return sum((gap.get(entry, 0) * chance for entry, chance in zip(p, point, strict=True)), fmpq(0))

        best, gap = max(self.gaps(label).items(), key=lambda pair: width(pair[1], tuple(values.values())))
        rows = list(map(row_of, cell_at(all_of([*problem.allowed, *self.order()]), values)))
        self._learn(tuple(values.values()))
        corners = self._corners(self._losses(scores), rows, gap)
        # A smaller eps asks for less, so the function is level up to each corner, if nothing is lower.
        levels = ((end, end) for end in (corners[0], corners[-1]))
        for left, right in dict.fromkeys((*itertools.pairwise(corners), *levels)):
            within = solution([*rows, (gap, -right.eps, ">=")]) or solution(rows) or {}
            inner, far = self._point(within), dict(zip(map(str, p), right.probabilities, strict=True))
            is_closed = width(gap, inner) >= right.eps or holds(all_of(problem.allowed), far)
            segment = _Segment(
                scores, label, best, (left.probabilities, right.probabilities), inner, is_closed
            )
            slope = fmpq(0) if left == right else (right.regret - left.regret) / (right.eps - left.eps)
            start, line = fmpq(0) if left == right else left.eps, Line.through(left.eps, left.regret, slope)
            self.stretches.append(Stretch(start, right.eps, is_closed, line, segment))

    def _least_risk(self, point: Point) -> Step:
        problem, p, scores = self.problem, list(map(to_term, point)), self.best[point]
        step = optimality(problem, p, scores) or prove_hypothesis(
            problem.risk_is_above(p, problem.risk_at(p, scores))
        )
        return step.as_routine()

    def chord(self, segment: _Segment) -> Step:
        """The upper bound on delta that a segment gives."""
        for point in segment.ends:
            if point not in self._optimal:
                self._optimal[point] = self._least_risk(point)
        optimal = [self._optimal[point] for point in segment.ends]
        least_u, least_v = (Sequent.of(step.claim).body.children[1] for step in optimal)
        u, v, w = (list(map(to_term, point)) for point in (*segment.ends, segment.inner))
        cited = self.upper_bound(
            segment.scores,
            segment.label,
            i=segment.best,
            u=u,
            v=v,
            w=w,
            least_u=least_u,
            least_v=least_v,
            closed=segment.is_closed,
        )
        return self.cite(cited, *optimal)


def _optimum(found: Optimum | None) -> Optimum:
    if found is None:
        raise Undecided("a linear program has no optimum")
    return found


def _rows(envelope: Sequence[Stretch[_Segment]]) -> Iterator[list[object]]:
    for (line, segment), group in itertools.groupby(envelope, lambda part: (part.line, part.source)):
        parts, ends = list(group), map(in_brackets, segment.ends)
        yield [f"{parts[0].start} to {parts[-1].end}", line.term(EPS), in_brackets(segment.scores), *ends]


def _below(claim: Sequent, bounds: Sequence[Step]) -> Step:
    """delta is below the formula, by the first bound that holds at eps and is as low."""
    bound, *others = bounds
    own, formula = Sequent.of(bound.claim), claim.body.children[1]
    if others:
        test = all_of([*own.conditions, app("<=", own.body.children[1], split_at_infinity(formula)[1])])
        halves = ((test, [bound]), (denied(test), others))
        return by_cases(claim.statement, test, *(_below(claim.assuming(t), some) for t, some in halves))
    there = by_instance(claim.under(own.body), bound, [EPS])
    return chained(claim.statement, there, prove(claim.under(app("<=", own.body.children[1], formula))))


def equal_by_bounds(claim: Term, lower: Step, bounds: Sequence[Step]) -> Step:
    """That delta has a formula, from that as a lower bound, and upper bounds that each hold for some eps."""

    def equal(meaning: Term) -> Step:
        sequent = Sequent.of(meaning)
        upper = _below(sequent.concluding(app("<=", *sequent.body.children)), bounds)
        return derive("parts", meaning, lower, upper).as_routine()

    return by_definition(claim, "delta", equal)


def whole_delta(search: Rivals, context: Sequent, query: Term) -> Generator[None, None, Step]:
    """The step that gives the query its formula throughout the context, which declares eps."""
    top, confirmed = 1 if app("<", EPS, 1) in conjuncts(*context.conditions) else math.inf, 0
    for _ in range(_MOST_SCORES):
        envelope = lower_envelope(search.stretches, top)
        finite, height = split_at_infinity(formula := closed_form(envelope, EPS, top))
        cited = search.lower_bound(context, finite, height)
        claims = claims_about_minima(cited)
        # The envelope only falls and the rivals only grow, so a case that held still holds.
        while confirmed < len(claims) and isinstance(found := at_minima(claims[confirmed], False), Step):
            confirmed += 1
        if confirmed < len(claims) and not isinstance(found, Step):
            search.add(found, search.reports[confirmed])
            yield None
            continue
        minima = [step for claim in claims if isinstance(step := at_minima(claim, True), Step)]
        lower, anything = (search.cite(cited, *minima, claim=part) for part in cited.instance.parts)
        segments = {id(stretch.source): stretch.source for stretch in envelope}.values()
        bounds = [*map(search.chord, segments), *[anything] * (finite != TRUE)]
        return equal_by_bounds(context.under(app("==", query, formula)), lower, bounds).explained(
            "the wrong scores of each row have that regret as p moves along its segment. "
            f"Take the rivals {in_words([*map(in_brackets, search.rivals.values())], 8)}. "
            f"It is left to {'Z3' if 'solver' in rests_on(minima) else 'an exact search through the kinks'} "
            "that at every p one of these beats any wrong scores by at least as much",
            table={
                "columns": ["eps", "delta", "wrong scores", "p from", "to"],
                "rows": list(_rows(envelope)),
            },
        )
    raise Undecided("delta has too many pieces")


class _ArgmaxRivals(Rivals):
    def __init__(self, problem: Problem, bounded: Step) -> None:
        super().__init__(problem, [1] if problem.symmetric else range(problem.classes))
        self.monotone = monotonicity(problem)
        self.premises = (bounded, attainment(problem, bounded), *self.monotone)

    def gaps(self, report: int) -> dict[int, Form]:
        p = self.problem.probabilities
        others = [0] if self.problem.symmetric else [k for k in range(len(p)) if k != report]
        return {k: {p[k]: 1, p[report]: -1} for k in others}

    def order(self) -> list[Term]:
        p = self.problem.probabilities
        return [app(">=", *pair) for pair in itertools.pairwise([p[0], *p[2:]]) if self.problem.symmetric]

    def lower_bound(self, context: Sequent, finite: Term, height: Term) -> Citation:
        return self.problem.citation(
            "rivals_beat_wrong_scores",
            alike=self.problem.symmetric,
            sorts=bool(self.monotone),
            rivals=list(self.rivals.values()),
            finite=function("eps", finite),
            D=function("eps", height),
        )

    def upper_bound(self, scores: Vector, report: int, **values: Given) -> Citation:
        return self.problem.citation("regret_below_chord", f=scores, j=report, **values)

    def cite(self, cited: Citation, *premises: Step, claim: Term | None = None) -> Step:
        return cited.step(*self.premises, *premises, claim=claim, prover=prove_hypothesis)


def delta(goal: Goal) -> Findings:
    problem = problem_for(goal)
    require(goal.call.option("at") == EPS, "this method gives the whole function")
    require(problem.degree <= 1, "the loss is not piecewise linear")
    search = _ArgmaxRivals(problem, lower_bound_for(goal))
    yield (yield from whole_delta(search, Sequent.of(goal.equals(ONE)), goal.term))
