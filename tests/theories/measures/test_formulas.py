"""The measures of formulas, each by another route. The values are worked out by hand."""

import measure_oracles as oracles
import pytest
from finite_oracles import ask

import workbench as wb
from workbench.checker.evaluate import integer_of
from workbench.checker.terms import substitute, term_of

STEPS = "(0 if x < a else 1 if x < b else 2)"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("pdim({x -> exp(-a*x)})", "1"),
        ("pdim({(x, y) -> relu(a*x + b*y + c)})", "3"),
        ("ds_dim({x -> a*x^2 + b})", "2"),
        (f"natarajan({{x -> {STEPS}}})", "2"),
        ("fat({x -> c where 0 < c < 1}, 1/2)", "0"),
        ("fat({x -> a*x where abs(a) <= 1}, 1)", "1"),
        ("size({x -> a*x})", "oo"),
        ("star({x: x >= a})", "2"),
        ("star({x: a < x < b})", "oo"),
        ("rtd({x: a <= x <= b})", "oo"),
        ("teaching({x -> a*x + b})", "2"),
        ("teaching({x in Z: a <= x <= b where (a, b) in Z, a <= b})", "4"),
        ("rademacher({(x, y) -> a*x + b*y where a^2 + b^2 <= 25}, [(3, 0), (0, 4)])", "25/2"),
        ("rademacher({x -> a*x where 0 < a < 1}, [1, 2])", "1/2"),
        ("rademacher({x -> a*x}, [1])", "oo"),
        ("vc_density({x: a <= x <= a + 1})", "1"),
        ("pdim({x in R^d -> dot(w, x)})", "d"),
    ],
)
def test_a_formula(text, value):
    assert str(ask(text).value_term) == value


@pytest.mark.parametrize(("name", "more"), [("star", ()), ("covering", (1,)), ("packing", (2,))])
def test_a_closed_form_holds_at_each_size(name, more):
    formula = ask(f"{name}({', '.join(['{x in 1..n: x < a}', *map(str, more)])})").value_term
    for n in range(1, 7):
        rows = {tuple(int(x < a) for x in range(n)) for a in range(n + 1)}
        assert integer_of(substitute(formula, {"n": term_of(n)})) == getattr(oracles, name)(rows, *more)


@pytest.mark.parametrize("text", ["fat({x -> c where 0 <= c <= 1}, 1/2)", 'rtd(table("12", "32", "34"))'])
def test_a_certificate_verifies_and_the_witness_is_typeset(text, tmp_path):
    result = wb.ask(text, timeout=120)
    result.save_certificate(path := tmp_path / "certificate.json")
    assert wb.verify_certificate(path) and "operatorname" in result.latex()


@pytest.mark.parametrize(
    ("text", "lines"), [('ds_dim(table("12", "32", "34", "54", "56", "16"))', 6), ("pdim({x -> a*x + b})", 5)]
)
def test_a_figure_has_a_line_for_each_edge_or_function(text, lines):
    assert len(wb.ask(text, timeout=120).plot().axes[0].lines) == lines
