"""Each hypothesis of each rule about multiclass losses, violated in turn.

A step is refused if its rule rejects it, or asks for a premise that is false. A grid shows the second, so
that no solver is needed. Each rule also has a sound step, which must not be refused.
"""

import itertools

import pytest
from flint import fmpq

from workbench.checker.answers import for_all_values
from workbench.checker.errors import Rejected, Undefined
from workbench.checker.evaluate import holds
from workbench.checker.registry import needs
from workbench.checker.sorts import has_query
from workbench.checker.statements import all_of, exists, universal_parts
from workbench.checker.terms import Term, app, is_op
from workbench.reading.conventions import closure, read
from workbench.reading.parser import parse

CS = "max(0, 1 - f[y] + max(f[j] for j != y))"
BRIER = "sum((f[j] - (1 if j == y else 0))^2 for j)"
GRID = [fmpq(*parts) for parts in ((0, 1), (1, 2), (1, 4), (1, 1), (-1, 1), (3, 4), (9, 1))]


def term(text):
    return read(parse(str(text)))


def terms(*texts):
    return [term(text) for text in texts]


def claim_of(text):
    if not text.startswith("undefined "):
        return closure(term(text))
    query = term(text.removeprefix("undefined "))
    return exists(*universal_parts(for_all_values(query))[:2], app("undefined", query))


def is_false(statement):
    variables, conditions, body = universal_parts(statement)
    if len(variables) > 4 or has_query(statement) or is_op(statement, "not"):
        return False
    for numbers in itertools.product(GRID[: 7 if len(variables) < 4 else 5], repeat=len(variables)):
        values = dict(zip(dict(variables), numbers, strict=True))
        try:
            if holds(all_of(conditions), values) and not holds(body, values):
                return True
        except Undefined:
            return True
    return False


def is_refused(rule, claim, data):
    try:
        return any(is_false(need) for need in needs(rule, claim_of(claim), data) if isinstance(need, Term))
    except Rejected:
        return True


ZERO = term(0)
TIE = {"probabilities": terms("1/2", "1/4", "1/4"), "scores": terms(0, 0, 0), "label": 1, "floor": ZERO}
RAY = {**TIE, "scores": terms(*["-log(s)"] * 3), "least": ZERO, "rate": 1}
KKT = {"rivals": [], "reach": None, "inside": False, "monotone": False, "floor": ZERO}
SEGMENT = (terms(0, 0), 1, 0, [(terms("1/2", "1/2"), ZERO), (terms(1, 0), term(1))], terms("1/2", "1/2"))
PIECES = {"rivals": [terms(1, 0)], "segments": [SEGMENT], "monotone": False, "floor": ZERO}
DESCENT = {"level": None, "group": 0, "rate": term(1), "curvature": 9, "relative": False, "floor": ZERO}
ENTROPY = {
    "minimiser": terms("p0", "p1"),
    "entropy": term("1 - p0^2 - p1^2"),
    "curvature": term(1),
    "half": None,
    "floor": ZERO,
}
PLANE = {"point": {"x": ZERO}, "weights": [(term("max(x, -x)"), terms("1/2", "1/2"))], "multipliers": []}
BOUND = {"point": {"x": term(1)}, "weights": [], "multipliers": [(term("x >= 1"), term(2))]}
UNIT = (term("m > 0"), {"m": term(1)}, term("m"), term("m"), term("true"))

