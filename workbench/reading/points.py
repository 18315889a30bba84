"""The names of points. Two names are equal in Python exactly when they name the same point."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from flint import fmpq

from ..checker.arithmetic import numbers
from ..checker.evaluate import Value, literal, value
from ..checker.terms import Term, app, term_of
from .errors import InputError

Name: TypeAlias = "int | fmpq | str | Term | tuple[Name, ...]"  # a term stands for an irrational number


def name_of(given: Value) -> Name:
    if isinstance(given, tuple):
        return name_of(given[0]) if len(given) == 1 else tuple(map(name_of, given))
    if isinstance(given, bool):  # Python would take it for 0 or 1
        raise InputError("a statement cannot be a point", fix='Write a number, or a name such as "true".')
    return int(given.p) if type(given) is fmpq and given.q == 1 else given


def named(point: Term) -> Name:
    return name_of(value(point))


def term_for(name: Name) -> Term:
    if isinstance(name, tuple):
        return app("tuple", *map(term_for, name))
    return term_of(name) if type(name) is int else literal(name)


def is_irrational(name: Name) -> bool:
    return any(map(is_irrational, name)) if type(name) is tuple else isinstance(name, Term)


def _same(left: Name, right: Name) -> bool:
    if isinstance(left, tuple) and isinstance(right, tuple):
        return len(left) == len(right) and all(map(_same, left, right))
    if isinstance(left, tuple | str) or isinstance(right, tuple | str):
        return bool(left == right)
    return numbers.equal(*(fmpq(end) if isinstance(end, int) else end for end in (left, right)))


def numbered(names: Iterable[Name], known: Sequence[Name] = ()) -> tuple[list[Name], list[int]]:
    """The known names followed by the new ones, each once; and the position of each given name there."""
    names = list(names)
    distinct = list(known)
    positions = dict(zip(distinct, range(len(distinct)), strict=True))
    # sqrt(2)*sqrt(2) is the point 2, and only arithmetic shows it.
    irrational = any(map(is_irrational, (*distinct, *set(names))))
    for name in dict.fromkeys(names):
        if name not in positions:
            equal = (place for place, other in enumerate(distinct) if _same(name, other))
            positions[name] = next(equal, len(distinct)) if irrational else len(distinct)
            if positions[name] == len(distinct):
                distinct.append(name)
    return distinct, [positions[name] for name in names]


def no_such_point(point: Term, points: Sequence[Name]) -> InputError:
    some = ", ".join(str(term_for(name)) for name in points[:6]) + ", ..." * (len(points) > 6)
    return InputError(
        f"{point} is not a point of the class", point.place, f"Its points are {some or 'none'}."
    )


def distinct_points(points: Sequence[Term]) -> list[Term]:
    """Each point once, as it is first written."""
    firsts: dict[int, Term] = {}
    for point, place in zip(points, numbered(map(named, points))[1], strict=True):
        firsts.setdefault(place, point)
    return list(firsts.values())
