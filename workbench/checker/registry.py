"""The table of rules and procedures, and what is checked of a claim and its data before any of them runs.

Each is a function `(claim, **data)`. It raises `Rejected` or yields what the claim still needs: closed
statements that earlier steps must have established, obligations, and cited theorems. It derives those
from the claim. `data` are only hints, and their annotations say how a certificate stores them.
"""

import contextlib
import functools
import importlib
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from . import rules
from .arithmetic.balls import has_nonreal_root
from .arithmetic.signs import is_complex
from .definedness import may_hide
from .errors import Rejected, require
from .evaluate import holds
from .sequents import is_finite
from .smtlib import Script
from .sorts import is_query, require_well_formed, sort_of
from .terms import OO, REALS, TRUE, App, Binder, Declaration, Num, Term, app, is_op, subterms
from .theory import library


@dataclass(frozen=True)
class Tolerance:
    """What a rule deals with itself."""

    infinite: tuple[str, ...] = ()  # the data that may be infinite, or hold a query
    nonreal: bool = False  # hints that are not real
    anything: bool = False  # as a rule of logic does, which holds whatever its terms stand for


@functools.lru_cache(maxsize=1 << 14)
def _obstacle(term: Term) -> str:
    """Why algebra cannot take some part of the term for a number, though `defined` asks nothing of it."""
    match term:
        case App("root", (_, index)) if not isinstance(index, Num):
            return "the index of a root must be written as a number"
        case Binder(kind) if kind != "list":
            for _, domain in term.variables:
                if kind in ("sum", "prod", "min", "max") and is_op(domain, "R", "Z", "N", "C"):
                    return f"a {kind} over all of {domain} may have no value"
                members = domain.children if is_op(domain, "set") else ()
                if not all(sort_of(member) == "number" and is_finite(member) for member in members):
                    return "a variable ranges over something that is not a finite number"
    return next(filter(None, map(_obstacle, term.children)), "")


@functools.lru_cache(maxsize=1 << 14)
def endless_range(term: Term) -> Term | None:
    """A range such as `1..oo`. It has a meaning that no rule knows, so it is not `undefined` either."""
    if is_op(term, "range") and OO in subterms(term):
        with contextlib.suppress(Rejected):
            if all(OO not in subterms(end) or holds(app("in", end, REALS)) for end in term.children):
                return None
        return term
    return next(filter(None, map(endless_range, term.children)), None)


def _terms_in(data: object) -> Iterator[Term]:
    if isinstance(data, Term):
        yield data
    elif isinstance(data, Mapping):
        yield from _terms_in(list(data.values()))
    # The items of a list have one type, so a long list of integers or labels need not be read.
    elif isinstance(data, tuple) or (isinstance(data, list) and data and not isinstance(data[0], int | str)):
        for part in data:
            yield from () if isinstance(part, Num) else _terms_in(part)


def require_plain(term: Term) -> None:
    require(not endless_range(term), "a range has no end")
    require(not _obstacle(term), _obstacle(term))


def require_nothing_planted(claim: Term, data: Mapping[str, object], needed: Iterable[Term]) -> None:
    """A hint that is equal to a number, and yet `undefined`, would pass that on to the number."""
    hints = [hint for part in data.values() for hint in _terms_in(part)]
    hints += [node for f in hints if sort_of(f) == "function" for node in filter(is_query, subterms(f))]
    hiding = (hint for hint in hints if sort_of(hint) in ("number", "list", "tuple") and may_hide(hint))
    if any(not is_op(claim, "undefined") or hint not in subterms(claim) for hint in hiding):
        nodes = subterms(app("list", claim, *needed))
        require(not any(is_op(node, "undefined") for node in nodes), "a hint may be undefined")


def admit(tolerated: Tolerance, claim: Term, data: Mapping[str, object]) -> None:
    require(not claim.free, "a claim must bind all its variables")
    require_well_formed(claim)
    require(not endless_range(claim), "a range has no end")
    if tolerated.anything:
        return
    require_plain(claim)
    require(not is_complex(claim), "this rule is about real numbers")
    for name, part in data.items():
        for hint in _terms_in(part):
            is_nonreal = has_nonreal_root(hint) and is_complex(hint)
            require(tolerated.nonreal or not is_nonreal, "a hint is not a real number")
            if sort_of(hint) not in ("truth", "class") and name not in tolerated.infinite:
                require(is_finite(hint), "a hint may be infinite")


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
    """Mark a rule that itself deals with what `admit` would otherwise refuse."""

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
