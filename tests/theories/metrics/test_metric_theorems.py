"""Each theorem about metrics applies at a sound instance, and is refused when a hypothesis is violated."""

import pytest

from workbench import clock
from workbench.checker.errors import Rejected
from workbench.checker.sorts import has_query
from workbench.checker.terms import Call, Term
from workbench.checker.theory import library
from workbench.prover.citing import Citation, function, unfolding
from workbench.prover.proving import prove
from workbench.prover.scheduler import ScheduledGoal
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.metrics.coefficients import are_coefficients
from workbench.theories.metrics.utilities import Distribution, Ratio, Surrogate

F1, HINGE = "2*TP/(2*TP + FP + FN)", "max(0, 1 - t)"
TWO = {"mass": "[1/2, 1/2]", "eta": "[1, 1/3]"}
OF_F1 = {"M": F1, **TWO, "p": "2/3", "F": "[2, 0, 0, 1, 1, 2/3]"}
HINGED = {**OF_F1, "L": HINGE}
SEPARATED = {**HINGED, "eta": "[1, 0]", "p": "1/2", "F": "[2, 0, 0, 1, 1, 1/2]"}
ONE_POINT = {**SEPARATED, "mass": "[1]", "eta": "[1/2]"}
AT_A_PRIOR = {"M": F1, "U": "1/2", "p": "1/2", "A": "true", "F": "[2, 0, 0, 1, 1, 1/2]"}
F1_BY_PRIOR = {"M": F1, "F": "prior -> [2, 0, 0, 1, 1, prior]"}

# A sound instance, and then changes to it.
INSTANCES = {
    "cross_ratio": (
        {"M": "TP^2", "lines": "[[1/2, 1/10, 1/10, 1/10, 0]]"},
        {"M": F1},
        {"M": "1/(TP - 1/10)"},
        {"M": "abs(TP)", "lines": "[[1/2, -1/10, 1/10, 1/10, 0]]"},
        {"lines": "[]"},
    ),
    "threshold_of_ratio": (
        {**AT_A_PRIOR, "low": "[0, 0]", "high": "[1/2, 1/2]", "v": "1/4"},
        {"v": "1/2"},
        {"M": "TP + floor(4*TP)", "F": "[1, 0, 0, 0, 0, 1]", "v": "0"},
        {"M": "1", "F": "[1, 1, 0, 1, 1, 0]", "U": "0", "v": "1"},
        {"M": "TP/(2*TP)", "F": "[1, 0, 0, 2, 0, 0]", "U": "0", "v": "0"},
        {"M": f"{F1} + 0*sqrt(-(TP - 1/4)^2)"},
        {"M": f"{F1} + 0*sqrt(-(TP - 1/4)^2)", "low": "[1/4, 0]", "high": "[1/4, 1/2]"},
    ),
    "no_threshold": (
        {**AT_A_PRIOR, "M": "TP + FP", "F": "[1, 1, 0, 0, 0, 1]"},
        {"M": "TP*FP"},
        {"M": "TP/(2*TP + 1)", "F": "[1, 0, 0, 2, 0, 1]"},
        AT_A_PRIOR,
    ),
    "dinkelbach": (
        {**OF_F1, "h": "[1, 0]", "U": "6/7"},
        {"U": "1"},
        {"h": "[1, 1]", "U": "4/5"},
        {"h": "[1, 2]"},
        {"mass": "[1/2, 1/3]"},
        {"p": "1/2"},
        {"F": "[0, 0, 6, 0, 0, 7]"},
        {"F": "[-2, 0, 0, -1, -1, -2/3]", "h": "[0, 0]", "U": "0"},
    ),
    "surrogate_without_loss": ({"M": F1, "L": "log(t)", **TWO}, {"L": HINGE}),
    "vanishing_denominator": (
        {**OF_F1, "L": "-t", "f": "[0, 0]", "g": "[9, 9]"},
        {"g": "[1, 1]"},
        {"L": "0 if t < 1 else -100"},
        {"F": "[2, 0, 0, 0, 0, 0]"},
    ),
    "regular_surrogate": (
        {**HINGED, "low": "0", "high": "oo"},
        {"L": "1 - t"},
        {"low": "-9"},
        {"high": "1"},
        {"p": "1/2"},
        {"eta": "[3/2, -1/6]"},
        {"F": "[2, 0, 0, 1, 1, 1]"},
        {"M": "TP/(2 - TP)", "F": "[1, 0, 0, -1, 0, 2]"},
    ),
    "surrogate_upper_bound": (
        {**HINGED, "U": "2/3", "lows": "[0, 4/9]"},
        {"U": "1/2"},
        {"lows": "[1, 1]"},
        {"lows": "[0, 0]"},
        {"lows": "[0, oo]"},
        {"F": "[0, 0, 0, 1, 1, 2/3]"},
    ),
    "surrogate_lower_bound": (
        {**HINGED, "U": "2/3", "f": "[1, 1]"},
        {"U": "3/4"},
        {"L": "1 - t"},
        {"f": "[oo, 1]"},
    ),
    "surrogate_limit": (
        {
            **{"M": F1, "L": "exp(-t)", "mass": "[1]", "eta": "[1]", "p": "1", "F": "[2, 0, 0, 1, 1, 1]"},
            **{"U": "1", "rate": "3", "f": "s -> [-log(s)]", "highs": "[0]"},
        },
        {"U": "2"},
        {"rate": "1"},
        {"highs": "[1]"},
    ),
    "maximisers_mislabel": (
        {
            **{**HINGED, "low": "2/3", "high": "2/3", "f": "[1, 1]", "h": "[1, 1]", "g": "[1, 0]"},
            "lows": "[[0, 0], [0, 0]]",
        },
        {"g": "[1, 1]"},
        {"h": "[0, 1]"},
        {"f": "[2, 2]"},
        {"low": "1/2", "high": "1/2"},
        {"low": "1/2"},
        {"low": "1/2", "lows": "[[9, 9], [9, 9]]"},
    ),
    "mislabels_cost_utility": (
        {
            **{**SEPARATED, "U": "9/10", "V": "1", "spare": "1/10", "f": "[1, -1]"},
            **{"lows": "[0, 0]", "wrong": "[1, 2/5]"},
        },
        {"V": "2"},
        {"V": "0"},
        {"U": "1", "spare": "0"},
        {"spare": "0"},
        {"wrong": "[1, 1/20]"},
        {"wrong": "[9, 9]"},
        {"lows": "[0, 1/10]", "spare": "0"},
    ),
    "miscalibrated_somewhere": ({"M": F1, "L": HINGE, **TWO}, {"eta": "[1, 0]"}, {"eta": "[1, 1]"}),
    "linear_metric": (
        {"M": "TP + TN", "L": HINGE, "F": "prior -> [1, -1, 1 - prior, 0, 0, 1]"},
        {"L": "max(0, -t)"},
        {"M": F1},
        F1_BY_PRIOR,
        {"M": "TP", "F": "prior -> [1, 0, 0, 0, 0, 1]"},
        {"M": "FP + FN", "F": "prior -> [1, -1, -prior, 0, 0, -1]"},
    ),
    "sign_conditions": (
        F1_BY_PRIOR,
        {"M": "TP + FP"},
        {"M": "TP + FP", "F": "prior -> [1, 1, 0, 0, 0, 1]"},
        {"M": "TP - FP", "F": "prior -> [1, -1, 0, 0, 0, 1]"},
    ),
    "surrogate_below_metric": (
        {"M": F1, "L": HINGE},
        {"L": "1 - t"},
        {"L": "log(1 + exp(-t))"},
        {"M": "TP + FP"},
    ),
    "concave_over_convex": (
        {**F1_BY_PRIOR, "L": HINGE},
        {"L": "-t"},
        {"L": "clip(1 - t, 0, 1)"},
        {"M": "FP + FN"},
        {"M": "TP/(TP - 1)", "F": "prior -> [1, 0, 0, 1, 0, -1]"},
    ),
    "surrogate_above_somewhere": (
        {**ONE_POINT, "L": f"{HINGE}/2", "f": "[0]", "h": "[0]"},
        {"L": HINGE},
        {"f": "[1]"},
        {"eta": "[1]", "p": "1", "F": "[2, 0, 0, 1, 1, 1]"},
    ),
    "surrogate_dips_somewhere": (
        {**ONE_POINT, "L": "1/(1 + t^2)", "f": "[-1]", "g": "[1]", "w": "1/2"},
        {"f": "[1]", "g": "[3]"},
        {"f": "[1]", "g": "[3]", "w": "3/2"},
        {"L": "3/(1 + t^2)"},
    ),
}


