"""The text of each definition about classes gives what an oracle gives, on every small table."""

import itertools
import math
import random
import re
from importlib.resources import files

import pytest
from scale import cases
from size_trials import digit
from small_interpreter import Interpreter
from small_models import QUERIES, Class, ldim, power_set, table

from workbench.checker.terms import Call, Var

THEORIES = ("laws", "online", "growth", "classes", "finite", "bounds")
LEARNERS = ("consistent", "halving", "soa")
BOUNDS = ("growth", "blumer", "finite", "finite_agnostic")


def tables_of(width):
    rows = list(itertools.product((0, 1), repeat=width))
    return [
        table(chosen, width) for size in range(len(rows) + 1) for chosen in itertools.combinations(rows, size)
    ]


TINY = [*tables_of(0), *tables_of(1), *tables_of(2), table([(0, 1, 1), (0, 1, 1), (1, 0, 0)], 3)]
SMALL = [*TINY, power_set(3), *random.Random(0).sample(tables_of(3), min(256, cases(6)))]


def defined(name, *arguments, ranges=None, **options):
    """By its own text, in which any other query is an oracle."""
    values = {f"a{place}": argument for place, argument in enumerate(arguments)}
    call = Call(name, tuple(map(Var, values)), tuple((key, Var(key)) for key in options))
    return Interpreter(ranges, {key: oracle for key, oracle in QUERIES.items() if key != name})(
        call, values | options
    )


def lists(items, *lengths):
    return [row for length in lengths for row in itertools.product(items, repeat=length)]


ARGUMENTS = {
    **dict.fromkeys(("vc", "ldim", "size", "shattered_sets"), lambda H: [()]),
    **dict.fromkeys(("growth", "ladder"), lambda H: [(0,), (1,), (2,), (3,)]),
    **dict.fromkeys(("shatters", "labelings"), lambda H: [(x,) for x in lists(H.points, 0, 1, 2, 3)]),
    "tree": lambda H: [(0,), (1,), (2,)],
    "shatters_tree": lambda H: [
        (x,) for x in lists(H.points, 0, 1, 3) + [(0, 1, 1, 2, 2, 2, 2)] * (2 in H.points)
    ],
    "erm": lambda H: itertools.product(lists(H.points, 2) if H.concepts else [], [(0, 1), (1, -1), (1, 1)]),
}


@pytest.mark.parametrize("name", ARGUMENTS)
def test_a_query(name):
    for H in SMALL:
        for more in ARGUMENTS[name](H):
            assert defined(name, H, *more) == QUERIES[name](H, *more), (H, more)


@pytest.mark.parametrize("learner", LEARNERS)
def test_mistakes(learner):
    for H in [*TINY, table([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], 3)]:
        for options in ({}, {"rounds": 0}, {"rounds": 1}):
            assert defined("mistakes", H, learner, **options) == QUERIES["mistakes"](H, learner, **options), H


@pytest.mark.parametrize("H", [table([], 0), power_set(0), power_set(2), 0, 1, 2], ids=str)
def test_pac_formulas(H):
    rates = {"eps": 0.9, "delta": 0.4}
    for bound in BOUNDS if isinstance(H, Class) else BOUNDS[:2]:
        found = defined("sample_size", H, ranges={"n": range(600)}, bound=bound, **rates)
        assert found == QUERIES["sample_size"](H, bound=bound, **rates) < 600
    for n in (1, 2, 9):
        assert defined("deviation", H, n=n, delta=0.4) == pytest.approx(QUERIES["deviation"](H, n, 0.4))


@pytest.mark.parametrize("H", [-1, 0.5, -math.inf])
def test_what_is_no_dimension_has_no_sample_size(H):
    with pytest.raises(ZeroDivisionError):
        defined("sample_size", H, eps=0.9, delta=0.4, bound="blumer")


def test_finite_classes_are_tame():
    assert all(defined(name, H) for name in ("nip", "stable") for H in TINY)


