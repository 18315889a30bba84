"""Which files someone else's claim file or certificate may read."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextvars import ContextVar
from pathlib import Path

from ..checker.terms import Call, Term, Text, subterms
from .errors import InputError

AnyPath = str | os.PathLike[str]
Allowed = AnyPath | Iterable[AnyPath]

_listed: ContextVar[Mapping[str, str] | None] = ContextVar("listed", default=None)


def allowed_paths(allow: Allowed) -> tuple[str, ...]:
    return tuple(map(os.path.realpath, [allow] if isinstance(allow, str | os.PathLike) else allow))


class Reach:
    """What lies under a document's own folder, the working folder, or a path that the user allows."""

    def __init__(self, folder: AnyPath, allow: Allowed = ()) -> None:
        self.folder = folder
        self._roots = (*allowed_paths((folder, os.curdir)), *allowed_paths(allow))

    def __contains__(self, path: AnyPath) -> bool:
        return "\0" not in str(path) and any(map(Path(os.path.realpath(path)).is_relative_to, self._roots))

    def refusal(self, path: AnyPath) -> InputError:
        fix = (
            "Move it there, or name its folder with --allow (allow= in Python, --workbench-allow in pytest)."
        )
        return InputError(f"{path} lies outside this file's folder and the working folder", fix=fix)

    def files(self, path: str, *other_names: str) -> list[str]:
        """The files that the path may mean, nearest first. The error never tells what exists out of reach."""
        beside = [os.path.join(self.folder, name) for name in (path, *other_names)]
        if found := [place for place in (*beside, path) if place in self and os.path.isfile(place)]:
            return found
        if beside[0] not in self or (os.path.islink(path) and path not in self):
            raise self.refusal(path)
        raise InputError(f"there is no file {path} beside this file or in the working folder")


def loaded_paths(term: Term) -> Iterator[str]:
    for node in subterms(term):
        match node:
            case Call("load", (Text(path),)):
                yield path


@contextlib.contextmanager
def only(places: Mapping[str, str]) -> Iterator[None]:
    """In this block, `load` opens only these paths, each at the place given for it."""
    token = _listed.set(places)
    try:
        yield
    finally:
        _listed.reset(token)


def located(path: str) -> str:
    """Where the file of `load(path)` is to be opened."""
    if (places := _listed.get()) is None:
        return path
    if path not in places:
        raise InputError(f"it loads {path}, which the certificate's `files` does not list")
    return places[path]
