"""The names of points. Two names are equal in Python exactly when they name the same point."""

from collections.abc import Iterable, Sequence
from typing import Any

from flint import fmpq

from workbench.checker.arithmetic import numbers
from workbench.checker.errors import require
from workbench.checker.evaluate import Value, integer_of, literal, value
from workbench.checker.terms import Term, app, term_of
from workbench.reading.errors import InputError

Name = Any  # an int, a rational, a str, an irrational term, or a tuple of names


def name_of(given: Value) -> Name:
    if isinstance(given, tuple):
        return name_of(given[0]) if len(given) == 1 else tuple(map(name_of, given))
    if isinstance(given, bool):  # Python would take it for 0 or 1
        raise InputError("a statement cannot be a point", fix='Write a number, or a name such as "true".')
    return int(given.p) if type(given) is fmpq and given.q == 1 else given


def named(point: Term) -> Name:
    return name_of(value(point))


def natural_of(term: Term) -> int:
    require((count := integer_of(term)) >= 0, f"{term} is negative")
    return count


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
