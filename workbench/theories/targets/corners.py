"""Points of a polyhedron whose walls move with parameters. A sample of those says which walls meet."""

from collections.abc import Mapping, Sequence

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import require
from workbench.checker.evaluate import holds
from workbench.checker.terms import ZERO, Term, app, is_op, substitute
from workbench.prover.reals.linear_forms import linear_solution
from workbench.prover.reals.simplex import solution

from ..calibration.multiclass.cells import row_of, values_of
from ..calibration.multiclass.problems import Vector

Sample = Mapping[str, Term]


def corner(
    sides: Sequence[Term], unknowns: Sequence[Term], sample: Sample, strict: Term | None = None
) -> Vector:
    """A vertex of the closure of a cell, or a point of a least face, that meets the side `strict`."""
    walls = [side.children[0] for side in sides if not is_op(side, "==")]
    zeros = [side.children[0] for side in sides if is_op(side, "==")]
    closure = (app(op, gap, 0) for op, gaps in ((">=", walls), ("==", zeros)) for gap in gaps)
    rows = [row_of(substitute(side, sample)) for side in (*closure, *filter(None, [strict]))]
    require(solution(rows) is not None, "the cell is empty")
    for wall in (*walls, *([strict.children[0] - 1] if strict else [])):
        if solution([*rows, row := row_of(app("==", substitute(wall, sample), 0))]) is not None:
            rows.append(row)
            zeros.append(wall)
    found = linear_solution(
        zeros, map(str, unknowns), ZERO, lambda x: holds(app("!=", x, 0), values_of(sample))
    )
    return [found[str(unknown)] for unknown in unknowns]


def inner_point(sides: Sequence[Term], unknowns: Sequence[Term], sample: Sample) -> Vector:
    """One that meets all the sides: the mean of a corner for each strict one."""
    names = app("tuple", *unknowns).free
    stricts = [side for side in sides if is_op(side, ">") and side.free & names]
    corners = [corner(sides, unknowns, sample, side) for side in stricts] or [corner(sides, unknowns, sample)]
    return [cancelled(app("+", *entries) / len(corners)) for entries in zip(*corners, strict=True)]
