"""The lines of a claim file: definitions, assumptions and claims, and the hints below a claim."""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ..checker.operators import FUNCTIONS
from ..checker.sorts import has_query, sort_of
from ..checker.terms import Term, Var
from .errors import InputError
from .latex import STRING, is_latex
from .parser import Dialect, parse
from .schemas import HEAD
from .shapes import Option
from .signatures import SIGNATURES

KEYWORD = r"(?:let|define|assume|claim|false|show)\b"

_FORMS = {"let": "let NAME = ...", "define": "define NAME(x, y): ...", "assume": "assume NAME: ..."}
_NAME = r"[^\W\d]\w*"
_ENTRY = re.compile(rf"({KEYWORD})\s*(.*)", re.DOTALL | re.IGNORECASE)
_LET = re.compile(rf"({_NAME})\s*:?=(?!=)\s*(.*)", re.DOTALL)
_NAMED = re.compile(rf"({_NAME})\s*:\s*(.*)", re.DOTALL)
_INDUCTION = re.compile(rf"by\s+induction\s+on\s+({_NAME})")
_USING = re.compile(r"using\s+(.*)")
_CALC = re.compile(r"calc\b(?!\s*[<>=!*/^])\s*:?\s*(.*)")
_RELATION = re.compile(r"[<>=≤≥]|\\(?:le|ge|leq|geq|lt|gt)\b")
_TRAILING_HINT = re.compile(r"(.*?)\s+((?:using|by\s+induction)\s.*)")
_SOURCE = re.compile(r"source:\s*(.*)")
_MORE_FORMULA = re.compile(
    r"[+*/^<>=]|(?:-|(?:and|or|implies|iff|if|else|where)\b).*(?:[<>≤≥≠]|[=!]=)|- \S+$"
)
_DEFINED = re.compile(rf"({_NAME})\(")
_SOME_CALL = Var("#")
_COMMENT = re.compile(rf"({STRING.pattern})|#.*")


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
    source: str = ""
    calc: tuple["Entry", ...] = ()  # the lines of its chain, each with its own hints
    has_parameters: bool = False  # then the text is the whole definition, from its name on
    unread_inputs: tuple[str, ...] = ()  # the files out of reach that might define its LaTeX commands

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    def __str__(self) -> str:
        if self.problem:
            return self.text
        if self.has_parameters:
            return f"{self.kind} {self.text}"
        name = "" if not self.name else f"{self.name} = " if self.kind == "let" else f"{self.name}: "
        return f"{self.kind} {name}{self.text}"


def unreadable(path: str, number: int, line: str, problem: str) -> Entry:
    return Entry(path, number, "claim", line.strip(), problem=problem)


def file_names(entry: Entry) -> Iterator[str]:
    """Whatever may name a file in an entry: its strings, and the bare names that it loads."""
    text = " ".join((entry.text, *entry.using, *(line.text for line in entry.calc)))
    yield from re.findall(rf"load\s*\(\s*({_NAME})", text)
    for string in STRING.findall(text):
        yield string[1:-1].replace('""', '"')


def is_near_miss(word: str) -> bool:
    return bool(difflib.get_close_matches(word[:30].lower(), ["workbench"], cutoff=0.8))


def _is_source(line: str, entry: Entry) -> bool:
    return entry.kind in ("assume", "define") and bool(_SOURCE.match(line))


def _starts_chain(line: str, entry: Entry) -> bool:
    return entry.kind in ("claim", "false", "show") and bool(_CALC.fullmatch(line))


def is_hint(line: str, entry: Entry) -> bool:
    """Whether a line below the entry is about it, and no part of its text."""
    return bool(_INDUCTION.match(line) or _USING.match(line) or _starts_chain(line, entry)) or _is_source(
        line, entry
    )


class _Unresolved(Dialect):
    """For the shape of a line alone: any function may be defined above it, and it may range over classes."""

    def domain(self, term: Term, element: Term, in_loop: bool) -> Term:
        return term if term == Var("classes") else super().domain(term, element, in_loop)

    def call(self, name: str, arguments: Sequence[Term | Option], place: int | None) -> Term:
        return super().call(name, arguments, place) if name in (*FUNCTIONS, *SIGNATURES) else _SOME_CALL


