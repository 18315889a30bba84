"""Upper bounds on the dimension from the parts of a formula, and from the orders of points along its axes."""

import functools
import itertools
import math

from workbench.backends import smt
from workbench.checker import clock
from workbench.checker.errors import Undecided, require
from workbench.checker.steps import derive
from workbench.checker.terms import Call, Family, app, is_op
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by
from workbench.prover.reals.witnesses import succeeds
from workbench.prover.wording import in_words

from ..growth.procedures import orders
from ..growth.thresholds import MOST_ORDERS, as_thresholds, axes_of, by_orders_of_points
from .cegis import is_linear
from .counting import first_shortfall
from .lower_bounds import MOST_POINTS
from .procedures.configurations import Configuration, alternating
from .procedures.counting import product_count
from .procedures.lifting import lift_of
from .procedures.parts import parts_of
from .subjects import bound_on, formula_of, most, next_size

_MOST_RUNS = 6
_TURNS_FOR_THE_SEARCH = 6
_SECONDS_FOR_A_COUNT = 1.0


def _is_bounded(dimension: Goal) -> bool:
    return most(dimension) < math.inf


def by_dimensions(goal: Goal) -> Findings:
    family = formula_of(goal)
    require(not succeeds(lift_of, family), "counting the conditions does as well")
    parts = [goal.about(Call("vc", (part,))) for part in parts_of(family)]
    for part in parts:
        yield from part.pursue(functools.partial(_is_bounded, part))
        require(_is_bounded(part), "a part may have infinite dimension")
    dimensions = [int(most(part)) for part in parts]
    size = first_shortfall(functools.partial(product_count, dimensions))
    premises = (step for part in parts for step in bound_on(part, "<="))
    yield by("small_parts", app("<=", goal.term, size - 1), *premises, dimensions=dimensions).explained(
        f"a labeling is fixed by those of parts with dimensions at most {in_words(dimensions)} (Sauer); so "
        f"{size} points have fewer than 2^{size} labelings"
    )


def by_one_order(goal: Goal) -> Findings:
    """Thresholds along one axis: the labelings of points in a row can be counted."""
    require(len(axes_of(family := formula_of(goal))) == 1, "the thresholds have several axes")
    (axis,) = axes_of(family)
    for size in range(max(1, next_size(goal)), int(min(most(goal), MOST_POINTS + 1)) + 1):
        # Entangled thresholds are tried in all combinations, which must not starve the other methods.
        with clock.limit(_SECONDS_FOR_A_COUNT):
            count = orders.best_orders(as_thresholds(family), size)[0]
        if count < 1 << size:
            fewer = by_orders_of_points(goal.call.args[0], size, (1 << size) - 1).as_routine()
            yield derive("too_little_growth", app("<=", goal.term, size - 1), fewer).explained(
                f"only the order along {axis} matters, and {size} points "
                f"in a row have at most {count} labelings"
            )
            return
        yield None


def _most_runs(part: Family, first: int) -> int:
    for count in range(_MOST_RUNS + 1):
        configuration = Configuration(part, count + 1, relax=False)
        if smt.model(*configuration.taking_most([alternating(first, count + 1)], 0)) is None:
            return count
    raise Undecided("a part has many runs")


def by_runs(goal: Goal) -> Findings:
    """Each part reads one coordinate, so only the orders of the points along those matter."""
    parts = parts_of(family := formula_of(goal))
    require(
        family.dimension > 1 and all(p.dimension == 1 and is_linear(p, relax=False) for p in parts), "no runs"
    )
    yield from [None] * _TURNS_FOR_THE_SEARCH
    runs = tuple((_most_runs(part, 0), _most_runs(part, 1)) for part in parts)
    for size in itertools.count(max(1, next_size(goal))):
        require(
            size <= most(goal) and math.factorial(size) ** (len(parts) - 1) <= MOST_ORDERS,
            "too many orders",
        )
        if orders.never_shattered(is_op(family.body, "and"), runs, size):
            axes = [part.point_names[0] for part in parts]
            yield by("runs_in_parts", app("<=", goal.term, size - 1), runs=list(runs)).explained(
                f"along {in_words(axes)} the parts have at most {in_words([*map(max, runs)])} runs of equal "
                f"labels, and under no orders of {size} points do they combine to every labeling"
            )
            return
        yield None
