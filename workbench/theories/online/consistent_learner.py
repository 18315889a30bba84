"""Endless concepts that each treat one point as an exception. Consistent errs on them in every round."""

import contextlib
import itertools

from workbench import clock
from workbench.checker.errors import Rejected, require
from workbench.checker.steps import Step
from workbench.checker.terms import OO, Call, Text
from workbench.prover.goals import Findings, Goal

from ..classes.families import point_term
from .consequences import about_game
from .curve_search import CurveSearch, tidy
from .curves import Curves
from .patterns import formula_of

_PAIRS = ((0, 1), (1, 0), (1, 2), (2, 1), (0, 2), (7, 3), (3, 7), (1000, 999), (999, 1000), (1, 1000))
_PROOF_SECONDS = 2.0


def _usual_label(curves: Curves) -> bool:
    """The label that x(s) seems to have in p(u), just when s != u."""
    usual = not curves.label_at(1, 1)
    require(all(curves.label_at(s, u) == usual for s, u in _PAIRS), "the labels vary")
    require(all(curves.label_at(s, s) != usual for s in (0, 2, 1000)), "there is no exception")
    return usual


def _lower_bound(query: Call, curves: Curves, label: bool) -> Step:
    subject, rounds = query.args[0], query.option("rounds") or OO
    citation = curves.citation("endless_exceptions", subject, label=label, T=rounds)
    step = citation.step(claim=citation.instance.parts[query.name == "mistakes"])
    return about_game(query, step) if query.name == "mistakes" else step


def by_exceptions(query: Call, lead: str) -> Findings:
    """That a size is infinite, or that Consistent errs in every round. `lead` starts the explanation."""
    search = CurveSearch(formula_of(query.args[0]))
    yield None
    for base in itertools.chain(search.plain_bases(), search.random_bases()):
        for curves in (guess for guess in search.guesses(base) if not guess.is_dense):
            step = None
            with contextlib.suppress(Rejected), clock.attempt(_PROOF_SECONDS):
                label, curves = _usual_label(curves), tidy(curves)
                step = _lower_bound(query, curves, label)
            if step:
                yield step.explained(
                    f"{lead} {curves.concept_text()} at u = s, the only one of these concepts that "
                    f"{'leaves out' if label else 'holds'} the point {point_term(curves.point)}"
                )
                return
        yield None


def consistent_learner(goal: Goal) -> Findings:
    subject, learner = goal.call.args
    if learner == Text("halving"):
        formula_of(subject)
        yield "a majority among infinitely many concepts has no meaning; ask about soa, or restrict the class"
    require(learner == Text("consistent"), "this is about the consistent learner")
    yield from by_exceptions(goal.call, "in round s the learner may still choose")
