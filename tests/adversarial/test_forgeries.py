"""The smallest input for each false answer that the checker once gave."""

import json
from pathlib import Path

import pytest

import workbench as wb
from workbench.checker.errors import Rejected
from workbench.checker.registry import needs
from workbench.checker.steps import in_order
from workbench.reading.conventions import read
from workbench.reading.parser import parse

FORGED = sorted((Path(__file__).parent / "forged").glob("*.json"))
MEET = "meet({x in 1..3: x <= a where a in 1..3}, {x in 1..3: x >= 2})"
CRAMMER_SINGER = "max(0, 1 - f[y] + max(f[j] for j != y))"


def term(text):
    return read(parse(text))


@pytest.fixture
def verdict(tmp_path):
    """Of a certificate as the first release lays it out. A step is a rule, a claim, data and premises."""

    def verified(text, status, steps, query=None, value=None):
        answer = {"status": status, "value": value, "reading": text, "rests_on": ["checker"]}
        steps = [dict(zip(("rule", "claim", "data", "premises"), step, strict=True)) for step in steps]
        document = {"version": 1, "query": query or text, "answer": answer, "files": {}, "steps": steps}
        (path := tmp_path / "certificate.json").write_text(json.dumps(document))
        return wb.verify_certificate(path)

    return verified


@pytest.mark.parametrize("path", FORGED, ids=lambda path: path.stem)
def test_a_forged_certificate_is_rejected(path):
    assert wb.verify_certificate(path).status == "rejected"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("ladder(dual({x in Z: (a*x) % 2 == 0 where a in Z, a % 2 == 0}), 1)", "refuted"),
        ("ladder(dual({x in Z: (a*x) % 4 == 0 where a in Z, a % 2 == 0}), 1)", "proved"),
        (f"shatters(dual({MEET}), [1])", "refuted"),
        (f"shatters(dual({MEET}), [3])", "proved"),
        (f"shatters(dual(restrict({MEET}, [1, 2])), [1])", "refuted"),
        (f"shatters(dual(complement({MEET})), [1])", "refuted"),
        ("forall b: best_threshold((TP + TN)/b) == 1/2", "undefined"),
        ("forall b where b > 0: best_threshold((TP + TN)/b) == 1/2", "proved"),
        ("forall b: best_threshold(TP/(b*TP + b*FN)) == 0", "undefined"),
        ("best_threshold(TP/(a*TP + b*FP))", "exact"),
        ("linear_fractional(TP*log(-1))", "undefined"),
        ("linear_fractional(TP + log(-TP))", "undefined"),
        ("calibrated(log(t)) or true", "undefined"),
        ("not (delta(log(t), at=1/2) > 0 and false)", "undefined"),
        ("discrepancy(max(0, 1 - t)) > 5 or true", "proved"),
        (f"forall k in N where k >= 2: calibrated({CRAMMER_SINGER}, classes=k)", "refuted"),
        ("max(1/3^k for k in 1..oo)", "unknown"),
        ("forall k in -oo..0: k <= 0", "unknown"),
        ("sum(k for k in 1..min(3, oo))", "exact"),
    ],
)
def test_the_status(ask, text, status):
    assert ask(text).status == status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("1/0 > 0 or true", "proved"),
        ("1/0 > 0 and false", "refuted"),
        ("1/0 > 0 implies true", "proved"),
        ("(1/0 > 0 or true) iff true", "proved"),
        ("true if 1/0 > 0 or true else false", "proved"),
        ("calibrated(t -> log(t)) or true", "proved"),
    ],
)
def test_what_is_undefined_has_no_other_status(verdict, text, status):
    claim = text if status == "proved" else f"not ({text})"
    assert not verdict(text, status, [("consequence", claim, {"facts": []}, [])])


