"""Prove the inequalities that the theorems about losses ask for. Most go straight to the prover."""

import contextlib
import functools

from workbench.checker.equivalence import normal_key, same
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.statements import conjuncts, universal_parts
from workbench.checker.steps import Step, checked
from workbench.checker.terms import ZERO, Term, app, fresh, is_op, subterms, term_of
from workbench.checker.unknowns import is_opaque
from workbench.prover.assembly import body_of, specialised
from workbench.prover.curves.affine import at_both_ends
from workbench.prover.curves.branches import first_choice
from workbench.prover.curves.comparisons import Comparisons
from workbench.prover.curves.infima import Probe, infimum_at_most
from workbench.prover.curves.unimodality import by_unimodality, inequality_parts, is_irrational
from workbench.prover.instances import Prover
from workbench.prover.proving import decide
from workbench.prover.reals.decision_procedures import solver_verdict

_plainly = Comparisons(decide)


def by(rule: str, claim: Term, /, *premises: Step, **data: object) -> Step:
    return checked(rule, claim, data, premises, shown)


@functools.lru_cache(maxsize=1 << 10)
def shown(statement: Term) -> Step:
    """A bound on a function of the score, for all values of some parameters, has ways of its own."""
    if _bounds_a_function(statement):
        with contextlib.suppress(Rejected):
            return at_both_ends(statement, shown)
        with contextlib.suppress(Rejected):
            return _by_solver(statement)
        with contextlib.suppress(Rejected):
            return by_unimodality(statement, _plainly)
    return _plainly(statement)


def equal_by_bounds(context: Sequent, equation: Term, lower: Step, upper: Step) -> Step:
    """The sides are swapped on the way, so that the lower bound is told first."""
    swapped = by("parts", context.under(app("==", *equation.children[::-1])), lower, upper)
    return by("chain", context.under(equation), swapped, links=[body_of(swapped)])


def knowing(*facts: Step) -> Prover:
    """`shown`, where a statement may be a case of one of the facts."""

    def show(statement: Term) -> Step:
        needed = Sequent.of(statement)
        for fact in facts:
            own = Sequent.of(fact.claim)
            if same(own.body, needed.body) and set(own.names) <= set(needed.names):
                given = set(map(normal_key, conjuncts(*needed.conditions)))
                if given.issuperset(map(normal_key, conjuncts(*own.conditions))):
                    return specialised(fact, needed, shown)
        return shown(statement)

    return show


def _bounds_a_function(statement: Term) -> bool:
    """Whether it is `forall ..., t: function >= bound`, with a parameter."""
    variables, _, body = universal_parts(statement)
    *others, name = [name for name, _ in variables] or [""]
    return (
        bool(others)
        and name == fresh("t", others)
        and is_op(body, ">=")
        and name not in body.children[1].free
    )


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


def reaching(probe: Probe, otherwise: Prover = shown) -> Prover:
    """The prover for a theorem that asks that an infimum be as low as a probe."""
    return lambda need: infimum_at_most(need, probe, shown) if has_query(need) else otherwise(need)
