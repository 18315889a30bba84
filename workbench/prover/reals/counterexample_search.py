"""Longer searches for a counterexample: descents, slices, boxes, and crossings of an equation."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import holds
from workbench.checker.rules.logic import instance_of
from workbench.checker.sequents import Sequent
from workbench.checker.statements import exists, negation
from workbench.checker.steps import Step, checked, derive
from workbench.checker.terms import REALS, App, Binder, Term, Var, app, substitute, term_of
from workbench.theories.analysis.procedures.covers import INFINITE

from ..instances import Instantiation
from .counterexamples import Fails, Values, admitted, refutation, small_points, suspects
from .covering import cover_of, enclosing_cell
from .witnesses import approximately, listed, succeeds

Decide = Callable[[Term], Step | None]
_FAR = 10**13
_MOST_TRIALS = 8
_EXTREMES = tuple(Fraction(10) ** power for power in (1, 2, 4, 9, 30, -2, -9))


def _sliced(statement: Binder, values: Values, name: str) -> Binder:
    """The statement in one variable, with the others at these values."""
    others = {other: value for other, value in values.items() if other != name}
    domain = substitute(dict(statement.variables)[name], others)
    *conditions, body = (substitute(part, others) for part in (*statement.conditions, statement.body))
    return Binder("forall", ((name, domain),), tuple(conditions), body)


def _in_cover(statement: Binder, cells: int) -> Iterator[Values]:
    try:
        cover_of(statement, cells, persist=True)
    except Fails as failure:
        yield failure.values
    except Rejected:
        return


def _candidates(statement: Binder, thorough: bool) -> Iterator[Values]:
    """Points at which the statement seems to fail."""
    yield from suspects(statement, 1000, 30, 12) if thorough else ()
    for values in itertools.islice(
        admitted(statement, 40), 6 if thorough and len(statement.names) > 1 else 1
    ):
        for name in statement.names:
            yield from (
                values | found
                for found in _in_cover(_sliced(statement, values, name), 1500 if len(values) == 1 else 400)
            )
    if thorough and len(statement.names) > 1:
        ends = [
            (name, end)
            for name, side in zip(statement.names, enclosing_cell(statement), strict=True)
            for end in side
        ]
        for far in (4, _FAR):
            walls = [
                app("<=", Var(n), far) if end == INFINITE[1] else app(">=", Var(n), -far)
                for n, end in ends
                if end in INFINITE
            ]
            yield from _in_cover(replace(statement, conditions=(*statement.conditions, *walls)), 1000)


def by_counterexample_search(statement: Binder, thorough: bool) -> Step | None:
    return next(
        filter(None, (refutation(statement, values) for values in _candidates(statement, thorough))), None
    )


def proved_by(decide: Decide, statement: Term) -> Step:
    if (step := decide(statement)) is None or step.claim != statement:
        raise Undecided(f"no proof was found that {str(statement)[:200]}")
    return step


def failing_at(statement: Binder, values: Values, decide: Decide) -> Step:
    """`not statement`, where it takes a proof that the body fails at these values."""
    values = {name: values[name] for name in statement.names}
    body = instance_of(statement, list(values.values()))[1]
    data, prove = {"values": list(values.values())}, functools.partial(proved_by, decide)
    step = checked("example", negation(statement), data, [prove(negation(body))], prove)
    return step.explained(f"it fails at {listed(values)}", counterexample=values)


def by_trial(statement: Binder, decide: Decide) -> Step | None:
    """Refute a statement with an inner quantifier at small values, or at very large or small ones."""
    extremes = (dict.fromkeys(statement.names, term_of(size)) for size in _EXTREMES)
    for points in (small_points(statement), extremes):
        allowed = (p for p in points if succeeds(holds, instance_of(statement, list(p.values()))[0]))
        for values in itertools.islice(allowed, _MOST_TRIALS):
            with contextlib.suppress(Rejected):
                return failing_at(statement, values, decide)
    return None


def _solvable(
    equation: Term, gap: Term, values: Values, name: str, ends: tuple[Term, Term], decide: Decide
) -> Step:
    """`exists`, by a zero of the gap between the ends, with the other variables at their values."""
    others = {other: value for other, value in values.items() if other != name}
    f = Binder("->", ((name, REALS),), (), substitute(gap, others))
    theorem = Instantiation("intermediate_value", f=f, a=ends[0], b=ends[1], Q=equation)
    prove = functools.partial(proved_by, decide)
    at_a_zero = Sequent.of(theorem.instance.hypotheses[-1])
    point = list((values | {name: Var(at_a_zero.names[0])}).values())
    found = checked("example", at_a_zero.statement, {"values": point}, (), prove)
    return theorem.shown_by(prove, found.as_routine(), claim=equation)


def by_crossing(statement: Binder, decide: Decide) -> Step | None:
    """`not forall: f != g`, where the sides cross at a point that may have no closed form."""
    match statement.body:
        case App("!=", sides) | App("not", (App("==", sides),)):
            dual = exists(statement.variables, statement.conditions, negation(statement.body))
        case _:
            return None
    for values, name in itertools.product(itertools.islice(admitted(statement, 20), 2), statement.names):
        lines = (_sliced(replace(statement, body=app(op, *sides)), values, name) for op in "<>")
        found = [point for line in lines for point in _in_cover(line, 300)]
        with contextlib.suppress(Rejected, ValueError):
            low, high = sorted((point[name] for point in found), key=approximately)
            step = _solvable(dual, sides[0] - sides[1], values, name, (low, high), decide)
            step = step.explained(
                f"the sides are continuous, and cross between {name} = {low} and {name} = {high}"
            )
            return derive("duality", negation(statement), step)
    return None
