"""A class whose parameters only move thresholds, so that only the orders of points along some axes matter."""

import functools
import math

from workbench.checker.expansion import Expansion
from workbench.checker.operators import MIRRORED
from workbench.checker.sequents import Block
from workbench.checker.steps import Step, checked
from workbench.checker.terms import ZERO, App, Family, Term, Var, app, is_op, substitute

from ..classes.equivalences import confirming, total
from ..classes.families import family_of
from ..classes.lifting import combination, lift_of
from ..classes.thresholds import axis_term, direction
from .counts import growth_of
from .procedures.orders import axes_read

MOST_ORDERS = 50_000


@functools.lru_cache(maxsize=64)
def as_thresholds(family: Family) -> Term:
    """The formula over comparisons of `axis + threshold` with 0. Parallel axes become one."""
    lift = lift_of(family)

    def rewritten(formula: Term) -> Term:
        if not isinstance(formula, App) or not formula.args or is_op(formula, "and", "or"):
            return formula.map(rewritten)
        if not lift.varies(term := formula.args[0]):
            return app(formula.op, App("+", (ZERO, term)), 0)
        vector, matrix = direction(lift, term), lift.matrices[term]
        axis = max(vector, tuple(-entry for entry in vector))
        scale = next(entry / own for entry, own in zip(axis, matrix[-1], strict=False) if own)
        threshold = combination([scale * row[-1] for row in matrix], lift.weights)
        return app(
            formula.op if scale > 0 else MIRRORED[formula.op], App("+", (axis_term(lift, axis), threshold)), 0
        )

    return rewritten(lift.body)


def axes_of(family: Family) -> list[Term]:
    return axes_read(as_thresholds(family))


def orders_to_try(family: Family, size: int) -> int:
    return math.factorial(size) ** max(0, len(axes_of(family)) - 1)


def by_orders_of_points(subject: Term, size: int, bound: int) -> Step:
    """`growth(subject, size) <= bound`."""
    family, (point, concept, _) = family_of(subject), Expansion({}).indexed(subject)
    names = Block(family.variables).matched(app("tuple", *map(Var, (point + concept).names)))
    formula = substitute(total(family, as_thresholds(family)), names)
    return checked(
        "orders_along_axes",
        app("<=", growth_of(subject, size), bound),
        {"form": formula},
        (),
        confirming(family),
    )
