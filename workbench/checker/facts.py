"""The stated facts: what is true of w = f(u) wherever it is defined."""

from collections.abc import Iterator

from ..language.parser import form
from ..language.terms import App, Term, any_of, app

FACTS = {
    "abs": "w >= u and w >= -u and (w <= u or w <= -u)",
    "sign": "w == 1 if u > 0 else w == -1 if u < 0 else w == 0",
    "floor": "w <= u < w + 1",
    "ceil": "w - 1 < u <= w",
    "sqrt": "w >= 0 and w^2 == u",
    "exp": "w > 0 and (w == 1 if u == 0 else w > 1 + u) and (u < 0 iff w < 1)",
    "log": "w == 0 if u == 1 else w < u - 1 and w*u > u - 1",
    "sin": "-1 <= w <= 1",
    "cos": "-1 <= w <= 1",
    "erf": "-1 < w < 1",
}


def facts_about(term: Term) -> Iterator[Term]:
    match term:
        case App("min" | "max" as op, args):
            yield from (app(">=" if op == "max" else "<=", term, arg) for arg in args)
            yield any_of(app("<=" if op == "max" else ">=", term, arg) for arg in args)
        case App("clip", (inner, low, high)):
            yield app("==", term, app("min", app("max", inner, low), high))
        case App("if", (condition, chosen, other)):
            yield app("if", condition, app("==", term, chosen), app("==", term, other))
        case App(op, (inner,)) if op in FACTS:
            yield form(FACTS[op], u=inner, w=term)
