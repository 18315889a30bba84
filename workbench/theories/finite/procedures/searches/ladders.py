"""The search for ladders: points x0, x1, ... such that, for each j, some concept holds just those before xj.

A concept stands on rung j if it holds the first j chosen points and no later one. Every rung must stay
occupied, and the top one must have a concept for each rung to come.
"""

import functools

import numpy as np

from ..systems import SetSystem
from .native import LIMIT, Array, Arrays, Job, first_success, int64, tasks


def _extends(work: Arrays, task: int, depth: int, rung_of: Array, candidates: Array) -> bool:
    """Whether a ladder starts with `chosen[:depth + 1]`. `rung_of` does not yet know the last of them."""
    control, chosen, starts, holders = work
    rung_of, missing, fallen = rung_of.copy(), len(chosen) - depth - 1, len(chosen) + 1
    for concept in holders[starts[chosen[depth]] : starts[chosen[depth] + 1]]:
        rung_of[concept] = depth + 1 if rung_of[concept] == depth else fallen
    sizes, above, kept = np.zeros(fallen + 1, np.int64), np.empty_like(candidates), np.empty_like(candidates)
    for rung in rung_of:
        sizes[rung] += 1
    if not (missing and sizes[depth]):
        return sizes[depth] > 0
    tally, count, with_so_many = np.zeros_like(sizes), 0, np.zeros(missing, np.int64)
    for other in candidates:
        for concept in holders[starts[other] : starts[other + 1]]:
            tally[rung_of[concept]] += 1
        kept[count], above[count], fits = other, tally[depth + 1], True
        for rung in range(depth + 2):
            fits, tally[rung] = fits and tally[rung] < sizes[rung], 0
        with_so_many[min(above[count], missing - 1)] += fits
        count += fits
    # The point that is i steps from the end is held by i concepts of the top rung.
    if (with_so_many[::-1] - 1).cumsum().min() < 0:
        return False
    for _ in range(with_so_many[-1]):
        best = above[:count].argmax()
        chosen[depth + 1], above[best] = kept[best], -1
        if task < control[LIMIT] and _extends(work, task, depth + 1, rung_of, kept[:count]):
            return True
    return False


def _kernel(control: Array, chosen: Array, height: int, starts: Array, holders: Array) -> int:
    """Task t starts with point t."""
    work, rung_of, points = (control, chosen, starts, holders), np.zeros(height, np.int64), len(starts) - 1
    for task in tasks(control):
        chosen[0] = task
        if _extends(work, task, int64(0), rung_of, np.arange(points)):
            return task
    return -1


@functools.lru_cache(maxsize=64)
def ladder_points(system: SetSystem, length: int) -> list[int] | None:
    """The points of a ladder, in order, if there is one."""
    points, sizes = system.holders.distinct(), system.holders.sizes
    if not 0 < length <= min(len(system), len(points)):
        return None if length else []
    holders = system.holders.taken(points := points[np.argsort(-sizes[points], kind="stable")])
    arguments, firsts = (
        (len(system), holders.starts, holders.entries),
        sum(holders.sizes >= length - 1),
    )
    what = f"looking for a ladder of length {length}"
    success = first_success(Job(_kernel, arguments, firsts, len(system) * len(points), length, what))
    return None if success is None else points[success[1]].tolist()
