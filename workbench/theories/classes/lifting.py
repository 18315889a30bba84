"""A flat formula as linear conditions: each term is a sum of weights(parameters) times features(point)."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from flint import fmpq, fmpq_mat

from workbench.checker.arithmetic.polynomials import Ring, monomial
from workbench.checker.errors import Undecided
from workbench.checker.operators import COMPARISONS
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.terms import ONE, TRUE, Family, Term, Var, app, is_op

from .flattening import flat, flattened, within
from .procedures.conditions import both, leaves, sides_read
from .procedures.signs import Vector, integral


def coefficients(term: Term, point: frozenset[str]) -> dict[tuple[Term, Term], fmpq]:
    """The coefficient of each product of a monomial in the parameters and one in the point."""
    ring, found = Ring(term), {}
    if any(atom.free & point and atom.free - point for atom in ring.atoms):
        raise Undecided("a function mixes the point with the parameters")
    for coefficient, powers in ring.monomials(ring.polynomial(term)):
        names = frozenset().union(*(atom.free for atom in powers))
        # An irrational constant joins the point only where no parameter can absorb it.
        of_point = {atom: n for atom, n in powers.items() if atom.free & point or (names and names <= point)}
        of_parameters = {atom: n for atom, n in powers.items() if atom not in of_point}
        found[monomial(fmpq(1), of_parameters), monomial(fmpq(1), of_point)] = coefficient
    return found


def combination(factors: Sequence[fmpq], terms: Sequence[Term]) -> Term:
    pairs = zip(factors, terms, strict=True)
    return app("+", *(monomial(factor, {} if term == ONE else {term: 1}) for factor, term in pairs if factor))


def echelon(rows: Sequence[Sequence[fmpq]], width: int) -> list[list[fmpq]]:
    """A basis of the span of the rows, in reduced form."""
    reduced, rank = fmpq_mat(len(rows), width, [entry for row in rows for entry in row]).rref()
    return reduced.tolist()[:rank]


def pivot(row: Sequence[fmpq | int]) -> int:
    return next(position for position, entry in enumerate(row) if entry)


@dataclass(frozen=True)
class Lift:
    """`matrices[term][i][j]` multiplies `weights[i]*features[j]`. The last of each is 1.

    The weights need not take all values, and `condition` is only implied by the constraints.
    """

    body: Term
    condition: Term
    weights: tuple[Term, ...]
    features: tuple[Term, ...]
    matrices: dict[Term, list[list[fmpq]]]

    def varies(self, term: Term) -> bool:
        """Whether the term depends on the point."""
        return any(any(row[:-1]) for row in self.matrices[term])

    def feature_space(self) -> list[list[fmpq]]:
        """A basis of the functions of the point that the terms combine, apart from the constant."""
        rows = [row[:-1] for matrix in self.matrices.values() for row in matrix if any(row[:-1])]
        return echelon(rows, len(self.features) - 1)

    def rows(self, term: Term, features: Sequence[Sequence[fmpq]]) -> list[Vector]:
        """At each point, a positive multiple of the term as a linear form in the weights."""
        table = fmpq_mat(len(features), len(self.features), [entry for row in features for entry in row])
        return [integral(row) for row in (table * fmpq_mat(self.matrices[term]).transpose()).tolist()]


def _is_plain(formula: Term) -> bool:
    return all(is_op(leaf, *COMPARISONS) for leaf in leaves(formula))


def _lifted(body: Term, condition: Term, point: frozenset[str]) -> Lift:
    tables = {term: coefficients(term, point) for part in (body, condition) for term in sides_read(part)}
    pairs = [pair for table in tables.values() for pair in table]
    monomials, features = ([*dict.fromkeys(p[side] for p in pairs if p[side] != ONE), ONE] for side in (0, 1))
    columns = [
        [table.get((m, feature), fmpq(0)) for m in monomials]
        for table in tables.values()
        for feature in dict.fromkeys(feature for _, feature in table)
    ]
    basis = echelon([*columns, [fmpq(int(m == ONE)) for m in monomials]], len(monomials))
    leading = [monomials[pivot(row)] for row in basis]
    matrices = {
        term: [[table.get((m, feature), fmpq(0)) for feature in features] for m in leading]
        for term, table in tables.items()
    }
    return Lift(
        body, condition, tuple(combination(row, monomials) for row in basis), tuple(features), matrices
    )


def are_linear(terms: Iterable[Term]) -> bool:
    ring = Ring(*(terms := list(terms)))
    return all(isinstance(a, Var) for a in ring.atoms) and all(
        ring.polynomial(t).total_degree() < 2 for t in terms
    )


@functools.lru_cache(maxsize=1024)
def lift_of(family: Family) -> Lift:
    """It describes the family wherever the formula is defined."""
    family, point = flattened(family), frozenset(family.point_names)
    if not _is_plain(family.body):
        raise Undecided("a quantifier remains")
    ranges = all_of(within(Var(name), domain) for name, domain in family.parameters)
    constraints = conjuncts(flat(ranges, point, frozenset(family.parameter_names)), *family.conditions)
    kept = [part for part in constraints if part != TRUE and _is_plain(part)]
    free = _lifted(family.body, TRUE, point)
    if kept and not are_linear(free.weights):
        # A constraint on one part of a weight would split it into parts that only seem to be free.
        kept = [part for part in kept if _lifted(family.body, part, point).weights == free.weights]
    return _lifted(family.body, both(*kept), point) if kept else free
