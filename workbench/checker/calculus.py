"""Derivatives of smooth terms. Where both are defined near a point, the result is the derivative there."""

import functools

from .arithmetic.polynomials import whole
from .definedness import defined
from .errors import Undecided, require
from .operators import record
from .statements import all_of, form
from .terms import ONE, ZERO, App, Num, Scope, Term, Var, app, is_op, subterms


def _sum(*parts: Term) -> Term:
    return app("+", *(part for part in parts if part != ZERO))


@functools.lru_cache(maxsize=1 << 12)
def derivative(term: Term, name: str) -> Term:
    if name not in term.free:
        return ZERO

    def times_slope(factor: Term, inner: Term) -> Term:
        slope = derivative(inner, name)
        return ZERO if slope == ZERO else factor if slope == ONE else factor * slope

    match term:
        case Var():
            return ONE
        case App("+", args):
            return _sum(*(derivative(arg, name) for arg in args))
        case App("neg", (inner,)):
            return -derivative(inner, name)
        case App("*", args):
            return _sum(
                *(times_slope(app("*", *args[:i], *args[i + 1 :]), arg) for i, arg in enumerate(args))
            )
        case App("/", (top, bottom)):
            return _sum(times_slope(1 / bottom, top), times_slope(-top / bottom**2, bottom))
        case App("^", (base, Num(exponent))):
            lower = base if exponent == 2 else base ** (exponent - 1)
            return times_slope(exponent * lower if exponent else ZERO, base)
        case App("^", (base, exponent)):
            return term * _sum(times_slope(exponent / base, base), times_slope(app("log", base), exponent))
        case App(op, (inner,)) if record(op).slope:
            return times_slope(form(record(op).slope, u=inner), inner)
    raise Undecided(f"{str(term)[:80]} is not smooth in {name}")


def continuity(term: Term, name: str) -> Term:
    """A condition under which the term is continuous in a variable, on the set where the condition holds."""
    varying = [node for node in subterms(term) if name in node.free]
    jumps = ("if", "sign", "floor", "ceil", "%", "binomial", "factorial", "sauer", "root", "entry")
    require(not any(isinstance(node, Scope) or is_op(node, *jumps) for node in varying), "it may jump")
    # 0^t jumps at t = 0.
    powers = (node.children for node in varying if is_op(node, "^"))
    return all_of([defined(term), *(app(">", base, 0) for base, exponent in powers if name in exponent.free)])


def smoothness(term: Term, name: str) -> Term:
    """A condition under which the term has a value near a point, and `derivative` is right at that point."""
    varying = [node for node in subterms(term) if name in node.free]
    roots = (node for node in varying if is_op(node, "^") and whole(node.children[1]) is None)
    slopes = (derivative(node, name) for node in varying if isinstance(node, App) and record(node.op).slope)
    needed = (*map(defined, (term, *slopes)), *(app(">", root.children[0], 0) for root in roots))
    return all_of([*needed, defined(derivative(term, name))])
