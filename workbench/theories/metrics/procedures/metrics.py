"""Rules for the form of a metric, its best threshold and its best value."""

import contextlib
from collections.abc import Iterator, Sequence

from flint import arb, fmpq

from workbench.checker.arithmetic.balls import enclose, precision
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import to_term
from workbench.checker.definedness import defined, truly
from workbench.checker.errors import Rejected, Undefined, require
from workbench.checker.evaluate import holds, value
from workbench.checker.obligations import Need
from workbench.checker.registry import procedure
from workbench.checker.statements import all_of, any_of, implication, negation
from workbench.checker.terms import FALSE, TRUE, ZERO, Call, Term, Var, app, substitute
from workbench.reading.losses import CONFUSION

from ...analysis.procedures.verdicts import Answer, answer_in, query_without_value
from .confusion import ALL_FOUR_POSITIVE, RATES, coefficients_of, metric_at, sign_conditions, threshold_of
from .utilities import Distribution, Ratio, utility_of

Line = tuple[Term, Term, Term, Term, Term]  # a prior, a first TP and FP, and the step in each


@procedure
def linear_in_lowest_terms(claim: Term) -> None:
    """As a quotient of polynomials in lowest terms, the metric is linear in TP and FP above and below."""
    answer = answer_in(claim, "linear_fractional", "assuming")
    require(answer.value == TRUE, "this rule concludes that a metric is linear-fractional")
    coefficients_of(answer.query.args[0])


@procedure
def linear_where_positive(claim: Term, simpler: Term) -> Iterator[Need]:
    """Where all four rates are positive, the metric equals a simpler one that is linear-fractional."""
    answer = answer_in(claim, "linear_fractional", "assuming")
    require(answer.value == TRUE, "this rule concludes that a metric is linear-fractional")
    coefficients_of(simpler)
    yield on_all_rates(answer, app("==", metric_at(answer.query.args[0]), metric_at(simpler)))


def distortion(metric: Term, line: Line) -> Term:
    """Zero if the metric keeps the cross-ratio, 4/3, of four evenly spaced confusion matrices."""
    prior, tp, fp, tp_step, fp_step = line
    points = [{"prior": prior, "TP": tp + k * tp_step, "FP": fp + k * fp_step} for k in range(4)]
    require(all(holds(substitute(ALL_FOUR_POSITIVE, point)) for point in points), "a rate is not positive")
    m0, m1, m2, m3 = (metric_at(metric, point["TP"], point["FP"], prior) for point in points)
    return 3 * (m0 - m2) * (m1 - m3) - 4 * (m1 - m2) * (m0 - m3)


def one_of(cases: list[dict[str, Term]]) -> Term:
    return any_of(all_of(app("==", Var(name), given) for name, given in case.items()) for case in cases)


@procedure
def cross_ratio(claim: Term, lines: list[Line], cases: list[dict[str, Term]]) -> Iterator[Need]:
    """A linear-fractional function keeps cross-ratios. The metric does not, except in these cases."""
    answer = answer_in(claim, "linear_fractional", "assuming")
    metric = answer.query.args[0]
    require(answer.query.free.isdisjoint(CONFUSION), "an assumption is about the rates")
    require(answer.value == one_of(cases), "the claim must list the cases")
    for case in cases:
        coefficients_of(substitute(metric, case))
    yield answer.always(defined(answer.value))
    yield answer.always(
        any_of([answer.value, *(truly(app("!=", distortion(metric, line), 0)) for line in lines)])
    )


def threshold_at(query: Call) -> Term:
    return substitute(
        threshold_of(query.args[0]), {name: query.option(name) or ZERO for name in ("U", "prior")}
    )


@procedure
def indifference(claim: Term) -> Iterator[Need]:
    """At the best value U, a point adds (a0 - U*a1)*eta + (b0 - U*b1)*(1 - eta) to N - U*D: here, 0."""
    answer = answer_in(claim, "best_threshold", "U", "prior", "assuming")
    threshold = threshold_at(answer.query)
    require(normal(answer.value - threshold) == ZERO, "the threshold is another")
    if not answer.variables:
        value(threshold)
    yield answer.always(implication(defined(threshold), defined(answer.value)))


@procedure
def no_threshold(claim: Term) -> None:
    """What a positive prediction adds does not depend on eta."""
    query = query_without_value(claim)
    require(
        query.name == "best_threshold" and not query.option("assuming"), "this rule is about best_threshold"
    )
    try:
        value(threshold_at(query))
    except Undefined:
        return
    raise Rejected("there is a threshold")


def _finite(query: Call) -> tuple[Term, Distribution]:
    require(query.name == "best_utility" and not query.free, "this rule is about best_utility")
    return query.args[0], Distribution.of(query.option("mass"), query.option("eta"))


def _is_below(body: Term, rates: tuple[fmpq, fmpq], bound: Term) -> bool:
    """By balls, which spare most classifiers the exact comparison."""
    with contextlib.suppress(Rejected), precision(64):
        return bool(enclose(body, {"TP": arb(rates[0]), "FP": arb(rates[1])}) < enclose(bound))
    return False


def rivals(
    metric: Term, distribution: Distribution, best: Term | None
) -> Iterator[tuple[Term, Sequence[bool]]]:
    """Each classifier at which the metric has a value above `best`, or any value, with that value."""
    body = metric_at(metric, prior=distribution.prior)
    for rates, labels in distribution.outcomes.items():
        if best is None or not _is_below(body, rates, best):
            with contextlib.suppress(Undefined):
                found = utility_of(metric, distribution, [*map(to_term, rates)])
                if best is None or holds(app(">", found, best)):
                    yield found, labels


@procedure
def best_classifier(claim: Term, labels: list[bool], linear: bool) -> None:
    """These labels have the value, and none have more: by the signs of the gains, or one by one."""
    answer = answer_in(claim, "best_utility", "mass", "eta")
    (metric, distribution), best = _finite(answer.query), answer.value
    require(
        holds(app("==", utility_of(metric, distribution, distribution.rates(labels)), best)), "not attained"
    )
    if linear:
        require(Ratio(metric, distribution).is_at_most(best), "a classifier may do better")
    else:
        require(not any(rivals(metric, distribution, best)), "a classifier does better")


@procedure
def no_classifier_has_a_value(claim: Term) -> None:
    require(not any(rivals(*_finite(query_without_value(claim)), None)), "a classifier has a value")


def on_all_rates(answer: Answer, body: Term) -> Term:
    return answer.always(body, RATES, [ALL_FOUR_POSITIVE])


@procedure
def coefficient_signs(claim: Term, failing: str | None) -> Iterator[Need]:
    answer = answer_in(claim, "surrogate_signs", "assuming")
    require(answer.value == (TRUE if failing is None else FALSE), "the claim says otherwise")
    needed = {
        name: on_all_rates(answer, body) for name, body in sign_conditions(answer.query.args[0]).items()
    }
    if failing is None:
        yield from needed.values()
    else:
        require(not answer.variables and failing in needed, "the metric has parameters")
        yield negation(needed[failing])
