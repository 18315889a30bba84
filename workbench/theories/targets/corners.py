"""Points of a polyhedron whose walls move with parameters. A sample of those says which walls meet."""

from collections.abc import Iterable, Mapping, Sequence

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import require
from workbench.checker.evaluate import holds
from workbench.checker.terms import ZERO, Term, app, is_op, substitute
from workbench.prover.reals.simplex import solution
from workbench.prover.reals.zeros import linear_in

from ..calibration.multiclass.cells import row_of
from ..calibration.multiclass.problems import Vector

Sample = Mapping[str, Term]


def _solved(zeros: Iterable[Term], unknowns: Sequence[Term], sample: Sample) -> Vector:
    """Where the terms vanish, as far as they are independent at the sample. An unknown left open is 0."""
    found: dict[str, Term] = {}
    for zero in zeros:
        zero = cancelled(substitute(zero, found))
        for name in (name for name in map(str, unknowns) if name in zero.free):
            if (line := linear_in(zero, name)) and holds(substitute(app("!=", line[0], 0), sample)):
                found = {other: substitute(known, {name: line[1]}) for other, known in found.items()}
                found[name] = line[1]
                break
    left_open = dict.fromkeys(map(str, unknowns), ZERO)
    return [cancelled(substitute(found.get(str(unknown), ZERO), left_open)) for unknown in unknowns]


def corner(
    sides: Sequence[Term], unknowns: Sequence[Term], sample: Sample, strict: Term | None = None
) -> Vector:
    """A vertex of the closure of a cell, or a point of a least face, that meets the side `strict`."""
    walls = [side.children[0] for side in sides if not is_op(side, "==")]
    zeros = [side.children[0] for side in sides if is_op(side, "==")]
    rows = [row_of(app(op, gap, 0), sample) for op, gaps in ((">=", walls), ("==", zeros)) for gap in gaps]
    rows += [row_of(strict, sample)] if strict else []
    require(solution(rows) is not None, "the cell is empty")
    for wall in (*walls, *([strict.children[0] - 1] if strict else [])):
        if solution([*rows, row := row_of(app("==", wall, 0), sample)]) is not None:
            rows.append(row)
            zeros.append(wall)
    return _solved(zeros, unknowns, sample)


def inner_point(sides: Sequence[Term], unknowns: Sequence[Term], sample: Sample) -> Vector:
    """One that meets all the sides: the mean of a corner for each strict one."""
    names = app("tuple", *unknowns).free
    stricts = [side for side in sides if is_op(side, ">") and side.free & names]
    corners = [corner(sides, unknowns, sample, side) for side in stricts] or [corner(sides, unknowns, sample)]
    return [cancelled(app("+", *entries) / len(corners)) for entries in zip(*corners, strict=True)]
