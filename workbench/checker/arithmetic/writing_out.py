"""Polynomials that are typed with sums or computed exponents, as plain ones."""

from ..evaluate import literal, unrolled, value
from ..terms import App, Binder, Term


def written_out(term: Term) -> Term:
    """The term with each sum over a given range, and each given exponent, worked out."""
    match term:
        case Binder("sum") if not any(part.free for part in term.children[:-1]):
            return written_out(unrolled(term))
        case App("^", (base, exponent)) if base.free and not exponent.free:
            return written_out(base) ** literal(value(exponent))
    return term.map(written_out)
