"""The closure of each region of a piecewise-linear rule, as a union of polyhedra."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from workbench.backends import smt
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds
from workbench.checker.statements import all_of, negation
from workbench.checker.terms import ONE, REALS, ZERO, Term, Var, app, is_op, substitute
from workbench.prover.citing import function

from ..calibration.multiclass.cells import cell_at, values_of
from ..calibration.multiclass.problems import Vector
from ..calibration.procedures.stationarity import degree
from .problems import TargetProblem

_MOST_CELLS = 400


@dataclass(frozen=True)
class Cell:
    """Linear comparisons with 0, some of them strict, and scores that meet them all."""

    sides: tuple[Term, ...]
    inner: tuple[Term, ...]

    @functools.cached_property
    def walls(self) -> list[Term]:
        """The terms that are not negative on its closure."""
        gaps = [side.children[0] for side in self.sides]
        return [*gaps, *(-side.children[0] for side in self.sides if is_op(side, "=="))]

    @property
    def closure(self) -> Term:
        return all_of(app(">=", wall, 0) for wall in self.walls)


def _extreme(op: str, terms: Iterable[Term], default: Term) -> Term:
    first, *rest = dict.fromkeys(terms) or [default]
    return app(op, first, *rest) if rest else first


def room_of(cells: Iterable[Cell]) -> Term:
    """A term that is not negative just on the closures of the cells."""
    return _extreme("max", (_extreme("min", cell.walls, ZERO) for cell in cells), -ONE)


def as_functions(problem: TargetProblem, rooms: Sequence[Term]) -> list[Term]:
    return [function(map(str, problem.scores), room) for room in rooms]


def cells_of(problem: TargetProblem, sample: Mapping[str, Term] | None = None) -> list[list[Cell]]:
    """For each report, cells whose closures cover its region, at a sample of any parameters."""
    sample, found = sample or {}, list[list[Cell]]()
    switches = [f"report{report}" for report in problem.reports]
    solver = smt.Solver((name, REALS) for name in (*map(str, problem.scores), *switches))
    for switch, region in zip(switches, problem.regions, strict=True):
        found.append(cells := list[Cell]())
        wanted = region
        while True:
            solver.add(app("implies", app(">", Var(switch), 0), substitute(wanted, sample)))
            if (model := solver.model(map(str, problem.scores), {switch: True})) is None:
                break
            sides = tuple(dict.fromkeys(cell_at(region, values_of({**sample, **model}))))
            is_linear = all(degree(side.children[0], frozenset(sample)) <= 1 for side in sides)
            require(
                is_linear and len(cells) < _MOST_CELLS, "the rule is not piecewise linear, or too intricate"
            )
            cells.append(Cell(sides, tuple(model.values())))
            wanted = negation(cells[-1].closure)
    return found


def direction_into(cells: Iterable[Cell], scores: Vector) -> Vector:
    """One in which every short step from the scores ends in a cell."""
    values = values_of({f"f{k}": score for k, score in enumerate(scores)})
    near = [cell for cell in cells if holds(cell.closure, values)]
    if not near:
        raise Undecided("the scores are not near the region")
    if any(holds(all_of(cell.sides), values) for cell in near):
        return [ZERO] * len(scores)
    return [cancelled(inner - score) for inner, score in zip(near[0].inner, scores, strict=True)]
