"""The variables and conditions under which a claim is made, and the statements built under them."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from workbench.checker.arithmetic.normal import is_plainly_positive
from workbench.checker.arithmetic.pieces import resolved
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent, is_finite
from workbench.checker.statements import all_of, any_of, conjuncts, forall, negation, universal_parts
from workbench.checker.terms import (
    FALSE,
    MIRRORED,
    NEGATED,
    OO,
    TRUE,
    ZERO,
    App,
    Call,
    Term,
    app,
    is_op,
)

_WEAKER = {"<": "<=", ">": ">="}


@dataclass(frozen=True)
class Context(Sequent):
    def states(self, *parts: Term) -> Term:
        """That the parts hold throughout the context."""
        return forall(self.variables, self.conditions, all_of(parts))

    @cached_property
    def _stated(self) -> frozenset[Term]:
        """The conditions, with the other ways to write each comparison and what it plainly implies."""
        found = set(conjuncts(*self.conditions))
        for part in [part for part in found if isinstance(part, App) and part.op in NEGATED]:
            for op in {part.op, _WEAKER.get(part.op, part.op)}:
                found |= {app(op, *part.args), app(MIRRORED[op], *reversed(part.args))}
            found.add(negation(app(NEGATED[part.op], *part.args)))
        return frozenset(found)

    def is_evident(self, part: Term) -> bool:
        """Whether a statement holds on its face: as a condition, by arithmetic, or by its shape."""
        if part == TRUE or part in self._stated:
            return True
        if not (isinstance(part, App) and part.op in NEGATED):
            return False
        if not part.free and is_finite(part):
            with contextlib.suppress(Rejected):
                return holds(part)
        op, (left, right) = part.op, part.args
        positive = op in (">", ">=") and right == ZERO and is_plainly_positive(left, or_zero=op == ">=")
        same = op in ("<=", "==", ">=") and left == right
        return (positive or same) and is_finite(part) and defined(part) == TRUE

    def needs(self, *parts: Term) -> Term:
        """Equivalent to `states`, without what is evident."""
        rest = [part for part in conjuncts(*parts) if not self.is_evident(part)]
        return self.states(*rest) if rest else self.is_meaningful

    def where(self, *conditions: Term) -> Context:
        return self.assuming(*conditions)

    def without(self, name: str) -> Context:
        """A wider context: the variable goes, and with it every condition on it."""
        kept = (part for part in conjuncts(*self.conditions) if name not in part.free)
        return Context(tuple(pair for pair in self.variables if pair[0] != name), tuple(kept))

    def chosen(self, term: Term) -> Term:
        """A defined term, with each choice made that the conditions settle."""
        return resolved(term, self._stated.__contains__)

    def compares(self, left: Term, op: str, right: Term) -> Term:
        """That `left op right`, for `<=`, `==` or `>=`, of terms that are known to be defined."""
        left, right = self.chosen(left), self.chosen(right)
        return TRUE if left == right else self.needs(app(op, left, right))

    def admits(self, *hints: Term) -> None:
        """A hint may use the context's variables and no others, and is never infinite."""
        for hint in hints:
            if not hint.free.issubset(self.names):
                raise Rejected(f"{str(hint)[:80]} has a variable of its own")
            if not is_finite(hint):
                raise Rejected(f"{str(hint)[:80]} may be infinite")

    def covered_by(self, cases: Iterable[Term]) -> Term:
        self.admits(*(listed := list(cases)))
        match listed:
            case [App(op, sides) as first, second] if op in NEGATED and second == app(NEGATED[op], *sides):
                return self.needs(defined(first))
        return TRUE if TRUE in listed else self.states(any_of(listed))


def context_of(claim: Term) -> tuple[Context, Term]:
    """The context of a claim, and what it says there."""
    variables, conditions, body = universal_parts(claim)
    require(all(is_op(domain, "R", "Z", "N") for _, domain in variables), "a variable is not real")
    require(len(dict(variables)) == len(variables), "a variable is declared twice")
    return Context(variables, conditions), body


def comparison_of(claim: Term, query: str, *ops: str) -> tuple[Context, Call, str, Term]:
    """The parts of `forall ...: query(...) op value`."""
    context, body = context_of(claim)
    match body:
        case App(op, (Call() as call, value)) if op in ops and call.name == query:
            return context, call, op, value
    raise Rejected(f"this rule concludes {query}(...) {' or '.join(ops)} a value")


@dataclass(frozen=True)
class Interval:
    """It holds each finite end that is not marked open."""

    low: Term = -OO
    high: Term = OO
    open_low: bool = False
    open_high: bool = False

    @property
    def finite_ends(self) -> list[Term]:
        return [end for end, infinity in ((self.low, -OO), (self.high, OO)) if end != infinity]

    @property
    def interior(self) -> Interval:
        return Interval(self.low, self.high, True, True)

    def holds(self, point: Term) -> Term:
        above = TRUE if self.low == -OO else app("<" if self.open_low else "<=", self.low, point)
        below = TRUE if self.high == OO else app("<" if self.open_high else "<=", point, self.high)
        return all_of([above, below])


def split_at_infinity(value: Term) -> tuple[Term, Term]:
    """The condition under which a value is finite, and the value there. It is `oo` elsewhere."""
    match value:
        case App("if", (condition, finite, App("oo"))):
            return condition, finite
    return (FALSE, ZERO) if value == OO else (TRUE, value)
