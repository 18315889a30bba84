"""Rules for multiclass losses: counterexamples, and what stationary scores can predict.

The regret of scores is max(p) less the least p[j] among the classes that they tie for first. Every rule
that gives a query a value first has the losses bounded below, so that the query has one.
"""

import itertools
from collections.abc import Iterator, Sequence

from workbench.checker.definedness import defined
from workbench.checker.errors import require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.obligations import Cited, Need
from workbench.checker.registry import procedure, tolerating
from workbench.checker.statements import all_of, any_of, negation
from workbench.checker.terms import FALSE, OO, TRUE, ZERO, App, Call, Num, Term, Var, app, is_op, substitute
from workbench.reading.conventions import closure
from workbench.reading.parser import form

from ...analysis.procedures.verdicts import query_without_value
from .multiclass import EPS, Problem, delta_parts, delta_query, feasible, in_unit_interval, problem_of, vector
from .scores import always, continuity
from .stationarity import Stationarity

S = Var("s")
# Scores; the class that they predict; a better one; two distributions with their surrogate regrets; a third.
Segment = tuple[list[Term], int, int, list[tuple[list[Term], Term]], list[Term]]

# A local minimum of a piecewise smooth function under piecewise-linear constraints meets the Karush-Kuhn-
# Tucker conditions, with a convex combination of the gradients of the active pieces. A quadratic that is
# bounded below on a polyhedron attains its infimum there. Clarke (1983), with Robinson (1981) for the
# constraints; Frank and Wolfe (1956); recalled
STATIONARITY = Cited("stationarity")


def _distribution(problem: Problem, probabilities: Sequence[Term]) -> None:
    require(len(probabilities) == problem.classes, "there must be a probability for each class")
    require(holds(problem.at(all_of(problem.allowed), (), probabilities)), "the distribution is not allowed")


def _refuted(claim: Term, probabilities: list[Term], label: int) -> Problem:
    """The problem, if no surrogate regret in predicting `label` would show the claim."""
    regret = app("max", *probabilities) - probabilities[label]
    if is_op(claim, "not"):
        problem, shown = problem_of(negation(claim), "calibrated"), app(">", regret, 0)
    elif is_op(claim, "==") and isinstance(query := claim.children[0], Call):
        problem, eps = problem_of(query, "delta"), query.option("at") or ZERO
        shown = form("0 < eps <= regret and zero == 0", eps=eps, regret=regret, zero=claim.children[1])
    else:
        problem, zero = delta_parts(claim)
        shown = form("regret == 1 and zero == 0", regret=regret, zero=zero)
    _distribution(problem, probabilities)
    require(holds(shown), "the prediction is not wrong enough")
    return problem


def least_risk_is(problem: Problem, probabilities: Sequence[Term], least: Term) -> Term:
    """That no scores have a smaller risk."""
    require(holds(form("-oo < m < oo", m=least)), "the least risk must be a number")
    return always(problem.constraints, app(">=", problem.risk(probabilities), least))


def risk_at(problem: Problem, probabilities: Sequence[Term], scores: Sequence[Term]) -> Term:
    return literal(value(problem.risk(probabilities), {f"f{k}": value(s) for k, s in enumerate(scores)}))


@procedure
def wrong_scores_are_optimal(
    claim: Term, probabilities: list[Term], scores: list[Term], label: int, floor: Term
) -> Iterator[Need]:
    """Not calibrated, or delta is 0: scores that may predict a worse class have the least risk."""
    problem = _refuted(claim, probabilities, label)
    require(holds(feasible(problem, scores, label)), "the scores are not allowed, or predict another class")
    yield from problem.bounded_below(floor)
    yield least_risk_is(problem, probabilities, risk_at(problem, probabilities, scores))


@procedure
def wrong_scores_near_optimal(
    claim: Term,
    probabilities: list[Term],
    scores: list[Term],
    label: int,
    least: Term,
    rate: int,
    floor: Term,
) -> Iterator[Need]:
    """As `wrong_scores_are_optimal`, for scores in s whose risk tends to the least as s falls to 0."""
    problem = _refuted(claim, probabilities, label)
    require(all(score.free <= {"s"} for score in scores), "the scores must be functions of s")
    yield from problem.bounded_below(floor)
    yield least_risk_is(problem, probabilities, least)
    yield always([in_unit_interval(S)], feasible(problem, scores, label))
    risk = problem.at(problem.risk(probabilities), scores)
    yield always([in_unit_interval(S)], app("<=", risk, least + rate * S))


