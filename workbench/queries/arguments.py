"""Python objects as text of the language."""

import math
import numbers
import os
import sys
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..checker.errors import Undecided
from ..core.result import Result
from ..language.errors import InputError
from ..language.signatures import Parameter, Signature
from ..language.terms import Num, Term, Text


@dataclass(frozen=True)
class Expression:
    """Text of the language, as `wb.dual(H)` returns it. `pieces` are the parts that a user typed."""

    source: str
    pieces: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.source


def _joined(opening: str, parts: Iterable[Expression], closing: str) -> Expression:
    parts = list(parts)
    source = opening + ", ".join(part.source for part in parts) + closing
    return Expression(source, tuple(piece for part in parts for piece in part.pieces))


def _number(number: Any) -> str:
    if isinstance(number, numbers.Rational):
        return str(Num(Fraction(int(number.numerator), int(number.denominator))))
    if math.isnan(number):
        raise InputError("nan is not a number")
    # A float stands for the decimal that it prints as.
    return str(Num(Fraction(Decimal(str(number))))) if math.isfinite(number) else "-" * (number < 0) + "oo"


def expression(given: Any) -> Expression:
    """Text is read as the language; numbers, SymPy objects and containers stand for themselves."""
    sympy = sys.modules.get("sympy")
    match given:
        case Expression():
            return given
        case str():
            return Expression(given, (given,))
        case bool():
            return Expression(str(given).lower())
        case Term():
            return Expression(str(given))
        case Result(value_term=Term() as exact):
            return Expression(str(exact))
        case _ if sympy and isinstance(given, sympy.Basic):
            from ..backends.symbolic import from_sympy

            try:
                return expression(str(from_sympy(given)))
            except Undecided as error:
                raise InputError(str(error)) from None
        case numbers.Real() | Decimal():
            return Expression(_number(given))
        case _ if hasattr(given, "tolist"):
            return expression(given.tolist())
        case Set():
            return _joined("{", sorted(map(expression, given), key=str), "}")
        case tuple() if len(given) > 1:
            return _joined("(", map(expression, given), ")")
        case Iterable() if not isinstance(given, bytes | Mapping):
            return _joined("[", map(expression, given), "]")
    raise InputError(
        f"a {type(given).__name__} cannot be read as a term", fix="Give text, a number or a list."
    )


def _argument(given: Any, parameter: Parameter) -> Expression:
    if parameter.kind == "word" and isinstance(given, str | os.PathLike):
        return Expression(str(Text(os.fsdecode(given))))
    if parameter.kind in ("points", "numbers") and isinstance(given, tuple):
        given = list(given)
    return expression(given)


def call(signature: Signature, arguments: Iterable[Any], options: Mapping[str, Any]) -> Expression:
    """The text of a call. An option that is None is left out."""
    last = len(signature.arguments) - 1
    parts = [_argument(given, signature.arguments[min(i, last)]) for i, given in enumerate(arguments)]
    for option in signature.options:
        if options.get(option.name) is not None:
            parts.append(_joined(f"{option.name}=", [_argument(options[option.name], option)], ""))
    return _joined(f"{signature.name}(", parts, ")")
