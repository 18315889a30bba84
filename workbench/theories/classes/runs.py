"""Count the labelings of many listed points by their runs, with no witness for each."""

import contextlib
import functools

from workbench import clock
from workbench.checker.arithmetic.numbers import compare
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import value
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import Family, Term, Var, app, term_of
from workbench.prover.citing import Citation, chained, concluded
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import by
from workbench.prover.wording import plural

from ..growth.counts import count_at, runs_count
from ..growth.ordered_points import Row
from ..growth.upper_bounds import growth_upper_bound
from ..growth.witnesses import asks_for_a_concept, by_concept
from .families import point_values
from .lifting import are_linear
from .shapes import of_point
from .subjects import formula_of, given_points
from .thresholds import most_runs

_MOST_LABELS = 2_000_000  # in all the witnesses together; up to here, they are listed
_TOO_MANY_LABELS = 10_000_000
_SECONDS, _SECONDS_FOR_THE_SOLVER = 3.0, 10.0


def _alternation(family: Family, labels: int, need: Term, first: int) -> Step:
    """That some concept gives stretches alternating labels: by thresholds between them, or by the solver."""
    ends = [*map(Var, Sequent.of(need).names)]
    with contextlib.suppress(Rejected), clock.attempt(_SECONDS):
        require(family.dimension == 1, "the stretches lie on no line")
        half = len(ends) // 2
        concept = Row(family, [1], "z").stretches(first, ends[:half], ends[half:])
        require(are_linear(concept), "the solver finds such parameters sooner than a formula is proved")
        return by_concept(need, concept)
    require(labels > _TOO_MANY_LABELS, "witnesses are surer than the solver")
    with clock.limit(_SECONDS_FOR_THE_SOLVER):
        return by("solver", need)


def by_runs(goal: Goal) -> Findings:
    family, (subject, listed) = formula_of(goal), goal.call.args
    points, (axis, runs) = given_points(subject, listed), most_runs(family)
    places = [point_values(family, point) for point in points]
    names = [tuple(place.values()) for place in places]
    positions = {name: position for position, name in enumerate(names)}
    size, order = len(positions), functools.cmp_to_key(compare)
    require(size and size * (count := count_at(runs_count(runs), size)) > _MOST_LABELS, "witnesses are few")
    row = sorted(positions.values(), key=lambda position: order(value(axis, places[position])))
    ranks = {names[position]: rank for rank, position in enumerate(row)}
    citation = Citation(
        "runs_of_listed_points",
        H=subject,
        X=listed,
        n=size,
        row=row,
        place=[ranks[name] for name in names],
        key=of_point(family, axis),
        runs=list(runs),
    )
    needs = filter(asks_for_a_concept, citation.instance.hypotheses)
    concepts = [
        *map(functools.partial(_alternation, family, size * count), needs, [0] * runs[0] + [1] * runs[1])
    ]
    least, within = (citation.step(*concepts, claim=part) for part in citation.instance.parts)
    if upper := growth_upper_bound(subject, term_of(size), count):
        most = chained(app("<=", goal.term, count), within, upper)
        why = (
            f"in the order of {axis}, the {size} points take every labeling that starts with 0 and has "
            f"at most {plural(runs[0], 'run')}, or with 1 and has at most {runs[1]}"
        )
        yield concluded(goal.equals(term_of(count)), least.explained(why), most)
