"""Python objects as text of the language."""

import itertools
import math
import numbers
import os
import sys
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..checker.errors import Rejected, Undecided
from ..checker.sorts import sort_of
from ..checker.terms import OO, Num, Term, Text, Var, is_op
from ..reading.errors import InputError
from ..reading.signatures import Kind, Parameter, Signature
from ..results.result import Result

# No formula ends like this.
_FILE_ENDINGS = (
    *(".csv", ".tsv", ".xlsx", ".txt", ".dat", ".json", ".md", ".mtx", ".gz", ".bz2", ".xz", ".zip"),
    *(".gml", ".graphml", ".gexf", ".net", ".g6", ".s6", ".adjlist"),
)


@dataclass(frozen=True)
class Expression:
    """Text of the language, as `wb.dual(H)` returns it. `pieces` are the parts that a user typed."""

    source: str
    pieces: tuple[str, ...] = ()
    names_points: bool = False  # it holds a class whose points can be strings
    symbols: tuple[tuple[str, Any], ...] = ()  # the SymPy symbols that are free in it, with their names
    term: Term | None = None  # the tree of a SymPy object

    def __str__(self) -> str:
        return self.source


def _joined(opening: str, parts: Iterable[Expression], closing: str) -> Expression:
    parts = list(parts)
    source = opening + ", ".join(part.source for part in parts) + closing
    return Expression(
        source,
        tuple(piece for part in parts for piece in part.pieces),
        any(part.names_points for part in parts),
        tuple(dict.fromkeys(symbol for part in parts for symbol in part.symbols)),
    )


def _number(number: Any) -> str:
    if isinstance(number, numbers.Rational):
        return str(Num(Fraction(int(number.numerator), int(number.denominator))))
    if math.isnan(number):
        raise InputError("nan is not a number")
    # A float stands for the decimal that it prints as.
    return str(Num(Fraction(Decimal(str(number)))) if math.isfinite(number) else OO if number > 0 else -OO)


def _is_function(given: Any) -> bool:
    sympy = sys.modules.get("sympy")
    return (
        callable(given) and not isinstance(given, Iterable) and not (sympy and isinstance(given, sympy.Basic))
    )


def _traced(given: Any, kind: Kind | None = None, options: Mapping[str, Any] | None = None) -> Any:
    """A Python function as an expression. Anything else stays as it is."""
    if given is any and kind == "rule":
        return "any"
    if not _is_function(given):
        return given
    from .tracing import traced

    return expression(traced(given, kind, options))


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
            from ..backends.symbolic import from_sympy, name_of

            try:
                term = from_sympy(given)
            except Undecided as error:
                raise InputError(str(error)) from None
            symbols = sorted(((name_of(each), each) for each in given.free_symbols), key=lambda pair: pair[0])
            return Expression(str(term), (str(term),), symbols=tuple(symbols), term=term)
        case numbers.Real() | Decimal():
            return Expression(_number(given))
        case _ if _is_function(given):
            return _traced(given)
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


def _name(point: Any) -> Any:
    """The checker's name for a point."""
    if isinstance(point, numbers.Integral):
        return int(point)
    if isinstance(point, str):
        if "\n" in point:
            raise InputError(f"the name {point!r:.60} holds a line break", fix="Rename the point.")
        return str(point)
    if isinstance(point, tuple) and len(point) > 1:
        return tuple(map(_name, point))
    from ..reading.conventions import read
    from ..reading.parser import parse
    from ..reading.points import named

    if isinstance(term := read(parse(expression(point).source)), Var):
        return term.name
    try:
        return named(term)
    except Rejected:
        raise InputError(
            f"{point!r:.60} cannot name a point", fix="Use numbers, strings or tuples."
        ) from None


def point_expression(point: Any) -> Expression:
    """A point, in which a string is a name and not text of the language."""
    if isinstance(point, str):
        return Expression(str(Text(_name(point))))
    if isinstance(point, tuple | list) and len(point) > 1:
        return _joined("(", map(point_expression, point), ")")
    return expression(int(point) if isinstance(point, bool) else point)


