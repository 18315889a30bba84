"""A question about a metric presupposes that the metric has a value somewhere."""

import contextlib

from workbench.checker.arithmetic.normal import factored
from workbench.checker.definedness import defined, settled
from workbench.checker.errors import Rejected
from workbench.checker.statements import all_of, any_of, conjuncts, exists, form
from workbench.checker.terms import REALS, Call, Term, Var, app, applied, fresh, is_op, substitute
from workbench.reading.signatures import SIGNATURES

_CONFUSIONS = (("1/2", "1/3", "1/5"), ("1/2", "1/4", "1/5"), ("1/2", "1/3", "1/7"), ("1/3", "1/11", "1/2"))


def metrics_of(call: Call) -> list[Term]:
    arguments = zip(SIGNATURES[call.name].arguments, call.args, strict=False)
    found = [given for parameter, given in arguments if parameter.kind == "metric"]
    return [*found, *filter(None, [call.option("metric")])]


def metric_at(metric: Term, prior: Term, tp: Term, fp: Term) -> Term:
    return applied(metric, tp, fp, prior - tp, 1 - prior - fp, prior)


def metric_defined(metric: Term, generic: bool) -> Term:
    """That it has a value at some confusion matrix. A few are spelt out, which spares the prover a search.

    A `generic` metric may divide by a factor such as `a*TP + b*FP`, though that vanishes at a = b = 0.
    """
    prior, tp, fp = (Var(fresh(name, metric.free)) for name in ("prior", "TP", "FP"))
    rates = {rate.name: REALS for rate in (prior, tp, fp)}
    fixed, varying = list[Term](), list[Term]()
    for part in conjuncts(defined(metric_at(metric, prior, tp, fp))):
        pieces = [part]
        if generic and is_op(part, "!=") and not part.free.isdisjoint(metric.free):
            with contextlib.suppress(Rejected, ZeroDivisionError):
                content, factors = factored(part.children[0])
                unmixed = (f for f, _ in factors if f.free <= metric.free or f.free.isdisjoint(metric.free))
                pieces = [settled(app("!=", factor, 0)) for factor in unmixed] if content else pieces
        for piece in pieces:
            (fixed if piece.free.isdisjoint(rates) else varying).append(piece)
    samples = (dict(zip(rates, map(form, sample), strict=True)) for sample in _CONFUSIONS)
    positive = form("0 < a < p and 0 < b < 1 - p", p=prior, a=tp, b=fp)
    somewhere = [
        *(settled(substitute(all_of(varying), sample)) for sample in samples),
        exists(rates.items(), [positive], all_of(varying)),
    ]
    return all_of([*fixed, settled(any_of(somewhere))])


def metrics_have_values(call: Call, generic: bool) -> Term:
    """The form of a metric is a matter of algebra, and so always generic."""
    is_generic = generic or call.name == "linear_fractional"
    return all_of(metric_defined(metric, is_generic) for metric in metrics_of(call))
