"""Which parts of a text are LaTeX: those between dollars, or else each argument that has a command."""

import re
from collections.abc import Callable, Collection, Iterator

from ..errors import InputError
from ..signatures import SIGNATURES
from . import SIGN, lexing, without_strings
from .pieces import marked, with_places
from .terms import Translator

_MATH = re.compile(r"\$\$(.+?)\$\$|\$([^$]+)\$|\\\((.+?)\\\)", re.DOTALL)
_PROSE = re.compile(
    r"(?:[\s,.]|\b(?:for|all|any|every|each|if|then|when|whenever|where|with|and|it holds that|we have)\b)*"
)
_REMARK = re.compile(r"^ +[(（] +[)）]")  # a condition in brackets, after the formula
_CALL = re.compile(r"(?<![\\\w])(\w+)\(")
_OPTION = re.compile(rf"\s*(?:{'|'.join(sorted(lexing.OPTIONS))}|\w{{2,}})\s*=(?!=)")
_LONGEST, _DEEPEST_CALL = 10_000, 20
Span = tuple[int, int]


def _arguments(text: str, start: int, end: int) -> list[Span]:
    """Those of the call whose bracket opens before `start`; none, if it is not closed."""
    depth, spans = 0, []
    for found in re.compile(r"\\[lr]angle|\\[,;]|[][(){},]|\\begin|\\end").finditer(text, start, end):
        depth += (found[0] in (*"([{", r"\langle", r"\begin")) - (found[0] in (*")]}", r"\rangle", r"\end"))
        if depth < 0 or (not depth and found[0] == ","):
            spans.append((start, found.start()))
            start = found.end()
        if depth < 0:
            return spans if found[0] == ")" else []
    return []


def _undelimited(text: str, start: int, end: int, depth: int = 0) -> Iterator[Span]:
    if not SIGN.search(text, start, end):
        return
    arguments: list[Span] = []
    position = start
    while (call := _CALL.search(text, position, end)) and not SIGN.search(text, position, call.start()):
        inside = _arguments(text, call.end(), end) if call[1] in SIGNATURES and depth < _DEEPEST_CALL else []
        arguments += inside
        position = inside[-1][1] if inside else call.end()
    if SIGN.search(text, position, end):
        yield start, end
        return
    for first, last in arguments:
        option = _OPTION.match(text, first, last)
        yield from _undelimited(text, option.end() if option else first, last, depth + 1)


def _regions(source: str) -> list[Span]:
    text = without_strings(source)
    outside = _MATH.sub(lambda found: " " * len(found[0]), text)
    if "$" in outside:
        raise InputError("this `$` has no partner", outside.index("$"), "Close the formula with `$`.")
    if SIGN.search(outside) or _PROSE.fullmatch(_REMARK.sub("", outside).lower()):
        return list(_undelimited(text, 0, len(text)))
    return [found.span() for found in _MATH.finditer(text)]


def translated(
    source: str, names: Collection[str] = (), functions: Collection[str] = ()
) -> tuple[str, Callable[[int], int]]:
    """The plain text, and where each place of it stood. A claim file has defined the names and functions."""
    if "\0" in source:
        raise InputError("a null character has no meaning here", source.index("\0"))
    parts, position, regions = [], 0, _regions(source)
    if sum(end - start for start, end in regions) > _LONGEST:
        raise InputError(f"LaTeX is past the limit of {_LONGEST:,} characters", fix="Use the plain language.")
    for start, end in (*regions, (len(source), len(source))):
        plain = re.finditer(r"\w+|.", source[position:start], re.DOTALL)
        parts += [marked(found[0], position + found.start()) for found in plain]
        if start < end:
            tokens = lexing.tokens(source, start, end, names, functions)
            parts.append(marked(f"({Translator(source, tokens, names, functions).formula()})", start))
        position = end
    return with_places("".join(parts))
