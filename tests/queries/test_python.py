import networkx as nx
import numpy as np
import pytest
import sympy

import workbench as wb
from workbench.queries.arguments import expression


def test_sympy_goes_in_and_comes_out():
    t, eps = sympy.symbols("t eps")
    assert sympy.expand(wb.delta(sympy.Max(0, 3 - 2 * t)).value) == 3 * eps


def test_floats_are_the_decimals_that_they_print_as():
    assert wb.labelings("w1*x + w2*y + b >= 0", [(0.1, 0.7), (0.2, 0.8), (0.3, 0.9)]).value == 6


def test_each_leaf_of_a_tree_agrees_with_its_path():
    tree = wb.tree("{x: x >= a}", 3).tree
    assert nx.is_arborescence(tree)
    leaves = [leaf for leaf in tree if not tree.out_degree(leaf)]
    assert len(leaves) == 8
    for leaf in leaves:
        for level, label in enumerate(leaf):
            assert bool(tree.nodes[leaf[:level]]["point"] >= tree.nodes[leaf]["witness"]["a"]) == (
                label == "1"
            )


def test_only_a_verdict_has_a_truth_value():
    assert wb.ask("1 < 2")
    assert not wb.ask("2 < 1")
    with pytest.raises(TypeError, match="exact"):
        bool(wb.ask("1 + 1"))


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("tree({x: x >= a}, vc({x: a <= x <= b}) + 1)", "proved"),
        ("forall k in 1..3: tree({x: x == a}, k)", "refuted"),
        ("vc({x: a <= x <= b}) % 2 == 0", "proved"),
        ("1/(vc({x: x >= a}) - 1) > 0", "undefined"),
        ("vc({x: a/x > 1})", "undefined"),
        ("exists x: x^2 == 2", "proved"),
        ("not (forall x: x^2 > 0) and 1 < 2", "proved"),
    ],
)
def test_compound_statements(question, status):
    assert wb.ask(question).status == status


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("9^9^9", "digits"),
        ("(" * 10_000 + "1" + ")" * 10_000, "nested"),
        ("1+" * 50_000_000, "characters"),
        ("shatters(x >= a, [i for i in 1..10^8])", "items"),
        ("1/2x", "ambiguous"),
        ("forall x where x > 1, x < 0: x == 5", "contradict"),
        ('__import__("os").getcwd()', "__import__"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_input_names_its_cause(question, cause):
    with pytest.raises(wb.InputError, match=cause):
        wb.ask(question)


def test_an_argument_cannot_close_its_call():
    with pytest.raises(wb.InputError, match="closes no"):
        wb.vc("x >= a) + vc(x <= a")


def test_numbers_and_matrices_of_numpy():
    assert str(expression([np.float64("inf"), -np.float32("inf")])) == "[oo, -oo]"
    assert wb.natarajan(np.array([[1, 2], [3, 2]]).view(np.matrix), timeout=np.int64(60)).value == 1
