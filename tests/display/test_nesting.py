"""Whatever is within the limits on nesting can be shown, sent and certified."""

import itertools
import json
import pickle
import re
import subprocess
import sys

import pytest
from typeset import HAS_PDFLATEX, compile_latex

import workbench as wb
from workbench.display.latex import latex
from workbench.display.mathml import mathml
from workbench.reading.parser import parse

NUMBERS = (
    *("abs(1 + {})", "1/(1 + {})", "sqrt({})", "1^{}", "{}/x", "{} % 7", "max(1, 2*{})", "({})^1"),
    *("1 if x > 0 else {}", "({}) if x > 0 else 1", "sum({} for k in 1..1)", "binomial(1, 0*{})"),
)
SHAPES = [(shape, "forall x in 1..2: ({}) != -5") for shape in NUMBERS]
SHAPES += [("x > 0 implies {}", "forall x: {} > 0"), ("not {}", "forall x in 1..2: {} > 0 or true")]


def deepest(shape, frame):
    inside = "x"
    while True:
        try:
            parse(frame.format(shape.format(inside)))
        except wb.InputError as error:
            assert "nested" in str(error)
            return frame.format(inside)
        inside = shape.format(inside)


@pytest.fixture(scope="module")
def results():
    return [wb.ask(deepest(*shape)) for shape in SHAPES]


def test_every_output_and_the_certificate(results, tmp_path):
    for result in results:
        assert result.status == "proved"
        copy = pickle.loads(pickle.dumps(result))
        assert copy.question == result.question
        assert repr(copy).startswith("proved") and "proved" in copy._repr_html_()
        assert json.loads(json.dumps(copy.to_dict()))["reading"] == str(result.question)
        copy.save_certificate(path := tmp_path / "proof.json")
        assert wb.verify_certificate(path)


def test_a_browser_can_nest_the_elements(results):
    for result in results:
        tags = re.findall("</?", mathml(result.question))
        assert max(itertools.accumulate(1 if tag == "<" else -1 for tag in tags)) < 490


@pytest.mark.skipif(not HAS_PDFLATEX, reason="it needs pdflatex")
def test_tex_can_nest_the_groups(results, tmp_path):
    compile_latex([result.latex() for result in results], tmp_path)


def test_a_quotient_on_one_line_keeps_its_meaning():
    deep = "abs(" * 40 + "x" + ")" * 40
    shown = latex(parse(f"a*({deep}/(b*c))*d + ({deep}/b)^2")).replace("|" * 40, "")
    assert shown == r"a \cdot (x/(b \, c)) \, d + (x/b)\mathbin{\hat{}}2"


def test_the_commands_in_a_new_process(tmp_path):
    claims = "\n".join(f"claim {deepest(*shape)}" for shape in SHAPES[:3])
    (tmp_path / "deep.md").write_text(f"```workbench\n{claims}\n```\n")
    command = [sys.executable, "-c", "from workbench.cli import main; main()"]
    for arguments in (
        ["check", "deep.md", "--html", "deep.html", "-j", "1"],
        ["ask", deepest(*SHAPES[0]), "--latex"],
    ):
        outcome = subprocess.run([*command, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert outcome.returncode == 0, outcome.stderr[-2000:]
    assert (tmp_path / "deep.html").read_text().count("<math") >= 3
