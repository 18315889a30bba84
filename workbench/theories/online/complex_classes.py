"""Methods for the labelings, the growth and the VC dimension of a class over C."""

from workbench.checker.errors import require
from workbench.checker.evaluate import integer_of
from workbench.checker.terms import Call, Family, app, term_of
from workbench.prover.citing import cite, concluded, implied
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by

from ..classes.fields import is_over_c
from ..classes.procedures.patterns import EITHER, at_listed
from ..classes.rows import realised
from ..classes.subjects import as_list, given_points
from ..growth.by_dimension import by_points
from .concepts import scattered
from .littlestone import grown, grown_by_solver
from .patterns import at_given_points, concepts_for, formula_of

_MOST_POINTS = 12


def _family(goal: Goal) -> Family:
    require(is_over_c(family := formula_of(goal.call.args[0])), "the class is real")
    return family


def shatters(goal: Goal) -> Findings:
    _family(goal)
    given_points(*goal.call.args)
    yield (yield from at_given_points(goal.term))


def labelings(goal: Goal) -> Findings:
    family, points = _family(goal), given_points(*goal.call.args)
    found, missing = yield from concepts_for(at_listed(goal.term), points, exhaustive=True)
    excluded = [row.ljust(len(points), EITHER) for row in missing]
    least, most = (app(op, goal.term, len(found)) for op in (">=", "<="))
    step = concluded(
        goal.equals(term_of(len(found))),
        realised(least, goal.call.args[0], found),
        by("only_rows", most, rows=sorted(found), excluded=excluded),
    )
    yield step.explained(
        f"{len(found)} of the {2 ** len(points)} labelings have a witness, and algebra rules out the others",
        labelings={row: dict(zip(family.parameter_names, found[row], strict=True)) for row in sorted(found)},
    )


def growth(goal: Goal) -> Findings:
    """A lower bound from points in general position. The VC dimension gives the upper one."""
    family, (subject, count) = _family(goal), goal.call.args
    require(1 <= (size := integer_of(count)) <= _MOST_POINTS, "there are too many points to label")
    for listed in dict.fromkeys(map(as_list, scattered(family, size))):
        yield from (other := goal.about(Call("labelings", (subject, listed)))).pursue()
        if other.value is not None:
            bound = implied(app(">=", other.term, other.value), other)
            yield by_points(bound)


def vc(goal: Goal) -> Findings:
    _family(goal)
    yield cite("least_dimension", H=goal.call.args[0])
    yield from grown(goal)
    yield from grown_by_solver(goal)
