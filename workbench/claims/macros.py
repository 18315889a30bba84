"""A paper's own LaTeX commands, and a claim with them written out."""

import re
from dataclasses import dataclass

from ..reading.errors import InputError
from ..reading.latex import without_strings
from ..reading.limits import MAX_CHARACTERS

DEFINER = re.compile(
    r"\\((?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator|DeclarePairedDelimiter"
    r"|[gex]?def|let)(?![A-Za-z])\*?\s*(?:\{\s*(\\[A-Za-z]+|\\.)\s*\}|(\\[A-Za-z]+|\\.))"
)
_SYMBOL = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_COMMAND = re.compile(r"\\[A-Za-z]+|\\.", re.DOTALL)
_COUNT = re.compile(r"\s*\[([0-9])\](?:\s*\[([^]]*)\])?")
_OPTIONAL = re.compile(r"\s*\[([^]]*)\]")
_SIZE = re.compile(r"\*|\[\\[bB]igg?\]|")
_WANTS_ARGUMENT = re.compile(
    r"\\(?:sqrt|[dtc]?(?:frac|binom)\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|\w)?)\s*$"
)
_MOST_USES, _DEEPEST = 20_000, 40


@dataclass(frozen=True)
class _Macro:
    body: str
    count: int = 0
    default: str | None = None  # of the first argument
    kind: str = ""
    problem: str = ""


def _argument(text: str, start: int) -> tuple[str, int]:
    """A group without its braces, or one symbol; and where it ends."""
    depth, first = 0, None
    for found in _SYMBOL.finditer(text, start):
        if first is None and found[0].isspace():
            continue
        first = found.end() if first is None else first
        depth += (found[0] == "{") - (found[0] == "}")
        if depth == 0:
            return text[first : found.start()] if found[0] == "}" else found[0], found.end()
        if depth < 0:
            break
    raise InputError("a command lacks an argument, or a brace is never closed", fix="Match the braces.")


def _joined(*parts: str) -> str:
    """A command's name must not run on into the next letter."""
    kept = [part for part in parts if part]
    glued = (
        " " * (k > 0 and kept[k - 1][-1].isalpha() and part[0].isalpha()) + part
        for k, part in enumerate(kept)
    )
    return "".join(glued)


class Macros:
    def __init__(self) -> None:
        self._known: dict[str, _Macro] = {}
        self._uses = 0

    def define(self, definer: re.Match[str]) -> int:
        """Note a definition in a text without comments, and say where it ends."""
        kind, name = definer[1], definer[2] or definer[3]
        try:
            macro, end = self._read(kind, definer.string, definer.end())
        except InputError as error:
            macro, end = (
                _Macro("", problem=f"the definition of {name} is not read: {error.cause}"),
                definer.end(),
            )
        if kind == "newcommand" and self._known.get(name, macro) != macro:
            macro = _Macro("", problem=f"{name} has two definitions, and either could hold")
        if kind != "providecommand" or name not in self._known:
            self._known[name] = macro
        return end

    def _read(self, kind: str, text: str, start: int) -> tuple[_Macro, int]:
        if kind == "let":
            meaning, end = _argument(text, start + len(re.findall(r"^\s*=?", text[start : start + 9])[0]))
            return self._known.get(meaning, _Macro(meaning, kind="primitive")), end
        if kind.endswith("def"):
            parameters = re.findall(r"^[^{]*", text[start : start + 80])[0]
            if not "#1#2#3#4#5#6#7#8#9".startswith(parameters.strip()):
                raise InputError("its parameters have delimiters")
            body, end = _argument(text, start + len(parameters))
            return _Macro(self.expanded(body) if kind[0] in "ex" else body, parameters.count("#")), end
        options = _COUNT.match(text, start)
        body, end = _argument(text, options.end() if options else start)
        if kind == "DeclareMathOperator":
            return _Macro(rf"\operatorname{{{body}}}"), end
        if kind == "DeclarePairedDelimiter":
            closer, end = _argument(text, end)
            return _Macro(rf"\left{body} #1\right{closer}", 1, kind="delimiter"), end
        return _Macro(body, int(options[1]), options[2]) if options else _Macro(body), end

    def expanded(self, text: str) -> str:
        self._uses = 0
        return self._expanded(text, 0) if self._known and "\\" in text else text

    def _expanded(self, text: str, depth: int) -> str:
        parts, position = [], 0
        for found in _COMMAND.finditer(without_strings(text)):
            if found.start() < position or not (macro := self._known.get(found[0])):
                continue
            self._uses += 1
            if macro.problem:
                raise InputError(macro.problem, fix="Write the formula without it.")
            parts.append(text[position : found.start()])
            body, position = self._applied(macro, text, found.end())
            if (
                depth > _DEEPEST
                or self._uses > _MOST_USES
                or len(body) + sum(map(len, parts)) > MAX_CHARACTERS
            ):
                raise InputError(f"{found[0]} expands without end, or past the limit", fix="Write it out.")
            if not macro.count and _WANTS_ARGUMENT.search(text, max(found.start() - 200, 0), found.start()):
                body = f"{{{body}}}"  # all of it is the argument
            parts.append(body if macro.kind == "primitive" else self._expanded(body, depth + 1))
        return _joined(*parts, text[position:])

    def _applied(self, macro: _Macro, text: str, position: int) -> tuple[str, int]:
        given = []
        if macro.kind == "delimiter" and (size := _SIZE.match(text, position)):
            position = size.end()
        if macro.default is not None:
            optional = _OPTIONAL.match(text, position)
            given.append(optional[1] if optional else macro.default)
            position = optional.end() if optional else position
        while len(given) < macro.count:
            argument, position = _argument(text, position)
            given.append(argument)
        pieces = re.split(f"#([1-{macro.count}])", macro.body) if macro.count else [macro.body]
        if len(pieces) * max(map(len, given), default=0) > 2 * MAX_CHARACTERS:
            raise InputError(f"written out, this is past the limit of {MAX_CHARACTERS:,} characters")
        return _joined(
            *(given[int(piece) - 1] if k % 2 else piece for k, piece in enumerate(pieces))
        ), position
