"""An explanation shows the step that does the work."""

import re

import pytest

from workbench.display.latex import latex
from workbench.queries.answering import answer
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.library import entries, in_words


@pytest.mark.parametrize(
    ("query", "lessons"),
    [
        ("forall y: 1 + 2*y <= exp(2*y)", ["exp(2*y) >= 2*y + 1 (the tangent of exp at 0)"]),
        (
            "forall (x, y) where x + 2*y <= 3, x <= y: x <= 1",
            ["the sum of", "x + 2*y <= 3, times 1/3", "y >= x, times 2/3"],
        ),
        ("forall x where x > 0: x + 4/x >= 4", ["(x - 2)^2/x"]),
        ("forall x: cosh(x) <= exp(x^2/2)", ["x^4/12"]),  # 1/8 - 1/24
        (
            "forall (x, y) where x >= 0, y >= 0: sqrt(x + y) <= sqrt(x) + sqrt(y)",
            ["left to Z3 that sqrt(x + y)"],
        ),
        (
            "forall (p, q) where 0 < p < q < 1: p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2",
            ["its derivative in q, (p - q)*(2*q - 1)^2/(q*(q - 1))"],
        ),
        ("forall (c, l) where l > 0, l^2 == 2*c: (c/l + l/2)^2 == 2*c", ["comes down to l^2 = 2*c"]),
        ("forall x where x > 0: log(x) <= x/e", ["log(1/x) dominates", "0.0677 times (e - x)^2"]),
        (
            "forall (n, d) in N: sauer(n + 1, d) == sauer(n, d) + sauer(n, d - 1)",
            ["by induction on d", "at d = 0 it is", "it remains to show", "(pascal)"],
        ),
        (
            "forall M in N: forall m where all(a[t + 1] >= a[t] + m for t in 1..M): a[M + 1] >= a[1] + M*m",
            ["the sum of a[M + 1] >= M*m + a[1]; a[M + 2] >= m + a[M + 1]"],
        ),
        ("forall m: calibrated(max(0, m - t)) == (m > 0)", ["where m > 0, ", "where m <= 0, ", "-1, then 0"]),
        ("vc(balls(2)) > vc({x: x >= a})", ["`vc(balls(2))` is", "is at most 1"]),
        ("vc(halfspaces(3))", ["any 5 points", "no plane", "Radon"]),
        ("vc({x: sin(a*x) >= 0})", ["x = pi*2^j", "binary digit j"]),
    ],
)
def test_the_argument_is_printed(query, lessons):
    *_, result = answer(query, [query])
    said = "\n".join(line.text for line in result.explanation)
    assert [lesson for lesson in lessons if lesson not in said] == []


@pytest.mark.parametrize("query", ["vc({(x, y): a*x + b*y >= 0})", "vc({x in Z: sin(a*x) >= 0})"])
def test_a_textbook_argument_is_kept_from_classes_that_it_does_not_fit(query):
    *_, result = answer(query, [query])
    said = "\n".join(line.text for line in result.explanation)
    assert said
    assert "Radon" not in said and "binary digit" not in said


def test_a_comparison_of_a_value_with_itself_is_not_told_and_the_theorem_is():
    *_, result = answer(query := "growth({x: x >= a}, n) == n + 1", [query])
    assert [line.label for line in result.explanation] == ["at most n + 1", "at least n + 1"]
    *_, result = answer(query := "calibrated(exp(-t))", [query])
    assert "a convex margin loss is calibrated exactly when" in str(result)


def test_each_theorem_in_words_is_a_theorem():
    assert [name for name in in_words() if name not in entries()] == []


def test_a_report_calls_classes_and_losses_by_the_users_names(run, chapter, tmp_path):
    lines = ("let Rays = {x: x >= a}", "let phi = exp(-t)", "claim vc(Rays) == 1 and convex(phi)")
    assert run("check", chapter(*lines), "--html", "r.html", "--no-figures").exit_code == 0
    formula = (
        (tmp_path / "r.html").read_text(encoding="utf-8").split('class="formula">')[1].split("</div>")[0]
    )
    said = re.sub("<[^>]*>| ", "", formula)
    assert "VCdim(Rays)=1" in said and "φ(t)=exp" in said


def test_the_options_of_a_verdict_are_set_as_words():
    asked = read(parse("calibrated(sum(exp(f[j]) for j != y), classes=3, subject_to=sum(f[j] for j) == 0)"))
    assert r"\text{for }3\text{ classes}\text{ }\text{subject to }\sum_{j} f_{j} = 0" in latex(asked)
