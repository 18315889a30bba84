"""An explanation shows the step that does the work."""

import pytest

from workbench.queries.answering import answer


@pytest.mark.parametrize(
    ("query", "lessons"),
    [
        ("forall y: 1 + 2*y <= exp(2*y)", ["exp(2*y) >= 2*y + 1 (the tangent of exp at 0)"]),
        (
            "forall (x, y) where x + 2*y <= 3, x <= y: x <= 1",
            ["x > 1, taken 3 times", "y >= x, taken 2 times"],
        ),
        ("forall x where x > 0: x + 4/x >= 4", ["(x - 2)^2/x"]),
        ("forall x: cosh(x) <= exp(x^2/2)", ["1/12*x^4"]),  # 1/8 - 1/24
        (
            "forall (x, y) where x >= 0, y >= 0: sqrt(x + y) <= sqrt(x) + sqrt(y)",
            ["left to Z3 that sqrt(x + y)"],
        ),
        (
            "forall (p, q) where 0 < p < q < 1: p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2",
            ["its derivative in q, (p - q)*(2*q - 1)^2/(q*(q - 1))"],
        ),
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
