"""Prove the inequalities that the rules for losses ask for. Most go straight to the prover."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any

from ..analysis.prover import decide
from ..checker.errors import Rejected, Undecided
from ..checker.rules.infima import inequality_parts
from ..core.steps import Step, told
from ..language.terms import Term, conjuncts, is_op, subterms
from ..verify import checked
from .valleys import by_valleys, is_transcendental, range_of


class Refuted(Rejected):
    """A statement that a rule asks for is false at these values."""

    def __init__(self, statement: Term, values: dict[str, Term]) -> None:
        super().__init__(f"it is false that {str(statement)[:300]}")
        self.values = values


def counterexample_in(step: Step) -> dict[str, Term]:
    return next(
        (part.shows["counterexample"] for _, part in told([step]) if "counterexample" in part.shows), {}
    )


def by(rule: str, claim: Term, /, *premises: Step, **data: Any) -> Step:
    return checked(rule, claim, data, premises, shown)


@functools.lru_cache(maxsize=1 << 10)
def shown(statement: Term) -> Step:
    ways: tuple[Callable[[Term], Step], ...] = ()
    with contextlib.suppress(Rejected):
        context, function, _ = inequality_parts(statement)
        if len(context.names) > 1 and is_transcendental(function, context.names[-1]):
            ways = by_valleys, _at_both_ends
        elif len(context.names) > 1:
            ways = (_at_both_ends,)
    for way in ways:
        with contextlib.suppress(Rejected):
            return way(statement)
    if (step := decide(statement)) is None:
        raise Undecided(f"no proof was found that {str(statement)[:300]}")
    if step.claim != statement:
        raise Refuted(statement, counterexample_in(step))
    return step


def _at_both_ends(statement: Term) -> Step:
    """A parameter that enters linearly need only be tried at the ends of its range."""
    context, function, bound = inequality_parts(statement)
    curved = (node for node in subterms(function - bound) if not is_op(node, "+", "*", "neg", "/"))
    excluded = frozenset().union(*(node.free for node in curved if node.children))
    # The rule forgets the conditions on the parameter, so they must not tie it to another.
    excluded = excluded.union(*(part.free for part in conjuncts(*context.conditions) if len(part.free) > 1))
    for name in reversed(context.names[:-1]):
        interval = range_of(context, name)
        if name in function.free and name not in excluded and len(interval.finite_ends) == 2:
            return by("bounded_at_both_ends", statement, name=name, low=interval.low, high=interval.high)
    raise Undecided("no parameter enters linearly")
