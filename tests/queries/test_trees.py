"""Mistake trees go in as networkx graphs, as they come out."""

import networkx as nx
import pytest

import workbench as wb

RAY = "{x: x >= a}"


def drawn(zero, one):
    """The root 4 with these children, under names of the user's own and with the label 1 first."""
    graph = nx.DiGraph([("top", "yes", {"label": True}), ("top", "no", {"label": False})])
    nx.set_node_attributes(graph, {"top": 4, "no": zero, "yes": one}, "point")
    return graph


@pytest.mark.parametrize(
    ("family", "depth"),
    [(RAY, 3), (RAY, 0), (wb.balls(2), 2), ([set(), {"a b"}, {"c"}, {"a b", "c"}], 2)],
)
def test_the_tree_of_a_result_is_shattered(family, depth):
    assert wb.shatters_tree(family, wb.tree(family, depth).tree).status == "proved"


def test_the_labels_of_the_edges_order_the_children():
    assert wb.shatters_tree(RAY, drawn(6, 2)).status == "proved"
    assert wb.shatters_tree(RAY, drawn(2, 6)).status == "refuted"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda graph: graph.add_edge("no", "top"), "directed tree"),
        (lambda graph: graph.clear(), "directed tree"),
        (lambda graph: graph.remove_node("no"), "'top' needs one edge"),
        (lambda graph: graph.edges["top", "no"].update(label=1), "'top' needs one edge"),
        (lambda graph: graph.nodes["yes"].clear(), "'yes' has no point"),
        (
            lambda graph: graph.add_edges_from([("no", 0, {"label": 0}), ("no", 1, {"label": 1})]),
            "'yes' needs",
        ),
    ],
)
def test_a_graph_that_is_no_mistake_tree_names_its_fault(change, cause):
    change(graph := drawn(6, 2))
    with pytest.raises(wb.InputError, match=cause):
        wb.shatters_tree(RAY, graph)
