"""Decide closed statements about numbers. Every subject proves its side conditions here."""

import contextlib
import enum
from collections.abc import Generator
from typing import Any

from .. import clock
from ..checker.complex_numbers import is_complex
from ..checker.errors import Rejected, Undecided
from ..checker.evaluate import holds
from ..checker.kleene import truth
from ..core.steps import Step
from ..language.terms import CONNECTIVES, QUANTIFIERS, Binder, Term, is_op, negation, subterms
from ..verify import checked, derive
from . import restating, settling
from .counterexamples import Fails, quick_refutation, refutation
from .hunting import by_crossing, hunted, trial_points
from .search import Budget, Search
from .slopes import by_slopes
from .witnesses import listed


class Effort(enum.IntEnum):
    """How hard to try before giving up."""

    QUICK = 0  # algebra and a few points, in milliseconds, with no solver
    ROUTINE = 1  # also covers, the solver, and two derivatives
    THOROUGH = 2  # all that a user's own statement gets


# It yields the cost of its next stretch of work, in turns that others may take first.
Work = Generator[int, None, Step | None]

_TACTICS = (
    settling.by_multipliers,
    settling.by_sampling,
    restating.by_fewer_variables,
    restating.by_equation,
    restating.by_witness,
    restating.by_positive_base,
    settling.by_cover,
    restating.by_normal_form,
    restating.by_parts,
    restating.by_branches,
    settling.by_related_facts,
    restating.by_factors,
    restating.by_logarithms,
    by_slopes,
    restating.by_substitution,
    settling.by_solver,
)
_ALGEBRAIC_TACTICS = (*_TACTICS[:4], restating.by_branches, settling.by_cover)
_FIRST = Budget(goals=12)
_LATER = (
    (Effort.ROUTINE, Budget(0, 20, 600)),
    (Effort.ROUTINE, Budget(0, 20, 600, 1.0)),
    (Effort.ROUTINE, Budget(1, 40, 600, 1.0)),
    (Effort.ROUTINE, Budget(2, 60, 600, 1.0)),
    (Effort.THOROUGH, Budget(3, 120, 600, 1.0)),
    (Effort.THOROUGH, Budget(4, 200, 6000, 3.0)),
)


def by(rule: str, claim: Term, /, *premises: Step, **data: Any) -> Step:
    """Like `derive`, but whatever else the rule needs is proved here."""
    return checked(rule, claim, data, premises, prove)


def prove(statement: Term, effort: Effort = Effort.ROUTINE) -> Step:
    """The step for a closed statement with no query in it. It raises `Rejected` if there is none."""
    step = decide(statement, effort)
    if step is None:
        raise Undecided(f"no proof was found that {str(statement)[:300]}")
    if step.claim != statement:
        raise Rejected(f"it is false that {str(statement)[:300]}")
    return step


def decide(statement: Term, effort: Effort = Effort.ROUTINE) -> Step | None:
    """A step that concludes the statement or its negation, or None if it stays open."""
    work = deciding(statement, effort)
    try:
        while True:
            next(work)
    except StopIteration as finished:
        return finished.value


def deciding(statement: Term, effort: Effort) -> Work:
    """`decide`, in stretches. Use it with `yield from`."""
    clock.check()
    with contextlib.suppress(Rejected):
        step = derive("evaluation", statement if holds(statement) else negation(statement))
        return step.explained("by exact arithmetic")
    with contextlib.suppress(Rejected):
        if step := (yield from _by_shape(statement, effort)):
            return step
    if effort > Effort.QUICK and not isinstance(statement, Binder) and not is_op(statement, "not"):
        return _solved(statement)
    return None


def _by_shape(statement: Term, effort: Effort) -> Work:
    if is_op(statement, "not"):
        return (yield from deciding(negation(statement), effort))
    if is_op(statement, *CONNECTIVES):
        return (yield from _by_connectives(statement, effort))
    if isinstance(statement, Binder) and statement.kind == "exists":
        return (yield from _by_duality(statement, effort))
    if is_complex(statement):
        from .complex_field import decide_over_c

        return decide_over_c(statement)
    if isinstance(statement, Binder) and statement.kind == "forall":
        try:
            return (yield from _universal(statement, effort))
        except Fails as failure:
            return refutation(statement, failure.values)
    return None


