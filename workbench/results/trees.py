"""Mistake trees as networkx graphs."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx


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
