"""Where claims stand in Markdown. Each line is in a claim block, is an example, or is searched for strays."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ..checker.errors import MAX_NESTING
from ..reading.entries import KEYWORD, Entry, block_entries, is_near_miss, reads_as_claim, unreadable

# A block with one of these labels shows claims without making them.
_EXAMPLE_LABELS = ("text", "txt", "markdown", "md", "latex", "tex", "console")
# What may stand before a line's own text: quotes, bullets, numbers, and the marks of comments.
_MARGIN = re.compile(r"""(?:[\s>*+\-•%|"]|\d+[.)]|<!--|<pre>|<code>|\[\^\w+\]:|:(?!:))*+""")
_BROKEN_FENCE = re.compile(
    rf"""(?:[`~'´‘’]{{2,}}+|:::++)[\s{{.]*workbench\b(?![`'’]{{2}}|\ +(?!{KEYWORD})[a-z])
    | [^`~]*+(?:```|~~~)[`~]*+[\s{{.]*workbench[\s}}]*$
    | <(?:pre|code)\b[^>]*["'\s-]workbench["'\s>]""",
    re.IGNORECASE | re.VERBOSE,
)
_LATE_LABEL = re.compile(r"(?:[\s{]\.|language-|\}\s*|engine\s*=\s*.)workbench\b(?!\.)", re.IGNORECASE)
_LATEX_MARK = re.compile(rf"(?:[^`]*%\s*)?workbench\s*:\s*{KEYWORD}", re.IGNORECASE)
_FENCE_FIX = "Open the block with ```workbench on a line of its own, indented by at most three spaces."


def markdown() -> MarkdownIt:
    """Raw HTML is text, so that it can neither hide a block nor run in a report."""
    return MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_NESTING})


def _label(token: Token) -> str:
    word = re.search(r"\w+", token.info)
    return word[0].lower() if word else ""


def is_claim_block(token: Token) -> bool:
    return token.type == "fence" and _label(token) == "workbench"


def _span(fence: Token) -> range:
    """The numbers of a block's lines, with its fences."""
    start, end = fence.map or (0, 0)
    return range(start + 1, end + 1)


def _content(fence: Token) -> list[str]:
    return fence.content.removesuffix("\n").split("\n") if fence.content else []


def _is_unclosed(fence: Token) -> bool:
    """It has no closing fence, or has taken that of a block which opens inside it."""
    opening = re.compile(rf" {{0,3}}{fence.markup}{fence.markup[0]}*+\s*[\w{{]")
    return len(_span(fence)) < len(_content(fence)) + 2 or any(map(opening.match, _content(fence)))


def _stray_problem(line: str, inside: str) -> str | None:
    text = _MARGIN.sub("", line, count=1).removesuffix("-->")
    if _BROKEN_FENCE.match(text):
        return f"this fence {f'stands inside {inside}' if inside else 'opens no block'}. {_FENCE_FIX}"
    if reads_as_claim(text) or _LATEX_MARK.match(text):
        where = f"stands inside {inside}" if inside else "is in no ```workbench block"
        return f"this claim {where}. Move it to a ```workbench block, or to a closed ```text block."
    return None


def _strays(path: str, lines: list[str], numbers: range, inside: str = "") -> Iterator[Entry]:
    """The first line of each paragraph that was meant to be in a claim block."""
    is_reported = False
    for number in numbers:
        if not (line := lines[number - 1].strip()):
            is_reported = False
        elif not is_reported and (problem := _stray_problem(line, inside)):
            is_reported = True
            yield unreadable(path, number, line, problem)


def _fence_entries(path: str, lines: list[str], fence: Token, is_suspect: bool) -> Iterator[Entry]:
    first, opening = _span(fence).start, fence.markup + fence.info
    if is_claim_block(fence):
        if re.match(rf"[\s}}:]*{KEYWORD}(?!=)", fence.info.lower().partition("workbench")[2]):
            yield unreadable(path, first, opening, f"this claim is on the fence's line. {_FENCE_FIX}")
        yield from block_entries(path, enumerate(_content(fence), start=first + 1))
    elif (
        is_near_miss(fence.info.replace(" ", ""))
        or is_near_miss(_label(fence))
        or _LATE_LABEL.search(fence.info)
        or reads_as_claim(fence.info)
    ):
        problem = f"nothing in a block labelled {fence.info.strip()} is checked. {_FENCE_FIX}"
        yield unreadable(path, first, opening, problem)
    elif is_suspect or _label(fence) not in _EXAMPLE_LABELS:
        inside = f"the block of line {first}" + ", which was not closed" * is_suspect
        yield from _strays(path, lines, _span(fence)[1:], inside)


def markdown_entries(path: str, text: str) -> Iterator[Entry]:
    lines, number = text.split("\n"), 1
    fences = [token for token in markdown().disable("inline").parse(text) if token.type == "fence"]
    # One missing fence pairs the later ones wrongly, so it shows only at the last of its kind.
    unpaired = {fence.markup for fence in fences if _is_unclosed(fence) and not is_claim_block(fence)}
    for fence in fences:
        yield from _strays(path, lines, range(number, _span(fence).start))
        yield from _fence_entries(path, lines, fence, fence.markup in unpaired)
        number = _span(fence).stop
    yield from _strays(path, lines, range(number, len(lines) + 1))
