"""How each theorem about classes is tried. One that is not listed needs no help."""

import itertools
import math
from dataclasses import replace

from small_instances import USUAL, Trial, blank
from small_models import OO, Class, growth, mistakes, power_set, table


def steps(low, high, parts=1):
    return [step / parts for step in range(round(low * parts), round(high * parts) + 1)]


def often(compute):
    return lambda v: compute(v) if v.chance.random() < 0.8 else USUAL


def one_of(*values):
    return lambda v: v.chance.choice(values)


def open_class(points, concepts):
    return lambda v: blank(v.chance, points, concepts)


def always(value):
    return lambda _: value


def itself(*arguments):
    return arguments if len(arguments) > 1 else arguments[0]


def on_grids(points, concepts, reached, finite_form, ranges, concept="w", idle=None, **given):
    """For a theorem whose functions name infinitely many points and concepts."""
    named = {"H": open_class(points, concepts), "x": always(itself), concept: always(itself)}
    return Trial(
        ranges, named | {"oo": always(reached)} | given, idle or {}, cases=60, finite_form=finite_form
    )


def levelling(first):
    return often(lambda v: lambda n: v.v[min(n - first, len(v.v) - 1)] if v.v else 0)


def or_anything(compute):
    return lambda v: one_of(lambda *_: 0, lambda n: n)(v) if (given := compute(v)) is USUAL else given


def polynomials(v):
    """Each has as many roots as its degree, so that a bound by the degree can be attained."""

    degree = v.chance.choice((1, 2))

    def drawn():
        sign, (a, b) = v.chance.choice((1, -1)), v.chance.choices(steps(-1.5, 1.5, 2), k=2)
        return tuple(sign * c for c in ((-a, 1) if degree == 1 else (a * b, -a - b, 1)))

    return lambda _: tuple(drawn() for _ in range(v.m))


def sides_towards_v(v):
    sides = itertools.product(range(-2, 3), repeat=3)
    towards = [side for side in sides if v.v == (0, 0) or side[0] * v.v[0] + side[1] * v.v[1] > 0]
    return lambda _: tuple(v.chance.choices(towards, k=v.k))


def in_segment(v):
    ends = [end for (end,) in v.corners]
    return lambda u: bool(ends) and min(ends) <= u[0] <= max(ends)


def at_image(v):
    return lambda h, x, u: v.inside(u) and v.f(x) == tuple(a * u[0] + b for a, b in v.A(h))


def spread(name, *places):
    """The variable takes each of a class's points or concepts to a place of its own."""
    return {name: often(always(lambda number: places[number % len(places)]))}


def determinant(rows):
    minors = ([row[:j] + row[j + 1 :] for row in rows[1:]] for j in range(len(rows)))
    return sum((-1) ** j * rows[0][j] * determinant(minor) for j, minor in enumerate(minors)) if rows else 1


def in_general_position(f, d, m):
    """What `are_generic` is used for, on the points of LINE."""
    return all(
        determinant([f(x)[:size] for x in chosen])
        for size in (m - 1, m)
        for chosen in itertools.combinations(LINE, size)
    )


def generic_functions(v):
    choices = {
        1: [[(1,), (1,), (1,)], [(1,), (-1,), (1,)]],
        2: [[(1, -1), (1, 0), (1, 1)], [(1, 1), (-1, 0), (1, -1)]],
    }
    return dict(zip(LINE, v.chance.choice(choices[v.m]), strict=True)).get if v.m else USUAL


