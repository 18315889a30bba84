"""Methods for one tree or one ladder of a formula."""

import contextlib
from collections.abc import Callable

from workbench.checker.errors import Rejected, require
from workbench.checker.statements import negation
from workbench.checker.steps import Step
from workbench.checker.terms import Call, Family, term_of
from workbench.prover.citing import CLOSED, cite
from workbench.prover.explanations import told
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.errors import InputError

from ..classes.families import coordinates
from ..classes.subjects import given_points
from ..finite.tabulation import count_in
from .consequences import decided_by_ldim
from .curve_search import likely_curves
from .curves import Curves, Ladder
from .equivalent_equations import as_equations, through
from .linear_equations import Combination
from .patterns import at_given_points, by_guessing, formula_of, shown
from .solving import by_solving
from .zero_sets import no_ladder_in_span

MAX_LEVELS = 16
MAX_BUILT_DEPTH = 14
MAX_BUILT_LENGTH = 200


def given_tree(goal: Goal) -> Findings:
    subject, listed = goal.call.args
    formula_of(subject)
    count = len(given_points(subject, listed))
    if count & (count + 1) or count >> MAX_LEVELS:
        raise InputError(
            f"a tree has 1, 3, 7, 15, ... or {2**MAX_LEVELS - 1:,} nodes, not {count}", listed.place
        )
    yield (yield from at_given_points(goal.term))


def _is_equational(family: Family) -> bool:
    return succeeds(Combination, family)


def _along_curves(goal: Goal, family: Family, length: int, build: Callable[[Curves], Ladder]) -> Findings:
    require(not _is_equational(family), "equations have no long ladders")
    for curves in likely_curves(family, length):
        step = None
        with contextlib.suppress(Rejected):
            step = shown(goal.term, *build(curves)) if curves else None
        yield step


def _cut(goal: Goal, step: Step, depth: int) -> Step:
    """The top of the tree behind a step, if it shows one that is deep enough."""
    for tree in (part.shows["tree"] for _, part in told([step]) if "tree" in part.shows):
        if stride := len(tree["leaves"]) >> depth:
            with contextlib.suppress(Rejected):
                nodes = [coordinates(node) for node in tree["nodes"][: (1 << depth) - 1]]
                return shown(goal.term, nodes, [list(leaf.values()) for leaf in tree["leaves"][::stride]])
    return step


def tree(goal: Goal) -> Findings:
    family, depth = formula_of(goal.call.args[0]), count_in(goal.call.args[1], "the depth")
    if depth <= MAX_BUILT_DEPTH:
        with contextlib.suppress(Rejected):
            yield from _along_curves(goal, family, 1 << depth, lambda curves: curves.tree(depth))
    step = yield from decided_by_ldim(goal)
    if step and step.claim == goal.term and depth <= MAX_BUILT_DEPTH:
        step = _cut(goal, step, depth)
        if step.rule != "realised_rows":
            step = (yield from by_guessing(goal.term)) or step
    yield step


def guessed_ladder(goal: Goal) -> Findings:
    subject, length = goal.call.args[0], count_in(goal.call.args[1], "the length")
    family = formula_of(subject)
    with contextlib.suppress(Rejected):
        yield no_ladder_in_span(*goal.call.args)
    if length <= MAX_BUILT_LENGTH:
        with contextlib.suppress(Rejected):
            yield from _along_curves(goal, family, length, lambda curves: curves.ladder(length))
        yield (yield from by_guessing(goal.term))


def ladder_by_solver(goal: Goal) -> Findings:
    family = formula_of(subject := goal.call.args[0])
    yield from goal.after(guessed_ladder)
    length = count_in(goal.call.args[1], "the length")
    with contextlib.suppress(Rejected):
        if not _is_equational(family):
            twin = yield from as_equations(family)
            yield through(twin, subject, no_ladder_in_span(twin, goal.call.args[1]))
    for shorter in range(1, length + 1):
        query = Call("ladder", (subject, term_of(shorter))) if shorter < length else goal.term
        step = yield from by_solving(query, negation(query))
        if step and shorter == length:
            yield step
        elif step and step.claim != query:
            yield cite("short_ladders", CLOSED, step, H=subject, j=shorter, k=goal.call.args[1])


def ladder_by_dimension(goal: Goal) -> Findings:
    formula_of(goal.call.args[0])
    yield from goal.after(guessed_ladder)
    yield (yield from decided_by_ldim(goal))