@procedure
def high_scores_cost_more(
    claim: Term, probabilities: list[Term], scores: list[Term], label: int, floor: Term
) -> Iterator[Need]:
    """Not calibrated, or delta is 0: giving the top score to the least likely class never raises the risk."""
    problem = _refuted(claim, probabilities, label)
    require(holds(app("==", probabilities[label], app("min", *probabilities))), "a class is less likely")
    require(holds(feasible(problem, scores)), "these scores do not show that any are allowed")
    yield from problem.bounded_below(floor)
    yield problem.everywhere.monotone(reverse=True)


def _without_value(claim: Term) -> Problem:
    query = query_without_value(claim)
    require(not query.free or query.option("at") == EPS, "only eps may be free")
    return problem_of(query, "calibrated", "delta", "psi", "excess")


@procedure
def risk_unbounded(claim: Term, probabilities: list[Term], scores: list[Term], start: int) -> Iterator[Need]:
    """At scores that are functions of s, the risk falls as fast as s grows."""
    problem = _without_value(claim)
    _distribution(problem, probabilities)
    require(all(score.free <= {"s"} for score in scores), "the scores must be functions of s")
    yield always([app(">=", S, 0)], feasible(problem, scores))
    yield always([app(">=", S, 0)], app("<=", problem.at(problem.risk(probabilities), scores), start - S))


@procedure
def loss_undefined(claim: Term, scores: list[Term], label: int) -> None:
    problem = _without_value(claim)
    require(holds(feasible(problem, scores)), "the scores are not allowed")
    require(not holds(problem.at(defined(problem.losses[label]), scores)), "the loss has a value there")


def _descending(entries: Sequence[Term]) -> list[Term]:
    """That all but the entry of class 1 fall in order."""
    return [app(">=", *pair) for pair in itertools.pairwise([entries[0], *entries[2:]])]


def cases_of(problem: Problem) -> Iterator[tuple[int, list[int], list[Term]]]:
    """Each class that may be predicted, those that may beat it, and what symmetry lets one assume of p."""
    if problem.symmetric:
        yield 1, [0], _descending(problem.probabilities)
    else:
        for label in range(problem.classes):
            yield label, [other for other in range(problem.classes) if other != label], []


def _stationary(problem: Problem, more: Sequence[Term] = ()) -> Stationarity:
    return Stationarity(
        zip(problem.probabilities, problem.losses, strict=True), [*problem.constraints, *more]
    )


def _rival_risks(problem: Problem, rivals: list[list[Term]]) -> Iterator[Term]:
    require(not rivals or problem.degree <= 1, "the loss is not piecewise linear")
    for rival in rivals:
        require(holds(feasible(problem, rival)), "a rival's scores are not allowed")
        values = {f"f{k}": value(score) for k, score in enumerate(rival)}
        pairs = zip(problem.probabilities, problem.losses, strict=True)
        yield app("+", *(literal(value(loss, values)) * weight for weight, loss in pairs))


def _regular(problem: Problem, floor: Term, monotone: bool) -> Iterator[Need]:
    """If the loss is `monotone`, sorting scores as p is sorted raises no risk, so others can be left out."""
    if monotone:
        yield problem.monotone()
    yield STATIONARITY
    yield from problem.bounded_below(floor)
    yield from continuity([*problem.losses, *problem.constraints])


def stationary_scores_are_right(problem: Problem, rivals: list[list[Term]], monotone: bool) -> Iterator[Term]:
    """For each case: stationary scores that no rival beats predict a best class."""
    system, p = _stationary(problem), problem.probabilities
    unbeaten = [app("<=", system.height, risk) for risk in _rival_risks(problem, rivals)]
    for label, others, ordered in cases_of(problem):
        ordered += _descending(problem.scores) if monotone else []
        conditions = [*problem.allowed, *ordered, *problem.predicts(label), *system.conditions, *unbeaten]
        yield always(conditions, all_of(app("<=", p[other], p[label]) for other in others))


def attainment(problem: Problem, reach: int | None, inside: bool) -> Iterator[Term]:
    """That the risk attains its infimum over each closed polyhedron of scores.

    Unless the loss is piecewise quadratic, the scores must be bounded by `reach`. `inside` the simplex,
    where a bound on the risk bounds every loss, a multiple of the greatest loss will do.
    """
    if reach is None:
        require(problem.degree <= 2, "the loss is not piecewise quadratic")
        return
    size = reach * app("max", 1, *problem.losses) if inside else reach
    if inside:
        yield always(problem.allowed, all_of(app(">", entry, 0) for entry in problem.probabilities))
    for score in problem.scores[: 1 if problem.symmetric else None]:
        yield always(problem.constraints, form("-size <= f <= size", f=score, size=size))


