"""Rules for `forall` and `exists` over `classes(k)`."""

from collections.abc import Iterator

from ...language.terms import Term, is_op, negation
from ..errors import require
from ..obligations import Need, Search, Unsatisfiable
from ..registry import rule

LOGIC = "QF_FD"


@rule
def class_example(claim: Term, concepts: list[list[int]]) -> Iterator[Need]:
    """`exists`, or `not forall`, by a class for each variable. A concept is the bit mask of its points."""
    from ..finite.statements import over_classes  # every question loads the rules, but few need NumPy

    is_denied = is_op(claim, "not")
    statement = over_classes(negation(claim) if is_denied else claim)
    require(statement.is_universal == is_denied, "an example cannot show this")
    body = statement.instance(concepts)[1]
    yield negation(body) if is_denied else body


@rule
def every_class(claim: Term, by_solver: bool) -> Iterator[Need]:
    """`forall`, or `not exists`: the circuit for an exception is never on."""
    from ..finite.statements import encoded, over_classes

    is_denied = is_op(claim, "not")
    statement = over_classes(negation(claim) if is_denied else claim)
    require(statement.is_universal != is_denied, "the lack of an exception cannot show this")
    encoding = encoded(statement, max(size for _, size in statement.points))
    if by_solver:
        yield Unsatisfiable(encoding.circuit.script(encoding.exception), LOGIC)
    else:
        yield Search(
            "enumeration.is_never_on", (encoding.circuit, encoding.exception, tuple(encoding.symmetries()))
        )
