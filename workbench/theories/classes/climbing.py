"""Points and concepts adapt to each other in floats, until the points seem to have many labelings."""

import contextlib

from workbench.checker.errors import Rejected
from workbench.checker.terms import Family

from .realiser import Realiser
from .sampling import Sampler, as_array, exact

_MOVES_FOR_A_START = 250


class Climber:
    def __init__(self, family: Family, moves: int) -> None:
        self.family, self.moves_left = family, moves
        self._sampler = self._start()

    def _start(self) -> Sampler:
        return Sampler(self.family, as_array([], self.family.dimension), seed=self.moves_left)

    def climb(self, size: int, target: int, moves: int) -> Realiser | None:
        """Points with exact witnesses for at least `target` labelings, if so many moves find them."""
        for _ in range(min(moves, self.moves_left)):
            self.moves_left -= 1
            if self.moves_left % _MOVES_FOR_A_START == 0:
                self._sampler = self._start()
            sampler = self._sampler
            while len(sampler.points) < size:
                sampler.add_a_point()
                sampler.explore(2)
            sampler.move_a_point()
            sampler.explore(1)
            if sampler.count >= target:
                with contextlib.suppress(Rejected):
                    realiser = Realiser(
                        self.family, [tuple(exact(point)) for point in sampler.points], budget=0
                    )
                    realiser.adopt(sampler)
                    if len(realiser.found) >= target:
                        return realiser
        return None
