"""Where claims stand in Markdown and LaTeX files. One that stands in the wrong place is an error."""

import difflib
import itertools
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..language.errors import InputError
from ..language.limits import MAX_FILE_BYTES
from .syntax import Entry, block_entries, reads_as_claim, unreadable

MARKDOWN_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd")
LATEX_SUFFIXES = (".tex", ".ltx")

# A block with one of these labels shows claims without making them.
_EXAMPLE_LABELS = ("text", "txt", "markdown", "md", "latex", "tex", "console")
_BROKEN_FENCE = re.compile(r"[\s>]*[`~'´‘’]{2,}[\s{.]*workbench\b(?![`'’]{2})", re.IGNORECASE)
_FENCE_FIX = "Open the block with ```workbench on a line of its own, indented by at most three spaces."
_TEX_COMMENT = re.compile(r"(?:[^\\%]|\\.)*+%+(.*)")
_TEX_MARK = re.compile(r"\s*workbench\s*(?::|\s(?=let|claim|false|show))(.*)", re.IGNORECASE)
_ANY_MARK = re.compile(r"\s*(\w+)\s*:")


@dataclass(frozen=True)
class Document:
    """A claim file. `prose` is its Markdown, and is empty for LaTeX."""

    path: str
    prose: str
    entries: tuple[Entry, ...]


def markdown() -> MarkdownIt:
    """Raw HTML is text, so that it can neither hide a block nor run in a report."""
    return MarkdownIt("commonmark", {"html": False})


def _label(token: Token) -> str:
    word = re.search(r"\w+", token.info)
    return word[0].lower() if word else ""


def is_claim_block(token: Token) -> bool:
    return token.type == "fence" and _label(token) == "workbench"


def _is_near_miss(word: str) -> bool:
    return bool(difflib.get_close_matches(word[:30].lower(), ["workbench"], cutoff=0.8))


def _stray_entry(path: str, token: Token, lines: list[tuple[int, str]]) -> Entry | None:
    """The first sign that text outside any workbench block was meant to be in one."""
    label = _label(token)
    if token.map and _is_near_miss(token.info.replace(" ", "")):
        problem = f"nothing in a block labelled {token.info.strip()} is checked. {_FENCE_FIX}"
        return unreadable(path, token.map[0] + 1, token.markup + token.info, problem)
    for number, line in lines:
        # A fence of another kind or length is how one block is quoted inside another.
        if _BROKEN_FENCE.match(line) and token.markup in ("", "```"):
            where = "stands inside a block that was not closed" if token.type == "fence" else "opens no block"
            return unreadable(path, number, line, f"this fence {where}. {_FENCE_FIX}")
        if label not in _EXAMPLE_LABELS and reads_as_claim(line):
            problem = "this claim is in no ```workbench block. Move it to one, or to a ```text block."
            return unreadable(path, number, line, problem)
    return None


def _markdown_entries(path: str, text: str) -> Iterator[Entry]:
    for token in markdown().disable("inline").parse(text):
        if token.map is None or token.type not in ("fence", "code_block", "inline"):
            continue
        first = token.map[0] + 1 + (token.type == "fence")
        lines = list(enumerate(token.content.split("\n"), start=first))
        if is_claim_block(token):
            if reads_as_claim(rest := token.info.lower().partition("workbench")[2]):
                yield unreadable(path, first - 1, rest, f"this claim is on the fence's line. {_FENCE_FIX}")
            yield from block_entries(path, lines)
        elif stray := _stray_entry(path, token, lines):
            yield stray


def _latex_entries(path: str, text: str) -> Iterator[Entry]:
    lines = enumerate(map(_TEX_COMMENT.match, text.split("\n")), start=1)
    comments = [(number, found[1] if found else "") for number, found in lines]
    for is_marked, run in itertools.groupby(comments, key=lambda line: bool(_TEX_MARK.match(line[1]))):
        if is_marked:
            yield from block_entries(path, ((n, _TEX_MARK.sub(r"\1", comment, 1)) for n, comment in run))
            continue
        for number, comment in run:
            if reads_as_claim(comment) or ((mark := _ANY_MARK.match(comment)) and _is_near_miss(mark[1])):
                problem = "this comment is not checked. Start it with `% workbench:`."
                yield unreadable(path, number, comment, problem)


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is past the limit of {MAX_FILE_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text ({error.reason})", fix="Save it as UTF-8.") from None
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text (it holds NUL bytes)", fix="Save it as UTF-8.")
    return text


def read_document(path: Path) -> Document:
    text = _text_of(path)
    if path.suffix.lower() in LATEX_SUFFIXES:
        return Document(str(path), "", tuple(_latex_entries(str(path), text)))
    return Document(str(path), text, tuple(_markdown_entries(str(path), text)))


def is_claim_file(path: Path) -> bool:
    return path.suffix.lower() in (*MARKDOWN_SUFFIXES, *LATEX_SUFFIXES) and not path.name.startswith(".")


def _files_under(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        yield from filter(is_claim_file, (Path(parent, name) for name in sorted(names)))


def documents(paths: Iterable[str | os.PathLike[str]]) -> list[Document]:
    """Each file that is named or lies under a named folder, once."""
    files: dict[str, Path] = {}
    for path in map(Path, paths):
        for file in _files_under(path) if os.path.isdir(path) else [path]:
            files.setdefault(os.path.realpath(file), file)
    return [read_document(file) for file in files.values()]
