"""Convex margin losses under the 0-1 target. SymPy proposes the minimiser, and the prover confirms it."""

import contextlib
import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import sympy

from ..analysis.prover import by, prove
from ..analysis.witnesses import succeeds
from ..backends.symbolic import from_sympy, to_sympy
from ..checker.abstraction import is_opaque
from ..checker.errors import Rejected, Undecided, require
from ..checker.evaluate import holds, literal, value
from ..checker.rules.margin_losses import BOTH, EPS, SCORE, SCORES, UNIT, delta_claim, margin_loss, risk
from ..core.goals import Findings, Goal
from ..core.steps import Step
from ..language.terms import ZERO, Term, app, applied, forall, negation, substitute, subterms, term_of

_T, _EPS = sympy.Symbol("t", real=True), sympy.Symbol("eps", positive=True)
_SYMBOLS = {"t": _T, "eps": _EPS}
_TRIAL_EPS = [term_of(Fraction(1, n)) for n in (3, 2, 4, 10, 100, 10**6)]


def _pieces(expression: Any) -> list[Any]:
    kink = next(iter(expression.atoms(sympy.Max, sympy.Min, sympy.Abs, sympy.Piecewise)), None)
    if kink is None:
        return [expression]
    branches = [part.expr for part in kink.args] if isinstance(kink, sympy.Piecewise) else kink.args
    branches = (*branches, -branches[0]) if isinstance(kink, sympy.Abs) else branches
    return [piece for branch in branches for piece in _pieces(expression.xreplace({kink: branch}))]


def _candidates(loss: Term) -> list[Term]:
    """Breakpoints and stationary points of the risk."""
    expression = to_sympy(applied(loss, SCORE), _SYMBOLS)
    pieces = _pieces(expression)
    equations = [left - right for left, right in itertools.combinations(pieces, 2)]
    equations += [edge.lhs - edge.rhs for edge in expression.atoms(sympy.core.relational.Relational)]
    equations += [equation.subs(_T, -_T) for equation in equations]
    for right, left in itertools.product(pieces, repeat=2):
        equations.append(((1 + _EPS) * right + (1 - _EPS) * left.subs(_T, -_T)).diff(_T))
    roots = [ZERO]
    for equation in equations:
        with contextlib.suppress(NotImplementedError, Rejected):
            found = sympy.solve(equation, _T, check=False) if equation.has(_T) else []
            roots += [from_sympy(root) for root in found if root.subs(_EPS, sympy.S.Half).is_real]
    return list(dict.fromkeys(roots))


def _on_unit(statement: Term) -> bool:
    return succeeds(prove, forall(BOTH[:1], [UNIT], statement))


def _best(loss: Term) -> list[Term]:
    """The candidates that no other beats at every eps."""
    kept = _candidates(loss)
    for candidate in reversed(kept[:]):
        others = [risk(loss, EPS, other) for other in kept if other != candidate]
        own = risk(loss, EPS, candidate)
        if others and (
            (candidate == ZERO and len(kept) == 2 and any(map(is_opaque, subterms(own + others[0]))))
            or _on_unit(app(">=", own, app("min", *others)))
        ):
            kept.remove(candidate)
    return kept


def _minimiser(loss: Term, best: list[Term]) -> Term:
    chosen = best[0]
    for other in best[1:]:
        chosen = app("if", app("<=", risk(loss, EPS, chosen), risk(loss, EPS, other)), chosen, other)
    return chosen


def _floor(loss: Term) -> Term:
    for floor in map(term_of, (0, -1, -100, -(10**6))):
        if succeeds(prove, forall(SCORES, (), app(">=", applied(loss, SCORE), floor))):
            return floor
    raise Undecided("no lower bound on the loss was found")


def _forms(regret: Term) -> Iterator[Term]:
    exact = to_sympy(regret, _SYMBOLS)
    # SymPy splits a logarithm only over factors that it knows to be positive.
    above, below = sympy.symbols("above below", positive=True)
    signed = sympy.factor(exact, deep=True).xreplace({_EPS - 1: -below, _EPS + 1: above})
    gathered = sympy.collect(sympy.expand(signed), [sympy.log(above), sympy.log(below)])
    yield from_sympy(sympy.together(gathered.xreplace({above: 1 + _EPS, below: 1 - _EPS})))
    yield from_sympy(sympy.expand(exact))


def _by_tangents(loss: Term, minimiser: Term) -> Iterator[Step]:
    """For a smooth loss, the risk lies above its tangents at the minimiser and at 0."""
    least = app(">=", risk(loss, EPS, SCORE), risk(loss, EPS, minimiser))
    wrong = app(">=", risk(loss, EPS, SCORE), applied(loss, 0))
    for body, conditions, point in ((least, [UNIT], minimiser), (wrong, [UNIT, app("<=", SCORE, 0)], ZERO)):
        with contextlib.suppress(Rejected):
            yield by("tangent", forall(BOTH, conditions, body), name="t", point=point).as_routine()


def _delta_step(loss: Term) -> Step:
    best, floor = _best(loss), _floor(loss)
    minimiser = _minimiser(loss, best)
    premises = list(_by_tangents(loss, minimiser))
    if _on_unit(app("<=", minimiser, 0)):
        step = by("delta_vanishes", delta_claim(loss, ZERO), *premises, minimiser=minimiser, floor=floor)
        return step.explained("at every eta above 1/2, a score that does not predict +1 has the least risk")
    regrets = [applied(loss, 0) - risk(loss, EPS, score) for score in best]
    short = [
        min((*(f for f in _forms(r) if _on_unit(app("==", f, r))), r), key=lambda f: len(str(f)))
        for r in regrets
    ]
    claim = delta_claim(loss, app("max", *short) if len(short) > 1 else short[0])
    step = by("delta_by_minimiser", claim, *premises, minimiser=minimiser, floor=floor)
    scores = " or ".join(map(str, best))
    return step.explained(f"at eta = (1 + eps)/2 the best score is {scores}, and the best wrong score is 0")


def _plain_loss(goal: Goal) -> Term:
    require(all(name == "at" for name, _ in goal.call.options), "the target is not the 0-1 loss")
    return margin_loss(goal.call.args[0])


def delta(goal: Goal) -> Findings:
    require(goal.call.option("at") == EPS, "this method gives the whole function")
    yield _delta_step(_plain_loss(goal))


def calibrated(goal: Goal) -> Findings:
    loss = _plain_loss(goal)
    step = _delta_step(loss)
    closed_form = step.claim.children[-1].children[1]
    for eps in _TRIAL_EPS:
        if holds(app("==", substitute(closed_form, {"eps": eps}), 0)):
            score = literal(value(substitute(step.data["minimiser"], {"eps": eps})))
            score = score if holds(app("<=", score, 0)) else ZERO
            eta, least = (literal(value(term)) for term in ((1 + eps) / 2, risk(loss, eps, score)))
            found = by(
                "wrong_score_is_optimal", negation(goal.term), eps=eps, score=score, floor=step.data["floor"]
            )
            why = f"at eta = {eta} the score {score} has the least risk, {least}, and does not predict +1"
            yield found.explained(why, eta=eta, score=score)
    yield by("calibrated_by_delta", goal.term, step, value=closed_form).explained(
        f"delta(eps) = {closed_form} is positive"
    )
