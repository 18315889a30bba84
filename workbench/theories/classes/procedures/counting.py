"""Bounds on the number of labelings of n points that need only the size of the formula."""

import functools
import math
from collections.abc import Callable, Iterable

from workbench.checker.arithmetic.polynomials import Ring, whole
from workbench.checker.errors import TooLarge, Undecided
from workbench.checker.obligations import Cited
from workbench.checker.terms import COMPARISONS, CONNECTIVES, REALS, App, Binder, Family, Term, Var, is_op

from .conditions import leaves, sides_read
from .families import finite_cases
from .flattening import flattened
from .lifting import lift_of
from .spans import span_of_term

# The sets on which f0 + g has a given sign, for g in a vector space of dimension k of real functions, have
# VC dimension at most k. Dudley, Central limit theorems for empirical measures (1978); Wenocur and Dudley
# (1981) (recalled)
DUDLEY = Cited("dudley")
# A class of VC dimension at most d gives n points at most sauer(n, d) labelings. Sauer (1972); Shelah
# (1972); Vapnik and Chervonenkis (1971) (recalled)
SAUER_SHELAH = Cited("sauer_shelah")
# The sign conditions of m real polynomials of degree at most d in k variables have at most sum(binomial(m,
# j)*4^j for j in 0..k)*d*(2*d - 1)^(k - 1) connected components in all. after Warren (1968), in the form
# of Basu, Pollack and Roy, On the Betti numbers of sign conditions (2005) (recalled)
WARREN = Cited("warren")
# For m polynomials of degree at most d there are at most m^2*(d + 1)^3, of degree at most 2*d^2 and
# without the last variable, such that over a connected set on which those keep their signs, the real roots
# of the given ones keep their number and order. Collins, Quantifier elimination for real closed fields by
# cylindrical algebraic decomposition (1975) (recalled)
COLLINS = Cited("collins")
_MAX_QUANTIFIERS = 8
Count = Callable[[int], int]


def product_count(dimensions: Iterable[int], size: int) -> int:
    """The most ways to choose a labeling from each of some classes with these dimensions."""
    return math.prod(sum(math.comb(size, i) for i in range(min(d, size) + 1)) for d in dimensions)


def dimensions(family: Family) -> list[int]:
    """A bound on the VC dimension of each condition on the point."""
    lift, point = lift_of(family), frozenset(family.point_names)
    read = sides_read(lift.body)
    return [
        len(span_of_term(">", term, point).basis) for term in filter(lift.varies, read) for _ in read[term]
    ]


def _product(family: Family) -> tuple[Count, list[Cited]]:
    """A labeling is fixed by those of the conditions."""
    parts = dimensions(family)
    guards = sum(map(len, sides_read(lift_of(family).body).values())) - len(parts)
    return lambda size: product_count(parts, size) << guards, [DUDLEY, SAUER_SHELAH]


def _pieces(term: Term, point: frozenset[str], unknowns: set[Term]) -> tuple[int, int, int]:
    """At a fixed point the term is one of so many polynomials, chosen by the signs of so many others; and all
    have at most this degree in the unknowns. A truth value counts as one polynomial."""
    if term.free <= point:
        return 1, 0, 0
    if isinstance(term, Var):
        unknowns.add(term)
        return 1, 0, 1
    if not isinstance(term, App):
        raise Undecided("the formula is not piecewise polynomial")
    pieces, tests, degrees = zip(*(_pieces(arg, point, unknowns) for arg in term.args), strict=True)
    if term.op in ("+", "*", "neg") or (term.op == "/" and term.args[1].free <= point):
        return math.prod(pieces), sum(tests), sum(degrees) if term.op == "*" else max(degrees)
    if term.op == "^" and (exponent := whole(term.args[1]) or 0) > 0:
        return pieces[0], tests[0], degrees[0] * exponent
    if term.op in ("abs", "sign", "min", "max", "clip", "if"):
        options = {"abs": 2 * pieces[0], "sign": 3}.get(term.op, sum(pieces))
        return options, sum(tests) + sum(pieces) ** 2, max(degrees)
    if term.op in (*COMPARISONS, *CONNECTIVES):
        return 1, sum(tests) + math.prod(pieces), max(degrees)
    raise Undecided("the formula is not piecewise polynomial")


def algebraic_size(family: Family) -> tuple[int, int, int, int]:
    """How many polynomials the formula has; their degree; how many unknowns, and quantifiers, they have."""
    degrees: list[int] = []
    unknowns: set[Term] = set()
    quantifiers = 0
    try:
        scopes = [(flattened(family).body, frozenset[str]())]
    except TooLarge:
        _, count, degree = _pieces(family.body, frozenset(family.point_names), unknowns)
        return count, max(1, degree), len(unknowns), 0
    for formula, bound in scopes:
        point = set(family.point_names) - bound
        for leaf in leaves(formula):
            if isinstance(inner := leaf.children[0] if is_op(leaf, "not") else leaf, Binder):
                if inner.variables[0][1] != REALS:
                    raise Undecided("a quantifier ranges over the integers")
                quantifiers += 1
                scopes.append((inner.body, bound.union(inner.names)))
        for term in sides_read(formula):
            ring = Ring(term)
            moving = [atom for atom in ring.atoms if atom.free - point]
            if any(not isinstance(atom, Var) and atom.free & (point | bound) for atom in moving):
                raise Undecided("the formula is not semialgebraic")
            unknowns.update(atom for atom in moving if atom.free.isdisjoint(bound))
            monomials = ring.monomials(ring.polynomial(term))
            degrees.append(max(sum(powers.get(atom, 0) for atom in moving) for _, powers in monomials))
    return len(degrees), max([1, *degrees]), len(unknowns), quantifiers


def _cells(family: Family) -> tuple[Count, list[Cited]]:
    """Labels are constant on a connected set of parameters where certain polynomials keep their signs."""
    count, degree, unknowns, quantifiers = algebraic_size(family)
    if quantifiers > _MAX_QUANTIFIERS:
        raise Undecided("there are too many quantifiers")
    for _ in range(quantifiers):
        count, degree = count**2 * (degree + 1) ** 3, 2 * degree**2
    scale = degree * (2 * degree - 1) ** (unknowns - 1) if unknowns else 1
    cited = [WARREN, COLLINS] if quantifiers else [WARREN]
    return lambda size: scale * sum(math.comb(size * count, j) << 2 * j for j in range(unknowns + 1)), cited


@functools.lru_cache(maxsize=64)
def most_labelings(family: Family, by_cells: bool) -> tuple[Count, list[Cited]]:
    """A bound on the growth function, and what it rests on."""
    found = [(_cells if by_cells else _product)(case) for _, case in finite_cases(family)]
    return lambda size: sum(count(size) for count, _ in found), [t for _, cited in found for t in cited]