SIGNS, LINE = (-1, 0, 1), [(-1,), (0,), (1,)]
LINES = list(itertools.product(SIGNS, repeat=3))
PROGRAMS = (lambda x: (*x, x[0] ** 2), lambda x: (*x, max(x[0], 0)), lambda x: (*x, 0))
UNGUARDED = dict.fromkeys(("fixed", "allowed"), often(always(always(True))))
UNGUARDED["full"] = often(always(always(False)))
MANY = Trial(points=(0, 1, 2, 3, 3, 4), concepts=(0, 1, 2, 6, 12, 24), cases=60)
LINEAR = replace(
    MANY, ranges={"k": (0, 1, 1, 2, 2), "f": (*SIGNS, 2), "w": (*SIGNS, 2, -2), "b": steps(-2, 2)}
)
POLYNOMIAL = replace(
    MANY,
    ranges={"m": (0, 1, 1, 2), "t": steps(-2, 2, 2), "c": SIGNS, "changes": (0, 1, 1, 2, 2, 4)},
    given={"c": often(polynomials), "B": often(always(lambda _, signs: sum(signs) % 2 == 1))}
    | {"used": often(lambda v: always((True,) * v.m))}
    | spread("t", -1.25, 1.25, -0.25, 0.75, 0.25, -0.75, 2, -2),
)
GENERIC = Trial(
    ranges={"d": [1], "k": (0, 1, 1, 2), "u": steps(-1.5, 1.5, 2), "corner": [-1], "side": (2, 2, 2, -1)}
    | dict.fromkeys(("x", "y", "z", "f", "around"), SIGNS),
    given={
        "H": lambda v: blank(v.chance, one_of(LINE, LINE, LINE, [])(v), range(v.chance.randrange(3))),
        "m": lambda v: min(2, v.k + v.chance.randrange(2)),
        "f": lambda v: one_of(generic_functions(v), generic_functions(v), USUAL, always((0,) * v.m))(v),
        "around": often(lambda v: one_of((), tuple(LINE[: v.k + 1]))(v)),
    },
    queries={"are_generic": in_general_position},
    idle={"k >= 1": "with no weight the bound is at most 1, and there is a concept"},
    cases=60,
    finite_form="the line has three points, whose values are in general position",
)
ROW = Trial(
    ranges={"n": range(4), "t": range(5), "s": range(1, 4), "d": range(3)},
    given={"H": open_class(range(1, 4), ()), "P": always(lambda s, n: s)},
    cases=30,
    finite_form="rows of at most three points",
)
WINDOWS = {
    "n": [1],
    "T": (1, 1, 1, 0),
    "a": (0, 0, 0, 0.5),
    "b": [0.25],
    "c": (0.5, 0.5, 0.5, 1),
    "d": [0.75],
}
WINDOWS |= {"v": steps(0, 7 / 8, 8), "k": range(4)}
RATES = {"eps": (0.9, 0.9, 0.75, 0, 1), "delta": (0.5, 0.5, 0.9, 0, 1), "H": range(3)}
PAIRS = list(itertools.product(range(8), (0, 1, 7)))
NO_LAST_ENTRY = {"len(v) >= 1": "an empty list has no last entry, so a later hypothesis has no value"}
ROUNDS = "with no round there is no mistake"

