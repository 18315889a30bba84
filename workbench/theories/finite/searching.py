"""The searches of a set system, by the name of what they find. Each gives None if there is none."""

from collections.abc import Sequence

from workbench.checker.terms import Call, Operand, Var, term_of

from .procedures.searches import witness
from .procedures.systems import SetSystem


def _found(system: SetSystem, name: str, value: int, *arguments: Operand) -> Sequence[int] | None:
    return witness(system, Call(name, (Var("H"), *map(term_of, arguments))), value)


def shattered_set(system: SetSystem, size: int) -> list[int] | None:
    return None if (points := _found(system, "vc", size)) is None else sorted(points)


def tree_top(system: SetSystem, depth: int) -> list[int] | None:
    """A shattered tree in level order without its last level, below which each path leaves two concepts."""
    return None if (nodes := _found(system, "ldim", depth)) is None else list(nodes[1:])


def ladder_points(system: SetSystem, length: int) -> Sequence[int] | None:
    return _found(system, "ladder", 1, length)


def points_with_labelings(system: SetSystem, size: int, target: int) -> list[int] | None:
    """At most `size` points with at least `target` labelings."""
    return None if (points := _found(system, "growth", target, size)) is None else sorted({*points})
