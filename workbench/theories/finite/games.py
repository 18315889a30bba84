"""The examples with which an adversary wins against Consistent or Halving."""

import functools
import math

import numpy as np

from workbench import clock
from workbench.checker.terms import OO, Call, Text, Var, term_of

from .procedures.searches import game_of, witness
from .procedures.systems import SetSystem

Example = tuple[int, int]  # a point and its label


@functools.lru_cache(maxsize=64)
def costly_examples(system: SetSystem, learner: str, mistakes: int, rounds: float) -> list[Example] | None:
    """Examples on which the learner can err at least so often, if there are any."""
    if mistakes > max(len(system) - 1, 0):
        return None
    clock.report_progress(f"looking for examples that force {mistakes} mistakes")
    horizon = (("rounds", OO if rounds == math.inf else term_of(int(rounds))),)
    if (
        mistakes > 0
        and witness(system, Call("mistakes", (Var("H"), Text(learner)), horizon), mistakes) is None
    ):
        return None
    game, examples = game_of(system, learner), list[Example]()
    table, points = game.start, np.arange(len(system.points))
    while len(table) > 1 and (left := rounds - len(examples)) > 0:
        clock.check()
        column, label = game.winning_move(table, *((mistakes, left) if mistakes > 0 else (1, 1))) or (0, 0)
        examples.append((int(points[column]), label))
        before, table = len(table), table[table[:, column] == label]
        table = table.compress(kept := (table != table[:1]).any(axis=0), axis=1)
        points, mistakes = points[kept], mistakes - (learner == "consistent" or 2 * len(table) <= before)
    return examples
