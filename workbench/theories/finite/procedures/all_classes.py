"""The procedures for `forall` and `exists` over `classes(k)`. What needs NumPy is imported late."""

from collections.abc import Iterator

from workbench.checker.errors import require
from workbench.checker.registry import Need, Search, Unsatisfiable, procedure
from workbench.checker.statements import forall, negation
from workbench.checker.terms import Term, app, is_op

from .circuits import LOGIC, OFF
from .class_variables import over_classes


@procedure
def holds_of_some_class(claim: Term, concepts: list[list[int]]) -> Iterator[Need]:
    """`exists`, or `not forall`, by a class for each variable."""
    statement = over_classes(negation(claim) if is_op(claim, "not") else claim)
    require(statement.is_universal == is_op(claim, "not"), "an example cannot show this")
    body = statement.instance(concepts)[1]
    yield negation(body) if statement.is_universal else body


@procedure
def holds_of_every_class(claim: Term, by_solver: bool, facts: list[tuple[str, Term]]) -> Iterator[Need]:
    """`forall`, or `not exists`: the circuit for an exception is never on.

    Solvers count badly, so they may be told `facts`, each of which holds for every value of one variable.
    """
    from .searches.enumeration import is_never_on
    from .statements import encoded

    statement = over_classes(negation(claim) if is_op(claim, "not") else claim)
    require(statement.is_universal != is_op(claim, "not"), "the lack of an exception cannot show this")
    encoding, sizes = encoded(statement, max(size for _, size in statement.points)), dict(statement.points)
    require(
        all(name in sizes and not statement.labels for name, _ in facts),
        "a fact is about no class of the statement",
    )
    yield from (forall([(name, app("classes", sizes[name]))], (), fact) for name, fact in facts)
    if by_solver:
        given = (encoding.outcomes(fact).get(False, OFF) ^ 1 for _, fact in facts)
        yield Unsatisfiable(encoding.circuit.script([encoding.exception, *given]), LOGIC)
    else:
        yield Search(is_never_on, (encoding.circuit, encoding.exception, encoding.symmetries()))
