"""The labelings that a formula gives to listed points."""

import contextlib
import itertools
from collections.abc import Generator, Sequence
from typing import Any

from flint import fmpq

from workbench import clock
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import value
from workbench.checker.statements import any_of, negation
from workbench.checker.steps import Step
from workbench.checker.terms import Call, Family, Term, Var, app, substitute, term_of
from workbench.prover.citing import Citation, chained, cite, concluded
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words, plural

from ..growth.upper_bounds import growth_upper_bound
from .boundaries import on_a_boundary
from .cells import Cells
from .families import Point, point_term
from .plain_forms import forms_to_solve, in_case
from .procedures.cells import covers, dead_ends
from .procedures.patterns import formula, in_radicals
from .realiser import Realiser, every_labeling
from .reasons import reason
from .rows import by_solver, excluded, in_some_form, realised
from .subjects import formula_of, given_points
from .upper_bounds import dimension_by_shape

MOST_SHATTERED = 16  # points, where each labeling needs a witness
_FEW_POINTS = 8
_FEW_DEAD_ENDS = 40
_CHEAP_RAYS = 60
_TURNS_FOR_THE_DIMENSION = 40
_MOST_REASONS = 3
_TURN = 2000  # labelings


def witness(family: Family, points: Sequence[Point], labels: str) -> list[Term] | None:
    """Small parameters that give the points these labels, or None if there are none."""
    realiser = Realiser(family, points, budget=_CHEAP_RAYS if len(points) <= _FEW_POINTS else 0)
    return realiser.found[labels] if realiser.has(labels) else None


def _shows(realiser: Realiser) -> dict[str, Any]:
    return {"points": [point_term(point) for point in realiser.points], "labelings": realiser.named()}


def shattered(subject: Term, listed: Term, realiser: Realiser) -> Step:
    """`shatters(subject, listed)`, from a witness for each labeling."""
    shows = _shows(realiser)
    why = f"{in_words(shows['points'])} take all {len(realiser.found)} labelings"
    why = {0: "the class has a concept", 1: f"{in_words(shows['points'])} takes both labels"}.get(
        len(realiser.points), why
    )
    return realised(Call("shatters", (subject, listed)), subject, realiser.found).explained(why, **shows)


def at_least(subject: Term, listed: Term, realiser: Realiser) -> Step:
    """`labelings(subject, listed) >= ...`, from the witnesses so far."""
    claim = app(">=", Call("labelings", (subject, listed)), len(realiser.found))
    return realised(claim, subject, realiser.found).explained("each has a witness", **_shows(realiser))


def _not_shattered(goal: Goal, family: Family, points: Sequence[Point], pattern: str, **shows: Any) -> Step:
    pattern = pattern.ljust(len(points), "*")
    labels = pattern.replace("*", "0")
    missing = (
        f"no concept gives the labels {labels}" if len(labels) <= MOST_SHATTERED else "a labeling is missing"
    )
    return excluded(negation(goal.term), goal.call.args[0], [pattern]).explained(
        f"{missing}: {reason(family, points, pattern)}",
        **{"points": [point_term(point) for point in points], "missing": labels, **shows},
    )


def _more_than_the_dimension(goal: Goal, size: int, facts: Sequence[Step]) -> Step | None:
    with contextlib.suppress(Rejected):
        claim = app("<", Call("vc", goal.call.args[:1]), size)
        fewer = concluded(claim, *facts)
        general = Citation("few_shattered_points", H=goal.call.args[0], x=goal.call.args[1])
        return general.step(fewer).explained(f"{size} points are more than the dimension")
    return None


def shatters_by_dimension(goal: Goal) -> Findings:
    """For where no missing labeling is found soon."""
    formula_of(goal)
    size, dimension = len(given_points(*goal.call.args)), goal.about(Call("vc", goal.call.args[:1]))
    for _ in itertools.islice(dimension.pursue(), _TURNS_FOR_THE_DIMENSION):
        yield _more_than_the_dimension(goal, size, dimension.facts)