TRIALS = {
    "set_algebra": Trial(concepts=(1, 2, 3), cases=60),  # a class that is built here has no stray parameter
    # online
    "many_concepts": Trial(given={"oo": one_of(1, 2, 3)}, finite_form="a dimension of d takes d concepts"),
    "ladders_in_trees": Trial(given={"H": lambda v: power_set(5) if v.chance.random() < 0.1 else USUAL}),
    "unstable_formula": Trial(
        given={"H": often(lambda v: power_set(v.chance.randrange(4))), "oo": always(3)},
        finite_form="three shattered points hold a ladder of three",
    ),
    "counted_mistakes": Trial(idle={"T >= 0": ROUNDS}),
    "embedded_class": Trial(cases=300),
    "zero_sets": replace(
        LINEAR,
        ranges={"p": (0, 0, 2, 3, 4, 6), "k": (0, 1, 1, 2, 2), "m": (0, 1, 1, 2)},
        cases=150,
    ),
    "tree_covers": Trial({"m": range(3), "j": range(2), "d": range(-1, 3), "n": range(5)}, cases=400),
    "few_concepts_at_a_point": Trial({"k": range(3), "width": range(3), "c": range(-1, 3)}, cases=600),
    **dict.fromkeys(
        ("named_concepts", "named_points"),
        Trial({"k": (0, 1, 1, 2), "c": range(3), "values": range(3), "low": (0, 1), "high": range(-1, 3)}),
    ),
    "long_chain": Trial(
        {"s": range(5), "u": range(5)},
        {"H": open_class(range(3), range(4)), "x": often(always(itself)), "w": often(always(itself))},
    ),
    "mistakes_in_a_row": Trial(
        {},
        {"H": open_class(range(3), range(3)), "t": often(always(itself)), "w": often(always(itself))},
        cases=1000,
    ),
    "order_property": on_grids(
        [(s, n) for s, n in PAIRS if s < n],
        [(u, n) for u, n in PAIRS if u <= n],
        2,
        "n <= 7 gives a tree of depth 2",
        dict.fromkeys("su", range(8)) | {"n": (0, 1, 7)},
    ),
    "dense_order": on_grids(
        steps(0, 7 / 8, 8),
        steps(0, 1, 8),
        2,
        "eighths give a tree of depth 2",
        dict.fromkeys("su", steps(0, 1, 8)),
    ),
    "crossed_boundary": on_grids(
        steps(0, 1, 2),
        steps(0, 1, 8),
        2,
        "an affine g on a grid gives a tree of depth 2",
        {"s": steps(0, 1, 2), "u": steps(0, 1, 8)},
        g=lambda v: (lambda c: lambda s, u: 2 * u - s - c)(one_of(0.5, 0.25, 0.75, 3, -2)(v)),
        g_s=always(lambda s, u: -1),
        g_u=always(lambda s, u: 2),
    ),
    "ladder_of_powers": on_grids(
        (1, 2, 4, 8),
        (1, 2, 4, 8),
        2,
        "four powers of 2 give a tree of depth 2",
        {"s": (1, 2, 4, 8), "u": (1, 2, 4, 8), "t": steps(0, 8, 8), "r": (2, 2, 2, 1, 0)},
        idle={"r >= 2": "the last hypothesis has no value at r = 0, and is false at r = 1"},
        P=one_of(lambda t: t % 1 == 0, lambda t: t % 1 != 0, lambda t: t == 1, lambda t: True),
    ),
    "endless_exceptions": on_grids(
        range(4),
        range(4),
        4,
        "four concepts give three mistakes",
        {},
        idle={"T >= 0": ROUNDS},
        T=one_of(-OO, 0, 1, 2, 3),
    ),
    # growth
    "forbidden_labelings": Trial(
        {"n": (0, 1, 2, 2), "spare": (0, 0, 1, 1, 2)},
        {
            "H": lambda v: one_of(USUAL, table([(0, 0), (1, 0), (1, 1)], 2))(v),
            "key": often(always(itself)),
            "rows": lambda v: one_of(USUAL, (((0, 1) * v.n)[: v.n],) * 2)(v),
        },
        points=(0, 1, 2, 2),
        concepts=range(5),
        cases=300,
    ),
    "growth_on_circle": Trial(
        {"k": range(3), "t": [turn * math.pi / 2 for turn in range(4)], "c": SIGNS, "s": SIGNS},
        {
            "H": lambda v: blank(v.chance, v.G.points, range(v.chance.randrange(2))),
            "s": often(lambda v: lambda g: tuple(v.chance.choice((1, -1)) * (1 - c * c) for c in v.c(g))),
        },
    ),
    "cover": replace(LINEAR, cases=150),
    "cover_with_constant": replace(LINEAR, given=UNGUARDED),
    "analytic_basis": Trial(
        {"d": [1], "m": [1], "r": [2], "x": steps(-2, 2), "chosen": range(2), "weights": SIGNS},
        {
            "g": one_of(*PROGRAMS),
            "names": always(("x", "*")),
            "c": one_of((0, 1), (0, 0)),
            "at": always(((0,), (0, 0))),
            "f": lambda v: one_of(lambda x: v.g(x)[v.chosen[0] :][:1], lambda x: (max(x[0], 0),))(v),
            "probes": always((((1,),),)),
            "weights": often(always(((1,),))),
        },
        queries={"are_generic": lambda f, *_: all(f((side,))[0] or f((2 * side,))[0] for side in (1, -1))},
        finite_form="one function of one variable, which vanishes on no half of a grid",
    ),
    "cover_attained": GENERIC,
    "cover_attained_by_cuts": replace(
        GENERIC,
        given=GENERIC.given
        | {
            "H": lambda v: blank(v.chance, one_of(LINE, LINE, [])(v), range(2)),
            "constant": often(always((0, 1))),
        },
    ),
    "one_parameter": replace(
        POLYNOMIAL,
        cases=300,
        idle={"forall x in points(H): all(len": "an empty polynomial that is used has no value"},
    ),
    "growth_of_runs": ROW,
    "runs_of_listed_points": Trial(
        {"n": range(3), "runs": range(3)},
        {
            "H": lambda v: blank(v.chance, range(2), range(v.chance.choice((0, 0, 6)))),
            "X": one_of((0, 1), (1, 0, 1), (0,), (0, 0), ()),
            "n": lambda v: one_of(len({*v.X}), 1, USUAL)(v),
            "row": often(lambda v: tuple(map(v.X.index, sorted({*v.X}))) if v.n == len({*v.X}) else USUAL),
            "place": often(lambda v: v.X if v.n == len({*v.X}) else USUAL),
            "key": often(always(itself)),
        },
        cases=150,
    ),
    "growth_of_choices": replace(ROW, idle={"n >= 1": "there is a concept, and sauer(0, d) is 1"}),
    # classes
    "inverse_functions": Trial(dict.fromkeys("uv", steps(-2, 2, 4))),
    "dudley": replace(
        LINEAR, ranges=LINEAR.ranges | {"s": (1, 1, 2, 0.5, 0, -1)}, concepts=(0, 1, 2, 4, 8), cases=200
    ),
    "dudley_with_constant": replace(
        LINEAR, ranges=LINEAR.ranges | {"s": (1, 1, 2, 0, -1)}, given=UNGUARDED, cases=100
    ),
    "proper_zero_sets": replace(LINEAR, concepts=(0, 1, 2, 4, 8), cases=150),
    "few_runs": replace(
        POLYNOMIAL,
        ranges=POLYNOMIAL.ranges | {"runs": (0, 0, 1, 1, 2, 2, 3, 4)},
        given=POLYNOMIAL.given
        | {"c": lambda v: one_of(*[USUAL, polynomials(v)] * 3, always(((),) * v.m))(v)},
        points=(0, 0, 1, 2, 3, 4),
        concepts=(0, 1, 1, 2, 8, 16),
        cases=400,
    ),
    "extreme_points": replace(MANY, ranges={"k": range(3), "m": range(3)}, given=UNGUARDED, cases=100),
    "convex_position": replace(
        MANY,
        ranges={"k": (0, 1, 1, 2), "v": (0, 0, 1), "f": steps(-2, 2), "w": steps(-2, 2)},
        given=UNGUARDED | spread("f", (1, 0), (-1, 1), (-1, -1), (0, 2)) | {"w": often(sides_towards_v)},
        concepts=(0, 1, 6, 48, 48),
        cases=120,
    ),
    "thresholds_in_a_meet": replace(
        MANY, ranges={"k": range(3), "m": range(3), "d": range(-1, 2)}, cases=100
    ),
    "windows_of_one_width": replace(
        MANY,
        ranges={"k": (0, 1, 1, 2), "f": steps(-2, 2), "c": steps(-3, 2, 2), "width": steps(0, 4, 2)},
        given=UNGUARDED,
        cases=100,
    ),
    "polyhedra": replace(
        MANY,
        ranges={"k": (0, 1, 1), "f": steps(-2, 2), "w": steps(-3, 3)},
        given=UNGUARDED | spread("f", (0, 0, 0), (2, 0, 0), (0, 2, 0), (0, 0, 2), (1, 1, 1)),
        points=(1, 5),
        concepts=(2, 300),
        cases=12,
    ),
    "images_of_a_polytope": Trial(
        {"m": (1,), "k": (0, 0, 0, 1, 2), "corners": (0, 1), "f": (0, 1), "A": (0, 1), "u": (0, 0.5, 1)},
        {
            "inside": lambda v: one_of(*[in_segment(v)] * 3, always(True))(v),
            "allowed": always(lambda _: True),
            "meets": often(at_image),
        },
        points=(2,),
        concepts=(12,),
        cases=40,
    ),
    "order_types": Trial(
        {
            "n": (1, 1, 2, 3),
            "m": [1],
            "g": (0, 0, 0, 1),
            "t": (-1, 1),
            "c": (-1, 1),
            "s": (-1, 1),
            "w": SIGNS,
        },
        {
            "lines": often(always(True)),
            "rows": lambda v: ((0,) * v.n, (0,) * (v.n - 1) + (1,))[v.chance.randrange(2) - 2 :],
            "w": lambda v: one_of(USUAL, lambda _: (v.chance.choice(LINES),))(v),
            "B": often(always(lambda bits: bits[0] == 1)),
            "fit": often(always(always(True))),
        }
        | spread("f", (0, 0), (1, 0), (0, 1)),
        points=(3,),
        concepts=(0, 2, 20, 20),
        cases=40,
    ),
    "parts_with_few_runs": Trial(
        {"m": [1], "k": (0, 1), "d": range(3), "u": (0, 1, 2), "c": (-1, 0.5, 1.5, 3), "s": (0, 1)},
        {"key": often(always(lambda x: (x,))), "region": often(always(always(True)))},
        points=(0, 1, 2, 2),
        concepts=(0, 1, 2, 3, 6),
        cases=150,
    ),
    "growth_by_parts": Trial({"g": range(2), "d": range(-1, 3)}, cases=300),
    "submersion": Trial(
        {"n": (0, 1, 1, 1, 2), "m": [1], "l": [1], "k": [1]} | dict.fromkeys("tuy", SIGNS),
        {
            "H": lambda v: Class(range(2), one_of(SIGNS, SIGNS, [0])(v), lambda h, x: False, SIGNS),
            "x": lambda v: one_of(USUAL, (0,) * v.n, (0,) * v.n)(v),
            "sides": always((1,)),
            "g": often(always(lambda h, x: (h - x,))),
            "B": often(always(lambda bits: bits[0] == 1)),
            "q": one_of(always((1,)), always((1,)), always((0,))),
            "c": always(lambda t, u: t * u[0]),
            "D": always(lambda y: y[:1] or (0,)),
            "p": often(always(always(((1,),)))),
            "v": one_of(lambda x: (-x,), lambda x: (-x,), always((0,))),
            "slopes": always(lambda x, u: u),
            "rest": always(lambda x, u: ((0,),)),
        },
        cases=120,
        finite_form="the terms are affine, and the steps have the entries -1, 0 and 1",
    ),
    "radon": replace(LINEAR, ranges=LINEAR.ranges | {"d": range(3)}),
    "binary_expansion": on_grids(
        range(3),
        steps(1 / 8, 7 / 8, 8),
        2,
        "three digits give two shattered points",
        {"j": range(3), "u": steps(1 / 8, 7 / 8, 8), "v": steps(0, 2, 8), "k": range(2)},
        concept="h",
    ),
    "periods": Trial({"m": (0, 1, -1, 0.5, -3, math.pi, 2 * math.pi), "t": (*steps(-2, 2, 4), math.pi / 2)}),
    "sine_levels": Trial({"s": steps(-1, 1, 8), "u": steps(-3, 3, 4)}, cases=600),
    "periodic": on_grids(
        (1, 2),
        steps(0, 1, 8),
        2,
        "two frequencies give two shattered points",
        WINDOWS | {"j": (1, 2), "u": steps(0, 1, 8), "low": [0], "high": (1, 1, 1, 0)},
        concept="h",
        f=one_of(itself, itself, itself, always(0)),
    ),
    "periodic_on_integers": on_grids(
        (2, 4),
        range(8),
        2,
        "two frequencies give two shattered points",
        WINDOWS | {"j": (2, 4), "u": range(8), "low": [0]},
        concept="h",
        idle={"n >= 1": "at n = 0 the hypothesis on f divides by 0"},
        f=one_of(lambda j: 1 / j, lambda j: 1 / j, always(1)),
    ),
    "chinese_remainders": on_grids(
        range(2, 8),
        range(2, 8),
        None,
        "the moduli 2 and 3 shatter two points, or give one point both labels",
        {"n": [2], "m": (2, 3), "u": range(2, 8), "k": range(-1, 5), "r": range(2), "s": range(2)},
        concept="h",
        idle={"n >= 1": "at n = 0 the modulus 1 makes the other hypothesis false"},
        s=often(lambda v: lambda m: v.r(m) + 1),
        oo=lambda v: 2 if v.points_divide else 1,
    ),
    # finite
    "few_labelings": Trial({"c": range(9)}),
    "growth_saturates": Trial(
        {"k": range(6)},
        {
            "v": often(lambda v: tuple(growth(v.H, n + 1) for n in range(v.chance.randrange(4)))),
            "f": or_anything(levelling(1)),
        },
        NO_LAST_ENTRY,
    ),
    "mistakes_saturate": Trial(
        {"k": range(6)},
        {
            "v": often(lambda v: tuple(mistakes(v.H, v.learner, n) for n in range(v.chance.randrange(4)))),
            "f": or_anything(levelling(0)),
        },
        NO_LAST_ENTRY,
    ),
    # bounds
    "sample_size_rises": Trial(RATES, cases=400),
    "deviation_rises": Trial(RATES | {"c": (-1, 0, 1, 2, math.log(2), math.log(4))}, cases=400),
    "log_growth_rises": Trial({"S": (0, 0.5, 1, 2, 2.5, 4)}),
    "sauer_estimates": Trial({"n": range(12), "d": range(14)}),
    "enough_examples": Trial(
        RATES | {"n": (0, 1, 50, 150, 300, 600), "c": (0, 1, 2, 3, 6, 12)},
        idle={"n >= 1": "at least one example is always asked for"},
        cases=1000,
    ),
    "too_few_examples": Trial(
        RATES | {"k": range(3), "m": (0, 1, 20, 40, 100, 400), "c": (-1, 0, 0.5, 1, 2, 20)}, cases=300
    ),
    "no_sample_size": Trial(RATES, {"H": often(always(OO))}, cases=60),
}
