import math
import random
from fractions import Fraction

import finite_oracles as oracle
import pytest
from click.testing import CliRunner
from finite_oracles import tables
from hypothesis import given, settings, strategies as st
from scale import cases

from workbench import InputError
from workbench.cli import main
from workbench.queries.playing import SOA, Adversary, Consistent, Halving, play, shift

THRESHOLDS = "{x in 1..7: x < a where a in 1..8}"


class Guesser:
    def __init__(self, seed):
        self.random, self.seen = random.Random(seed), []

    def predict(self, point):
        return self.random.random() < 0.5

    def update(self, point, label):
        self.seen.append((point, label))


@settings(max_examples=cases(30))
@given(tables(), st.sampled_from(["consistent", "halving", "soa"]), st.sampled_from([None, 0, 1, 2]))
def test_a_named_learner_meets_its_worst_case(rows, learner, rounds):
    game = play(rows, learner, rounds=rounds)
    assert game.mistakes == oracle.mistakes(rows, learner, 99 if rounds is None else rounds)
    assert any(all(row[played.point] == played.label for played in game.rounds) for row in rows)


@settings(max_examples=cases(30))
@given(tables(), st.integers(0, 4))
def test_the_adversary_is_optimal_against_any_learner(rows, rounds):
    game = play(rows, guesser := Guesser(rounds), rounds=rounds)
    assert game.mistakes >= min(rounds, oracle.ldim(rows))
    assert any(all(row[point] == label for point, label in guesser.seen) for row in rows)


@settings(max_examples=cases(20))
@given(tables(), st.randoms(use_true_random=False))
def test_learners_keep_their_bounds(rows, chance):
    size, target = len(set(rows)), chance.choice(rows)
    for kind, bound in ((Consistent, size - 1), (Halving, math.log2(size)), (SOA, oracle.ldim(rows))):
        learner, mistakes = kind(rows), 0
        for point in chance.choices(oracle.points(rows), k=8):
            mistakes += learner.predict(point) != target[point]
            learner.update(point, target[point])
        assert mistakes <= bound


def test_a_label_that_no_concept_gives_changes_nothing():
    learner = Halving([{"a"}, {"a", "New York"}])
    with pytest.raises(InputError, match="no concept agrees"):
        learner.update("a", 0)
    learner.update("New York", True)
    assert learner.predict("New York") == 1


def test_finitely_many_concepts_on_the_line():
    learner = Halving("{x: x >= a where a in 1..5}")
    assert (learner.predict(Fraction(7, 2)), learner.predict(2.5)) == (1, 0)


def test_the_adversary_by_itself():
    adversary, mistakes = Adversary(THRESHOLDS), 0
    while (point := adversary.ask()) is not None:
        mistakes += adversary.answer(point, 1) != 1
    assert mistakes == 3


def test_shifting_a_class_above_the_bound():
    assert shift([{"a"}, {"b"}, {"a", "b"}, set(), {"c"}])[0] == {"a", "b"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((THRESHOLDS, "perceptron"), "not a learner"), (("{x: x >= a}", "halving"), "cannot be listed")],
)
def test_bad_games(arguments, cause):
    with pytest.raises(InputError, match=cause):
        play(*arguments)


def test_a_person_plays():
    run = CliRunner().invoke(main, ["play", THRESHOLDS, "human"], input="1\nmaybe\n0\n1\n")
    assert (
        run.exit_code == 0 and run.output.count("a mistake") == 3 and "3 mistakes in 3 rounds" in run.output
    )