def given(name, text):
    if name == "M":
        return read(parse(f"linear_fractional({text})")).args[0]
    variable, _, body = f"t -> {text}".rpartition(" -> ") if name == "L" else text.rpartition(" -> ")
    return function(variable, parse(body)) if variable else parse(body)


def shown(statement: Term):
    """Some step about the statement. The checker refuses one that shows anything else."""
    match statement:
        case Call("are_coefficients", (metric, prior, _)):
            return are_coefficients(metric, prior)
        case Call("is_regular_surrogate", (metric, loss, _, _, mass, eta)):
            return Surrogate(Ratio(metric, Distribution(mass, eta)), loss).regularity
        case Call("has_surrogate_signs", metrics):
            return unfolding(ScheduledGoal(Call("surrogate_signs", metrics), {}).decided(), "surrogate_signs")
    step = ScheduledGoal(statement, {}).decided() if has_query(statement) else prove(statement)
    return step or prove(statement)


def cited(theorem, texts):
    with clock.limit(60):
        return Citation(theorem, **{name: given(name, text) for name, text in texts.items()}).step(
            prover=shown
        )


def test_each_theorem_has_an_instance():
    assert set(INSTANCES) == set(library().theorems_of("metrics"))


@pytest.mark.parametrize("theorem", INSTANCES)
def test_a_sound_instance_is_accepted(theorem):
    assert f"theorem:{theorem}" in cited(theorem, INSTANCES[theorem][0]).kinds


@pytest.mark.parametrize(
    ("theorem", "change"), [(name, c) for name in INSTANCES for c in INSTANCES[name][1:]]
)
def test_a_violated_hypothesis_is_refused(theorem, change):
    with pytest.raises(Rejected):
        cited(theorem, INSTANCES[theorem][0] | change)
