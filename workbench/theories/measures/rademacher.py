"""Rademacher complexity: by going through a table, or by the supremum for each choice of signs."""

import contextlib
from collections.abc import Sequence

from workbench.backends import smt
from workbench.checker.arithmetic.normal import normal
from workbench.checker.definedness import truly
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import folded, items, literal, value
from workbench.checker.sequents import Block
from workbench.checker.sorts import sort_of
from workbench.checker.statements import exists, forall
from workbench.checker.steps import Step
from workbench.checker.terms import OO, REALS, Call, Term, Var, app, fresh, is_op, substitute, term_of
from workbench.prover.citing import Citation, chained, cite, function
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import prove
from workbench.prover.wording import plural
from workbench.reading.errors import InputError

from ..classes.families import indexed
from ..classes.subjects import given_points
from .patterns import label
from .reductions import comparison
from .tabulation import is_listable, listed

_MOST_SIGNS, _MOST_SUPREMA = 24, 8  # points
_SOON_SUMMED = 1 << 26  # pairs of a concept and a choice of signs


def _by_massart(goal: Goal, count: int) -> Findings:
    citation = Citation("massart", H=goal.call.args[0], x=goal.call.args[1], m=count)
    yield (yield from citation.pursued(goal, claim=app(">=", goal.term, 0))).explained(
        "a single concept gives 0"
    )
    yield (yield from citation.pursued(goal, claim=citation.instance.parts[-1])).explained(
        "by Massart's lemma"
    )


def of_table(goal: Goal) -> Findings:
    found = yield from listed(goal)
    from .procedures.tables import mean_correlation

    count, size = (
        len(items(goal.call.args[1]) if goal.call.args[1:] else found.table.points),
        len(found.table),
    )
    if not count:
        raise InputError("rademacher needs at least one point", goal.call.place)
    if found.sets and goal.call.args[1:] and size << count > _SOON_SUMMED:
        yield from _by_massart(goal, size)
    if count > _MOST_SIGNS:
        yield f"{count} points are past the limit of {_MOST_SIGNS} for going through all signs"
        return
    mean = mean_correlation(found.table, goal.call)
    why = f"under each of the {1 << count:,} choices of signs, take the best of {plural(size, 'trace')}"
    yield found.step("==", mean).explained(f"{why}; the best sums add up to {mean * count * (1 << count)}")


def _supremum(concept: Block, objective: Term) -> Term:
    """By a solver; `oo` if there is no bound."""
    m = Var(fresh("m", concept.names))
    t = Var(fresh("t", concept.names))
    bound = forall(concept.variables, map(truly, concept.conditions), app("<=", objective, m))
    reached = exists(concept.variables, map(truly, concept.conditions), app("==", objective, m))
    near = exists(concept.variables, map(truly, concept.conditions), app(">", objective, t))
    for tight in (reached, forall([(t.name, REALS)], [app("<", t, m)], near)):
        if model := smt.model([(m.name, REALS)], [bound, tight]):
            return normal(literal(value(model[m.name])))
    return OO


def _worked_out(goal: Goal, step: Step) -> Step:
    total = comparison(step).args[1]
    if (mean := normal(literal(value(total)))) == total:
        return step
    return chained(goal.equals(mean), step, prove(app("==", total, mean)).as_routine())


def _on_ball(goal: Goal, concept: Block, values: Sequence[Term]) -> Step:
    """Linear functions whose weights lie in a Euclidean ball."""
    require(len(concept.conditions) == 1 and is_op(concept.conditions[0], "<="), "it is no ball")
    norm, bound = concept.conditions[0].children
    square, weights = folded(bound**2 if is_op(norm, "sqrt") else bound), list(map(Var, concept.names))
    units = [{name: term_of(int(name == one)) for name in concept.names} for one in concept.names]
    features = [[folded(substitute(y, unit)) for unit in units] for y in values]
    w, f = (function(concept.names, app(kind, *weights)) for kind in ("list", "tuple"))
    subject, points = goal.call.args
    step = cite("euclidean_ball", F=subject, x=points, d=len(units), u=features, square=square, w=w, f=f)
    why = "under each choice of signs, the best weights point along the signed sum of the points"
    return _worked_out(goal, step).explained(
        f"{why}, and give its length times {normal(app('sqrt', square))}"
    )


def _summed(goal: Goal, suprema: list[Term]) -> Step:
    subject, points = goal.call.args
    if OO in suprema:
        step = cite("unbounded_correlation", F=subject, x=points, k=suprema.index(OO))
        return step.explained("under some choice of signs, the sum has no upper bound")
    step = _worked_out(goal, cite("best_correlations", F=subject, x=points, m=suprema))
    count = len(items(points))
    rows = [["".join("-+"[k >> i & 1] for i in range(count)), best] for k, best in enumerate(suprema)]
    why = f"it is the mean of these {len(suprema)} suprema of the signed sum, over {count}"
    return step.explained(why, table={"columns": ["signs", "supremum"], "rows": rows})


def by_suprema(goal: Goal) -> Findings:
    subject, *more = goal.call.args
    require(more and not goal.term.free and sort_of(subject) == "valued", "it is no formula at listed points")
    require(not is_listable(Call("restrict", goal.call.args)), "a table is gone through")
    formula, points = indexed(subject), given_points(subject, more[0])
    if len(points) > _MOST_SUPREMA:
        yield f"{len(points)} points are past the limit of {_MOST_SUPREMA} for a supremum under all signs"
        return
    values = [label(formula, formula.concept.value, app("tuple", *x)) for x in points]
    sums = [
        app("+", *(y if k >> i & 1 else -y for i, y in enumerate(values))) for k in range(1 << len(points))
    ]
    with contextlib.suppress(Rejected):
        yield _on_ball(goal, formula.concept, values)
    yield _summed(goal, [_supremum(formula.concept, each) for each in sums])
