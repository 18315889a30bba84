"""Proofs that replace parts of a statement by equal or equivalent ones."""

from collections.abc import Iterable, Iterator, Sequence

from workbench.checker.definedness import defined
from workbench.checker.operators import CONNECTIVES
from workbench.checker.rules.logic import replaced_in
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step, checked
from workbench.checker.terms import FALSE, TRUE, Term, Var, is_op
from workbench.prover.citing import by_instance
from workbench.prover.instances import Prover
from workbench.prover.proving import by, prove


def sides_of(equation: Step) -> tuple[Term, Term]:
    old, new = Sequent.of(equation.claim).body.children
    return old, new


def after(term: Term, equations: Iterable[Step]) -> Term:
    for equation in equations:
        term = replaced_in(term, *sides_of(equation))
    return term


def plainly(statement: Term) -> Step:
    """Like `prove`, but `A iff A` takes no search through the cases of A."""
    body = Sequent.of(statement).body
    if not (is_op(body, "iff") and body.children[0] == body.children[1] and body != statement):
        return prove(statement)
    return checked("parts", statement, {}, (), lambda part: by("consequence", part, facts=[]))


def rewritten(statement: Term, equations: Sequence[Step], prover: Prover = plainly) -> Step:
    """The statement, from what the prover makes of it once each left side has given way to its right."""
    if not equations:
        return prover(statement)
    return checked("rewriting", statement, {"equations": list(map(sides_of, equations))}, equations, prover)


def proved_alone(statement: Term) -> Step:
    """Proved without the conditions on variables that its conclusion does not mention."""
    sequent = Sequent.of(statement)
    variables = tuple(declared for declared in sequent.variables if declared[0] in sequent.body.free)
    if len(variables) in (0, len(sequent.variables)):
        return prove(statement)
    conditions = tuple(part for part in sequent.conditions if part.free <= sequent.body.free)
    general = Sequent(variables, conditions, sequent.body)
    return by_instance(statement, prove(general.statement), list(map(Var, general.names)))


def atomic_parts(formula: Term) -> Iterator[Term]:
    """What the connectives join. A part stays together with the guard that gives it a value."""
    if is_op(formula, "not") or (is_op(formula, "and", "or") and defined(formula) == TRUE):
        for part in formula.children:
            yield from atomic_parts(part)
    elif formula not in (TRUE, FALSE):
        yield formula


def leaves_of(formula: Term) -> Iterator[Term]:
    """What the connectives and `if` join, whatever guards it."""
    if is_op(formula, *CONNECTIVES, "if"):
        for part in formula.children:
            yield from leaves_of(part)
    else:
        yield formula
