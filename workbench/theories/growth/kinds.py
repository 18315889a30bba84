"""A formula that tells only a few kinds of points apart has the growth of a finite class."""

from workbench.backends import smt
from workbench.checker.definedness import truly
from workbench.checker.errors import require
from workbench.checker.evaluate import holds
from workbench.checker.statements import all_of, negation
from workbench.checker.terms import ZERO, Call, Family, Term, is_op
from workbench.prover.citing import chained, cite, function
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words

from ..classes.families import Point, point_values, require_point
from ..classes.flattening import flattened
from ..classes.procedures.conditions import leaves, opposite
from ..classes.subjects import as_list, formula_of
from .counts import growth_of, size_asked, specialised

_MOST_KINDS = 16


def _alike(family: Family, point: Point) -> Term:
    """A condition under which a point has the labels of this one, if no sign mixes point and parameters."""
    body, names = flattened(family, thorough=True).body, set(family.point_names)
    about_point = [leaf for leaf in leaves(body) if leaf.free & names]
    require(all(leaf.free <= names for leaf in about_point), "a sign depends on the point and the parameters")
    values = point_values(family, point)
    return all_of(truly(leaf) if holds(leaf, values) else truly(opposite(leaf)) for leaf in about_point)


def by_kinds_of_points(goal: Goal) -> Findings:
    subject, size, family, points = goal.call.args[0], size_asked(goal), formula_of(goal), list[Point]()
    require(all(is_op(domain, "R", "Z", "N") for _, domain in family.point), "the points may be few anyway")
    _alike(family, (ZERO,) * family.dimension)
    solver = smt.Solver(family.point)
    while (model := solver.model()) is not None:
        require(len(points) < _MOST_KINDS, "there are many kinds of points")
        points.append(tuple(model.values()))
        require_point(subject, points[-1])
        solver.add(negation(_alike(family, points[-1])))
    listed = as_list(points)
    finite = goal.about(growth_of(Call("restrict", (subject, listed)), size))
    yield from finite.pursue()
    if finite.value is not None:
        claim, kind = (
            goal.equals(finite.value),
            function(family.point_names, [_alike(family, p) for p in points]),
        )
        same = specialised(cite("few_kinds_of_points", H=subject, X=listed, kind=kind), size)
        yield chained(claim, same, *finite.facts).explained(
            f"under every concept, each point has the label of one of {in_words(listed.children)}"
        )
