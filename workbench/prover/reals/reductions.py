"""The order of the tactics that pass to other statements, and the prover that those statements get."""

import contextlib
import functools
from collections.abc import Callable, Sequence

from workbench import clock
from workbench.checker.errors import Rejected
from workbench.checker.rules.restatements import parts_of
from workbench.checker.sequents import Sequent
from workbench.checker.statements import conjuncts, memberships
from workbench.checker.steps import Step, checked
from workbench.checker.terms import REALS, Binder, Term, is_op, subterms

from ..assembly import specialised
from ..instances import Prover, by_definedness
from . import bending, matching, rewordings, squares
from .counterexample_search import proved_by
from .counterexamples import evident_failure
from .effort import MOST_FOR_SOLVER, Effort
from .search import opaque_parts

Tactic = Callable[[Binder, Prover], Step | None]
_SECONDS_PER_TACTIC = 8.0
_ALGEBRAIC = (rewordings.by_squaring, squares.by_squares)
_BY_SHAPE = (
    *(rewordings.by_solved_equation, rewordings.by_extreme_value, bending.by_threshold),
    *(bending.by_large_variable, bending.by_jensen, bending.by_limit_at_infinity, matching.by_two_point_law),
)


def first(statement: Binder) -> Sequence[Tactic]:
    """Before the solver and the search, for what both are slow on."""
    if isinstance(statement.body, Binder):
        return (bending.by_large_witness,)
    if opaque_parts(statement):
        return _ALGEBRAIC * any(
            is_op(node, "sqrt") and bool(opaque_parts(node)) for node in subterms(statement.body)
        )
    return _ALGEBRAIC * (len(statement.body.free) > MOST_FOR_SOLVER)


def by_shape(statement: Binder) -> Sequence[Tactic]:
    """Each soon sees whether it applies. The search can hardly use a transcendental condition."""
    return (*(matching.by_usual_lemma,) * any(map(opaque_parts, statement.conditions)), *_BY_SHAPE)


def late(statement: Binder) -> Sequence[Tactic]:
    tactics = (*_ALGEBRAIC, bending.by_factored_slope, matching.by_usual_lemma, rewordings.by_scaling)
    return [tactic for tactic in tactics if tactic not in (*first(statement), *by_shape(statement))]


class Reductions:
    def __init__(self, decide: Callable[..., Step | None]) -> None:
        self.decide = decide
        self.prove = functools.cache(self._prove)
        self._under_way: set[Term] = set()

    def _prove(self, need: Term) -> Step:
        """Part by part, and first without the transcendental conditions, which slow every tactic down."""
        if is_op(need, "and"):
            return checked("consequence", need, {"facts": list(need.children)}, (), self.prove)
        if not (isinstance(need, Binder) and need.kind == "forall"):
            return proved_by(self.decide, need)
        context, stated = Sequent.of(need), conjuncts(*memberships(need.variables), *need.conditions)
        if is_op(need.body, "and") or (need.body in stated and need.body.free):
            facts = [part for part in conjuncts(need.body) if part not in stated]
            with contextlib.suppress(Rejected):
                return checked("consequence", need, {"facts": facts}, (), self.prove)
        with contextlib.suppress(Rejected):
            if step := by_definedness(need, self.prove):
                return step
        plain = Sequent(
            need.variables, tuple(c for c in conjuncts(*need.conditions) if not opaque_parts(c)), need.body
        )
        if (
            opaque_parts(context.under(REALS))
            and isinstance(wider := plain.statement, Binder)
            and evident_failure(wider) is None
        ):
            with contextlib.suppress(Rejected):
                return specialised(self.prove(wider), context, self.prove)
        if (step := self.decide(need, Effort.QUICK)) is None:
            step = self.attempt(need, lambda each: (*first(each), *_BY_SHAPE))
        return step if step and step.claim == need else proved_by(self.decide, need)

    def attempt(self, statement: Binder, tactics: Callable[[Binder], Sequence[Tactic]]) -> Step | None:
        if statement in self._under_way:
            return None
        if not is_op(statement.body, "==") and (parts := parts_of(statement)):
            steps = [self.attempt(part, tactics) for part in parts]
            return checked("parts", statement, {}, filter(None, steps), self.prove) if any(steps) else None
        self._under_way.add(statement)
        try:
            for tactic in tactics(statement):
                with contextlib.suppress(Rejected), clock.attempt(_SECONDS_PER_TACTIC):
                    if step := tactic(statement, self.prove):
                        return step
        finally:
            self._under_way.remove(statement)
        return None