@pytest.mark.parametrize(("text", "accepted"), [("1/x > 0", False), ("1/(x^2 - x + 1) > 0", True)])
def test_definedness_that_the_steps_leave_out_is_proved_afresh(verdict, text, accepted):
    steps = [
        ("evaluation", "1 in R", {}, []),
        ("evaluation", text.replace("x", "1"), {}, []),
        ("example", f"exists x: {text}", {"values": ["1"]}, [0, 1]),
    ]
    assert bool(verdict(f"exists x: {text}", "proved", steps)) == accepted


def test_a_sum_to_infinity_cannot_be_shown_undefined():
    with pytest.raises(Rejected, match="no end"):
        needs("undefined_term", term("undefined(max(1/3^k for k in 1..oo) > 0)"), {})


@pytest.mark.parametrize("hint", ["oo", "1 - oo", "root(z -> z^2 + 1, 0)", "vc({x: sin(a*x) > 0})"])
def test_a_hint_is_a_real_number_though_c_stands_in_the_claim(hint):
    claim = term("growth({x: x > a where exists z in C: z == a}, 1) >= 2")
    with pytest.raises(Rejected, match="a hint"):
        needs("warren", claim, {"form": term(hint)})


def test_the_verdict_holds_the_whole_reading_and_no_padding(verdict):
    text = "2 + 2 + " + " + ".join(["0"] * 200) + " + 1"
    steps = [("evaluation", f"{text} == 5", {}, [])]
    said = verdict(text, "exact", steps, query=f"2 + 2{' ' * 400}+ 1", value=f"5{' ' * 400}").reason
    assert said.startswith(f"{text} is exact: 5;")
    assert "not checked: the query's text, steps, rests_on, reason, explanation" in said


@pytest.mark.parametrize(("query", "accepted"), [("2ⁿ ≥ ≥", True), ("1<2 ", True), ("2 < 1", False)])
def test_an_old_certificate_is_about_its_reading(verdict, query, accepted):
    assert bool(verdict("0 < 1", "proved", [("evaluation", "0 < 1", {}, [])], query=query)) == accepted


def test_an_old_certificate_that_numbers_the_points_of_a_dual_verifies(verdict):
    text = f"vc(dual({MEET})) >= 1"
    assert verdict(text, "proved", [("finite_witness", text, {"samples": [], "points": ["0"]}, [])])


@pytest.mark.parametrize(
    "text",
    [
        "forall X in distributions(-1, 1): P(log(X) <= 0) == 1",
        "forall X in distributions(-2, -1): E(log(X)) == 17",
        "forall X in distributions(-1, 1) where E(sqrt(X)) >= 0: E(X) >= 0",
        "forall (a, b) where a < b: forall X in distributions(a, b): E(sqrt(X)) >= 0",
    ],
)
def test_a_term_with_no_value_does_not_narrow_the_range_of_a_distribution(ask, text):
    with pytest.raises(wb.InputError, match="has a value only where"):
        ask(text)


@pytest.mark.parametrize(
    "text",
    [
        "forall X in distributions(0, oo): E(log(X)) <= log(E(X))",
        "forall X in distributions(-1, 1): E(log(X^2)) <= 0",
        "forall X in distributions(-1, 1) where P(X > 0) == 1: E(log(X)) <= 0",
    ],
)
def test_a_distribution_may_avoid_single_points_and_what_a_condition_rules_out(ask, text):
    """Nor does the proof use that the definition has finitely many atoms."""
    result = ask(text)
    assert result.status == "proved" and "theorem:majorant" in result.rests_on
    assert not any(step.rule == "definition" for step in in_order(result.steps))


def test_a_true_bound_on_a_sum_with_0_to_the_power_0_is_not_refuted():
    text = (
        "forall n in N where n >= 1: sum(binomial(n, k)*(k/n)^k*(1 - k/n)^(n - k) for k in 0..n) <= 2*sqrt(n)"
    )
    assert wb.ask(text, timeout=2).status in ("unknown", "proved")
