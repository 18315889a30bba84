"""How many values some variables take."""

import functools
import math
from collections.abc import Sequence

from workbench.checker.errors import Undecided
from workbench.checker.evaluate import integer_of, literal, members
from workbench.checker.terms import Declaration, is_op, substitute


def settings(variables: Sequence[Declaration]) -> int | None:
    """How many values the variables take together, if each has a finite domain of its own."""
    if not all(is_op(domain, "range", "set") and not domain.free for _, domain in variables):
        return None
    return math.prod(
        max(0, integer_of(domain.children[1]) - integer_of(domain.children[0]) + 1)
        if is_op(domain, "range")
        else len(members(domain))
        for _, domain in variables
    )


@functools.lru_cache(maxsize=256)
def count(variables: tuple[Declaration, ...]) -> int:
    """The same where a domain may depend on earlier variables. It raises `Undecided` for infinitely many."""
    if (plain := settings(variables)) is not None:
        return plain
    if not any(domain.free for _, domain in variables):
        raise Undecided("a domain cannot be listed")
    (name, first), *others = variables
    chosen = ({name: literal(member)} for member in members(first))
    return sum(count(tuple((n, substitute(d, values)) for n, d in others)) for values in chosen)
