"""Upper bounds on the dimension from the parts of a formula."""

import contextlib
import functools
import itertools
import math
from dataclasses import replace

from workbench import clock
from workbench.backends import smt
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.statements import all_of, conjuncts, denied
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
from workbench.prover.citing import Citation, function
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.witnesses import succeeds
from workbench.prover.wording import in_words

from ..growth.procedures.orders import orders_above
from ..growth.thresholds import MOST_ORDERS, as_thresholds, axes_of, by_orders_of_points, orders_to_try
from .cegis import is_linear
from .configurations import Configuration, alternating
from .counting import first_shortfall, from_growth, parts_citation, product_count
from .embeddings import as_it_is, in_one_period
from .equivalences import confirming
from .families import family_of
from .lifting import lift_of
from .lower_bounds import by_plain_sets
from .periodicity import simplest
from .shapes import in_a_meet
from .subjects import bound_on, formula_of, most, next_size
from .thresholds import extremes
from .upper_bounds import extremes_in_words

_MOST_RUNS = 6
_SECONDS_AT_ONCE = 1.0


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


def _is_threshold(family: Family, operand: Term) -> bool:
    """Whether the operand compares functions of the point with the parameters, and does nothing else."""
    with contextlib.suppress(Rejected):
        lift = lift_of(part := replace(family, body=operand))
        mixed = (
            each.free & {*family.point_names} and each.free - {*family.point_names}
            for each in conjuncts(lift.body)
        )
        return defined(operand) == TRUE and all(mixed) and bool(extremes(part, False))
    return False


def by_thresholds_in_a_meet(goal: Goal) -> Findings:
    family = formula_of(goal)
    complemented = is_op(family.body, "or", "not")
    operands = conjuncts(denied(family.body) if complemented else family.body)
    thresholds = all_of(operand for operand in operands if _is_threshold(family, operand))
    rest = all_of(operand for operand in operands if operand not in conjuncts(thresholds))
    require(TRUE not in (thresholds, rest), "it is no intersection of thresholds with something else")
    functions, tried = extremes(replace(family, body=thresholds), False), math.inf
    yield from goal.after(by_plain_sets)
    others = goal.about(Call("vc", (replace(family, body=rest),)))
    head_start = clock.work() + _SECONDS_AT_ONCE  # a turn of the rest is far shorter than one of the whole
    for _ in itertools.chain(others.pursue(lambda: next_size(others) + len(functions) > most(goal)), [None]):
        if most(others) < min(tried, most(goal) - len(functions)):
            tried, step = (
                most(others),
                in_a_meet(family, thresholds, rest, complemented, *bound_on(others, "<=")),
            )
            yield (
                as_it_is(family)
                .carried_over(goal.call.args[0], step)
                .explained(
                    f"drop a point with {extremes_in_words(functions)}; the concepts that "
                    f"{'leave out' if complemented else 'hold'} those label the others by {rest}, which "
                    f"shatters at most {tried}"
                )
            )
        if clock.work() > head_start:
            yield None


def _most_runs(part: Family, first: int) -> int:
    """The most alternating labels, from this one, that the part gives points in order."""
    for count in range(1, _MOST_RUNS + 2):
        points = Configuration(part, count, relax=False)
        variables, formulas = points.taking_most([alternating(first, count)], 0)
        if smt.model(variables, formulas) is None:
            return count - 1
    raise Undecided("a part has many runs")


def by_runs(goal: Goal) -> Findings:
    """Each part reads one coordinate, and has no more labelings than some thresholds along it."""
    parts = parts_of(family := formula_of(goal))
    require(
        family.dimension > 1 and all(p.dimension == 1 and is_linear(p, relax=False) for p in parts), "no runs"
    )
    require(not succeeds(axes_of, family), "the parts are thresholds already")
    yield from goal.after(by_plain_sets)
    embedding = in_one_period(replace(family, conditions=()))
    host, parts = embedding.host, parts_of(plain := simplest(replace(family, conditions=()))[0])
    runs = [[_most_runs(part, first) for first in (0, 1)] for part in parts]
    bits, axes = [Var(f"bit{i}") for i in range(len(parts))], [part.point_names[0] for part in parts]
    cited = functools.partial(
        Citation,
        "parts_with_few_runs",
        H=host,
        m=len(parts),
        k=max(map(max, runs)) - 1,
        runs=[*map(max, runs)],
        first=[int(one > zero) for zero, one in runs],
        either=[zero == one for zero, one in runs],
        key=function(host.point_names, [*map(Var, axes)]),
        region=function(host.point_names, embedding.region),
        P=function((*host.parameter_names, *host.point_names), [part.body for part in parts]),
        B=function(map(str, bits), plain.body.rebuilt(app("==", bit, 1) for bit in bits)),
    )
    thresholds, size = (
        family_of(cited(d=0).instance.hypotheses[-1].children[0].children[0]),
        max(1, next_size(goal)),
    )
    while orders_above(as_thresholds(thresholds), size, (1 << size) - 1):
        size += 1
        require(
            size <= most(goal) and orders_to_try(thresholds, size) <= MOST_ORDERS, "the orders are too many"
        )
        yield None
    fewer = from_growth(by_orders_of_points(thresholds, size, (1 << size) - 1))
    step = cited(d=size - 1).step(fewer, prover=confirming(host))
    yield embedding.carried_over(goal.call.args[0], step).explained(
        f"along {in_words(axes)} the parts have at most {in_words([*map(max, runs)])} runs of equal labels, "
        f"and under no orders of {size} points do they combine to every labeling"
    )
