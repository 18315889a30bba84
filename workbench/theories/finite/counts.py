"""Queries that one pass through a finite class answers, and the count of its shattered sets."""

import itertools
import math
from collections.abc import Generator

from workbench.checker.errors import Undecided
from workbench.checker.evaluate import items
from workbench.checker.terms import FALSE, TRUE, Call, Family, app, is_op, term_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import plural
from workbench.reading.errors import InputError

from .domains import cells, is_finite
from .tabulation import Tabulated, tabulated

_SOON_COUNTED = 32  # concepts; a larger class gets bounds on the way


def size(goal: Goal) -> Findings:
    table = yield from tabulated(goal, goal.call.args[0])
    distinct, listed = len(table.system), len(table.system.row_names)
    why = plural(distinct, "distinct concept") + f" among the {listed:,} that are listed" * (
        listed > distinct
    )
    yield table.checked(goal.equals(term_of(distinct))).explained(why)


def _on_listed_points(goal: Goal) -> Generator[str | None, None, Tabulated]:
    subject = goal.call.args[0]
    traces = Call("restrict", goal.call.args)
    if isinstance(subject, Family) and not all(is_op(d, "range", "set") for _, d in subject.parameters):
        raise Undecided("the parameters are not finitely many")
    from .procedures.classes import is_built_in_parts, is_formula

    if is_formula(subject) and not is_built_in_parts(subject) and cells(traces) == math.inf:
        raise Undecided("the labelings of a formula are for a solver to find")
    return (yield from tabulated(goal, traces))


def labelings(goal: Goal) -> Findings:
    """`labelings` and `shatters`."""
    table = yield from _on_listed_points(goal)
    from .witnesses import shown_labelings

    system, points = table.system, items(goal.call.args[1])
    is_shattered = len(system) == 1 << len(points)
    if goal.call.name == "labelings" or is_shattered:
        step = table.checked(goal.equals(term_of(len(system)) if goal.call.name == "labelings" else TRUE))
        why = f"these points take {'all' if is_shattered else 'just'} {plural(len(system), 'labeling')}"
        yield step.explained(why, **shown_labelings(table, points))
    else:
        given = system.labelings(points)
        missing = next(s for s in map("".join, itertools.product("01", repeat=len(points))) if s not in given)
        step = table.checked(goal.equals(FALSE))
        yield step.explained(
            f"no concept gives the labels {missing}" if points else "the class is empty", missing=missing
        )


def given_tree(goal: Goal) -> Findings:
    table = yield from _on_listed_points(goal)
    from .witnesses import shown_tree

    system, nodes = table.system, items(goal.call.args[1])
    if len(nodes) & (len(nodes) + 1):
        raise InputError(f"a tree has 1, 3, 7, 15, ... nodes, not {len(nodes)}", goal.call.args[1].place)
    reached = set(system.leaves(nodes).tolist())
    if len(reached) > len(nodes):
        step = table.checked(goal.equals(TRUE))
        yield step.explained(f"each of the {len(reached)} paths has a concept", **shown_tree(table, nodes))
    else:
        missing = format(
            len(nodes) + 1 + next(leaf for leaf in itertools.count() if leaf not in reached), "b"
        )[1:]
        step = table.checked(goal.equals(FALSE))
        yield step.explained(f"no concept follows the path {missing}".strip(), missing=missing)


def shattered_sets(goal: Goal) -> Findings:
    if not is_finite(goal.call.args[0]):
        yield "shattered_sets counts in a class on finitely many points; try restrict(H, [...])"
        return
    table = yield from tabulated(goal, goal.call.args[0])
    from .procedures.searches import bounds_on_count

    rows: list[list[int]] = []
    for size, ((before, most), (least, _)) in enumerate(itertools.pairwise(bounds_on_count(table.system))):
        rows += [[size, least - before]] * (least > before)
        if len(table.system) > _SOON_COUNTED and least > before:
            if not size:
                yield table.checked(app("<=", goal.term, most)).explained(
                    "d shattered points take 2^d concepts"
                )
            why = f"a search counts those of at most {size} points"
            yield table.checked(app(">=", goal.term, least)).explained(why)
    shown = {"columns": ["points", "shattered sets"], "rows": rows}
    step = table.checked(goal.equals(term_of(sum(number for _, number in rows))))
    yield step.explained("an exhaustive search counts them by size", table=shown)
