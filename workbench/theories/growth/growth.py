"""The growth function for every n: a closed form where an upper bound is attained, and otherwise bounds."""

import contextlib
import itertools
from collections.abc import Iterator

from workbench.backends import smt
from workbench.checker import clock
from workbench.checker.arithmetic.numbers import MINUS_OO
from workbench.checker.arithmetic.polynomials import Ring
from workbench.checker.errors import Rejected, TooLarge, require
from workbench.checker.evaluate import integer_of, literal
from workbench.checker.statements import negation, universal_parts
from workbench.checker.steps import Step, derive
from workbench.checker.terms import ONE, OO, ZERO, Call, Family, Term, app, is_op, term_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by
from workbench.prover.wording import in_words
from workbench.reading.errors import InputError

from ..classes.lower_bounds import MOST_POINTS
from ..classes.procedures.families import Point, family_of, require_point
from ..classes.procedures.periodicity import on_circle
from ..classes.subjects import as_list, bound_on, formula_of, next_size
from .counts import OnCircle, Recipe, tidied
from .ordered_points import in_a_row
from .procedures.growth import alike
from .procedures.growth_counts import N, runs_count, shattered_count
from .spread_points import in_general_position
from .upper_bounds import by_dimension, by_formula, growth_ceilings

_LARGE = 1000  # a size at which to compare counts
_SECONDS_FOR_A_RECIPE = 8.0
_QUICK_TURNS = 16
_MOST_LESSER_DEGREE = 4
_MOST_KINDS = 16
_TABLE_SIZES = range(1, 8)
_SECONDS_FOR_A_TABLE = 4.0
_TURNS_BEFORE_A_TABLE = 60


def _size(goal: Goal) -> Term:
    subject, size = goal.call.args
    require(not subject.free, "the class depends on a variable")
    if not size.free and integer_of(size) < 0:
        raise InputError(f"the number of points must be 0 or more, not {size}", size.place)
    return size


def _shattering(least: Term) -> Recipe:
    why = f"{'any number of' if least == OO else least} points can be shattered"
    return Recipe(shattered_count(least), "growth_of_shattered_set", {"dimension": least}, why)


def by_shape(goal: Goal) -> Findings:
    formula_of(goal)
    require(not _size(goal).free, "only numbers can be compared")
    with contextlib.suppress(TooLarge):
        ceilings = list(growth_ceilings(*goal.call.args))
        yield min(ceilings, key=lambda step: integer_of(step.claim.children[1]))
    least = derive("least_dimension", app(">=", Call("vc", goal.call.args[:1]), -1))
    yield _shattering(-ONE).step(">=", goal.call.args[0], _size(goal), least).as_routine()


def _floors(family: Family, ceiling: Term) -> Iterator[Recipe]:
    """Lower bounds that may match a count: those by runs, for the numbers of runs that would."""
    with contextlib.suppress(Rejected):
        yield from (OnCircle(**vars(recipe)) for recipe in in_general_position(on_circle(family)))
    with contextlib.suppress(Rejected):
        yield from in_general_position(family)
    with contextlib.suppress(Rejected):
        degree = int(Ring(ceiling, N).polynomial(ceiling).total_degree())
        shapes = [(degree + 1, degree), (degree, degree + 1), (degree + 1, degree + 1)]
        yield from in_a_row(family, [shape for shape in shapes if tidied(runs_count(shape)) == ceiling])


def _attaining(goal: Goal, ceiling: Recipe) -> tuple[Recipe, Step] | None:
    """A lower bound with the same count. The goals for all sizes share the search, and the premises."""
    subject, count = goal.call.args[0], tidied(ceiling.count)
    known = goal.about(Call("growth", (subject, N))).scratch.setdefault("attained", {})
    if count not in known:
        known[count] = None
        with contextlib.suppress(Rejected):
            for recipe in _floors(family_of(subject), count):
                with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_A_RECIPE):
                    if tidied(recipe.count) == count:
                        known[count] = recipe, recipe.step(">=", subject, N)
                        break
    return known[count]


