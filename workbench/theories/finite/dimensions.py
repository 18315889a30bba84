"""The VC and Littlestone dimensions of a finite class, its trees and its ladders."""

import functools
import math

from workbench.checker.statements import negation
from workbench.checker.steps import Step
from workbench.checker.terms import Term, app
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words, plural

from .climbing import Climb, climb, searched
from .counting import Counted, first_upper_bound
from .tabulation import Tabulated, count_in, tabulated

_SHIFTED_ENTRIES = 1 << 11


def _counted(table: Tabulated) -> Counted:
    """The bound on a dimension that takes no search to speak of."""
    from .witnesses import most_even_split

    size, split = len(table.system), most_even_split(table.system)
    if not size:
        return Counted("few_concepts", {"d": -1}, -1, -1, "the class is empty")
    d = split.bit_length() + 1
    why = f"dimension {d} takes {2**d:,} concepts, and there are only {size:,}"
    if size >= 2**d:
        why = (
            f"dimension {d} takes a point that gives each label to {2 ** (d - 1):,} concepts, "
            f"and at every point one of the labels has at most {split:,}"
        )
    return Counted(
        "few_concepts", {"d": size.bit_length() - 1}, size.bit_length() - 1, split.bit_length(), why
    )


def _empty(table: Tabulated, claim: Term) -> Step:
    return table.checked(claim, []).explained("the empty class has dimension -1")


def vc(goal: Goal) -> Findings:
    table = yield from tabulated(goal, goal.call.args[0])
    from .searching import shattered_set
    from .shifting import shifted
    from .witnesses import point_terms, shown_labelings

    system = table.system
    is_small = system.concepts.nnz <= _SHIFTED_ENTRIES
    start = sorted(max(shifted(system), key=len, default=())) if is_small else []

    def shattered(positions: list[int], size: int) -> Step:
        claim = app(">=", goal.term, size)
        if not len(system):
            return _empty(table, claim)
        points, n = point_terms(system, positions), len(system.points)
        why = f"{in_words(points)} take{'s' * (len(points) == 1)} all {1 << len(points)} labelings"
        if positions is start and len(system) > sum(math.comb(n, i) for i in range(len(start))) > 1:
            why += f"; shifting finds them, since {len(system)} concepts exceed sauer({n}, {len(start) - 1})"
        step = table.checked(claim, points)
        return step.explained(why if points else "there is a concept", **shown_labelings(table, points))

    yield first_upper_bound(goal.call, table, _counted(table))
    yield shattered(start, len(start) if len(system) else -1)
    search = functools.partial(shattered_set, system)
    refute = searched(goal, table, search, lambda size: f"shattered set of {plural(size, 'point')}")
    yield from climb(goal, Climb(search, lambda points, _: len(points), shattered, refute))


def _tree_step(table: Tabulated, claim: Term, top: list[int], depth: int) -> Step:
    from .witnesses import completed_tree, point_terms, shown_tree

    if not len(system := table.system):
        return _empty(table, claim)
    nodes = point_terms(system, completed_tree(system, top) if depth else [])
    why = f"each of the {len(nodes) + 1} paths of a tree of depth {depth} has a concept"
    step = table.checked(claim, nodes)
    return step.explained(why if depth else "there is a concept", **shown_tree(table, nodes))


def ldim(goal: Goal) -> Findings:
    table = yield from tabulated(goal, goal.call.args[0])
    from .searching import tree_top

    def lower_step(top: list[int], depth: int) -> Step:
        return _tree_step(table, app(">=", goal.term, depth), top, depth)

    yield first_upper_bound(goal.call, table, _counted(table))
    yield lower_step([], 0 if len(table.system) else -1)
    search = functools.partial(tree_top, table.system)
    refute = searched(goal, table, search, lambda depth: f"shattered tree of depth {depth}")
    yield from climb(goal, Climb(search, lambda _, depth: depth, lower_step, refute))


def tree(goal: Goal) -> Findings:
    depth = count_in(goal.call.args[1], "the depth")
    table = yield from tabulated(goal, goal.call.args[0])
    from .searching import tree_top

    if (top := tree_top(table.system, depth)) is None:
        why = f"an exhaustive search finds no shattered tree of depth {depth}"
        why = counted.why if depth > (counted := _counted(table)).sharp else why
        yield table.checked(negation(goal.term)).explained(why)
    else:
        yield _tree_step(table, goal.term, top, depth)


def ladder(goal: Goal) -> Findings:
    length = count_in(goal.call.args[1], "the length")
    table = yield from tabulated(goal, goal.call.args[0])
    from .searching import ladder_points
    from .witnesses import point_terms

    system = table.system
    if (positions := ladder_points(system, length)) is None:
        why = f"an exhaustive search finds no ladder of length {length}"
        if length > min(len(system), len(system.points)):
            why = f"it takes {length} concepts and points; there are {len(system)} and {len(system.points)}"
        yield table.checked(negation(goal.term)).explained(why)
    else:
        given = system.labelings(points := point_terms(system, positions))
        from .witnesses import described

        concepts = [
            described(table.subject, table.system, given[("1" * rung).ljust(length, "0")])
            for rung in range(length)
        ]
        why = f"for each of {in_words(points)}, some concept holds just the points before it"
        step = table.checked(goal.term, points)
        yield step.explained(
            why if points else "it needs nothing", ladder={"points": points, "concepts": concepts}
        )
