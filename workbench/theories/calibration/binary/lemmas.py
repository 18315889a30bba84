"""Prove the inequalities that the rules for losses ask for. Most go straight to the prover."""

import contextlib
import functools
from typing import Any

from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.inequalities.abstraction import is_opaque
from workbench.checker.statements import conjuncts, universal_parts
from workbench.checker.steps import Step, checked
from workbench.checker.terms import ZERO, Term, fresh, is_op, subterms, term_of
from workbench.prover.reals.decision_procedures import solver_verdict
from workbench.prover.reals.roots import is_rational

from ...analysis.procedures.lower_bounds import inequality_parts
from .branches import first_choice
from .comparisons import plainly
from .unimodality import by_valleys, is_irrational, range_of


def by(rule: str, claim: Term, /, *premises: Step, **data: Any) -> Step:
    return checked(rule, claim, data, premises, shown)


@functools.lru_cache(maxsize=1 << 10)
def shown(statement: Term) -> Step:
    """A bound on a function of the score, for all values of some parameters, has ways of its own."""
    for way in (_at_both_ends, _by_solver, by_valleys) if _bounds_a_function(statement) else ():
        with contextlib.suppress(Rejected):
            return way(statement)
    return plainly(statement)


def _bounds_a_function(statement: Term) -> bool:
    """Whether it has the shape of `never_below`, with a parameter."""
    variables, _, body = universal_parts(statement)
    *others, name = [name for name, _ in variables] or [""]
    return (
        bool(others)
        and name == fresh("t", others)
        and is_op(body, ">=")
        and name not in body.children[1].free
    )


def _at_both_ends(statement: Term) -> Step:
    """A parameter that enters linearly need only be tried at the ends of its range."""
    context, function, bound = inequality_parts(statement)
    curved = (node for node in subterms(function - bound) if not is_op(node, "+", "*", "neg", "/"))
    excluded = frozenset().union(*(node.free for node in curved if node.children))
    # The rule forgets the conditions on the parameter, so they must not tie it to another.
    excluded = excluded.union(*(part.free for part in conjuncts(*context.conditions) if len(part.free) > 1))
    is_transcendental = any(map(is_opaque, subterms(function)))
    for name in reversed(context.names[:-1]):
        if name in excluded or name not in function.free:
            continue
        interval = range_of(context, name)
        ends = [end for end in interval.finite_ends if is_transcendental or is_rational(end)]
        if len(ends) == 2:
            return by("bounded_at_both_ends", statement, name=name, low=interval.low, high=interval.high)
    raise Undecided("no parameter enters linearly")


def _by_solver(statement: Term) -> Step:
    """Z3 splits a piecewise quadratic in several variables much faster than the checker's cases do."""
    _, function, bound = inequality_parts(statement)
    exponents = {node.children[1] for node in subterms(function) if is_op(node, "^")}
    require(first_choice(function) and exponents == {term_of(2)}, "this is no piecewise quadratic")
    require(bound != ZERO or len(function.free) > 2, "a floor has few cases")
    require(not any(map(is_irrational, subterms(function))), "the function has roots")
    require(not any(map(is_opaque, subterms(bound))), "the bound is transcendental")
    if not isinstance(found := solver_verdict(statement), Step):
        raise Undecided("it is false")
    return found
