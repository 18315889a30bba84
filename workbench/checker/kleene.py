"""What follows for a statement from known facts, by its connectives and by bounds on its queries."""

from collections.abc import Callable, Collection

from flint import fmpq

from .arithmetic import numbers
from .arithmetic.numbers import Number
from .errors import Rejected
from .evaluate import holds, value
from .operators import CONNECTIVES, HOLDS_AT
from .sorts import has_query
from .statements import denied, negation
from .terms import OO, App, Term, is_op

Interval = tuple[Number, Number]
_EVERYTHING: Interval = (numbers.MINUS_OO, OO)


def _stated(term: Term, facts: Collection[Term]) -> Interval:
    low, high = _EVERYTHING
    for fact in facts:
        match fact:
            case App(">=" | "<=" | "==" as op, (left, right)) if left == term and not (
                has_query(right) or right.free
            ):
                low = low if op == "<=" else numbers.greatest(low, value(right))
                high = high if op == ">=" else numbers.least(high, value(right))
    return low, high


def interval(term: Term, facts: Collection[Term]) -> Interval:
    """Bounds on a closed term. It raises where they would not show that the term has a value."""
    if not has_query(term):
        return (exact := value(term)), exact
    if not isinstance(term, App):
        if (stated := _stated(term, facts)) == _EVERYTHING:
            raise Rejected("nothing is known of the query")
        return stated
    parts = [interval(arg, facts) for arg in term.args]
    lows, highs = zip(*parts, strict=True)
    operation = numbers.OPERATIONS.get(term.op)
    if term.op == "neg":
        return numbers.negate(highs[0]), numbers.negate(lows[0])
    increasing = (
        (term.op in ("min", "max", "exp", "log", "log2", "sqrt", "floor", "ceil"))
        or (term.op == "+" and not (OO in highs and numbers.MINUS_OO in lows))
        or (term.op == "*" and all(numbers.sign(low) >= (OO in highs) for low in lows))
        or (term.op == "^" and numbers.compare(lows[0], fmpq(1)) >= 0 and numbers.sign(lows[1]) >= 0)
        or (term.op == "/" and not has_query(term.args[1]) and numbers.sign(lows[1]) > 0)
    )
    if operation is None or not increasing:
        raise Rejected(f"bounds do not pass through `{term.op}`")
    return operation(*lows), operation(*highs)


def _compared(op: str, left: Interval, right: Interval) -> bool | None:
    least, most = numbers.compare(left[0], right[1]), numbers.compare(left[1], right[0])
    outcomes = {sign in HOLDS_AT[op] for sign in range(least, most + 1)}
    return outcomes.pop() if len(outcomes) == 1 else None


def by_connective(statement: Term, outcome: Callable[[Term], bool | None]) -> bool | None:
    """In Kleene's logic of three values. No part is read after one that settles it."""
    match statement:
        case App("not", (inner,)):
            return None if (known := outcome(inner)) is None else not known
        case App("and" | "or" as op, args):
            decisive, is_open = op == "or", False
            for known in map(outcome, args):
                if known is decisive:
                    return decisive
                is_open |= known is None
            return None if is_open else not decisive
        case App("implies", (condition, conclusion)):
            return by_connective(App("or", (negation(condition), conclusion)), outcome)
        case App("iff", (left, right)):
            both = outcome(left), outcome(right)
            return None if None in both else both[0] == both[1]
    condition, chosen, other = statement.children
    return None if (known := outcome(condition)) is None else outcome(chosen if known else other)


def truth(statement: Term, facts: Collection[Term]) -> bool | None:
    """True, False, or None if the facts leave it open."""
    if statement in facts or negation(statement) in facts or denied(statement) in facts:
        return statement in facts
    if is_op(statement, *CONNECTIVES, "if"):
        return by_connective(statement, lambda part: truth(part, facts))
    try:
        if isinstance(statement, App) and statement.op in HOLDS_AT and has_query(statement):
            return _compared(statement.op, *(interval(side, facts) for side in statement.args))
        return holds(statement)
    except Rejected:
        return None
