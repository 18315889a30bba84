"""Build an operation with its constants folded. It has the same value, and none in the same places."""

import math
from collections.abc import Iterable

from .evaluate import literal, worked_out
from .sorts import has_query, sort_of
from .terms import ONE, TRUE, ZERO, App, Binder, Num, Term, Text, Var, app, is_op, term_of


def short_circuit(op: str, parts: Iterable[Term]) -> Term:
    """`and` or `or`, read no further than a part that settles it."""
    kept = []
    for part in parts:
        if not is_op(part, "true" if op == "and" else "false"):
            kept.append(part)
            if is_op(part, "true", "false"):
                break
    return app(op, *kept)


def folded_app(op: str, *args: Term) -> Term:
    """The operation, with the arithmetic done that is plain."""
    match op, args:
        case "+" | "*", _ if len(numbers := [a.value for a in args if isinstance(a, Num)]) == len(args):
            return term_of(sum(numbers) if op == "+" else math.prod(numbers))  # quicker than evaluation
        case "==" | "!=", (Text() | Num() | Binder("->"), Text()):
            return literal((args[0] == args[1]) == (op == "=="))
        case "implies" | "iff", (App("true"), other):
            return other
        case "iff", (other, App("true" | "false") as known):
            return other if known == TRUE else folded_app("not", other)
        case "not", (App("not", (inner,)),):
            return inner
        case "*", _ if ZERO in args and all(isinstance(arg, Num | Var) for arg in args):
            return ZERO
        case "+" | "*", _:
            args = tuple(arg for arg in args if arg != (ZERO if op == "+" else ONE))
        case "/" | "^", (base, Num(1)) if sort_of(base) == "number":
            return base
        case "min" | "max", (only,):
            return only
    term = app(op, *args)
    return term if term.free or has_query(term) or is_op(term, "list", "tuple") else worked_out(term)
