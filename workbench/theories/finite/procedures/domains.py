"""How many values some variables take."""

import functools

from workbench.checker.evaluate import integer_of, literal, members
from workbench.checker.terms import Declaration, is_op, substitute


@functools.lru_cache(maxsize=256)
def count(variables: tuple[Declaration, ...]) -> int:
    """A domain may depend on earlier variables. It raises `Undecided` for infinitely many."""
    if not variables:
        return 1
    (name, first), others = variables[0], variables[1:]
    if any(name in domain.free for _, domain in others):
        chosen = ({name: literal(member)} for member in members(first))
        return sum(count(tuple((n, substitute(d, values)) for n, d in others)) for values in chosen)
    low, high = map(integer_of, first.children) if is_op(first, "range") else (1, len(members(first)))
    return max(0, high - low + 1) * count(others)


def settings(variables: tuple[Declaration, ...]) -> int | None:
    """The same, if each variable has a finite domain of its own."""
    return count(variables) if all(is_op(d, "range", "set") and not d.free for _, d in variables) else None
