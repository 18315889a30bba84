"""The VC and Littlestone dimensions of a finite class, its trees and its ladders."""

import functools
import math

from workbench.checker.statements import negation
from workbench.checker.steps import Step
from workbench.checker.terms import Term
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words, plural

from .climbing import Climb, climb
from .procedures.finite_classes import counting_bound
from .tabulation import Tabulated, count_in, tabulated

_SHIFTED_ENTRIES = 1 << 11


def _empty(table: Tabulated, claim: Term) -> Step:
    return table.step("finite_witness", claim, points=[]).explained("the empty class has dimension -1")


def vc(goal: Goal) -> Findings:
    table = yield from tabulated(goal, goal.call.args[0])
    from .procedures.searches.shattering import shattered_set
    from .shifting import shifted
    from .witnesses import shown_labelings, why_counted

    system = table.system
    is_small = len(system.concepts.entries) <= _SHIFTED_ENTRIES
    start = sorted(max(shifted(system), key=len, default=())) if is_small else []

    def shattered(claim: Term, positions: list[int]) -> Step:
        if not len(system):
            return _empty(table, claim)
        points, n = system.point_terms(positions), len(system.points)
        why = f"{in_words(points)} take{'s' * (len(points) == 1)} all {1 << len(points)} labelings"
        if positions is start and len(system) > sum(math.comb(n, i) for i in range(len(start))) > 1:
            why += f"; shifting finds them, since {len(system)} concepts exceed sauer({n}, {len(start) - 1})"
        step = table.step("finite_witness", claim, points=points)
        return step.explained(why if points else "there is a concept", **shown_labelings(system, points))

    plan = Climb(
        functools.partial(shattered_set, system),
        lambda points, _: len(points),
        shattered,
        why_counted(system),
        lambda size: f"an exhaustive search finds no shattered set of {plural(size, 'point')}",
    )
    yield from climb(goal, table, plan, start, len(start) if len(system) else -1)


def _tree_step(table: Tabulated, claim: Term, found: tuple[int, list[int]]) -> Step:
    from .witnesses import completed_tree, shown_tree

    system, (depth, top) = table.system, found
    if not len(system):
        return _empty(table, claim)
    nodes = system.point_terms(completed_tree(system, top) if depth else [])
    why = f"each of the {len(nodes) + 1} paths of a tree of depth {depth} has a concept"
    step = table.step("finite_witness", claim, points=nodes)
    return step.explained(why if depth else "there is a concept", **shown_tree(system, nodes))


def _no_tree(depth: int) -> str:
    return f"an exhaustive search finds no shattered tree of depth {depth}"


def ldim(goal: Goal) -> Findings:
    """A table settles it, so the solvers are told not to take turns meanwhile."""
    goal.scratch["a table is under way"] = True
    try:
        yield from _ldim_of_table(goal)
    finally:
        goal.scratch["a table is under way"] = False


def _ldim_of_table(goal: Goal) -> Findings:
    table = yield from tabulated(goal, goal.call.args[0])
    from .procedures.searches.mistake_trees import tree_top
    from .witnesses import why_counted

    plan: Climb[tuple[int, list[int]]] = Climb(
        lambda depth: None if (top := tree_top(table.system, depth)) is None else (depth, top),
        lambda _, depth: depth,
        functools.partial(_tree_step, table),
        why_counted(table.system),
        _no_tree,
    )
    yield from climb(goal, table, plan, (0, []), 0 if len(table.system) else -1)


def tree(goal: Goal) -> Findings:
    depth = count_in(goal.call.args[1], "the depth")
    table = yield from tabulated(goal, goal.call.args[0])
    from .procedures.searches.mistake_trees import tree_top
    from .witnesses import why_counted

    if not counting_bound(goal.call, table.system):
        yield table.step("finite_counting_bound", negation(goal.term)).explained(why_counted(table.system))
    elif (top := tree_top(table.system, depth)) is None:
        yield table.step("finite_search", negation(goal.term)).explained(_no_tree(depth))
    else:
        yield _tree_step(table, goal.term, (depth, top))


def ladder(goal: Goal) -> Findings:
    length = count_in(goal.call.args[1], "the length")
    table = yield from tabulated(goal, goal.call.args[0])
    from .procedures.searches.ladders import ladder_points

    system = table.system
    if not counting_bound(goal.call, system):
        why = f"it takes {length} concepts and points; there are {len(system)} and {len(system.points)}"
        yield table.step("finite_counting_bound", negation(goal.term)).explained(why)
    elif (positions := ladder_points(system, length)) is None:
        why = f"an exhaustive search finds no ladder of length {length}"
        yield table.step("finite_search", negation(goal.term)).explained(why)
    else:
        given = system.labelings(points := system.point_terms(positions))
        concepts = [system.described(given[("1" * rung).ljust(length, "0")]) for rung in range(length)]
        why = f"for each of {in_words(points)}, some concept holds just the points before it"
        step = table.step("finite_witness", goal.term, points=points)
        yield step.explained(
            why if points else "it needs nothing", ladder={"points": points, "concepts": concepts}
        )