def _by_connectives(statement: Term, effort: Effort) -> Work:
    known: dict[Term, Step] = {}
    for part in statement.children:
        if step := (yield from deciding(part, effort)):
            known[step.claim] = step
        if (outcome := truth(statement, known)) is not None:
            claim = statement if outcome else negation(statement)
            return derive("consequence", claim, *known.values(), facts=list(known))
    return None


def _by_duality(statement: Binder, effort: Effort) -> Work:
    dual = Binder("forall", statement.variables, statement.conditions, negation(statement.body))
    step = yield from deciding(dual, effort)
    if step is not None and step.claim == dual:
        return derive("duality", negation(statement), step)
    if step is None or step.rule != "example":
        return (
            next((premise for premise in step.premises if premise.claim == statement), None) if step else None
        )
    values = step.data["values"]
    found = dict(zip(statement.names, values, strict=True))
    proved = derive("example", statement, *step.premises, values=values)
    return proved.explained(f"it holds at {listed(found)}", example=found)


def _solved(statement: Term) -> Step | None:
    """The solver, with a good share of the time, for statements in which it sees everything."""
    if (
        settling.opaque_parts(statement)
        or is_complex(statement)
        or not any(map(_is_quantified, subterms(statement)))
    ):
        return None
    with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 3):
        if isinstance(found := settling.solver_verdict(statement), Step):
            return found
        if isinstance(statement, Binder):
            values = [found[name] for name in statement.names]
            return refutation(statement, found) or by("example", negation(statement), values=values)
        return derive("solver", negation(statement))
    return None


def _is_quantified(term: Term) -> bool:
    return isinstance(term, Binder) and term.kind in QUANTIFIERS


def _universal(statement: Binder, effort: Effort) -> Work:
    algebraic = not settling.opaque_parts(statement)
    search = Search(_TACTICS)
    if algebraic:
        first = Search(_ALGEBRAIC_TACTICS).run(
            statement, Budget(goals=12, cells=200 * (effort > Effort.QUICK))
        )
    else:
        first = search.run(statement, _FIRST)
    if first or effort == Effort.QUICK:
        return first or quick_refutation(statement, 0)
    if algebraic and not any(isinstance(node, Binder) for node in subterms(statement.body)):
        first = search.run(statement, _FIRST) if any(is_op(t, "sqrt") for t in subterms(statement)) else None
    if step := first or (_solved(statement) if algebraic else None) or quick_refutation(statement, 0):
        return step
    for stage, (least, budget) in enumerate(_LATER):
        if effort >= least:
            yield 3**stage
            if step := search.run(statement, budget) or _refuted(statement, stage, effort):
                return step
    return None


def _refuted(statement: Binder, stage: int, effort: Effort) -> Step | None:
    """The searches for a counterexample that follow each stage of the search for a proof."""
    nested = any(map(_is_quantified, subterms(statement.body)))
    with contextlib.suppress(Rejected):
        if stage == 0:
            return _at_trial_points(statement, effort) if nested else by_crossing(statement, prove)
        if stage in (1, 3) and not nested:
            points = (
                hunted(statement, thorough=stage == 3 and effort == Effort.THOROUGH)
                if stage == 1 or effort == Effort.THOROUGH
                else ()
            )
            return next(filter(None, (refutation(statement, values) for values in points)), None)
    return None


def _at_trial_points(statement: Binder, effort: Effort) -> Step | None:
    for values, allowed, body in trial_points(statement):
        if (step := decide(body, Effort.ROUTINE)) and step.claim != body:
            found = derive(
                "example",
                negation(statement),
                derive("evaluation", allowed),
                step,
                values=list(values.values()),
            )
            return found.explained(f"it fails at {listed(values)}", counterexample=values)
    return None
