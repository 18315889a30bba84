"""The procedures for `forall` and `exists` over `classes(k)`. A concept is the bit mask of its points."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of
from workbench.checker.obligations import Need, Search, Unsatisfiable
from workbench.checker.registry import procedure
from workbench.checker.statements import forall, negation, quantified
from workbench.checker.terms import QUANTIFIERS, Binder, Call, Term, Text, app, is_op, substitute

from .circuits import LOGIC, OFF


class OverClasses(NamedTuple):
    """`forall` or `exists` over classes on so many points each. Other variables have moved into the body."""

    is_universal: bool
    points: tuple[tuple[str, int], ...]
    body: Term

    def instance(self, concepts: Sequence[Sequence[int]]) -> tuple[dict[str, Term], Term]:
        """The classes with these concepts, and the body for them."""
        tables: dict[str, Term] = {}
        for (name, size), masks in zip(self.points, concepts, strict=True):
            require(masks and not any(mask >> size for mask in masks), f"{name} is not in classes({size})")
            rows = ("".join(str(mask >> point & 1) for point in range(size)) for mask in masks)
            tables[name] = Call("table", tuple(map(Text, rows)))
        return tables, substitute(self.body, tables)


def is_over_classes(term: Binder) -> bool:
    return term.kind in QUANTIFIERS and any(is_op(domain, "classes") for _, domain in term.variables)


def over_classes(term: Term) -> OverClasses:
    if not (isinstance(term, Binder) and is_over_classes(term)):
        raise Rejected("no variable ranges over classes")
    others, inner = [each for each in term.variables if not is_op(each[1], "classes")], term.body
    if not others and isinstance(inner, Binder) and inner.kind == term.kind and is_over_classes(inner):
        require(set(inner.names).isdisjoint(term.names), "an inner variable has the name of a class")
        both = (term.variables + inner.variables, term.conditions + inner.conditions)
        return over_classes(Binder(term.kind, *both, inner.body))
    points = tuple((name, integer_of(*d.children)) for name, d in term.variables if is_op(d, "classes"))
    require(all(size >= 0 for _, size in points), "the number of points is negative")
    return OverClasses(term.kind == "forall", points, quantified(term.kind, others, term.conditions, inner))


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
    require(all(name in sizes for name, _ in facts), "a fact is about no class of the statement")
    yield from (forall([(name, app("classes", sizes[name]))], (), fact) for name, fact in facts)
    if by_solver:
        given = (encoding.outcomes(fact).get(False, OFF) ^ 1 for _, fact in facts)
        yield Unsatisfiable(encoding.circuit.script([encoding.exception, *given]), LOGIC)
    else:
        yield Search(is_never_on, (encoding.circuit, encoding.exception, encoding.symmetries()))
