"""The order of the attempts on a universal statement, from the cheapest to the dearest."""

import contextlib
import math
from collections.abc import Callable, Iterator
from functools import partial

from workbench import clock
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.arithmetic.signs import is_complex
from workbench.checker.errors import Rejected
from workbench.checker.sequents import sequent_of, whole_names
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import conjuncts, negation
from workbench.checker.steps import Step, derive
from workbench.checker.terms import Binder, Term, is_op, subterms

from ..integers.counts import has_sum, is_counted
from ..sequences.loops import is_aggregate, is_high_power
from . import decision_procedures, logical_tactics, rewriting
from .counterexample_search import (
    Decide,
    by_counterexample_search,
    by_crossing,
    by_trial,
    failing_at,
    proved_by,
)
from .counterexamples import quick_refutation, refutation
from .effort import MOST_FOR_SOLVER, Effort
from .search import Budget, Search, opaque_parts
from .slopes import by_slopes

# The least effort that includes an attempt, the turns that others may take before it, and the attempt.
Stage = tuple[Effort, int, Callable[[], Step | None]]

_OPENING = (decision_procedures.by_multipliers, decision_procedures.by_sampling)
_PLAIN = (*_OPENING, rewriting.by_normal_form, logical_tactics.by_parts, decision_procedures.by_related_facts)
_TACTICS = (
    *_OPENING,
    logical_tactics.by_fewer_variables,
    logical_tactics.by_equation,
    logical_tactics.by_listing,
    logical_tactics.by_witness,
    logical_tactics.by_positive_variable,
    logical_tactics.by_positive_base,
    decision_procedures.by_cover,
    rewriting.by_substitution,
    rewriting.by_logarithms,
    rewriting.by_normal_form,
    rewriting.by_exponentials,
    logical_tactics.by_parts,
    logical_tactics.by_branches,
    decision_procedures.by_related_facts,
    by_slopes,
    rewriting.by_factors,
    logical_tactics.by_contraposition,
    decision_procedures.by_solver,
)
_SECONDS_BEFORE_ALGEBRA, _FIRST_SOLVER_SECONDS = 0.3, 2.0
_TURNS_FOR_INDUCTION = 400
_MANY_VARIABLES = 16  # past which cases, samples and the solver all cost more than completing squares
_SECONDS_FOR_POWERS = 5.0


def decided_by_solver(statement: Term, decide: Decide, seconds: float = math.inf) -> Step | None:
    """By the solver, for statements in which it sees everything."""
    if opaque_parts(statement) or is_complex(statement) or not has_quantifier(statement):
        return None
    with contextlib.suppress(Rejected), clock.attempt(min(seconds, clock.remaining() / 3)):
        if isinstance(found := decision_procedures.solver_verdict(statement), Step):
            return found
        if isinstance(statement, Binder):
            return refutation(statement, found) or failing_at(statement, found, decide)
        return derive("solver", negation(statement))
    return None


def _suits_solver(statement: Binder) -> bool:
    """Whether it is algebraic, and of no kind that the solver is slow on or the checker quick."""
    powers = (node for node in subterms(statement) if is_op(node, "sqrt", "^"))
    roots = any(is_op(node, "sqrt") or whole(node.children[1]) is None for node in powers)
    inner = statement.body.variables if isinstance(statement.body, Binder) else ()
    return not (opaque_parts(statement) or whole_names(inner) or (roots and len(statement.body.free) == 1))


def _by_shape(statement: Binder, decide: Callable[[Term, Effort], Step | None]) -> Step | None:
    """Convexity and the signs of coefficients, whose cost grows slowly with the number of variables."""
    from .convexity import by_convexity
    from .exponentials import by_coefficients

    prove = partial(proved_by, lambda need: decide(need, Effort.QUICK))
    return by_convexity(statement, prove) or by_coefficients(statement, prove)


def _by_completing_squares(statement: Binder, decide: Callable[..., Step | None]) -> Step | None:
    from .squares import by_completing_squares

    return by_completing_squares(statement, partial(proved_by, lambda need: decide(need, Effort.QUICK)))


def _by_lowest_point(statement: Binder, decide: Decide) -> Step | None:
    """Its own side conditions get only a routine effort, so it never calls itself."""
    from ..curves.lower_bounds import by_lowest_point

    with clock.attempt(clock.remaining() / 4):
        return by_lowest_point(statement, decide)
    return None


def _by_high_powers(statement: Binder, decide: Callable[..., Step | None]) -> Step | None:
    from ..sequences.powers import by_high_powers

    with clock.attempt(_SECONDS_FOR_POWERS):
        return quick_refutation(statement) or by_high_powers(statement, decide)
    return None


