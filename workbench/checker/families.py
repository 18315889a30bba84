"""Membership in a class that is given by a formula, for given numbers and for unknowns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..language.terms import (
    TRUE,
    Call,
    Declaration,
    Family,
    Term,
    Var,
    all_of,
    app,
    is_op,
    negation,
    substitute,
)
from .builders import resolved
from .definedness import truly
from .errors import Rejected, require
from .evaluate import Values, belongs, holds, items, value

Point = tuple[Term, ...]


def family_of(term: Term) -> Family:
    """The formula of a class, whether typed or built.

    The points of a dual must meet the constraints of the original. Any other tuple lies in no concept
    here, which changes no dimension. `require_point` tells the two apart.
    """
    given, space = resolved(term)
    return given if space == TRUE else replace(given, body=app("and", space, given.body))


def require_point(subject: Term, point: Point) -> None:
    """Refuse what is not a point of the class."""
    given, space = resolved(subject)
    require(holds(space, point_values(given, point)), f"it does not meet {space}")


def arguments_of(term: Term, name: str) -> tuple[Term, ...]:
    """The arguments of a call of this query, which must have no options."""
    if not (isinstance(term, Call) and term.name == name and not term.options):
        raise Rejected(f"this rule is about {name}(...)")
    return term.args


def sides(claim: Term, op: str) -> tuple[Term, ...]:
    require(is_op(claim, op), f"this rule concludes a statement with `{op}`")
    return claim.children


def coordinates(point: Term) -> Point:
    return point.children if is_op(point, "tuple", "list") else (point,)


def point_term(point: Sequence[Term]) -> Term:
    return point[0] if len(point) == 1 else app("tuple", *point)


def points_of(listed: Term) -> list[Point]:
    return [coordinates(point) for point in items(listed)]


def _assigned(variables: Sequence[Declaration], terms: Sequence[Term]) -> Values:
    require(len(variables) == len(terms), "the number of coordinates is wrong")
    values: dict[str, object] = {}
    for (name, domain), term in zip(variables, terms, strict=True):
        number = value(term)
        if not belongs(number, domain, values):
            raise Rejected(f"{name} = {term} is not in {domain}")
        values[name] = number
    return values


def point_values(family: Family, point: Point) -> Values:
    """The point's coordinates by name, once they are seen to lie in the domain."""
    return _assigned(family.point, point)


def parameter_values(family: Family, parameters: Sequence[Term]) -> Values:
    """The parameters by name, once they are seen to meet their domains and constraints."""
    values = _assigned(family.parameters, parameters)
    require(all(holds(condition, values) for condition in family.conditions), "a constraint fails")
    return values


def labeling(family: Family, parameters: Sequence[Term], points: Sequence[Values]) -> str:
    """The labels, as 0s and 1s, that one concept gives the points."""
    chosen = parameter_values(family, parameters)
    return "".join("1" if holds(family.body, {**chosen, **point}) else "0" for point in points)


def unknowns(variables: Sequence[Declaration], tag: str) -> tuple[list[Declaration], Point]:
    """A copy of the variables, under names that no user can type."""
    renamed: dict[str, Term] = {name: Var(f"{name}#{tag}") for name, _ in variables}
    declared = [(f"{name}#{tag}", substitute(domain, renamed)) for name, domain in variables]
    return declared, tuple(renamed.values())


def member(family: Family, point: Sequence[Term], parameters: Sequence[Term]) -> Term:
    """The point lies in the concept: the formula is defined there, and true."""
    return substitute(truly(family.body), dict(zip(family.names, (*point, *parameters), strict=True)))


def labelled(family: Family, point: Sequence[Term], parameters: Sequence[Term], label: str) -> Term:
    inside = member(family, point, parameters)
    return inside if label == "1" else negation(inside)


def admissible(family: Family, parameters: Sequence[Term]) -> Term:
    """The parameters meet the constraints. Their domains come with `unknowns`."""
    values = dict(zip(family.parameter_names, parameters, strict=True))
    return substitute(truly(all_of(family.conditions)), values)


def realising(
    family: Family, points: Sequence[Point], labels: str, tag: str
) -> tuple[list[Declaration], list[Term]]:
    """Unknown parameters, and the formulas that say that they give the points these labels."""
    require(len(labels) == len(points) and set(labels) <= {"0", "1"}, "the labels do not fit the points")
    declared, parameters = unknowns(family.parameters, tag)
    formulas = [labelled(family, p, parameters, label) for p, label in zip(points, labels, strict=True)]
    return declared, [admissible(family, parameters), *formulas]


def tree_paths(depth: int) -> Iterator[tuple[str, list[int]]]:
    """Each path's labels, with the positions of its nodes in level order, label-0 child first."""
    for leaf in range(1 << depth):
        labels = format(leaf, f"0{depth}b") if depth else ""
        yield labels, [(1 << level) - 1 + (leaf >> depth - level) for level in range(depth)]