def _bounds(goal: Goal, dimension: Goal) -> Iterator[Step]:
    """The best upper bound, then the best lower one, by what is known of the dimension."""
    subject, size = goal.call.args
    least, most = literal(dimension.lower), literal(dimension.upper)
    positive = size.free or integer_of(size) > 0
    options = [*(by_formula(subject) if positive else ()), by_dimension(most)]
    ceiling = min(options, key=lambda recipe: (recipe.at(_LARGE), recipe.at(1), recipe.at(2)))
    with contextlib.suppress(TooLarge):
        yield ceiling.step("<=", subject, size, *bound_on(dimension, "<="))
        if positive and (attained := _attaining(goal, ceiling)):
            yield attained[0].step(">=", subject, size, *attained[1].premises)
        elif least != MINUS_OO:
            yield _shattering(least).step(">=", subject, size, *bound_on(dimension, ">="))


def _lesser_floor(goal: Goal, dimension: Goal) -> Step | None:
    """A Sauer sum below the dimension, which is still a polynomial in n."""
    for degree in reversed(range(1, min(next_size(dimension), _MOST_LESSER_DEGREE + 1))):
        if attained := _attaining(goal, by_dimension(term_of(degree))):
            return attained[0].step(">=", goal.call.args[0], _size(goal), *attained[1].premises)
    return None


def _ends(step: Step) -> tuple[Term, ...]:
    return universal_parts(step.claim)[2].children


def _table(goal: Goal, ceiling: Step) -> Findings:
    """Exact values at small sizes, where no closed form is proved."""
    rows, deadline = [], clock.work() + min(_SECONDS_FOR_A_TABLE, clock.remaining() / 2)
    for size in _TABLE_SIZES:
        small = goal.about(Call("growth", (goal.call.args[0], term_of(size))))
        yield from small.pursue(lambda: clock.work() > deadline)
        if small.value is None:
            break
        rows.append([term_of(size), small.value])
        yield ceiling.explained(ceiling.why, table={"columns": ["n", "growth"], "rows": list(rows)})
    values = f"; at n = {in_words([row[0] for row in rows])} it is {in_words([row[1] for row in rows])}"
    yield f"no closed form was proved{values * bool(rows)}"


def by_closed_form(goal: Goal) -> Findings:
    size, dimension = _size(goal), goal.about(Call("vc", goal.call.args[:1]))
    seen, steps = None, list[Step]()
    for turn, is_last in enumerate(itertools.chain(dimension.pursue(), [True])):
        # The first turns are cheap, and mostly settle the dimension.
        is_ripe = is_last or next_size(dimension) > 0 or turn >= _QUICK_TURNS
        if is_ripe and (state := (dimension.lower, dimension.upper)) != seen:
            seen, steps = state, list(_bounds(goal, dimension))
            if size.free and len(steps) == 2 and _ends(steps[0]) == _ends(steps[1]):
                yield derive("equal_from_both_sides", goal.equals(_ends(steps[0])[1]), *steps)
            yield from steps
        if size.free and turn > _TURNS_BEFORE_A_TABLE:
            break
        if turn >= _QUICK_TURNS:
            yield None
    if not steps:
        yield "the value is too large to write down; ask for growth(H, n)" if seen else None
        return
    if size.free or integer_of(size) > MOST_POINTS:
        with contextlib.suppress(TooLarge):
            yield _lesser_floor(goal, dimension)
    if size.free:
        yield from _table(goal, steps[0])


def by_kinds_of_points(goal: Goal) -> Findings:
    """If the formula tells only a few kinds of points apart, one point of each makes a finite class."""
    family, points = formula_of(goal), list[Point]()
    require(all(is_op(domain, "R", "Z", "N") for _, domain in family.point), "the points may be few anyway")
    alike(family, (ZERO,) * family.dimension)
    solver = smt.Solver(family.point)
    while (model := solver.model()) is not None:
        require(len(points) < _MOST_KINDS, "there are many kinds of points")
        points.append(tuple(model.values()))
        require_point(goal.call.args[0], points[-1])
        solver.add(negation(alike(family, points[-1])))
    listed = as_list(points)
    finite = goal.about(Call("growth", (Call("restrict", (goal.call.args[0], listed)), _size(goal))))
    yield from finite.pursue()
    if finite.value is not None:
        yield by("few_kinds_of_points", goal.equals(finite.value), *finite.facts, points=listed).explained(
            f"under every concept, each point has the label of one of {in_words(listed.children)}"
        )
