"""Stars with any number of points, by formulas in the number of a point."""

import itertools
from collections.abc import Iterator
from fractions import Fraction

from workbench.backends import smt
from workbench.checker.definedness import truly
from workbench.checker.evaluate import folded
from workbench.checker.sequents import Block, Indexed, renamed
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, REALS, Term, Var, app, fresh, is_op, substitute, term_of
from workbench.prover.citing import function
from workbench.prover.goals import Findings, Goal

from ..classes.families import indexed, point_term
from .patterns import label, tidied
from .reductions import attempted, cited
from .tabulation import require_formula

_FITTED_POINTS = (1, 2, 3, 4, 5, 99, 100)
_PLAIN = app("set", 0, 1, -1, 2, -2, Fraction(1, 2), Fraction(-1, 2))


def _curves(dimension: int, j: Term) -> Iterator[list[Term]]:
    """A line, the moment curve, a falling diagonal, and points that crowd towards 0."""
    zeros = [term_of(0)] * dimension
    yield [j, *zeros[1:]]
    yield [4 * j, *zeros[1:]]
    if dimension > 1:
        yield [j, j**2, *zeros[2:]]
        yield [j, -j, *zeros[2:]]
    yield [1 / j, *zeros[1:]]


def _fitted(formula: Indexed, j: Var, point: list[Term], sizes: dict[str, Term]) -> tuple[Term, Term] | None:
    """A centre, and a concept that is linear in the coordinates of its point, which serve a few points."""
    basis = [term_of(1), *(part for part in point if part.free)]
    block = centre = renamed(formula.concept, {j.name, *sizes})
    coordinates = []
    for _ in formula.concept.names:
        block += (
            weights := renamed(
                Block(tuple((f"c{i}", REALS) for i in range(len(basis)))), {*block.names, *sizes}
            )
        )
        coordinates.append(app("+", *(Var(c) * part for c, part in zip(weights.names, basis, strict=True))))
    concept, needed = app("tuple", *coordinates), list(block.conditions)
    for i in _FITTED_POINTS:
        own = substitute(concept, {j.name: term_of(i)})
        domains, conditions = formula.concept.at(own)
        needed += [*map(app, itertools.repeat("in"), own.children, domains), *conditions]
        for k in _FITTED_POINTS:
            x = substitute(app("tuple", *point), {j.name: term_of(k)})
            needed.append(
                app("!=" if i == k else "==", label(formula, own, x), label(formula, centre.value, x))
            )
    variables = [(name, substitute(domain, sizes)) for name, domain in block.variables]
    needed = [truly(folded(substitute(part, sizes))) for part in needed]
    plain = [app("in", Var(name), _PLAIN) for name, domain in variables if domain == REALS]
    model = smt.model(variables, [*needed, *plain]) or smt.model(variables, needed)
    return (substitute(centre.value, model), tidied(substitute(concept, model))) if model else None


def star_of(goal: Goal, count: Term, first: Term = ONE) -> Iterator[Step | None]:
    """That the star number is at least the count, which may be `oo` or a term in the goal's sizes."""
    subject = goal.call.args[0]
    formula, j = indexed(subject), Var(fresh("j", subject.free))
    sizes = dict.fromkeys(subject.free, term_of(100))
    for point in _curves(len(formula.point.names), tidied(j + first - 1)):
        if found := attempted(_fitted, formula, j, point, sizes):
            centre, concept = found
            x = point[0] if len(point) == 1 else app("tuple", *point)
            values = {
                "F": subject,
                "n": count,
                "centre": centre,
                "x": function(j.name, x),
                "f": function(j.name, concept),
            }
            if step := attempted(cited, goal, app(">=", goal.term, count), "star_by_formulas", **values):
                names = formula.concept.value
                own, middle = (
                    point_term(each.children) if is_op(each, "tuple") else each for each in found[::-1]
                )
                why = f"among the points {x} for {j} = 1, 2, ..., the concept with {names} = {own} "
                why += f"differs from that with {names} = {middle} at number {j} alone"
                yield step.explained(why)
                return
        yield None


def by_formulas(goal: Goal) -> Findings:
    require_formula(goal)
    yield from star_of(goal, OO)
