"""Rules for the calibration of margin losses under the 0-1 target."""

from collections.abc import Iterator

from ...language.parser import form
from ...language.reading import closure
from ...language.terms import REALS, Binder, Call, Term, Var, app, applied, forall, is_op, negation
from ..errors import Rejected, require
from ..evaluate import holds
from ..families import arguments_of
from ..obligations import Need
from ..registry import rule

EPS, SCORE = Var("eps"), Var("t")
UNIT = form("0 < eps < 1")
SCORES = [("t", REALS)]
BOTH = [("eps", REALS), *SCORES]


def margin_loss(term: Term) -> Term:
    require(isinstance(term, Binder) and term.kind == "->" and len(term.names) == 1, "not a margin loss")
    require(not term.free, "the loss has a parameter")
    return term


def risk(loss: Term, eps: Term, score: Term) -> Term:
    """The conditional risk at eta = (1 + eps)/2."""
    return (1 + eps) / 2 * applied(loss, score) + (1 - eps) / 2 * applied(loss, -score)


def _bounded_below(loss: Term, floor: Term) -> Term:
    require(holds(form("-oo < m < oo", m=floor)), "the lower bound must be a number")
    return forall(SCORES, (), app(">=", applied(loss, SCORE), floor))


def delta_claim(loss: Term, value: Term) -> Term:
    query = Call("delta", (loss,), (("at", EPS),))
    return closure(app("==", query, value), query)


def _delta_parts(claim: Term) -> tuple[Term, Term]:
    match claim:
        case Binder(body=body) if is_op(body, "==") and isinstance(query := body.children[0], Call):
            loss, value = margin_loss(query.args[0]), body.children[1]
            require(claim == delta_claim(loss, value), "this rule is about delta under the 0-1 target")
            return loss, value
    raise Rejected("this rule concludes a value of delta")


@rule
def delta_by_minimiser(claim: Term, minimiser: Term, floor: Term) -> Iterator[Need]:
    """delta(eps) is L(0) less the least risk at eta = (1 + eps)/2, if no wrong score does better than 0.

    The least risk is concave and symmetric in eta, so this regret only grows with eps.
    """
    loss, value = _delta_parts(claim)
    require(minimiser.free <= {"eps"}, "the minimiser must be a function of eps")
    at_zero, least = applied(loss, 0), risk(loss, EPS, minimiser)
    yield _bounded_below(loss, floor)
    yield forall(BOTH, [UNIT], app(">=", risk(loss, EPS, SCORE), least))
    yield forall(BOTH, [UNIT, app("<=", SCORE, 0)], app(">=", risk(loss, EPS, SCORE), at_zero))
    yield forall(BOTH[:1], [UNIT], app("==", value, at_zero - least))


@rule
def delta_vanishes(claim: Term, minimiser: Term, floor: Term) -> Iterator[Need]:
    """delta is 0 if at every eta above 1/2 a wrong score is optimal."""
    loss, value = _delta_parts(claim)
    require(minimiser.free <= {"eps"} and value == form("0"), "this rule does not fit")
    yield _bounded_below(loss, floor)
    yield forall(BOTH[:1], [UNIT], app("<=", minimiser, 0))
    yield forall(BOTH, [UNIT], app(">=", risk(loss, EPS, SCORE), risk(loss, EPS, minimiser)))


@rule
def calibrated_by_delta(claim: Term, value: Term) -> Iterator[Need]:
    loss = margin_loss(arguments_of(claim, "calibrated")[0])
    yield delta_claim(loss, value)
    yield forall(BOTH[:1], [UNIT], app(">", value, 0))


@rule
def wrong_score_is_optimal(claim: Term, eps: Term, score: Term, floor: Term) -> Iterator[Need]:
    """not calibrated(L): at eta = (1 + eps)/2 a score that does not predict +1 has the least risk."""
    require(is_op(claim, "not"), "this rule concludes a negation")
    loss = margin_loss(arguments_of(negation(claim), "calibrated")[0])
    require(holds(form("0 < eps <= 1 and -oo < s <= 0", eps=eps, s=score)), "the score is not wrong there")
    yield _bounded_below(loss, floor)
    yield forall(SCORES, (), app(">=", risk(loss, eps, SCORE), risk(loss, eps, score)))
