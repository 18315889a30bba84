"""The formula of a class as the methods read it, with its arguments checked, and its points as numbers."""

import contextlib
import functools
from collections.abc import Sequence
from dataclasses import replace

from workbench.checker.arithmetic.balls import has_nonreal_root
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import Values, holds, integer_of, items
from workbench.checker.expansion import Expansion
from workbench.checker.sequents import Block, Indexed, widened
from workbench.checker.statements import all_of
from workbench.checker.terms import (
    COMPLEX,
    OO,
    TRUE,
    Call,
    Family,
    Term,
    Var,
    app,
    family,
    is_op,
    substitute,
    subterms,
)
from workbench.reading.errors import InputError

from .procedures.patterns import Point as Point, values_in

NAMED = ("halfspaces", "balls", "boxes", "intervals", "polygons")
MAX_NAMED_SIZE = 100


class DifferentPoints(Undecided):
    """Two classes that are combined have points from different domains."""


def refuse_large_families(question: Term) -> None:
    for call in subterms(question):
        if isinstance(call, Call) and call.name in NAMED and not call.args[0].free:
            with contextlib.suppress(Rejected):
                if not 0 <= integer_of(size := call.args[0]) <= MAX_NAMED_SIZE:
                    raise InputError(
                        f"the argument of {call.name} must lie in 0..{MAX_NAMED_SIZE}", size.place
                    )


def _named(call: Call) -> Family:
    if call.args[0].free:
        raise Undecided(f"{call} needs a number")
    refuse_large_families(call)
    point, concept, body = Expansion({}).indexed(call)
    if call.name in ("boxes", "intervals"):  # people call the ends a1, b1, a2, ...
        names = [f"{end}{side + 1}" for side in range(integer_of(call.args[0])) for end in "ab"]
        body = substitute(body, concept.matched(app("tuple", *map(Var, names))))
        concept = Block(tuple((new, over) for new, (_, over) in zip(names, concept.variables, strict=True)))
    return family(point.variables, concept.variables, (), body)


def _require_same_points(call: Call) -> None:
    left, right = (indexed(part).point for part in call.args)
    if (count := len(left.names)) != len(right.names):
        cause = f"the points of one class have {count} coordinate(s), and the other's {len(right.names)}"
        raise InputError(cause, call.place, f"{call.name} needs two classes on the same points.")
    shared = app("tuple", *(Var(f"#{position}") for position in range(count)))
    if left.at(shared) != right.at(shared):
        raise DifferentPoints(f"{call.name} needs two classes whose points have the same domain")


@functools.lru_cache(maxsize=256)
def _checked(term: Term) -> Term:
    """The same class with its named families written out, once its arguments are seen to fit."""
    match term:
        case Family():
            return term
        case Call(name) if name in NAMED:
            return _named(term)
        case Call("union" | "meet" | "join"):
            _require_same_points(term)
            return term.map(_checked)
        case Call("complement" | "dual"):
            return term.map(_checked)
    raise Undecided("the class is not given by a formula")


@functools.lru_cache(maxsize=256)
def indexed(term: Term) -> Indexed:
    """The points, the concepts and the formula of a class, with the variables in the checker's order."""
    return Expansion(dict.fromkeys(term.free, TRUE)).indexed(_checked(term))


def _constraints(block: Block) -> list[Term]:
    return [part for part in block.conditions if not (is_op(part, "implies") and part.children[1] == TRUE)]


@functools.lru_cache(maxsize=256)
def resolved(term: Term) -> tuple[Family, Term]:
    """The class as a formula, and the condition that its points meet: a dual's are constrained."""
    if isinstance(term, Family):
        return term, TRUE
    point, concept, body = indexed(term)
    plain = widened(point).variables
    narrower = (app("in", Var(name), over) for name, over in point.variables if (name, over) not in plain)
    space = all_of([*narrower, *_constraints(point)])
    return family(plain, concept.variables, _constraints(concept), body), space


@functools.lru_cache(maxsize=256)
def require_real(family: Family) -> None:
    """Every argument about signs needs this."""
    real = all(is_op(over, "R", "Z", "N", "range", "set") for _, over in family.variables)
    real = real and not any(OO in subterms(over) for _, over in family.variables)
    if family.free or not real or COMPLEX in subterms(family) or has_nonreal_root(family):
        raise Undecided("the class is not over the real numbers, or depends on a variable")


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


def coordinates(point: Term) -> Point:
    return point.children if is_op(point, "tuple", "list") else (point,)


def point_term(point: Sequence[Term]) -> Term:
    return point[0] if len(point) == 1 else app("tuple", *point)


def points_of(listed: Term) -> list[Point]:
    return [coordinates(point) for point in items(listed)]


def point_values(family: Family, point: Point) -> Values:
    """The point's coordinates by name, once they are seen to lie in the domain."""
    return values_in(Block(family.point), point)
