"""Sums, powers, logarithms and binomials as unknowns, about which a solver is told nothing."""

import contextlib
import functools
from collections.abc import Iterable

from .arithmetic.normal import normal
from .arithmetic.polynomials import cancelled, whole
from .errors import Rejected, Undecided, require
from .evaluate import literal, value
from .inequalities.abstraction import is_opaque
from .operators import LOOPS
from .sequents import is_finite_real
from .sorts import sort_of
from .statements import all_of
from .terms import ONE, App, Binder, E, Num, Scope, Term, Var, app, fresh, is_op, substitute

_MOST_UNROLLED = 64


def summation(term: Term) -> tuple[str, Term, Term, Term] | None:
    """The index, the first and the last of its values, and the summand of a sum over one range."""
    match term:
        case Binder("sum", ((index, App("range", (first, last))),), (), summand):
            return index, first, last, summand
    return None


def summed(index: str, first: Term, last: Term, summand: Term) -> Term:
    return Binder("sum", ((index, app("range", first, last)),), (), summand)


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
    if is_op(term, "^") and term.children[0] == ONE:
        return ONE
    with contextlib.suppress(Rejected):
        if not term.free and isinstance(number := literal(value(term)), Num):
            return number
        if is_op(term, "binomial", "sauer") and isinstance(term.children[1], Num):
            size = Var("n")
            return substitute(normal(term.rebuilt((size, term.children[1]))), {"n": term.children[0]})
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


def named(formulas: Iterable[Term]) -> tuple[dict[str, Term], list[Term]]:
    """A new variable for each unknown, and the formulas in those. Defined parts can keep their values."""
    names: dict[Term, str] = {}

    @functools.cache
    def walk(term: Term) -> Term:
        if is_unknown(term):
            require(is_finite_real(term), "the term may be infinite")
            return Var(names.setdefault(term, f"w#{len(names)}"))
        if isinstance(term, Scope) and term.kind != "->":
            raise Undecided("a quantifier stands inside the statement")
        return term.map(walk)

    renamed = [walk(canonical(formula)) for formula in formulas]
    return {name: term for term, name in names.items()}, renamed
