"""Upper bounds on the dimension from the parts of a formula, and from the orders of points along its axes."""

import functools
import itertools
import math
from dataclasses import replace

from workbench.backends import smt
from workbench.checker import clock
from workbench.checker.definedness import defined
from workbench.checker.errors import Undecided, require
from workbench.checker.rules.algebra import failure
from workbench.checker.steps import checked
from workbench.checker.terms import (
    REALS,
    TRUE,
    App,
    Call,
    Family,
    Term,
    Var,
    app,
    family as family_with,
    is_op,
)
from workbench.prover.citing import function
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.witnesses import succeeds
from workbench.prover.wording import in_words

from ..growth.procedures import orders
from ..growth.thresholds import MOST_ORDERS, as_thresholds, axes_of, by_orders_of_points
from .cegis import is_linear
from .counting import first_shortfall, from_growth, parts_citation, product_count
from .embeddings import Embedding, as_it_is, in_one_period
from .equivalences import confirming
from .lifting import lift_of
from .lower_bounds import MOST_POINTS
from .periodicity import simplest
from .procedures.runs import never_alternates, never_shattered
from .subjects import bound_on, formula_of, most, next_size

_MOST_RUNS = 6
_TURNS_FOR_THE_SEARCH = 6
_SECONDS_FOR_A_COUNT = 1.0


def parts_of(whole: Family) -> list[Family]:
    """Operands about the same coordinates stay together, unless all of them would."""
    if not (isinstance(body := whole.body, App) and body.op in ("and", "or")):
        raise Undecided("the formula has no parts")
    require(all(defined(operand) == TRUE for operand in body.args), "a part may need another as its guard")
    groups: dict[frozenset[str], list[Term]] = {}
    for operand in body.args:
        groups.setdefault(operand.free.intersection(whole.point_names), []).append(operand)
    formulas = [app(body.op, *operands) for operands in groups.values()] if len(groups) > 1 else body.args
    return [
        family_with(
            [declared for declared in whole.point if declared[0] in formula.free] or whole.point,
            [(name, REALS if over.free else over) for name, over in whole.parameters if name in formula.free],
            (),
            formula,
        )
        for formula in formulas
    ]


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
    formulas, small = [], []
    for own, part in zip(parts_of(family), parts, strict=True):
        formulas.append(own.body)
        small.append(as_it_is(own).carried_over(replace(family, body=own.body), bound_on(part, "<=")[0]))
    bits = [Var(f"bit{position}") for position in range(len(parts))]
    combine = function(map(str, bits), family.body.rebuilt(app("==", bit, 1) for bit in bits))
    citation = parts_citation(family, size, list(zip(formulas, dimensions, strict=True)), [], combine)
    step = as_it_is(family).carried_over(goal.call.args[0], citation.step(*small, prover=confirming(family)))
    yield from_growth(step).explained(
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
            fewer = by_orders_of_points(goal.call.args[0], size, (1 << size) - 1)
            yield from_growth(fewer).explained(
                f"only the order along {axis} matters, and {size} points "
                f"in a row have at most {count} labelings"
            )
            return
        yield None


def _most_runs(embedding: Embedding, part: Family, first: int) -> int:
    for count in range(_MOST_RUNS + 1):
        never = never_alternates(
            embedding.host, embedding.region, part.body, part.point_names[0], first, count + 1
        )
        variables, fails = failure(never)
        if smt.model(variables, [fails]) is None:
            return count
    raise Undecided("a part has many runs")


def by_runs(goal: Goal) -> Findings:
    """Each part reads one coordinate, so only the orders of the points along those matter."""
    parts = parts_of(family := formula_of(goal))
    require(
        family.dimension > 1 and all(p.dimension == 1 and is_linear(p, relax=False) for p in parts), "no runs"
    )
    yield from [None] * _TURNS_FOR_THE_SEARCH
    embedding = in_one_period(replace(family, conditions=()))
    parts, meet = parts_of(plain := simplest(replace(family, conditions=()))[0]), is_op(plain.body, "and")
    runs = tuple((_most_runs(embedding, part, 0), _most_runs(embedding, part, 1)) for part in parts)
    for size in itertools.count(max(1, next_size(goal))):
        require(
            size <= most(goal) and math.factorial(size) ** (len(parts) - 1) <= MOST_ORDERS,
            "too many orders",
        )
        if never_shattered(meet, runs, size):
            axes = [part.point_names[0] for part in parts]
            hints = [(part.body, axis, most) for part, axis, most in zip(parts, axes, runs, strict=True)]
            claim = app("<=", Call("vc", (embedding.host,)), size - 1)
            data = {"region": embedding.region, "meet": meet, "parts": hints}
            step = checked("runs_in_parts", claim, data, (), confirming(embedding.host))
            yield embedding.carried_over(goal.call.args[0], step).explained(
                f"along {in_words(axes)} the parts have at most {in_words([*map(max, runs)])} runs of equal "
                f"labels, and under no orders of {size} points do they combine to every labeling"
            )
            return
        yield None
