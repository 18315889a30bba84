"""What is shown of a witness in a finite class."""

from typing import Any

import numpy as np

from workbench.checker.terms import Term

from .procedures.systems import SetSystem

_MOST_SHOWN_LABELINGS = 1 << 12


def why_counted(system: SetSystem) -> str:
    """The reason for the bound on a dimension that takes no search."""
    if not len(system):
        return "the class is empty"
    return (
        "dimension d takes a point with 2^(d - 1) concepts on each side, and of the "
        f"{len(system):,} none leaves more than {system.most_even_split:,} on both"
    )


def shown_labelings(system: SetSystem, points: list[Term]) -> dict[str, Any]:
    if min(len(system), 1 << len(points)) > _MOST_SHOWN_LABELINGS:
        return {"points": points}
    found = sorted(system.labelings(points).items())
    return {"points": points, "labelings": {labels: system.described(concept) for labels, concept in found}}


def shown_tree(system: SetSystem, nodes: list[Term]) -> dict[str, Any]:
    firsts = np.unique(system.leaves([system.position(node) for node in nodes]), return_index=True)[1]
    return {"tree": {"nodes": nodes, "leaves": [system.described(concept) for concept in firsts.tolist()]}}


def completed_tree(system: SetSystem, top: list[int]) -> list[int]:
    """The tree with one more level: under each path, a point on which two of its concepts differ."""
    leaves = system.leaves(top)
    order = np.argsort(leaves, kind="stable")
    firsts = np.searchsorted(leaves[order], np.arange(len(top) + 1))
    pairs = zip(order[firsts].tolist(), order[firsts + 1].tolist(), strict=True)
    concepts = system.concepts
    return top + [min(set(concepts[a].tolist()).symmetric_difference(concepts[b].tolist())) for a, b in pairs]
