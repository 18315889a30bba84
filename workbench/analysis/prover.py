"""Decide closed statements about numbers. Every subject proves its side conditions here."""

import contextlib
import enum
import math
from collections.abc import Callable, Generator, Iterator
from typing import Any

from .. import clock
from ..checker.complex_numbers import is_complex
from ..checker.errors import Rejected, Undecided
from ..checker.kleene import truth
from ..checker.naming import is_counted
from ..checker.polynomials import whole
from ..checker.universal import whole_names
from ..core.steps import Step
from ..language.terms import CONNECTIVES, QUANTIFIERS, Binder, Term, is_op, negation, subterms
from ..verify import checked, derive
from . import restating, settling
from .counterexamples import Fails, evaluated, quick_refutation, refutation
from .hunting import by_crossing, hunted, trial_points
from .search import Budget, Search, opaque_parts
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
    restating.by_substitution,
    restating.by_logarithms,
    restating.by_normal_form,
    restating.by_exponentials,
    restating.by_parts,
    restating.by_branches,
    settling.by_related_facts,
    by_slopes,
    restating.by_factors,
    restating.by_contraposition,
    settling.by_solver,
)
_PLAIN_TACTICS = (*_TACTICS[:2], restating.by_normal_form, restating.by_parts, settling.by_related_facts)
# The solver is complete for these, so only what is cheaper than one call of it comes first.
_ALGEBRAIC_TACTICS = (*_TACTICS[:2], restating.by_branches)
_FIRST_SOLVER_SECONDS = 2.0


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
        return evaluated(statement).explained("by arithmetic")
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


def _solved(statement: Term, seconds: float = math.inf) -> Step | None:
    """By the solver, for statements in which it sees everything."""
    if opaque_parts(statement) or is_complex(statement) or not _has_quantifier(statement):
        return None
    with contextlib.suppress(Rejected), clock.attempt(min(seconds, clock.remaining() / 3)):
        if isinstance(found := settling.solver_verdict(statement), Step):
            return found
        if isinstance(statement, Binder):
            values = [found[name] for name in statement.names]
            return refutation(statement, found) or by("example", negation(statement), values=values)
        return derive("solver", negation(statement))
    return None


def _has_quantifier(term: Term) -> bool:
    return any(isinstance(node, Binder) and node.kind in QUANTIFIERS for node in subterms(term))


def _stages(statement: Binder, effort: Effort) -> Iterator[tuple[Effort, int, Callable[[], Step | None]]]:
    """Ever dearer attempts, each with the least effort that includes it, and its cost."""
    quick, routine, thorough = Effort
    search, nested = Search(_TACTICS), _has_quantifier(statement.body)
    algebraic = not opaque_parts(statement)

    def proof(*budget: Any) -> Callable[[], Step | None]:
        return lambda: search.run(statement, Budget(*budget))

    def hunt(at_length: bool) -> Callable[[], Step | None]:
        return lambda: next(
            filter(None, (refutation(statement, v) for v in hunted(statement, at_length))), None
        )

    if algebraic and not _suits_search(statement):
        yield quick, 0, lambda: Search(_ALGEBRAIC_TACTICS).run(statement, Budget(0, 8))
    else:
        yield (
            quick,
            0,
            lambda: Search(_TACTICS[:2] if len(statement.names) == 1 else _PLAIN_TACTICS).run(
                statement, Budget()
            ),
        )
        yield routine, 0, lambda: by_crossing(statement, prove)
        yield quick, 0, proof(0, 12, 300 * (effort > quick))
    yield routine, 0, lambda: _solved(statement, _FIRST_SOLVER_SECONDS)
    yield quick, 0, lambda: None if nested else quick_refutation(statement, 0)
    yield routine, 0, lambda: None if nested else quick_refutation(statement, 80, 2)
    yield routine, 400 if is_counted(statement) else 1, proof(0, 20, 600, 0.3)
    yield routine, 2, proof(1, 30, 600, 0.3)
    yield routine, 4, (lambda: _at_trial_points(statement)) if nested else hunt(False)
    yield routine, 8, proof(2, 50, 600, 0.3)
    yield routine, 16, lambda: _solved(statement)
    yield thorough, 32, proof(3, 80, 600, 0.3)
    yield thorough, 64, proof(4, 120, 600, 1.0)
    if not nested:
        yield thorough, 128, hunt(True)
    yield thorough, 256, proof(6, 200, 6000, 3.0)


def _suits_search(statement: Binder) -> bool:
    """Whether an algebraic statement is of a kind that the solver is slow on, or the checker quick."""
    roots = any(
        is_op(node, "sqrt") or (is_op(node, "^") and whole(node.children[1]) is None)
        for node in subterms(statement)
    )
    inner = statement.body.variables if isinstance(statement.body, Binder) else ()
    return bool(whole_names(inner)) or (roots and len(statement.body.free) == 1)


def _universal(statement: Binder, effort: Effort) -> Work:
    for least, cost, attempt in _stages(statement, effort):
        if effort >= least:
            yield cost
            with contextlib.suppress(Rejected):
                if step := attempt():
                    return step
    return None


def _at_trial_points(statement: Binder) -> Step | None:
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
