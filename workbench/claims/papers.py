"""Claims among the text around them: its commands, its displayed equations, and the files that it inputs."""

import bisect
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..reading.entries import Entry, unreadable
from ..reading.errors import InputError
from ..reading.latex import is_latex, without_strings
from ..reading.latex.symbols import DISPLAYS
from ..reading.reach import Allowed, allowed_paths
from .latex import latex_entries
from .macros import DEFINER, Macros

_COMMENT = re.compile(r"(\\.)|%.*")
_UNREAD = re.compile(
    r"\\begin\{(verbatim\*?|comment|lstlisting|minted)\}.*?(?:\\end\{\1\}|\Z)|\\verb\*?([^\w\s]).*?(?:\2|\n)"
    r"|\\iffalse\b(?:(?!\\if|\\else\b).)*?\\fi\b",
    re.DOTALL,
)
_INPUT = re.compile(
    r"\\(input|include|subfile|usepackage|RequirePackage)\b\s*(?:\[[^]]*\])?\s*(?:\{([^{}]*)\}|([\w./-]+))"
)
_EVENT = re.compile(f"{DEFINER.pattern}|{_INPUT.pattern}")
_DISPLAY = re.compile(
    rf"\s*(?:\\\[(.*?)(?<!\\)\\\]|\$\$(.*?)\$\$|\\begin\{{((?:{'|'.join(DISPLAYS)})\*?)\}}(.*?)\\end\{{\3\}})",
    re.DOTALL,
)
_BELOW = re.compile(r"(?:^|(?<=[:(,=]))\s*(below)(?=\s*(?:$|[),]))|(?:^|(?<=:))\s*$")
_DEEPEST_INPUT = 15  # as in TeX


def _as_read_by_tex(text: str) -> str:
    """Without comments and verbatim text, and with each line in its place."""
    text = _COMMENT.sub(lambda found: found[1] or "", text)
    return _UNREAD.sub(lambda found: "\n" * found[0].count("\n"), text)


def _with_display(entry: Entry, lines: list[str]) -> Entry:
    """`below`, or nothing where the formula should be, stands for the equation that is displayed next."""
    if not (pointer := _BELOW.search(without_strings(entry.text))):
        return entry
    if not (display := _DISPLAY.match("\n".join(lines[entry.line : entry.line + 200]))):
        fix = r"Put the comment right above \[ ... \], or above an equation or align environment."
        raise InputError("no displayed equation follows this comment", fix=fix)
    formula = " ".join((display[1] or display[2] or display[4] or "").split())
    before, after = entry.text[: pointer.start()], entry.text[pointer.end() :]
    return replace(entry, text=rf"{before}{' ' * before.endswith(':')}\({formula}\){after}")


class Paper:
    """A LaTeX file with those that it inputs. `files` are the real paths of all that were read."""

    def __init__(self, path: Path, text_of: Callable[[Path], str], allow: Allowed = ()) -> None:
        self.folder, self.text_of = path.parent, text_of
        self.roots = (*allowed_paths(path.parent), *allowed_paths(allow))
        self.macros, self.files = Macros(), [os.path.realpath(path)]
        self.out_of_reach: list[str] = []
        self.defines_below = False  # then that word is a name, and points at nothing

    def entries(self, path: Path, text: str, depth: int = 0) -> Iterator[Entry]:
        seen, position = _as_read_by_tex(text), 0
        lines = seen.split("\n")
        ends = [0, *itertools.accumulate(len(line) + 1 for line in lines)]
        for entry in (*latex_entries(str(path), text), None):
            while (event := _EVENT.search(seen, position, ends[entry.line if entry else -1])) is not None:
                if definer := DEFINER.match(seen, event.start()):
                    position = self.macros.define(definer)
                elif command := _INPUT.match(seen, event.start()):
                    position = command.end()
                    yield from self._input(command, path, bisect.bisect_right(ends, event.start()), depth)
            if entry:
                position = max(position, ends[entry.line - 1])
                yield self._completed(entry, lines)

    def _input(self, command: re.Match[str], parent: Path, line: int, depth: int) -> Iterator[Entry]:
        """A file that is not there may come with TeX, or be made by a build."""
        is_package = command[1].endswith("ackage")
        for name in (command[2] or command[3] or "").split("," if is_package else "\0"):
            name = name.strip().strip('"')
            for path in (
                (self.folder / f"{name}.sty",)
                if is_package
                else (self.folder / f"{name}.tex", self.folder / name)
            ):
                if "\0" in name or not any(
                    map(Path(real := os.path.realpath(path)).is_relative_to, self.roots)
                ):
                    self.out_of_reach.append(name)
                    break
                if not os.path.isfile(real):
                    continue
                if real not in self.files:
                    self.files.append(real)
                    try:
                        if depth >= _DEEPEST_INPUT:
                            raise InputError(f"inputs are nested past the limit of {_DEEPEST_INPUT}")
                        yield from self.entries(path, self.text_of(path), depth + 1)
                    except (OSError, InputError) as error:
                        cause = error.strerror if isinstance(error, OSError) else error
                        yield unreadable(str(parent), line, command[0], f"cannot read {path}: {cause}")
                break

    def _completed(self, entry: Entry, lines: list[str]) -> Entry:
        self.defines_below |= entry.name == "below" and entry.kind in ("let", "define")
        try:
            is_named = self.defines_below and "below" in entry.text
            entry = with_macros(
                entry if entry.problem or is_named else _with_display(entry, lines), self.macros
            )
        except InputError as error:
            return replace(entry, text=str(entry), problem=str(error))
        return replace(entry, unread_inputs=tuple(self.out_of_reach)) if is_latex(entry.text) else entry


def with_macros(entry: Entry, macros: Macros) -> Entry:
    try:
        return (
            entry
            if entry.problem
            else replace(
                entry, text=macros.expanded(entry.text), using=tuple(map(macros.expanded, entry.using))
            )
        )
    except InputError as error:
        return replace(entry, text=str(entry), problem=str(error))


def with_commands_above(entries: Iterable[Entry], markdown: str) -> Iterator[Entry]:
    """In Markdown, commands are defined in the formulas of the prose."""
    macros, position = Macros(), 0
    ends = [0, *(found.start() for found in re.finditer("\n|$", markdown))]
    for entry in entries:
        while definer := DEFINER.search(markdown, position, ends[entry.line]):
            position = macros.define(definer)
        yield with_macros(entry, macros)
