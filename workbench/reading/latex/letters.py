"""A letter with its marks and its subscript, and what a bracket after it means."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ..errors import InputError
from . import operators
from .lexing import Token
from .pieces import Piece, unmarked
from .statements import in_a_row

if TYPE_CHECKING:
    from .terms import Translator

# Before a bracket, these and the capitals are more likely functions than factors.
_FUNCTIONS = ("f", "g", "h", "ell", "phi", "psi", "Phi", "F")
_FUNCTION_LETTERS = (*_FUNCTIONS, "l", "o", "sigma", "zeta", "chi", "rho", "delta")


def _decorated(text: Translator, name: str) -> str:
    while True:
        if text.skip("'") or text.skip_script("^", "'"):
            name += "_prime"
        elif text.skip_script("^", "*") or text.skip_script("^", "star"):
            name += "_star"
        else:
            return name


def _subscript(text: Translator) -> str:
    """A number, a letter or a word is part of the name. Any other is an index."""
    ahead = [text.peek(k) for k in range(12)]
    inside = (
        ahead[1 : next((k for k, t in enumerate(ahead) if t.sign == "}"), 0)] if ahead[0].sign == "{" else []
    )
    texts = [token.text for token in inside]
    if texts[1:] and all(each in text.indices for each in texts):
        text.position += len(inside) + 2
        text.uses += texts
        return "".join(f"[{each}]" for each in texts)
    if (len(inside) == 1 and inside[0].kind == "word") or (
        texts[1:] and all(t.kind == "name" for t in inside)
    ):
        text.position += len(inside) + 2
        text.uses += texts
        return "_" + "".join(texts)
    if texts[:1] == ["("] and text.past_group(1) == len(texts) + 1:
        fix = "For an index, drop the brackets. For the k-th smallest, write sorted(x)[k]."
        raise InputError("this could be an index or a rank", ahead[1].place, fix)
    if ahead[0].kind == "word":
        return f"_{text.take().text}"
    if (
        ahead[0].text in text.indices
        and ahead[1].place == ahead[0].place + 1
        and ahead[1].text in text.indices
    ):
        fix = f"Write {{{ahead[0].text}{ahead[1].text}}} in braces, or put a space before the factor."
        raise InputError(f"{ahead[1].text} could be a second index or a factor", ahead[1].place, fix)
    index = text.index()
    text.subscripts += [(unmarked(index), ahead[0].place)] * (unmarked(index) not in text.indices)
    return f"_{plain}" if (plain := unmarked(index)).isalnum() else f"[{index}]"


def _holds_sum(text: Translator, ahead: int = 0) -> bool:
    """Whether the bracket ahead is one that a factor would need."""
    inside = list(text.level(ahead + 1))
    is_raised = text.peek(text.past_group(ahead)).sign == "^"
    return any(token.sign in ("+", "-", "/") for token in inside[1:]) or (
        is_raised and text.peek(ahead + 1).sign == "frac"
    )


def _stem(name: str) -> str:
    return re.split(r"[_\[]", name)[0]


def _may_be_function(name: str) -> bool:
    return _stem(name) in _FUNCTION_LETTERS or name[0].isupper() or name.endswith("prime")


def _before_bracket(text: Translator, name: Piece) -> Piece:
    """`x(1 - x)` is a product, and `f(x + 1)` may not be."""
    opener, inside, closer = (text.peek(k) for k in range(3))
    plain, is_mean = name.plain, name.plain in ("E", "P")
    start = text.past_group(1) if opener.sign == "^" else 0
    start += (text.peek(start).sign, text.peek(start + 1).sign) == ("{", "(")  # as SymPy prints a function
    if start and text.peek(start).sign == "(" and not text.peek(start).gap:
        is_factor = _holds_sum(text, start) and _stem(plain) not in _FUNCTIONS
        if opener.sign == "^" and (is_factor or not _may_be_function(plain)):
            text.numbers.add(plain)
        else:
            text.applied.append(name)
    elif opener.sign not in ("(", "[") or opener.gap or not text.is_juxtaposed():
        is_declared = text.tokens[text.position - 2].sign in ("forall", "exists")
        text.numbers |= set() if is_declared and plain in _FUNCTIONS else {plain}
    elif (plain, inside.text, closer.sign) == ("f", "x", ")"):
        text.position += 3
        return Piece("f(x)", name.place)
    elif (opener.sign, closer.sign) == ("[", "]") and text.peek(3).sign != "_" and not is_mean:
        return Piece(f"{name}[{in_a_row(text.group())}]", name.place)
    elif is_mean and plain not in text.functions and "distributions" in text.source:
        return operators.mean(text, Token("word", plain, name.place))
    elif plain in (*text.functions, "Gamma"):
        called = "gamma" if plain == "Gamma" else plain
        return Piece(f"{called}({in_a_row(text.group())})", name.place, "brackets")
    elif plain not in text.defined and (
        _may_be_function(plain) or opener.sign == "[" or not _holds_sum(text)
    ):
        text.applied.append(name)
    return name


def definiendum(text: Translator) -> str:
    """Pass the head of `H = \\{...\\}` or of a loss, `L(u) = ...`, and give the `u ->` that stands for it."""
    if text.peek().kind != "name":
        return ""
    name, start = text.peek().text, text.past_group(2) if text.peek(1).sign == "_" else 1
    if text.peek(start).sign in ("==", ":=") and text.peek(start + 1).sign == r"\{":
        text.position += start + 1
        return ""
    end = text.past_group(start)
    stop = end
    while text.peek(stop).kind != "end" and text.peek(stop).sign not in (")", ","):
        stop = text.past_group(stop)
    later = text.tokens[text.position + end : text.position + stop]
    if text.peek(start).sign != "(" or text.peek(end).sign not in ("==", ":=") or name in text.functions:
        return ""
    if name not in (*_FUNCTIONS, "L", "l", "V") or any(token.text == name for token in later):
        return ""
    match [text.peek(k) for k in range(start + 1, end - 1)]:
        case [Token("name", margin)]:
            text.numbers.add(margin)
            head = f"{margin} -> "
        case inside if "".join(token.text for token in inside) in ("y,f(x)", "f(x),y", "yf(x)"):
            head = ""
        case [Token("name", one), Token("sign", ","), Token("name", other)] if (one == "y") != (other == "y"):
            score, head = other if one == "y" else one, ""
            if score != "t" and any(token.text == "t" for token in later):
                return ""
            text.tokens[text.position + end : text.position + stop] = (
                replace(each, text="t") if each.text == score else each for each in later
            )
        case _:
            return ""
    text.position += end + 1
    return head


def letter(text: Translator, token: Token) -> Piece:
    stem = _decorated(text, token.text)
    power = text.power_before_subscript()
    text.uses.append(stem)
    is_positive_part = text.peek(1 + (text.peek(1).sign == "{")).sign == "+"
    subscript = _subscript(text) if not is_positive_part and text.skip("_") else ""
    name = _decorated(text, stem) + subscript
    other = text.fonts.setdefault(name, token) if not subscript or token.font == "var" else token
    if other.font != token.font:
        cause = f"this and the {token.text} in column {other.place + 1} could be one letter or two"
        raise InputError(cause, token.place, "Write both alike, or rename one.")
    is_plain = name.isidentifier() and not power
    piece = Piece(
        name + power, token.place, "name" if is_plain else "term", (name,) * is_plain, token.font == "bold"
    )
    return _before_bracket(text, piece) if not power else piece
