"""Labels that are a periodic function of the ratio of s and u, as in divisibility and the zeros of waves."""

from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.errors import require
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, PI, ZERO, App, Num, Term, Var, app, is_op, substitute

from .equivalences import by_remainders, by_rewriting


def _in_lowest_terms(term: Term) -> Term:
    match term:
        case App("==" | "!=" as op, (App("%", (top, bottom)), right)) if right == ZERO:
            return app(op, app("%", _in_lowest_terms(top / bottom), 1), 0)
        case App("+" | "*" | "/" | "neg" | "^"):
            return cancelled(term.map(_in_lowest_terms))
    return term.map(_in_lowest_terms) if isinstance(term, App) else term


def repeats(term: Term, period: int) -> bool:
    """Whether adding the period to t plainly changes nothing."""

    def shifts_by(inner: Term, unit: Term) -> bool:
        return whole(cancelled((substitute(inner, {"t": Var("t") + period}) - inner) / unit)) is not None

    match term:
        case App("sin" | "cos" | "tan", (inner,)) if shifts_by(inner, 2 * PI):
            return True
        case App("%", (inner, Num() as unit)) | App("in", (inner, App("Z") as unit)):
            if shifts_by(inner, unit if isinstance(unit, Num) else ONE):
                return True
    return not term.free or (isinstance(term, App) and all(repeats(arg, period) for arg in term.args))


def predicate_of_ratio(inside: Term, inverse: bool) -> Term:
    """The parts of membership that join s and u, as a statement about t, which is s/u or its inverse."""
    scaled, other = "us" if inverse else "su"
    joint = all_of(part for part in conjuncts(inside) if part.free >= {"s", "u"})
    predicate = _in_lowest_terms(substitute(joint, {scaled: Var("t") * Var(other)}))
    require(predicate.free == {"t"}, "membership does not depend on the ratio alone")
    return predicate


def _standard_remainder(node: Term) -> Term | None:
    """Divisibility as a remainder modulo 1, and a dividend in lowest terms with its least constant."""
    match node:
        case _ if not node.free:
            return None
        case App("in", (inner, App("Z"))):
            return app("==", app("%", inner, 1), 0)
        case App("==" | "!=" as op, (App("%", (top, bottom)), Num(0))) if bottom != ONE:
            return app(op, app("%", cancelled(top / bottom), 1), 0)
        case App("%", (top, Num(modulus))) if modulus:
            parts = top.children if is_op(top := cancelled(top), "+") else (top,)
            constant = sum(part.value for part in parts if isinstance(part, Num))
            return app("%", cancelled(top - constant // modulus * modulus), modulus)
    return None


def prove_of_ratios(statement: Term) -> Step:
    """A hypothesis of the theorem `ladder_of_powers`."""
    if is_op(Sequent.of(statement).body, "iff"):
        return by_rewriting(statement, _standard_remainder, by_remainders)
    return by_remainders(statement)
