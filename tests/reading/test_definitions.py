import pytest

from workbench.claims.chapters import claims_of
from workbench.reading.conventions import read
from workbench.reading.entries import Entry
from workbench.reading.parser import parse


def last_claim(definitions, kind, text):
    entries = [Entry("a.md", 1, "let", meaning, name) for name, meaning in definitions.items()]
    return list(claims_of([*entries, Entry("a.md", 2, kind, text)]))[-1]


@pytest.mark.parametrize(
    ("name", "typo"), [("Bound", "Bund"), ("Bound", "bound"), ("size", "szie"), ("D", "d"), ("c1", "cl")]
)
def test_a_typo_cannot_make_a_false_line_pass(name, typo):
    assert f"but {name} is" in last_claim({name: "3"}, "false", f"{typo} == 3").problem
    assert last_claim({name: "3"}, "false", f"forall {typo}: {typo} == 3").problem is None


def test_a_product_of_definitions_is_refused():
    assert "a*b" in last_claim({"a": "2", "b": "3"}, "false", "ab == 6").problem


def test_other_names_stay_variables():
    definitions = {"ETA": "[1]", "A": "2", "n0": "5"}
    assert last_claim(definitions, "false", "min_risk(exp(-t)) == eta + n + vc(x >= a)").problem is None


@pytest.mark.parametrize(
    ("meaning", "use", "explicit"),
    [
        ("x >= a", "vc(H)", "vc({x: x >= a where a in R})"),
        ("dual({x: x >= a})", "vc(H)", "vc(dual({x: x >= a where a in R}))"),
        ("vc({x: x >= a})", "H", "vc({x: x >= a where a in R})"),
        ("exp(-a)", "delta(H)", "delta(a -> exp(-a))"),
        ("exp(-a*t)", "delta(H)", "delta(exp(-a*t))"),
        ("a^2", "H", "a^2"),
    ],
)
def test_a_definition_means_the_same_under_a_quantifier(meaning, use, explicit):
    claim = last_claim({"H": meaning}, "claim", f"forall a: {use} >= 0")
    assert read(parse(claim.source)) == read(parse(f"forall a: {explicit} >= 0"))
