"""Statements about all the classes on k points: the smallest counterexample, or a proof for that k."""

import contextlib
import itertools
from collections.abc import Generator, Iterable

import numpy as np

from workbench import clock
from workbench.checker.errors import Rejected, TooLarge, Undecided
from workbench.checker.sorts import is_query
from workbench.checker.statements import forall, negation
from workbench.checker.steps import Step, derive
from workbench.checker.terms import FALSE, TRUE, Binder, Call, Term, Var, app, is_op, substitute, subterms
from workbench.prover.citing import Citation
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import known_values
from workbench.reading.errors import InputError

from .procedures.all_classes import OverClasses, over_classes
from .procedures.circuits import AT_ONCE, LOGIC, MAX_INPUTS, Wire, at_least, is_never_on, truth_tables
from .procedures.statements import Encoding, encoded
from .tabulation import count_in

Concepts = list[list[int]]  # for each class, the bit masks of its concepts
_SOLVER_SECONDS = 3.0
_MOST_ENUMERATED_GATES = 100_000
_GATES_PER_ATTEMPT = 10_000  # the longer an enumeration would take, the longer the solver may try
_SHRINKING_SECONDS = 8.0
_MOST_SHRINKING_POINTS = 7


def _concepts(encoding: Encoding, inputs: Iterable[int]) -> Concepts:
    """The classes in which just these inputs, counted from 0, are on."""
    ends, chosen = itertools.pairwise([0, *itertools.accumulate(encoding.widths)]), sorted(inputs)
    return [[index - start for index in chosen if start <= index < stop] for start, stop in ends]


def _asked(encoding: Encoding, query: str, name: str) -> Call | None:
    call = Call(query, (Var(name),))
    return call if call in subterms(encoding.statement.body) else None


def _few_concepts(encoding: Encoding, most: int) -> Wire:
    """At most so many concepts in all. Solvers count badly, so this one is told what a dimension takes."""
    circuit = encoding.circuit
    wires = [at_least(circuit.count(range(2, 2 * circuit.inputs + 1, 2), most + 1), most + 1) ^ 1]
    for name, query in itertools.product(encoding.classes, ("vc", "ldim")):
        dimensions = encoding.outcomes(call) if (call := _asked(encoding, query, name)) else {}
        wires += [
            wire ^ 1 for dimension, wire in dimensions.items() if int(dimension or 0) >= most.bit_length()
        ]
    return circuit.all_of(wires)


def _size_bounds(encoding: Encoding) -> list[Term]:
    """What ties a size to a dimension. Where enumeration can stand in for the solver, no theorem is cited."""
    facts = []
    is_large = encoding.circuit.inputs > MAX_INPUTS and not encoding.labels
    for name, points in encoding.statement.points if is_large else ():
        if size := _asked(encoding, "size", name):
            vc, ldim = (_asked(encoding, query, name) for query in ("vc", "ldim"))
            bounds = [app("<=", app("^", 2, dimension), size) for dimension in (vc, ldim) if dimension]
            bounds += [app("<=", size, app("sauer", points, vc))] if vc else []
            facts += [forall([(name, app("classes", points))], (), bound) for bound in bounds]
    return facts


def _by_solver(encoding: Encoding, most: int | None = None) -> Concepts | None:
    from workbench.backends import smt

    circuit, wires = encoding.circuit, [encoding.exception]
    wires += map(encoding.told, _size_bounds(encoding))
    wires += [] if most is None else [_few_concepts(encoding, most)]
    if (found := smt.Propositions(circuit.script(wires), LOGIC).model()) is None:
        return None
    return _concepts(encoding, (index for index in range(circuit.inputs) if f"b{index + 1}" in found))


def _by_enumeration(encoding: Encoding) -> Concepts | None:
    """An exception with as few concepts as possible."""
    circuit, best = encoding.circuit, None
    if is_never_on(circuit, encoding.exception, encoding.symmetries()):
        return None
    for setting, table in truth_tables(circuit, encoding.exception, encoding.symmetries()):
        if best is not None and setting.bit_count() >= best.bit_count():
            break
        if table:
            bits = np.frombuffer(table.to_bytes(1 << AT_ONCE, "little"), np.uint8)
            found = np.flatnonzero(np.unpackbits(bits, bitorder="little"))
            inner = int(found[np.bitwise_count(found).argmin()]) << max(0, circuit.inputs - AT_ONCE)
            best = inner | setting if best is None else min(best, inner | setting, key=int.bit_count)
    return _concepts(encoding, (index for index in range(circuit.inputs) if (best or 0) >> index & 1))


