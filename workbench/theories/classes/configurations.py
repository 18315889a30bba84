"""Unknown points that must take given labelings, as formulas for a solver."""

import functools
import itertools
from collections.abc import Sequence

from workbench.checker.errors import require
from workbench.checker.registry import Unsatisfiable, unsatisfiable
from workbench.checker.statements import all_of
from workbench.checker.terms import (
    ONE,
    REALS,
    TRUE,
    Declaration,
    Family,
    Term,
    Var,
    app,
    family,
    is_op,
    substitute,
)

from .families import Point
from .lifting import combination, lift_of, pivot
from .membership import realising, unknowns
from .periodicity import simplest, within_one_period


@functools.lru_cache(maxsize=64)
def relaxed(given: Family) -> Family:
    """Each weight becomes a parameter, and each feature a coordinate. No labeling is lost."""
    lift = lift_of(given)
    space = lift.feature_space()
    point = [Var(f"u{i + 1}") for i in range(max(1, len(space)))]
    weights = [Var(f"w{i + 1}") for i in range(len(lift.weights) - 1)]
    columns, features = [*map(pivot, space), -1], [*point[: len(space)], ONE]

    def rewritten(formula: Term) -> Term:
        if not formula.children or is_op(formula, "and", "or"):
            return formula.map(rewritten)
        term, zero = formula.children
        factors = [row[column] for row in lift.matrices[term] for column in columns]
        products = [h if w == ONE else w if h == ONE else w * h for w in (*weights, ONE) for h in features]
        return formula.rebuilt((combination(factors, products), zero))

    declared = ([(variable.name, REALS) for variable in part] for part in (point, weights))
    conditions = [rewritten(lift.condition)] * (lift.condition != TRUE)
    return family(next(declared), next(declared), conditions, rewritten(lift.body))


def alternating(first: int, length: int) -> str:
    return "".join(str((first + i) % 2) for i in range(length))


def _first_feature(given: Family) -> Term:
    lift = lift_of(given)
    return next((combination(row, lift.features[:-1]) for row in lift.feature_space()), ONE)


class Configuration:
    """Points in the order of their first coordinate, which any set of points can be given."""

    def __init__(self, given: Family, size: int, relax: bool) -> None:
        self.family = plain = relaxed(given) if relax else simplest(given)[0]
        self.key = _first_feature(given) if relax else Var(given.point_names[0])
        self._bounds = within_one_period(plain.variables, [plain.body, *plain.conditions])
        copies = [unknowns(plain.point, f"x{i}") for i in range(size)]
        self.points: list[Point] = [point for _, point in copies]
        self.variables = [declaration for declared, _ in copies for declaration in declared]
        self.formulas = [app("<=", left[0], right[0]) for left, right in itertools.pairwise(self.points)]
        self.formulas += [bound for point in self.points for bound in self._bounded(plain.point_names, point)]

    def _bounded(self, names: Sequence[str], values: Sequence[Term]) -> list[Term]:
        chosen = dict(zip(names, values, strict=True))
        return [substitute(bound, chosen) for bound in self._bounds if bound.free <= chosen.keys()]

    def taking(self, labels: str) -> tuple[list[Declaration], Term]:
        """Parameters of its own for a labeling, and the formula that they give it."""
        declared, formulas = realising(self.family, self.points, labels, f"p{labels}")
        bounds = self._bounded(self.family.parameter_names, [Var(name) for name, _ in declared])
        return declared, all_of([*bounds, *formulas])

    def taking_most(self, labelings: Sequence[str], spare: int) -> tuple[list[Declaration], list[Term]]:
        """The points take all of the labelings but `spare`."""
        require(len(set(labelings)) == len(labelings), "a labeling is repeated")
        parts = [self.taking(labels) for labels in labelings]
        variables, formulas = (
            [d for declared, _ in parts for d in declared],
            [formula for _, formula in parts],
        )
        if spare:
            formulas = [app("<=", app("+", 0, *(app("if", formula, 0, 1) for formula in formulas)), spare)]
        return [*self.variables, *variables], [*self.formulas, *formulas]

    def impossibility(self, labelings: Sequence[str], spare: int) -> Unsatisfiable:
        return unsatisfiable(*self.taking_most(labelings, spare))
