"""How many values some variables take. It needs no NumPy."""

import math

from workbench.checker.evaluate import integer_of, members
from workbench.checker.terms import Declaration, Term, is_op


def _size(domain: Term) -> int:
    low, high = map(integer_of, domain.children) if is_op(domain, "range") else (1, len(members(domain)))
    return max(0, high - low + 1)


def settings(variables: tuple[Declaration, ...]) -> int | None:
    """None, unless each variable has a finite domain of its own."""
    is_finite = all(is_op(domain, "range", "set") and not domain.free for _, domain in variables)
    return math.prod(_size(domain) for _, domain in variables) if is_finite else None
