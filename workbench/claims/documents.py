"""Claim files, found and read. One that cannot be read is an unreadable entry, and stops no other."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..reading.decoding import decoded
from ..reading.entries import Entry, file_names, unreadable
from ..reading.errors import InputError
from ..reading.limits import MAX_FILE_BYTES
from ..reading.reach import Allowed, AnyPath, Reach
from .markdown import markdown_entries
from .papers import Paper, with_commands_above

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd")
LATEX_SUFFIXES = (".tex", ".ltx", ".latex", ".rnw")

_LINE_END = re.compile("\r\n|[\r\x85\u2028\u2029]")


@dataclass(frozen=True)
class Document:
    """A claim file. `prose` is its Markdown, and is empty for LaTeX."""

    path: str
    prose: str
    entries: tuple[Entry, ...]
    parts: tuple[str, ...] = ()  # the real paths of the files that it inputs

    def inputs(self) -> Iterator[str]:
        """The file, and each path that an entry may load, even one that cannot be read."""
        yield from (self.path, *self.parts)
        for entry in self.entries:
            for name in file_names(entry):
                yield from filter(os.path.isfile, (name, os.path.join(os.path.dirname(entry.path), name)))


def _unread(path: AnyPath, problem: object) -> Document:
    return Document(str(path), "", (unreadable(str(path), 1, Path(path).name, str(problem)),))


def _text_of(path: Path) -> str:
    with path.open("rb") as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"it is past the limit of {MAX_FILE_BYTES:,} bytes")
    # Files that were joined have byte-order marks inside.
    return _LINE_END.sub("\n", decoded(content)).replace("\ufeff", "")


def read_document(path: Path, reach: Reach | None = None, allow: Allowed = ()) -> Document:
    """`reach` is for a file that was found in a folder, and may be a link to anything."""
    try:
        if reach is not None and path not in reach:
            raise reach.refusal(f"the target of {path}")
        if reach is not None and not path.is_file():
            raise InputError("it is not a file")
        text = _text_of(path)
    except OSError as error:
        return _unread(path, f"cannot read {path}: {error.strerror}")
    except InputError as error:
        return _unread(path, f"cannot read {path}: {error}")
    if path.suffix.lower() in LATEX_SUFFIXES:
        paper = Paper(path, _text_of, allow)
        return Document(str(path), "", tuple(paper.entries(path, text)), tuple(paper.files[1:]))
    return Document(str(path), text, tuple(with_commands_above(markdown_entries(str(path), text), text)))


def is_claim_file(path: Path) -> bool:
    return path.suffix.lower() in (*MARKDOWN_SUFFIXES, *LATEX_SUFFIXES) and not path.name.startswith(".")


def _documents_under(folder: Path, allow: Allowed, is_new: Callable[[Path], bool]) -> Iterator[Document]:
    reach = Reach(folder, allow)
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append, followlinks=True):
        if parent not in reach:
            if any(is_claim_file(Path(name)) for _, _, inside in os.walk(parent) for name in inside):
                yield _unread(parent, reach.refusal(f"the target of {parent}"))
            folders.clear()
            continue
        searched = (name for name in sorted(folders) if name[0] != "." and name != "node_modules")
        folders[:] = [name for name in searched if is_new(Path(parent, name))]
        for file in filter(is_claim_file, (Path(parent, name) for name in sorted(names))):
            if is_new(file):
                yield read_document(file, reach, allow)
    yield from (
        _unread(error.filename, f"cannot read {error.filename}: {error.strerror}") for error in errors
    )


def documents(paths: Iterable[AnyPath], allow: Allowed = ()) -> list[Document]:
    """Each file that is named or lies under a named folder, once."""
    seen: set[str] = set()

    def is_new(path: Path) -> bool:
        count = len(seen)
        seen.add(os.path.realpath(path))
        return len(seen) > count

    found: list[Document] = []
    for path in map(Path, paths):
        try:
            path.stat()
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        if is_new(path):
            found += (
                _documents_under(path, allow, is_new) if path.is_dir() else [read_document(path, allow=allow)]
            )
    for paper in [document for document in found if document.parts]:  # what it inputs is checked there
        if paper in found:
            found = [other for other in found if os.path.realpath(other.path) not in paper.parts]
    return found
