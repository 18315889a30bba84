"""What holds of closed classes of sets must not be concluded of functions, open lengths or other points."""

import pytest

from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected
from workbench.checker.registry import needs
from workbench.checker.rules.theories import unfolded
from workbench.checker.statements import negation
from workbench.checker.steps import derive
from workbench.checker.terms import NATURALS, Binder, Call, Var, app
from workbench.prover.proving import by, prove
from workbench.reading.conventions import closure, read
from workbench.reading.parser import parse


def term(text):
    return read(parse(text))


@pytest.mark.parametrize("functions", ["table([0], [2])", "{x -> a where a in {0, 2}}"])
def test_a_class_of_functions_refutes_no_law_about_sets(functions):
    law = term("forall H in classes: fat(H, 1) <= 0")
    with pytest.raises(Rejected, match="sets"):
        needs("holds_of_these_classes", negation(law), {"classes": {"H": term(f"pdim({functions})").args[0]}})


def test_a_class_may_have_the_points_of_its_dual():
    subject = Var("H")
    differ = negation(Call("same_points", (subject, Call("dual", (subject,)))))
    with pytest.raises(Rejected):
        by("queries_as_unknowns", Binder("forall", (("H", app("classes")),), (), differ), facts=[])


@pytest.mark.parametrize(
    "part", ["(1 if vc(H) - vc(H) > 0 else 1) == 1", "ladder(H, vc(H) - 3)", "covering(H, vc(H) - 3) > 1"]
)
def test_each_part_of_a_law_must_have_a_value(part):
    with pytest.raises(Rejected):
        by("queries_as_unknowns", term(f"forall H in classes: {part} or vc(H) >= 0"), facts=[])


def test_the_points_of_a_space_of_open_dimension_are_not_all_sequences():
    """R^0 has one point, so no two half-spaces differ at two."""
    with pytest.raises(Rejected):
        unfolded(Call("packing", (Call("halfspaces", (Var("d"),)), term("1"))), "halfspaces", {"d": NATURALS})


@pytest.mark.parametrize(
    "functions", ["{x in R -> (oo if x > a else -oo) where a in R}", "{x in R -> a where a in C, a^2 == -1}"]
)
def test_labels_that_are_not_real_are_not_left_out(functions):
    with pytest.raises(Rejected, match="real"):
        unfolded(parse(f"graph_dim({functions})"), "graph_dim")


@pytest.mark.parametrize("margin", ["0", "-1"])
def test_a_margin_that_is_not_positive_shatters_any_number_of_points(margin):
    claim = app("<=", Call("fat", (term("pdim(table([0], [2]))").args[0], term(margin))), 1)
    with pytest.raises(Rejected, match="margin"):
        derive("query_of_table", claim, samples=[], points=[], witness=[])


@pytest.mark.parametrize("text", ["vc({x in {1, 2}^d: a/x[1] > 1})", "pdim({x in N^d -> a*sqrt(x[1])})"])
def test_a_formula_need_have_a_value_only_at_the_vectors_of_its_space(text):
    assert prove(closure(defined(term(text)), term(text)))
    assert term(str(term(text))) == term(text)


def test_a_formula_with_no_value_at_a_vector_is_undefined(ask):
    assert ask("vc({x in {0, 1}^d: a/x[1] > 1})").status == "undefined"
