"""Covers and packings of a table, in Hamming distance."""

import functools
from collections.abc import Generator

from workbench import clock
from workbench.checker.errors import TooLarge
from workbench.checker.sorts import sort_of
from workbench.checker.steps import Step
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import plural

from ..finite.climbing import Climb, climb
from ..finite.domains import is_finite
from .tabulation import Listed, listed

_QUICK_SECONDS = 0.05  # less than importing the solver of linear programs takes
_MOST_BRANCHED, _MOST_RELAXED = 800, 3000  # concepts


def _with_balls(goal: Goal) -> Generator[str | None, None, Listed]:
    subject = goal.call.args[0]
    if not subject.free and sort_of(subject) != "valued" and not is_finite(subject):
        yield f"{goal.call.name} counts in a class on finitely many points; try restrict(H, [...])"
    found = yield from listed(goal)
    from .procedures.tables import balls

    try:
        balls(found.table, goal.call.args[1])
    except TooLarge as limit:
        yield str(limit)
        raise
    return found


def covering(goal: Goal) -> Findings:
    found = yield from _with_balls(goal)
    import numpy as np

    from . import hitting_sets
    from .procedures.tables import balls

    near, radius = balls(found.table, goal.call.args[1]), goal.call.args[1]

    def covered(rows: list[int]) -> Step:
        why = f"each concept is within {radius} of one of these {len(rows):,}"
        return found.step("<=", len(rows), [rows]).explained(why, **found.shown(sorted(rows)))

    def weighed(weights: np.ndarray, why: str) -> Step:
        return found.step(">=", hitting_sets.bound_by(near, weights), [hitting_sets.leaf(weights)]).explained(
            why
        )

    def branched(relaxing: bool) -> Step:
        rows, proof = hitting_sets.searched(near, fewer := int(goal.upper) - 1, relaxing)
        why = f"branch and bound finds no cover by {plural(fewer, 'concept')}"
        return covered(rows) if rows is not None else found.step(">=", fewer + 1, proof).explained(why)

    yield covered(hitting_sets.greedy(near))
    why = f"a ball holds at most {near.sum(axis=0).max():,} of the {plural(len(near), 'concept')}"
    yield weighed(np.ones(len(near), np.int64), why)
    apart = hitting_sets.disjoint_rows(near)
    yield weighed(apart, f"there are {apart.sum():,} concepts of which no ball holds two")
    while len(near) <= _MOST_BRANCHED:
        step = None
        with clock.attempt(_QUICK_SECONDS):
            step = branched(False)
        if not step:
            break
        yield step
    if len(near) <= _MOST_RELAXED:
        why = "weigh the concepts so that no ball holds more than its share, as a linear program does"
        yield weighed(hitting_sets.relaxed(near)[1], why)
        if rows := hitting_sets.by_integer_program(near):
            yield covered(rows)
    while len(near) <= _MOST_BRANCHED:
        yield branched(True)


def packing(goal: Goal) -> Findings:
    found = yield from _with_balls(goal)
    import numpy as np

    from .procedures import tables

    near, radius = tables.balls(found.table, goal.call.args[1]), goal.call.args[1]
    masks, everyone = list(map(tables.mask, near)), (1 << len(near)) - 1

    def packed(rows: list[int], count: int) -> Step:
        why = f"any two of these {count:,} concepts differ at more than {radius} of the points"
        step = found.step(">=", count, [rows])
        return step.explained(why if count > 1 else "there is a concept", **found.shown(sorted(rows)))

    def refute(bound: int) -> Step | None:
        return found.refuted(bound, f"{bound + 1:,} concepts that are so far apart")

    # Of the concepts that are left, take the one that rules out the fewest.
    chosen, left, crowds = [], np.ones(len(near), bool), near.sum(axis=0)
    while left.any():
        chosen.append(row := int(np.where(left, crowds, len(near) + 1).argmin()))
        crowds -= near[left & near[row]].sum(axis=0)
        left &= ~near[row]
    yield packed(chosen, len(chosen))
    cliques, spare = 0, everyone
    while clique := spare:
        cliques += 1
        while clique:
            spare ^= (bit := clique & -clique)
            clique &= masks[bit.bit_length() - 1] ^ bit
    why = f"the concepts fall into {plural(cliques, 'group')}, in each of which any two are within {radius}"
    yield found.step("<=", cliques).explained(why)
    if cliques <= _MOST_BRANCHED:
        search = functools.partial(tables.packing, everyone, masks)
        yield from climb(goal, Climb(search, lambda rows, _: len(rows), packed, refute))
