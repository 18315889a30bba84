"""The labels that concepts give to fixed points. Many points are labelled at once, by linear algebra."""

import contextlib
from collections.abc import Sequence

from flint import fmpq

from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import Values, compiled, value
from workbench.checker.terms import Family, Term

from .conditions import as_labels, sides_read, where_true
from .families import Point, labeling, parameter_values, point_values
from .lifting import SignTable, integral, lift_of

_FEW_POINTS = 5


def rational_features(family: Family, points: Sequence[Values]) -> tuple[tuple[fmpq, ...], ...]:
    found = tuple(tuple(value(feature, point) for feature in lift_of(family).features) for point in points)
    if not found or any(type(entry) is not fmpq for row in found for entry in row):
        raise Undecided("the features are not rational at these points")
    return found


class Labeler:
    """It is right if the formula is defined at the points."""

    def __init__(self, family: Family, points: Sequence[Point]) -> None:
        self.family, self.points = family, [point_values(family, point) for point in points]
        self._tables: dict[Term, SignTable] = {}
        if len(points) > _FEW_POINTS:
            with contextlib.suppress(Rejected):
                features, lift = rational_features(family, self.points), lift_of(family)
                self._body, self._weights = lift.body, [compiled(weight) for weight in lift.weights]
                self._tables = {term: SignTable(lift.rows(term, features)) for term in sides_read(lift.body)}

    def __call__(self, parameters: Sequence[Term]) -> str:
        if self._tables:
            chosen = parameter_values(self.family, parameters)
            with contextlib.suppress(Rejected):
                weights = [weight(chosen) for weight in self._weights]
                if all(type(weight) is fmpq for weight in weights):
                    vector, count = integral(weights), len(self.points)
                    signs = {term: table.signs(vector) for term, table in self._tables.items()}
                    return as_labels(where_true(self._body, signs, (1 << count) - 1), count)
        return labeling(self.family, parameters, self.points)
