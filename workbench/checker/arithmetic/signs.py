"""Whether a closed term is 0, and whether it is real: by balls, and where they cannot tell, by algebra.

`root(P, k)` counts on past the real roots of P to the others.
"""

import contextlib
import functools
import math

from flint import acb

from ..errors import Undecided
from ..sorts import has_query, real_arguments, sort_of
from ..terms import COMPLEX, ZERO, App, Call, Num, Scope, Term, app, is_op, subterms
from .balls import (
    MAX_PRECISION,
    enclose,
    ends,
    has_nonreal_root,
    precision,
    root_ball,
    root_polynomial,
    roots,
)
from .normal import normal
from .polynomials import cancelled, whole


def _height(term: Term) -> int:
    """An upper bound, in bits, on the Weil height of an algebraic term."""
    match term:
        case Num(value):
            return max(abs(value.numerator), value.denominator).bit_length()
        case App("+", args):
            return sum(map(_height, args)) + len(args).bit_length()
        case App("*" | "/" | "neg" | "abs" | "sqrt", args):
            return sum(map(_height, args))
        case App("^", (base, Num(exponent))):
            return math.ceil(abs(exponent) * _height(base))
        case App("root", (function, _)):
            return int(sum(abs(c) for c in root_polynomial(function).coeffs()).bit_length())
    raise Undecided("not algebraic")


def _degree(term: Term) -> int:
    """An upper bound on the degree of the field that the term's radicals generate."""
    degree = 1
    for node in set(subterms(term)):
        match node:
            case App("sqrt"):
                degree *= 2
            case App("^", (_, Num(exponent))):
                degree *= exponent.denominator
            case App("root", (function, _)):
                degree *= root_polynomial(function).degree()
    return degree


def separation(term: Term) -> int | None:
    """Liouville's inequality: an algebraic term is zero or at least 2^-bits in size."""
    try:
        return _height(term) * _degree(term)
    except Undecided:
        return None


def _simplified(term: Term) -> Term:
    """A term of the same sign, which is algebraic if the laws of exp and log make it so."""
    with contextlib.suppress(Undecided):
        term = normal(term)
        if separation(term) is None and separation(power := normal(app("exp", term) - 1)) is not None:
            return power
    return term


def _enclose(term: Term, bits: int) -> acb:
    match term:
        case _ if not has_nonreal_root(term):
            return acb(enclose(term))
        case App("root"):
            return root_ball(term, bits)
        case App("+", args):
            return sum((_enclose(arg, bits) for arg in args), acb(0))
        case App("*", args):
            return math.prod((_enclose(arg, bits) for arg in args), start=acb(1))
        case App("neg", (inner,)):
            return -_enclose(inner, bits)
        case App("/", (top, bottom)):
            return _enclose(top, bits) / _enclose(bottom, bits)
        case App("^", (base, exponent)) if (count := whole(exponent)) is not None:
            return _enclose(base, bits) ** count
    raise Undecided(f"{str(term)[:80]} needs a real number")


@functools.lru_cache(maxsize=1 << 14)
def off_zero(term: Term) -> acb | None:
    """A ball around a closed term that leaves 0 out, or None if it is 0. The term is known to be defined."""
    bits, gap = 64, None
    while term != ZERO and bits <= (MAX_PRECISION if gap else MAX_PRECISION >> 3):
        with precision(bits):
            ball = _enclose(term, bits)
        if ball.is_finite() and not ball.contains(0):
            return ball
        if gap and ball.is_finite() and ends(ball.abs_upper())[1] * (1 << gap) < 1:
            return None
        if bits == 128:
            gap = separation(term := cancelled(term) if has_nonreal_root(term) else _simplified(term))
            gap = gap if gap and gap < MAX_PRECISION else None
        bits *= 2
    if term != ZERO:
        raise Undecided(f"the sign of {str(term)[:200]} could not be settled")
    return None


@functools.lru_cache(maxsize=1 << 14)
def is_complex(term: Term) -> bool:
    """Whether C or a non-real number occurs, other than inside a query about a class."""
    if isinstance(term, Call) and sort_of(term.children[0]) in ("class", "list"):
        return False
    if is_op(term, "root"):
        return has_nonreal_root(term)
    return term == COMPLEX or any(map(is_complex, term.children))


def misplaced_nonreal(term: Term, nonreal: frozenset[str] = frozenset()) -> App | None:
    """An operation that needs a real number and may be given another. Reading sees that only for C itself."""
    if isinstance(term, Scope):
        for name, domain in term.variables:
            is_nonreal = has_nonreal_root(domain) or not nonreal.isdisjoint(domain.free)
            nonreal = nonreal | {name} if is_nonreal else nonreal
    elif isinstance(term, App) and term.op != "root":
        needed = real_arguments(term)
        if not has_query(needed) and (has_nonreal_root(needed) or not nonreal.isdisjoint(needed.free)):
            return term
    return next(filter(None, (misplaced_nonreal(child, nonreal) for child in term.children)), None)


def _conjugate(term: Term) -> Term:
    if not (is_op(term, "root") and has_nonreal_root(term)):
        return term.map(_conjugate)
    function, mirrored = term.children[0], root_ball(term).conjugate(exact=True)
    positions = [position for position, root in enumerate(roots(function)) if root.overlaps(mirrored)]
    if len(positions) != 1:
        raise Undecided("the conjugate root could not be told apart")
    return app("root", function, positions[0])


def is_real(term: Term) -> bool:
    return not has_nonreal_root(term) or off_zero(term - _conjugate(term)) is None
