"""Rules for the surrogate utility of a linear-fractional metric.

A loss is calibrated on a distribution if the metric tends to its best along all scores whose surrogate
utility tends to its supremum. A score of 0 may take either label.
"""

from collections.abc import Iterator

from workbench.checker.definedness import defined
from workbench.checker.errors import require
from workbench.checker.evaluate import holds
from workbench.checker.obligations import Cited, Need
from workbench.checker.registry import procedure
from workbench.checker.statements import negation
from workbench.checker.terms import (
    FALSE,
    OO,
    REALS,
    TRUE,
    ZERO,
    Call,
    Term,
    Var,
    app,
    applied,
    is_op,
    substitute,
    subterms,
)
from workbench.reading.parser import form

from ...analysis.procedures.verdicts import Answer, answer_in, query_without_value
from ...calibration.procedures.scores import always, is_continuous
from .confusion import ALL_FOUR_POSITIVE, PRIOR, RATES, coefficients_of, sign_conditions
from .utilities import SCORE, Surrogate, exact, surrogate_in

_SCORES = [("t", REALS)]

# If a margin loss is calibrated, then on every distribution, scores whose surrogate risk tends to its
# infimum have a 0-1 risk that tends to the Bayes risk. Bartlett, Jordan and McAuliffe (2006); recalled
REWEIGHTING = Cited("calibration_gives_consistency")


def _bound(claim: Term, op: str) -> tuple[Surrogate, Term]:
    require(
        is_op(claim, op) and isinstance(claim.children[0], Call), f"this rule concludes a bound with {op}"
    )
    query, end = claim.children
    require(isinstance(query, Call) and query.name == "surrogate_utility", "this is not a surrogate utility")
    require(holds(app("in", end, REALS)), "the bound is infinite")
    return surrogate_in(query), end


@procedure
def surrogate_reaches(claim: Term, scores: list[Term], loss_range: list[Term]) -> Iterator[Need]:
    surrogate, end = _bound(claim, ">=")
    require(holds(app(">=", surrogate.at(scores), end)), "the scores fall short")
    yield from surrogate.has_value(loss_range)


@procedure
def surrogate_tends_to(
    claim: Term, scores: list[Term], highs: list[Term], rate: int, loss_range: list[Term]
) -> Iterator[Need]:
    """As s falls to 0, the costs of scores in s come within the budget. The denominator stays away from 0."""
    surrogate, end = _bound(claim, ">=")
    require(
        holds(form("-oo < total <= budget", total=app("+", *highs), budget=surrogate.budget(end))),
        "over budget",
    )
    yield from surrogate.has_value(loss_range)
    for cost, score, high in zip(surrogate.costs(end), scores, highs, strict=True):
        require(score.free <= {"s"} and OO not in subterms(score), "the scores must be functions of s")
        yield always([form("0 < s < 1")], app("<=", substitute(cost, {"t": score}), high + rate * Var("s")))


@procedure
def surrogate_at_most(claim: Term, lows: list[Term], loss_range: list[Term]) -> Iterator[Need]:
    """N/D <= U says that N - U*D <= 0, and that is a sum over the points."""
    surrogate, end = _bound(claim, "<=")
    yield from surrogate.has_value(loss_range)
    yield from surrogate.is_at_most(end, lows)


@procedure
def denominator_changes_sign(claim: Term, first: list[Term], second: list[Term]) -> None:
    """The denominator vanishes at some scores between these, unless the loss itself has no value there."""
    surrogate = surrogate_in(query_without_value(claim))
    require(first == second or is_continuous(applied(surrogate.loss, SCORE)), "the loss may jump")
    require(holds(app("<=", surrogate.parts(first)[1] * surrogate.parts(second)[1], 0)), "the signs agree")


@procedure
def margin_without_loss(claim: Term) -> Iterator[Need]:
    yield negation(always([], defined(applied(surrogate_in(query_without_value(claim)).loss, SCORE))))


def _on_distribution(claim: Term, verdict: Term) -> Surrogate:
    answer = answer_in(claim, "calibrated", "metric", "mass", "eta")
    require(answer.value == verdict and not answer.variables, "the claim says otherwise")
    return surrogate_in(answer.query)


def may_take(label: bool, score: Term) -> Term:
    return app(">=" if label else "<=", score, 0)


@procedure
def maximiser_mislabels(
    claim: Term,
    scores: list[Term],
    labels: list[bool],
    better: list[bool],
    bracket: tuple[Term, Term],
    lows: list[Term],
    wrong_lows: list[list[Term]],
    loss_range: list[Term],
) -> Iterator[Need]:
    """Scores that may take these labels come as near the supremum as any, and other labels are better.

    Other scores with a utility U in the bracket lose none if those of the wrong sign give way to these. The
    costs are linear in U, so it is enough to compare them at its two ends.
    """
    surrogate = _on_distribution(claim, FALSE)
    require(
        holds(app("<", surrogate.ratio.at(labels), surrogate.ratio.at(better))), "the labels are no worse"
    )
    require(
        all(holds(may_take(*pair)) for pair in zip(labels, scores, strict=True)), "a score has the other sign"
    )
    require(holds(form("-oo < low <= U", low=bracket[0], U=surrogate.at(scores))), "the scores fall short")
    yield from surrogate.has_value(loss_range)
    yield from surrogate.is_at_most(bracket[1], lows)
    if bracket[0] != bracket[1]:
        require(len(wrong_lows) == 2, "each end of the bracket needs its bounds")
        for level, row in zip(bracket, wrong_lows, strict=True):
            for cost, label, score, low in zip(surrogate.costs(level), labels, scores, row, strict=True):
                require(holds(app("<=", substitute(cost, {"t": score}), low)), "the other sign may cost less")
                yield always([may_take(not label, SCORE)], app(">=", cost, low))


