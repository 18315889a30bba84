"""Trees, ladders and shattered sets of a formula with unknown points."""

import contextlib
from collections.abc import Generator

from workbench import clock
from workbench.checker.errors import Rejected, TooLarge, Undecided
from workbench.checker.steps import Step
from workbench.checker.terms import Binder, Term, is_op, substitute
from workbench.prover.goals import pause
from workbench.prover.proving import prove
from workbench.prover.reals.complex_field import attempt_over_c
from workbench.prover.reals.counterexamples import fails_at
from workbench.prover.reals.decision_procedures import solver_verdict
from workbench.prover.reals.linear import linear_attempt

from ..classes.periods import OnePeriod
from ..classes.plain_forms import forms_to_solve
from ..classes.procedures.patterns import Pattern, Point, formula, impossible, pattern_of
from ..classes.rows import in_some_form
from .patterns import at_points

_SLICES = (0.5, 3.0, 20.0, 120.0, 1000.0)
_FARKAS_CASES = 60
_MOST_ROWS = 128
_LONGEST_PAUSE = 1000


def attempt(statement: Term) -> Step | dict[str, Term]:
    """The step for a universal statement, or values at which it seems to fail."""
    if not isinstance(statement, Binder):
        with contextlib.suppress(Rejected):
            return prove(statement)
        return {}
    if any(is_op(domain, "C") for _, domain in statement.variables):
        return attempt_over_c(statement)
    with contextlib.suppress(Rejected):
        found = linear_attempt(statement, cases=_FARKAS_CASES)
        if isinstance(found, Step) or fails_at(statement, found):
            return found
    return solver_verdict(statement)


class Exclusion:
    """The `statement` that no points and concepts give these rows, as a solver takes it best."""

    def __init__(self, pattern: Pattern, rows: list[str]) -> None:
        self._rows, self._restated = rows, next(forms_to_solve(pattern.subject))
        original, self._points = impossible(pattern, formula(pattern.subject, self._restated.form), rows)
        self._reduced = OnePeriod(original)
        self.statement = self._reduced.statement

    def points(self, counterexample: dict[str, Term]) -> list[Point]:
        values = self._reduced.original_values(counterexample)
        return [tuple(substitute(part, values) for part in point) for point in self._points.values()]

    def step(self, denial: Term, proof: Step) -> Step:
        premise = self._reduced.carried_over(proof).as_routine()
        return in_some_form("impossible_rows", denial, [self._restated], premise, rows=self._rows)


def _row_sets(pattern: Pattern) -> list[list[str]]:
    """Most refutations need only the rows that leave one constant row."""
    if pattern.shape == "ladder":
        return [list(pattern.rows())]
    spines = [
        [*(same * level + other for level in range(pattern.size)), same * pattern.size]
        for same, other in ("10", "01")
    ]
    whole = [list(pattern.rows())] if pattern.size < _MOST_ROWS.bit_length() else []
    return [*spines, *whole] if pattern.size > 1 else whole


def by_solving(claim: Term, denial: Term) -> Generator[None, None, Step | None]:
    """The step for a claim that a pattern exists, or for its denial, with unknown points."""
    pattern = pattern_of(claim)
    if pattern.size > _MOST_ROWS:
        raise TooLarge("the pattern is too large for a solver")
    open_sets = _row_sets(pattern)
    for seconds in _SLICES:
        for rows in list(open_sets):
            exclusion, found = Exclusion(pattern, rows), None
            try:
                with clock.attempt(seconds):
                    found = attempt(exclusion.statement)
            except Undecided:
                open_sets.remove(rows)
            yield from pause(seconds if found is None and rows in open_sets else 0, _LONGEST_PAUSE)
            if isinstance(found, Step):
                return exclusion.step(denial, found).explained(_why_not(pattern, rows))
            if found is not None:
                open_sets.remove(rows)
                points = exclusion.points(found)
                if len(points) == pattern.point_count and (
                    step_found := (yield from at_points(claim, points))
                ):
                    return step_found
    return None


def _why_not(pattern: Pattern, rows: list[str]) -> str:
    if not pattern.size:
        return "the class is empty"
    if pattern.shape == "ladder":
        return f"no {pattern.size} points and concepts form a ladder"
    what = f"tree of depth {pattern.size}" if pattern.shape == "tree" else f"set of {pattern.size} points"
    return (
        f"no {what} has concepts for all of {', '.join(rows) if len(rows) < 9 else f'{len(rows)} labelings'}"
    )
