"""Tactics that settle a universal statement at one stroke."""

from workbench import clock
from workbench.checker.arithmetic.normal import normal
from workbench.checker.rules.algebra import failure
from workbench.checker.sequents import under
from workbench.checker.steps import Step, derive
from workbench.checker.terms import ZERO, Binder, Term, Var, app, is_op, subterms
from workbench.checker.unknowns import abstracted, is_opaque
from workbench.theories.analysis.procedures.covers import INFINITE

from ..explanations import OUTLINES
from .counterexamples import Fails, evident_failure
from .covering import cover_of, enclosing_cell
from .linear import linear_attempt
from .search import Search, opaque_parts
from .witnesses import succeeds

_CASES = 120
_WALLS = (2, 32, 1024)
_MOST_RELATED = 8
_MOST_SOLVER_FAILURES = 2


def _linear(statement: Binder, cases: int, related: bool) -> Step:
    if isinstance(found := linear_attempt(statement, cases, related), Step):
        return found
    raise Fails(found)


def by_multipliers(search: Search, statement: Binder, _: int) -> Step | None:
    return (
        _linear(statement, _CASES // 3 if opaque_parts(statement) else _CASES, False)
        if search.is_new(by_multipliers, statement)
        else None
    )


def by_related_facts(search: Search, statement: Binder, _: int) -> Step | None:
    related = [
        part for part in set(subterms(statement)) if is_opaque(part) or is_op(part, "sqrt", "floor", "ceil")
    ]
    if 1 < len(related) <= _MOST_RELATED and search.is_new(by_related_facts, statement):
        return _linear(statement, _CASES // 3, True)
    return None


def by_sampling(search: Search, statement: Binder, _: int) -> None:
    if (values := evident_failure(statement)) is not None:
        raise Fails(values)


def _is_identity(comparison: Term) -> bool:
    return succeeds(lambda: normal(comparison.children[0] - comparison.children[1]) == ZERO)


def _walled(search: Search, statement: Binder) -> Binder:
    """With the bounds on its variables that conditions such as x^2 + y^2 <= 1 imply."""
    for name, ends in zip(statement.names, enclosing_cell(statement), strict=True):
        for op, side in (("<=", 1), (">=", -1)):
            walls = (app(op, Var(name), side * size) for size in _WALLS if ends[side > 0] in INFINITE)
            if wall := next((wall for wall in walls if search.attempt(under(statement, wall), 0)), None):
                statement = under(statement, statement.body, wall)
    return statement


def by_cover(search: Search, statement: Binder, depth: int) -> Step | None:
    cells = search.budget.cells
    # Boxes in several variables are a last resort, and never reach a point where the sides touch.
    worthwhile = len(statement.names) == 1 or (statement == search.root and depth > 2)
    if not (cells and worthwhile and search.is_new(by_cover, statement, cells)):
        return None
    if is_op(statement.body, "==") or (is_op(statement.body, "<=", ">=") and _is_identity(statement.body)):
        return None
    cell, nodes = cover_of(_walled(search, statement) if statement.names[1:] else statement, cells)
    return search.by("cover", statement, 0, cell=cell, nodes=nodes).explained(OUTLINES["cover"])


def solver_verdict(statement: Term) -> Step | dict[str, Term]:
    """The solver's proof, or values at which the statement fails for all that the solver knows."""
    from workbench.backends import smt

    related = bool(opaque_parts(statement))
    if (values := smt.model(*abstracted(*failure(statement), related))) is not None:
        return values
    return derive("solver", statement, related=related).explained(OUTLINES["solver"])


def by_solver(search: Search, statement: Binder, _: int) -> Step | None:
    seconds = search.budget.solver_seconds
    if (
        not seconds
        or search.solver_failures >= _MOST_SOLVER_FAILURES
        or not search.is_new(by_solver, statement, seconds)
    ):
        return None
    with clock.attempt(seconds):
        if isinstance(found := solver_verdict(statement), Step):
            return found
        raise Fails(found)
    search.solver_failures += 1
    return None
