"""Metrics as functions of TP, FP and the prior."""

from typing import NamedTuple

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import Ring, cancelled
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, require
from workbench.checker.terms import ONE, REALS, Binder, Term, Var, app, applied, substitute
from workbench.reading.parser import form

TP, FP, PRIOR = Var("TP"), Var("FP"), Var("prior")
RATES = (("prior", REALS), ("TP", REALS), ("FP", REALS))
ALL_FOUR_POSITIVE = form("0 < TP < prior and 0 < FP < 1 - prior")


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


def metric_at(metric: Term, tp: Term = TP, fp: Term = FP, prior: Term = PRIOR) -> Term:
    require(isinstance(metric, Binder) and metric.kind == "->" and len(metric.names) == 5, "not a metric")
    require(metric.free.isdisjoint(dict(RATES)), "a parameter has the name of a rate")
    return applied(metric, tp, fp, prior - tp, 1 - prior - fp, prior)


def _linear_parts(term: Term) -> list[Term]:
    slopes = [cancelled(derivative(term, name)) for name in ("TP", "FP")]
    parts = [*slopes, cancelled(term - slopes[0] * TP - slopes[1] * FP)]
    require(all(part.free.isdisjoint(("TP", "FP")) for part in parts), "the metric is not linear-fractional")
    return parts


def _in_lowest_terms(body: Term) -> Coefficients:
    ring = Ring(body)
    top, bottom = map(ring.term, ring.fraction(body))
    if bottom.free.isdisjoint(("TP", "FP")):
        return Coefficients(*_linear_parts(top / bottom), *_linear_parts(ONE))
    return Coefficients(*_linear_parts(top), *_linear_parts(bottom))


def coefficients_of(metric: Term) -> Coefficients:
    """Coefficients that give the metric wherever it has a value. Their common factor may be negative."""
    try:
        return _in_lowest_terms(metric_at(metric))
    except Rejected:
        return _in_lowest_terms(normal(metric_at(metric)))


def threshold_of(metric: Term) -> Term:
    """The eta at which a positive prediction neither helps nor harms, in U and prior, in lowest terms."""
    require("U" not in metric.free, "a parameter is called U")
    (a0, b0, _, a1, b1, _), best = coefficients_of(metric), Var("U")
    return cancelled((best * b1 - b0) / (a0 - b0 - best * (a1 - b1)))


def sign_conditions(metric: Term) -> dict[str, Term]:
    """What the surrogate utility asks of the coefficients, once they are scaled to a positive denominator."""
    found = coefficients_of(metric)
    scale = cancelled(found.denominator(PRIOR / 2, (1 - PRIOR) / 2))
    signed = {"a0 >= 0": found.a0, "b0 <= 0": -found.b0, "a1 >= 0": found.a1, "b1 >= 0": found.b1}
    return {
        **{name: app(">=", scale * part, 0) for name, part in signed.items()},
        "numerator >= 0": app(">=", scale * found.numerator(), 0),
        "denominator > 0": app(">", scale * found.denominator(), 0),
    }
