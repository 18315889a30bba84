"""The procedures for `forall` and `exists` over classes: examples, and circuits for `classes(k)`."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of
from workbench.checker.operators import QUANTIFIERS
from workbench.checker.registry import Need, Search, Unsatisfiable, procedure
from workbench.checker.sequents import is_finite
from workbench.checker.sorts import sort_of
from workbench.checker.statements import all_of, denied, forall, implication, negation, quantified
from workbench.checker.terms import Binder, Call, Family, Term, Text, app, is_op, substitute, subterms

from ...laws.procedures.unknowns import CLASSES, prenex


class OverClasses(NamedTuple):
    """`forall` or `exists` over classes on so many points each. Other variables have moved into the body."""

    is_universal: bool
    points: tuple[tuple[str, int], ...]
    body: Term
    labels: tuple[tuple[str, int], ...] = ()  # of the classes of functions, whose concepts are in that base

    def instance(self, concepts: Sequence[Sequence[int]]) -> tuple[dict[str, Term], Term]:
        """The classes with these concepts, and the body for them. A dual can see the order of the rows."""
        tables: dict[str, Term] = {}
        for (name, size), masks in zip(self.points, concepts, strict=True):
            base = (labels := dict(self.labels)).get(name, 2)
            require(masks and not any(mask // base**size for mask in masks), f"{name} has other concepts")
            rows = ([mask // base**point % base for point in range(size)] for mask in sorted({*masks}))
            words = (app("list", *row) if name in labels else Text("".join(map(str, row))) for row in rows)
            tables[name] = Call("table", tuple(words))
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
    given = {name: list(map(integer_of, d.children)) for name, d in term.variables if is_op(d, "classes")}
    require(all(k >= 0 and min(m, default=1) > 0 for k, *m in given.values()), "there is no such class")
    points, labels = (tuple((n, each[i]) for n, each in given.items() if each[i:]) for i in (0, 1))
    body = quantified(term.kind, others, term.conditions, inner)
    return OverClasses(term.kind == "forall", points, body, labels)


@procedure
def holds_of_some_class(claim: Term, concepts: list[list[int]]) -> Iterator[Need]:
    """`exists`, or `not forall`, by a class for each variable. A concept is the bit mask of its points."""
    statement = over_classes(negation(claim) if is_op(claim, "not") else claim)
    require(statement.is_universal == is_op(claim, "not"), "an example cannot show this")
    body = statement.instance(concepts)[1]
    yield negation(body) if statement.is_universal else body


@procedure
def holds_of_every_class(claim: Term, by_solver: bool, facts: list[Term]) -> Iterator[Need]:
    """`forall`, or `not exists`: the circuit for an exception is never on. A solver may be told `facts`."""
    from .circuits import LOGIC, is_never_on
    from .statements import encoded

    statement = over_classes(negation(claim) if is_op(claim, "not") else claim)
    require(statement.is_universal != is_op(claim, "not"), "the lack of an exception cannot show this")
    encoding = encoded(statement, max(size for _, size in statement.points))
    yield from facts
    if by_solver:
        yield Unsatisfiable(encoding.circuit.script([encoding.exception, *map(encoding.told, facts)]), LOGIC)
    else:
        yield Search(is_never_on, (encoding.circuit, encoding.exception, encoding.symmetries()))


def _space(subject: Term) -> Hashable:
    require(sort_of(subject) == "class" and not subject.free, "that is no class of sets")
    match subject:
        case Family():
            return tuple(over for _, over in subject.point)
        case Call("table", (Text(row), *_)):
            return len(row)
    raise Rejected("that is no table or formula")


def at_classes(statement: Term, classes: dict[str, Term]) -> Term:
    """What a universal statement says of tables of one width, or of formulas with the same points."""
    sequent = prenex(statement)
    require(len({*map(_space, classes.values())}) == 1, "they do not share their points")
    require(all((name, CLASSES) in sequent.variables for name in classes), "they do not fit")
    others = (each for each in sequent.variables if each[0] not in classes)
    body = implication(all_of(filterfalse(is_finite, sequent.conditions)), sequent.body)
    rest = forall(others, filter(is_finite, sequent.conditions), body)
    require(CLASSES not in subterms(rest), "another class would have to share their points")
    return substitute(rest, classes)


@procedure
def holds_of_these_classes(claim: Term, classes: dict[str, Term]) -> Iterator[Need]:
    """`not forall`, or `exists`, by a class for each variable."""
    yield from (*map(defined, classes.values()), negation(at_classes(denied(claim), classes)))
