"""The teaching dimension of a table, and the recursive one."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from workbench import clock
from workbench.checker.steps import Step
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words, plural

from .tabulation import Listed, listed

if TYPE_CHECKING:
    from ..finite.procedures.systems import Flags

_SAMPLES_PER_SEARCH = 30  # to try so many samples on all concepts takes as long as a search for one concept
_TURN_SECONDS = 0.5
_QUICK_CELLS = 1 << 22
_MOST_SHOWN, _PROBES = 32, 8


@dataclass
class _Lessons:
    """Samples in the order in which they are used, each with a concept that it teaches."""

    found: Listed
    left: "Flags"
    samples: list[tuple[int, Sequence[int]]] = field(default_factory=list)

    @property
    def is_recursive(self) -> bool:
        return self.found.query.name == "rtd"

    def offer(self, sample: Sequence[int]) -> None:
        from .procedures.tables import digits, untaught

        left = untaught(self.left, [digits(self.found.table, sample).sum(axis=0)], self.is_recursive)
        if len(taught := (left != self.left).nonzero()[0]):
            self.samples += [(int(row), sample) for row in taught]
            self.left = left

    def differences(self, row: int) -> "Flags":
        """For each rival of a concept, the points at which it differs."""
        rivals = self.left | (not self.is_recursive)
        rivals[row] = False
        return (self.found.table.columns[:, rivals] != self.found.table.columns[:, [row]]).T

    def teach(self, size: int) -> list[list[int]] | None:
        """Teach whatever so many points can. Unless that is everything, give the witness of a lower bound."""
        from .hitting_sets import searched

        width = len(self.found.table.points)
        while self.left.any():
            waiting, proofs = self.left.nonzero()[0].tolist(), []
            samples = math.comb(width, size)
            is_long = not self.is_recursive and samples > _PROBES * _SAMPLES_PER_SEARCH
            for row in waiting[:: 1 + len(waiting) // _PROBES] if is_long else ():  # one hard concept will do
                if (outcome := searched(self.differences(row), size, False)).columns is None:
                    return [[row], *outcome.proof]
            if samples <= _SAMPLES_PER_SEARCH * len(waiting):
                for sample in itertools.combinations(range(width), size):
                    if self.left.any():
                        self.offer(sample)
                if self.left.any() and (not self.is_recursive or self.left.sum() == len(waiting)):
                    return [self.left.nonzero()[0].tolist()]
                continue
            for row in waiting:
                if self.left[row]:
                    columns, proof = searched(self.differences(row), size, False)
                    if columns is not None:
                        self.offer(sorted(columns))
                    elif not self.is_recursive:
                        return [[row], *proof]
                    proofs += proof
            if self.left.sum() == len(waiting):
                return [waiting, *proofs]
        return None

    def upper(self) -> Step:
        found, size = self.found, max(len(sample) for _, sample in self.samples)
        order = self.samples if self.is_recursive else sorted(self.samples, key=lambda pair: -len(pair[1]))
        rows = [
            [
                found.concept(h),
                ", ".join(
                    f"{found.points([x])[0]}: {found.label(found.table.columns[x, h])}" for x in sample
                ),
            ]
            for h, sample in order[:_MOST_SHOWN]
        ]
        rivals = "those that come later" if self.is_recursive else "the rest"
        why = f"each concept is told from {rivals} by at most {plural(size, 'example')}"
        samples = [sample for sample, _ in itertools.groupby(sample for _, sample in self.samples)]
        return found.step("<=", size, samples).explained(
            why, table={"columns": ["concept", "examples"], "rows": rows}
        )

    def lower(self, size: int, witness: list[list[int]]) -> Step:
        hard, few = witness[0], plural(size - 1, "example")
        why = f"{self.found.in_words(hard[0])} cannot be told from the rest by {few}"
        if self.is_recursive:
            named = (
                in_words(list(map(self.found.in_words, hard))) if len(hard) < 7 else f"{len(hard):,} concepts"
            )
            why = f"among {named}, none can be told from the others by {few}"
        return self.found.step(">=", size, witness).explained(why if size > 1 else "there are two concepts")


def _lessons(found: Listed) -> _Lessons:
    import numpy as np

    return _Lessons(found, np.ones(len(found.table), bool))


def of_table(goal: Goal) -> Findings:
    lessons = _lessons(found := (yield from listed(goal)))
    from .hitting_sets import disjoint_rows, leaf

    width, size, told = len(found.table.points), 0, clock.work()
    hard: list[list[int]] = [[0], []]
    yield found.step(">=", 0, hard).explained("there is a concept")
    while (harder := lessons.teach(size)) is not None:
        hard, size = harder, size + 1
        # Rivals that differ from a concept at different points take an example each.
        if (
            not lessons.is_recursive
            and (apart := disjoint_rows(lessons.differences(hard[0][0]))).sum() > size
        ):
            hard, size = [hard[0][:1], leaf(apart)], int(apart.sum())
        # The next size may be the one within which the deadline falls.
        work = min(math.comb(width, size), _SAMPLES_PER_SEARCH * len(found.table)) * len(found.table)
        if clock.work() - told > _TURN_SECONDS or work > _QUICK_CELLS:
            yield lessons.lower(size, hard)
            yield found.step("<=", width, [range(width)]).explained("all the points teach any concept")
            told = clock.work()
    yield lessons.upper()
    yield lessons.lower(size, hard)


def greedily(goal: Goal) -> Findings:
    """An upper bound, for when the search does not end."""
    lessons = _lessons((yield from listed(goal)))
    from .hitting_sets import greedy

    yield from [None] * 2
    start = clock.work()
    while lessons.left.any():
        rows = lessons.left.nonzero()[0]
        while lessons.is_recursive and len(rows) > 1:  # the smaller side of a split is soon told apart
            cells = lessons.found.table.columns[:, rows]
            agree = cells == cells[:, :1]
            counts = agree.sum(axis=1)
            sizes = (counts.clip(max=len(rows) - counts) - 1) % len(rows)
            side = agree[x := int(sizes.argmin())]
            rows = rows[side if 2 * counts[x] <= len(rows) else ~side]
        lessons.offer(sorted(greedy(lessons.differences(int(rows[0])))))
        if clock.work() - start > 8 * _TURN_SECONDS:
            yield None
            start = clock.work()
    yield lessons.upper()
