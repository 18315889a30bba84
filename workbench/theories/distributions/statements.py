"""A majorant proves a statement about every distribution, and a few atoms refute it."""

import contextlib
import itertools
from collections.abc import Iterator

from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import folded, literal, value
from workbench.checker.sequents import Sequent, sequent_of
from workbench.checker.sorts import has_query
from workbench.checker.statements import conjuncts, forall, negation
from workbench.checker.steps import Step, derive
from workbench.checker.terms import (
    ONE,
    OO,
    REALS,
    TRUE,
    ZERO,
    Binder,
    Call,
    Term,
    Var,
    app,
    applied,
    fresh,
    substitute,
    term_of,
)
from workbench.prover.citing import by_definition
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import Effort, by, decide, prove
from workbench.prover.reals.counterexamples import Values, falsehood
from workbench.prover.reals.witnesses import listed
from workbench.prover.sequences.counterexamples import failing_point, failing_within, sequence_of
from workbench.prover.sequences.deduction import Deduction

from .moments import Distribution, supply

Atoms = list[tuple[Term, Term]]  # each with its probability


def _means(law: Distribution, atoms: Atoms) -> Values:
    means: Values = {}
    for mean, function in law.functions.items():
        means[str(mean)] = app("+", *(p * substitute(applied(function, x), means) for x, p in atoms))
    return means


def _on_atoms(sequent: Sequent, law: Distribution, count: int, at_ends: bool) -> tuple[Sequent, Atoms]:
    """The statement for the distributions with so many atoms, as one about numbers."""
    points, chances = (
        [Var(fresh(f"{stem}{k}", sequent.names)) for k in range(count)] for stem in ("atom", "mass")
    )
    ends = [end for end in (law.low, law.high) if at_ends and end not in (OO, -OO)]
    points = points[len(ends) :]
    atoms: Atoms = list(zip((*ends, *points), (*chances[1:], 1 - app("+", *chances[1:])), strict=True))
    means = _means(law, atoms)
    stated: list[Term] = []
    for condition in sequent.conditions:
        if not has_query(condition):
            stated.append(substitute(condition, means))
        elif isinstance(condition, Call) and condition.name == "distributed":
            stated += (part for x, p in atoms for part in (*law.holds(x), app("<", 0, p), app("<=", p, 1)))
            stated += map(defined, means.values())
    kept = (pair for pair in sequent.variables if pair[0] not in means and Var(pair[0]) != law.variable)
    variables = (*kept, *((each.name, REALS) for each in (*chances[1:], *points)))
    return Sequent(variables, tuple(conjuncts(*stated)), substitute(sequent.body, means)), atoms


def _refutation(statement: Term, sequent: Sequent, law: Distribution, atoms: Atoms, found: Values) -> Step:
    masses: dict[Term, Term] = {}
    for x, p in atoms:
        x = literal(value(substitute(x, found)))
        masses[x] = literal(value(masses.get(x, ZERO) + substitute(p, found)))
    entries = {0: term_of(len(masses))}
    for position, (x, p) in enumerate(masses.items(), 1):
        entries |= {position: x, -position: p}
    means = {
        name: folded(substitute(mean, found)) for name, mean in _means(law, list(masses.items())).items()
    }
    numbers = {name: found[name] for name in sequent.names if name in found}

    def show(need: Term) -> Step:
        if isinstance(need, Call):
            return by_definition(need, need.name, lambda meaning: by("example", meaning, values=[entries[0]]))
        if not has_query(need):
            return prove(need)
        return derive("consequence", need, *map(show, conjuncts(need)), facts=conjuncts(need))

    step = failing_within(statement, numbers | means | {str(law.variable): sequence_of(entries)}, show)
    chances = " and ".join(
        f"{x} with probability {p}" if p != ONE else f"always {x}" for x, p in masses.items()
    )
    where = ", ".join(filter(None, (listed(numbers), f"{law.variable} is {chances}")))
    failure = falsehood(substitute(sequent.body, numbers | means), substitute(sequent.body, law.labels))
    table = app("list", *(app("tuple", *pair) for pair in masses.items()))
    return step.explained(f"where {where}, {failure}", counterexample=numbers | {str(law.variable): table})


def _attempts(statement: Term) -> Iterator[Step | None]:
    sequent = sequent_of(statement)
    law = Distribution.of(sequent)

    def refuted(effort: Effort, *counts: int) -> Iterator[Step | None]:
        for count, at_ends in itertools.product(counts, (True, False)):
            if at_ends and (count < 2 or (law.low, law.high) == (-OO, OO)):
                continue
            with contextlib.suppress(Rejected):
                finite, atoms = _on_atoms(sequent, law, count, at_ends)
                found = failing_point(finite, decide, effort)
                yield None if found is None else _refutation(statement, sequent, law, atoms, found)

    yield from refuted(Effort.QUICK, 1, 2)
    with contextlib.suppress(Rejected):
        yield Deduction(decide, supply, frozenset(map(str, law.functions)), effort=Effort.THOROUGH).show(
            statement
        )
    yield from refuted(Effort.THOROUGH, 2, 3, 1, 4)


def by_atoms_or_majorants(goal: Goal) -> Findings:
    statement = goal.term
    if not isinstance(statement, Binder):
        return
    # Where the statement has no value, there is nothing more to look for.
    needed = defined(statement)
    if needed != TRUE and (step := (yield from goal.decide(needed))) and step.claim != needed:
        return
    if statement.kind == "forall":
        yield from _attempts(statement)
    elif statement.kind == "exists":
        dual = forall(statement.variables, statement.conditions, negation(statement.body))
        step = next(filter(None, _attempts(dual)), None)
        if step and step.claim == dual:
            yield derive("duality", negation(statement), step)
        elif step:
            example = derive("example", statement, *step.premises, **step.data)
            yield example.explained(step.why.partition(", not")[0], example=step.shows["counterexample"])
    yield "neither a majorant nor a counterexample with a few atoms was found"
