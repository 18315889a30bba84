"""Thresholds see only the orders of points along their axes. List the shattered orders, size by size."""

from workbench import clock
from workbench.checker.errors import require
from workbench.checker.terms import ZERO, Family, Term, Var, term_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words

from ..growth.procedures.orders import Orders, orders_above
from ..growth.thresholds import as_thresholds, axes_of, by_orders_of_points
from .counting import from_growth
from .families import Point
from .lower_bounds import MOST_POINTS, by_plain_sets, first_shattered, floor_from
from .subjects import formula_of, most, next_size

_SECONDS_ON_ONE_AXIS, _SECONDS_ON_MORE = 1.0, 6.0
_MOST_CANDIDATES = 250_000
_MOST_TRIED = 3


def in_orders(family: Family, orders: Orders, size: int) -> list[Point]:
    """Points with these orders, along those axes that are coordinates."""
    along = dict(zip(axes_of(family), orders, strict=True))
    return [
        tuple(term_of(along[Var(n)].index(i) + 1) if Var(n) in along else ZERO for n in family.point_names)
        for i in range(size)
    ]


def _shattered(formula: Term, size: int) -> list[Orders]:
    return list(orders_above(formula, size, (1 << size) - 1))


def _reason(formula: Term, axes: list[Term], size: int) -> str:
    if len(axes) == 1:
        count = max(orders_above(formula, size, 0).values())
        return f"only the order along {axes[0]} matters, and {size} points have at most {count} labelings"
    sizes = range(max(1, size - 3), size + 1)
    counts = [len(_shattered(formula, each)) for each in sizes]
    return (
        f"only the orders along {in_words(axes)} matter, and each part of a shattered set is shattered; the "
        f"shattered orders of {in_words(sizes)} points, each listed from the last, number {in_words(counts)}"
    )


def by_shattered_orders(goal: Goal) -> Findings:
    require(axes := axes_of(family := formula_of(goal)), "there is no threshold")
    formula, found = as_thresholds(family), list[Orders]()
    yield from goal.after(by_plain_sets) if len(axes) > 1 else ()
    head_start = clock.work() + _SECONDS_ON_ONE_AXIS * (len(axes) == 2)
    for size in range(1, int(min(most(goal), MOST_POINTS + 1)) + 1):
        if len(found) * size ** (len(axes) - 1) > _MOST_CANDIDATES:
            break
        # Entangled thresholds are tried in all combinations, which must not starve the other methods.
        with clock.limit(_SECONDS_ON_ONE_AXIS if len(axes) == 1 else _SECONDS_ON_MORE):
            larger = _shattered(formula, size)
        if not larger:
            fewer = by_orders_of_points(goal.call.args[0], size, (1 << size) - 1)
            yield from_growth(fewer).explained(_reason(formula, axes, size))
            break
        found = larger
        if size >= next_size(goal) and clock.work() > head_start:
            yield None
    if found and (size := len(found[0][0])) >= next_size(goal):
        sets = (in_orders(family, orders, size) for orders in found[:_MOST_TRIED])
        yield floor_from(goal, realiser) if (realiser := first_shattered(family, sets)) else None
