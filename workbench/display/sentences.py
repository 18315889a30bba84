"""The formulas inside a sentence of an explanation, for media that typeset them."""

import re
from collections.abc import Iterator, Sequence

from ..checker.terms import Term, Var, app
from ..reading.errors import InputError
from ..reading.greek import GREEK
from ..reading.parser import Dialect, parse
from ..reading.shapes import Option

_OPERATORS = ("+", "-", "*", "/", "%", "<", "<=", "=", "==", "!=", ">=", ">", "->")
_FORMULA_ALONE = re.compile(r".*[*^/()\[\]{}].*|[-+]?[0-9]+|-?[b-zB-HJ-Z]|-?[a-z][0-9]+|-?oo")


class _OfSentences(Dialect):
    """A letter may name a function, as in L(t) and psi(eps)."""

    def call(self, name: str, arguments: Sequence[Term | Option], place: int | None) -> Term:
        terms = [each for each in arguments if isinstance(each, Term)]
        if (len(name) == 1 or name in GREEK) and len(terms) == len(arguments):
            return app("apply", Var(name), *terms)
        return super().call(name, arguments, place)


def _words(sentence: str) -> Iterator[str]:
    """A space inside brackets divides nothing."""
    depth, start = 0, 0
    for position, character in enumerate(sentence):
        depth = max(0, depth + (character in "([{") - (character in ")]}"))
        if character == " " and not depth:
            yield sentence[start:position]
            start = position + 1
    yield sentence[start:]


def _formula(text: str) -> Term | None:
    """The term, if the text is just how that term prints and none of its names is an English word."""
    if not (" " in text or (text in GREEK and text.islower()) or _FORMULA_ALONE.fullmatch(text)):
        return None
    source = text.replace(" = ", " == ")
    try:
        term = parse(source, dialect=_OfSentences())
    except InputError:
        return None
    is_symbolic = all(
        name in GREEK or name == "prior" or len(name.rstrip("0123456789_")) <= 2 for name in term.free
    )
    return term if is_symbolic and str(term) == source else None


def _quoted(text: str) -> str | Term:
    """What stands in backticks is a formula, or a name and its value."""
    try:
        sides = [parse(side) for side in text.split(" = ", 1)]
    except InputError:
        return f"`{text}`"
    return app("==", *sides) if sides[1:] else sides[0]


def with_formulas(sentence: str) -> list[str | Term]:
    """A sentence as text and the formulas in it."""
    parts = enumerate(re.split(r"`([^`]*)`", sentence))
    return [piece for place, part in parts for piece in ([_quoted(part)] if place % 2 else _unquoted(part))]


def _unquoted(sentence: str) -> list[str | Term]:
    runs: list[str] = []
    for word in _words(sentence):
        if runs and (word in _OPERATORS or runs[-1].rpartition(" ")[2] in _OPERATORS):
            runs[-1] += f" {word}"
        else:
            runs.append(word)
    pieces: list[str | Term] = []
    for run in runs:
        formula = _formula(text := run.rstrip(",.;:"))
        pieces += [" ", text if formula is None else formula, run[len(text) :]]
    return pieces[1:]
