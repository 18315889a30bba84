"""Brute force finds no counterexample to a theorem about the further measures, until a hypothesis is dropped.

Their definitions are compared with the same oracles.
"""

import functools
import itertools
import math
import random

import measure_oracles as oracles
import pytest
from class_trials import always, itself, one_of, steps
from scale import cases
from small_instances import Search, Trial, blank
from small_interpreter import OPERATIONS, Interpreter
from small_models import OO, QUERIES, Class, Domain, growth, table

from workbench.checker.terms import Call, Var
from workbench.checker.theory import library


class Functions(Class):
    """Its labels are numbers."""

    def __call__(self, concept, point):
        if (concept, point) not in self.labels:
            self.labels[concept, point] = self.unforced(concept, point)
        return self.labels[concept, point]

    def row(self, concept, points):
        return tuple(self(concept, point) for point in points)


OPERATIONS["valued"] = lambda: Domain("valued")
OPERATIONS["is_class"] = lambda H: isinstance(H, Class) and not isinstance(H, Functions)


def of_rows(rows, width=None):
    return Functions(range(len(rows[0]) if rows else width), range(len(rows)), lambda f, x: rows[f][x])


def on_rows(name, empty):
    oracle = functools.cache(getattr(oracles, name))
    return lambda F, *more: oracle(F.rows, *more) if F.rows else empty


def rademacher(F, x):
    rows = F.traces(x) if isinstance(F, Functions) else oracles.as_signs(F.traces(x))
    return float(oracles.rademacher(rows)) if rows else -OO


MEASURES = {
    **{name: on_rows(name, -1) for name in ("pdim", "fat", "natarajan", "graph_dim", "ds_dim", "star")},
    **{name: on_rows(name, 0) for name in ("teaching", "rtd", "covering", "packing")},
    "rademacher": rademacher,
}
LABELS = dict.fromkeys(("a", "b", "y", "r", "s", "t", "u", "usual", "phi"), (0, 1, 2))


def any_class(v, points=(0, 1, 2, 2, 2), concepts=(0, 1, 2, 3, 4, 6, 8)):
    points, concepts = range(v.chance.choice(points)), range(v.chance.choice(concepts))
    if v.chance.random() < 0.3:
        return blank(v.chance, points, concepts)
    return Functions(points, concepts, lambda f, x: v.chance.randrange(3))


def like(other, label):
    """A class with the points and concepts of another, and often with these labels."""

    def drawn(v):
        F, is_free = getattr(v, other), v.chance.random() < 0.2
        return Functions(
            F.points, F.concepts, lambda f, x: v.chance.randrange(3) if is_free else label(F(f, x))
        )

    return drawn


def part_of(v):
    points, concepts = (range(v.chance.randint(0, len(each) + 1)) for each in (v.F.points, v.F.concepts))
    return points, concepts, v.chance.random() < 0.2


def subclass(v):
    points, concepts, is_free = part_of(v)
    return Functions(points, concepts, lambda f, x: v.chance.randrange(3) if is_free else int(v.F(f, x)))


def signs(v):
    points, concepts, is_free = part_of(v)
    return Class(points, concepts, lambda f, x: v.chance.random() < 0.5 if is_free else v.F(f, x) >= 0)


def composed(v):
    """G, and the outer function that F is of it. One label of F may have two in G."""
    order = v.chance.choice([(0, 1, 2), (0, 1, 2), (0, 1, 1), (0, 0, 1), (0, 1, 0), (2, 0, 1)])
    G = Functions(range(2), range(v.chance.choice((1, 4, 6, 9))), lambda f, x: v.chance.randrange(3))
    label = (lambda f, x: v.chance.randrange(3)) if v.chance.random() < 0.2 else lambda f, x: order[G(f, x)]
    F = Functions(G.points, G.concepts, label)
    F.inner, F.outer = G, order.__getitem__
    return F


def prefixes(v):
    size, noise = v.chance.randint(0, 3), v.chance.choice((0, 0, 0.15))
    points, concepts = range(1, size + 1 + (noise > 0)), range(size + 1 + (noise > 0))
    return Class(points, concepts, lambda h, x: (x <= h <= size) != (v.chance.random() < noise))


