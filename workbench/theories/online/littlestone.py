"""Methods for the Littlestone dimension of a formula, and for the VC dimension below it."""

import collections
import contextlib
import itertools
from collections.abc import Collection, Generator, Iterator

from workbench import clock
from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import value
from workbench.checker.statements import negation
from workbench.checker.steps import Step
from workbench.checker.terms import OO, Call, Family, Term, app, subterms, term_of
from workbench.checker.unknowns import is_opaque
from workbench.prover.citing import CLOSED, cite, implied
from workbench.prover.explanations import told
from workbench.prover.goals import Findings, Goal

from ..classes.families import coordinates
from ..classes.fields import plain_family
from ..classes.procedures.patterns import pattern_of
from ..classes.subjects import bound_on, most, next_size
from ..finite import dimensions
from .curve_search import STAGES, Stage, likely_curves
from .curves import Curves, on_formula
from .descent import by_descent
from .equivalent_equations import as_equations, through
from .patterns import at_points, by_guessing, formula_of, shown, spread
from .queries import by_set_is_tree, ldim, least_value
from .sizes import dimension_by_size, has_finite_side
from .solving import by_solving
from .whole_numbers import by_ranges, by_residues, by_width
from .zero_sets import congruence_bound, equation_bound

_SHOWN_LENGTH, _SHOWN_DEPTH = 4, 3
_TESTED_LENGTH = 5000
_MOST_PROOFS, _PROOF_SECONDS = 4, 1.5
_DEEPEST_SEARCH, _DEEPEST_DESCENT = 14, 6


def _is_bounded(goal: Goal) -> bool:
    return not numbers.is_infinite(goal.upper)


def _with_examples(subject: Term, curves: Curves, step: Step) -> Step:
    ladder = shown(Call("ladder", (subject, term_of(_SHOWN_LENGTH))), *curves.ladder(_SHOWN_LENGTH))
    tree = shown(app(">=", ldim(subject), _SHOWN_DEPTH), *curves.tree(_SHOWN_DEPTH))
    why = f"{step.why}: ladders of every length, and by binary search trees of every depth"
    return step.explained(why, **ladder.shows, **tree.shows)


def proved_curves(
    subject: Term, stages: Collection[Stage] = STAGES, dense: bool = False
) -> Iterator[tuple[Curves, Step] | None]:
    """Curves with the step for `ldim >= oo`. None ends a turn."""
    proofs = collections.Counter[type]()
    for curves in likely_curves(plain_family(subject), _TESTED_LENGTH, stages):
        step = None
        if curves is not None and curves.is_dense >= dense and proofs[type(curves)] < _MOST_PROOFS:
            proofs[type(curves)] += 1
            with contextlib.suppress(Rejected), clock.attempt(_PROOF_SECONDS):
                step = on_formula(subject, curves.proof)
        yield (curves, step) if curves and step else None


def grown(goal: Goal) -> Findings:
    """Lower bounds on a dimension from points in general position. The upper bound is tried first."""
    wanted = [int(n) + extra for t in goal.wanted if (n := numbers.integer(value(t))) for extra in (0, 1)]
    for size in sorted({*wanted, int(most(goal))}) if _is_bounded(goal) else ():
        if next_size(goal) <= size <= min(_DEEPEST_SEARCH, most(goal)):
            yield (yield from by_guessing(app(">=", goal.term, size)))
    while (size := next_size(goal)) < (most(goal) if _is_bounded(goal) else _SHOWN_LENGTH):
        if size > _DEEPEST_SEARCH or not (step := (yield from by_guessing(app(">=", goal.term, size)))):
            return
        yield step


def grown_by_solver(goal: Goal) -> Findings:
    """Raise the lower bound on a dimension with unknown points, until that fails."""
    while (size := next_size(goal)) <= _DEEPEST_SEARCH:
        search = by_solving(app(">=", goal.term, size), app("<=", goal.term, size - 1))
        try:
            while next_size(goal) == size:
                yield next(search)
        except StopIteration as end:
            if end.value is None:
                yield f"whether the dimension reaches {size} could not be settled"
                return
            yield end.value


def _endless_ladders(goal: Goal, stage: Stage) -> Findings:
    require(not has_finite_side(plain_family(goal.call.args[0])), "the class is finite")
    for found in proved_curves(goal.call.args[0], [stage]):
        yield found and _with_examples(goal.call.args[0], *found)
        if _is_bounded(goal):
            return


def _twins(_: Goal) -> list[Family]:
    """Formulas by equations that were shown to give the same class."""
    return []


def _by_equivalent_equations(goal: Goal, family: Family) -> Findings:
    twin = yield from as_equations(family)
    yield through(twin, goal.call.args[0], equation_bound(twin))
    goal.cached(_twins).append(twin)