@procedure
def mislabels_cost_utility(
    claim: Term,
    scores: list[Term],
    best: list[bool],
    level: Term,
    lows: list[Term],
    wrong_lows: list[Term],
    loss_range: list[Term],
) -> Iterator[Need]:
    """These scores beat `level`, and none do that mislabel a point whose label matters to the metric."""
    surrogate = _on_distribution(claim, TRUE)
    ratio, most = surrogate.ratio, surrogate.ratio.at(best)
    require(ratio.is_at_most(most), "the labels are not the best")
    require(holds(app(">", surrogate.at(scores), level)), "the scores do not beat the level")
    require(holds(app("in", app("+", level, *lows, *wrong_lows), REALS)), "a bound is infinite")
    yield from surrogate.has_value(loss_range)
    signs, spare = ratio.signs(most), exact(surrogate.budget(level) - app("+", *lows))
    require(
        holds(app(">", ratio.least_denominator(signs), 0)), "the metric may have no value at the maximiser"
    )
    for sign, cost, low, wrong_low in zip(signs, surrogate.costs(level), lows, wrong_lows, strict=True):
        yield always([], app(">=", cost, low))
        if sign:
            require(holds(app("<=", spare, wrong_low - low)), "a mislabel may cost too little")
            yield always([may_take(sign < 0, SCORE)], app(">=", cost, wrong_low))


def _on_all_distributions(claim: Term, verdict: Term) -> tuple[Call, Term]:
    answer = answer_in(claim, "calibrated", "metric")
    require(answer.value == verdict and not answer.variables, "the claim says otherwise")
    require(answer.query.options, "this rule is about a metric")
    return answer.query, answer.query.options[0][1]


@procedure
def fails_on_a_distribution(claim: Term, mass: Term, eta: Term) -> Iterator[Need]:
    query = _on_all_distributions(claim, FALSE)[0].with_options(mass=mass, eta=eta)
    require(
        holds(form("0 < p < 1", p=surrogate_in(query).ratio.distribution.prior)), "there is only one class"
    )
    yield negation(query)


@procedure
def linear_metric(claim: Term) -> Iterator[Need]:
    """a*TP - b*FP + c is the 0-1 risk of a reweighted distribution, and its surrogate the surrogate risk."""
    query, metric = _on_all_distributions(claim, TRUE)
    a0, b0, _, a1, b1, c1 = coefficients_of(metric)
    require(a1 == b1 == ZERO, "the metric is not linear")
    yield always([form("0 < prior < 1")], form("a/c > 0 and b/c < 0", a=a0, b=b0, c=c1))
    yield query.with_options(metric=None)
    yield REWEIGHTING


def _property(claim: Term, name: str, verdict: Term) -> Answer:
    answer = answer_in(claim, name, "assuming")
    require(answer.value == verdict and (verdict == TRUE or not answer.variables), "the claim says otherwise")
    return answer


def _signs(answer: Answer, count: int | None = None) -> Iterator[Term]:
    for condition in [*sign_conditions(answer.query.args[0]).values()][:count]:
        yield answer.always(condition, RATES, [ALL_FOUR_POSITIVE])


@procedure
def surrogate_below_by_signs(claim: Term) -> Iterator[Need]:
    """A loss above the 0-1 loss lowers the numerator and raises the denominator."""
    answer = _property(claim, "surrogate_below", TRUE)
    loss = applied(answer.query.args[1], SCORE)
    yield from _signs(answer)
    yield answer.always(app(">=", loss, 0), _SCORES)
    yield answer.always(app(">=", loss, 1), _SCORES, [may_take(False, SCORE)])


@procedure
def concave_over_convex(claim: Term) -> Iterator[Need]:
    """A nonnegative concave function over a positive convex one is quasiconcave."""
    answer = _property(claim, "surrogate_quasiconcave", TRUE)
    metric, loss = answer.query.args
    positive = substitute(sign_conditions(metric)["denominator > 0"], {"TP": PRIOR, "FP": ZERO})
    yield from _signs(answer, 4)
    yield answer.always(positive, RATES[:1], [form("0 < prior < 1")])
    yield answer.always(app(">=", applied(loss, SCORE), 0), _SCORES)
    yield Call("convex", (loss,))


def _example(claim: Term, name: str, mass: Term, eta: Term) -> Surrogate:
    metric, loss = _property(claim, name, FALSE).query.args
    surrogate = Surrogate.of(metric, loss, mass, eta)
    require(holds(form("0 < p < 1", p=surrogate.ratio.distribution.prior)), "there is only one class")
    return surrogate


@procedure
def surrogate_exceeds(claim: Term, mass: Term, eta: Term, scores: list[Term], labels: list[bool]) -> None:
    surrogate = _example(claim, "surrogate_below", mass, eta)
    require(
        all(holds(may_take(*pair)) for pair in zip(labels, scores, strict=True)), "a score has the other sign"
    )
    require(holds(app(">", surrogate.at(scores), surrogate.ratio.at(labels))), "the surrogate is below there")


@procedure
def surrogate_dips(claim: Term, mass: Term, eta: Term, first: list[Term], second: list[Term]) -> None:
    """Halfway between two vectors of scores with nonnegative numerators, the utility is below both."""
    middle = [exact((a + b) / 2) for a, b in zip(first, second, strict=True)]
    surrogate = _example(claim, "surrogate_quasiconcave", mass, eta)
    for end in (first, second):
        require(holds(app(">=", surrogate.parts(end)[0], 0)), "the numerator is negative there")
        require(holds(app("<", surrogate.at(middle), surrogate.at(end))), "there is no dip")
