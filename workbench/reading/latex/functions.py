"""A function with its base, its power and its argument, which may have no brackets."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ..errors import InputError
from ..signatures import SIGNATURES
from . import letters, operators
from .cursor import ARGUMENT
from .lexing import Token
from .pieces import Piece, bracketed, tight, unmarked
from .statements import in_a_row
from .symbols import FUNCTION_WORDS

if TYPE_CHECKING:
    from .terms import Translator


def _starts_operator(text: Translator) -> bool:
    return text.peek().kind == "word" or text.peek().sign in ("∑", "∏", "∫")


def _argument_in_doubt(text: Translator, function: Token, start: int) -> InputError:
    name, typed = text.source[function.place : start].strip(), text.typed(start)
    fix = f"For outside, write: {name}({typed}) ...\nFor inside, write: {name}({typed} ...)"
    return InputError(f"what follows could be inside {name} or outside", text.peek().place, fix)


def _applied_to(text: Translator, function: Token) -> tuple[str, bool]:
    """The arguments in brackets or, without them, the plain factors that follow."""
    if (
        text.peek().sign == "{"
        and text.peek(1).sign in ("(", r"\{")
        and text.past_group(1) + 1 == text.past_group()
    ):
        outer, row = text.take(), text.group()
        text.close(outer)
        return in_a_row(row), True
    if text.peek().sign == "(" and function.text in SIGNATURES:
        opener = text.take()
        with text.inside(opener.text):
            inside = letters.definiendum(text) + in_a_row(text.row())
        text.close(opener)
        return inside, True
    if text.peek().sign in ("(", "[") or (text.peek().sign == r"\{" and function.text not in SIGNATURES):
        return in_a_row(text.group()), True
    if (
        function.text in (*operators.EXTREMES, "dot")
        or not text.starts_factor()
        or function.text not in FUNCTION_WORDS
    ):
        raise InputError(
            f"{function.text} needs its argument in brackets", function.place, "Write it as f(...)."
        )
    with text.inside(), text.playing(ARGUMENT):
        start, factors = text.peek().place, [tight(text.factor())]
    while text.is_juxtaposed() and not _starts_operator(text):
        is_plain = all(re.fullmatch(r"[\w.]+", each.plain) for each in factors) and text.peek().kind == "name"
        if text.peek().gap or text.peek(1).sign == "^" or not is_plain:
            raise _argument_in_doubt(text, function, start)
        factors.append(text.factor())
    if text.peek().sign == "/" and text.peek(1).text != function.text:
        raise _argument_in_doubt(text, function, start)
    return " * ".join(map(str, factors)), False


def applied(text: Translator, token: Token) -> Piece:
    name = token.text
    if name == "arg" and text.peek().text in ("min", "max"):
        token = replace(token, text=(name := name + text.take().text))
    if name in ("E", "P", "Var"):
        return operators.mean(text, token)
    if name in operators.EXTREMES and text.peek().sign in ("_", "^"):
        return operators.looped(text, token)
    power = text.power_before_subscript()
    base = text.script() if name == "log" and text.skip("_") else None
    if not power and text.skip("^"):
        power = f"^{bracketed(str(text.script()))}"
    if power and not re.fullmatch(r"\^(\w+|\([0-9./ ()]*[./][0-9./ ()]*\))", unmarked(power)):
        fix = rf"Write \arc{name} for an inverse, or (\{name} x)^{{-1}} for a power."
        raise InputError(f"this power of {name} could be an inverse or a repetition", token.place, fix)
    inside, is_bracketed = _applied_to(text, token)
    if is_bracketed and name == "log" and token.font:
        operators.refuse_script(text, token, inside)
    called = f"{name}({inside})"
    if base and base.plain != "e":
        called = f"log2({inside})" if base.plain == "2" else f"({called}/log({base}))"
    return Piece(
        f"({called}{power})" if power else called, token.place, "brackets" if is_bracketed else "product"
    )
