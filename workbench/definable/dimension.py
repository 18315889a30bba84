"""Methods for the VC dimension of a formula."""

import contextlib
import itertools
from fractions import Fraction

from ..analysis.prover import by
from ..backends import smt
from ..checker.errors import Rejected, require
from ..checker.evaluate import holds
from ..checker.families import Point, family_of, realising
from ..checker.rules.dimension import is_plain_product, sorted_points
from ..checker.spans import span_of
from ..checker.waves import unwound
from ..core.goals import Findings, Goal
from ..language.terms import ONE, OO, Call, Term, app, substitute, term_of
from ..verify import derive
from .labelings import as_list, shattering

_PERIODS = (1, 2, 3, 4)
_WINDOWS = 16


def by_span(goal: Goal) -> Findings:
    basis = span_of(family_of(goal.call.args[0])).basis
    step = by("linear_span", app("<=", goal.term, len(basis)))
    yield step.explained(
        f"the sign of a combination of {len(basis)} functions: {', '.join(map(str, basis))} (Dudley)"
    )


def by_period(goal: Goal) -> Findings:
    family = unwound(family_of(goal.call.args[0]))[0]
    require(is_plain_product(family), "the formula is no predicate of a*x")
    x, a = family.names
    for period in _PERIODS:
        width = Fraction(period, _WINDOWS)
        windows: dict[bool, list[Term]] = {}
        for low in (width * (i + Fraction(1, 4)) for i in range(_WINDOWS)):
            label = holds(substitute(family.body, {x: term_of(low), a: ONE}))
            windows.setdefault(label, [term_of(low), term_of(low + width / 2)])
        if len(windows) == 2:
            with contextlib.suppress(Rejected):
                claim, both = app(">=", goal.term, OO), [windows[False], windows[True]]
                yield by("periodic_predicate", claim, period=term_of(period), windows=both).explained(
                    "the label is a periodic function of a*x: on points that grow fast enough, "
                    "any labels so far leave an interval of a for either label of the next point"
                )


def by_lazy_labelings(goal: Goal) -> Findings:
    """Ask for points that take the labelings so far, and add one that they miss."""
    subject = goal.call.args[0]
    family = unwound(family_of(subject))[0]
    yield derive("least_dimension", app(">=", goal.term, -1))
    for size in itertools.count():
        declared, unknown, order = sorted_points(family, size)
        solver, labelings = smt.Solver(declared, order), list[str]()
        while (found := solver.model(name for name, _ in declared)) is not None:
            points: list[Point] = [tuple(substitute(c, found) for c in point) for point in unknown]
            step = shattering(subject, listed := as_list(points))
            if step.claim == Call("shatters", (subject, listed)):
                yield derive(
                    "shattered_set", app(">=", goal.term, size), step.as_routine(), points=listed
                ).explained(step.why, **step.shows)
                break
            labelings.append(step.data["labels"])
            parameters, formulas = realising(family, unknown, labelings[-1], f"p{len(labelings)}")
            solver.declare(parameters)
            solver.add(*formulas)
            yield None
        else:
            bound = derive("forbidden_labelings", app("<=", goal.term, size - 1), labelings=labelings)
            yield bound.explained(f"no {size} points, from left to right, take all of {', '.join(labelings)}")
            return