@procedure
def calibrated_by_stationarity(
    claim: Term, rivals: list[list[Term]], reach: int | None, inside: bool, monotone: bool, floor: Term
) -> Iterator[Need]:
    """The best wrong scores exist, and they are not the best of all unless they are stationary."""
    problem = problem_of(claim, "calibrated")
    yield from _regular(problem, floor, monotone)
    yield from attainment(problem, reach, inside)
    if problem.degree > 1:
        yield from (always([], defined(slope)) for slope in dict.fromkeys(_stationary(problem).slopes))
    yield from stationary_scores_are_right(problem, rivals, monotone)


def _finite_part(closed_form: Term) -> tuple[Term, Term]:
    """Where the closed form is finite, and its value there."""
    match closed_form:
        case App("if", (condition, finite, last)) if last == OO:
            return condition, finite
    return (FALSE, ZERO) if closed_form == OO else (TRUE, closed_form)


def regret_is_at_least(
    problem: Problem, closed_form: Term, rivals: list[list[Term]], monotone: bool
) -> Iterator[Term]:
    """For each case: some rival beats the best wrong scores by the closed form."""
    require(problem.degree <= 1, "the loss is not piecewise linear")
    (is_finite, finite), p = _finite_part(closed_form), problem.probabilities
    risks = list(_rival_risks(problem, rivals))
    for label, others, ordered in cases_of(problem):
        ordered += _descending(problem.scores) if monotone else []
        system = _stationary(problem, problem.predicts(label))
        wrong = any_of(app(">=", p[other] - p[label], EPS) for other in others)
        beaten = any_of(app(">=", system.height - risk, finite) for risk in risks)
        conditions = [in_unit_interval(EPS), *problem.allowed, *ordered, wrong, *system.conditions]
        yield always(conditions, all_of([is_finite, beaten]))


def reaches_its_end(problem: Problem, segment: Segment) -> bool:
    """Whether the far end is allowed, or is a limit of allowed distributions with no smaller regret."""
    _, label, best, ((first, _), (second, _)), inner = segment
    is_wide = first == second and holds(app(">=", inner[best] - inner[label], second[best] - second[label]))
    return is_wide or holds(problem.at(all_of(problem.allowed), (), second))


def _segment(problem: Problem, segment: Segment, finite: Term) -> tuple[Term, list[Term]]:
    """The eps at which the segment puts delta at or below `finite`, and what that needs.

    The regret of fixed scores is convex and continuous in p. So it lies below its chord, and the segment need
    only be a limit of allowed distributions: the triangle between it and an `inner` one is allowed.
    """
    scores, label, best, ends, inner = segment
    require(holds(feasible(problem, scores, label)), "the scores are not allowed, or predict another class")
    (first, low), (second, high) = ends
    require(all(isinstance(x, Num) for x in (*first, *second, *inner, low, high)), "a hint is not rational")
    weights = vector("w", 3)
    mixed = [
        app("+", *(w * x for w, x in zip(weights, column, strict=True)))
        for column in zip(first, second, inner, strict=True)
    ]
    triangle = [*(app(">", weight, 0) for weight in weights), app("==", app("+", *weights), 1)]
    allowed = all_of(problem.allowed)
    needs = [always(triangle, problem.at(allowed, (), mixed))]
    needs += [
        least_risk_is(problem, p, literal(value(risk_at(problem, p, scores) - regret))) for p, regret in ends
    ]
    start, end = (literal(value(p[best] - p[label])) for p in (first, second))
    require(holds(app("<=", start, end)), "the segment runs backwards")
    chord = high if start == end else low + literal(value((high - low) / (end - start))) * (EPS - start)
    reaches = app("<=" if reaches_its_end(problem, segment) else "<", EPS, end)
    return all_of([reaches, app("<=", substitute(chord, {"eps": app("max", EPS, start)}), finite)]), needs


@procedure
def delta_by_linear_pieces(
    claim: Term, rivals: list[list[Term]], segments: list[Segment], monotone: bool, floor: Term
) -> Iterator[Need]:
    """delta of a piecewise-linear loss: rivals put it above the closed form, and segments below."""
    problem, closed_form = delta_parts(claim)
    is_finite, finite = _finite_part(closed_form)
    yield from _regular(problem, floor, monotone)
    yield from regret_is_at_least(problem, closed_form, rivals, monotone)
    found = [_segment(problem, segment, finite) for segment in segments]
    yield from (need for _, needs in found for need in needs)
    yield always([in_unit_interval(EPS), is_finite], any_of(covered for covered, _ in found))


@procedure
@tolerating("closed_form")
def calibrated_by_positive_delta(claim: Term, closed_form: Term) -> Iterator[Need]:
    """If delta is positive over all distributions, the loss is calibrated on those that `assuming` allows."""
    problem_of(claim, "calibrated")
    query = delta_query(claim)
    yield closure(app("==", query, closed_form), query)
    yield always([in_unit_interval(EPS)], app(">", closed_form, 0))
