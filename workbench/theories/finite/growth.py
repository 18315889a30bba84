"""The growth function of a finite class at one number."""

import functools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from workbench import clock
from workbench.checker.steps import Step
from workbench.checker.terms import Call, app, term_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words, plural

from .climbing import Climb, climb, searched
from .counting import Counted, first_upper_bound
from .tabulation import Tabulated, count_in, tabulated

if TYPE_CHECKING:
    from .procedures.systems import SetSystem

_GREEDY_WORK = 1 << 24


def _greedy(system: "SetSystem", size: int) -> list[int]:
    """Each point in turn is the one that splits the most labelings."""
    import numpy as np

    if size >= len(system.points):
        return list(range(len(system.points)))
    chosen: list[int] = []
    cells, holders = np.zeros(len(system), np.int64), system.holders
    owners, entries = holders.nonzero()
    owners = owners.astype(np.int64) * len(system)
    for _ in range(min(size, _GREEDY_WORK // max(len(owners), 1))):
        clock.check()
        pairs, held = np.unique(owners + cells[entries], return_counts=True)
        points, touched = np.divmod(pairs, max(len(system), 1))
        if not len(splitting := points[held < np.bincount(cells)[touched]]):
            break
        chosen.append(int(np.bincount(splitting).argmax()))
        cells *= 2
        cells[holders[[chosen[-1]]].indices] += 1
        cells = np.unique(cells, return_inverse=True)[1]
    else:  # out of work: fill up with those that split most evenly
        even = np.argsort(abs(2 * np.diff(holders.indptr[:-1]) - len(system)), kind="stable")
        chosen += even[~np.isin(even, chosen)][: size - len(chosen)].tolist()
    return sorted(chosen)


def _by_dimension(goal: Goal, table: Tabulated, size: int) -> Iterator[Step]:
    """The Sauer-Shelah bound, if it is below the one that is known."""
    from ..growth.by_dimension import sauer_shelah
    from .searching import shattered_set

    for dimension in range(size):
        if (bound := sum(math.comb(size, i) for i in range(dimension + 1))) >= goal.upper:
            return
        if bound >= goal.lower and shattered_set(table.system, dimension + 1) is None:
            small = table.checked(app("<=", Call("vc", (table.subject,)), dimension))
            step = sauer_shelah(table.subject, term_of(dimension), small.as_routine()).step(goal.call.args[1])
            yield step.explained(
                f"a search finds no shattered set of {dimension + 1}, so there are at most "
                f"sauer({size}, {dimension}) labelings"
            )
            return


def growth(goal: Goal) -> Findings:
    size = count_in(goal.call.args[1], "the number of points")
    table = yield from tabulated(goal, goal.call.args[0])
    from .procedures.systems import distinct
    from .searching import points_with_labelings
    from .witnesses import point_terms

    system = table.system

    def worth(positions: list[int], _: int = 0) -> int:
        return len(distinct(system.holders[positions].T.tocsr())[0])

    def labelled(positions: list[int], count: int) -> Step:
        points = point_terms(system, positions)
        why = f"on {in_words(points) or 'no points'} there are {plural(count, 'labeling')}"
        return table.checked(app(">=", goal.term, count), points).explained(why, points=points)

    most = min(len(system), 1 << min(size, len(system).bit_length()))
    why = f"there are {plural(len(system), 'concept')}, and at most 2^{size} labelings"
    counted = Counted("few_labelings", {"n": goal.call.args[1], "c": most}, most, most, why)
    yield first_upper_bound(goal.call, table, counted)
    yield labelled(start := _greedy(system, size), worth(start))
    yield from _by_dimension(goal, table, size)
    search = functools.partial(points_with_labelings, system, size)
    refute = searched(goal, table, search, lambda count: f"{plural(size, 'point')} with {count:,} labelings")
    yield from climb(goal, Climb(search, worth, labelled, refute))
