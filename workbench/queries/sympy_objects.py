"""The symbols of SymPy objects keep their identity and their assumptions, or are refused."""

from collections.abc import Iterable, Mapping
from typing import Any

import sympy

from ..checker.statements import forall
from ..checker.terms import COMPLEX, INTEGERS, NATURALS, REALS, Declaration, Term, Var, app, family
from ..reading.classes import bare_point
from ..reading.counts import counts_in
from ..reading.errors import InputError
from ..reading.parser import form

Symbols = Mapping[str, Any]  # each SymPy symbol, under its name in the language

_CONDITIONS = {
    **{"positive": "x > 0", "negative": "x < 0", "nonnegative": "x >= 0", "nonpositive": "x <= 0"},
    **{"nonzero": "x != 0", "even": "x % 2 == 0", "odd": "x % 2 == 1"},
}


def by_name(symbols: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for name, symbol in symbols:
        if named.setdefault(name, symbol) != symbol:
            fix = "Use one symbol throughout, or give each its own name."
            raise InputError(f"two different SymPy symbols are called {name}", fix=fix)
    return named


def _range(name: str, symbol: Any) -> tuple[Term, list[Term]]:
    """The domain and the conditions that say all that SymPy assumes."""
    assumed = symbol.assumptions0
    if assumed == sympy.Dummy(complex=True).assumptions0:
        return COMPLEX, []
    kept = {"real": True} | ({"integer": True} if symbol.is_integer else {})
    conditions = []
    for flag, condition in _CONDITIONS.items():
        if assumed.get(flag) and not sympy.Dummy(**kept).assumptions0.get(flag):
            kept[flag] = True
            conditions.append(form(condition, x=Var(name)))
    if not assumed.items() <= sympy.Dummy(**kept).assumptions0.items():
        fix = f"A symbol may be real, complex, integer, {', '.join(_CONDITIONS)}."
        raise InputError(f"what SymPy assumes of {symbol} cannot be stated in the language", fix=fix)
    if symbol.is_integer:
        is_implied = form("x >= 0", x=Var(name))
        return NATURALS if symbol.is_nonnegative else INTEGERS, [c for c in conditions if c != is_implied]
    return REALS, conditions


def assumptions(symbols: Symbols) -> list[Term]:
    """What is assumed of the symbols, beyond that they are real."""
    found = []
    for name, symbol in symbols.items():
        domain, conditions = _range(name, symbol)
        if domain == COMPLEX:
            raise InputError(f"{symbol} is complex, where a real number is needed", fix="Use real=True.")
        found += [app("in", Var(name), domain)] * (domain != REALS) + conditions
    return found


def _declared(symbols: Symbols, counts: frozenset[str] = frozenset()) -> tuple[list[Declaration], list[Term]]:
    ranges = {name: _range(name, symbol) for name, symbol in symbols.items()}
    variables = [
        (name, NATURALS if domain == REALS and name in counts else domain)
        for name, (domain, _) in ranges.items()
    ]
    return variables, [condition for _, conditions in ranges.values() for condition in conditions]


def closed(statement: Term, symbols: Symbols) -> Term:
    """The statement for all values that its symbols may take."""
    return forall(*_declared(symbols, counts_in(statement)), statement) if symbols else statement


def as_class(formula: Term, symbols: Symbols) -> Term:
    """A formula in braces, with each symbol declared, so that `ax` stays one parameter."""
    point = {name: symbols[name] for name in bare_point(symbols)}
    if not point or len(point) == len(symbols):
        fix = "Call the coordinates x, y, z or x1, x2, ..., and the parameters anything else."
        raise InputError(f"this formula has no {'parameter' if point else 'point'}", fix=fix)
    if "x" in point and (indexed := [name for name in point if name[0] == "x" and name != "x"]):
        raise InputError(f"{indexed[0]} could be a parameter or a coordinate", fix="Give it another name.")
    coordinates, restrictions = _declared(point)
    if restrictions:
        fix = "A coordinate may be real, complex or an integer. Join any other condition to the formula."
        raise InputError(f"a class cannot assume {restrictions[0]} of its point", fix=fix)
    parameters, conditions = _declared(
        {name: symbols[name] for name in symbols if name not in point}, counts_in(formula)
    )
    if any(domain == COMPLEX for _, domain in coordinates):
        parameters = [(name, over if symbols[name].is_real else COMPLEX) for name, over in parameters]
    return family(coordinates, parameters, conditions, formula)