def test_soa_learns_online_with_as_many_mistakes_as_the_dimension_and_no_fewer():
    for H in TINY:

        def soa(points, labels, H=H):
            sides = ([h for h in H.concepts if H.row(h, points) == (*labels, y)] for y in (0, 1))
            zero, one = (ldim(Class(H.points, side, H)) for side in sides)
            return one > zero

        for most in range(3):
            assert defined("online_learnable", H, ranges={"A": [soa], "m": [most]}) == (most >= ldim(H))


def test_a_learner_that_remembers_has_the_expected_error_of_the_unseen_points():
    def remembering(points, labels, point):
        return dict(zip(points, labels, strict=True)).get(point, False)

    for m in range(3):
        for eps in (1, 0.5, 0.25, 0.2):
            ranges = {"A": [remembering], "m": [m], "eps": [eps], "n": range(3)}
            assert defined("pac_learnable", power_set(2), ranges=ranges) == (eps >= 2**-m)


def test_classes_built_from_others():
    for G, H in itertools.product(tables_of(2), repeat=2):
        pairs = list(itertools.product(G.rows, H.rows))
        assert defined("union", G, H).rows == G.rows | H.rows
        assert defined("meet", G, H).rows == {tuple(map(min, g, h)) for g, h in pairs}
        assert defined("join", G, H).rows == {tuple(map(max, g, h)) for g, h in pairs}
    for H in SMALL:
        assert defined("complement", H).rows == {tuple(1 - y for y in row) for row in H.rows}
        assert defined("dual", H).rows == {tuple(int(H(h, x)) for h in H.concepts) for x in H.points}
        assert defined("restrict", H, H.points[-1:] * 2).rows == {row[-1:] for row in H.rows}


@pytest.mark.parametrize(
    ("name", "size", "concept", "inside"),
    [
        ("halfspaces", 2, ((1, -1), -1), [(1, 0), (2, 0), (2, 1)]),
        ("balls", 2, ((0, 0), -1), [(0, 0), (0, 1), (1, 0)]),
        ("boxes", 2, ((0, 1), (2, 2)), [(0, 2), (1, 2)]),
        ("boxes", 2, ((0, 2), (1, 0)), []),
        ("boxes", 0, (), [()]),
        ("intervals", 2, ((1, 0), (1, 2)), [1, 2]),
        ("intervals", 0, (), []),
        ("polygons", 2, ((1, -1, -1), (0, -1, 0)), [(1, 0), (2, 0)]),
    ],
)
def test_shapes_are_closed(name, size, concept, inside):
    H = defined(name, size, ranges={"x": range(3), "w": range(-1, 2)})
    assert concept in H.concepts
    assert [x for x in H.points if H(concept, x)] == inside


def test_subclasses_and_shared_points():
    def sets(H):
        return {frozenset(x for x in H.points if H(h, x)) for h in H.concepts}

    for G, H in itertools.product(TINY, repeat=2):
        assert defined("same_points", G, H) == (shared := set(G.points) == set(H.points))
        assert defined("subclass", G, H) == (shared and sets(G) <= sets(H))


def test_each_definition_is_compared():
    compared = {*ARGUMENTS, "mistakes", "sample_size", "deviation", "nip", "stable", "online_learnable"}
    compared |= {"pac_learnable", "union", "meet", "join", "complement", "dual", "restrict"}
    compared |= {"halfspaces", "balls", "boxes", "intervals", "polygons", "same_points", "subclass"}
    excused = {"are_generic"}  # it speaks of every neighbourhood, and a grid has none
    texts = ((files("workbench.theories") / theory / "theory.md").read_text("utf-8") for theory in THEORIES)
    assert {name for text in texts for name in re.findall(r"^define (\w+)", text, re.M)} == compared | excused


def test_a_vector_lies_in_its_base_and_is_zero_elsewhere():
    call = Call("on_vectors", tuple(map(Var, ("H", "base", "d"))))
    given = {"H": Class((), [0], lambda _, x: digit(x, 1) == 2), "base": (1, 2), "d": 2}
    H = Interpreter({"v": range(4**4), "i": range(4)})(call, given)
    assert {(*(digit(x, i) for i in range(4)), H(0, x)) for x in H.points} == {
        (0, a, b, 0, a == 2) for a in (1, 2) for b in (1, 2)
    }
