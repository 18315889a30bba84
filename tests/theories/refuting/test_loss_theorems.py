"""Brute force refutes no theorem about losses, metrics or real functions, until a hypothesis is dropped."""

import math

import pytest
from loss_hypotheses import NEAR_MISSES, NOT_SHOWN_NEEDED, UNTRIED
from loss_interpreter import NO_VALUE
from loss_models import LINE, Line
from loss_search import Search, Trial, value_of, values_of
from loss_trials import ACCURACY, HINGE, LOSSES, METRICS, THEORIES, TRIALS
from scale import cases

from workbench.checker.theory import library

ASSUMED = [name for theory in THEORIES for name in library().theorems_of(theory)]


def test_no_line_outlives_its_theorem():
    assert {*TRIALS, *NEAR_MISSES, *NOT_SHOWN_NEEDED, *UNTRIED} <= set(ASSUMED)


@pytest.mark.parametrize("name", [name for name in ASSUMED if name not in UNTRIED])
def test_a_theorem_holds_and_needs_its_hypotheses(name):
    trial = TRIALS.get(name, Trial(LINE))
    search = Search(name, trial, NEAR_MISSES.get(name, ())).run(trial.draws)
    assert len(search.sound) >= 3, "hardly any instance meets the hypotheses: give the theorem a Trial"
    idle = [str(part) for place, part in enumerate(search.hypotheses) if place not in search.needed]
    excused = list(NOT_SHOWN_NEEDED.get(name, ()))
    assert not search.run(cases(trial.draws) - trial.draws).counterexamples[:1]
    assert len(idle) == len(excused) and all(map(str.startswith, idle, excused)), idle


class ByDefinition(Line):
    of_calibration_function = of_is_calibrated = None


@pytest.mark.parametrize("loss", LOSSES.split("|"))
def test_the_oracles_of_calibration_agree_with_its_definition(loss):
    def answer(model, name, **options):
        try:
            return model.query(name, value_of(LINE, loss.strip()), **options)
        except NO_VALUE:
            return None

    for options in ({"at": 0.5}, {"at": 0.25, "cost": 0.25, "scores": 2, "threshold": 0.5}):
        assert answer(ByDefinition(), "delta", **options) == pytest.approx(answer(LINE, "delta", **options))
    assert answer(ByDefinition(), "calibrated") == answer(LINE, "calibrated")


def test_a_limit_needs_values_only_near_its_point():
    for bound in ("upper_limit", "lower_limit"):
        assert math.isfinite(LINE.query(bound, lambda t: math.sqrt(t - 0.5), 1, -1))


def test_the_empty_list_is_no_distribution():
    assert METRICS.query("is_labelled_distribution", (), ()) is False
    values = values_of(METRICS, f"L={HINGE}; M={ACCURACY}")
    assert METRICS.query("calibrated", values["L"], metric=values["M"]) is True


def test_a_change_of_margin_asks_that_the_query_has_a_value():
    search = Search("change_of_margin", TRIALS["change_of_margin"])
    falling = "L=t -> -t; G=t -> -t; outer=t -> -t; other=t -> -t; L2=t -> -2*t; G2=t -> -2*t"
    search.visit(search.seeds[0] | values_of(LINE, falling))
    assert search.needed and not search.sound
