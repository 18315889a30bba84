"""The formula of a class in a claim, and its points as numbers."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.checker.domains import Block
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import Values, holds, integer_of, items
from workbench.checker.sequents import sides
from workbench.checker.terms import TRUE, Call, Family, Term, app, is_op

from .builders import require_real, resolved
from .patterns import Point as Point, values_in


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


def dimension_bound(claim: Term) -> tuple[Family, int]:
    """The formula of H, which is over the reals, and d, of the claim `vc(H) <= d`."""
    query, bound = sides(claim, "<=")
    require_real(family := family_of(arguments_of(query, "vc")[0]))
    return family, integer_of(bound)


def coordinates(point: Term) -> Point:
    return point.children if is_op(point, "tuple", "list") else (point,)


def point_term(point: Sequence[Term]) -> Term:
    return point[0] if len(point) == 1 else app("tuple", *point)


def points_of(listed: Term) -> list[Point]:
    return [coordinates(point) for point in items(listed)]


def point_values(family: Family, point: Point) -> Values:
    """The point's coordinates by name, once they are seen to lie in the domain."""
    return values_in(Block(family.point), point)