def suprema(v):
    rows = v.F.traces(v.x) if isinstance(v.F, Functions) else oracles.as_signs(v.F.traces(v.x))
    sums = (
        [sum(y if k >> i & 1 else -y for i, y in enumerate(row)) for row in rows]
        for k in range(2 ** len(v.x))
    )
    return tuple(max(each, default=0) + v.chance.choice((0,) * 12 + (1, -1)) for each in sums)


def trial(ranges=(), idle=None, count=150, **given):
    return Trial(LABELS | dict(ranges), {"F": any_class} | given, idle or {}, MEASURES, cases=count)


COMPOSED = {"F": composed, "G": lambda v: v.F.inner, "phi": lambda v: v.F.outer}
PATTERN = {"n": (0, 1, 1, 2), "g": (0.5, 1)}
MARGIN = {"g > 0": "no margin that is tried is 0, where the query has no value"}
TRIALS = {
    "size_of_graphs": trial(),
    "pattern_found": trial(PATTERN, MARGIN, 400),
    "pattern_forbidden": trial(PATTERN, MARGIN, 40, F=lambda v: any_class(v, concepts=(0, 1, 2, 4))),
    "telling_labels": trial(),
    "star_by_formulas": trial({"n": (0, 1, 2), "i": (1, 2), "j": (1, 2)}, n=one_of(0, 1, 2)),
    "two_labels": trial(),
    "fat_of_sets": trial({"g": (0.25, 0.5, 0.75)}, MARGIN),
    "multiclass_dimensions": trial(),
    "wider_margins": trial({"g": (0.5, 1), "h": (0.5, 1)}, {"0 < g": MARGIN["g > 0"]}),
    "star_number": trial(),
    "few_points": trial(),
    "on_fewer_points": trial(G=subclass),
    "signs": trial(
        F=lambda v: Functions(
            range(v.chance.randrange(3)),
            range(v.chance.randrange(6)),
            lambda f, x: v.chance.choice((-1, 0, -1, 1)),
        ),
        H=signs,
    ),
    "rising_outer_function": trial(**COMPOSED, D=lambda v: lambda t: t in (0, 1, 2)),
    "labels_on_intervals": trial(**COMPOSED),
    "teaching_sets": trial({"k": (0, 1, 2)}),
    "hard_concept": trial({"k": (0, 1, 2)}),
    "samples_by_formulas": trial({"k": (0, 1, 2)}),
    "disjoint_rivals": trial(),
    "recursive_teaching": trial(),
    "teaching_finite_classes": trial(idle={"size(H) < oo": "every small class is finite"}),
    "best_correlations": trial({"t": steps(-7, 7, 2)}, count=30, m=suprema),
    "massart": trial({"m": (1, 2, 3, 4)}),
    "covers_and_packings": trial({"r": (0, 0.5, 1), "s": (0, 1, 2)}, {"0 <= r": "the query needs it"}),
    "paths": trial(
        {"i": range(5), "j": range(5), "r": (0, 1)},
        H=prefixes,
        m=lambda v: v.chance.randint(max(0, len(v.H.points) - 1), len(v.H.points)),
        **dict.fromkeys(("f", "x", "place"), always(itself)),
    ),
}
SEARCHES = {name: Search(name, each) for name, each in TRIALS.items()}
HYPOTHESES = {
    f"{name}-{place}": (search, hypothesis)
    for name, search in SEARCHES.items()
    for place, hypothesis in enumerate(search.hypotheses)
}
# These speak of infinite classes. A test below tries the finite count or identity behind each.
BY_FINITE_FORMS = {
    *("interpolation", "affine_spaces", "binary_codes", "limit_of_concepts", "curve_of_limits"),
    *("unbounded_correlation", "euclidean_ball", "independent_thresholds", "density_and_dimension"),
    *(
        "density_of_powers",
        "density_of_finite_class",
        "density_of_infinite_class",
        "density_at_most",
        "density_at_least",
    ),
}


def test_every_theorem_is_tried():
    assert sorted((*TRIALS, *BY_FINITE_FORMS)) == sorted(library().theorems_of("measures"))


