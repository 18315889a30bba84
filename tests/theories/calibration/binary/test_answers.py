"""Each kind of answer, beside a near miss."""

import math
from fractions import Fraction

import mpmath
import pytest
from theories.calibration.binary.answers import ask, exact, status

import workbench as wb
from workbench.checker.steps import in_order
from workbench.queries.verification import replay

HINGE, LOGISTIC, FOCAL = "max(0, 1 - t)", "log(1 + exp(-t))", "log(1 + exp(-t))/(1 + exp(t))^2"


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("delta(max(0, 1 - t, 1 - 2*t))", "max(0, (3*eps - 1)/2)"),
        ("delta(exp(-2*t^3))", "1 - sqrt(1 - eps^2)"),
        ("delta(1 - erf(t))", "eps"),
        (f"delta({HINGE}, cost=1/3, at=2/3)", "1"),
        (f"delta({HINGE}, cost=1/3, at=0.67)", "oo"),
        (f"psi({HINGE}, cost=1/3, at=0.67)", "oo"),
        (f"delta({LOGISTIC}, at=0)", "0"),
        (f"psi({LOGISTIC}, at=1)", "log(2)"),
        (f"min_risk({LOGISTIC}, at=1)", "0"),
        ("min_risk(1 if t <= 0 else t, at=1)", "0"),
        (f"excess({HINGE}/2)", "min(1, 2*eps)"),
        ("calibrated(max(0, s - t))", "s > 0"),
        ("calibrated((1 - t)^2, cost=c, threshold=s)", "s == 2*c - 1"),
        ("delta(max(0, 1 - t/r), scores=r/2, assuming=r > 0)", "eps/2"),
        ("delta(max(0, 1 - t/r), assuming=r < 0)", "0"),
        ("calibrated(max(0, 1 - t, 1 - k*t), assuming=k >= 1)", "k == 1"),
        ("calibrated(max(0, s - t), assuming=s < unused)", "s > 0"),
        ("convex(1 - t if t < 0 else exp(-k*t))", "k <= 1"),
        ("discrepancy(1 - t if t < 0 else exp(-t/3))", "1/3"),
    ],
)
def test_closed_forms(question, value):
    assert str(ask(question).value_term) == value


@pytest.mark.parametrize(
    ("statement", "holds"),
    [
        (f"calibrated(min(1 + {HINGE}, 1e9*abs(t - 3)))", True),
        (f"calibrated(min(1 + {HINGE}, 1e9*abs(t + 3)))", False),
        (f"calibrated({LOGISTIC} - 5*exp(-(1e9*(t + 3))^2))", False),
        (f"calibrated({FOCAL})", True),
        ("calibrated(1 if t <= 0 else 0)", True),
        ("calibrated(1 if t < 0 else 0)", False),
        ("convex(t^2 + (1e-9 if t == 3 else 0))", False),
        ("forall r where r > 0: delta(clip(1 - t/r, 0, 1)) == eps", True),
        (f"delta(3/4*{HINGE}, negative={HINGE}/4, cost=1/4) >= eps", True),
        (f"delta(3/4*{HINGE}, negative={HINGE}/4, cost=1/4) <= eps", False),
    ],
)
def test_verdicts(statement, holds):
    assert status(statement) == ("proved" if holds else "refuted")


def test_a_counterexample_is_small_and_says_what_is_wrong():
    result = ask("delta(max(0, 1 - t, 1 - 2*t))")
    assert (result.shows["verdict"], str(result.shows["eta"])) == ("not calibrated", "2/3")
    sentence = "at eta = 2/3 the score 0 has the least risk, 1, and does not predict +1"
    assert result.explanation[0].text == sentence


def test_calibration_is_told_by_a_rival_and_its_gap():
    told = ask("calibrated(clip(1 - t, 0, 1))").explanation[0].text
    assert told.endswith("the score 1 beats each score that does not predict +1 by at least 2*eta - 1")


@pytest.mark.parametrize("query", ["calibrated", "delta"])
def test_a_counterexample_is_told_in_the_margin_of_the_question(query):
    witness = ask(f"{query}((1 + t^3)^2)").witness
    assert float(witness["score"]) ** 3 == pytest.approx(1 - 2 * float(witness["eta"]))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("calibrated(max(0, 1 - t)^p, assuming=p > 0)", "proved"),
        ("calibrated(log(1 + exp(-t))/(1 + exp(t))^g, assuming=g > 0)", "proved"),
        ("calibrated(1/(1 + exp(t - 1)), robust=1/2, min_norm=1)", "proved"),
        ("calibrated(1/(1 + exp(t)), robust=1/2, min_norm=1)", "refuted"),
    ],
)
def test_a_falling_loss_needs_no_minimiser(question, expected):
    assert status(question) == expected


def test_a_cost_of_one_half_halves_the_target_regret():
    result = ask(f"delta({LOGISTIC} + exp(-t), cost=1/2)")
    assert result.status == "bounded"
    assert "the leading term at eps = 0 is 18*eps^2/5" in result.notes


