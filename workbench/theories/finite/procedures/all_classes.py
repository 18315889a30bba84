"""Rules for `forall` and `exists` over `classes(k)`."""

from collections.abc import Iterator

from workbench.checker.errors import require
from workbench.checker.obligations import Need, Search, Unsatisfiable
from workbench.checker.registry import procedure
from workbench.checker.statements import negation
from workbench.checker.terms import Term, is_op

from ...classes.procedures.counting import SAUER_SHELAH

LOGIC = "QF_FD"


@procedure
def class_example(claim: Term, concepts: list[list[int]]) -> Iterator[Need]:
    """`exists`, or `not forall`, by a class for each variable. A concept is the bit mask of its points."""
    from .statements import over_classes  # every question loads the rules, but few need NumPy

    is_denied = is_op(claim, "not")
    statement = over_classes(negation(claim) if is_denied else claim)
    require(statement.is_universal == is_denied, "an example cannot show this")
    body = statement.instance(concepts)[1]
    yield negation(body) if is_denied else body


@procedure
def every_class(claim: Term, by_solver: bool, with_bounds: bool = False) -> Iterator[Need]:
    """`forall`, or `not exists`: the circuit for an exception is never on.

    Solvers count badly, so one may be told how the dimensions bound the size.
    """
    from .statements import encoded, over_classes

    is_denied = is_op(claim, "not")
    statement = over_classes(negation(claim) if is_denied else claim)
    require(statement.is_universal != is_denied, "the lack of an exception cannot show this")
    encoding = encoded(statement, max(size for _, size in statement.points))
    if by_solver:
        given = [encoding.within_bounds()] * with_bounds
        yield Unsatisfiable(
            encoding.circuit.script(encoding.circuit.all_of((encoding.exception, *given))), LOGIC
        )
        yield from [SAUER_SHELAH] * with_bounds
    else:
        from workbench.theories.finite.procedures.searches import enumeration

        yield Search(
            enumeration.is_never_on, (encoding.circuit, encoding.exception, tuple(encoding.symmetries()))
        )
