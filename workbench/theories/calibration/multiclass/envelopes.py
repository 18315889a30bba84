"""The lower envelope of line segments over the positive numbers, and its formula."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from flint import fmpq

from workbench.checker.arithmetic.polynomials import monomial, to_term
from workbench.checker.terms import OO, Term, app

Source = TypeVar("Source")


@dataclass(frozen=True)
class Line:
    slope: fmpq
    height: fmpq  # at 0

    @staticmethod
    def through(x: fmpq, y: fmpq, slope: fmpq) -> "Line":
        return Line(slope, y - slope * x)

    def at(self, x: fmpq) -> fmpq:
        return self.slope * x + self.height

    def meets(self, other: "Line") -> fmpq | None:
        return (
            None if self.slope == other.slope else (other.height - self.height) / (self.slope - other.slope)
        )

    def term(self, variable: Term) -> Term:
        rise = monomial(fmpq(self.slope.p), {variable: 1})
        rise = rise if self.slope.q == 1 else rise / int(self.slope.q)
        return app("+", *([rise] if self.slope else []), *([to_term(self.height)] if self.height else []))


@dataclass(frozen=True)
class Stretch(Generic[Source]):
    """A line from `start` to `end`. It holds at `end` itself only if it is closed."""

    start: fmpq
    end: fmpq
    is_closed: bool
    line: Line
    source: Source


def lower_envelope(stretches: Sequence[Stretch[Source]], top: float = 1) -> list[Stretch[Source]]:
    """The lowest stretch on each interval, in order. The stretches make up nondecreasing functions from 0 on.

    A stretch of no length stands where one that ends open is taken over by another that ends there, closed.
    """
    cuts = {end for stretch in stretches for end in (stretch.start, stretch.end)}
    for first, second in itertools.combinations(stretches, 2):
        crossing = first.line.meets(second.line)
        if crossing is not None and max(first.start, second.start) < crossing < min(first.end, second.end):
            cuts.add(crossing)
    found: list[Stretch[Source]] = []
    for start, end in itertools.pairwise(sorted(cuts)):
        over = [stretch for stretch in stretches if stretch.start <= start and end <= stretch.end]
        middle = (start + end) / 2
        holding = [s for s in stretches if s.start <= end and (end < s.end or (end == s.end and s.is_closed))]
        lowest = min(over, key=lambda stretch: (stretch.line.at(middle), stretch not in holding))
        if found and found[-1].source is lowest.source:
            start = found.pop().start
        found.append(replace(lowest, start=start, end=end, is_closed=lowest in holding))
        if lowest not in holding and holding and float(end) < top:
            last = min(holding, key=lambda stretch: stretch.line.at(end))
            found.append(replace(last, start=end, end=end, is_closed=True))
    return found


def closed_form(envelope: Sequence[Stretch[Source]], variable: Term, top: float = 1) -> Term:
    """As a max or a min if it is one, and else by cases. Past the last stretch, and below `top`, it is oo."""
    if not envelope:
        return OO
    parts: list[Stretch[Source]] = []
    for stretch in envelope:
        if (
            parts
            and stretch.start == stretch.end
            and stretch.line.at(stretch.end) == parts[-1].line.at(stretch.end)
        ):
            parts[-1] = replace(parts[-1], is_closed=True)
        elif parts and parts[-1].line == stretch.line:
            parts[-1] = replace(stretch, start=parts[-1].start)
        else:
            parts.append(stretch)

    def within(stretch: Stretch[Source]) -> Term:
        return app("<=" if stretch.is_closed else "<", variable, to_term(stretch.end))

    joints = list(itertools.pairwise(parts))
    rising = {before.line.slope < after.line.slope for before, after in joints}
    formula = parts[-1].line.term(variable)
    if len(rising) == 1 and all(before.line.meets(after.line) == before.end for before, after in joints):
        formula = app("max" if rising.pop() else "min", *(part.line.term(variable) for part in parts))
    else:
        for part in reversed(parts[:-1]):
            formula = app("if", within(part), part.line.term(variable), formula)
    return formula if float(parts[-1].end) >= top else app("if", within(parts[-1]), formula, OO)
