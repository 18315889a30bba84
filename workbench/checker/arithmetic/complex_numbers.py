"""Closed terms that may not be real. `root(P, k)` counts on past the real roots of P to the others."""

import functools
import itertools
import math

from flint import acb, arb

from ..errors import Undecided, Undefined
from ..sorts import has_query, real_arguments, sort_of
from ..terms import COMPLEX, App, Call, Scope, Term, app, is_op
from .balls import complex_roots, enclose, ends, precision, root_polynomial
from .polynomials import cancelled, whole
from .signs import separation

_MAX_PRECISION = 1 << 17


@functools.lru_cache(maxsize=1 << 10)
def roots(function: Term, bits: int = 64) -> tuple[acb, ...]:
    """Balls around the distinct roots: the real ones upward, then the rest by real and imaginary part."""
    polynomial = root_polynomial(function)
    while bits <= _MAX_PRECISION:
        with precision(bits):
            found = complex_roots(polynomial)
            # e is transcendental, so no two algebraic numbers tie, and refinement ends.
            keys = [root.real + root.imag * arb(-100).exp() for root in found]
        ranked = sorted((not root.imag.is_zero(), *ends(keys[i]), i) for i, root in enumerate(found))
        if all(a[0] != b[0] or a[2] < b[1] for a, b in itertools.pairwise(ranked)):
            return tuple(found[position] for *_, position in ranked)
        bits *= 2
    raise Undecided("the roots could not be told apart")


def root_ball(term: Term, bits: int = 64) -> acb:
    found, index = roots(term.children[0], bits), whole(term.children[1])
    if index is None or not 0 <= index < len(found):
        raise Undefined(f"the polynomial has {len(found)} distinct root(s), counted from 0")
    return found[index]


@functools.lru_cache(maxsize=1 << 14)
def has_nonreal_root(term: Term) -> bool:
    if not is_op(term, "root"):
        return any(map(has_nonreal_root, term.children))
    try:
        return not root_ball(term).imag.is_zero()
    except Undefined:
        return False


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


def enclose_complex(term: Term, bits: int = 64) -> acb:
    with precision(bits):
        return _enclose(term, bits)


@functools.lru_cache(maxsize=1 << 14)
def is_zero(term: Term) -> bool:
    """For a closed term that is known to be defined: by balls, and by Liouville's inequality."""
    bits, gap = 64, None
    while bits <= _MAX_PRECISION:
        if (ball := enclose_complex(term, bits)).is_finite():
            if not ball.contains(0):
                return False
            if gap is not None and ends(ball.abs_upper())[1] * (1 << gap) < 1:
                return True
        if bits == 64:
            gap = separation(term := cancelled(term))
        bits *= 2
    raise Undecided(f"whether {str(term)[:200]} is 0 could not be settled")


def _conjugate(term: Term) -> Term:
    if not (is_op(term, "root") and has_nonreal_root(term)):
        return term.map(_conjugate)
    function, mirrored = term.children[0], root_ball(term).conjugate(exact=True)
    positions = [position for position, root in enumerate(roots(function)) if root.overlaps(mirrored)]
    if len(positions) != 1:
        raise Undecided("the conjugate root could not be told apart")
    return app("root", function, positions[0])


def is_real(term: Term) -> bool:
    return not has_nonreal_root(term) or is_zero(term - _conjugate(term))