def by_structure(goal: Goal) -> Findings:
    """Equations are stable, and a boundary that can be crossed is not. Other methods wait for this one."""
    family = formula_of(subject := goal.call.args[0])
    yield least_value(goal.call)
    with contextlib.suppress(Rejected):
        yield equation_bound(subject)
    with contextlib.suppress(Rejected):
        yield from by_residues(goal)
    with contextlib.suppress(Rejected):
        yield congruence_bound(subject)
    for findings in (
        _endless_ladders(goal, "plain"),
        by_ranges(goal, family),
        by_width(goal, family),
        _by_equivalent_equations(goal, family),
        _endless_ladders(goal, "searched"),
    ):
        with contextlib.suppress(Rejected):
            yield from () if _is_bounded(goal) else findings
    yield from grown(goal)


def _after_structure(goal: Goal) -> Iterator[None]:
    formula_of(goal.call.args[0])
    yield from goal.after(by_structure)


def _as_last_resort(goal: Goal, turns: int = 0) -> Iterator[None]:
    """Wait for `by_structure` and any table, and then some turns in which cheaper methods may finish."""
    yield from _after_structure(goal)
    yield from goal.after(dimensions.ldim)
    yield from [None] * turns


def by_size(goal: Goal) -> Findings:
    """The bound is coarse, so it waits: `by_structure` stops at the first one."""
    yield from _after_structure(goal)
    yield from dimension_by_size(goal)


def by_twin(goal: Goal) -> Findings:
    """A solver can read an equation between waves where it cannot read an inequality."""
    yield from _after_structure(goal)
    for twin in goal.cached(_twins):
        if any(map(is_opaque, subterms(twin))):
            yield from (other := goal.about(ldim(twin))).pursue()
            yield through(twin, goal.call.args[0], *bound_on(other, "<="))


def by_special_points(goal: Goal) -> Findings:
    yield from _as_last_resort(goal)
    while (size := next_size(goal)) <= _DEEPEST_DESCENT:
        yield (yield from by_descent(app(">=", goal.term, size)))
        if next_size(goal) == size:
            return


def by_solver(goal: Goal) -> Findings:
    yield from _as_last_resort(goal)
    yield from grown_by_solver(goal)


def by_short_ladders(goal: Goal) -> Findings:
    """A bound on ladders is a poor bound on trees, but it settles stability."""
    yield from _as_last_resort(goal, turns=16)
    for length in itertools.count(2):
        query = Call("ladder", (goal.call.args[0], term_of(length)))
        if _is_bounded(goal) or not (step := (yield from by_solving(query, negation(query)))):
            return
        if step.claim != query:
            bound = cite("ladders_in_trees", CLOSED, step, H=goal.call.args[0], k=length)
            yield bound.explained("a deeper tree would hold a longer ladder than there is")


def _from_shattered_set(claim: Term, vc: Goal) -> Generator[None, None, Step]:
    """The step for `ldim >= d`, where vc >= d is known. It shows a tree if the points are at hand."""
    size = claim.children[1]
    listed = next((step.shows["points"] for _, step in told(vc.facts) if "points" in step.shows), ())
    if whole(size) == len(listed) <= _DEEPEST_SEARCH:
        nodes = spread(pattern_of(claim), [*map(coordinates, listed)])
        if step := (yield from at_points(claim, nodes)):
            return step
    shows: dict[str, object] = {}
    if size == OO and len(listed) >= _SHOWN_DEPTH:
        # The first points of a shattered set are a ladder in any order, and the levels of a tree.
        points = [*map(coordinates, listed)]
        for name, count in (("ladder", _SHOWN_LENGTH), ("tree", _SHOWN_DEPTH)):
            example = Call(name, (vc.call.args[0], term_of(len(points[:count]))))
            if step := (yield from at_points(example, spread(pattern_of(example), points[:count]))):
                shows |= step.shows
    step = by_set_is_tree(claim, implied(app(">=", vc.term, size), vc))
    return step.explained("a shattered set is a shattered tree, with one point on each level", **shows)


def by_shattered_sets(goal: Goal) -> Findings:
    yield from _as_last_resort(goal, turns=16)
    vc = goal.about(Call("vc", goal.call.args))
    for _ in itertools.chain(vc.pursue(), [None]):
        if numbers.compare(vc.lower, goal.lower) > 0:
            yield (yield from _from_shattered_set(app(">=", goal.term, numbers.as_term(vc.lower)), vc))
        yield None


def vc_below(goal: Goal) -> Findings:
    """The VC dimension of a combination of equations is at most its Littlestone dimension."""
    formula_of(goal.call.args[0])
    bound = equation_bound(goal.call.args[0])
    step = by_set_is_tree(app("<=", goal.term, bound.claim.children[1]), bound)
    yield step.explained("a shattered set is a shattered tree")
