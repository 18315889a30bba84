"""Calibration of a smooth loss: from scores that make a wrong report, some step gains a fixed amount."""

import contextlib
import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from workbench import clock
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import ZERO, Term, app, is_op, substitute, term_of
from workbench.prover.citing import function
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import Given
from workbench.prover.reals.arrays import Array, as_float
from workbench.prover.reals.linear_forms import form_of
from workbench.prover.reals.simplex import solution
from workbench.prover.reals.tangents import plain
from workbench.prover.wording import in_brackets
from workbench.reading.targets import has_target

from ..calibration.multiclass.cells import row_of
from ..calibration.multiclass.floats import rational_near
from ..calibration.multiclass.inequalities import slope_along
from ..calibration.multiclass.parameters import by_shifting
from ..calibration.multiclass.problems import Vector
from .any_rule import by_highest, one_works
from .failing_region import irredundant, plainly, simplex
from .problems import TargetProblem
from .questions import asymmetric_problem_for, concluded
from .rooms import cells_of
from .slopes import Slopes, floats, on_border

Gap = tuple[Term, ...]
_RATE = Fraction(1, 10**6)
_CURVATURE = 10**6
_SLACK = 1e-9


@dataclass(frozen=True)
class _Move:
    """Where the room is not negative and the gap has a positive mean, the risk falls in this direction."""

    gap: Gap
    direction: tuple[Term, ...]
    room: Term


def _along(term: Term, direction: Sequence[Term]) -> Term:
    return slope_along(term, {f"f{k}": step for k, step in enumerate(direction)})


def borders_of(problem: TargetProblem, report: int) -> list[Gap]:
    """Few of the report's gaps, one of which is positive wherever it is wrong."""
    gaps = sorted(problem.gaps[report].values(), key=lambda gap: np.abs(floats([gap])).sum())
    sides = {app(">=", -problem.mean(gap), 0): tuple(gap) for gap in gaps}
    return [sides[side] for side in irredundant(problem, sides)]


