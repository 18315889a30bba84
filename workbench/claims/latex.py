"""Where claims stand in LaTeX: in comments that start with `workbench:`."""

import re
from collections.abc import Iterator

from ..reading.entries import (
    KEYWORD,
    Entry,
    block_entries,
    formula,
    is_hint,
    is_near_miss,
    parses,
    reads_as_claim,
    unreadable,
)
from ..reading.latex import is_latex

# Any of these may start the comment, since one in \url or \verb does not.
_PERCENT = re.compile(r"\\.|(%+)")
_MARK = re.compile(rf"([\s!]*)workbench\s*(?:[:：]|\s(?={KEYWORD}))", re.IGNORECASE)
_OTHER_MARK = re.compile(rf"\W*(\w+(?:[ -]\w+)??)\s*(?::|\W\s*{KEYWORD})")
_BLOCK = re.compile(r"[\s%]*(?:\\begin\{workbench\}|(?:```|~~~)[`~\s{.]*workbench\b)", re.IGNORECASE)
_CONNECTIVE = r"(?:and|or|implies|iff|if|else|where|for|in|not|forall|exists|true|false)\b"
_OPERATOR = re.compile(rf"{_CONNECTIVE}|[-+*/^<>=!,:.≤≥≠∧∨⇒⇔−×·]")
_WORD = rf"\b(?!{_CONNECTIVE})[^\W\d]++"
_PROSE = re.compile(rf"[$\\]|{_WORD},?\s+{_WORD}|^\W*(?:{_CONNECTIVE}\s*)?(?=\w{{4}}){_WORD}\W*$")
_RELATION = re.compile(r"[<>≤≥≠]|[=!]=")
_LATEX_OPERATOR = (
    r"\\(?:[lg]eq?|neq?|land|lor|implies|iff|Rightarrow|cdot|times|forall|q?quad|text)(?![A-Za-z])"
)
_GOES_ON = re.compile(rf"{_LATEX_OPERATOR}|(?:{_OPERATOR.pattern}|&).*\w")
_OPEN_END = re.compile(rf"(?:{_LATEX_OPERATOR}|[-+*/^<>=:(]|\b{_CONNECTIVE})$")
_WORDS = re.compile(r"(?<![\\\w{])[^\W\d]{3,}(?:\s+\w|\W*$)")
_MOST_COMMENTS = 100  # of one line, that are searched for strays


def _continues(entry: Entry, comment: str, is_indented: bool) -> bool:
    """Whether a comment below an entry is more of it, and not a remark or a rule of dashes."""
    if is_hint(comment, entry):
        return not (comment.startswith("using") and _PROSE.search(comment.removeprefix("using") + " 0"))
    if comment.startswith("source:"):
        return False
    if is_latex(entry.text):  # its commands may be the paper's own, so its shape says nothing
        is_open = entry.text.count("{") > entry.text.count("}") or _OPEN_END.search(entry.text)
        return bool(comment) and bool(
            is_open or _GOES_ON.match(comment) or (is_indented and not _WORDS.search(comment))
        )
    if not parses(formula(entry)):
        return bool(comment)
    if not re.search(r"\w", comment := comment.partition("#")[0]):
        return len(comment) <= 2 and bool(_OPERATOR.match(comment)) and is_indented
    if _PROSE.search(comment):
        return is_indented and bool(_OPERATOR.match(comment) and _RELATION.search(comment))
    return is_indented or bool(_OPERATOR.match(comment))


def _is_stray(comment: str, below_entry: bool) -> bool:
    if (mark := _OTHER_MARK.match(comment)) and is_near_miss(mark[1]):
        return True
    definition = re.match(r"\s*let\s+\w+\s*:?=(.*)", comment)
    return reads_as_claim(comment) or bool(
        below_entry and definition and not is_latex(comment) and parses(definition[1])
    )


def latex_entries(path: str, text: str) -> Iterator[Entry]:
    run: list[tuple[int, str]] = []  # the lines of the entries that a comment may still continue
    margin = 0
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        starts = [found.end() for found in _PERCENT.finditer(line) if found[1]]
        if mark := next(filter(None, (_MARK.match(line, start) for start in starts)), None):
            run.append((number, line[mark.end() :]))
            margin = len(mark[1].expandtabs(4))
            continue
        comments = [line[start:].expandtabs(4) for start in starts[-_MOST_COMMENTS:]]
        is_stray = _BLOCK.match(line) or any(_is_stray(comment, bool(run)) for comment in comments)
        if comments and not is_stray:
            is_indented = len(comments[0]) - len(comments[0].lstrip()) > max(margin, 1)
            entries = block_entries(path, run)
            if not (entries and _continues(entries[-1], comments[0].strip(), is_indented)):
                continue
            if is_indented:
                run.append((number, " " * len(dict(run)[entries[-1].line].expandtabs(4)) + comments[0]))
                continue
        yield from block_entries(path, run)
        run = []
        if is_stray or comments:
            yield unreadable(path, number, line, "this line is not checked. Start it with `% workbench:`.")
