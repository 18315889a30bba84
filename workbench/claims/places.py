"""`FILE:LINE` names one claim of a file, as `check` prints it."""

import os
import re
from collections.abc import Sequence

from ..reading.errors import InputError
from ..reading.reach import AnyPath
from .chapters import Claim

_PLACE = re.compile(r"(.+):([0-9]{1,9}):?", re.DOTALL)


def _split(path: AnyPath) -> tuple[AnyPath, int | None]:
    """A file whose own name ends so is meant whole."""
    found = None if os.path.lexists(path) else _PLACE.fullmatch(os.fspath(path))
    return (found[1], int(found[2])) if found else (path, None)


def files_of(paths: Sequence[AnyPath]) -> list[AnyPath]:
    return [_split(path)[0] for path in paths]


def _at(claims: Sequence[Claim], path: AnyPath, line: int) -> list[Claim]:
    own = [claim for claim in claims if os.path.realpath(claim.entry.path) == os.path.realpath(path)]
    if found := [claim for claim in own if claim.entry.line == line]:
        return found
    nearest = min((claim.entry.line for claim in own), key=lambda other: abs(other - line), default=None)
    fix = "" if nearest is None else f"The nearest is {path}:{nearest}."
    raise InputError(f"no claim starts on line {line} of {path}", fix=fix)


def selected(claims: list[Claim], paths: Sequence[AnyPath]) -> list[Claim]:
    """Of a file that is named with lines, only the claims there and those that they use."""
    lines = [(file, line) for file, line in map(_split, paths) if line is not None]
    wanted = {claim.entry.place for place in lines for claim in _at(claims, *place)}
    if len(lines) < len(paths):
        whole = {os.path.realpath(file) for file, line in map(_split, paths) if line is None}
        partly = {os.path.realpath(file) for file, _ in lines} - whole
        wanted |= {claim.entry.place for claim in claims if os.path.realpath(claim.entry.path) not in partly}
    for claim in reversed(claims):
        wanted |= {use.place for use in claim.uses} if claim.entry.place in wanted else set()
    return [claim for claim in claims if claim.entry.place in wanted]
