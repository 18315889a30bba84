"""What a rule cannot settle itself, and leaves to the maker of its step."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from .smtlib import Script
from .terms import Declaration, Term


@dataclass(frozen=True)
class Unsatisfiable:
    """SMT-LIB declarations and assertions that must have no model."""

    script: str
    logic: str


@dataclass(frozen=True)
class Search:
    """A procedure's exhaustive search, which must return True."""

    search: Callable[..., object]
    arguments: tuple[object, ...]


@dataclass(frozen=True)
class Cited:
    """The step relies on the theorem of this name."""

    name: str


Need = Term | Unsatisfiable | Search | Cited


def unsatisfiable(variables: Iterable[Declaration], formulas: Iterable[Term]) -> Unsatisfiable:
    script = Script(variables, formulas)
    return Unsatisfiable(script.text(), script.logic)
