"""`load(path)` as a set system. The file is read outside the checker, into plain data."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from flint import fmpq

from workbench.checker.terms import Call
from workbench.reading.files import Contents, loaded_by

from .names import Name
from .systems import Incidence, SetSystem


def _name(given: Name) -> Name:
    if type(given) is tuple:
        return tuple(map(_name, given))
    return fmpq(given.numerator, given.denominator) if type(given) is Fraction else given


def _names(given: Sequence[Name]) -> Sequence[Name]:
    is_plain = isinstance(given, range) or set(map(type, given)) <= {int, str}
    return given if is_plain else list(map(_name, given))


@functools.lru_cache(maxsize=4)
def _system(contents: Contents) -> SetSystem:
    rows = Incidence.of_pairs(contents.rows, contents.columns, len(contents.concepts), len(contents.points))
    system = SetSystem.of(_names(contents.points), rows, _names(contents.concepts))
    return replace(system, open_ended=contents.open_ended)


def loaded(call: Call) -> SetSystem:
    return _system(loaded_by(call))
