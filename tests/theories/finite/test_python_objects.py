from fractions import Fraction

import finite_oracles as oracle
import networkx as nx
import numpy as np
import pytest
import scipy.sparse
from finite_oracles import value

import workbench as wb
from workbench.queries.arguments import class_expression


def asked(query, given):
    return value(f"{query}({class_expression(given)})")


@pytest.mark.parametrize("shape", [(12, 5), (400, 7)])
@pytest.mark.parametrize(
    "convert",
    [
        np.asarray,
        np.ndarray.tolist,
        lambda table: table.astype(bool),
        lambda table: 2.0 * table - 1,
        scipy.sparse.coo_array,
        scipy.sparse.csc_matrix,
        lambda table: ["".join(map(str, row)) for row in table],
        lambda table: ({f'point "{i}"' for i in np.flatnonzero(row)} for row in table),
        lambda table: {
            row: {(Fraction(int(i), 2), "x") for i in np.flatnonzero(table[row])} for row in range(len(table))
        },
    ],
)
def test_every_form_is_the_same_class(shape, convert):
    table = (np.random.default_rng(0).random(shape) < 0.8).astype(int)
    assert asked("shattered_sets", convert(table)) == len(oracle.shattered(list(map(tuple, table))))


def test_a_graph_gives_its_closed_neighbourhoods():
    graph = nx.grid_2d_graph(3, 3)
    rows = [tuple(int(u == v or graph.has_edge(u, v)) for v in graph) for u in graph]
    assert asked("shattered_sets", graph) == len(oracle.shattered(rows))


def test_points_keep_their_names_and_the_certificate_replays(tmp_path):
    graph = nx.path_graph(["São Paulo", "e", "1", 1, "New York"])
    assert wb.shatters(graph, ["e", "1"]).status == "proved"
    result = wb.vc(graph)
    assert result.value == 2 and all(point in graph for point in result.witness["points"])
    result.save_certificate(tmp_path / "vc.json")
    assert wb.verify_certificate(tmp_path / "vc.json")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (np.array([[0, 2]]), "2 is not a label"),
        (np.array([[0, np.nan]]), "nan is not a label"),
        (np.array([[0, -1, 1]]), "both 0 and -1"),
        (np.zeros(3), "2 axes"),
        (np.ma.masked_equal([[0, 1]], 1), "gaps"),
        (scipy.sparse.eye(100) * 3, "3.0 is not a label"),
        ([[1, 2], [3]], "some rows have 1"),
        ([{1}, [0, 1]], "not all sets"),
        (nx.DiGraph([(0, 1)]), "directed"),
        ([{frozenset({1})}], "cannot name a point"),
    ],
)
def test_what_is_no_class_is_refused(given, cause):
    with pytest.raises(wb.InputError, match=cause):
        class_expression(given)


def test_a_damaged_word_is_refused():
    with pytest.raises(wb.InputError, match="not a packed class"):
        value(f'vc({str(class_expression(nx.path_graph(4)))[:-10]}"))')
