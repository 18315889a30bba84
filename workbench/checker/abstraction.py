"""Name what a solver must not see, and state what is always true of it.

The result is satisfiable whenever the original is, so only `unsat` carries over.
"""

from collections.abc import Iterator, Sequence

from ..language.parser import form
from ..language.terms import (
    COMPARISONS,
    REALS,
    TRANSCENDENTAL,
    App,
    Declaration,
    Num,
    Scope,
    Term,
    Var,
    fresh,
    is_op,
    subterms,
)
from .balls import enclose, ends, precision
from .errors import Rejected, Undecided
from .facts import FACTS
from .normal import normal
from .polynomials import to_term


def is_opaque(term: Term) -> bool:
    symbolic_power = is_op(term, "^") and not isinstance(term.children[1], Num)
    return symbolic_power or is_op(term, *TRANSCENDENTAL, "pi", "e", "binomial", "sauer", "factorial")


def _normalised(term: Term) -> Term:
    if not any(map(is_opaque, subterms(term))):
        return term
    term = term.map(_normalised) if not is_op(term, *COMPARISONS) else term
    return term.map(_normal_or_same) if is_op(term, *COMPARISONS) else term


def _normal_or_same(term: Term) -> Term:
    try:
        return normal(term)
    except Rejected:
        return term


def _facts(original: Term, named: Term, name: Term) -> Iterator[Term]:
    if isinstance(named, App) and named.op in FACTS:
        fact = form(FACTS[named.op], u=named.args[0], w=name)
        yield form("u > 0 implies f", u=named.args[0], f=fact) if named.op == "log" else fact
    if not original.free:
        with precision(80):
            ball = enclose(original)
        if ball.is_finite():
            low, high = map(to_term, ends(ball))
            yield form("low <= w <= high", low=low, w=name, high=high)


def abstracted(
    variables: Sequence[Declaration], formula: Term, normalise: bool = False
) -> tuple[list[Declaration], list[Term]]:
    """The variables and formulas to put to a solver in place of these."""
    declared, names = list(variables), dict[Term, Term]()
    facts: list[Term] = []
    taken = {*(name for name, _ in variables)}
    taken |= {name for node in subterms(formula) if isinstance(node, Scope) for name in node.names}

    def walk(term: Term, bound: frozenset[str]) -> Term:
        inner = bound.union(term.names) if isinstance(term, Scope) else bound
        named = term.map(lambda child: walk(child, inner))
        if not is_opaque(term):
            return named
        if not bound.isdisjoint(term.free):
            raise Undecided(f"{str(term)[:80]} depends on an inner quantifier")
        if term not in names:
            taken.add(name := fresh("w", taken))
            declared.append((name, REALS))
            names[term] = Var(name)
            facts.extend(_facts(term, named, Var(name)))
        return names[term]

    result = walk(_normalised(formula) if normalise else formula, frozenset())
    return declared, [result, *facts]
