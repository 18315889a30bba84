"""The table of rules and procedures.

Each is a function `(claim, **data)`. It raises `Rejected` or yields what the claim still needs: closed
statements that earlier steps must have established, obligations, and cited theorems. It derives those
from the claim. `data` are only hints, and their annotations say how a certificate stores them.
"""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from . import rules
from .admission import Tolerance, admit, require_nothing_planted
from .errors import Rejected, require
from .smtlib import Script
from .terms import TRUE, Declaration, Term
from .theory import library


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


Check = Callable[..., Iterable[Need] | None]
AnyCheck = TypeVar("AnyCheck", bound=Check)


@dataclass(frozen=True)
class Rule:
    check: Check
    is_procedure: bool


_RULES: dict[str, Rule] = {}
_TOLERANCES: dict[Check, Tolerance] = {}


def _registered(check: AnyCheck, is_procedure: bool) -> AnyCheck:
    known = _RULES.setdefault(check.__name__, Rule(check, is_procedure))
    require(known.check is check, f"two rules are named {check.__name__}")
    return check


def rule(check: AnyCheck) -> AnyCheck:
    require(check.__module__.startswith(rules.__name__), "a rule must stand in the checker")
    return _registered(check, is_procedure=False)


def procedure(check: AnyCheck) -> AnyCheck:
    """A theory's trusted Python. An answer that uses it rests on `procedure:NAME`."""
    return _registered(check, is_procedure=True)


def tolerating(
    *infinite: str, nonreal: bool = False, anything: bool = False
) -> Callable[[AnyCheck], AnyCheck]:
    """Mark a rule that itself deals with what `admission` would otherwise refuse."""

    def marked(check: AnyCheck) -> AnyCheck:
        _TOLERANCES[check] = Tolerance(infinite, nonreal, anything)
        return check

    return marked


@functools.cache
def all_rules() -> Mapping[str, Rule]:
    """The checker's own, and the procedures that have been loaded."""
    for module in pkgutil.iter_modules(rules.__path__):
        importlib.import_module(f"{rules.__name__}.{module.name}")
    return _RULES


def rule_named(name: str) -> Rule:
    if name not in _RULES and name not in all_rules():
        library().load_procedures()
    if name not in _RULES:
        raise Rejected(f"there is no rule or procedure {name!r:.60}")
    return _RULES[name]


def needs(name: str, claim: Term, data: Mapping[str, object]) -> list[Need]:
    """Apply a rule to the end, so that none of its checks is skipped."""
    check = rule_named(name).check
    admit(_TOLERANCES.get(check, Tolerance()), claim, data)
    found = [need for need in check(claim, **data) or () if need != TRUE]
    premises = [need for need in found if isinstance(need, Term)]
    require(not any(need.free for need in premises), "a premise has a free variable")
    require_nothing_planted(claim, data, premises)
    return found
