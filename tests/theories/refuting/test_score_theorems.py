"""Brute force refutes no theorem about one score, forecasts or symmetric losses, but does a near miss."""

import pytest
from loss_search import Search
from scale import cases
from score_trials import THEORIES, TRIALS

from workbench.checker.theory import library

ASSUMED = [name for theory in THEORIES for name in library().theorems_of(theory)]


def test_each_theorem_has_a_trial():
    assert set(TRIALS) == set(ASSUMED)


@pytest.mark.parametrize("name", ASSUMED)
def test_a_theorem_holds_and_a_near_miss_does_not(name):
    search = Search(name, TRIALS[name]).run(cases(TRIALS[name].draws))
    assert not search.counterexamples[:1]
    assert len(search.sound) >= 3, "hardly any instance meets the hypotheses"
    assert search.needed, "no instance that misses a hypothesis misses the conclusion"
