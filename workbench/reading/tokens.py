"""Split text into the grammar's tokens, in plain spelling, whether it was typed or pasted from a PDF."""

import itertools
import re
import unicodedata
from collections import deque
from collections.abc import Iterator

from lark import Token

from ..checker.operators import FUNCTIONS, NUMBER_SETS
from . import board
from .errors import InputError
from .greek import GREEK
from .hints import VECTORS
from .limits import nesting_limit


def _scripts(tag: str) -> str:
    """The characters that Unicode marks as raised or lowered forms of others."""
    blocks = itertools.chain(
        range(0xA0, 0x300), range(0x1D00, 0x1DC0), range(0x2070, 0x20A0), (0x2C7C, 0x2C7D)
    )
    return "".join(c for c in map(chr, blocks) if unicodedata.decomposition(c).startswith(tag))


_RAISED = _scripts("<super>")
_LOWERED_LETTERS = re.compile(f"[{''.join(filter(str.isalpha, _scripts('<sub>')))}]+")
_LETTER = rf"[^\W{_RAISED}¼-¾⅐-⅞]"
_LEXEME = re.compile(
    rf"""(?P<space>[\s\u200b\ufeff\u2061]+)
    | (?P<NUMBER>(?:[0-9]+(?:_[0-9]{{3}}(?![0-9]))*(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][+\-−]?[0-9]+)?)
    | (?P<positive>(?<=[)\]])(?:_\+|_\{{\+\}}|₊))
    | (?P<transpose>(?:\^?⊤|ᵀ)(?:\s*[*·⋅])?)
    | (?P<ORDER>[‖∥](?:_(?:[0-9]+|[a-z]\b|oo|∞)|[₁-₉]|∞))
    | (?P<raised>[{_RAISED}]+)
    | (?P<NAME>(?!\d){_LETTER}(?:_\{{{_LETTER}+\}}|{_LETTER})*)
    | (?P<STRING>"[^"\n]*(?:""[^"\n]*)*"|'[^'\n]*'|“[^”\n]*”)
    | (?P<symbol>\*\*|->|\.\.|[<>=!]=|.)""",
    re.VERBOSE | re.DOTALL,
)
_PLAIN = {
    **{"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "−": "-", "–": "-", "**": "^", "÷": "/"},
    **{"×": "*", "⋅": "·", "∗": "*", "∧": "and", "∨": "or", "¬": "not", "∈": "in", "↦": "->"},
    **{"⇒": "implies", "⟹": "implies", "⇔": "iff", "⟺": "iff", "∀": "forall", "∃": "exists"},
    **{"∞": "oo", "π": "pi", "√": "sqrt", "ln": "log", "∥": "‖", "⟶": "→"},
}
_KINDS = {
    **dict.fromkeys(board.SYMBOLS, "BOARD"),
    **dict.fromkeys(("<", "<=", "==", "!=", ">=", ">"), "RELATION"),
    **{"forall": "QUANTIFIER", "exists": "QUANTIFIER", "least": "LEAST", "in": "IN", "..": "DOTS"},
    **{"implies": "IMPLIES", "iff": "IFF", "and": "AND", "or": "OR", "not": "NOT"},
    **{"+": "PLUS", "-": "MINUS", "*": "TIMES", "·": "TIMES", "/": "DIVIDE", "%": "DIVIDE", "^": "POWER"},
    **{"(": "LROUND", "[": "LSQUARE", "{": "LCURLY", ")": "_RROUND", "]": "_RSQUARE", "}": "_RCURLY"},
    **{",": "_COMMA", ":": "_COLON", "->": "_ARROW", "=": "_ASSIGN"},
    **{"if": "_IF", "else": "_ELSE", "for": "_FOR", "where": "_WHERE"},
}
# Either the second number would start with 0, or the commas around it have the space that this one lacks.
_THOUSANDS = re.compile(
    r"[1-9][0-9]{0,2},(?:0[0-9]{2}|[0-9]{3}(?=, ))(?![0-9])|(?<=, )[1-9][0-9]{0,2},[0-9]{3}(?![0-9])"
)
_CLOSES = {")": "(", "]": "[", "}": "{"}
_CLOSING = ("_RROUND", "_RSQUARE", "_RCURLY")
_FIXES = {
    "@": VECTORS,
    "&": "Write `and`.",
    '"': "Close the quotation.",
    "'": "Close the quotation; a name cannot hold a prime.",
}


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-")


def _exponent(raised: str, place: int) -> Iterator[Token]:
    if "ᵀ" in raised:
        raise InputError("ᵀ could be a transpose or part of an exponent", place, "Write ^T, or dot(w, x).")
    if raised.startswith("⁺"):
        raise InputError("⁺ looks like a positive part", place, "Write max(0, x) for that, or ^ for a power.")
    if re.fullmatch("⁽[^⁾]*⁾", raised):
        raise InputError(f"{raised} could be an index or a derivative", place, "For a power, write ^.")
    yield Token("_RAISE", "^", place)
    yield from _lexemes(_plain(raised), place)
    yield Token("_LOWER", raised, place)


def refuse_thousands(source: str, start: int, place: int) -> None:
    if grouped := _THOUSANDS.match(source, start):
        one, two = grouped[0].replace(",", ""), grouped[0].replace(",", ", ")
        fix = f"For one, write: {one}\nFor two, write: {two}"
        raise InputError(f"{grouped[0]} could be one number or two", place, fix)


def _lexemes(source: str, offset: int = 0) -> Iterator[Token]:
    initials: dict[str, str] = {}  # the first letter of each name, as it was typed
    for found in _LEXEME.finditer(source):
        kind, text, place = found.lastgroup or "", found.group(), offset + found.start()
        if kind == "space":
            continue
        if kind == "raised":
            yield from _exponent(text, place)
            continue
        if kind in ("positive", "transpose", "ORDER"):
            order = _plain(text[1:]).lstrip("_").replace("∞", "oo")
            yield (
                Token(kind, order, place)
                if kind == "ORDER"
                else Token("BOARD", "_+" if kind == "positive" else "⊤", place)
            )
            continue
        if source.startswith("...", found.start()):
            raise InputError("dots are not read", place, "Write a range as 1..n, and a sum with `for`.")
        if kind == "NUMBER":
            if source.startswith("_", found.end()):
                raise InputError("`_` in a number separates thousands", place, "Write the digits alone.")
            refuse_thousands(source, found.start(), place)
            text = _plain(text).replace("_", "")
        elif kind == "NAME" and not (text.isascii() and text.isidentifier()):
            if re.search("[₀-₉][A-Za-z]|ᐟ", text):
                raise InputError(f"{text} could be several symbols", place, "Write each `*`, `/` and `^`.")
            text = _plain(_LOWERED_LETTERS.sub(r"_\g<0>", text)).replace("{", "").replace("}", "")
        if kind != "STRING":
            text = _PLAIN.get(text, text)
            kind = _KINDS.get(text, "NAME" if text.isidentifier() else kind)
        if kind == "symbol" or (kind == "NAME" and not text.isidentifier()):
            raise InputError(f"{found.group()!r} has no meaning here", place, _FIXES.get(text, ""))
        is_letter = kind == "NAME" and text not in NUMBER_SETS and text == _plain(found[0])
        if is_letter and (other := initials.setdefault(text, found[0][0])) != found[0][0]:
            raise InputError(f"{other} and {found[0][0]} could be one letter or two", place, "Rename one.")
        yield Token(kind, text, place)


def _with_functions(lexemes: Iterator[Token]) -> Iterator[Token]:
    """A letter before a call is a factor, as in `n log(n)`. The 2 of `sin²(x)` or `sin^2(x)` is one token."""
    ahead = deque(itertools.islice(lexemes, 5))
    while ahead:
        yield (token := ahead.popleft())
        is_letter = token.type == "NAME" and (len(token) == 1 or token in GREEK) and token not in ("E", "P")
        if is_letter and [each.type for each in ahead][:2] == ["NAME", "LROUND"]:
            yield Token("JUXTAPOSE", "", ahead[0].start_pos)
        if token.type == "NAME" and token in FUNCTIONS and token != "gamma":
            for shape in (["POWER", "NUMBER", "LROUND"], ["_RAISE", "NUMBER", "_LOWER", "LROUND"]):
                if [each.type for each in ahead][: len(shape)] == shape:
                    exponent = [ahead.popleft() for _ in shape[1:]][1]
                    yield Token("EXPONENT", str(exponent), exponent.start_pos)
        ahead.extend(itertools.islice(lexemes, 5 - len(ahead)))


def tokens(source: str) -> Iterator[Token]:
    opened: list[tuple[Token, bool]] = []  # each open bracket, and if it starts a call or is past its head
    before = last = Token("", "")
    for token in _with_functions(board.in_plain_tokens(_lexemes(source))):
        place = token.start_pos
        if token.type == "_ASSIGN":
            if fix := {"=>": "`implies` or `>=`", "=<": "`<=`"}.get(pair := source[place : (place or 0) + 2]):
                raise InputError(f"`{pair}` has no meaning here", place, f"Write {fix}.")
            names_option = last.type == "NAME" and before.type in ("LROUND", "_COMMA")
            if not (names_option and opened and opened[-1] == ("(", True)):
                if all(bracket.type != "LCURLY" for bracket, _ in opened):
                    raise InputError("`=` compares only inside braces", place, "Write `==`.")
                token = Token("RELATION", "==", place)
        elif token.type in ("_ARROW", "_COLON") and opened and opened[-1][0].type == "LCURLY":
            if token.type == "_ARROW" and not opened[-1][1]:
                token = Token("_MAPSTO", "->", place)
            opened[-1] = (opened[-1][0], True)
        elif token.type in ("LROUND", "LSQUARE", "LCURLY"):
            opened.append((token, token.type == "LROUND" and last.type == "NAME"))
            if len(opened) > nesting_limit.get():
                raise InputError(f"brackets are nested past the limit of {nesting_limit.get()}", place)
        elif token.type in _CLOSING and (not opened or opened.pop()[0] != _CLOSES[token]):
            raise InputError(f"this `{token}` closes no `{_CLOSES[token]}`", place, "Match the brackets.")
        is_factor = last.type in ("NUMBER", "_RROUND", "_LOWER", "POSTFIX")
        if is_factor and token.type == "NAME" and token.startswith("_"):
            raise InputError("only a name can have a subscript", place, "Write norm(x, p), or (...)[i].")
        if is_factor and token.type in ("NAME", "LROUND"):
            yield Token("JUXTAPOSE", "", place)
        yield token
        before, last = last, token
    if opened:
        bracket = opened[-1][0]
        raise InputError(f"this `{bracket}` is never closed", bracket.start_pos, "Match the brackets.")
