"""Which names stand for whole numbers, and the domain of a variable to which LaTeX gives none."""

import itertools
from collections.abc import Collection
from dataclasses import replace

from ..checker.operators import MIRRORED, QUANTIFIERS
from ..checker.sorts import sort_of
from ..checker.statements import all_of, conjuncts
from ..checker.terms import (
    LABELS,
    NATURALS,
    OO,
    REALS,
    App,
    Binder,
    Call,
    Num,
    Scope,
    Term,
    Var,
    app,
    is_op,
    subterms,
)
from .errors import InputError
from .greek import GREEK
from .signatures import SIGNATURES, arguments_of

UNSTATED = app("set", Var("_"))  # the domain that the translation of LaTeX writes for such a variable
# What letters usually name. A letter alone never makes a variable whole.
USUAL_INDICES, USUAL_LENGTHS = frozenset("ijklmn"), frozenset("dDkKmnN")
_USUAL_REALS = frozenset((*"pqxyz", *GREEK, *GREEK.values()))
_LOOPS = {"inf": "min", "sup": "max"}


def _looks_real(name: str) -> bool:
    return name.partition("_")[0] in _USUAL_REALS


def _counted(count: Term) -> frozenset[str]:
    """In `floor(x)`, `1/eps` and `alpha*n`, the count does not make x, eps or alpha whole."""
    if not isinstance(count, App) or count.op in ("floor", "ceil"):
        return count.free if isinstance(count, Var) else frozenset()
    names = frozenset().union(*map(_counted, count.args))
    reals = frozenset(filter(_looks_real, names))
    if count.op == "/":
        return names - (reals & count.args[1].free)
    return (names - reals or names) if count.op == "*" else names


def counts_in(term: Term) -> frozenset[str]:
    """The free variables that stand in a count."""
    counts = term.children if is_op(term, "sauer", "range", "classes") else ()
    if is_op(term, "binomial", "factorial", "entry"):
        counts = term.children[-1:]
    if isinstance(term, Call) and term.name in SIGNATURES:
        given = arguments_of(term, "count", "index", "class or number")
        counts = tuple(each for each in given if sort_of(each) == "number")
    return term.free and term.free & frozenset().union(*map(_counted, counts), *map(counts_in, term.children))


def _positions(term: Term) -> frozenset[str]:
    """The free names in an index or in a vector's length, before vectors are written out."""
    found = frozenset().union(*map(_positions, term.children))
    if isinstance(term, Scope):
        lengths = (over.children[1] for _, over in term.variables if is_op(over, "^"))
        return found.difference(term.names).union(*map(_counted, lengths))
    if isinstance(term, Var):
        return frozenset(itertools.filterfalse(_looks_real, term.name.split("_")[1:]))
    if is_op(term, "range"):  # the n of `k <= n/2`, which is rounded
        return found.union(*(part.free & USUAL_LENGTHS for part in subterms(term) if is_op(part, "/")))
    return found | _counted(term.children[1]) if is_op(term, "index") else found


def _is_whole(end: Term) -> bool:
    """Once its names are taken for counts."""
    if isinstance(end, Num | Var):
        return end.value.denominator == 1 if isinstance(end, Num) else not _looks_real(end.name)
    is_closed = is_op(end, "+", "*", "neg", "^", "min", "max", "binomial", "factorial", "oo")
    return is_op(end, "floor", "ceil") or (is_closed and all(map(_is_whole, end.children)))


def _end(name: str, side: str, conditions: list[Term], later: Collection[str]) -> tuple[Term, Term] | None:
    """The last whole number that a condition allows on this side, `<` or `>`; and that condition."""
    for test in (each for each in conditions if isinstance(each, App) and each.op in ("<", "<=", ">", ">=")):
        for op, (near, far) in ((test.op, test.args), (MIRRORED[test.op], test.args[::-1])):
            if near != Var(name) or op[0] != side or name in far.free:
                continue
            if isinstance(far, Var) and far.name in later:  # as in 1 <= i < j <= n
                if found := _end(far.name, side, conditions, set(later) - {far.name}):
                    return found[0], far
            elif far.free.isdisjoint(later):
                end = far if _is_whole(far) else app("floor" if op in ("<=", ">") else "ceil", far)
                return end + {"<": -1, ">": 1}[op] if op == side and OO not in subterms(far) else end, test
    return None


def _as_loop(loop: Binder) -> Binder:
    """Each variable runs between its bounds or, if it has none, over the labels of a loss."""
    conditions, variables = conjuncts(*loop.conditions), list(loop.variables)
    for position, (name, domain) in enumerate(loop.variables):
        if domain == UNSTATED:
            low, high = (_end(name, side, conditions, loop.names[position + 1 :]) for side in "><")
            if low and (high or (loop.kind in ("sum", "prod") and not low[0].free)):
                conditions = [each for each in conditions if each not in (low[1], high and high[1])]
                variables[position] = name, app("range", low[0], high[0] if high else OO)
            else:
                variables[position] = name, LABELS
    return replace(loop, variables=tuple(variables), conditions=(all_of(conditions),) if conditions else ())


def with_domains(binder: Binder) -> Binder:
    """A sum's variable is whole, and so is any other that is a count or an index. The rest are real."""
    if not (unstated := {name for name, domain in binder.variables if domain == UNSTATED}):
        return binder
    inside = app("list", *binder.children)
    whole = counts_in(inside) | _positions(inside)
    if binder.kind in ("sum", "prod") or (binder.kind in _LOOPS and unstated <= whole):
        return _as_loop(replace(binder, kind=_LOOPS.get(binder.kind, binder.kind)))
    if binder.kind not in QUANTIFIERS and (name := min(unstated & (USUAL_INDICES | whole), default="")):
        fix = rf"Write {name} \in \{{1, \dots, n\}}, {name} \in \mathbb{{N}} or {name} \in [a, b]."
        raise InputError(f"{name} could be a whole or a real number here", binder.place, fix)
    domains = {name: NATURALS if name in whole else REALS for name in unstated}
    return replace(
        binder, variables=tuple((name, domains.get(name, over)) for name, over in binder.variables)
    )
