"""What is shown of a witness in a finite class."""

import functools
from collections.abc import Iterable

import numpy as np

from workbench.checker.terms import Call, Family, Term, app
from workbench.reading.points import term_for

from ..classes.families import family_of
from .domains import is_finite
from .procedures.classes import is_built_in_parts, is_formula
from .procedures.systems import Indices, SetSystem
from .tabulation import Tabulated

_MOST_SHOWN_LABELINGS = 1 << 12
_LARGEST_SHOWN_SET = 12


def point_terms(system: SetSystem, positions: Iterable[int]) -> list[Term]:
    return [term_for(system.points[position]) for position in positions]


@functools.lru_cache(maxsize=16)
def _parameters(subject: Term) -> tuple[str, ...]:
    """Those whose values name the rows of the class's table, if any do."""
    match subject:
        case _ if isinstance(subject, Family) or not is_finite(subject):
            return family_of(subject).parameter_names
        case Call("restrict", (inner, points)) if is_formula(inner):
            if not is_built_in_parts(inner):
                return family_of(inner).parameter_names
            return _parameters(inner.map(lambda part: Call("restrict", (part, points))))
        case Call("restrict" | "complement"):
            return _parameters(subject.children[0])
    return ()


@functools.lru_cache(maxsize=4)
def _first_rows(system: SetSystem) -> Indices:
    return np.unique(system.rows, return_index=True)[1]


def _members(system: SetSystem, concept: int) -> list[int]:
    start, stop = system.concepts.indptr[concept : concept + 2]
    return system.concepts.indices[start:stop].tolist()


def described(subject: Term, system: SetSystem, concept: int) -> dict[str, Term]:
    """A concept for people: its parameters, or else its points if they are few, or else its name."""
    name = system.row_names[int(_first_rows(system)[concept])]
    if parameters := _parameters(subject):
        values = name if isinstance(name, tuple) and len(parameters) > 1 else (name,)
        return dict(zip(parameters, map(term_for, values), strict=True))
    if isinstance(system.row_names, range) and len(_members(system, concept)) <= _LARGEST_SHOWN_SET:
        return {"concept": app("set", *point_terms(system, _members(system, concept)))}
    return {"row": term_for(name)}


def most_even_split(system: SetSystem) -> int:
    """The most concepts that a point leaves on its smaller side."""
    held = np.diff(system.holders.indptr)
    return int(np.minimum(held, len(system) - held).max(initial=0))


def shown_labelings(table: Tabulated, points: list[Term]) -> dict[str, object]:
    if min(len(table.system), 1 << len(points)) > _MOST_SHOWN_LABELINGS:
        return {"points": points}
    found = sorted(table.system.labelings(points).items())
    return {
        "points": points,
        "labelings": {labels: described(table.subject, table.system, concept) for labels, concept in found},
    }


def shown_tree(table: Tabulated, nodes: list[Term]) -> dict[str, object]:
    firsts = np.unique(table.system.leaves(nodes), return_index=True)[1]
    return {
        "tree": {
            "nodes": nodes,
            "leaves": [described(table.subject, table.system, first) for first in firsts.tolist()],
        }
    }


def completed_tree(system: SetSystem, top: list[int]) -> list[int]:
    """The tree with one more level: under each path, a point on which two of its concepts differ."""
    leaves = system.leaves(point_terms(system, top))
    order = np.argsort(leaves, kind="stable")
    firsts = np.searchsorted(leaves[order], np.arange(len(top) + 1))
    pairs = zip(order[firsts].tolist(), order[firsts + 1].tolist(), strict=True)
    return top + [min({*_members(system, a)} ^ {*_members(system, b)}) for a, b in pairs]
