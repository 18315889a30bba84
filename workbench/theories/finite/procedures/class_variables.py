"""`forall` and `exists` over `classes(k)`, taken apart. A concept is the bit mask of its points."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of
from workbench.checker.operators import QUANTIFIERS
from workbench.checker.statements import quantified
from workbench.checker.terms import Binder, Call, Term, Text, app, is_op, substitute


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
