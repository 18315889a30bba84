"""How each theorem about the further measures is tried."""

import functools
import itertools
import math
from dataclasses import dataclass, replace

import measure_oracles as oracles
from class_trials import always, itself, one_of, steps
from small_instances import Trial, blank
from small_interpreter import OPERATIONS
from small_models import OO, Class, Domain, sauer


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


class Residue(int):
    """A label in GF(3), where affine spaces can be listed."""

    def __add__(self, other):
        return Residue((int(self) + int(other)) % 3)

    def __mul__(self, other):
        return Residue(int(self) * int(other) % 3)

    def __neg__(self):
        return self * 2

    __radd__, __rmul__ = __add__, __mul__


def mixed(f, h, c):
    return tuple((a + c * (b - a)) % 3 for a, b in zip(f, h, strict=True))


def affine_space(v):
    """A concept is its own row of labels. Now and then the rows are any."""
    width = v.chance.choice((1, 2, 2))
    rows = {tuple(v.chance.choices(range(3), k=width)) for _ in range(v.chance.randint(1, 3))}
    for _ in range(2 * (v.chance.random() < 0.8)):
        rows = {mixed(f, h, c) for f in rows for h in rows for c in range(3)}
    return Functions(range(width), sorted(rows), lambda f, x: Residue(f[x]))


def of_affine_space(v):
    G, order = affine_space(v), v.chance.choice([(0, 1, 2), (0, 1, 1), (2, 0, 1), (0, 0, 0)])
    is_free = v.chance.random() < 0.2
    F = Functions(G.points, G.concepts, lambda f, x: 0 if is_free else order[G(f, x)])
    F.inner, F.outer = G, order.__getitem__
    return F


def codes(v):
    """Words of two bits, now and then with one missing, or with the sequence of halves."""
    words = v.chance.choice(([0, 4, 16, 20],) * 3 + ([0, 4, 16], [0, 4, 16, 20, 0.5]))
    return blank(v.chance, range(3), words)


def scaled(v):
    """The multiples of the points by the weights in an interval, or by some of those."""
    weights = v.chance.choice(((0,), (-1, 0, 1), (-1, 0, 1), (-2, -1, 0, 1, 2), (0, 1), ()))
    return Functions((-1, 2), weights, lambda w, x: w * x)


def cuts(v):
    """Two curves of three points, and the concepts that change their label at given places along each."""
    concepts = [t for k in range(3) for t in itertools.product((0.25, 0.75), repeat=k)]
    kept = concepts if v.chance.random() < 0.8 else concepts[:1]
    is_free = v.chance.random() < 0.2
    points = list(itertools.product(range(2), (0.125, 0.5, 0.875)))
    return Class(points, kept, lambda t, x: not is_free and x[0] < len(t) and x[1] < t[x[0]])


@dataclass(frozen=True)
class Counted:
    """A class, perhaps infinite, known by its counts: the sets of at most `vc` of some points."""

    points: float
    vc: float

    def growth(self, n):
        return sauer(min(n, self.points), self.vc)

    def size(self):
        return self.growth(OO) if self.points < OO else OO if self.vc > 0 else self.vc + 1

    def density(self):
        """The degree of the growth, read off far out."""
        return (
            OO if self.vc == OO else round(math.log2(max(1, self.growth(2**41)) / max(1, self.growth(2**40))))
        )


COUNTED = Trial(
    {"n": (1, 2, 3, 9, 99), "c": (-1, 0, 0.5, 1, 2, 4), "d": range(4)},
    {"H": one_of(*(Counted(points, vc) for points in (3, OO) for vc in range(-1, 4)), Counted(OO, OO))},
    queries={
        "vc": lambda H: H.vc,
        "growth": Counted.growth,
        "size": Counted.size,
        "vc_density": Counted.density,
    },
)
OVER_GF3 = {"c": range(3), "s": range(3), "t": range(3)}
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
    **dict.fromkeys(("density_and_dimension", "density_of_powers", "density_at_most"), COUNTED),
    **dict.fromkeys(("density_of_finite_class", "density_of_infinite_class", "density_at_least"), COUNTED),
    "independent_thresholds": Trial(
        {"k": range(3), "t": (0.25, 0.75), "r": (0.125, 0.5), "s": (0.5, 0.875)},
        {"H": cuts, "x": always(lambda s: ((0, s), (1, s))), "c": always(itself)},
        queries={"vc_density": lambda H: math.log2(len(H.rows))},
        cases=30,
        finite_form="two places for each of k thresholds give 2^k labelings",
    ),
    "affine_spaces": replace(
        trial(OVER_GF3, count=15, F=affine_space, mix=always(mixed)), finite_form="the field is GF(3)"
    ),
    "interpolation": replace(
        trial(OVER_GF3, count=30, **COMPOSED | {"F": of_affine_space}, mix=always(mixed)),
        finite_form="the field is GF(3)",
    ),
    "binary_codes": trial(
        {"n": [2], "h": range(0, 64, 4), "u": (0, 4, 16, 20, 20, 0.5), "b": (0, 1)}, count=40, H=codes
    ),
    "unbounded_correlation": replace(
        trial(
            {"t": (0, 7.5)},
            F=lambda v: of_rows([(0, 0), *(v.chance.choices((-8, 0, 8), k=2) for _ in range(2))]),
            x=one_of((0,), (0, 1)),
            oo=always(1),
        ),
        finite_form="beside the function 0, a correlation of 8 on two points gives a complexity of 1",
    ),
    "euclidean_ball": trial(
        {"d": [1], "square": (-1, 0, 1, 1, 4), "v": range(-2, 3)},
        F=scaled,
        u=lambda v: tuple((x,) for x in v.x),
        w=always(lambda weight: (weight,)),
        f=always(lambda v: v[0]),
    ),
    "paths": trial(
        {"i": range(5), "j": range(5), "r": (0, 1)},
        H=prefixes,
        m=lambda v: v.chance.randint(max(0, len(v.H.points) - 1), len(v.H.points)),
        **dict.fromkeys(("f", "x", "place"), always(itself)),
    ),
}
