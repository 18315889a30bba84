"""Terms that are defined by cases."""

from collections.abc import Callable

from ..statements import all_of, longhand, negation
from ..terms import ONE, ZERO, App, Term, app, is_op

# Whether a statement is known to hold wherever the term in hand is of interest.
Knows = Callable[[Term], bool]


def knows_nothing(_: Term) -> bool:
    return False


def pieces(term: Term) -> list[tuple[Term, Term]]:
    """Conditions that cover all cases, each with the term's value there; none for any other term."""
    match term:
        case App("abs", (inner,)):
            return [(app(">=", inner, 0), inner), (app("<=", inner, 0), -inner)]
        case App("sign", (inner,)):
            return [(app(op, inner, 0), value) for op, value in ((">", ONE), ("<", -ONE), ("==", ZERO))]
        case App("min" | "max" as kind, args):
            op = "<=" if kind == "min" else ">="
            return [(all_of(app(op, arg, rival) for rival in args if rival != arg), arg) for arg in args]
        case App("clip"):
            return pieces(longhand(term))
        case App("if", (condition, chosen, other)):
            return [(condition, chosen), (negation(condition), other)]
    return []


def replaced(term: Term, old: Term, new: Term) -> Term:
    """With `new` for each `old` that stands inside no binder."""
    if term == old:
        return new
    return term.map(lambda child: replaced(child, old, new)) if isinstance(term, App) else term


def resolved(term: Term, knows: Knows) -> Term:
    """The term with each case chosen that is known. The branches of an open `if` are left alone."""
    if not isinstance(term, App):
        return term
    if term.op != "if":
        term = term.map(lambda child: resolved(child, knows))
    for condition, value in pieces(term):
        if knows(condition):
            return resolved(value, knows) if is_op(term, "if", "clip") else value
    return term