@pytest.mark.parametrize("name", SEARCHES)
def test_a_theorem_holds_of_small_instances(name):
    outcomes = list(SEARCHES[name].outcomes(cases(TRIALS[name].cases)))
    assert len(outcomes) >= 3
    assert not [values for values, is_true in outcomes if not is_true][:1]


@pytest.mark.parametrize("label", HYPOTHESES)
def test_a_hypothesis_is_needed_or_excused(label):
    search, hypothesis = HYPOTHESES[label]
    if not str(hypothesis).startswith(tuple(search.trial.idle)):
        assert any(not is_true for _, is_true in search.outcomes(20_000, without=hypothesis)), str(hypothesis)


@pytest.mark.parametrize("prime", [2, 3])
def test_an_affine_space_takes_an_example_for_each_dimension(prime):
    """`affine_spaces`, `binary_codes` and `interpolation`, over a field that can be listed."""
    chance = random.Random(prime)
    for _ in range(cases(15)):
        start, *basis = ([chance.randrange(prime) for _ in range(3)] for _ in range(chance.randint(1, 4)))
        weights = itertools.product(range(prime), repeat=len(basis))
        rows = {
            tuple(
                (y + sum(c * v[x] for c, v in zip(w, basis, strict=True))) % prime
                for x, y in enumerate(start)
            )
            for w in weights
        }
        names = ("teaching", "rtd", "star", "pdim", "natarajan")
        assert {getattr(oracles, name)(rows) for name in names} == {round(math.log(len(rows), prime))}


def test_a_limit_of_concepts_takes_ever_more_examples():
    """`limit_of_concepts`, and `curve_of_limits` at each of its concepts: a sample that misses the points
    where a near concept differs fits that too."""
    for size in range(1, 6):
        singletons = {tuple(int(x == a) for x in range(size)) for a in range(-1, size)}
        assert oracles.teaching(singletons) == size


@pytest.mark.parametrize("square", [1, 4])
def test_the_complexity_of_a_disc_is_its_mean_length(square):
    """`euclidean_ball` as stated, on a polygon; and `unbounded_correlation`, as the radius grows."""
    angles = [2 * math.pi * step / 400 for step in range(400)]
    points = ((1, 2), (3, -1), (1, 2))
    F = Functions(points, angles, lambda t, x: square**0.5 * (x[0] * math.cos(t) + x[1] * math.sin(t)))
    search = Search("euclidean_ball", trial())
    stated = search.read(search.conclusion.children[1], {"x": points, "u": points, "d": 2, "square": square})
    assert rademacher(F, points) == pytest.approx(stated, rel=1e-4)


def test_counts_behind_the_density():
    """Growth is between n + 1 and `sauer(n, vc)` until it levels off, and k thresholds multiply it."""
    chance = random.Random(0)
    for H in (blank(chance, range(4), range(chance.randint(1, 12))) for _ in range(cases(20))):
        for n in range(5):
            assert (
                min(n + 1, len(H.rows))
                <= growth(H, n)
                <= sum(math.comb(n, i) for i in range(QUERIES["vc"](H) + 1))
            )
    points = list(itertools.product(range(2), range(3)))
    cuts = Class(points, itertools.product(range(4), repeat=2), lambda t, x: x[1] < t[x[0]])
    assert growth(cuts, 6) == 4**2


@pytest.mark.parametrize(
    ("name", "more"),
    [
        *((name, ()) for name in MEASURES if name not in ("fat", "covering", "packing", "rademacher", "rtd")),
        ("fat", (0.5,)),
        ("covering", (1,)),
        ("packing", (1,)),
        ("rademacher", ((0, 1, 1),)),
    ],
    ids=str,
)
def test_a_definition_gives_what_its_oracle_does(name, more):
    chance = random.Random(name)
    for size in (1, 2, 3, 3, 3):
        rows = [tuple(chance.randrange(3) for _ in range(2)) for _ in range(size)]
        for F in (of_rows(rows), table([[y % 2 for y in row] for row in rows], 2)):
            values = {f"a{place}": argument for place, argument in enumerate((F, *more))}
            read = Interpreter(LABELS | {"n": range(3)})
            assert read(Call(name, tuple(map(Var, values))), values) == pytest.approx(
                MEASURES[name](F, *more)
            ), F