def class_expression(given: Any, query: str = "") -> Expression:
    """Text, a path, an array, a sparse matrix, a graph, or a collection of sets or of rows of labels."""
    from ..reading.valued_classes import TAKE_FUNCTIONS

    if isinstance(given, os.PathLike) or (isinstance(given, str) and given.lower().endswith(_FILE_ENDINGS)):
        return Expression(f"load({Text(os.fsdecode(given))})", names_points=True)
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        formula = expression(_traced(given, "class"))
        if formula.term is None or not (sort_of(formula.term) == "truth" or is_op(formula.term, "sign")):
            return formula
        from .sympy_objects import as_class, by_name

        return expression(str(as_class(formula.term, by_name(formula.symbols))))
    from .python_classes import Labels, class_text

    # Only a margin tells -1 and +1 from 0 and 1, and a restriction may be asked for one.
    of_sets = [(0, 1), (-1, 1)][: 1 if query in ("fat", "restrict") else 2]
    labels = Labels(_name, of_sets) if query in (*TAKE_FUNCTIONS, "size", "restrict", "classify") else None
    return Expression(class_text(given, _name, labels), names_points=True)


def _argument(given: Any, parameter: Parameter, names_points: bool = False, query: str = "") -> Expression:
    if parameter.name == "rows" and isinstance(given, Iterable) and not isinstance(given, str):
        return _joined("[", map(point_expression, given.tolist() if hasattr(given, "tolist") else given), "]")
    if parameter.kind == "word" and isinstance(given, str | os.PathLike):
        return Expression(str(Text(os.fsdecode(given))), names_points=parameter.name == "path")
    if parameter.name == "nodes" and (nx := sys.modules.get("networkx")) and isinstance(given, nx.Graph):
        from ..results.trees import level_order

        given = level_order(given)
    if parameter.kind in ("class", "class or number"):
        return class_expression(given, query)
    if (
        parameter.kind == "points"
        and names_points
        and isinstance(given, Iterable)
        and not isinstance(given, str)
    ):
        points = list(map(point_expression, given))
        return _joined("[", sorted(points, key=str) if isinstance(given, Set) else points, "]")
    if parameter.kind in ("points", "numbers") and isinstance(given, tuple):
        given = list(given)
    return expression(given)


def _assuming(parts: list[Expression], signature: Signature, given: Any) -> Any:
    """The condition of `assuming=`, with what SymPy assumes of the parameters."""
    stated = [] if given is None else [expression(given)]
    if not (symbols := _joined("", (*parts, *stated), "").symbols):
        return given
    from .sympy_objects import assumptions, by_name

    named = by_name(symbols)
    is_loss = (parameter.kind == "loss" for parameter in signature.arguments)
    for loss in itertools.compress(parts, is_loss):
        own = dict(loss.symbols)
        for margin in own if len(own) == 1 else own.keys() & {"t"}:
            if assumed := assumptions({margin: own[margin]}):
                cause = f"the margin takes every real value, but SymPy assumes {assumed[0]}"
                raise InputError(cause, fix=f'Use Symbol("{margin}", real=True).')
    stated += [Expression(str(each)) for each in assumptions(named)]
    if not stated:
        return None
    return replace(_joined("", stated, ""), source=" and ".join(f"({each})" for each in stated))


def call(signature: Signature, arguments: Iterable[Any], options: Mapping[str, Any]) -> Expression:
    """The text of a call. An option that is None is left out."""
    parts: list[Expression] = []
    for position, given in enumerate(arguments):
        parameter = signature.arguments[min(position, len(signature.arguments) - 1)]
        if given is not None or not parameter.optional:
            given = _traced(given, parameter.kind, options)
            parts.append(_argument(given, parameter, bool(parts) and parts[0].names_points, signature.name))
    for option in sorted(signature.options, key=lambda option: option.name == "assuming"):
        given = _traced(options.get(option.name), option.kind, options)
        given = _assuming(parts, signature, given) if option.name == "assuming" else given
        if given is not None:
            parts.append(_joined(f"{option.name}=", [_argument(given, option)], ""))
    return _joined(f"{signature.name}(", parts, ")")