def shatters(goal: Goal) -> Findings:
    family, (subject, listed) = formula_of(goal), goal.call.args
    points = [in_radicals(point) for point in given_points(subject, listed)]
    first = {point: index for index, point in reversed(list(enumerate(points)))}
    if again := next((index for index, point in enumerate(points) if first[point] != index), None):
        yield _not_shattered(goal, family, points, ("*" * first[points[again]] + "1").ljust(again, "*") + "0")
    if len(points) > _FEW_POINTS and (step := on_a_boundary(subject, listed, family, points)):
        yield step
    if not all(type(value(part)) is fmpq for point in points for part in point):
        # A solver is slow on irrational points.
        yield _more_than_the_dimension(goal, len(points), [*filter(None, [dimension_by_shape(subject)])])
    # Many points are seldom shattered, and then the first few seldom are.
    for size in (size for size in (4, 8, 12) if _FEW_POINTS < len(points) > size + 1):
        with contextlib.suppress(Undecided):
            if (labels := (realiser := Realiser(family, points[:size])).missing()) is not None:
                yield _not_shattered(goal, family, points, realiser.core(labels))
    if len(points) > MOST_SHATTERED:
        yield f"a witness for each labeling is sought for at most {MOST_SHATTERED} points"
        return
    realiser = Realiser(family, points)
    try:
        labels = realiser.missing()
    except Undecided as error:
        yield str(error)
        return
    if labels is None:
        yield shattered(subject, listed, realiser)
    else:
        for other in realiser.cells.labelings if realiser.cells and len(points) <= _FEW_POINTS else ():
            realiser.from_cell(other)
        yield _not_shattered(goal, family, points, realiser.core(labels), labelings=realiser.named())


def _excluding(realiser: Realiser) -> Generator[None, None, list[str]]:
    """Impossible patterns that cover all the labelings for which no witness is found on the way."""
    impossible: list[str] = []
    size, known = len(realiser.points), -1
    while known != len(realiser.found):
        known = len(realiser.found)
        for start in list(dead_ends(realiser.found, size)):
            if not any(covers(pattern, start) for pattern in impossible) and not realiser.has(start):
                impossible.append(realiser.core(start))
                yield None
    return impossible


def _at_most(goal: Goal, realiser: Realiser, *premises: Step, **data: Any) -> Step:
    """That there is no labeling beyond those found."""
    claim, forms = app("<=", goal.term, len(realiser.found)), forms_to_solve(goal.call.args[0])
    return in_some_form("only_rows", claim, forms, *premises, rows=sorted(realiser.found), **data)


def _by_exclusion(goal: Goal, realiser: Realiser) -> Generator[None, None, Step]:
    impossible = yield from _excluding(realiser)
    step = _at_most(goal, realiser, excluded=impossible)
    reasons = list(dict.fromkeys(reason(realiser.family, realiser.points, pattern) for pattern in impossible))
    more = f"; and {len(reasons) - _MOST_REASONS} more such facts" * (len(reasons) > _MOST_REASONS)
    return step.explained(
        f"the others are missing: {'; '.join(reasons[:_MOST_REASONS])}{more}" * bool(reasons)
    )


def _within_growth(goal: Goal, size: int, most: int | None = None) -> Step | None:
    """An upper bound on the count that holds for any points of that number, if it reaches `most`."""
    if not (upper := growth_upper_bound(goal.call.args[0], term_of(size), most)):
        return None
    within = cite("growth_of_points", H=goal.call.args[0], x=goal.call.args[1])
    claim = app("<=", goal.term, upper.claim.children[1])
    return chained(claim, within, upper).explained(f"no {size} points take more")


def _by_growth(goal: Goal, realiser: Realiser) -> Step | None:
    return _within_growth(goal, len(realiser.points), most=len(realiser.found))


def _has_few_dead_ends(realiser: Realiser) -> bool:
    size = len(realiser.points)
    return (
        size * len(realiser.found) < 100 * _FEW_DEAD_ENDS
        and len(list(dead_ends(realiser.found, size))) <= _FEW_DEAD_ENDS
    )


