"""Answers about best scores, links and rules that the chapters cannot state: witnesses, words and errors."""

import pytest

from workbench import InputError

REJECT = "target=[[0, 1], [1, 0], [1/4, 1/4]]"


def told(result):
    return " ".join(line.text for line in result.explanation)


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("minimiser(hinge(t))", "at eta = 1/2, the scores -1 and 1 both"),
        ("minimiser(sigmoid(-t))", "only approached"),
        ("minimiser(log(t))", "no value"),
        ("link(squared(t), at=3)", "at no eta"),
        ("regret(1 - t)", "unbounded below"),
        ("proper(log(q - 1/2))", "no value"),
    ],
)
def test_a_missing_value_has_a_witness(ask, question, reason):
    result = ask(question)
    assert result.status == "undefined" and reason in result.reason


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("link(ramp(t))", "has no link"),
        ("minimiser(hinge(t), at=2)", "probability"),
        ("regret(hinge(t), scores=1, t=2)", "within scores="),
        ("minimiser(-f[y])", "for binary losses"),
        ("proper((y - q)^2)", "has no y"),
        ("proper(hinge(t))", "probability q"),
        ("proper(-log(q[y]))", "go together"),
        ("proper(-log(q), assuming=eta > 1/2)", "parameters alone"),
    ],
)
def test_bad_input_names_its_cause(ask, question, cause):
    with pytest.raises(InputError, match=cause):
        ask(question)


def test_scores_are_named_in_the_margin_that_was_typed(ask):
    result = ask("min_risk((2*atan(t) - 1)^2)")
    assert "the score tan(eta - 1/2) has the least risk" in told(result) and "stationary where" in told(
        result
    )


def test_no_repair_is_said_in_words(ask):
    assert ask("calibrated(hinge(t), cost=1/4, threshold=s)").notes == ("no value of s makes it hold",)


def test_a_rule_is_shown_or_ruled_out(ask):
    assert "0 if t < -log(3)/2 else 2 if t < log(3)/2 else 1" in told(
        ask(f"calibrated(exp(-t), {REJECT}, predict=any)")
    )
    assert ask(f"calibrated(sigmoid(-t), {REJECT}, predict=any)").status == "refuted"


@pytest.mark.parametrize(
    "question",
    [
        "link(hinge(t))",
        "delta(squared(t), assuming=abs(2*eta - 1) > 1/2)",
        "calibrated(max(0, 1 - f[y] + max(f[j] for j != y)), classes=K)",
    ],
)
def test_certificates_replay(ask, replays, question):
    result = ask(question)
    assert result.status == "exact" and replays(result)
