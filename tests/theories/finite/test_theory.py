"""The theorems about finite classes: true on every small class, and refused where a hypothesis fails."""

import itertools
import math

import finite_oracles as oracle
import pytest

from workbench.checker.errors import Rejected
from workbench.checker.terms import Text
from workbench.prover.citing import Citation, function, unfolding
from workbench.prover.scheduler import ScheduledGoal
from workbench.reading.conventions import read
from workbench.reading.parser import parse

H = read(parse('size(table("000", "100", "110", "111"))')).args[0]
ROWS = list(itertools.product((0, 1), repeat=3))


def cited(name, **values):
    def settled(needed):
        if (step := ScheduledGoal(needed, {}).decided()) is None:
            raise Rejected("it stays open")
        return step

    return Citation(name, **values).step(prover=settled)


def closed(text):
    return function("n", parse(text))


@pytest.mark.parametrize(
    ("values", "form"),
    [
        ([2, 3, 4], "n + 2 if n < 3 else 4"),
        ([2, 3, 4], "n + 1 if n < 5 else 4"),
        ([2, 3, 4], "n + 1"),
        ([2, 3, 4], "4 if n > 9 else n + 1"),
        ([2, 3], "n + 1 if n < 2 else 3"),
        ([2, 4], "2*n if n < 2 else 4"),
        ([2, 3, 4], "n + 1 if n < 3 else 4 + 0/(n - 7)"),
        ([], "4"),
    ],
)
def test_a_closed_form_must_fit_the_values_and_then_stay(values, form):
    cited("growth_saturates", H=H, v=[2, 3, 4], f=closed("n + 1 if n < 3 else 4"))
    with pytest.raises(Rejected):
        cited("growth_saturates", H=H, v=values, f=closed(form))


@pytest.mark.parametrize(
    ("learner", "values", "form"),
    [
        ("halving", [0, 1, 2, 3], "min(n, 3)"),
        ("consistent", [0, 1, 2], "min(n, 2)"),
        ("consistent", [0, 1, 2, 3], "n"),
    ],
)
def test_mistakes_stay_only_at_their_ceiling(learner, values, form):
    cited("mistakes_saturate", H=H, learner=Text("consistent"), v=[0, 1, 2, 3], f=closed("min(n, 3)"))
    with pytest.raises(Rejected):
        cited("mistakes_saturate", H=H, learner=Text(learner), v=values, f=closed(form))


def test_few_labelings_takes_few_concepts_or_few_points():
    cited("few_labelings", H=H, n=1, c=2)
    cited("few_labelings", H=H, n=9, c=4)
    with pytest.raises(Rejected):
        cited("few_labelings", H=H, n=2, c=3)


def test_the_number_of_points_is_natural():
    cited("size_on_few_points", k=0)
    with pytest.raises(Rejected):
        cited("size_on_few_points", k=-1)


def test_the_theorems_hold_of_every_class_on_three_points():
    for rows in (rows for count in range(1, 9) for rows in itertools.combinations(ROWS, count)):
        sauer = sum(math.comb(3, i) for i in range(oracle.vc(rows) + 1))
        assert 2 ** oracle.vc(rows) <= 2 ** oracle.ldim(rows) <= len(rows) <= sauer
        growth = [oracle.growth(rows, n) for n in range(5)]
        assert growth == sorted(growth) and all(g <= min(len(rows), 2**n) for n, g in enumerate(growth))
        for learner in ("consistent", "halving", "soa"):
            mistakes = [oracle.mistakes(rows, learner, rounds) for rounds in (0, 1, 2, 3, 99)]
            assert mistakes == sorted(mistakes)


@pytest.mark.parametrize(("outer", "name"), [("", "dual"), ("complement", "complement")])
def test_the_names_of_one_point_of_a_dual_do_not_become_several_points(outer, name):
    """The formula of this dual has the points 1 and 1/2, and three shattered sets."""
    claim = f"shattered_sets({outer}(dual({{x in 0..1: x >= a where a in {{1, 1/2}}}}))) == 2"
    step = ScheduledGoal(read(parse(claim)), {}).decided()
    assert step.claim == read(parse(claim))
    with pytest.raises(Rejected, match="not replaced by its formula"):
        unfolding(step, name)
