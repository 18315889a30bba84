"""The rows of a class that is given as data: `table`, `packed`, `load`, or a list of sets."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import cast

import numpy as np
from flint import fmpq

from ..checker.errors import Undecided, require
from ..checker.evaluate import items
from ..checker.sorts import sort_of
from ..checker.terms import Call, Term, Text, is_op
from .contents import Contents
from .errors import InputError
from .packing import unpacked
from .points import Name, named, numbered


def _table(rows: Sequence[Term]) -> Contents:
    words = [row.value if isinstance(row, Text) else "?" for row in rows]
    for row, word in zip(rows, words, strict=True):
        if word.strip("01"):
            raise InputError(
                f"the row {row} holds more than 0s and 1s", row.place, 'Write table("011", "101").'
            )
        if len(word) != len(words[0]):
            cause = f"the row {row} has {len(word)} label(s), but the first has {len(words[0])}"
            raise InputError(cause, row.place, "Give every row one label for each point.")
    width = len(words[0]) if words else 0
    digits = np.frombuffer("".join(words).encode(), np.uint8).reshape(len(words), width)
    concepts, points = np.nonzero(digits == ord("1"))
    return Contents(range(width), range(len(words)), concepts, points)


def _sets(concepts: Sequence[Term]) -> Contents:
    """Whole numbers come first, in their order."""
    require(all(is_op(concept, "set") for concept in concepts), "each concept must be a set")
    members = list(map(named, itertools.chain.from_iterable(concept.children for concept in concepts)))
    points, columns = numbered(members, sorted(name for name in set(members) if type(name) is int))
    rows = np.repeat(np.arange(len(concepts)), np.array([len(each.children) for each in concepts], np.int64))
    return Contents(points, range(len(concepts)), rows, np.array(columns, np.int64), open_ended=True)


@functools.lru_cache(maxsize=64)
def _written(term: Term) -> Contents:
    match term:
        case Call("table", rows):
            return _table(rows)
        case Call("packed", (Text(word),)):
            return unpacked(word)
    return _sets(items(term))


def _name(given: Name | Fraction) -> Name:
    if type(given) is tuple:
        return tuple(map(_name, given))
    return fmpq(given.numerator, given.denominator) if isinstance(given, Fraction) else given


def exact_names(given: Sequence[Name | Fraction]) -> Sequence[Name]:
    is_plain = isinstance(given, range) or set(map(type, given)) <= {int, str}
    return cast(Sequence[Name], given) if is_plain else list(map(_name, given))


@functools.lru_cache(maxsize=4)
def _with_exact_names(contents: Contents) -> Contents:
    return replace(contents, points=exact_names(contents.points), concepts=exact_names(contents.concepts))


def listed(term: Term) -> Contents:
    """The rows of a class of sets."""
    if sort_of(term) == "valued":
        raise Undecided("this is a class of functions")
    return written_or_loaded(term)


def written_or_loaded(term: Term) -> Contents:
    """A file is read anew on each call. The same term, or the same bytes, give the same object."""
    if isinstance(term, Call) and term.name == "load":
        from .files import loaded_by

        return _with_exact_names(loaded_by(term))
    return _written(term)
