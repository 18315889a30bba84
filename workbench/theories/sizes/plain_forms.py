"""The formula of a class with no function around its sums, and its maxima and products as quantifiers."""

import contextlib
from dataclasses import replace

from workbench.checker.arithmetic.polynomials import atoms
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import folded_app
from workbench.checker.operators import COMPARISONS, CONNECTIVES, HOLDS_AT, MIRRORED
from workbench.checker.statements import denied
from workbench.checker.terms import (
    ONE,
    ZERO,
    App,
    Binder,
    Family,
    Num,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)

from ..classes.flattening import flat

_OUTER = ("sqrt", "exp", "log", "log2", "tanh", "atan", "sinh", "sign", "abs", "max", "min", "if")


def _as_quantifier(op: str, loop: Term, level: Term) -> Term | None:
    if not isinstance(loop, Binder) or not level.free.isdisjoint(loop.names):
        return None
    if loop.kind in ("max", "min") and op not in ("==", "!="):
        is_some = (loop.kind == "max") == (1 in HOLDS_AT[op])
        return replace(loop, kind="exists" if is_some else "forall", body=app(op, loop.body, level))
    if loop.kind == "prod" and isinstance(level, Num):
        # Only a comparison with 0 is sure to come out so; another is a guess that the factors are bits.
        at_zero, at_one = (folded_app(op, bit, level) for bit in (ZERO, ONE))
        each = app("!=", loop.body, ZERO) if level == ZERO else app("==", loop.body, ONE)
        if at_zero != at_one:
            everywhere = replace(loop, kind="forall", body=each)
            return everywhere if is_op(at_one, "true") else denied(everywhere)
    return None


def _without_outer_functions(comparison: App, point: frozenset[str]) -> Term:
    """Each sum stands as one term of the point plus one of the parameters, which `flat` must set free."""
    inside = (atom for side in comparison.args for atom in atoms(side) if is_op(atom, *_OUTER))
    loops = (node for atom in inside for node in subterms(atom) if isinstance(node, Binder))
    sums: dict[Term, str] = {
        loop: f"#{k}" for k, loop in enumerate(dict.fromkeys(loops)) if loop.free & point
    }

    def hidden(term: Term) -> Term:
        return Var(sums[term]) + Var("#") if term in sums else term.map(hidden)

    def restored(term: Term) -> Term:
        if is_op(term, "+", "*", "^") and "#" in term.free:
            return folded_app(term.op, *map(restored, term.children))  # type: ignore[attr-defined]
        return ZERO if term == Var("#") else term.map(restored)

    with contextlib.suppress(Rejected):
        if sums:
            formula = hidden(comparison)
            own = point | {*sums.values()}
            found = restored(flat(formula, own, formula.free - own))
            return substitute(found, {name: loop for loop, name in sums.items()})
    return comparison


def plain_formula(formula: Term, point: frozenset[str]) -> Term:
    match formula:
        case App(op) if op in CONNECTIVES:
            return formula.map(lambda part: plain_formula(part, point))
        case App(op, (App("sqrt", (left,)), App("sqrt", (right,)))) if op in COMPARISONS:
            return app(op, left, right)
        case App(op, (left, right)) if op in COMPARISONS:
            quantifier = _as_quantifier(op, left, right) or _as_quantifier(MIRRORED[op], right, left)
            return quantifier or _without_outer_functions(formula, point)
    return formula


def plain_class(subject: Term) -> Term:
    """It has the same variables, and should have the same concepts."""
    if isinstance(subject, Family):
        return replace(subject, body=plain_formula(subject.body, frozenset(subject.point_names)))
    return subject.map(plain_class)
