"""The methods: a value with its cases, an enclosure, or a point at which there is no value."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench import clock
from workbench.checker.answers import equation, for_all_values
from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds as is_true
from workbench.checker.rules.logic import instance_of, replaced_in
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import is_query, sort_of
from workbench.checker.statements import all_of, any_of, conjuncts, denied, exists, negation
from workbench.checker.steps import Step
from workbench.checker.terms import FALSE, TRUE, App, Binder, Term, Var, app, is_op
from workbench.prover.assembly import body_of, by_covering
from workbench.prover.curves.cases import cases, condition
from workbench.prover.curves.numeric import BITS, order
from workbench.prover.curves.parameter_cells import Sample
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import CLOSED
from workbench.prover.reals.counterexamples import small_points
from workbench.prover.reals.witnesses import listed, succeeds

from .cases import Split, borders_of, cells_of, number, point_of, samples
from .plans import Plan, by, lack_of_value, planned, shown, with_value

_MOST_TESTS = 7
_MOST_POINTS = 12


@dataclass(frozen=True)
class Leaf:
    """A case: its tests, the variables that those fix, and the plan for the query with their values."""

    tests: tuple[Term, ...]
    fixed: tuple[tuple[Term, Term], ...]
    plan: Plan

    def special(self, term: Term) -> Term:
        return specialised_by(term, self.fixed)


class Unsettled(Rejected):
    """No plan was found in this case."""

    def __init__(self, context: Sequent, cause: Rejected) -> None:
        super().__init__(str(cause))
        self.context = context


def specialised_by(term: Term, fixed: tuple[tuple[Term, Term], ...]) -> Term:
    return functools.reduce(lambda part, pair: replaced_in(part, *pair), fixed, term)


def fixed_in(context: Sequent) -> tuple[tuple[Term, Term], ...]:
    """Equations for variables: the tests that are such, and those that two weak tests add up to."""
    fixed: tuple[tuple[Term, Term], ...] = ()
    for test in conjuncts(*context.conditions):
        if isinstance(test, App) and test.op in ("==", "<=", ">=") and isinstance(test.args[0], Var):
            equation = app("==", *test.args)
            if all(number(equation, each) for each in samples(context, test.free, *borders_of(test))):
                variable, value = (specialised_by(side, fixed) for side in test.args)
                fixed += (
                    ((variable, value),) if isinstance(variable, Var) and variable.free - value.free else ()
                )
    return fixed


def leaves(context: Sequent, query: Term, tests: tuple[Term, ...] = ()) -> list[Leaf]:
    inside = context.assuming(*tests)
    fixed = fixed_in(inside)
    try:
        return [Leaf(tests, fixed, planned(inside, specialised_by(query, fixed)))]
    except Split as split:
        if len(tests) >= _MOST_TESTS or split.test in tests:
            raise Unsettled(
                inside, Rejected("there are too many cases; `assuming=` can leave some out")
            ) from None
        return [
            each
            for test in (split.test, denied(split.test))
            for each in leaves(context, query, (*tests, test))
        ]
    except Rejected as failure:
        raise Unsettled(inside, failure) from None


def _agrees(one: Term, other: Term, sample: Sample) -> bool:
    if one == other or sort_of(one) == "truth":
        return one == other
    first, second = number(one, sample), number(other, sample)
    return first.is_finite() and second.is_finite() and not order(first, second)


def _chain(found: Sequence[tuple[Sequence[Term], Term]]) -> Term:
    """One term for the leaves of a tree, each with the tests on the way to it."""
    (tests, value), *rest = found
    if not rest:
        return value
    test = tests[0]
    chosen, other = (
        _chain([(t[1:], v) for t, v in found if (t[0] == test) == side]) for side in (True, False)
    )
    if chosen == other:
        return chosen
    if sort_of(chosen) == "truth":
        halves = ((test, chosen), (denied(test), other))
        either = [
            part if TRUE in (chosen, other) and part != TRUE else all_of([when, part])
            for when, part in halves
        ]
        return any_of(each for each, (_, part) in zip(either, halves, strict=True) if part != FALSE)
    if is_op(other, "if") and other.children[1] == chosen:
        return app("if", any_of([test, other.children[0]]), chosen, other.children[2])
    if is_op(chosen, "if") and not is_op(other, "if"):
        return _chain([([denied(test)], other), ([test], chosen)])
    return app("if", test, chosen, other)


def _in_few_cases(context: Sequent, found: list[Leaf]) -> Iterator[Term]:
    """The value with as few cases as the samples allow, and then with those of the plans."""
    values = sorted(dict.fromkeys(leaf.plan.value for leaf in found), key=lambda value: not value.free)
    if len(values) > 1:
        with contextlib.suppress(Rejected), precision(BITS):
            cells = cells_of(context, frozenset(context.names))
            cells.add(*(border for leaf in found for test in leaf.tests for border in borders_of(test)))
            outcomes = []
            for sample in (each for each, _ in cells.explore(bool) if not each.extreme):
                own = next(leaf for leaf in found if number(all_of(leaf.tests), sample)).plan.value
                outcomes.append((sample, [value for value in values if _agrees(value, own, sample)]))
            tree = cases(cells, outcomes)
            forms = [_chain([(conjuncts(when), value) for when, value in tree])]
            if (
                len(used := list(dict.fromkeys(value for _, value in tree))) == 2
                and sort_of(used[0]) == "number"
            ):
                for first, second in (used, used[::-1]):
                    test = condition(cells, [(sample, first in fits) for sample, fits in outcomes])
                    forms.append(app("if", test, first, second))
            yield min(forms, key=lambda form: len(str(form)))
    yield _chain([(leaf.tests, leaf.plan.value) for leaf in found])


def _in_leaf(leaf: Leaf, query: Term, value: Term, context: Sequent) -> Step:
    step, special = leaf.plan.proof(), leaf.special(value)
    if sort_of(query) == "truth":
        facts = [
            body_of(step),
            *(
                []
                if special in (TRUE, FALSE)
                else [special if leaf.plan.value == TRUE else negation(special)]
            ),
        ]
        step = by("consequence", context.under(equation(leaf.special(query), special)), step, facts=facts)
    else:
        step = with_value(context, step, special)
    return (
        by("rewriting", context.under(equation(query, value)), step, equations=list(leaf.fixed))
        if leaf.fixed
        else step
    )


def _without_idle_parts(context: Sequent, condition: Term) -> Term:
    """Without those parts of an `and` or an `or` that matter at no sample."""
    if not is_op(condition, "and", "or"):
        return condition
    points, parts = samples(context, condition.free, *borders_of(condition)), list(condition.children)
    for part in parts[:]:
        rest = [other for other in parts if other != part]
        if all(number(condition.rebuilt(rest), each) == number(condition, each) for each in points):
            parts = rest
    return condition.rebuilt(parts)


def _reasons(context: Sequent, found: list[Leaf]) -> list[str]:
    """One sentence for all the cases that have the same reason."""
    whys = list(dict.fromkeys(leaf.plan.why for leaf in found))
    if len(whys) == 1:
        return whys
    marked = ([(leaf.tests, TRUE if leaf.plan.why == why else FALSE) for leaf in found] for why in whys)
    return [
        f"if {_without_idle_parts(context, _chain(tree))}, {why}"
        for tree, why in zip(marked, whys, strict=True)
    ]


def evaluated(context: Sequent, query: Term) -> Step:
    """`query == value` throughout the context."""
    found = leaves(context, query)
    if not context.variables:
        return found[0].plan.proof().explained(found[0].plan.why)
    reasons = _reasons(context, found)

    def proof(value: Term) -> Step:
        ways = [(all_of(leaf.tests), functools.partial(_in_leaf, leaf, query, value)) for leaf in found]
        return by_covering(context, equation(query, value), ways, shown).explained("; ".join(reasons))

    *shorter, plain = dict.fromkeys(_in_few_cases(context, found))
    for value in shorter:
        with contextlib.suppress(Rejected):
            return proof(value)
    return proof(plain)


def _points(context: Sequent, suspect: Sequent) -> Iterator[dict[str, Term]]:
    statement = Binder("forall", context.variables, context.conditions, TRUE)
    with contextlib.suppress(Rejected):
        found = samples(suspect, frozenset(suspect.names))
        yield from (
            dict.fromkeys(context.names, app("+")) | point_of(each)
            for each in found[:_MOST_POINTS]
            if not each.extreme
        )
    yield from (point for _, point in zip(range(_MOST_POINTS), small_points(statement), strict=False))


def without_value(context: Sequent, query: Term, suspect: Sequent) -> Step | None:
    """That the query is undefined somewhere in the context. The `suspect` case is tried first."""
    claim = exists(context.variables, context.conditions, app("undefined", query))
    if not isinstance(claim, Binder):
        return lack.proof().explained(lack.why) if (lack := lack_of_value(CLOSED, query)) else None
    for point in _points(context, suspect):
        values = [point[name] for name in context.names]
        allowed, body = instance_of(claim, values)
        if succeeds(is_true, allowed) and (lack := lack_of_value(CLOSED, body.children[0])):
            point = dict(zip(context.names, values, strict=True))
            why = f"at {listed(point)}, {lack.why}; `assuming=` can leave such values out"
            return by("example", claim, lack.proof(), values=values).explained(why, undefined_at=point)
    return None


def context_of(goal: Goal) -> Sequent:
    claim = Sequent.of(goal.equals(goal.term))
    return Sequent(claim.variables, claim.conditions) if goal.term.free else CLOSED


def by_plan(goal: Goal) -> Findings:
    context = suspect = context_of(goal)
    note = "no closed form was found in time"
    try:
        with clock.attempt(clock.remaining() * 2 / 3):
            step = evaluated(context, goal.term)
            note = ""
    except Rejected as failure:
        note = "a closed form was found, but it could not be proved"
        if isinstance(failure, Unsettled):
            suspect, note = failure.context, str(failure)
    if not note:
        yield step
    elif not is_query(goal.term):
        yield note
        if not context.variables and lack_of_value(context, goal.term):
            yield from goal.decide(for_all_values(goal.term))
    elif lack := without_value(context, goal.term, suspect):
        yield lack
    else:
        yield note
        if not goal.term.free:
            from .enclosures import enclosure

            with clock.attempt(clock.remaining() * 0.9):
                bounds = enclosure(goal.term)
                note = ""
            yield from () if note else bounds
