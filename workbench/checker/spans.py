"""A formula that is the sign of a combination of fixed functions of the point."""

from dataclasses import dataclass

from flint import fmpq, fmpq_mat

from ..language.terms import COMPARISONS, NEGATED, ONE, App, Family, Term, app
from .errors import Undecided
from .polynomials import Ring, monomial


@dataclass(frozen=True)
class Span:
    """The formula is `offset(x) + g1(p)*basis1(x) + ... + gk(p)*basisk(x)`, compared with 0 by `op`."""

    op: str
    offset: Term
    basis: tuple[Term, ...]


def comparison(formula: Term) -> tuple[str, Term]:
    """The formula as one term that is compared with 0."""
    match formula:
        case App("not", (inner,)):
            op, term = comparison(inner)
            return NEGATED[op], term
        case App(op, (left, right)) if op in COMPARISONS:
            return op, left - right
    raise Undecided("the formula is not a single comparison")


def span_of(family: Family) -> Span:
    """It describes the family wherever the formula is defined."""
    op, term = comparison(family.body)
    ring, point = Ring(term), set(family.point_names)
    if any(atom.free & point and atom.free - point for atom in ring.atoms):
        raise Undecided("a function mixes the point with the parameters")
    rows: dict[Term, dict[Term, fmpq]] = {}
    for coefficient, powers in ring.monomials(ring.polynomial(term)):
        weight = monomial(fmpq(1), {atom: n for atom, n in powers.items() if atom.free - point})
        feature = monomial(fmpq(1), {atom: n for atom, n in powers.items() if not atom.free - point})
        rows.setdefault(weight, {})[feature] = coefficient
    offset = app("+", *(_scaled(c, feature) for feature, c in rows.pop(ONE, {}).items()))
    features = list(dict.fromkeys(feature for row in rows.values() for feature in row))
    entries = [row.get(feature, 0) for row in rows.values() for feature in features]
    reduced, rank = fmpq_mat(len(rows), len(features), entries).rref()
    basis = (
        app("+", *(_scaled(reduced[i, j], feature) for j, feature in enumerate(features) if reduced[i, j]))
        for i in range(rank)
    )
    return Span(op, offset, tuple(basis))


def _scaled(coefficient: fmpq, feature: Term) -> Term:
    return monomial(coefficient, {} if feature == ONE else {feature: 1})
