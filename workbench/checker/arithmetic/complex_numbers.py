"""Closed terms that may not be real. `root(P, k)` counts on past the real roots of P to the others."""

import functools

from ..errors import Undecided
from ..sorts import has_query, real_arguments, sort_of
from ..terms import COMPLEX, App, Call, Scope, Term, app, is_op
from .balls import has_nonreal_root, root_ball, roots
from .signs import off_zero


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
