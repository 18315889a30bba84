"""The growth function for every n: a closed form where an upper bound is attained, and otherwise bounds."""

import contextlib
import itertools
from collections.abc import Iterator

from workbench import clock
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.numbers import MINUS_OO
from workbench.checker.arithmetic.polynomials import Ring
from workbench.checker.errors import Rejected, TooLarge, require
from workbench.checker.evaluate import integer_of, literal
from workbench.checker.statements import universal_parts
from workbench.checker.steps import Step, derive
from workbench.checker.terms import ONE, Call, Term, term_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words

from ..classes.families import family_of
from ..classes.lower_bounds import MOST_POINTS
from ..classes.subjects import bound_on, formula_of, next_size
from .angles import by_angle
from .by_dimension import sauer_shelah, shattered
from .counts import N, Recipe, growth_of, runs_count, samples, sauer_count, size_asked
from .ordered_points import in_a_row
from .spread_points import in_general_position
from .upper_bounds import by_formula, first_proved, growth_upper_bound

_SECONDS_FOR_A_RECIPE = 20.0
_QUICK_TURNS = 16
_MOST_LESSER_DEGREE = 4
_TABLE_SIZES = range(1, 8)
_SECONDS_FOR_A_TABLE = 4.0
_TURNS_BEFORE_A_TABLE = 60


def by_shape(goal: Goal) -> Findings:
    formula_of(goal)
    require(not (size := size_asked(goal)).free, "only numbers can be compared")
    yield growth_upper_bound(goal.call.args[0], size)
    yield shattered(goal.call.args[0], -ONE).step(size).as_routine()


def _lower_bounds(subject: Term, upper: Term) -> Iterator[Recipe]:
    """Lower bounds that may match a count: those by runs, for the numbers of runs that would."""
    family = family_of(subject)
    for way in (by_angle, in_general_position):
        with contextlib.suppress(Rejected):
            yield from way(subject, family)
    with contextlib.suppress(Rejected):
        degree = int(Ring(expanded := normal(upper), N).polynomial(expanded).total_degree())
        shapes = [(degree + 1, degree), (degree, degree + 1), (degree + 1, degree + 1)]
        yield from in_a_row(subject, family, [s for s in shapes if samples(runs_count(s)) == samples(upper)])


def _attained_counts(_: Goal) -> dict[object, Recipe | None]:
    return {}


def _attaining(goal: Goal, count: Term) -> Recipe | None:
    """A proved lower bound with the same count. The goals for all sizes share the search."""
    subject, key = goal.call.args[0], samples(count)
    known = goal.about(growth_of(subject, N)).cached(_attained_counts)
    if key not in known:
        known[key] = None
        with contextlib.suppress(Rejected):
            for recipe in _lower_bounds(subject, count):
                with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_A_RECIPE):
                    if samples(recipe.count) == key and recipe.general:
                        known[key] = recipe
                        break
    return known[key]


def _bounds(goal: Goal, dimension: Goal) -> Iterator[Step]:
    """The best upper bound, then the best lower one, by what is known of the dimension."""
    subject, size = goal.call.args
    least, most = literal(dimension.lower), literal(dimension.upper)
    positive = size.free or integer_of(size) > 0
    options = [
        *(by_formula(subject) if positive else ()),
        sauer_shelah(subject, most, *bound_on(dimension, "<=")),
    ]
    upper = first_proved(sorted(options, key=lambda recipe: samples(recipe.count)))
    with contextlib.suppress(TooLarge):
        yield upper.step(size)
        if positive and (attained := _attaining(goal, upper.count)):
            yield attained.step(size)
        elif least != MINUS_OO:
            yield shattered(subject, least, *bound_on(dimension, ">=")).step(size)


def _lesser_lower_bound(goal: Goal, dimension: Goal) -> Step | None:
    """A Sauer sum below the dimension, which is still a polynomial in n."""
    for degree in reversed(range(1, min(next_size(dimension), _MOST_LESSER_DEGREE + 1))):
        if attained := _attaining(goal, sauer_count(degree)):
            return attained.step(size_asked(goal))
    return None


def _ends(step: Step) -> tuple[Term, ...]:
    return universal_parts(step.claim)[2].children


def _table(goal: Goal, upper: Step) -> Findings:
    """Exact values at small sizes, where no closed form is proved."""
    rows, deadline = [], clock.work() + min(_SECONDS_FOR_A_TABLE, clock.remaining() / 2)
    for size in _TABLE_SIZES:
        small = goal.about(growth_of(goal.call.args[0], size))
        yield from small.pursue(lambda: clock.work() > deadline)
        if small.value is None:
            break
        rows.append([term_of(size), small.value])
        yield upper.explained(upper.why, table={"columns": ["n", "growth"], "rows": list(rows)})
    values = f"; at n = {in_words([row[0] for row in rows])} it is {in_words([row[1] for row in rows])}"
    yield f"no closed form was proved{values * bool(rows)}"


def by_closed_form(goal: Goal) -> Findings:
    size, dimension = size_asked(goal), goal.about(Call("vc", goal.call.args[:1]))
    seen, steps = None, list[Step]()
    for turn, is_last in enumerate(itertools.chain(dimension.pursue(), [True])):
        # The first turns are cheap, and mostly settle the dimension.
        is_ripe = is_last or next_size(dimension) > 0 or turn >= _QUICK_TURNS
        if is_ripe and (state := (dimension.lower, dimension.upper)) != seen:
            seen, steps = state, list(_bounds(goal, dimension))
            if size.free and len(steps) == 2 and _ends(steps[0]) == _ends(steps[1]):
                yield derive("parts", goal.equals(_ends(steps[0])[1]), *steps)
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
            yield _lesser_lower_bound(goal, dimension)
    if size.free:
        yield from _table(goal, steps[0])
