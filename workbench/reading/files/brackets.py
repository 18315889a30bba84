"""Brackets hold a cell together, as quotation marks do."""

import re

BRACKET = re.compile(r"[()\[\]{}]")
MAX_DEPTH = 20

_MARK = re.compile(r""""[^"]*"|(?<=[(\[{, ])'[^']*'(?=[)\]},:])|[()\[\]{}]""")
_SEPARATORS = ",;| \t\"'#"
# Noncharacters, which Unicode keeps for a program's own use.
_STAND_INS = "".join(chr(0xFDD0 + offset) for offset in range(len(_SEPARATORS)))
_HIDE, _SHOW = str.maketrans(_SEPARATORS, _STAND_INS), str.maketrans(_STAND_INS, _SEPARATORS)
_STRING = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_CONSTRUCTOR = re.compile(r"(?:frozenset|set)\((.*)\)|c(\(.*\))")


def _spans(text: str) -> list[tuple[int, int]]:
    """Of the outermost brackets."""
    spans, depth, start = [], 0, 0
    for mark in _MARK.finditer(text):
        if mark[0] in "([{":
            start, depth = start if depth else mark.start(), depth + 1
            if depth > MAX_DEPTH:
                return []
        elif mark[0] in ")]}" and depth and not (depth := depth - 1):
            spans.append((start, mark.end()))
    return spans


def masked(text: str) -> str:
    """With the separators inside brackets hidden."""
    pieces, done = [], 0
    for start, end in _spans(text):
        pieces += [text[done:start], text[start:end].translate(_HIDE)]
        done = end
    return "".join(pieces) + text[done:]


def unmasked(text: str) -> str:
    return text.translate(_SHOW)


def is_group(cell: str) -> bool:
    return cell[:1] + cell[-1:] in ("()", "[]", "{}") and _spans(cell) == [(0, len(cell))]


def as_group(cell: str) -> str:
    """A set as Python, R or a mathematician prints it, in plain brackets. Any other cell is unchanged."""
    if made := _CONSTRUCTOR.fullmatch(cell):
        return made[1] or made[2] or "{}"
    return "{}" if cell == "∅" else cell


def members(group: str, by_spaces: bool = True) -> list[str]:
    """What stands in the brackets, with any quotation marks. Spaces separate only where commas do not."""
    inner = masked(group[1:-1])
    bare = re.sub(_STRING, "", inner)
    word = r"[^,;\s][^,;]*" if re.search("[,;]", bare) or not by_spaces else r"\S+"
    return [unmasked(cell).strip() for cell in re.findall(rf"{_STRING}(?![^,;\s])|{word}", inner)]
