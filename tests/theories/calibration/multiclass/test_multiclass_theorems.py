"""Each multiclass theorem is cited as an answer cites it, and then with one value changed.

A citation is refused if it cannot be written out, or if a hypothesis is shown to be false. One that holds
a query counts only where a procedure decides it.
"""

import functools

import pytest

from workbench import clock
from workbench.checker.errors import Rejected
from workbench.checker.rules.theories import instance_of_theorem
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import has_query
from workbench.checker.steps import in_order
from workbench.checker.terms import Binder, Call
from workbench.prover.proving import decide
from workbench.prover.reals.counterexamples import evident_failure
from workbench.prover.scheduler import ScheduledGoal
from workbench.queries.answering import answer
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.calibration.multiclass import entropy
from workbench.theories.calibration.multiclass.inequalities import prove_hypothesis
from workbench.theories.calibration.multiclass.problems import problem_of
from workbench.theories.calibration.multiclass.stationary import at_minima

CS = "max(0, 1 - f[y] + max(f[j] for j != y))"
BRIER = "sum((f[j] - (1 if j == y else 0))^2 for j)"
CE = "log(sum(exp(f[j]) for j)) - f[y]"
MAJORITY = "assuming=max(p[j] for j) > 1/2"
INSIDE = "subject_to=sum(f[j] for j) == 0, assuming=min(p[j] for j) > 0"

# For each theorem: a question whose answer cites it, and changes to its values. L, S and P are as typed.
CHANGES = {
    "losses_above": (
        f"calibrated({CS}, classes=3, {MAJORITY})",
        *("c=1", "L=f[y]", "L=-y*f[y]^2", "S=subject_to=f[0] + f[1] + f[2] > 0"),
    ),
    "ill_posed_argmax": (
        "calibrated(-f[y], classes=3)",
        *("f=s -> [0, 0, 0]", "S=scores=1", "P=assuming=p[0] < 1", "p=[1, 1, 1]", "falls=false"),
    ),
    "wrong_scores_are_optimal": (
        f"calibrated({CS}, classes=4)",
        *("j=0", "j=-1", "p=[1/2, 1/4, 1/8, 0]", "p=[3/4, 1/8, 1/8, 0]", "p=[1, 1/2, -1/2, 0]"),
        *("f=[1, 0, 0, 0]", "f=[0, 0]", "f=[oo, oo, oo, oo]"),
        *("lowest=0", "lowest=2", f"P={MAJORITY}", "S=subject_to=f[0] > 0"),
    ),
    "high_scores_cost_more": (
        "calibrated(exp(f[y]), classes=3, subject_to=sum(f[j] for j) == 0)",
        *("L=exp(-f[y])", "L=(y + 1)*exp(f[y])", "S=subject_to=f[0] >= f[1]", "p=[1/3, 1/3, 1/3]"),
    ),
    "frank_wolfe": (f"calibrated({CS}, classes=3, {MAJORITY})", "L=exp(-f[y])", "S=subject_to=f[0] > 0"),
    "bounded_scores_attain": (
        f"calibrated(exp(-f[y]), classes=3, {INSIDE})",
        *("inside=false", "reach=0", "P=scores=oo", "S=scores=oo"),
    ),
    "optimal_scores_are_right": (
        f"calibrated({CS}, classes=3, {MAJORITY})",
        *("P=assuming=max(p[j] for j) >= 1/2", "P=assuming=p[0] > 1/2", "rivals=[[oo, 0, 0]]"),
    ),
    "rivals_beat_wrong_scores": (
        f"delta({CS}, classes=3)",
        *("D=x -> x", "finite=x -> x < 1/2", "rivals=[]", "S=scores=1/9"),
    ),
    "regret_below_chord": (
        f"delta({CS}, classes=3)",
        *("f=[1, 0, 0]", "least_u=9", "least_v=9", "u=[1, 1, 1]", "P=assuming=min(p[j] for j) > 3/10"),
    ),
    "bending_by_pieces": (
        "calibrated(sum(max(0, 1 + f[j])^2 for j != y), classes=2, subject_to=f[0] + f[1] == 0)",
        *("g=(u, v) -> abs(u)", "s=(u, v) -> 7", "a=-1", "pieces=[]"),
    ),
    "bending_of_sum": (f"calibrated({BRIER}, classes=3)", "a=0", "g=(u, v) -> u^4", "still=99"),
    "descent_from_wrong_scores": (
        f"calibrated({BRIER}, classes=3)",
        *("rate=0", "rate=9", f"L=(y + 1)*{BRIER}", "S=scores=1", "s=(a, b, c) -> [-1, 2, 0]"),
        "s=(a, b, c) -> [-1, 1, 1]",
    ),
    "gain_beyond_tie": (
        f"calibrated({CS}^2, classes=3, {MAJORITY})",
        *("P=assuming=max(p[j] for j) >= 1/2", "level=2", "level=0", "a=-9", "b=-9", "up=1"),
        *(f"L=(y + 1)*{CS}^2", "S=subject_to=max(f[j] for j) <= 0"),
    ),
    "regret_of_a_tie": (
        f"delta({BRIER}, classes=3)",
        *("D=x -> x^2", "D=x -> x^2/2 + 1", "dD=x -> x + 1", "c=(a, b, c) -> 2", "H=(a, b, c) -> 1"),
        *("best=[0, 0, 0]", f"P={MAJORITY}", "S=scores=1/2", f"L=(y + 1)*{BRIER}"),
    ),
    "calibrated_by_positive_delta": (
        "calibrated(sum(exp(f[j]) for j) - f[y], classes=3)",
        "D=x -> max(0, 2*x - 1)",
    ),
    "change_of_units": (
        "delta(max(0, m - f[y] + max(f[j] for j != y)), classes=3, assuming=m > 0)",
        *("stretch=1", "factor=1", "S=scores=1", f"P={MAJORITY}", "eps=-1"),
    ),
    "common_shift": (
        f"calibrated({CE}, classes=3, subject_to=f[1] == 0)",
        *("shift=(a, b, c) -> a", "L=exp(-f[y])", "S=subject_to=f[1] == 0 and f[0] == 0"),
    ),
}


