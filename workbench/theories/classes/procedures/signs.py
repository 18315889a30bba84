"""The labels that concepts give to listed points, in bulk where the formula is linear in some weights."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence

from flint import fmpq, fmpz, fmpz_mat

from workbench.checker.arithmetic.polynomials import Ring, monomial
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import Values, compiled, folded, holds, literal
from workbench.checker.terms import Term, substitute

from .conditions import Signs, as_labels, sides_read, sign_conditions, where_true

Vector = tuple[int, ...]
LinearForm = Mapping[Term, fmpq]  # the coefficient of each weight, and of 1
_ABOVE, _BELOW = str.maketrans("+-", "10"), str.maketrans("+-", "01")
FEW_POINTS = 5


def at_point(term: Term, point: Values) -> Term:
    return folded(substitute(term, {name: literal(point[name]) for name in term.free if name in point}))


@functools.lru_cache(maxsize=1 << 12)
def linear_form(term: Term) -> LinearForm:
    """Each monomial of a polynomial is a weight."""
    ring = Ring(term)
    return {monomial(fmpq(1), powers): factor for factor, powers in ring.monomials(ring.polynomial(term))}


def integral(vector: Sequence[fmpq]) -> Vector:
    """The least positive multiple with whole entries."""
    scale = math.lcm(*(int(entry.q) for entry in vector))
    whole = [int(entry.p) * (scale // int(entry.q)) for entry in vector]
    common = math.gcd(*whole) or 1
    return tuple(entry // common for entry in whole)


class LinearForms:
    """Some terms at some points, as linear forms in the `weights`: a row for each term at each point."""

    def __init__(self, terms: Iterable[Term], points: Sequence[Values]) -> None:
        self.starts, self.count = {term: i * len(points) for i, term in enumerate(terms)}, len(points)
        forms = [linear_form(at_point(term, point)) for term in self.starts for point in points]
        self.weights = [*dict.fromkeys(weight for form in forms for weight in form)]
        self.rows = [integral([form.get(weight, fmpq(0)) for weight in self.weights]) for form in forms]

    def by_term(self, above: int, below: int) -> dict[Term, Signs]:
        everywhere = (1 << self.count) - 1
        return {
            term: (above >> at & everywhere, below >> at & everywhere) for term, at in self.starts.items()
        }


def signs_at(rows: fmpz_mat, vector: Sequence[int | fmpz]) -> Signs:
    """Bit i is about the product of row i with the vector."""
    products = (rows * fmpz_mat(len(vector), 1, vector)).entries()
    signs = "".join(["+" if product > 0 else "-" if product else "0" for product in reversed(products)])
    return int(signs.translate(_ABOVE), 2), int(signs.translate(_BELOW), 2)


def labeler(formula: Term, points: Sequence[Values]) -> Callable[[Values], str]:
    """What gives a concept's labels as 0s and 1s. It is right if the formula has a value at the points."""

    def one_by_one(concept: Values) -> str:
        return "".join("01"[holds(formula, {**concept, **point})] for point in points)

    def in_bulk(concept: Values) -> str:
        with contextlib.suppress(Rejected):
            if (found := [weight(concept) for weight in weights]) and {*map(type, found)} == {fmpq}:
                signs = forms.by_term(*signs_at(rows, integral(found)))
                return as_labels(where_true(flat, signs, (1 << len(points)) - 1), len(points))
        return one_by_one(concept)

    with contextlib.suppress(Rejected):
        if len(points) > FEW_POINTS:
            forms = LinearForms(sides_read(flat := sign_conditions(formula)), points)
            rows, weights = fmpz_mat(forms.rows), [*map(compiled, forms.weights)]
            return in_bulk
    return one_by_one
