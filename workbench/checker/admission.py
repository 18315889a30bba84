"""What the rules of every subject take for granted of a claim and its data, checked once for them all."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from .arithmetic.balls import has_nonreal_root
from .arithmetic.signs import is_complex
from .definedness import may_hide
from .errors import Rejected, require
from .evaluate import holds
from .sequents import is_finite
from .sorts import is_query, require_well_formed, sort_of
from .terms import OO, REALS, App, Binder, Num, Term, app, is_op, subterms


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
