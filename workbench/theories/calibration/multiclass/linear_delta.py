"""delta of a piecewise-linear loss: the lower envelope of one linear program in eps per wrong score vector.

A solver looks for wrong scores that do better than the envelope so far. When there are none, that is delta.
"""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from flint import fmpq

from workbench.checker.arithmetic.polynomials import to_term
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds, value
from workbench.checker.operators import NEGATED
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, denied
from workbench.checker.steps import Step, derive
from workbench.checker.terms import ONE, TRUE, App, Term, app, is_op
from workbench.prover.citing import by_cases, by_definition, by_instance, chained, function
from workbench.prover.contexts import split_at_infinity
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import prove
from workbench.prover.reals.linear_forms import add_to, form_of, is_affine
from workbench.prover.reals.simplex import Optimum, Row, minimum, solution
from workbench.prover.reals.tangents import slack
from workbench.prover.wording import in_brackets

from ..procedures.stationarity import KINKS, closed_pieces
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
    """Scores that predict `label`, between two distributions at which `best` is likelier.

    Those are limits of allowed distributions such as `inner`. If it is closed, the far end counts itself.
    """

    scores: Vector
    label: int
    best: int
    ends: tuple[Point, Point]
    inner: Point
    is_closed: bool


def _linear_cell(condition: Term, values: Mapping[str, fmpq], truth: bool = True) -> Iterator[Row]:
    """Linear rows that hold at the values, and that make the condition as true or false as it is there."""
    match condition:
        case App("not", (inner,)):
            yield from _linear_cell(inner, values, not truth)
        case App("implies", (before, after)):
            yield from _linear_cell(app("or", app("not", before), after), values, truth)
        case App("and" | "or" as op, args):
            agreeing = [arg for arg in args if holds(arg, values) == truth]
            for arg in agreeing if (op == "and") == truth else agreeing[:1]:
                yield from _linear_cell(arg, values, truth)
        case App(op, sides) if op in NEGATED:
            op = op if truth else NEGATED[op]
            op = op if op != "!=" else "<" if holds(app("<", *sides), values) else ">"
            form = form_of(slack(app(op, *sides)))
            while kink := next((atom for atom in form if is_op(atom, *KINKS)), None):
                region, piece = next(pair for pair in closed_pieces(kink) if holds(pair[0], values))
                order = ">=" if is_op(kink, "max") else "<="
                bounds = [app(order, piece, other) for other in kink.children]
                for bound in (
                    bounds
                    if is_op(kink, "max", "min")
                    else [kink.children[0] if is_op(kink, "if") else region]
                ):
                    yield from _linear_cell(bound, values, holds(bound, values))
                add_to(form, piece, piece.free, form.pop(kink))
            require(is_affine(form), "an assumption is not piecewise linear")
            row = {atom: value(factor) for atom, factor in form.items()}
            yield row, row.pop(ONE, fmpq(0)), op.replace("<", ">")
        case _:
            require(not condition.free, "an assumption is not piecewise linear")


