"""The adversary's search against Consistent and Halving.

A position is the table of the surviving concepts on the points that still split them. Positions with
the same table are the same position, whatever their points are called.
"""

import functools
import math
import sys
from typing import NamedTuple

import numpy as np

from workbench import clock

from ..systems import Flags, Indices, SetSystem


class Move(NamedTuple):
    column: int
    label: int
    errs: bool
    survivors: int


def position(table: Flags) -> tuple[Flags, Indices]:
    """The table on the columns that split its rows, and those columns."""
    columns = np.flatnonzero((table != table[:1]).any(axis=0))
    return table.take(columns, axis=1), columns


def moves(table: Flags, learner: str, need: int) -> list[Move]:
    """Those that leave `need` concepts: mistakes first, and then those that leave the most."""
    held = np.count_nonzero(table, axis=0)
    sizes = np.stack((len(table) - held, held), axis=1).ravel()
    errs = (2 * sizes <= len(table)) | (learner == "consistent")
    order = np.lexsort((-sizes, ~errs))
    return [Move(i // 2, i % 2, bool(errs[i]), int(sizes[i])) for i in order[sizes[order] >= need].tolist()]


def _has_rank(table: Flags, wanted: int) -> bool:
    """Examples that each rule out a concept are independent columns of the differences, over GF(2)."""
    basis: dict[int, int] = {}
    for column in np.packbits((table ^ table[:1]).T, axis=1):
        vector = int.from_bytes(column.tobytes())
        while vector:
            vector ^= basis.setdefault(vector.bit_length(), vector)
        if len(basis) >= wanted:
            return True
    return False


class Game:
    def __init__(self, system: SetSystem, learner: str) -> None:
        self.learner, (self.start, self.points) = learner, position(system.concepts.table())
        self._known: dict[tuple[bytes, tuple[int, ...], int, float], bool] = {}

    def _wins_after(self, table: Flags, move: Move, mistakes: int, rounds: float) -> bool:
        rest = position(table[table[:, move.column] == move.label])[0]
        rounds = math.inf if rounds > rest.shape[1] else rounds - 1
        if (key := (np.packbits(rest).tobytes(), rest.shape, mistakes, rounds)) not in self._known:
            self._known[key] = not mistakes or bool(self.winning_move(rest, mistakes, rounds))
        return self._known[key]

    def winning_move(self, table: Flags, mistakes: int, rounds: float) -> Move | None:
        """One with which the adversary forces so many mistakes, which must be one or more."""
        clock.check()
        if mistakes > rounds or not _has_rank(table, mistakes):
            return None
        halving, hopeful = self.learner == "halving", False
        need = 1 << mistakes - 1 if halving else mistakes
        for move in (options := moves(table, self.learner, need)):
            # The next mistake could as well be this example first, followed by those that led up to it.
            if not halving or (len(table) - move.survivors >= need and (move.errs or not hopeful)):
                if (enough := self._wins_after(table, move, mistakes - 1, rounds)) and move.errs:
                    return move
                hopeful |= enough
        for move in options if hopeful else ():
            if (
                not move.errs
                and move.survivors >= 2 * need
                and self._wins_after(table, move, mistakes, rounds)
            ):
                return move
        return None


game_of = functools.lru_cache(maxsize=1)(Game)


def first_move(system: SetSystem, learner: str, mistakes: int, rounds: float) -> Move | None:
    game, limit = game_of(system, learner), sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 2 * min(game.start.shape))  # a game can be that long
    try:
        return game.winning_move(game.start, mistakes, rounds)
    finally:
        sys.setrecursionlimit(limit)
