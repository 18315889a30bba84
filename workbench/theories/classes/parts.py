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
from workbench.checker.rules.algebra import failure
from workbench.checker.statements import all_of, conjuncts, denied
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

from ..growth.thresholds import MOST_ORDERS
from .cegis import is_linear
from .counting import first_shortfall, from_growth, parts_citation, product_count
from .embeddings import Embedding, as_it_is, in_one_period
from .equivalences import confirming
from .lifting import lift_of
from .lower_bounds import by_plain_sets
from .periodicity import simplest
from .procedures.runs import never_alternates, never_shattered
from .shapes import in_a_meet
from .subjects import bound_on, formula_of, most, next_size
from .thresholds import extremes
from .upper_bounds import extremes_in_words

_MOST_RUNS = 6
_SECONDS_AT_ONCE = 1.0
_TURNS_FOR_THE_SEARCH = 6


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
        yield from [None] * (clock.work() > head_start)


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
