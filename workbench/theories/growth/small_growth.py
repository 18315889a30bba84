"""The growth function at a small number of points, by search from both sides."""

import contextlib
import itertools
import math
from collections.abc import Iterable, Sequence

from workbench.backends import smt
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of
from workbench.checker.steps import Step
from workbench.checker.terms import Family
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words

from ..classes.cegis import is_linear, patience, patiently, points_in
from ..classes.configurations import Configuration
from ..classes.counting import growth_by_counting
from ..classes.embeddings import by_forbidden_labelings
from ..classes.families import Point
from ..classes.labelings import at_least
from ..classes.lower_bounds import MOST_POINTS
from ..classes.orders import in_orders
from ..classes.point_sets import grid_sets, plain_sets
from ..classes.realiser import Realiser, every_labeling
from ..classes.subjects import as_list, formula_of, most, next_size
from .by_dimension import by_points
from .procedures.orders import orders_above
from .thresholds import MOST_ORDERS, as_thresholds, axes_of, by_orders_of_points, orders_to_try

_MOST_FOR_A_SOLVER = 7
_GRID_SETS = 600
_SETS_IN_A_TURN = 20
_MOVES = 500
_MOVES_IN_A_TURN = 50


def _question(goal: Goal, largest: float) -> tuple[Family, int]:
    family, size = formula_of(goal), integer_of(goal.call.args[1])
    require(1 <= size <= largest, "the points are too many")
    return family, size


def _promise(realiser: Realiser) -> int:
    """How many labelings the points are soon seen to have."""
    if realiser.cells and realiser.cells.faithful:
        return len(realiser.cells.labelings)
    if not realiser.cells and realiser.is_easy and len(realiser.points) <= _MOST_FOR_A_SOLVER:
        return sum(map(realiser.has, every_labeling(len(realiser.points))))
    if not _fill(realiser):
        realiser.sample(6)
    return len(realiser.found)


def _fill(realiser: Realiser) -> bool:
    """Look for a concept in each cell, and say whether each has one."""
    cells = sorted(realiser.cells.labelings) if realiser.cells else []
    return 0 < sum(map(realiser.from_cell, cells)) == len(cells)


def _lower_bound(goal: Goal, realiser: Realiser) -> Step | None:
    _fill(realiser)
    if len(realiser.found) < next_size(goal):
        return None
    step = at_least(goal.call.args[0], listed := as_list(realiser.points), realiser)
    why = f"{in_words(listed.children)} take {len(realiser.found)} labelings"
    return by_points(step.as_routine()).explained(why, **step.shows)


def _best_of(goal: Goal, family: Family, sets: Iterable[Sequence[Point]]) -> Step | None:
    best, record = None, next_size(goal) - 1
    for points in sets:
        with contextlib.suppress(Rejected):
            if (count := _promise(realiser := Realiser(family, points))) > record:
                best, record = realiser, count
            if record >= most(goal):
                break
    return _lower_bound(goal, best) if best else None


def by_plain_sets(goal: Goal) -> Findings:
    family, size = _question(goal, MOST_POINTS)
    sets = list(plain_sets(goal.call.args[0], size))
    if sets and not Realiser(family, sets[0]).cells:
        yield from goal.after(by_orders)
    yield _best_of(goal, family, sets)


def by_grid_sets(goal: Goal) -> Findings:
    family, size = _question(goal, MOST_POINTS)
    sets = grid_sets(goal.call.args[0], size, _GRID_SETS)
    while batch := list(itertools.islice(sets, _SETS_IN_A_TURN)):
        require(Realiser(family, batch[0]).cells, "the cells are too many")
        yield _best_of(goal, family, batch)


def by_climbing(goal: Goal) -> Findings:
    from ..classes.climbing import Climber

    family, size = _question(goal, MOST_POINTS)
    climber = Climber(family, _MOVES)
    while climber.moves_left:
        realiser = climber.climb(size, next_size(goal), _MOVES_IN_A_TURN)
        yield _lower_bound(goal, realiser) if realiser else None


def by_counting(goal: Goal) -> Findings:
    _, size = _question(goal, math.inf)
    yield growth_by_counting(goal.call.args[0], size, most(goal))


def by_orders(goal: Goal) -> Findings:
    family, size = _question(goal, MOST_POINTS)
    require((total := orders_to_try(family, size)) <= MOST_ORDERS, "the orders are too many")
    found, axes = orders_above(as_thresholds(family), size, known := next_size(goal) - 1), axes_of(family)
    if (count := max(found.values(), default=known)) < most(goal):
        why = f"only the order along {in_words(axes)} matters, and none of the {total} orders has more"
        yield by_orders_of_points(goal.call.args[0], size, count).explained(why)
    yield _best_of(
        goal, family, [in_orders(family, max(found, key=found.__getitem__), size)] if found else []
    )


def by_lazy_labelings(goal: Goal) -> Findings:
    """Ask for points that miss few of the labelings met so far, and add those that they do miss."""
    family, size = _question(goal, _MOST_FOR_A_SOLVER)
    relax = not is_linear(family, relax=False) and is_linear(family, relax=True)
    configuration, labelings, bound = Configuration(family, size, relax), list[str](), 1
    yield None
    while (bound := max(bound, next_size(goal) - 1)) < min(most(goal), 1 << size):
        solver = smt.Solver(*configuration.taking_most(labelings, (1 << size) - bound - 1))
        if (model := (yield from patiently(solver.model, patience(family, relax), lambda: True))) is None:
            step = by_forbidden_labelings(goal.call, size, labelings, relax, (1 << size) - bound - 1)
            yield step.explained(f"any {size} points miss at least {(1 << size) - bound} labelings (Z3)")
            return
        realiser = Realiser(configuration.family, points_in(configuration, model))
        missing = [labels for labels in every_labeling(size) if not realiser.has(labels)]
        labelings += [labels for labels in missing if labels not in labelings]
        bound = max(bound, len(realiser.found))
        yield None if relax else _lower_bound(goal, realiser)