def _shape(text: str) -> Term | None:
    try:
        return parse(text, dialect=_Unresolved())
    except InputError:
        return None


def parses(text: str) -> bool:
    return _shape(text) is not None


def formula(entry: Entry) -> str:
    """The text without the head of a definition."""
    head = HEAD.fullmatch(entry.text) if entry.has_parameters else None
    return head[3] if head else entry.text


def _without_comment(line: str) -> str:
    return _COMMENT.sub(lambda found: found[1] or "", line).strip()


def _started(path: str, number: int, line: str) -> Entry:
    if not (found := _ENTRY.fullmatch(line)):
        problem = "a line must start with let, define, assume, claim, false or show, or be indented"
        return unreadable(path, number, line, problem)
    kind, rest = found[1].lower(), found[2]
    if kind in ("let", "define") and (head := _DEFINED.match(rest)):
        return Entry(path, number, kind, rest, head[1], has_parameters=True)
    defined = _LET.fullmatch(rest) if kind in ("let", "define") else None
    if named := defined or (kind != "let" and _NAMED.fullmatch(rest)):
        return Entry(path, number, kind, named[2], named[1])
    if kind in _FORMS:
        return unreadable(path, number, line, f"write {_FORMS[kind]}")
    return Entry(path, number, kind, rest.removeprefix(":").strip())


def _chained(entry: Entry, line: str) -> Entry:
    """A line that starts with a comparison is a new link, and any other continues the link above."""
    if found := _TRAILING_HINT.fullmatch(line):
        return _chained(_chained(entry, found[1]), found[2])
    if started := _CALC.fullmatch(line):
        problem = "a claim has one `calc`" if entry.calc else entry.problem
        problem = problem if entry.kind == "claim" else "`calc` proves a claim, so it belongs below `claim`"
        return replace(entry, calc=(Entry(entry.path, entry.line, "link", started[1]),), problem=problem)
    if _RELATION.match(line):
        return replace(entry, calc=(*entry.calc, Entry(entry.path, entry.line, "link", line)))
    return replace(entry, calc=(*entry.calc[:-1], _continued(entry.calc[-1], line)))


def _continued(entry: Entry, line: str) -> Entry:
    if entry.calc or _starts_chain(line, entry):
        return _chained(entry, line)
    if found := _INDUCTION.fullmatch(line):
        return replace(entry, induction=found[1])
    if _is_source(line, entry):
        return replace(entry, source=_SOURCE.sub(r"\1", line))
    if entry.source and _MORE_FORMULA.match(line):
        return replace(
            entry, problem=f"`{line[:60]}` could continue the formula or its source: put that last"
        )
    if entry.source:
        return replace(entry, source=f"{entry.source} {line}")
    if found := _USING.fullmatch(line):
        return replace(entry, using=(*entry.using, found[1]))
    return replace(entry, text=f"{entry.text} {line}".strip())


def block_entries(path: str, lines: Iterable[tuple[int, str]]) -> list[Entry]:
    """The entries in numbered lines. A line that is indented past an entry continues it."""
    entries: list[Entry] = []
    margin = 0
    for number, raw in lines:
        if not (line := raw.strip() if _SOURCE.match(raw.strip()) else _without_comment(raw)):
            continue
        indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
        if entries and (is_hint(line, entries[-1]) or (indent > margin and not _ENTRY.match(line))):
            entries[-1] = _continued(entries[-1], line)
        else:
            entries.append(_started(path, number, line))
            margin = indent
    return entries


def reads_as_claim(line: str) -> bool:
    """Whether a line that stands where nothing is checked was surely meant to be checked."""
    if not line.lstrip().startswith(("claim", "false", "show")):
        return False
    entry = _started("", 0, _without_comment(line))
    if entry.problem or (term := _shape(entry.text)) is None:
        return False
    is_prose = entry.kind == "show" or is_latex(entry.text)
    return has_query(term) or (not is_prose and (term == _SOME_CALL or sort_of(term) == "truth"))