# For each rule: a sound claim with its data, and then changes to the claim's text or to the data.
STEPS = {
    "wrong_scores_are_optimal": (
        f"not calibrated({CS}, classes=3)",
        TIE,
        {"label": 0},
        {"label": -1},
        {"probabilities": terms("1/2", "1/4", "1/8")},
        {"probabilities": terms("3/4", "1/8", "1/8")},
        {"probabilities": terms(1, "1/2", "-1/2")},
        {"scores": terms(1, 0, 0)},
        {"scores": terms(0, 0)},
        {"scores": terms("oo", "oo", "oo")},
        {"floor": term(1)},
        {"floor": term("-oo")},
        ("classes=3", "classes=3, assuming=max(p[j] for j) > 1/2"),
        ("classes=3", "classes=3, subject_to=f[0] > 0"),
        ("classes=3", "classes=3, cost=1/3"),
        ("not calibrated", "calibrated"),
    ),
    "wrong_scores_near_optimal": (
        "not calibrated(exp(-f[y]), classes=3)",
        RAY,
        {"least": term(1)},
        {"rate": 0},
        {"scores": terms("1 - log(s)", "-log(s)", "-log(s)")},
        {"scores": terms("x", "x", "x")},
        ("classes=3", "classes=3, scores=1"),
    ),
    "high_scores_cost_more": (
        "not calibrated(exp(f[y]), classes=3)",
        TIE,
        ("exp(f[y])", "exp(-f[y])"),
        ("exp(f[y])", "f[y]"),
        ("exp(f[y])", "(y + 1)*exp(f[y])"),
        ("classes=3", "classes=3, subject_to=f[0] >= f[1]"),
        ("classes=3", "classes=3, scores=-1"),
        {"probabilities": terms("1/2", "1/3", "1/6")},
        {"probabilities": terms("1/3", "1/3", "1/3")},
    ),
    "risk_unbounded": (
        "undefined calibrated(-f[y], classes=2)",
        {"probabilities": terms(1, 0), "scores": terms("s", 0), "start": 0},
        {"scores": terms(0, "s")},
        ("classes=2", "classes=2, scores=1"),
        ("classes=2", "classes=2, assuming=p[0] < 1"),
    ),
    "loss_undefined": (
        "undefined delta(-log(f[y]), classes=2)",
        {"scores": terms(0, 1), "label": 0},
        {"label": 1},
        ("classes=2", "classes=2, subject_to=min(f[j] for j) > 0"),
    ),
    "calibrated_by_stationarity": (
        f"calibrated({BRIER}, classes=2)",
        KKT,
        (BRIER, "(1 - f[y])^2"),
        (BRIER, "exp(-f[y])"),
        (BRIER, "(1 if f[y] <= 0 else 0)"),
        ("classes=2", "classes=2, subject_to=f[0] > 0"),
        ("classes=2", "classes=2, subject_to=f[0]^2 <= 0"),
        {"rivals": [terms(1, 0)]},
        {"reach": 1},
        {"reach": 1000, "inside": True},
    ),
    "delta_by_linear_pieces": (
        f"delta({CS}, classes=2) == eps",
        PIECES,
        ("== eps", "== eps/2"),
        ("== eps", "== eps + 0*x"),
        (CS, f"{CS}^2"),
        ("classes=2", "classes=2, scores=1/2"),
        ("classes=2", "classes=2, assuming=max(p[j] for j) < 2/3"),
        {"segments": []},
        {"segments": [(terms(1, 0), *SEGMENT[1:])]},
        {"segments": [(*SEGMENT[:3], [SEGMENT[3][0], (terms(1, 0), ZERO)], SEGMENT[4])]},
        {"segments": [(*SEGMENT[:3], SEGMENT[3][::-1], SEGMENT[4])]},
    ),
    "calibrated_by_positive_delta": (
        f"calibrated({BRIER}, classes=2)",
        {"closed_form": term("eps^2/2")},
        {"closed_form": term("max(0, 2*eps - 1)")},
        ("classes=2", "classes=2, threshold=1"),
    ),
    "calibrated_by_descent": (
        f"calibrated({BRIER}, classes=3)",
        DESCENT,
        (BRIER, f"(y + 1)*{BRIER}"),
        (BRIER, CS),
        (BRIER, "max(0, 1 - f[y]) + sum(max(0, 1 + f[j]) for j != y)"),
        (BRIER, "exp(-f[y])"),
        (BRIER, "sum(f[j]^2 for j)"),
        (BRIER, "1 - f[y] - sum(f[j]^2 for j)"),
        ("classes=3", "classes=3, scores=1"),
        {"rate": ZERO},
        {"group": 5},
        {"level": ZERO},
        {"curvature": 0},
    ),
    "calibrated_beyond_tie": (
        f"calibrated({CS}^2, classes=3, assuming=max(p[j] for j) > 1/2)",
        {"floor": ZERO},
        ("> 1/2", ">= 1/2"),
        (f"{CS}^2", f"min(1, {CS})^2"),
        (f"{CS}^2", "(1 - f[y])^2"),
        (f"{CS}^2", f"(y + 1)*{CS}^2"),
        ("classes=3", "classes=3, subject_to=max(f[j] for j) <= 0"),
    ),
    "delta_by_entropy": (
        f"delta({BRIER}, classes=2) == eps^2/2",
        ENTROPY,
        ("eps^2/2", "eps^2"),
        ("eps^2/2", "eps^2/2 + eps"),
        ("classes=2", "classes=2, assuming=max(p[j] for j) > 3/4"),
        ("classes=2", "classes=2, scores=1/2"),
        (BRIER, f"(y + 1)*{BRIER}"),
        (BRIER, BRIER.replace("f[j] -", "-f[j] -")),
        {"minimiser": terms(0, 0), "entropy": term(1)},
        {"curvature": term(2)},
        {"curvature": term("1 + floor(p0)")},
        {"half": term("p0")},
    ),
    "supporting_plane": (
        "forall x: max(x, -x) >= 0",
        PLANE,
        (">= 0", ">= 1/2"),
        (">= 0", "> 0"),
        (": max", ": -max"),
        (": max(x, -x)", ": min(x, -x)"),
        (": max(x, -x)", ": max(x, -x) + x^3"),
        (": max(x, -x) >= 0", ": max(x, -x) + 0*log(x) >= 0"),
        ("forall x: ", "forall (x, c): c*"),
        {"weights": []},
        {"weights": [(term("max(x, -x)"), terms(1, 1))]},
        {"point": {"x": term("x")}},
    ),
    "supporting_plane with a constraint": (
        "forall x where x >= 1: x^2 >= 1",
        BOUND,
        (" where x >= 1", ""),
        {"multipliers": []},
        {"point": {"x": term(-1)}, "multipliers": [(term("x >= 1"), term(-2))]},
    ),
    "log_sum_above_max": (
        "forall (x, y): log(exp(x) + exp(y)) - x >= 0",
        {},
        ("log(exp(x) + exp(y)) - x", "max(x, y) - log(exp(x) + exp(y))"),
        ("+ exp(y)", "- exp(y)"),
        (": log(", ": log(1/2) + log("),
    ),
    "exponential_coefficients": (
        "forall (x, y) where y >= x: exp(x) <= exp(y)",
        {"order": term("y >= x")},
        {"order": None},
        ("where y >= x", "where x >= y"),
        ("exp(x) <= exp(y)", "exp(-x) <= exp(-y)"),
        ("exp(x) <= exp(y)", "0 <= x*exp(y)"),
        ("exp(y)", "log(2)*exp(y)"),
    ),
    "exponential_coefficients with a positive variable": (
        "forall (x, r) where r > 0: exp(x)/(exp(x) + r) <= 1",
        {"order": None},
        ("r > 0", "r > -1"),
        ("r > 0", "x > 0"),
    ),
    "shifted": (
        f"calibrated({CS}, classes=2, subject_to=f[1] == 0)",
        {"name": "calibrated", "shift": term("f1")},
        {"shift": term("f0")},
        {"shift": term("s")},
        (CS, "max(0, 1 - f[y])"),
        ("f[1] == 0", "f[1] == 0 and f[0] == 0"),
    ),
    "rescaled": (
        "calibrated(max(0, m - f[y] + f[1 - y]), classes=2, assuming=m > 0) == true",
        {"name": "calibrated", "cases": [UNIT]},
        (", assuming=m > 0", ""),
        ("== true", "== false"),
        ("m - f[y]", "m + 1 - f[y]"),
        ("classes=2", "classes=2, scores=1"),
        {"cases": [(*UNIT[:2], term(1), *UNIT[3:])]},
        {"cases": []},
    ),
}


@pytest.mark.parametrize("name", STEPS)
def test_a_sound_step_is_not_refused(name):
    assert not is_refused(name.split()[0], *STEPS[name][:2])


@pytest.mark.parametrize(("name", "change"), [(name, c) for name in STEPS for c in STEPS[name][2:]])
def test_a_violated_hypothesis_is_refused(name, change):
    claim, data = STEPS[name][:2]
    if isinstance(change, dict):
        data = data | change
    else:
        assert change[0] in claim
        claim = claim.replace(*change)
    assert is_refused(name.split()[0], claim, data)