def _exception(encoding: Encoding, is_last: bool) -> tuple[Concepts | None, bool]:
    """An exception or None, and whether it is the solver that says so."""
    circuit = encoding.circuit
    is_enumerable = circuit.inputs <= MAX_INPUTS and len(circuit.gates) <= _MOST_ENUMERATED_GATES
    if not is_enumerable or circuit.inputs > AT_ONCE:
        if is_last and not is_enumerable:
            return _by_solver(encoding), True
        patience = 1 + len(circuit.gates) // _GATES_PER_ATTEMPT * is_last
        with clock.attempt(min(_SOLVER_SECONDS, clock.remaining() / 8) * min(patience, 4)):
            return _by_solver(encoding), True
        if not is_last:
            return None, True
    return _by_enumeration(encoding), False


def _shrunk(statement: OverClasses, found: Concepts, active: int, points: int) -> tuple[Concepts, bool]:
    """An exception with fewer concepts, and whether none has fewer still. Low limits are the easiest."""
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


def exception_among(statement: Term) -> dict[str, Term] | None:
    """Tables at which a statement about `classes(k)` fails, if some are found soon."""
    classes = over_classes(statement)
    found, _ = _exception(encoded(classes, max(size for _, size in classes.points)), is_last=False)
    return None if found is None else classes.instance(found)[0]


def _values(goal: Goal, statement: OverClasses, tables: dict[str, Term]) -> str:
    """What is known of each query at the example."""
    queries = (node for node in subterms(statement.body) if is_query(node) and node.free <= tables.keys())
    parts = {query: goal.about(substitute(query, tables)) for query in queries}
    return known_values(parts)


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
        [name, *(mask // base**point % base if point < size else None for point in range(width))]
        for (name, size), masks in zip(statement.points, found, strict=True)
        for base in [dict(statement.labels).get(name, 2)]
        for mask in masks
    ]
    why = f"it {'fails' if statement.is_universal else 'holds'} at {shown}"
    why += f", where {values}" if (values := _values(goal, statement, tables)) else ""
    why += "; no fewer concepts would do" if is_least else "; that is the smallest found"
    key = "counterexample" if statement.is_universal else "example"
    shows = {"table": {"columns": ["class", *range(width)], "rows": rows}, key: tables}
    return derive("holds_of_some_class", claim, step, concepts=found).explained(why, **shows)


def _proof(goal: Goal, encoding: Encoding, by_solver: bool) -> Step:
    statement = encoding.statement
    sizes = " and ".join(map(str, sorted({size for _, size in statement.points})))
    who = "Z3" if by_solver else "a search through all of them"
    what = "counterexample" if statement.is_universal else "example"
    facts = _size_bounds(encoding)
    cited = (Citation("size_on_few_points", k=over_classes(f).points[0][1]).step(claim=f) for f in facts)
    claim = goal.equals(TRUE if statement.is_universal else FALSE)
    step = derive(
        "holds_of_every_class", claim, *map(Step.as_routine, cited), by_solver=by_solver, facts=facts
    )
    return step.explained(
        f"among the nonempty classes on {sizes} points, {who} finds no {what}; "
        "that is all that is proved, and it says nothing of other numbers of points"
    )


def over_all_classes(goal: Goal) -> Findings:
    """Classes that use few of the points come first, since their circuits are small."""
    declared = goal.term.variables if isinstance(goal.term, Binder) else ()
    if app("classes") in subterms(goal.term):
        return
    sizes = [domain.children[0] for _, domain in declared if is_op(domain, "classes")]
    if not sizes or any(size.free for size in sizes):
        if any(is_op(node, "classes") for node in subterms(goal.term)):
            yield "beside classes(k), give each number a finite range: forall n in 0..5: forall H in ..."
        return
    for size in sizes:
        count_in(size, "the number of points")
    statement = over_classes(goal.term)
    points = max(size for _, size in statement.points)
    first = 2 if statement.labels else max(0, (AT_ONCE // len(statement.points)).bit_length() - 1)
    for active in range(min(first, points), points + 1):
        clock.report_progress(f"looking at the classes on {active} points")
        try:
            found, by_solver = _exception(encoded(statement, active), active == points)
        except TooLarge as error:
            yield f"the classes on {active} points are out of reach: {error}"
            return
        except (Rejected, InputError) as error:  # a point that is no point may stand behind a guard
            yield f"it cannot be asked of all classes at once: {error}"
            return
        if found is not None:
            is_least = active == points and not by_solver
            smallest = (found, True) if is_least else _shrunk(statement, found, active, points)
            yield (yield from _example(goal, statement, *smallest))
            return
        yield None
    yield _proof(goal, encoded(statement, points), by_solver)