class _Rivals:
    """The rivals found so far, each optimal at some distribution, and the regrets of the wrong scores."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.convex = problem, is_convex(problem)
        self.rivals: dict[Point, Vector] = {}  # by their losses
        self.best: dict[Point, Vector] = {}  # by distribution
        self._optimal: dict[Point, Step] = {}
        self.stretches: list[Stretch[_Segment]] = []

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

    def _least_regret(self, losses: Point, rows: list[Row], gap: dict[Term, int], eps: fmpq) -> _End:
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

    def _corners(self, losses: Point, rows: list[Row], gap: dict[Term, int]) -> list[_End]:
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
        others = [0] if problem.symmetric else [k for k in range(problem.classes) if k != label]
        pairs = itertools.pairwise([p[0], *p[2:]]) if problem.symmetric else ()
        ordered, best = [app(">=", *pair) for pair in pairs], max(others, key=lambda k: values[str(p[k])])
        rows = list(_linear_cell(all_of([*problem.allowed, *ordered]), values))
        gap = {p[best]: 1, p[label]: -1}
        self._learn(tuple(values.values()))
        corners = self._corners(self._losses(scores), rows, gap)
        # A smaller eps asks for less, so the function is level up to each corner, if nothing is lower.
        levels = ((end, end) for end in (corners[0], corners[-1]))
        for left, right in dict.fromkeys((*itertools.pairwise(corners), *levels)):
            within = solution([*rows, (gap, -right.eps, ">=")]) or solution(rows) or {}
            inner, far = self._point(within), dict(zip(map(str, p), right.probabilities, strict=True))
            is_closed = inner[best] - inner[label] >= right.eps or holds(all_of(problem.allowed), far)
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

    def chord(self, segment: _Segment, bounded: Step) -> Step:
        """The upper bound on delta that a segment gives."""
        for point in segment.ends:
            if point not in self._optimal:
                self._optimal[point] = self._least_risk(point)
        optimal = [self._optimal[point] for point in segment.ends]
        least_u, least_v = (Sequent.of(step.claim).body.children[1] for step in optimal)
        u, v, w = (list(map(to_term, point)) for point in (*segment.ends, segment.inner))
        cited = self.problem.citation(
            "regret_below_chord",
            f=segment.scores,
            j=segment.label,
            i=segment.best,
            u=u,
            v=v,
            w=w,
            least_u=least_u,
            least_v=least_v,
            closed=segment.is_closed,
        )
        return cited.step(bounded, *optimal, prover=prove_hypothesis)


def _optimum(found: Optimum | None) -> Optimum:
    if found is None:
        raise Undecided("a linear program has no optimum")
    return found


def _rows(envelope: Sequence[Stretch[_Segment]]) -> Iterator[list[object]]:
    for (line, scores), group in itertools.groupby(envelope, lambda part: (part.line, part.source.scores)):
        parts = list(group)
        yield [f"{parts[0].start} to {parts[-1].end}", line.term(EPS), in_brackets(scores)]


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


def _equal(claim: Term, lower: Step, bounds: Sequence[Step]) -> Step:
    sequent = Sequent.of(claim)
    return derive(
        "parts", claim, lower, _below(sequent.concluding(app("<=", *sequent.body.children)), bounds)
    )


def delta(goal: Goal) -> Findings:
    problem = problem_for(goal)
    require(goal.call.option("at") == EPS, "this method gives the whole function")
    require(problem.degree <= 1, "the loss is not piecewise linear")
    bounded, search = lower_bound_for(goal), _Rivals(problem)
    attained, monotone, confirmed = attainment(problem, bounded), monotonicity(problem), 0
    labels = [1] if problem.symmetric else range(problem.classes)
    for _ in range(_MOST_SCORES):
        envelope = lower_envelope(search.stretches)
        finite, height = split_at_infinity(formula := closed_form(envelope, EPS))
        cited = problem.citation(
            "rivals_beat_wrong_scores",
            alike=problem.symmetric,
            sorts=bool(monotone),
            rivals=list(search.rivals.values()),
            finite=function("eps", finite),
            D=function("eps", height),
        )
        claims = claims_about_minima(cited)
        # The envelope only falls and the rivals only grow, so a case that held still holds.
        while confirmed < len(claims) and isinstance(found := at_minima(claims[confirmed], False), Step):
            confirmed += 1
        if confirmed < len(claims) and not isinstance(found, Step):
            search.add(found, labels[confirmed])
            yield None
            continue
        minima = [step for claim in claims if isinstance(step := at_minima(claim, True), Step)]
        premises = (bounded, attained, *monotone, *minima)
        lower, anything = (
            cited.step(*premises, claim=part, prover=prove_hypothesis) for part in cited.instance.parts
        )
        segments = {id(stretch.source): stretch.source for stretch in envelope}.values()
        bounds = [*(search.chord(segment, bounded) for segment in segments), *[anything] * (finite != TRUE)]
        step = by_definition(
            goal.equals(formula), "delta", functools.partial(_equal, lower=lower, bounds=bounds)
        )
        yield step.explained(
            "each piece is the regret of one vector of wrong scores, and no wrong scores do better",
            table={"columns": ["eps", "delta", "wrong scores"], "rows": list(_rows(envelope))},
        )
        return
