"""Lazy labelings: ask for points that take the labelings so far, and add one that they miss."""

import contextlib
import itertools
import math
from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import TypeVar

from workbench import clock
from workbench.backends import smt
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.terms import Family, is_op, substitute
from workbench.prover.goals import Findings, Goal, pause
from workbench.prover.wording import in_words

from .configurations import Configuration
from .embeddings import by_forbidden_labelings
from .families import Point
from .lifting import lift_of
from .lower_bounds import MOST_POINTS, tidy_lower_bound
from .realiser import Realiser, every_labeling
from .subjects import formula_of, most, next_size

Answer = TypeVar("Answer")
_FIRST_SLICE = 0.3  # seconds
_LONGEST_NONLINEAR_SLICE = 5.0
_MOST_TURNS_GIVEN = 40
_FEWEST_CUT_OFF = 5  # points
_ROUNDS_IN_A_TURN = 4


def patiently(
    work: Callable[[], Answer], longest: float, is_wanted: Callable[[], bool]
) -> Generator[None, None, Answer]:
    """Try in ever longer slices of time, and give the other methods as much between them."""
    seconds = _FIRST_SLICE
    while seconds <= longest and is_wanted():
        with clock.attempt(seconds):
            return work()
        yield from pause(seconds, _MOST_TURNS_GIVEN)
        seconds *= 3
    raise Undecided("the solver takes too long")


def is_linear(family: Family, relax: bool) -> bool:
    with contextlib.suppress(Rejected):
        return "N" not in Configuration(family, 1, relax).impossibility(["1"], 0).logic
    return False


def patience(family: Family, relax: bool) -> float:
    """The longest slice of time. A nonlinear question that takes longer seldom ends."""
    return math.inf if is_linear(family, relax) else _LONGEST_NONLINEAR_SLICE


def hardest_first(family: Family, size: int) -> Iterator[str]:
    """On a line the alternating labelings; elsewhere those that cut few points off."""
    labelings, rare = every_labeling(size), "0"
    with contextlib.suppress(Rejected):
        rare = "1" if is_op(lift_of(family).body, "or") else "0"
    return (
        labelings if family.dimension == 1 else iter(sorted(labelings, key=lambda labels: labels.count(rare)))
    )


def points_in(configuration: Configuration, model: smt.Model) -> list[Point]:
    return [tuple(substitute(part, model) for part in point) for point in configuration.points]


def is_open(goal: Goal, size: int) -> Callable[[], bool]:
    return lambda: next_size(goal) <= size <= most(goal)


def _at_one_size(goal: Goal, family: Family, size: int, relax: bool) -> Findings:
    configuration, labelings = Configuration(family, size, relax), list[str]()
    solver = smt.Solver(configuration.variables, configuration.formulas)
    longest = patience(family, relax)

    def demand(labels: str) -> None:
        labelings.append(labels)
        parameters, formula = configuration.taking(labels)
        solver.declare(parameters)
        solver.add(formula)

    def improved() -> tuple[list[Point], str | None] | None:
        if (model := solver.model(name for name, _ in configuration.variables)) is None:
            return None
        realiser = Realiser(configuration.family, points := points_in(configuration, model), budget=200)
        return points, realiser.missing(hardest_first(configuration.family, size))

    if size >= _FEWEST_CUT_OFF and family.dimension > 1 and longest == math.inf:
        # Each point must be cut off alone, which would take a round each to learn.
        for cut in itertools.islice(hardest_first(configuration.family, size), 1, size + 1):
            demand(cut)
    while found := (yield from patiently(improved, longest, is_open(goal, size))):
        points, labels = found
        if labels is None:
            if not relax and (realiser := Realiser(family, points)).missing() is None:
                yield tidy_lower_bound(goal, family, realiser)
            return
        demand(labels)
        if len(labelings) % _ROUNDS_IN_A_TURN == 0:
            yield None
    # A fresh solver can be far slower than the one that has learnt from each round.
    confirmed = partial(by_forbidden_labelings, goal.call, size, labelings, relax)
    step = yield from patiently(confirmed, math.inf, is_open(goal, size))
    order = f"in the order of {configuration.key}"
    yield step.explained(
        f"no {size} points, {order}, take {'all of ' * (len(labelings) > 1)}{in_words(labelings)} (Z3)"
        if size and labelings
        else "the class has no point"
        if size
        else "no parameters meet the constraints"
    )


def ascending(goal: Goal, largest: int, attempt: Callable[[int], Findings]) -> Findings:
    size = 0
    while (size := max(size, next_size(goal))) <= min(most(goal), largest):
        try:
            yield from attempt(size)
        except Undecided:
            if is_open(goal, size)():
                raise
        size += 1


def by_lazy_labelings(goal: Goal) -> Findings:
    family = formula_of(goal)
    yield from ascending(goal, MOST_POINTS + 1, lambda size: _at_one_size(goal, family, size, relax=False))


def by_relaxed_labelings(goal: Goal) -> Findings:
    """The same, once each function of the point alone or the parameters alone is a variable."""
    family = formula_of(goal)
    require(not is_linear(family, relax=False) and is_linear(family, relax=True), "nothing is gained")
    yield from ascending(goal, MOST_POINTS + 1, lambda size: _at_one_size(goal, family, size, relax=True))