def _no_other_cell(goal: Goal, realiser: Realiser, cells: Cells) -> Step:
    subject = goal.call.args[0]
    names = dict(zip(realiser.family.parameter_names, formula(subject).concept.names, strict=True))
    renamed = {old: Var(new) for old, new in names.items()}
    cases = [
        in_case(
            subject, {names[name]: number for name, number in fixed.items()}, substitute(condition, renamed)
        )
        for fixed, condition in cells.cases
    ]
    premises = (step.as_routine() for _, steps in cases for step in steps)
    spurious = sorted(cells.labelings.difference(realiser.found))
    step = _at_most(goal, realiser, *premises, cases=[case for case, _ in cases], excluded=spurious)
    return step.explained("the points cut the space of the parameters into cells, and no cell gives another")


def _by_cells(goal: Goal, realiser: Realiser, cells: Cells) -> Generator[None, None, Step]:
    for done, labels in enumerate(sorted(cells.labelings), 1):
        realiser.has(labels)
        if done % _TURN == 0:
            clock.report_progress(f"{done:,} of {len(cells.labelings):,} labelings have a witness")
            yield None
    if _has_few_dead_ends(realiser):
        return (yield from _by_exclusion(goal, realiser))
    return _by_growth(goal, realiser) or _no_other_cell(goal, realiser, cells)


def _by_solver(goal: Goal, realiser: Realiser) -> Generator[None, None, Step]:
    """Ask for a concept with a new labeling until there is none."""
    enumerator = Realiser(realiser.family, realiser.points, budget=0)
    if not enumerator.linear_solver:
        raise Undecided("the question is not linear")
    solver, switches = enumerator.linear_solver
    while (labels := enumerator.solve("*" * len(switches))) is not None:
        solver.add(
            any_of(app("<=" if b == "1" else ">", Var(s), 0) for s, b in zip(switches, labels, strict=True))
        )
        yield None
    realiser.found |= enumerator.found
    if enumerator.is_easy and _has_few_dead_ends(realiser):
        return (yield from _by_exclusion(goal, realiser))
    return _by_growth(goal, realiser) or _at_most(goal, realiser, prover=by_solver).explained(
        "Z3 shows that no concept gives another"
    )


def _counted(goal: Goal, realiser: Realiser) -> Generator[None, None, Step]:
    if realiser.cells and realiser.cells.exact:
        return (yield from _by_cells(goal, realiser, realiser.cells))
    if realiser.linear_solver:
        return (yield from _by_solver(goal, realiser))
    for labels in sorted(realiser.cells.labelings) if realiser.cells else ():
        realiser.from_cell(labels)
    realiser.sample(20)
    return _by_growth(goal, realiser) or (yield from _by_exclusion(goal, realiser))


def count(goal: Goal) -> Findings:
    realiser = Realiser(formula_of(goal), [in_radicals(point) for point in given_points(*goal.call.args)])
    size = len(realiser.points)
    try:
        step = yield from _counted(goal, realiser)
    except Rejected as error:
        yield str(error)
        realiser.sample(100)
        if not (attained := _by_growth(goal, realiser)):
            yield at_least(goal.call.args[0], goal.call.args[1], realiser)
            if upper := _within_growth(goal, size):
                yield upper
            return
        step = attained
    shows, total = _shows(realiser), plural(1 << size, "labeling") if size <= 20 else f"2^{size} labelings"
    if size <= _FEW_POINTS:
        shows["missing"] = sorted(set(every_labeling(size)).difference(realiser.found))
    why = f"{len(realiser.found)} of the {total} have a witness"
    least = realised(app(">=", goal.term, len(realiser.found)), goal.call.args[0], realiser.found)
    exact = concluded(goal.equals(term_of(len(realiser.found))), least, step.explained(""))
    yield exact.explained(f"{why}; {step.why}" if step.why else why, **shows)
