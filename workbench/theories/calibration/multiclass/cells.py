"""The polyhedron around a point on which a piecewise-linear condition keeps its truth."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

from flint import fmpq

from workbench.checker.arithmetic.pieces import pieces, replaced
from workbench.checker.errors import require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.operators import NEGATED
from workbench.checker.terms import ONE, ZERO, App, Term, app, is_op, subterms
from workbench.prover.reals.linear_forms import form_of, is_affine
from workbench.prover.reals.simplex import Row
from workbench.prover.reals.tangents import slack

Values = Mapping[str, Any]  # the checker's numbers


def values_of(point: Mapping[str, Term]) -> Values:
    return {name: value(entry) for name, entry in point.items()}


def _piece_at(kink: Term, values: Values) -> tuple[Term, Term]:
    if not is_op(kink, "floor", "ceil"):
        return next(pair for pair in pieces(kink) if holds(pair[0], values))
    inner, whole = kink.children[0], literal(value(kink, values))
    far = app("<", inner, whole + 1) if is_op(kink, "floor") else app(">", inner, whole - 1)
    return app("and", app(">=" if is_op(kink, "floor") else "<=", inner, whole), far), whole


def _sides(gap: Term, op: str, values: Values) -> Iterator[Term]:
    kinks = (node for node in subterms(gap) if node.free and (pieces(node) or is_op(node, "floor", "ceil")))
    if (kink := next(kinks, None)) is None:
        yield from [app(op, gap, ZERO)] if gap.free else []
        return
    test, piece = _piece_at(kink, values)
    form, chosen = form_of(gap), [piece]
    is_alone = all(atom == kink or kink not in subterms(atom) for atom in form)
    if op != "==" and is_op(kink, "max", "min", "abs") and is_alone and kink in form:
        # A maximum is large if one piece is, and small if all are, whichever of them is the greatest.
        if holds(app("<", form[kink], 0)) != is_op(kink, "min"):
            chosen = [each for _, each in pieces(kink)]
    elif op != "==" and is_op(kink, "floor", "ceil") and form.keys() <= {kink, ONE} and kink in form:
        # The whole numbers on one side of a bound are one step, and not infinitely many.
        side, inner = 1 if holds(app(">", form[kink], 0)) else -1, kink.children[0]
        bound = -form.get(ONE, ZERO) / app("abs", form[kink])
        least = literal(value(app("floor", bound) + 1 if op == ">" else app("ceil", bound)))
        is_weak = is_op(kink, "floor") == (side > 0)
        yield from _sides(side * inner - least + int(not is_weak), ">=" if is_weak else ">", values)
        return
    else:
        yield from cell_at(test, values)
    for each in chosen:
        yield from _sides(replaced(gap, kink, each), op, values)


def cell_at(condition: Term, values: Values) -> Iterator[Term]:
    """Comparisons with 0, free of kinks, that hold at the values and make the condition as true as there."""
    truth = holds(condition, values)
    match condition:
        case App("not" | "iff", args):
            yield from (side for arg in args for side in cell_at(arg, values))
        case App("implies", (before, after)):
            yield from cell_at(app("or", app("not", before), after), values)
        case App("if", (test, chosen, other)):
            yield from cell_at(test, values)
            yield from cell_at(chosen if holds(test, values) else other, values)
        case App("and" | "or" as op, args):
            deciding = (arg for arg in args if holds(arg, values) == truth)
            for arg in args if (op == "and") == truth else [next(deciding)]:
                yield from cell_at(arg, values)
        case App(op, sides) if op in NEGATED:
            op = op if truth else NEGATED[op]
            op = op if op != "!=" else "<" if holds(app("<", *sides), values) else ">"
            yield from _sides(slack(app(op, *sides)), op.replace("<", ">"), values)
        case _:
            require(not condition.free, "a condition is not piecewise linear")


@functools.lru_cache(maxsize=1 << 12)
def row_of(side: Term) -> Row:
    """One of those comparisons, for the simplex method."""
    form = form_of(side.children[0])
    row = {atom: value(factor) for atom, factor in form.items()}
    require(is_affine(form) and all(isinstance(x, fmpq) for x in row.values()), "a condition is not linear")
    assert isinstance(side, App)
    return row, row.pop(ONE, fmpq(0)), side.op
