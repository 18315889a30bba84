"""What a rule cannot settle itself. verify.py discharges each one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..language.terms import Declaration, Term
from .smtlib import Script


@dataclass(frozen=True)
class Unsatisfiable:
    """SMT-LIB declarations and assertions that must have no model."""

    script: str
    logic: str


@dataclass(frozen=True)
class Search:
    """An exhaustive search that must return True: `kernel` is "module.function" in workbench.kernels."""

    kernel: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Theorem:
    """A general theorem that is cited and not proved. A rule yields it when it relies on it."""

    name: str
    statement: str
    source: str


Need = Term | Unsatisfiable | Search | Theorem


def unsatisfiable(variables: Iterable[Declaration], formulas: Iterable[Term]) -> Unsatisfiable:
    script = Script(variables, formulas)
    return Unsatisfiable(script.text(), script.logic)
