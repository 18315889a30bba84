"""Rules for mistake trees."""

from collections.abc import Iterator, Sequence

from ...language.terms import Call, Declaration, Family, Term
from ..errors import Rejected, require
from ..evaluate import integer_of, items
from ..families import (
    Point,
    arguments_of,
    family_of,
    labeling,
    point_values,
    points_of,
    realising,
    sides,
    tree_paths,
    unknowns,
)
from ..obligations import Need, unsatisfiable
from ..registry import rule
from ..waves import unwound
from .labelings import unrealised

_MAX_SOLVER_DEPTH = 12


def depth_of(nodes: int) -> int:
    require(nodes & (nodes + 1) == 0, "a tree has 2^d - 1 nodes")
    return nodes.bit_length()


def unknown_tree(family: Family, depth: int) -> tuple[list[Declaration], list[Term], list[Point]]:
    """Unknown nodes and leaves, the formulas that say that the tree is shattered, and its nodes."""
    require(0 <= depth <= _MAX_SOLVER_DEPTH, "the tree is too deep for a solver")
    copies = [unknowns(family.point, f"x{i}") for i in range((1 << depth) - 1)]
    declared = [declaration for variables, _ in copies for declaration in variables]
    nodes: Sequence[Point] = [point for _, point in copies]
    formulas = []
    for labels, path in tree_paths(depth):
        parameters, realised = realising(family, [nodes[i] for i in path], labels, f"p{labels}")
        declared += parameters
        formulas += realised
    return declared, formulas, list(nodes)


@rule
def all_paths(claim: Term, leaves: list[list[Term]]) -> None:
    """shatters_tree(H, nodes), by parameters at each leaf."""
    subject, listed = arguments_of(claim, "shatters_tree")
    family = family_of(subject)
    nodes = [point_values(family, point) for point in points_of(listed)]
    require(len(leaves) == len(nodes) + 1, "there must be one witness for each leaf")
    for (labels, path), parameters in zip(tree_paths(depth_of(len(nodes))), leaves, strict=True):
        require(
            labeling(family, parameters, [nodes[i] for i in path]) == labels, "a leaf contradicts its path"
        )


@rule
def missing_path(claim: Term, labels: str) -> Iterator[Need]:
    """not shatters_tree(H, nodes)."""
    subject, listed = arguments_of(sides(claim, "not")[0], "shatters_tree")
    nodes = points_of(listed)
    if (path := dict(tree_paths(depth_of(len(nodes)))).get(labels)) is None:
        raise Rejected("the labels are no path of the tree")
    yield unrealised(family_of(subject), [nodes[i] for i in path], labels)


@rule
def shattered_tree(claim: Term, nodes: Term) -> Iterator[Need]:
    """tree(H, d)."""
    subject, depth = arguments_of(claim, "tree")
    require(depth_of(len(items(nodes))) == integer_of(depth), "the tree has another depth")
    yield Call("shatters_tree", (subject, nodes))


@rule
def no_tree(claim: Term) -> Iterator[Need]:
    """not tree(H, d): no choice of nodes and leaves is shattered."""
    subject, depth = arguments_of(sides(claim, "not")[0], "tree")
    yield unsatisfiable(*unknown_tree(unwound(family_of(subject))[0], integer_of(depth))[:2])
