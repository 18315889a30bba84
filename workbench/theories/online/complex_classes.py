"""Methods for the labelings, the growth and the VC dimension of a class over C."""

from workbench.checker.errors import require
from workbench.checker.evaluate import integer_of
from workbench.checker.terms import Call, Family, app, term_of
from workbench.prover.citing import cite, concluded, implied
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by

from ..classes.fields import is_over_c
from ..classes.procedures.cells import dead_ends
from ..classes.rows import realised
from ..classes.subjects import as_list, given_points
from ..growth.by_dimension import by_points
from .concepts import Concept, Concepts, is_inside, scattered
from .littlestone import grown, grown_by_solver
from .patterns import at_given_points, formula_of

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
    concepts, found = Concepts(family, points), dict[str, Concept]()
    pending: list[tuple[str, Concept | None]] = [("", None)]
    while pending:
        start, concept = pending.pop()
        if concept is None or is_inside(family, points[len(start) - 1], concept) != (start[-1] == "1"):
            concept = concepts.giving(points[: len(start)], start)
            yield None
        if concept is not None and len(start) < len(points):
            pending += [(start + label, concept) for label in "10"]
        elif concept is not None:
            found[start] = concept
    least, most = (app(op, goal.term, len(found)) for op in (">=", "<="))
    step = concluded(
        goal.equals(term_of(len(found))),
        realised(least, goal.call.args[0], found),
        by("only_rows", most, rows=sorted(found), excluded=list(dead_ends(found, len(points)))),
    )
    yield step.explained(
        f"{len(found)} of the {2 ** len(points)} labelings have a witness, and algebra rules out the others",
        labelings={labels: dict(zip(family.parameter_names, found[labels], strict=True)) for labels in found},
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
