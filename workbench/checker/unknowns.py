"""Sums, powers, logarithms and binomials as unknowns, which is all that a solver sees of them.

The result is satisfiable whenever the original is, so only `unsat` carries over.
"""

import contextlib
import functools
from collections.abc import Callable, Iterable, Sequence

from .arithmetic.normal import normal
from .arithmetic.polynomials import cancelled, whole
from .errors import Rejected, Undecided
from .evaluate import worked_out
from .inequalities.facts import with_facts
from .operators import LOOPS, TRANSCENDENTAL
from .sequents import is_finite_real, whole_names
from .sorts import sort_of
from .statements import all_of
from .terms import (
    ONE,
    REALS,
    App,
    Binder,
    Declaration,
    E,
    Num,
    Scope,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
)

_MOST_UNROLLED = 64
_MOST_RELATED = 12


def summation(term: Term) -> tuple[str, Term, Term, Term] | None:
    """The index, the first and the last of its values, and the summand of a sum over one range."""
    match term:
        case Binder("sum", ((index, App("range", (first, last))),), (), summand):
            return index, first, last, summand
    return None


def summed(index: str, first: Term, last: Term, summand: Term) -> Term:
    return Binder("sum", ((index, app("range", first, last)),), (), summand)


def is_symbolic_power(term: Term) -> bool:
    return is_op(term, "^") and not isinstance(term.children[1], Num)


def is_opaque(term: Term) -> bool:
    hidden = ("pi", "e", "binomial", "sauer", "factorial", "entry", "sequence")
    return is_symbolic_power(term) or is_op(term, *TRANSCENDENTAL, *hidden)


def is_unknown(term: Term) -> bool:
    return sort_of(term) == "number" if isinstance(term, Scope) else is_opaque(term)


def _argument(term: Term) -> Term:
    term = canonical(term)
    with contextlib.suppress(Rejected):
        return term if isinstance(term, Num | Var) else cancelled(term)
    return term


def _canonical_loop(kind: str, index: str, first: Term, last: Term, summand: Term) -> Term:
    first, last = _argument(first), _argument(last)
    length = whole(_argument(last - first + 1))
    if length is not None and length <= _MOST_UNROLLED and (length > 0 or kind in ("sum", "prod")):
        return app(LOOPS[kind], *(canonical(substitute(summand, {index: first + i})) for i in range(length)))
    name = fresh("k", first.free | last.free | (summand.free - {index}))
    body = _argument(substitute(summand, {index: Var(name)}))
    return _reduced(Binder(kind, ((name, app("range", first, last)),), (), body))


def _reduced(term: Term) -> Term:
    match term := worked_out(term):
        case App("^", (Num(1), _)):
            return ONE
        case App("binomial" | "sauer" as op, (size, Num() as count)):
            with contextlib.suppress(Rejected):
                return substitute(normal(app(op, Var("n"), count)), {"n": size})
    return term


@functools.lru_cache(maxsize=1 << 16)
def canonical(term: Term) -> Term:
    """Wherever the term is defined this is too, and equal to it. Equal arguments are written alike."""
    match term:
        case Binder("sum" | "prod" | "min" | "max", ((index, App("range", (first, last))),), (), body):
            return _canonical_loop(term.kind, index, first, last, body)
        case Binder("sum", variables, conditions, body) if all(is_op(over, "range") for _, over in variables):
            inner = app("if", all_of(conditions), body, 0) if conditions else body
            for index, over in reversed(variables):
                inner = summed(index, over.children[0], over.children[1], inner)
            return canonical(inner)
        case App("exp", (exponent,)):
            return canonical(E**exponent)
        case App("log2", (argument,)):
            return canonical(app("log", argument) / app("log", 2))
        case App() if is_unknown(term) or is_op(term, "floor", "ceil", "sqrt"):
            return _reduced(term.map(_argument))
        case App():
            return term.map(canonical)
    return term


def named(
    variables: Iterable[Declaration], formulas: Iterable[Term], is_hidden: Callable[[Term], bool]
) -> tuple[dict[str, Term], list[Declaration], list[Term]]:
    """The hidden terms by their new names, all the variables, and the formulas in those."""
    names: dict[Term, str] = {}

    @functools.cache
    def walk(term: Term, bound: frozenset[str]) -> Term:
        if not is_hidden(term):
            inner = bound.union(term.names) if isinstance(term, Scope) else bound
            return term.map(lambda child: walk(child, inner))
        if not (bound.isdisjoint(term.free) and is_finite_real(term)):
            raise Undecided(f"{str(term)[:80]} depends on an inner quantifier, or may be infinite")
        return Var(names.setdefault(term, f"w#{len(names)}"))

    renamed = [walk(formula, frozenset()) for formula in formulas]
    declared = [*variables, *((name, REALS) for name in names.values())]
    return {name: term for term, name in names.items()}, declared, renamed


def _opaque_parts(term: Term) -> Iterable[Term]:
    return [term] if is_opaque(term) else (part for child in term.children for part in _opaque_parts(child))


def abstracted(
    variables: Sequence[Declaration], formula: Term, related: bool = False
) -> tuple[list[Declaration], list[Term]]:
    """The variables and formulas to put to a solver, with the stated facts. `related` adds those on pairs."""
    stated = with_facts([formula], _opaque_parts, whole_names(variables), _MOST_RELATED * related)
    return named(variables, stated, is_opaque)[1:]
