"""The adversary's search against Consistent and Halving.

A position is the table of the surviving concepts on the points that still split them. Positions with
the same table are the same position, whatever their points are called.
"""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.checker import clock

from ..systems import Flags, SetSystem
from .matrices import remembered

Example = tuple[int, int]  # a point and its label
_Question = tuple[Flags, int, float]  # a position, a number of mistakes, and the rounds that are left


@dataclass(frozen=True)
class _Move:
    column: int
    label: int
    errs: bool
    survivors: int


_Key = tuple[bytes, int, int, float]
_Search = Generator[_Question, Any, _Move | None]  # it is told whether each question is won


def _splitting(table: Flags) -> Flags:
    return np.asarray((table != table[:1]).any(axis=0))


def _after(table: Flags, move: _Move) -> Flags:
    rest = table[table[:, move.column] == move.label]
    return rest.compress(_splitting(rest), axis=1)


def _has_rank(table: Flags, wanted: int) -> bool:
    """Examples that each rule out a concept are independent columns of the differences, over GF(2)."""
    basis: dict[int, int] = {}
    for column in np.packbits((table ^ table[:1]).T, axis=1):
        vector = int.from_bytes(column.tobytes())
        while vector and vector.bit_length() in basis:
            vector ^= basis[vector.bit_length()]
        if vector:
            basis[vector.bit_length()] = vector
        if len(basis) >= wanted:
            return True
    return False


class _Game:
    def __init__(self, halving: bool) -> None:
        self.halving = halving
        self.winning: dict[_Key, _Move | None] = {}

    def moves(self, table: Flags, need: int = 1) -> Iterator[_Move]:
        """Those that leave `need` concepts: mistakes first, and then those that leave the most."""
        held = np.count_nonzero(table, axis=0)
        sizes = np.stack((len(table) - held, held), axis=1).ravel()
        errs = (2 * sizes <= len(table)) | (not self.halving)
        order = np.lexsort((-sizes, ~errs))
        for index in order[sizes[order] >= need].tolist():
            yield _Move(index // 2, index % 2, bool(errs[index]), int(sizes[index]))

    def _winning_move(self, table: Flags, mistakes: int, rounds: float) -> _Search:
        if mistakes > rounds or not _has_rank(table, mistakes):
            return None
        need = 1 << mistakes - 1 if self.halving else mistakes
        moves = list(self.moves(table, need))
        hopeful = False
        for move in moves:
            # The next mistake could as well be this example first, followed by those that led up to it.
            if not self.halving or (len(table) - move.survivors >= need and (move.errs or not hopeful)):
                enough = yield _after(table, move), mistakes - 1, rounds - 1
                if enough and move.errs:
                    return move
                hopeful |= enough
        for move in moves if hopeful else ():
            if (
                not move.errs
                and move.survivors >= 2 * need
                and (yield _after(table, move), mistakes, rounds - 1)
            ):
                return move
        return None

    def winning_move(self, table: Flags, mistakes: int, rounds: float) -> _Move | None:
        """A game can outlast Python's stack, so the positions under way wait in a list."""
        waiting: list[tuple[_Key, _Search]] = []
        question: _Question | None = (table, mistakes, rounds)
        move, won = None, None
        while question or waiting:
            clock.check()
            if question:
                table, mistakes, rounds = question
                rounds = math.inf if rounds >= table.shape[1] else rounds
                key = (
                    np.packbits(table).tobytes() + table.shape[1].to_bytes(8),
                    len(table),
                    mistakes,
                    rounds,
                )
                question, move = None, self.winning.get(key)
                won = bool(move) or not mistakes
                if mistakes and key not in self.winning:
                    waiting.append((key, self._winning_move(table, mistakes, rounds)))
                    won = None
                continue
            try:
                question = waiting[-1][1].send(won)
            except StopIteration as end:
                move = self.winning[waiting.pop()[0]] = end.value
                won = bool(move)
        return move


@remembered
def costly_examples(system: SetSystem, learner: str, mistakes: int, rounds: float) -> list[Example] | None:
    """Examples on which the learner can err at least so often, if there are any."""
    if mistakes > max(len(system) - 1, 0):
        return None
    clock.report_progress(f"looking for examples that force {mistakes} mistakes")
    game, whole = _Game(learner == "halving"), system.concepts.table()
    points, examples = np.flatnonzero(_splitting(whole)), list[Example]()
    table = whole.take(points, axis=1)
    while mistakes > 0 or (len(table) > 1 and len(examples) < rounds):
        left = rounds - len(examples)
        move = game.winning_move(table, mistakes, left) if mistakes > 0 else next(game.moves(table))
        if move is None:
            return None
        examples.append((int(points[move.column]), move.label))
        clock.check()
        rest = table[table[:, move.column] == move.label]
        kept = _splitting(rest)
        table, points, mistakes = rest.compress(kept, axis=1), points[kept], mistakes - move.errs
    return examples


def errs_less(system: SetSystem, learner: str, mistakes: int, rounds: float) -> bool:
    return costly_examples(system, learner, mistakes, rounds) is None
