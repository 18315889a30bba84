"""Rules that pass from a universal statement to simpler ones."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from ..arithmetic.pieces import pieces, replaced
from ..definedness import defined
from ..errors import require
from ..registry import Need, rule, tolerating
from ..sequents import Sequent, is_finite, under, universal, whole_names
from ..sorts import has_query
from ..statements import all_of, conjuncts, denied
from ..terms import (
    REALS,
    TRUE,
    App,
    Binder,
    Call,
    Family,
    Term,
    Var,
    app,
    applied,
    is_op,
    substitute,
    subterms,
)


def _valued(claim: Binder, test: Term) -> list[Binder]:
    """That a test has a value. Each of its cases can be proved though it has none."""
    needed = defined(test, whole_names(claim.variables))
    return [under(claim, needed)] if needed != TRUE else []


def parts_of(claim: Binder) -> list[Binder]:
    """Statements with simpler bodies that together say the same; none, if the body is simple."""
    match claim.body:
        case App("and", args):
            return [under(claim, arg) for arg in args]
        case App("implies", (condition, conclusion)):
            return [under(claim, conclusion, condition)]
        case App("or", (*others, last)):
            return [under(claim, last, *map(denied, others))]
        case App("iff", (left, right)):
            return [under(claim, right, left), under(claim, left, right)]
        case App("if", (test, chosen, other)) if not has_query(test):
            return [under(claim, chosen, test), under(claim, other, denied(test)), *_valued(claim, test)]
        case App("==", (left, right)):
            return [under(claim, app(op, left, right)) for op in ("<=", ">=")]
        case App("not", (inner,)) if (denial := denied(inner)) != claim.body:
            return [under(claim, denial)]
        case Binder("forall") as inner if set(inner.names).isdisjoint(claim.names):
            # An empty inner domain would hide whether the outer conditions are defined.
            if not any(domain.children for _, domain in inner.variables) or not claim.conditions:
                both = replace(claim, variables=(*claim.variables, *inner.variables))
                return [under(both, inner.body, *inner.conditions)]
    return []


def _with_any_body(claim: Term) -> Binder:
    """Any statement as a `forall`, perhaps of no variables."""
    sequent = Sequent.of(claim)
    return Binder("forall", sequent.variables, sequent.conditions, sequent.body)


def _closed(statement: Binder) -> Term:
    return statement if statement.variables else Sequent.of(statement).statement


@rule
def parts(claim: Term) -> Iterator[Need]:
    """By the outermost connective of the body."""
    require(found := parts_of(_with_any_body(claim)), "the body has no parts")
    yield from map(_closed, found)


@rule
def cut(claim: Term, lemmas: list[Term]) -> Iterator[Need]:
    """The lemmas hold under the claim's conditions, and with them so does its body."""
    statement = _with_any_body(claim)
    yield from (_closed(under(statement, lemma)) for lemma in lemmas)
    yield _closed(under(statement, statement.body, *lemmas))


def halves_of(claim: Binder, test: Term) -> list[Binder]:
    return [under(claim, claim.body, case) for case in (test, denied(test))]


@rule
def dichotomy(claim: Term, test: Term) -> Iterator[Need]:
    """The claim holds where the test does, and where it does not."""
    yield from map(_closed, halves_of(_with_any_body(claim), test))


def branches_of(claim: Binder, piece: Term) -> list[Binder]:
    """The claim in each case of a term such as max(a, b), with the term's value put in its place."""
    stated = conjuncts(*claim.conditions)
    first = next((i for i, condition in enumerate(stated) if piece in subterms(condition)), len(stated))
    before = replace(claim, conditions=tuple(stated[:first]))
    return [
        under(
            before,
            replaced(claim.body, piece, value),
            test,
            *(replaced(each, piece, value) for each in stated[first:]),
        )
        for test, value in pieces(piece)
    ] + (_valued(before, piece.children[0]) if is_op(piece, "if", "sign") else [])


@rule
@tolerating("piece")
def branches(claim: Term, piece: Term) -> Iterator[Need]:
    require(found := branches_of(universal(claim), piece), "the term is not defined by cases")
    yield from found


def over_reals(claim: Binder, name: str) -> Binder:
    """The claim with this variable, on which no domain may depend, ranging over R."""
    free = name in claim.names and all(name not in domain.free for _, domain in claim.variables)
    require(free, "the variable must be the claim's own, and no domain may depend on it")
    return replace(claim, variables=tuple((n, REALS if n == name else over) for n, over in claim.variables))


def changed(claim: Binder, name: str, value: Term) -> Binder:
    conditions = sorted(conjuncts(*claim.conditions), key=lambda condition: name in condition.free)
    *conditions, body = (substitute(part, {name: value}) for part in (*conditions, claim.body))
    return replace(over_reals(claim, name), conditions=tuple(conditions), body=body)


@rule
def change_of_variable(claim: Term, name: str, value: Term, inverse: Term) -> Iterator[Need]:
    """The claim holds with `value` for the variable, and `value` takes each x that matters, at `inverse`."""
    statement = universal(claim)
    require(is_finite(value) and is_finite(inverse), "the change must be finite")
    yield changed(statement, name, value)
    reached = app("==", substitute(value, {name: inverse}), Var(name))
    yield under(statement, all_of([app("in", inverse, REALS), reached]))


@functools.lru_cache(maxsize=1 << 14)
def read_off(term: Term) -> Term:
    """The term with `sequence(i -> T)[k]` as T at k. It is equal wherever the term has a value."""
    if is_op(term, "undefined", "root") or isinstance(term, Call | Family):
        return term
    match term := term.map(read_off):
        case App("entry", (App("sequence", (function,)), position)) if is_finite(term):
            return applied(function, position)
    return term


@rule
@tolerating(anything=True)
def entries(claim: Term) -> Iterator[Need]:
    """The claim has a value, and holds with the terms of its given sequences read off."""
    yield from (defined(claim), read_off(claim))