@pytest.mark.parametrize("question", ["delta(max(0, abs(1 - t) - eps))", "min_risk(max(0, eta - t))"])
def test_a_parameter_cannot_share_the_name_of_the_argument(question):
    with pytest.raises(wb.InputError, match="no parameter can have that name"):
        ask(question)


def test_the_two_points_of_psi_have_the_target_regret():
    rows = ask("psi(max(0, min(1 - t, 1 - t/2)), at=1/4)").shows["table"]["rows"]
    assert sum(mass.value for mass, *_ in rows) == 1
    assert sum(mass.value * abs(2 * eta.value - 1) for mass, _, eta, _ in rows) == Fraction(1, 4)


def test_an_excess_bound_tells_how_delta_was_found():
    told = [line.text for line in ask(f"excess({HINGE}, cost=1/4)").explanation]
    assert told[0].startswith("it inverts psi") and any("beats each wrong score" in text for text in told)


@pytest.mark.parametrize("question", [f"delta({LOGISTIC})", "min_risk(exp(-t))", "excess((1 - t)^2)"])
def test_sympy_finds_the_minimiser(question):
    assert any(step.shows.get("proposed_by") == "sympy" for step in in_order(ask(question).steps))


def focal_regret(eta):
    def loss(t):
        return mpmath.log(1 + mpmath.exp(-t)) / (1 + mpmath.exp(t)) ** 2

    def risk(t):
        return eta * loss(t) + (1 - eta) * loss(-t)

    return risk(0) - risk(mpmath.findroot(lambda t: mpmath.diff(risk, t), 0.3))


def test_an_enclosure_has_the_width_asked_for():
    result = ask(f"delta({FOCAL}, at=1/4, width=1e-15)")
    low, high = result.lower_term.value, result.upper_term.value
    with mpmath.workdps(40):
        assert low <= Fraction(str(focal_regret(mpmath.mpf(5) / 8))) <= high <= low + Fraction(1, 10**15)


def test_excess_is_enclosed_where_psi_has_no_inverse():
    result = ask(f"excess({LOGISTIC}, at={(1.5 * math.log(1.5) + 0.5 * math.log(0.5)) / 2})")
    assert result.lower_term.value < Fraction(1, 2) < result.upper_term.value < result.lower_term.value + 1e-9


def test_without_a_closed_form_there_are_bounds_a_verdict_and_a_leading_term():
    result = ask("delta(exp(-t) + t^2)")
    assert result.status == "bounded"
    assert {"the loss is calibrated", "the leading term at eps = 0 is eps^2/6"} <= set(result.notes)


def test_parameters_get_their_cases():
    found = exact("delta(max(0, 2 - t)^2, scores=B)")
    assert (found(B=3, eps="1/2"), found(B="1/2", eps="1/2")) == (1, Fraction(3, 4))


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("calibrated(1 - t)", "unbounded below"),
        ("delta(k*t^2)", "unbounded below"),
        ("psi(log(t) if t > 0 else 0)", "unbounded below"),
        ("min_risk(-t)", "unbounded below"),
        ("delta(1/(t - 3))", "no value"),
        ("convex(sqrt(t))", "no value"),
        ("discrepancy(1 if t <= 0 else 0)", "jumps"),
        ("discrepancy(t^2)", "left slope"),
    ],
)
def test_undefined(question, cause):
    result = ask(question)
    assert result.status == "undefined" and cause in result.reason


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("cost=1", "cost= must"),
        ("scores=0", "scores= must"),
        ("scores=1, threshold=1", "threshold= must"),
        ("robust=1, min_norm=1", "robust= must"),
        ("robust=1/5, min_norm=1/5", "min_norm= must"),
        ("robust=1/5", "needs min_norm="),
        ("min_norm=1", "robust target"),
        ("robust=1/5, min_norm=1, cost=1/3", "takes no cost="),
        ("at=-1", "at= must"),
        ("at=1/2, width=0", "width= must"),
        ("assuming=t > 0", "t is none"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(wb.InputError, match=cause):
        ask(f"delta({HINGE}, {options})")


@pytest.mark.parametrize(
    "question",
    [
        f"excess({HINGE}, cost=1/4)",
        "delta(1/(1 + exp(t^3)))",
        f"delta({LOGISTIC})",
        "calibrated(max(0, m - t))",
        "convex(max(t, k*t^2))",
        "calibrated(-t)",
    ],
)
def test_certificates_replay(question, tmp_path):
    ask(question).save_certificate(path := tmp_path / "certificate.json")
    assert next(replay(str(path))).status == "accepted"


@pytest.mark.parametrize(
    "loss",
    [
        "0 if t > 0 and log(t) > 0 else 1 - t",
        "1 - t if t <= 0 or 1/t >= 1 else 0",
        "1 - t if not (t > 0 and sqrt(t) > 1) else 0",
        "1 - t if (t > 0 implies log(t) <= 0) else 0",
    ],
)
def test_the_hinge_is_known_behind_a_test_that_guards_itself(ask, loss):
    assert ask(f"forall eps where 0 < eps < 1: delta({loss}) == eps").status == "proved"
