import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from hypothesis import given, strategies as st
from typeset import compile_latex

import workbench as wb
from workbench.checker.terms import Term, Text, app
from workbench.display.latex import latex
from workbench.display.mathml import from_latex, mathml
from workbench.display.sentences import with_formulas
from workbench.reading.parser import parse

HOSTILE = r"\input{missing} $ % # & ^ ~ _ <b>é日本α\\[1"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("w1*x^2 + alpha", r"w_{1} \, x^{2} + \alpha"),
        ("2*3^x", r"2 \cdot 3^{x}"),
        ("(1/2)^n", r"\mathopen{}\left(\frac{1}{2}\right)^{n}"),
        ("a*(b - c)", r"a \, (b - c)"),
        ("sum(i for i in 0..n) + 1", r"\mathopen{}\left(\sum_{i=0}^{n} i\right) + 1"),
        ("factorial(n + 1)", "(n + 1)!"),
        ("2.7183*x", r"2.7183 \, x"),
        ("x01 + x1", r"x_{\mathit{01}} + x_{1}"),
    ],
)
def test_latex_keeps_the_meaning(typed, expected):
    assert latex(parse(typed)) == expected


@pytest.mark.parametrize(
    ("sentence", "formulas"),
    [
        ("at eta = 2/3 the score 0 has the least risk, 1.", ["eta == 2/3", "0", "1"]),
        ("(0, 0), (1, 1/2) take all labelings (Dudley)", ["(0, 0)", "(1, 1/2)"]),
        ("the risk eta*L(t) + 1 of Delta", ["eta*L(t) + 1"]),
        ("a yes/no answer by Z3 to the 0-1 loss with labels 0101", []),
    ],
)
def test_formulas_are_found_in_sentences_and_nothing_is_lost(sentence, formulas):
    pieces = with_formulas(sentence)
    assert [str(piece) for piece in pieces if isinstance(piece, Term)] == formulas
    assert "".join(map(str, pieces)).replace("==", "=") == sentence


@given(st.text(st.sampled_from("<>&\"'/-+,=mi x;"), min_size=1))
def test_quoted_text_stays_text_in_mathml(text):
    formula = ElementTree.fromstring(mathml(app("set", Text(text), -1)))
    assert [node.text for node in formula.iter("mtext")] == [f'"{text}"']
    assert [node.text for node in formula.iter("mo")] == ["{", ",", "−", "}"]


def test_a_formula_in_prose_carries_no_markup_of_its_own():
    formula = ElementTree.fromstring(from_latex(r"\href{javascript:x}{y} \text{<img/>} \style{color:red}{z}"))
    assert not [node for node in formula.iter() if node.tag == "img" or {"href", "style"} & set(node.attrib)]


def test_a_statement_opens_and_closes_in_words():
    said = wb.ask("delta(max(0, 1 - t), scores=1/2) == eps").latex()
    assert r"it is false that for all $\varepsilon \in \mathbb{R}$ with" in said
    assert r"\[ \delta_{L}(\varepsilon) = \varepsilon \]" in said and "on scores up to" in said


def test_a_notebook_gets_typeset_results_and_classes():
    cell = ElementTree.fromstring(wb.vc("a <= x <= b")._repr_html_().replace("&e", "&amp;e"))
    assert "VCdim(H)=2" in "".join(cell.itertext()).replace(" ", "")
    assert r"\mathbb{R}" in wb.dual("x >= a")._repr_latex_()


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex")
def test_the_latex_compiles_and_users_text_stays_text(tmp_path):
    questions = (
        "vc(w1*x + w2*y + b >= 0)",
        "tree({x: x >= a}, 5)",
        "ladder({x: x >= a}, 3)",
        "delta(max(0, 1 - t, 1 - 2*t))",
        "forall (_, é_x, 日): (abs(_) if é_x > 日 else floor(_)) >= 0",
        "1/0",
        f'size([{{"{HOSTILE}"}}])',
    )
    compile_latex([wb.ask(question).latex() for question in questions], tmp_path)
    printed = subprocess.run(["pdftotext", "a.pdf", "-"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert "input{missing}" in printed
    assert "VCdim(H) = 3" in printed
