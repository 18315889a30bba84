"""Count the parameters or the points of a formula, where they are too many to list."""

from collections.abc import Iterator

from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of
from workbench.checker.expansion import Expansion
from workbench.checker.registry import Need, procedure
from workbench.checker.sorts import sort_of
from workbench.checker.terms import App, Call, Term

from ...finite.procedures.domains import settings


@procedure
def counted_domains(claim: Term) -> Iterator[Need]:
    """`size(H) <= s`, if the parameters have at most s settings or the points at most s subsets;
    and `size(H) <= growth(H, n)`, if there are at most n points."""
    match claim:
        case App("<=", (Call("size", (subject,), ()), bound)) if sort_of(subject) == "class":
            point, concept, _ = Expansion({}).indexed(subject)
            points, concepts = settings(point.variables), settings(concept.variables)
        case _:
            raise Rejected("this procedure bounds a size")
    match bound:
        case Call("growth", (other, count), ()):
            require(other == subject, "the classes differ")
            require(points is not None and points <= integer_of(count), "there may be more points")
        case _:
            few_subsets = points is not None and integer_of(bound) >> points > 0
            few_settings = concepts is not None and concepts <= integer_of(bound)
            require(few_subsets or few_settings, "counting does not show this")
    yield defined(subject)
