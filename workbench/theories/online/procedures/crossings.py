"""What is left of a formula on a small box, once balls have settled all that stays the same there."""

from flint import arb

from workbench.checker.arithmetic.balls import enclose
from workbench.checker.arithmetic.normal import normal
from workbench.checker.errors import Undecided
from workbench.checker.evaluate import HOLDS_AT, holds
from workbench.checker.statements import negation
from workbench.checker.terms import COMPARISONS, FALSE, TRUE, App, Term, app, is_op


def ball_on_square(term: Term) -> arb:
    """An enclosure for all s and u in [0, 1], where the term is then defined."""
    unit = arb(0).union(arb(1))
    if not (ball := enclose(term, {"s": unit, "u": unit})).is_finite():
        raise Undecided(f"{str(term)[:80]} may have no value")
    return ball


def sign_on_square(term: Term) -> int:
    if not ((ball := ball_on_square(term)) > 0 or ball < 0):
        raise Undecided(f"{str(term)[:80]} may change sign")
    return 1 if ball > 0 else -1


def _smooth(term: Term) -> Term:
    """The piece of the term that holds throughout the square."""
    if not (term.free and isinstance(term, App)):
        return term
    if term.op == "if":
        return _smooth(term.args[1 if _settled(term.args[0]) else 2])
    args = [_smooth(arg) for arg in term.args]
    match term.op:
        case "abs":
            return sign_on_square(args[0]) * args[0]
        case "sign":
            return app("+", sign_on_square(args[0]))
        case "min" | "max":
            best = args[0]
            for rival in args[1:]:
                best = rival if (sign_on_square(rival - best) > 0) == (term.op == "max") else best
            return best
        case "clip":
            return _smooth(app("min", app("max", *args[:2]), args[2]))
        case "floor" | "ceil":
            if (whole := getattr(ball_on_square(args[0]), term.op)().unique_fmpz()) is None:
                raise Undecided("a floor may jump")
            return app("+", int(whole))
        case "%":
            return args[0] - args[1] * _smooth(app("floor", args[0] / args[1]))
    return term.rebuilt(args)


def _settled(formula: Term) -> bool:
    if (left := residue(formula)) not in (TRUE, FALSE):
        raise Undecided("a condition may change")
    return left == TRUE


def residue(formula: Term) -> Term:
    """`true`, `false`, or one smooth comparison with 0 that decides the formula throughout the square."""
    match formula:
        case _ if not formula.free:
            return TRUE if holds(formula) else FALSE
        case App("not", (inner,)):
            left = residue(inner)
            return FALSE if left == TRUE else TRUE if left == FALSE else negation(left)
        case App("implies", (condition, conclusion)):
            return residue(App("or", (negation(condition), conclusion)))
        case App("if", (condition, chosen, other)):
            return residue(chosen if _settled(condition) else other)
        case App("iff", (first, second)):
            first, second = (first, second) if residue(first) in (TRUE, FALSE) else (second, first)
            return residue(second if _settled(first) else negation(second))
        case App("and" | "or" as op, args):
            neutral, decisive = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
            open_parts = set()
            for part in map(residue, args):
                if part == decisive:
                    return part
                open_parts |= {part} - {neutral}
            if len(open_parts) <= 1:
                return next(iter(open_parts), neutral)
        case App(op, sides) if op in COMPARISONS:
            gap = _smooth(sides[0]) - _smooth(sides[1])
            if (ball := ball_on_square(gap)) > 0 or ball < 0:
                return TRUE if (1 if ball > 0 else -1) in HOLDS_AT[op] else FALSE
            return app(op, gap, 0) if normal(gap).free else residue(app(op, normal(gap), 0))
    raise Undecided("no single comparison decides the formula there")


def inward_gap(formula: Term) -> Term:
    """A smooth term such that the formula holds where it is positive, and fails where it is negative."""
    left = residue(formula)
    if not is_op(comparison := negation(left) if is_op(left, "not") else left, "<", "<=", ">=", ">"):
        raise Undecided("no inequality decides the formula there")
    gap = comparison.children[0]
    return gap if is_op(comparison, ">", ">=") == (comparison is left) else -gap
