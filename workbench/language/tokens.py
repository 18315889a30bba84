"""Split text into the grammar's tokens, in plain spelling, whether it was typed or pasted from a PDF."""

import re
import unicodedata
from collections.abc import Iterator

from lark import Token

from .errors import InputError
from .limits import nesting_limit

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LEXEME = re.compile(
    rf"""(?P<space>[\s\u200b\ufeff\u2061]+)
    | (?P<NUMBER>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][+\-−]?[0-9]+)?)
    | (?P<SUPERSCRIPT>⁻?[{_RAISED}]+)
    | (?P<NAME>[^\W\d{_RAISED}¼-¾⅐-⅞](?:[^\W{_RAISED}¼-¾⅐-⅞])*)
    | (?P<STRING>"[^"\n]*(?:""[^"\n]*)*"|'[^'\n]*'|“[^”\n]*”)
    | (?P<symbol>\*\*|->|\.\.|[<>=!]=|.)""",
    re.VERBOSE | re.DOTALL,
)
_PLAIN = {
    **{"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "−": "-", "–": "-", "**": "^", "÷": "/"},
    **{"×": "*", "·": "*", "⋅": "*", "∗": "*", "∧": "and", "∨": "or", "¬": "not", "∈": "in", "↦": "->"},
    **{"⇒": "implies", "⟹": "implies", "⇔": "iff", "⟺": "iff", "∀": "forall", "∃": "exists"},
    **{"∞": "oo", "π": "pi", "√": "sqrt", "ln": "log"},
}
_KINDS = {
    **dict.fromkeys(("<", "<=", "==", "!=", ">=", ">"), "RELATION"),
    **{"forall": "QUANTIFIER", "exists": "QUANTIFIER", "least": "LEAST", "in": "IN", "..": "DOTS"},
    **{"implies": "IMPLIES", "iff": "IMPLIES", "and": "AND", "or": "OR", "not": "NOT"},
    **{"+": "PLUS", "-": "MINUS", "*": "TIMES", "/": "DIVIDE", "%": "DIVIDE", "^": "POWER"},
    **{"(": "LROUND", "[": "LSQUARE", "{": "LCURLY", ")": "_RROUND", "]": "_RSQUARE", "}": "_RCURLY"},
    **{",": "_COMMA", ":": "_COLON", "->": "_ARROW", "=": "_ASSIGN"},
    **{"if": "_IF", "else": "_ELSE", "for": "_FOR", "where": "_WHERE"},
}
_CLOSES = {")": "(", "]": "[", "}": "{"}
_CLOSING = ("_RROUND", "_RSQUARE", "_RCURLY")
_FIXES = {
    "|": "Write abs(x) for |x|, `or` for a disjunction, and a colon in {x: ...}.",
    "&": "Write `and`.",
    "!": "Write factorial(n), `not` or `!=`.",
    "\\": "LaTeX is not read: write x/y, x <= y and exp(x).",
    '"': "Close the quotation.",
    "'": "Close the quotation; a name cannot hold a prime.",
}


def _lexemes(source: str) -> Iterator[Token]:
    for found in _LEXEME.finditer(source):
        kind, text = found.lastgroup or "", found.group()
        if kind == "space":
            continue
        if kind != "STRING":
            text = unicodedata.normalize("NFKC", text).replace("−", "-") if kind != "symbol" else text
            text = _PLAIN.get(text, text)
            kind = _KINDS.get(text, "NAME" if text.isidentifier() else kind)
        if kind == "symbol" or (kind == "NAME" and not text.isidentifier()):
            raise InputError(f"{found.group()!r} has no meaning here", found.start(), _FIXES.get(text, ""))
        yield Token(kind, text, found.start())


def tokens(source: str) -> Iterator[Token]:
    opened: list[tuple[Token, bool]] = []  # each open bracket, and whether it starts a call
    before = last = Token("", "")
    for token in _lexemes(source):
        place = token.start_pos
        if token.type == "_ASSIGN":
            names_option = last.type == "NAME" and before.type in ("LROUND", "_COMMA")
            if not (names_option and opened and opened[-1][1]):
                if all(bracket.type != "LCURLY" for bracket, _ in opened):
                    raise InputError("`=` compares only inside braces", place, "Write `==`.")
                token = Token("RELATION", "==", place)
        elif token.type in ("LROUND", "LSQUARE", "LCURLY"):
            opened.append((token, token.type == "LROUND" and last.type == "NAME"))
            if len(opened) > nesting_limit.get():
                raise InputError(f"brackets are nested past the limit of {nesting_limit.get()}", place)
        elif token.type in _CLOSING and (not opened or opened.pop()[0] != _CLOSES[token]):
            raise InputError(f"this `{token}` closes no `{_CLOSES[token]}`", place, "Match the brackets.")
        if last.type in ("NUMBER", "_RROUND", "SUPERSCRIPT") and token.type in ("NAME", "LROUND"):
            yield Token("JUXTAPOSE", "", place)
        yield token
        before, last = last, token
    if opened:
        bracket = opened[-1][0]
        raise InputError(f"this `{bracket}` is never closed", bracket.start_pos, "Match the brackets.")
