"""Where the label of a formula can change, and how to solve that for one variable."""

import contextlib
import functools
import itertools
from collections.abc import Iterator

from workbench.checker.arithmetic.polynomials import Ring, cancelled
from workbench.checker.errors import Rejected
from workbench.checker.operators import COMPARISONS
from workbench.checker.statements import conjuncts
from workbench.checker.terms import ZERO, App, Family, Num, Term, Var, app, is_op, substitute, subterms
from workbench.prover.reals.roots import coefficients_by_degree

_MOST_PIECES = 8


def _pieces(term: Term) -> Iterator[Term]:
    """The smooth terms that this one follows somewhere, taking no notice of rounding."""
    match term:
        case App("abs", (inner,)):
            options: tuple[Term, ...] = (inner, -inner)
        case App("min" | "max" | "clip" | "floor" | "ceil", args) | App("if", (_, *args)):
            options = tuple(args)
        case App(_, args) if term.free:
            choices = itertools.product(*(itertools.islice(_pieces(arg), _MOST_PIECES) for arg in args))
            yield from map(term.rebuilt, choices)
            return
        case _:
            yield term
            return
    for option in options:
        yield from _pieces(option)


def _without_roots(term: Term) -> Term:
    """A term that is 0 wherever this one is."""
    for root in (node for node in subterms(term) if is_op(node, "sqrt") and node.free):
        with contextlib.suppress(Rejected):
            ring = Ring(term, root.children[0])
            if root in ring.atoms:
                square = ring.fraction(root**2 - root.children[0])[0]
                return ring.term(ring.fraction(term)[0].resultant(square, ring.atoms.index(root)))
    return term


def _kinks(node: Term) -> Iterator[Term]:
    match node:
        case App(op, (left, right)) if op in COMPARISONS:
            yield left - right
        case App("in", (element, App("set" | "range", ends))):
            yield from (element - end for end in ends)
        case App("floor" | "ceil", (inner,)):
            yield from (inner, inner - 1)
        case App("abs" | "sign" | "tanh" | "atan" | "sinh" | "erf" | "sqrt", (inner,)):
            yield inner
        case App("min" | "max" | "clip", args):
            yield from (one - other for one, other in itertools.combinations(args[:4], 2))


@functools.lru_cache(maxsize=64)
def gaps(formula: Term) -> list[Term]:
    """Terms at whose zeros the formula may change its truth."""
    found = (kink for node in subterms(formula) for kink in _kinks(node) if kink.free <= formula.free)
    pieces = (piece for kink in found for piece in itertools.islice(_pieces(kink), _MOST_PIECES))
    return list(dict.fromkeys(_without_roots(piece) for piece in pieces if piece.free))


def solutions(gap: Term, name: str) -> list[Term]:
    """Values of the variable at which the gap is 0, the shortest first."""
    found: list[Term] = []
    with contextlib.suppress(Rejected):
        ring = Ring(gap)
        if [atom for atom in ring.atoms if name in atom.free] != [Var(name)]:
            return found
        for factor, _ in ring.fraction(gap)[0].factor()[1]:
            parts = coefficients_by_degree(ring, factor, Var(name))
            if max(parts) == 1:
                found.append(cancelled(-parts.get(0, ZERO) / parts[1]))
            elif max(parts) == 2:
                middle = cancelled(-parts.get(1, ZERO) / (2 * parts[2]))
                found.append(middle + app("sqrt", cancelled(middle**2 - parts[0] / parts[2])))
    return sorted(found, key=size)


def size(term: Term) -> int:
    return sum(5 if is_op(node, "/", "sqrt") else not isinstance(node, Num) for node in subterms(term))


@functools.lru_cache(maxsize=64)
def tied(family: Family, section: tuple[Term, ...] = ()) -> dict[str, Term]:
    """Variables that an equation in the point alone, or the parameters alone, ties to the rest."""
    ties: dict[str, Term] = {}
    for equation in conjuncts(*family.conditions, family.body, *section):
        sides = (family.point_names, family.parameter_names)
        if is_op(equation, "==") and (names := next((s for s in sides if equation.free <= set(s)), None)):
            gap = substitute(equation.children[0] - equation.children[1], ties)
            options = [(name, found) for name in reversed(names) for found in solutions(gap, name)]
            if options:
                name, solution = min(options, key=lambda option: size(option[1]))
                ties = {other: substitute(term, {name: solution}) for other, term in ties.items()}
                ties[name] = solution
    return ties


def sections(family: Family) -> Iterator[tuple[Term, ...]]:
    """Equations in the point and in the parameters that keep to one piece of a piecewise equation."""
    point = set(family.point_names)
    for node in (node for node in subterms(family.body) if is_op(node, "==", "!=")):
        for gap in gaps(node)[:_MOST_PIECES]:
            with contextlib.suppress(Rejected):
                expanded = cancelled(gap)
                parts = expanded.children if is_op(expanded, "+") else ()
                own = app("+", *(part for part in parts if part.free <= point))
                if len(own.free) > 1 and (rest := cancelled(gap - own)).free.isdisjoint(point):
                    yield app("==", own, 0), app("==", rest, 0)
