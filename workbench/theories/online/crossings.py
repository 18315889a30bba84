"""What is left of a formula on the unit square of s and u, once balls settle what is constant there."""

import contextlib
import functools

from flint import arb

from workbench.checker.arithmetic.balls import enclose
from workbench.checker.arithmetic.normal import normal
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds, literal
from workbench.checker.kleene import truth
from workbench.checker.operators import COMPARISONS, HOLDS_AT
from workbench.checker.sequents import Sequent
from workbench.checker.statements import negation
from workbench.checker.steps import Step, checked
from workbench.checker.terms import (
    ONE,
    TRUE,
    ZERO,
    App,
    Binder,
    Term,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.calculus import by_calculus
from workbench.prover.proving import prove
from workbench.prover.reals.covering import cover_of

from .equivalences import by_rewriting, evident, simplified

_CELLS = 32
Piece = tuple[Term, list[Term]]  # a value, and inequalities that hold on the square and show it


def ball_on_square(term: Term) -> arb:
    """An enclosure for all s and u in [0, 1], where the term is then defined."""
    unit = arb(0).union(arb(1))
    if not (ball := enclose(term, {"s": unit, "u": unit})).is_finite():
        raise Undecided(f"{str(term)[:80]} may have no value")
    return ball


def _sign(term: Term) -> int:
    if not ((ball := ball_on_square(term)) > 0 or ball < 0):
        raise Undecided(f"{str(term)[:80]} may change sign")
    return 1 if ball > 0 else -1


def _ordered(one: Term, other: Term) -> Term:
    return app(">" if _sign(one - other) > 0 else "<", one, other)


def _floor(term: Term) -> Piece:
    if (whole := ball_on_square(term).floor().unique_fmpz()) is None:
        raise Undecided("a floor may jump")
    return term_of(int(whole)), [app(">=", term, int(whole)), app("<", term, int(whole) + 1)]


def _extreme(op: str, args: tuple[Term, ...]) -> Piece:
    best, facts = args[0], list[Term]()
    for rival in args[1:]:
        facts.append(_ordered(rival, best))
        best = rival if is_op(facts[-1], ">") == (op == "max") else best
    return best, facts


def _comparison(op: str, left: Term, right: Term) -> Piece:
    with contextlib.suppress(Rejected):
        return literal(_sign(left - right) in HOLDS_AT[op]), [_ordered(left, right)]
    require(not (constant := normal(left - right)).free, "the comparison may change")
    return literal(holds(app(op, constant, 0))), []


@functools.lru_cache(maxsize=1 << 10)
def _piece(node: Term) -> Piece | None:
    """The branch of an operation that holds throughout the square, or the truth value of a comparison."""
    with contextlib.suppress(Rejected):
        match node:
            case _ if not node.free or not node.free <= {"s", "u"}:
                return None
            case App("abs", (inner,)):
                return inner if _sign(inner) > 0 else -inner, [_ordered(inner, ZERO)]
            case App("sign", (inner,)):
                return term_of(_sign(inner)), [_ordered(inner, ZERO)]
            case App("min" | "max" as op, args):
                return _extreme(op, args)
            case App("clip", (inner, low, high)):
                return app("min", app("max", inner, low), high), []
            case App("floor", (inner,)):
                return _floor(inner)
            case App("ceil", (inner,)):
                return -app("floor", -inner), []
            case App("%", (top, bottom)):
                return top - bottom * app("floor", top / bottom), []
            case App("if", (condition, chosen, other)) if (known := truth(condition, ())) is not None:
                return chosen if known else other, []
            case App(op, sides) if op in COMPARISONS:
                return _comparison(op, *sides)
    return None


def _branch(node: Term) -> Term | None:
    return (piece := _piece(node)) and piece[0]


def holds_on_square(formula: Term) -> bool:
    return bool(truth(simplified(formula, _branch)[0], ()))


def inward_gap(formula: Term) -> tuple[Term, bool]:
    """A smooth term that is positive just where the formula holds; and whether it holds at its zeros too."""
    left = simplified(formula, _branch)[0]
    for atom in (node for node in subterms(left) if node.free and is_op(node, "<", "<=", ">=", ">")):
        if {inside := truth(left, [atom]), truth(left, [negation(atom)])} == {True, False}:
            gap = atom.children[0] - atom.children[1]
            return gap if is_op(atom, ">", ">=") == inside else -gap, is_op(atom, "<=", ">=") == inside
    raise Undecided("no single inequality decides the formula there")


def is_crossed(gap: Term) -> bool:
    """Whether the gap falls with s, rises with u, and turns positive along the diagonal."""
    slopes = [_sign(derivative(gap, name)) for name in "su"]
    return slopes == [_sign(substitute(gap, dict.fromkeys("su", end))) for end in (ZERO, ONE)] == [-1, 1]


def _by_balls(statement: Term) -> Step:
    if isinstance(statement, Binder) and not is_op(statement.body, "==", "iff"):
        with contextlib.suppress(Rejected):
            cell, nodes = cover_of(statement, _CELLS)
            return checked("cover", statement, {"cell": cell, "nodes": nodes}, (), evident)
    return prove(statement)


def _by_algebra(statement: Term) -> Step:
    """Balls show that the parts have values, and which branch is taken. The rest is linear in those parts."""
    sequent = Sequent.of(statement)
    piece = _piece(sequent.body.children[0]) if is_op(sequent.body, "==", "iff") else None
    facts = (defined(sequent.body), *(piece[1] if piece else ()))
    if not (lemmas := [fact for fact in facts if fact != TRUE]):
        return evident(statement)
    premises = [_by_balls(sequent.under(lemma)) for lemma in lemmas]
    return checked("cut", statement, {"lemmas": lemmas}, premises, evident)


def prove_on_square(statement: Term) -> Step:
    """A hypothesis of the theorem `crossed_boundary`."""
    if step := by_calculus(statement, _by_balls):
        return step
    if is_op(Sequent.of(statement).body, "iff"):
        return by_rewriting(statement, _branch, _by_algebra)
    return evident(statement, _by_balls)
