"""Statements about all the classes on k points: the smallest counterexample, or a proof for that k."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Generator
from typing import TYPE_CHECKING

from workbench.checker import clock
from workbench.checker.errors import Rejected, TooLarge, Undecided
from workbench.checker.sorts import is_query
from workbench.checker.statements import negation
from workbench.checker.steps import Step, derive
from workbench.checker.terms import FALSE, TRUE, Binder, Call, Term, Var, is_op, substitute, subterms
from workbench.prover.goals import Findings, Goal

from .procedures.all_classes import LOGIC
from .tabulation import count_in

if TYPE_CHECKING:
    from .procedures.circuits import Wire
    from .procedures.statements import Encoding, OverClasses

Concepts = list[list[int]]  # for each class, the bit masks of its concepts
_SOLVER_SECONDS = 3.0
_SHRINKING_SECONDS = 8.0
_MOST_SHRINKING_POINTS = 7


def _few_concepts(encoding: Encoding, most: int) -> Wire:
    """At most so many concepts in all. Solvers count badly, so this one is told what a dimension takes."""
    from .procedures.circuits import at_least

    circuit = encoding.circuit
    wires = [at_least(circuit.count(range(2, 2 * circuit.inputs + 1, 2), most + 1), most + 1) ^ 1]
    for name, query in itertools.product(encoding.classes, ("vc", "ldim")):
        dimensions = encoding.known.get(Call(query, (Var(name),)), {})
        wires += [wire ^ 1 for dimension, wire in dimensions.items() if dimension >= most.bit_length()]
    return circuit.all_of(wires)


def _needs_bounds(encoding: Encoding) -> bool:
    """Where enumeration can stand in for the solver, a proof need cite no theorem."""
    from .procedures.circuits import ON
    from .procedures.searches.enumeration import MAX_INPUTS

    return encoding.circuit.inputs > MAX_INPUTS and encoding.within_bounds() != ON


def _by_solver(encoding: Encoding, most: int | None = None) -> Concepts | None:
    from workbench.backends import smt

    circuit, wires = encoding.circuit, [encoding.exception]
    wires += [encoding.within_bounds()] if _needs_bounds(encoding) else []
    wire = circuit.all_of(wires if most is None else [*wires, _few_concepts(encoding, most)])
    if (found := smt.true_constants(circuit.script(wire), LOGIC)) is None:
        return None
    return encoding.concepts(index for index in range(circuit.inputs) if f"b{index + 1}" in found)


def _exception(encoding: Encoding, is_last: bool) -> tuple[Concepts | None, bool]:
    """An exception or None, and whether it is the solver that says so."""
    from .procedures.searches import enumeration

    circuit = encoding.circuit
    is_enumerable = circuit.inputs <= enumeration.MAX_INPUTS and len(circuit.gates) <= enumeration.MAX_GATES
    if not is_enumerable or circuit.inputs > enumeration.AT_ONCE:
        if is_last and not is_enumerable:
            return _by_solver(encoding), True
        with clock.attempt(min(_SOLVER_SECONDS, clock.remaining() / 8)):
            return _by_solver(encoding), True
        if not is_last:
            return None, True
    found = enumeration.smallest_setting(circuit, encoding.exception, tuple(encoding.symmetries()))
    return None if found is None else encoding.concepts(found), False


def _shrunk(statement: OverClasses, found: Concepts, active: int, points: int) -> tuple[Concepts, bool]:
    """An exception with fewer concepts, and whether none has fewer still. Low limits are the easiest."""
    from .procedures.statements import encoded

    with contextlib.suppress(Undecided), clock.attempt(min(_SHRINKING_SECONDS, clock.remaining() / 3)):
        for size in sorted({active, min(points, max(active, _MOST_SHRINKING_POINTS))}):
            too_few = len(found) - 1
            while too_few + 1 < (count := sum(map(len, found))):
                most = min(max(1, 2 * too_few), count - 1)
                if smaller := _by_solver(encoded(statement, size), most):
                    found = smaller
                else:
                    too_few = most
        return found, size == points or too_few < len(found)
    return found, False


def _values(goal: Goal, statement: OverClasses, tables: dict[str, Term]) -> str:
    """What is known of each query at the example."""
    queries = (node for node in subterms(statement.body) if is_query(node) and node.free <= tables.keys())
    parts = {query: goal.about(substitute(query, tables)) for query in queries}
    return ", ".join(
        f"{query} is {part.value}" if part.value is not None else f"{query} is in {part.lower}..{part.upper}"
        for query, part in parts.items()
        if part.facts
    )


def _example(
    goal: Goal, statement: OverClasses, found: Concepts, is_least: bool
) -> Generator[None, None, Step | str]:
    tables, body = statement.instance(found)
    shown = ", ".join(f"{name} = {table}" for name, table in tables.items())
    step = yield from goal.decide(body)
    if step is None or step.claim != (negation(body) if statement.is_universal else body):
        return f"the statement could not be settled at {shown}"
    claim = goal.equals(FALSE if statement.is_universal else TRUE)
    width = max(size for _, size in statement.points)
    rows = [
        [name, *(mask >> point & 1 if point < size else None for point in range(width))]
        for (name, size), masks in zip(statement.points, found, strict=True)
        for mask in masks
    ]
    why = f"it {'fails' if statement.is_universal else 'holds'} at {shown}"
    why += f", where {values}" if (values := _values(goal, statement, tables)) else ""
    why += "; no fewer concepts would do" if is_least else "; that is the smallest found"
    key = "counterexample" if statement.is_universal else "example"
    shows = {"table": {"columns": ["class", *range(width)], "rows": rows}, key: tables}
    return derive("class_example", claim, step.as_routine(), concepts=found).explained(why, **shows)


def _proof(goal: Goal, encoding: Encoding, by_solver: bool) -> Step:
    statement = encoding.statement
    sizes = " and ".join(map(str, sorted({size for _, size in statement.points})))
    who = "Z3" if by_solver else "a search through all of them"
    what = "counterexample" if statement.is_universal else "example"
    step = derive(
        "every_class",
        goal.equals(TRUE if statement.is_universal else FALSE),
        by_solver=by_solver,
        with_bounds=_needs_bounds(encoding),
    )
    return step.explained(
        f"among the nonempty classes on {sizes} points, {who} finds no {what}; "
        "that is all that is proved, and it says nothing of other numbers of points"
    )


def over_all_classes(goal: Goal) -> Findings:
    """Classes that use few of the points come first, since their circuits are small."""
    declared = goal.term.variables if isinstance(goal.term, Binder) else ()
    sizes = [domain.children[0] for _, domain in declared if is_op(domain, "classes")]
    if not sizes or any(size.free for size in sizes):
        if any(is_op(node, "classes") for node in subterms(goal.term)):
            yield "beside classes(k), give each number a finite range: forall n in 0..5: forall H in ..."
        return
    for size in sizes:
        count_in(size, "the number of points")
    from .procedures.searches.enumeration import AT_ONCE
    from .procedures.statements import encoded, over_classes

    statement = over_classes(goal.term)
    points = max(size for _, size in statement.points)
    first = max(0, (AT_ONCE // len(statement.points)).bit_length() - 1)
    for active in range(min(first, points), points + 1):
        clock.report_progress(f"looking at the classes on {active} points")
        try:
            found, by_solver = _exception(encoded(statement, active), active == points)
        except TooLarge as error:
            yield f"the classes on {active} points are out of reach: {error}"
            return
        except Rejected as error:
            yield f"it cannot be asked of all classes at once: {error}"
            return
        if found is not None:
            is_least = active == points and not by_solver
            smallest = (found, True) if is_least else _shrunk(statement, found, active, points)
            yield (yield from _example(goal, statement, *smallest))
            return
        yield None
    yield _proof(goal, encoded(statement, points), by_solver)
