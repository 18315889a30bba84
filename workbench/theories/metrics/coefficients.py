"""The six coefficients of a linear-fractional metric. SymPy proposes them, and the prover confirms them."""

import contextlib
import functools
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import sympy

from workbench.backends.symbolic import Expression, from_sympy, to_sympy
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import atoms, cancelled, with_atoms
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.rules.logic import instance_of
from workbench.checker.statements import conjuncts
from workbench.checker.steps import Step, checked
from workbench.checker.terms import Binder, Call, Term, Var, app, fresh, is_op, substitute, term_of
from workbench.prover.citing import as_term, by_definition, concluded, function
from workbench.prover.proving import by, prove
from workbench.prover.reals.simplifying import simplified
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.losses import read_metric

from .procedures.presuppositions import metric_at

TP, FP, PRIOR = Var("TP"), Var("FP"), Var("prior")
_TYPICAL = {"TP": Fraction(1, 4), "FP": Fraction(1, 4)}
_TYPICAL_PARAMETER = Fraction(1, 2)
_GRID_CORNERS = ((2, 1), (1, 7), (7, 1), (7, 7))  # in tenths of the ranges of TP and FP


class Coefficients(NamedTuple):
    """The metric (a0*TP + b0*FP + c0)/(a1*TP + b1*FP + c1). Each is a term in `prior` and parameters."""

    a0: Term
    b0: Term
    c0: Term
    a1: Term
    b1: Term
    c1: Term

    def at(self, prior: Term) -> "Coefficients":
        return Coefficients(*(substitute(part, {"prior": prior}) for part in self))

    def numerator(self, tp: Term = TP, fp: Term = FP) -> Term:
        return self.a0 * tp + self.b0 * fp + self.c0

    def denominator(self, tp: Term = TP, fp: Term = FP) -> Term:
        return self.a1 * tp + self.b1 * fp + self.c1

    @property
    def of_prior(self) -> Term:
        """The function that lists them."""
        return function("prior", list(self))

    @property
    def table(self) -> dict[str, object]:
        return {"columns": list(self._fields), "rows": [list(map(simplified, self))]}


def typical_values(term: Term) -> dict[str, Term]:
    return {name: term_of(_TYPICAL.get(name, _TYPICAL_PARAMETER)) for name in term.free}


def as_rational_function(term: Term) -> tuple[Expression, Callable[[Expression], Term]]:
    """The term with a symbol for each part such as `sqrt(prior)`, and the way back from SymPy."""
    opaque = dict.fromkeys(atom for atom in atoms(term) if not isinstance(atom, Var))
    names: dict[Term, Var] = {}
    for atom in opaque:
        names[atom] = Var(fresh("atom", [*term.free, *(name.name for name in names.values())]))
    hidden = {name.name: atom for atom, name in names.items()}
    return to_sympy(with_atoms(term, names)), lambda expression: substitute(from_sympy(expression), hidden)


def _in_lowest_terms(body: Term) -> Coefficients:
    expression, back = as_rational_function(body)
    require(not expression.has(sympy.zoo, sympy.nan), "the metric divides by zero")
    x, y = to_sympy(TP), to_sympy(FP)
    top, bottom = sympy.fraction(sympy.cancel(expression))
    if not bottom.has(x, y):
        top, bottom = top / bottom, sympy.S.One
    sides = [sympy.Poly(side, x, y) for side in (top, bottom)]
    found = Coefficients(*(back(side.coeff_monomial(rate)) for side in sides for rate in (x, y, 1)))
    if any(side.total_degree() > 1 for side in sides) or any(part.free & {"TP", "FP"} for part in found):
        raise Undecided("the metric is not linear-fractional")
    return found


@functools.lru_cache(maxsize=1 << 6)
def coefficients(metric: Term) -> Coefficients:
    """They give the metric wherever it has a value, with the denominator positive at a typical point.

    The metric may be read or only parsed. It raises `Rejected` if no such form is found.
    """
    body = metric_at(metric if isinstance(metric, Binder) else read_metric(metric, {}), PRIOR, TP, FP)
    try:
        found = _in_lowest_terms(body)
    except Rejected:
        found = _in_lowest_terms(normal(body))
    if succeeds(holds, app("<", substitute(found.denominator(), typical_values(found.denominator())), 0)):
        return Coefficients(*(cancelled(-part) for part in found))
    return found


def coefficients_at(metric: Term, prior: Term) -> Coefficients:
    """Numbers, with the denominator not negative for a classifier that tosses a coin."""
    found = coefficients(metric).at(prior)
    sign = -1 if holds(app("<", found.denominator(prior / 2, (1 - prior) / 2), 0)) else 1
    return Coefficients(*(literal(value(sign * part)) for part in found))


def by_algebra(statement: Term) -> Step:
    """`prove`, for statements that coefficients fit. Their equations are identities, and need no solver."""
    if isinstance(statement, Binder) and statement.kind == "forall":
        if is_op(statement.body, "and", "implies") or isinstance(statement.body, Binder):
            return checked("parts", statement, {}, (), by_algebra)
        if is_op(statement.body, "=="):
            with contextlib.suppress(Rejected):
                return by("identity", statement)
    return prove(statement)


def _on_a_grid(statement: Binder, prior: Term) -> Step:
    """The step that the metric has values on some grid."""
    across, up = (prior, 1 - prior) if holds(app(">", prior * (1 - prior), 0)) else (term_of(1), term_of(1))
    for tp, fp in _GRID_CORNERS:
        values = [literal(value(part)) for part in (across * tp / 10, up * fp / 10, across * up / 97)]
        if succeeds(holds, instance_of(statement, values)[1]):
            return by("example", statement, values=values)
    raise Undecided("no grid was found on which the metric has values")


def are_coefficients(metric: Term, prior: Term) -> Step:
    """The step that `coefficients_at` gives the coefficients at this prior, by their definition."""

    def by_parts(statement: Term) -> Step:
        steps = (
            _on_a_grid(part, prior)
            if isinstance(part, Binder) and part.kind == "exists"
            else by_algebra(part)
            for part in conjuncts(statement)
        )
        return concluded(statement, *steps)

    claim = Call("are_coefficients", (metric, prior, as_term(list(coefficients_at(metric, prior)))))
    return by_definition(claim, "are_coefficients", by_parts).as_routine()
