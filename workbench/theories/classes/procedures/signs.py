"""The labels that concepts give to listed points, in bulk where the formula is linear in some weights."""

import contextlib
import functools
import math
from collections.abc import Collection, Mapping, Sequence

from flint import fmpq

from workbench.checker.arithmetic.polynomials import Ring, monomial
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import Values, compiled, folded, holds, literal
from workbench.checker.operators import COMPARISONS
from workbench.checker.terms import ZERO, App, Term, app, substitute

from .conditions import Signs, as_labels, junction, opposite, sides_read, where_true

Vector = tuple[int, ...]
LinearForm = Mapping[Term, fmpq]  # the coefficient of each weight, and of 1
_TOP_BIT = bytes(b"01"[byte >> 7] for byte in range(256))
FEW_POINTS = 5


@functools.lru_cache(maxsize=1 << 10)
def sign_conditions(formula: Term) -> Term:
    """The formula as `and` and `or` over comparisons with 0."""
    match formula:
        case App("true" | "false"):
            return formula
        case App("and" | "or" as op, parts):
            return junction(op, map(sign_conditions, parts))
        case App("not", (inner,)):
            return opposite(sign_conditions(inner))
        case App(op, (left, right)) if op in COMPARISONS:
            return formula if right == ZERO else app(op, left - right, 0)
    raise Undecided("the formula is not made of comparisons")


def at_point(term: Term, point: Values) -> Term:
    return folded(substitute(term, {name: literal(point[name]) for name in term.free if name in point}))


@functools.lru_cache(maxsize=1 << 12)
def linear_form(term: Term) -> LinearForm:
    """Each monomial of a polynomial is a weight."""
    ring = Ring(term)
    return {monomial(fmpq(1), powers): factor for factor, powers in ring.monomials(ring.polynomial(term))}


def linear_forms(formula: Term, points: Sequence[Values]) -> dict[Term, list[LinearForm]]:
    return {term: [linear_form(at_point(term, point)) for point in points] for term in sides_read(formula)}


def integral(vector: Sequence[fmpq]) -> Vector:
    """The least positive multiple with whole entries."""
    scale = math.lcm(*(int(entry.q) for entry in vector))
    whole = [int(entry.p) * (scale // int(entry.q)) for entry in vector]
    common = math.gcd(*whole) or 1
    return tuple(entry // common for entry in whole)


def rows_of(forms: Sequence[LinearForm], weights: Collection[Term]) -> list[Vector]:
    return [integral([form.get(weight, fmpq(0)) for weight in weights]) for form in forms]


class SignTable:
    """The signs of many linear forms at once: each column is one long integer, with a lane for each row."""

    def __init__(self, rows: Sequence[Vector]) -> None:
        self.rows = rows
        self._height = max((sum(map(abs, row)) for row in rows), default=0)
        self._packed: dict[int, tuple[int, list[int]]] = {}

    def signs(self, vector: Sequence[int]) -> Signs:
        """Bit i is about row i. There must be a row."""
        largest = self._height * max(map(abs, vector), default=0)
        lane = 4 * (largest.bit_length() // 32 + 1)  # bytes, with a bit to spare
        if lane not in self._packed:
            columns = [[(1 << 8 * lane - 1) - 1] * len(self.rows), *zip(*self.rows, strict=True)]
            bias, *packed = (sum(entry << 8 * lane * i for i, entry in enumerate(c)) for c in columns)
            self._packed[lane] = bias, packed
        bias, packed = self._packed[lane]
        total, size = sum(map(int.__mul__, packed, vector)), lane * len(self.rows)
        return (
            int((bias + total).to_bytes(size)[::lane].translate(_TOP_BIT), 2),
            int((bias - total).to_bytes(size)[::lane].translate(_TOP_BIT), 2),
        )


class Labeler:
    """It gives a concept's labels as 0s and 1s, and is right if the formula has a value at the points."""

    def __init__(self, formula: Term, points: Sequence[Values]) -> None:
        self.formula, self.points = formula, points
        self._tables: dict[Term, SignTable] = {}
        if len(points) > FEW_POINTS:
            with contextlib.suppress(Rejected):
                self._flat = sign_conditions(formula)
                forms = linear_forms(self._flat, points)
                weights = dict.fromkeys(weight for some in forms.values() for form in some for weight in form)
                self._weights = list(map(compiled, weights))
                self._tables = {term: SignTable(rows_of(some, weights)) for term, some in forms.items()}

    def __call__(self, concept: Values) -> str:
        with contextlib.suppress(Rejected):
            found = [weight(concept) for weight in self._weights] if self._tables else []
            if found and all(type(number) is fmpq for number in found):
                vector, count = integral(found), len(self.points)
                signs = {term: table.signs(vector) for term, table in self._tables.items()}
                return as_labels(where_true(self._flat, signs, (1 << count) - 1), count)
        return "".join("1" if holds(self.formula, {**concept, **point}) else "0" for point in self.points)
