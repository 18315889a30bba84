"""Mistake trees as networkx graphs."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx

from ..reading.errors import InputError

_FIX = 'Give each inner vertex a "point" and each edge a "label", as Result.tree does.'


def mistake_tree(nodes: Sequence[Any], leaves: Sequence[Mapping[str, Any]]) -> "nx.DiGraph[str]":
    """A vertex is the labels on the way to it, so the root is "".

    Inner vertices have a `point`, leaves have a `witness`, and edges have a `label`.
    """
    graph: nx.DiGraph[str] = nx.DiGraph()
    for position, content in enumerate((*nodes, *leaves), start=1):
        path = format(position, "b")[1:]
        graph.add_node(path, **{"point" if position <= len(nodes) else "witness": content})
        if path:
            graph.add_edge(path[:-1], path, label=int(path[-1]))
    return graph


def level_order(graph: "nx.Graph[Any]") -> list[Any]:
    """The points of a mistake tree, level by level, with the child for the label 0 first."""
    if graph.is_multigraph() or not (
        isinstance(graph, nx.DiGraph) and len(graph) and nx.is_arborescence(graph)
    ):
        raise InputError("a mistake tree is a directed tree, with its edges away from the root", fix=_FIX)
    level, points = [next(nx.topological_sort(graph))], []
    while level and any(graph.out_degree(vertex) or "point" in graph.nodes[vertex] for vertex in level):
        if strays := [vertex for vertex in level if "point" not in graph.nodes[vertex]]:
            raise InputError(f"the vertex {strays[0]!r:.60} has no point, but its level needs them", fix=_FIX)
        points += [graph.nodes[vertex]["point"] for vertex in level]
        is_last = not any(graph.out_degree(vertex) for vertex in level)
        level = [] if is_last else [child for vertex in level for child in _children(graph, vertex)]
    return points


def _children(graph: "nx.DiGraph[Any]", vertex: Any) -> list[Any]:
    by_label = {edge.get("label"): child for child, edge in graph[vertex].items()}
    if graph.out_degree(vertex) != 2 or by_label.keys() != {0, 1}:
        raise InputError(
            f"the vertex {vertex!r:.60} needs one edge with the label 0 and one with 1", fix=_FIX
        )
    return [by_label[0], by_label[1]]