class Descents:
    """The search for `moves`, and the proof that each rules out its room."""

    def __init__(self, problem: TargetProblem) -> None:
        self.problem, self.slopes, self.moves = problem, Slopes(problem), list[_Move]()
        require(not self.slopes.walls, "a constraint may block the step")
        self.gradients = self.slopes.gradients(self.slopes.samples)

    def _in_free_scores(self, direction: Sequence[Term]) -> Array:
        return np.array([as_float(direction[int(name[1:])]) for name in self.slopes.names])

    def _in_all_scores(self, step: Array) -> tuple[Term, ...] | None:
        if None in (near := [rational_near(entry, 1000) for entry in step]):
            return None
        moved = {name: term_of(entry or 0) for name, entry in zip(self.slopes.names, near, strict=True)}
        still = dict.fromkeys(moved, ZERO)
        return tuple(cancelled(substitute(f, moved) - substitute(f, still)) for f in self.slopes.scores)

    def conjugate_directions(self, gap: Gap) -> Iterator[tuple[Term, ...]]:
        """Those along which each loss has the slope -gap, at the optimal scores where the mean gap is 0."""
        if (costs := floats([gap])[0]).min() >= 0:
            return
        optima = self.slopes.optima(on_border(costs, 4))
        system = np.nan_to_num(self.slopes.gradients(optima)).reshape(-1, len(self.slopes.names))
        size, wanted = system.shape[1], -np.tile(costs, len(optima))
        # If the solution is not unique, one with an entry of 0 tends to be the plainest.
        steps = [
            np.linalg.lstsq(system * keep, wanted, 1e-8)[0] for keep in (*(1 - np.eye(size)), np.ones(size))
        ]
        steps = [step for step in steps if np.abs(system @ step - wanted).max() < 1e-7]
        steps.sort(key=lambda step: np.count_nonzero(step.round(6)))
        yield from filter(None, dict.fromkeys(map(self._in_all_scores, steps)))

    def level(self, gap: Gap, direction: Sequence[Term]) -> Term:
        """In such a direction, the slope on each label is often -gap plus a positive multiple of this."""
        return normal(_along(plain(self.problem.losses[0]), direction) + gap[0])

    def _inside(self, condition: Term) -> Array:
        return self.slopes.at([condition], self.slopes.samples)[:, 0].astype(bool)

    def _seems_to_fall(self, move: _Move) -> bool:
        gap, step = floats([move.gap])[0], self._in_free_scores(move.direction)
        slopes = self.gradients[self._inside(app(">=", move.room, 0))] @ step
        slack = _SLACK * (1 + np.abs(slopes).max(axis=1, initial=0))
        pairs = itertools.product(np.flatnonzero(gap > 0), np.flatnonzero(gap < 0))
        rises = [*slopes[:, gap == 0].T, *(gap[y] * slopes[:, z] - gap[z] * slopes[:, y] for y, z in pairs)]
        return bool((slopes[:, gap > 0] <= -float(_RATE) * gap[gap > 0]).all()) and all(
            (rise <= slack).all() for rise in rises
        )

    def _candidates(self, gap: Gap, walls: Sequence[Term]) -> Iterator[_Move]:
        yield from (move for move in self.moves if move.gap == gap)
        # Under a constraint, the other walls may be what keeps a score large.
        whole = [app("min", *walls)] if walls[1:] and self.problem.constraints else []
        for wall in walls:
            outward = [cancelled(-form_of(wall).get(score, ZERO)) for score in self.problem.scores]
            if step := self._in_all_scores(self._in_free_scores(outward)):
                yield from (_Move(gap, step, room) for room in (*whole, wall))
        for direction in self.conjugate_directions(gap):
            yield from (_Move(gap, direction, room) for room in (*walls, -self.level(gap, direction)))

    def move_for(self, gap: Gap, region: Term, walls: Sequence[Term]) -> int:
        """The position of a move whose room seems to hold the region."""
        inside = self._inside(region)
        for move in self._candidates(gap, walls):
            clock.check()
            has_room = self._inside(app(">=", move.room, -term_of(Fraction(_SLACK))))
            if has_room[inside].all() and self._seems_to_fall(move):
                self.moves += [move] * (move not in self.moves)
                return self.moves.index(move)
        raise Undecided("no direction of descent was found")

    def ruled_out(self, move: _Move) -> Step:
        problem, of_scores = self.problem, functools.partial(function, list(map(str, self.problem.scores)))
        slopes = [_along(plain(loss), move.direction) for loss in problem.losses]
        # Opposite directions have the same curvature, which is then bounded once.
        either = min(move.direction, tuple(-step for step in move.direction), key=str)
        bends = [_along(_along(plain(loss), either), either) for loss in problem.losses]
        is_steep = any(is_op(atom, "exp") for loss in problem.losses for atom in form_of(plain(loss)))
        values: dict[str, Given] = {"gap": list(move.gap), "room": of_scores(move.room), "rate": _RATE}
        values |= {"d": list(move.direction), "s": of_scores(slopes), "c": of_scores(bends)}
        for growth in (_CURVATURE, 0) if is_steep else (0, _CURVATURE):
            cited = problem.citation("descent_rules_out", **values, a=_CURVATURE * (1 + growth), b=growth)
            with contextlib.suppress(Rejected):
                return problem.cite(cited).as_routine()
        raise Undecided("the descent was not proved")

    def proof(self, ruled: TargetProblem) -> Step:
        self.moves = []
        pieces: list[list[tuple[Term, list[Term]]]] = [[(region, [])] for region in ruled.regions]
        with contextlib.suppress(Rejected):
            pieces = [[(all_of(cell.sides), cell.walls) for cell in cells] for cells in cells_of(ruled)]
        used = [
            sorted({self.move_for(gap, *piece) for piece in pieces[r] for gap in borders_of(ruled, r)})
            for r in ruled.reports
        ]
        names = list(map(str, ruled.scores))
        gaps, rooms = (
            [list(move.gap) for move in self.moves],
            [function(names, move.room) for move in self.moves],
        )
        cited = ruled.citation("wrong_scores_are_ruled_out", gaps=gaps, rooms=rooms, used=used)
        rows = [
            [
                plainly(ruled, app(">", ruled.mean(move.gap), 0)),
                ruled.as_typed(app(">=", move.room, 0)),
                in_brackets(move.direction),
            ]
            for move in self.moves
        ]
        return ruled.cite(cited, *map(self.ruled_out, self.moves)).explained(
            "if the report is wrong, a row of the table applies, and a step in its direction lowers the risk "
            "at a fixed rate; so wrong scores are not even nearly stationary",
            table={"columns": ["distribution", "scores", "direction"], "rows": rows},
        )

    def estimates(self) -> Vector:
        """For each report, a term in the scores that is highest if they are optimal where it is best."""
        problem = self.problem
        beats_all = ([app(">", -problem.mean(gap), 0) for gap in gaps.values()] for gaps in problem.gaps)
        is_ever_best = (solution([*simplex(problem), *map(row_of, sides)]) is not None for sides in beats_all)
        first, *others = itertools.compress(problem.reports, is_ever_best)
        found: dict[int, Term] = {first: ZERO}
        for report in others:
            gap = tuple(problem.gaps[report].get(first, ()))
            direction = next(self.conjugate_directions(gap), None) if gap else None
            require(direction or not gap, "the scores do not estimate the costs of the reports")
            found |= {report: -self.level(gap, direction)} if direction else {}
        return [found.get(report, -term_of(1)) for report in problem.reports]


def _with_highest(goal: Goal, search: Descents, heights: Vector) -> Step:
    ruled = (rule := by_highest(search.problem, heights)).of(search.problem)
    return one_works(goal, ruled, rule.text, search.proof(ruled))


def calibrated(goal: Goal) -> Findings:
    problem = asymmetric_problem_for(goal)
    problem.require_floor()
    search = Descents(problem)
    yield from [None] if has_target(goal.call) else goal.after(by_shifting)
    if problem.rule:
        yield concluded(goal, problem, search.proof(problem))
        return
    if 1 < problem.dimension <= len(problem.reports):
        with contextlib.suppress(Rejected):
            yield _with_highest(goal, search, problem.scores)
    yield _with_highest(goal, search, search.estimates())
