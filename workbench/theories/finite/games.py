"""The examples with which an adversary wins against Consistent or Halving."""

import functools

from workbench import clock

from .procedures.searches.games import first_move, game_of, moves, position
from .procedures.systems import SetSystem

Example = tuple[int, int]  # a point and its label


@functools.lru_cache(maxsize=64)
def costly_examples(system: SetSystem, learner: str, mistakes: int, rounds: float) -> list[Example] | None:
    """Examples on which the learner can err at least so often, if there are any."""
    if mistakes > max(len(system) - 1, 0):
        return None
    clock.report_progress(f"looking for examples that force {mistakes} mistakes")
    if mistakes > 0 and first_move(system, learner, mistakes, rounds) is None:
        return None
    game, examples = game_of(system, learner), list[Example]()
    table, points = game.start, game.points
    while len(table) > 1 and (left := rounds - len(examples)) > 0:
        clock.check()
        move = (mistakes > 0 and game.winning_move(table, mistakes, left)) or moves(table, learner, 1)[0]
        examples.append((int(points[move.column]), move.label))
        table, kept = position(table[table[:, move.column] == move.label])
        points, mistakes = points[kept], mistakes - move.errs
    return examples
