"""Brute force finds no counterexample to a theorem about classes, until a hypothesis is dropped."""

import pytest
from class_trials import NO_SMALL_INSTANCE, THEORIES, TRIALS
from scale import cases
from small_instances import Search, Trial

from workbench.checker.theory import library

ASSUMED = [name for theory in THEORIES for name in library().theorems_of(theory)]
SEARCHES = {
    name: Search(name, TRIALS.get(name, Trial())) for name in ASSUMED if name not in NO_SMALL_INSTANCE
}
HYPOTHESES = {
    f"{name}-{place}": (search, hypothesis)
    for name, search in SEARCHES.items()
    for place, hypothesis in enumerate(search.hypotheses)
}
PATIENCE = 40  # a search for a counterexample ends at the first, so it may be this much longer


def test_no_line_outlives_its_theorem_or_hypothesis():
    assert {*TRIALS, *NO_SMALL_INSTANCE} <= set(ASSUMED)
    for search in SEARCHES.values():
        for start in search.trial.idle:
            assert sum(str(hypothesis).startswith(start) for hypothesis in search.hypotheses) == 1, start


@pytest.mark.parametrize("name", SEARCHES)
def test_a_theorem_holds_of_small_instances(name):
    search = SEARCHES[name]
    outcomes = list(search.outcomes(max(search.trial.cases, cases(search.trial.cases))))
    assert len(outcomes) >= 3, "hardly any instance meets the hypotheses: give the theorem a Trial"
    assert not [values for values, is_true in outcomes if not is_true][:1]


@pytest.mark.parametrize("label", HYPOTHESES)
def test_a_hypothesis_is_needed_or_excused(label):
    search, hypothesis = HYPOTHESES[label]
    is_excused = str(hypothesis).startswith(tuple(search.trial.idle))
    draws = search.trial.cases * (1 if is_excused else PATIENCE)
    is_needed = any(not is_true for _, is_true in search.outcomes(draws, without=hypothesis))
    assert is_needed != is_excused, str(hypothesis)
