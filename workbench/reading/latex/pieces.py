"""Plain text that remembers where in the LaTeX each part of it stood."""

import bisect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ..errors import InputError

Kind = Literal[
    "name", "number", "brackets", "bars", "loose", "braced", "sum", "product", "term", "sign", "set"
]
_MARK = re.compile("\0([0-9]+)\0")
_ATOM = re.compile(r"[\w.]+")


def marked(text: str, place: int) -> str:
    return f"\0{place}\0{text}"


def unmarked(text: str) -> str:
    return _MARK.sub("", text)


def bracketed(text: str) -> str:
    return text if _ATOM.fullmatch(unmarked(text)) else f"({text})"


def with_places(text: str) -> tuple[str, Callable[[int], int]]:
    """The text alone, and the place in the source of each place in it."""
    first, *parts = _MARK.split(text)
    starts, places, length = [0], [0], len(first)
    for place, part in zip(parts[::2], parts[1::2], strict=True):
        starts.append(length)
        places.append(int(place))
        length += len(part)
    return unmarked(text), lambda place: places[bisect.bisect_right(starts, place) - 1]


@dataclass(frozen=True)
class Piece:
    """An operand, or one of the signs and words between operands.

    Braces print as nothing: a sum in them is `loose`, and a product `braced`.
    `names` are those that it could declare.
    """

    text: str
    place: int
    kind: Kind = "term"
    names: tuple[str, ...] = ()
    is_bold: bool = False

    def __str__(self) -> str:
        return marked(self.text, self.place)

    @property
    def plain(self) -> str:
        return unmarked(self.text)

    @property
    def sign(self) -> str:
        return self.text if self.kind == "sign" else ""


@dataclass(frozen=True)
class Set(Piece):
    """What follows `\\in`: the domain in `text`, a further test of each number, and a vector's length."""

    test: Callable[[str], str] | None = None
    length: str = ""

    def domain(self) -> str:
        return f"{bracketed(self.text)}^{bracketed(self.length)}" if self.length else self.text

    def conditions(self, member: Piece) -> list[str]:
        if self.test is None:
            return []
        if not self.length or (member.names[1:] and unmarked(self.length) == str(len(member.names))):
            return [self.test(each) for each in member.names or [bracketed(str(member))]]
        index = next(
            name for name in ("i", "j", "k", "index") if name not in (*member.names, unmarked(self.length))
        )
        vectors = member.names or [bracketed(str(member))]
        return [f"all({self.test(f'{each}[{index}]')} for {index} in 1..{self.length})" for each in vectors]

    def holds(self, member: Piece) -> str:
        stated = [] if self.test and self.domain() == "R" else [f"{member} in {self.domain()}"]
        return f"({' and '.join((*stated, *self.conditions(member)))})"


def tight(piece: Piece, is_scripted: bool = False) -> Piece:
    if piece.kind == "loose" or (is_scripted and piece.kind == "braced"):
        raise InputError("braces print as nothing, so this is not held together", piece.place, "Use ( and ).")
    return piece
