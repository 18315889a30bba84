"""The lines of a claim file: `let`, `claim`, `false` and `show`, and the hints below a claim."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from markdown_it import MarkdownIt

from ..language.errors import InputError
from ..language.limits import MAX_FILE_BYTES

_NAME = r"[^\W\d]\w*"
_ENTRY = re.compile(r"(let|claim|false|show)\b\s*(.*)", re.DOTALL)
_LET = re.compile(rf"({_NAME})\s*=(?!=)\s*(.*)", re.DOTALL)
_NAMED = re.compile(rf"({_NAME})\s*:\s*(.*)", re.DOTALL)
_INDUCTION = re.compile(rf"by\s+induction\s+on\s+({_NAME})")
_USING = re.compile(r"using\s+(.*)")
_COMMENT = re.compile(r"""("[^"]*"|'[^']*')|#.*""")


@dataclass(frozen=True)
class Entry:
    """One statement of a claim file. `problem` says why it cannot be read, if it cannot."""

    path: str
    line: int
    kind: str
    text: str
    name: str | None = None
    induction: str | None = None
    using: tuple[str, ...] = ()
    problem: str | None = None


def _started(path: str, number: int, line: str) -> Entry:
    if not (found := _ENTRY.fullmatch(line)):
        return Entry(path, number, "claim", line, problem="a line must start with let, claim, false or show")
    kind, rest = found.groups()
    if named := (_LET if kind == "let" else _NAMED).fullmatch(rest):
        return Entry(path, number, kind, named[2], named[1])
    return Entry(path, number, kind, rest, problem="write let NAME = ..." if kind == "let" else None)


def _continued(entry: Entry, line: str) -> Entry:
    if found := _INDUCTION.fullmatch(line):
        return replace(entry, induction=found[1])
    if found := _USING.fullmatch(line):
        return replace(entry, using=(*entry.using, found[1]))
    return replace(entry, text=f"{entry.text} {line}".strip())


def block_entries(path: str, lines: Iterable[tuple[int, str]]) -> list[Entry]:
    """The entries in numbered lines. An indented line continues the entry above it."""
    entries: list[Entry] = []
    for number, raw in lines:
        if not (line := _COMMENT.sub(lambda found: found[1] or "", raw).strip()):
            continue
        continues = (
            (raw[0].isspace() and not _ENTRY.match(line)) or _INDUCTION.match(line) or _USING.match(line)
        )
        if entries and continues:
            entries[-1] = _continued(entries[-1], line)
        else:
            entries.append(_started(path, number, line))
    return entries


def markdown_entries(path: str, text: str) -> Iterator[Entry]:
    for token in MarkdownIt().disable("html_block").parse(text):
        if token.type == "fence" and token.info.lower().split()[:1] == ["workbench"] and token.map:
            yield from block_entries(path, enumerate(token.content.split("\n"), start=token.map[0] + 2))


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is past the limit of {MAX_FILE_BYTES:,} bytes")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text ({error.reason})", fix="Save it as UTF-8.") from None
