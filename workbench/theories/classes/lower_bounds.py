"""Lower bounds on the VC dimension: the search for shattered sets."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence

from workbench import clock
from workbench.checker.arithmetic import numbers
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import value
from workbench.checker.steps import Step
from workbench.checker.terms import Family
from workbench.prover.citing import CLOSED, cite
from workbench.prover.goals import Findings, Goal

from .boundaries import largest_on_a_boundary
from .families import Point
from .flattening import flattened
from .labelings import shattered
from .point_sets import grid_sets, plain_sets, tidier_sets
from .procedures.conditions import sides_read
from .realiser import Realiser, every_labeling
from .subjects import as_list, formula_of, most, next_size

MOST_POINTS = 12
_FEWEST_WITHOUT_WITNESSES = 7
_GRID_SETS = 400
_MOVES = 4000
_FEW_UNKNOWN = 2
_SECONDS_FOR_A_LABELING = 0.5


def _at_least(step: Step) -> Step:
    subject, points = step.claim.children
    return cite("shattered_set", CLOSED, step.as_routine(), H=subject, x=points).explained(
        step.why, **step.shows
    )


def floor_from(goal: Goal, realiser: Realiser) -> Step:
    """`vc >= ...`, from points that have a witness for each labeling."""
    return _at_least(shattered(goal.call.args[0], as_list(realiser.points), realiser))


def _is_soon_shattered(realiser: Realiser) -> bool:
    """A nonlinear solver is asked only about the last few labelings."""
    total, cells = 1 << len(realiser.points), realiser.cells
    if cells and len(cells.labelings) < total:
        return False
    if cells and all(map(realiser.from_cell, every_labeling(len(realiser.points)))):
        return True
    if realiser.is_easy:
        return realiser.missing() is None
    for rounds in (2, 4, 12):
        seen = max(realiser.sample(rounds, total - _FEW_UNKNOWN), len(realiser.found))
        if len(realiser.found) == total or 4 * seen < 3 * total:
            break
    if total - len(realiser.found) <= _FEW_UNKNOWN or realiser.needs_solver or not seen:
        with clock.attempt(_SECONDS_FOR_A_LABELING):
            return realiser.missing() is None
    return False


def first_shattered(family: Family, sets: Iterable[Sequence[Point]]) -> Realiser | None:
    for points in sets:
        with contextlib.suppress(Rejected):
            if _is_soon_shattered(realiser := Realiser(family, points)):
                return realiser
    return None


def tidy_lower_bound(goal: Goal, family: Family, realiser: Realiser) -> Step:
    """`vc >= ...`, from shattered points that a search has met, or from simpler ones like them."""
    return floor_from(
        goal, first_shattered(family, tidier_sets(goal.call.args[0], realiser.points)) or realiser
    )


def _is_wanted(goal: Goal, size: int) -> bool:
    """Whether so many points may settle a comparison that waits on the dimension."""
    ends = (value(term) for term in goal.wanted if not term.free)
    return any(not numbers.is_infinite(end) and size - numbers.floor(end) in (0, 1) for end in ends)


def by_boundary(goal: Goal) -> Findings:
    family = formula_of(goal)
    require(min(len(family.parameters), most(goal)) >= _FEWEST_WITHOUT_WITNESSES, "witnesses would be few")
    for is_curved in (False, True)[: 1 + (len(sides_read(flattened(family).body)) == 1)]:
        fewest = max(_FEWEST_WITHOUT_WITNESSES, next_size(goal))
        step = largest_on_a_boundary(goal.call.args[0], family, fewest, most(goal), is_curved)
        yield step and _at_least(step)


def by_plain_sets(goal: Goal) -> Findings:
    family, best = formula_of(goal), None
    for size in range(next_size(goal), int(min(most(goal), MOST_POINTS)) + 1):
        if not (found := first_shattered(family, plain_sets(goal.call.args[0], size))):
            break
        best = found
        if _is_wanted(goal, size) or size > _FEWEST_WITHOUT_WITNESSES or (size and not found.cells):
            yield floor_from(goal, best)
    if best is None:
        yield cite("least_dimension", H=goal.call.args[0])
    elif len(best.points) >= next_size(goal):
        yield floor_from(goal, best)


def _open_sizes(goal: Goal) -> Iterator[int]:
    """The size to work on, each time that another has become so."""
    tried = -1
    while tried < (size := next_size(goal)) <= min(most(goal), MOST_POINTS):
        yield (tried := size)


def by_grid_sets(goal: Goal) -> Findings:
    """Special position: the cells of small grids are exact, where sampling never meets an equation."""
    family = formula_of(goal)
    for size in _open_sizes(goal):
        sets = itertools.chain(
            plain_sets(goal.call.args[0], size), grid_sets(goal.call.args[0], size, _GRID_SETS)
        )
        batch = 2
        while size == next_size(goal) and (chosen := list(itertools.islice(sets, batch))):
            require(
                Realiser(family, chosen[0], budget=20 * _GRID_SETS).cells or not size,
                "the cells are too many",
            )
            found = first_shattered(family, chosen)
            yield floor_from(goal, found) if found else None
            batch += 2


def by_climbing(goal: Goal) -> Findings:
    from .climbing import Climber

    climber = Climber(family := formula_of(goal), _MOVES)
    for turn in itertools.count(1):
        if not (climber.moves_left and 0 < (size := next_size(goal)) <= min(most(goal), MOST_POINTS)):
            return
        realiser = climber.climb(size, 1 << size, 4 * turn)
        yield tidy_lower_bound(goal, family, realiser) if realiser else None