@functools.cache
def citation(name):
    with clock.limit(300):
        if name == "calibrated_by_positive_delta":  # a quicker method would come first
            steps = list(filter(None, entropy.calibrated(ScheduledGoal(read(parse(CHANGES[name][0])), {}))))
        else:
            steps = list(answer(CHANGES[name][0], [CHANGES[name][0]]))[-1].steps
    return next(step.data for step in in_order(steps) if step.data.get("name") == name)


def value_of(variable, text):
    if variable not in ("L", "S", "P"):
        return read(parse(text))
    found = problem_of(read(parse(f"calibrated({'' if variable == 'L' else 'f[y], '}{text}, classes=3)")))
    return {"L": found.loss, "S": found.on_scores, "P": found.on_probabilities}[variable]


def is_false(hypothesis):
    body = Sequent.of(hypothesis).body
    if isinstance(body, Call) and body.name == "at_minima":
        return isinstance(at_minima(hypothesis, True), dict)
    if isinstance(body, Call) and body.name in ("treats_alike", "piecewise_quadratic"):
        return not prove_hypothesis(hypothesis)
    if has_query(hypothesis):
        return str(body).startswith("derivative") and not prove_hypothesis(hypothesis)
    if isinstance(hypothesis, Binder) and evident_failure(hypothesis):
        return True
    with clock.attempt(0.5):
        return (step := decide(hypothesis)) is not None and step.claim != hypothesis
    return False


def is_refused(name, changed):
    cited = citation(name)
    try:
        found = instance_of_theorem(name, Sequent.of(cited["context"]), cited["values"] | changed)
        return any(map(is_false, found.hypotheses))
    except Rejected:
        return True


@pytest.mark.parametrize("name", CHANGES)
def test_a_sound_citation_is_not_refused(name):
    assert not is_refused(name, {})


@pytest.mark.parametrize(("name", "change"), [(name, c) for name in CHANGES for c in CHANGES[name][1:]])
def test_a_violated_hypothesis_is_refused(name, change):
    variable, _, text = change.partition("=")
    assert variable in citation(name)["values"]
    assert is_refused(name, {variable: value_of(variable, text)})
