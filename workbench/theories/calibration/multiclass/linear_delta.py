"""delta of a piecewise-linear loss: the lower envelope of one linear program in eps per wrong score vector.

A solver looks for wrong scores that do better than the envelope so far. When there are none, that is delta.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from flint import fmpq

from workbench.checker.arithmetic.polynomials import to_term
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds, value
from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import NEGATED, ONE, App, Term, Var, app, is_op
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.simplex import Optimum, Row, minimum, solution

from ...analysis.procedures.planes import slack
from ..procedures.multiclass import EPS, Problem
from ..procedures.multiclass_rules import (
    Segment,
    cases_of,
    least_risk_is,
    reaches_its_end,
    regret_is_at_least,
    risk_at,
)
from ..procedures.scores import closed_pieces, continuity, gathered, is_kink, summands
from .counterexamples import Model, Vector
from .envelopes import Line, Stretch, closed_form, lower_envelope
from .inequalities import established, proved
from .optimality import is_convex, optimality
from .questions import floor_for, problem_for, shown
from .stationary import best_scores, entries_of, monotonicity, settled

Point = tuple[fmpq, ...]
_MOST_SCORES = 300
_REGRET = "regret"


@dataclass(frozen=True)
class _End:
    eps: fmpq
    regret: fmpq
    tangent: Line
    probabilities: Point

    @property
    def hint(self) -> tuple[Vector, Term]:
        return list(map(to_term, self.probabilities)), to_term(self.regret)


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
            form = dict(summands(slack(app(op, *sides))))
            while kink := next(filter(is_kink, form), None):
                piece = next(piece for piece, region in closed_pieces(kink) if holds(region, values))
                order = ">=" if is_op(kink, "max") else "<="
                bounds = (
                    [kink.children[0]] if is_op(kink, "if") else [app(order, piece, o) for o in kink.children]
                )
                for bound in bounds:
                    yield from _linear_cell(bound, values, holds(bound, values))
                form = gathered([(form.pop(kink), summands(piece)), (fmpq(1), form)])
            constant = form.pop(ONE, fmpq(0))
            require(all(isinstance(atom, Var) for atom in form), "an assumption is not piecewise linear")
            yield form, constant, op.replace("<", ">")
        case _:
            require(not condition.free, "an assumption is not piecewise linear")


class _Search:
    """The rivals found so far, each optimal at some distribution, and the regrets of the wrong scores."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.convex = problem, is_convex(problem)
        self.rivals: dict[Point, Vector] = {}  # by their losses
        self.best: dict[Point, Vector] = {}  # by distribution
        self.stretches: list[Stretch[Segment]] = []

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

    def add(self, model: Model, label: int, others: Sequence[int], ordered: Sequence[Term]) -> None:
        """The least regret of the model's scores, on the cell of its distribution."""
        problem, p = self.problem, self.problem.probabilities
        scores = entries_of(model, problem.scores)
        values = {str(entry): value(model[str(entry)]) for entry in p}
        best = max(others, key=lambda k: values[str(p[k])])
        rows = list(_linear_cell(all_of([*problem.allowed, *ordered]), values))
        gap = {p[best]: 1, p[label]: -1}
        self._learn(tuple(values.values()))
        corners = self._corners(self._losses(scores), rows, gap)
        # A smaller eps asks for less, so the function is level up to each corner, if nothing is lower.
        levels = ((end, end) for end in (corners[0], corners[-1]))
        for left, right in dict.fromkeys((*itertools.pairwise(corners), *levels)):
            within = solution([*rows, (gap, -right.eps, ">=")]) or solution(rows) or {}
            inner: Vector = list(map(to_term, self._point(within)))
            segment = (scores, label, best, [left.hint, right.hint], inner)
            slope = fmpq(0) if left == right else (right.regret - left.regret) / (right.eps - left.eps)
            start, line = fmpq(0) if left == right else left.eps, Line.through(left.eps, left.regret, slope)
            self.stretches.append(Stretch(start, right.eps, reaches_its_end(problem, segment), line, segment))

    def optimal(self, segments: Sequence[Segment]) -> Iterator[Step]:
        ends = {tuple(p): None for segment in segments for p, _ in segment[3]}
        for p in ends:
            scores = self.best[tuple(map(value, p))]
            step = optimality(self.problem, p, scores)
            yield (
                step or proved(least_risk_is(self.problem, p, risk_at(self.problem, p, scores)))
            ).as_routine()


def _optimum(found: Optimum | None) -> Optimum:
    if found is None:
        raise Undecided("a linear program has no optimum")
    return found


def _rows(envelope: Sequence[Stretch[Segment]]) -> Iterator[list[object]]:
    for (line, scores), group in itertools.groupby(envelope, lambda part: (part.line, part.source[0])):
        parts = list(group)
        yield [f"{parts[0].start} to {parts[-1].end}", line.term(EPS), shown(scores)]


def delta(goal: Goal) -> Findings:
    problem = problem_for(goal)
    require(goal.call.option("at") == EPS, "this method gives the whole function")
    require(problem.degree <= 1, "the loss is not piecewise linear")
    floor, search = floor_for(goal), _Search(problem)
    continuous = [proved(need).as_routine() for need in continuity([*problem.losses, *problem.constraints])]
    cases, confirmed, monotone = list(cases_of(problem)), 0, monotonicity(problem)
    for _ in range(_MOST_SCORES):
        envelope = lower_envelope(search.stretches)
        formula, rivals = closed_form(envelope, EPS), list(search.rivals.values())
        statements = list(regret_is_at_least(problem, formula, rivals, bool(monotone)))
        # The envelope only falls and the rivals only grow, so a case that held still holds.
        while confirmed < len(cases) and isinstance(found := settled(statements[confirmed], False), Step):
            confirmed += 1
        if confirmed < len(cases) and not isinstance(found, Step):
            search.add(found, *cases[confirmed])
            yield None
            continue
        lower = [step for step in map(settled, statements) if isinstance(step, Step)]
        segments = list({id(stretch.source): stretch.source for stretch in envelope}.values())
        premises = (*floor.steps, *continuous, *monotone, *lower, *search.optimal(segments))
        data = {"rivals": rivals, "segments": segments, "monotone": bool(monotone), "floor": floor.height}
        yield established("delta_by_linear_pieces", goal.equals(formula), *premises, **data).explained(
            "each piece is the regret of one vector of wrong scores, and no wrong scores do better",
            table={"columns": ["eps", "delta", "wrong scores"], "rows": list(_rows(envelope))},
        )
        return
