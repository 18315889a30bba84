"""What the shape of a flat formula says: how often its label changes, and what can cut points off."""

import itertools
from collections.abc import Iterator

from flint import fmpq

from workbench.checker.arithmetic.numbers import sign
from workbench.checker.errors import Undecided, require
from workbench.checker.operators import HOLDS_AT
from workbench.checker.statements import conjuncts
from workbench.checker.terms import FALSE, REALS, TRUE, App, Family, Num, Term

from .flattening import require_real
from .lifting import Lift, Vector, combination, integral, lift_of, pivot
from .procedures.conditions import given_signs, opposite, sides_read

_MAX_GUARDS = 6


def axis_of(lift: Lift) -> tuple[Term, dict[int, int]]:
    """A function h of the point in which every term is a polynomial; the degree that features stand for."""
    if len(space := lift.feature_space()) == 1:
        return combination(space[0], lift.features[:-1]), {pivot(space[0]): 1}
    bases, degrees = set(), {}
    for column, feature in enumerate(lift.features[:-1]):
        match feature:
            case App("^", (base, Num(exponent))) if exponent.denominator == 1 and exponent > 0:
                bases.add(base)
                degrees[column] = int(exponent)
            case _:
                bases.add(feature)
                degrees[column] = 1
    if len(bases) != 1:
        raise Undecided("the formula reads more than one function of the point")
    return bases.pop(), degrees


def guard_cases(lift: Lift) -> Iterator[dict[Term, int]]:
    """Each choice of signs that the formula tells apart, for the first few terms that the point is not in."""
    read = sides_read(lift.body)
    guards = [term for term in read if not lift.varies(term)][:_MAX_GUARDS]
    for signs in itertools.product(*((1, 0, -1) if len(read[term]) > 1 else (1, -1) for term in guards)):
        yield dict(zip(guards, signs, strict=True))


def _passes(family: Family) -> tuple[Term, list[tuple[int, Term, Term]]]:
    """A function h of the point. In each case of the parameters: how often the label can change as h grows,
    and the label for very small and very large h, where it is `true` or `false`.

    A condition of degree d in h changes at most d times.
    """
    lift = lift_of(family)
    (axis, powers), read = axis_of(lift), sides_read(lift.body)
    degrees, far_right = {}, {}
    for term in filter(lift.varies, read):
        matrix = lift.matrices[term]
        degrees[term], column = max((n, j) for j, n in powers.items() if any(row[j] for row in matrix))
        if not any(row[column] for row in matrix[:-1]):
            far_right[term] = sign(matrix[-1][column])
    far_left = {term: side * (-1) ** degrees[term] for term, side in far_right.items()}
    cases = []
    for signs in guard_cases(lift):
        case = given_signs(lift.body, signs)
        changes = sum(degrees.get(term, 0) * len(sides) for term, sides in sides_read(case).items())
        cases.append((changes, given_signs(case, far_left), given_signs(case, far_right)))
    return axis, cases


def most_runs(family: Family) -> tuple[Term, tuple[int, int]]:
    """A function h, and the most runs along h of a labeling that starts with 0, and with 1.

    If the label is fixed where h is very small, a labeling that starts otherwise has used up one change.
    """
    axis, cases = _passes(family)
    starting_out, starting_in = (
        max(n + (start != other) for n, start, _ in cases) for other in (TRUE, FALSE)
    )
    return axis, (starting_out, starting_in)


def dual_of(family: Family) -> Family:
    """Point and parameters change places, over all the reals and with no constraint."""
    point, parameters = ([(name, REALS) for name, _ in part] for part in (family.point, family.parameters))
    return Family(family.kind, (*parameters, *point), (), family.body, len(parameters))


def sweep(family: Family) -> tuple[Term, int, bool]:
    """The one function of the parameters that the formula reads; how often a point's label can change as
    that grows; and whether the label ends as it began."""
    require_real(family)
    axis, cases = _passes(dual_of(family))
    return (
        axis,
        max(n for n, _, _ in cases),
        all(start == end and start in (TRUE, FALSE) for _, start, end in cases),
    )


def direction(lift: Lift, term: Term) -> Vector:
    """For a term f(point) + g(parameters): f, as coefficients of the features."""
    *weighted, plain = lift.matrices[term]
    require(not any(any(row[:-1]) for row in weighted), "a parameter multiplies the point")
    return integral(plain[:-1])


def axis_term(lift: Lift, vector: Vector) -> Term:
    return combination([fmpq(entry) for entry in vector], lift.features[:-1])


def cutting_terms(family: Family, complemented: bool) -> Iterator[tuple[Term, int]]:
    """The concept as an intersection: each term that mixes point and parameters, with a sign that it bars."""
    lift, point = lift_of(family), set(family.point_names)
    for part in conjuncts(opposite(lift.body) if complemented else lift.body):
        if part.free & point and part.free - point:
            if not (isinstance(part, App) and part.op in HOLDS_AT and part.op != "!="):
                raise Undecided("the formula is no conjunction of inequalities")
            yield from ((part.args[0], side) for side in (1, -1) if side not in HOLDS_AT[part.op])


def extremes(family: Family, complemented: bool) -> list[Term]:
    """Functions f such that each concept, or its complement, is an intersection of sets {f <= c} or {f < c},
    of a fixed set, and of everything or nothing."""
    lift = lift_of(family)
    barred = (
        tuple(side * e for e in direction(lift, term)) for term, side in cutting_terms(family, complemented)
    )
    return [axis_term(lift, vector) for vector in dict.fromkeys(barred)]


def plane_of(lift: Lift) -> list[Term]:
    """At most two functions of the point, in which every term is affine."""
    space = lift.feature_space()
    require(len(space) <= 2, "the terms combine more than two functions of the point")
    return [combination(row, lift.features[:-1]) for row in space]


def far_direction(family: Family, complemented: bool) -> list[int]:
    """A direction in the plane far along which every half-plane of the intersection lies, or else [0, 0]."""
    lift, factors = lift_of(family), list(cutting_terms(family, complemented))

    def leaning(term: Term, barred: int, column: int) -> int:
        *weighted, plain = (row[column] for row in lift.matrices[term])
        return 0 if any(weighted) else -barred * sign(plain)

    for axis, row in enumerate(lift.feature_space()):
        if (found := {leaning(*factor, pivot(row)) for factor in factors}) in ({1}, {-1}):
            return [min(found) * (axis == other) for other in (0, 1)]
    return [0, 0]


def polygon_sides(family: Family, complemented: bool) -> tuple[int, bool]:
    """How many half-planes cut out each concept, or its complement, from a fixed set; and whether there is an
    axis far along which every one of them lies."""
    plane_of(lift_of(family))
    return len(list(cutting_terms(family, complemented))), any(far_direction(family, complemented))
