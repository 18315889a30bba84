"""What a question takes for granted of its queries. The checker asks this through the library."""

import contextlib
from collections.abc import Callable

from workbench.checker.arithmetic.normal import factored, normal
from workbench.checker.arithmetic.polynomials import Ring, cancelled
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined, settled
from workbench.checker.errors import Rejected
from workbench.checker.sorts import sort_of
from workbench.checker.statements import all_of, any_of, conjuncts, exists, form
from workbench.checker.terms import FALSE, REALS, TRUE, ZERO, Call, Term, Var, app, applied, fresh, substitute
from workbench.reading.signatures import SIGNATURES, arguments_of


def is_plainly_total(call: Call) -> bool:
    """A query about a class has a value, unless it lists points. Of any other, a step must show that."""
    is_of_class = SIGNATURES[call.name].arguments[0].kind == "class" and call.name != "rademacher"
    return is_of_class and "list" not in map(sort_of, call.args[1:])


def metric_at(metric: Term, prior: Term, tp: Term, fp: Term) -> Term:
    return applied(metric, tp, fp, prior - tp, 1 - prior - fp, prior)


def _not_zero(term: Term, counts: Callable[[Term], bool]) -> Term:
    """That none of its factors that count is 0."""
    content, factors = factored(term)
    return all_of(settled(app("!=", f, 0)) for f, _ in factors if counts(f)) if content else FALSE


def metric_has_values(call: Call, generic: bool) -> Term:
    """At some confusion matrix, of which a few are spelt out to spare the prover a search.

    A `generic` metric may divide by a factor such as `a*TP + b*FP`, though that vanishes at a = b = 0.
    """
    if not (metric := next(arguments_of(call, "metric"), None)):
        return TRUE
    p, x, y = (Var(fresh(name, metric.free)) for name in ("prior", "TP", "FP"))
    rates, parts = dict.fromkeys(map(str, (p, x, y)), REALS), conjuncts(defined(metric_at(metric, p, x, y)))
    for k, part in enumerate(parts if generic or call.name == "linear_fractional" else ()):
        with contextlib.suppress(Rejected):
            if part.free & metric.free and part == app("!=", divisor := part.children[0], 0):
                parts[k] = _not_zero(divisor, lambda f: f.free <= metric.free or not f.free & metric.free)
    varying = all_of(part for part in conjuncts(*parts) if part.free & rates.keys())
    samples = ({p.name: form("1/2"), x.name: form("1/3"), y.name: form(fp)} for fp in ("1/5", "1/7"))
    somewhere = exists(rates.items(), [form("0 < x < p and 0 < y < 1 - p", p=p, x=x, y=y)], varying)
    anywhere = any_of([*(settled(substitute(varying, sample)) for sample in samples), somewhere])
    return all_of([*(part for part in conjuncts(*parts) if not part.free & rates.keys()), settled(anywhere)])


def has_threshold(query: Call) -> list[Term]:
    """Its variables leave the metric values, not all the same, and a positive prediction a gain that depends
    on eta. If none do, nothing is assumed, and the query is undefined."""
    (x, y), options = (fresh(name, query.free) for name in ("TP", "FP")), dict(query.options)
    body = metric_at(query.args[0], prior := options["prior"], Var(x), Var(y))
    with contextlib.suppress(Rejected):
        ring, never_zero = Ring(ratio := normal(body)), (prior, cancelled(prior - 1))
        (a0, b0, c0), (a1, b1, c1) = (
            (derivative(side, x), derivative(side, y), substitute(side, {x: ZERO, y: ZERO}))
            for side in map(ring.term, ring.fraction(ratio))
        )
        parts = a0 - b0 - options["U"] * (a1 - b1), a0 * b1 - b0 * a1, a0 * c1 - c0 * a1, b0 * c1 - c0 * b1
        slope, *minors = (_not_zero(part, lambda factor: factor not in never_zero) for part in parts)
        valued = (part for part in conjuncts(defined(body)) if part.free <= query.free)
        found = conjuncts(all_of([*valued, settled(any_of(minors)), slope]))
        if all(condition.free and condition.free <= query.free for condition in found):
            return [each for each in found if each not in (app("!=", prior, 0), app("!=", 1 - prior, 0))]
    return []
