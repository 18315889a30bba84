"""The table of rules.

A rule is a generator `rule(claim, **data)`. It raises `Rejected` or yields what the claim still needs:
closed statements that earlier steps must have established, obligations, and cited theorems. It derives
those from the claim. `data` are only hints, and must never be believed.
"""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from ..language.terms import TRUE, Term
from . import rules
from .admission import admit
from .errors import Rejected, require
from .obligations import Need

Rule = Callable[..., Iterable[Need] | None]
AnyRule = TypeVar("AnyRule", bound=Rule)
_RULES: dict[str, Rule] = {}


def rule(function: AnyRule) -> AnyRule:
    """Register a rule under its function's name. Its annotations say how certificates store its data."""
    require(_RULES.setdefault(function.__name__, function) is function, f"two rules are {function.__name__}")
    return function


@functools.cache
def all_rules() -> Mapping[str, Rule]:
    for module in pkgutil.iter_modules(rules.__path__):
        importlib.import_module(f"{rules.__name__}.{module.name}")
    return _RULES


def needs(name: str, claim: Term, data: Mapping[str, Any]) -> list[Need]:
    """Apply a rule to the end, so that none of its checks is skipped."""
    if name not in _RULES and name not in all_rules():
        raise Rejected(f"there is no rule {name!r}")
    admit(_RULES[name].__module__.rpartition(".")[2], name, claim, data)
    found = [need for need in _RULES[name](claim, **data) or () if need != TRUE]
    require(not any(isinstance(need, Term) and need.free for need in found), "a premise has a free variable")
    return found