def _on_curve(statement: Binder, decide: Callable[..., Step | None]) -> Step | None:
    """A counterexample that meets an equation, as no sample does."""
    from ..sequences.counterexamples import failing_point

    found = failing_point(sequent_of(statement), decide, Effort.ROUTINE)
    return refutation(statement, found) if found else None


def _by_induction(statement: Binder, decide: Callable[..., Step | None]) -> Step | None:
    """With each shorter sum as a real number. The laws of whole numbers know little of roots."""
    from ..sequences.deciding import inductions

    with clock.attempt(clock.remaining() / 4):
        return next(inductions(statement, decide), None)
    return None


def _loop_by_loop(statement: Binder, decide: Callable[..., Step | None]) -> Step | None:
    """A statement about each term of a sum, such as that it has a value, beside the sum itself."""
    from ..sequences.deciding import deduced

    return deduced(statement, decide)


def _reduced(statement: Binder, decide: Callable[..., Step | None], group: str) -> Step | None:
    from . import reductions

    return reductions.Reductions(decide).attempt(statement, getattr(reductions, group))


def stages(statement: Binder, effort: Effort, decide: Callable[..., Step | None]) -> Iterator[Stage]:
    quick, routine, thorough = Effort
    search, nested = partial(Search(_TACTICS).run, statement), has_quantifier(statement.body)
    if len(statement.body.free) > _MANY_VARIABLES:
        yield quick, 0, partial(_by_completing_squares, statement, decide)
    if len(statement.body.free) > 1 and any(map(is_high_power, subterms(statement.body))):
        yield routine, 0, partial(_by_high_powers, statement, decide)
    if _suits_solver(statement):
        # The solver is complete for these, so only what is cheaper than one call of it comes first.
        yield (
            quick,
            0,
            partial(Search((*_OPENING, logical_tactics.by_branches)).run, statement, Budget(goals=8)),
        )
    else:
        yield quick, 0, partial(Search(_PLAIN if statement.names[1:] else _OPENING).run, statement, Budget())
        if len(statement.body.free) > 2 and not is_counted(statement):
            yield routine, 0, partial(_by_shape, statement, decide)
        yield routine, 0, partial(by_crossing, statement, decide)
        yield (
            quick,
            0,
            partial(search, Budget(goals=12, cells=300 if effort > quick else 0, solver_seconds=0)),
        )
    if nested and any(is_op(part, "implies") and has_sum(part) for part in conjuncts(statement.body)):
        yield routine, 0, partial(_loop_by_loop, statement, decide)
    if len(statement.body.free) > MOST_FOR_SOLVER:
        yield thorough, 0, partial(decided_by_solver, statement, decide, _SECONDS_BEFORE_ALGEBRA)
    yield thorough, 0, partial(_reduced, statement, decide, "first")
    has_remainder = any(is_op(node, "%", "in") for node in subterms(statement.body))
    yield routine, int(has_remainder), partial(decided_by_solver, statement, decide, _FIRST_SOLVER_SECONDS)
    if not nested:
        yield quick, 0, partial(quick_refutation, statement, *((80, 2) if effort > quick else (0, 0)))
    if any(
        is_op(t, "sqrt") for total in filter(is_aggregate, subterms(statement.body)) for t in subterms(total)
    ):
        yield thorough, 0, partial(_by_induction, statement, decide)
    yield routine, _TURNS_FOR_INDUCTION if is_counted(statement) else 1, partial(search, Budget(goals=20))
    if not nested and any(is_op(condition, "==") for condition in conjuncts(*statement.conditions)):
        yield thorough, 0, partial(_on_curve, statement, decide)
    yield thorough, 0, partial(_reduced, statement, decide, "by_shape")
    yield routine, 2, partial(search, Budget(depth=1))
    if len(statement.body.free) == 2 and opaque_parts(statement):
        yield routine, 0, partial(_by_shape, statement, decide)
    yield (
        routine,
        4,
        partial(by_trial, statement, decide)
        if nested
        else partial(by_counterexample_search, statement, False),
    )
    yield thorough, 2, partial(_reduced, statement, decide, "late")
    if len(statement.body.free) > 1 and not _suits_solver(statement):
        yield thorough, 4, partial(_by_lowest_point, statement, decide)
    yield routine, 8, partial(search, Budget(depth=2, goals=50))
    yield routine, 16, partial(decided_by_solver, statement, decide)
    yield thorough, 32, partial(search, Budget(depth=3, goals=80))
    yield thorough, 64, partial(search, Budget(depth=4, goals=120, solver_seconds=1))
    if not nested:
        yield thorough, 128, partial(by_counterexample_search, statement, True)
    yield thorough, 256, partial(search, Budget(depth=6, goals=200, cells=6000, solver_seconds=3))
