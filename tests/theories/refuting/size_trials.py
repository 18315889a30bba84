"""How each theorem about sizes is tried.

A sequence is a whole number, whose terms are its digits. Each trial builds a class that fits the theorem, or
nearly does, so that the hypotheses are often met and the bound is often tight.
"""

import functools
import itertools
import math

from small_instances import USUAL, Trial
from small_interpreter import OPERATIONS
from small_models import Class, power_set, table

SIGNS = (-1, 0, 1)
RELATIONS = {">": lambda v: v > 0, ">=": lambda v: v >= 0, "==": lambda v: v == 0, "!=": lambda v: v != 0}
STRETCHES = [(), ((1, 1),), ((0, 1),), ((1, 1), (1, 1)), ((1, 0), (1, 1))]


def digit(code, place):
    """A float is the constant sequence."""
    return code if isinstance(code, float) else code // 4**place % 4 if place >= 0 else 0


OPERATIONS["entry"] = digit


def from_draws(build, **more):
    """A trial in which one function draws all the variables together."""
    drawn = {}

    class Given(dict):
        def get(self, name, usual):
            def value(before):
                if len(vars(before)) == 1:
                    drawn.clear()
                    drawn.update(build(before.chance))
                return drawn[name] if name in drawn else usual(before)

            return value

    return Trial(given=Given(), **{"cases": 25} | more)


def slip(chance, right, *wrong):
    return right if chance.random() < 0.85 else chance.choice(wrong)


def classed(chance, points, concepts, holds):
    """Now and then the labels are random instead."""
    return Class(points, concepts, slip(chance, holds, lambda h, x: chance.random() < 0.5))


def span(chance, values=SIGNS):
    """Concepts are all small weights, with one more number; points are some features, with one more."""
    ends = chance.choice(STRETCHES)
    places = [(b, i) for b, (first, last) in enumerate(ends) for i in range(first, last + 1)]
    rows = list(itertools.product(values, repeat=len(places) + 1))

    def of_stretch(b):
        return lambda row, i: row[places.index((b, i))]

    functions = tuple(map(of_stretch, range(len(ends))))
    common = {"ends": ends, "k": slip(chance, len(places), 0), "w": functions, "f": functions}
    return (
        common,
        rows,
        chance.sample(rows, min(len(rows), 4)),
        lambda h, x: sum(map(math.prod, zip(h[:-1], x[:-1], strict=True))),
    )


def spanned(chance, points, concepts, value, holds):
    value = slip(chance, value, functools.cache(lambda h, x: chance.choice(SIGNS)))
    return {"g": value, "H": classed(chance, points, concepts, lambda h, x: holds(h, value(h, x)))}


def with_offset(chance):
    common, concepts, points, dot = span(chance)
    relation, least = chance.choice((">", ">=")), chance.choice((-1, 0, 0, 1))
    concepts = [h for h in concepts if h[-1] >= least]
    points = (
        [(*x[:-1], abs(x[-1]) if relation == ">=" else -abs(x[-1])) for x in points]
        if chance.random() < 0.6
        else points
    )
    parts = spanned(
        chance, points, concepts, lambda h, x: dot(h, x) + h[-1] * x[-1], lambda _, v: RELATIONS[relation](v)
    )
    return common | parts | {"relation": relation, "s": lambda h: h[-1], "f0": lambda x: x[-1]}


def with_constant(chance):
    common, concepts, points, dot = span(chance)
    relation, has_offset, odd = chance.choice((">", ">=")), chance.random() < 0.5, chance.sample(concepts, 2)
    guards = {"full": lambda h: h == odd[0], "allowed": lambda h: h != odd[1]}
    parts = spanned(
        chance,
        points,
        concepts,
        lambda h, x: has_offset * x[-1] + dot(h, x) + h[-1],
        lambda h, v: h == odd[0] or (h != odd[1] and RELATIONS[relation](v)),
    )
    return (
        common
        | parts
        | guards
        | {"relation": relation, "has_offset": has_offset, "c": lambda h: h[-1], "f0": lambda x: x[-1]}
    )


def through_zero(chance):
    common, concepts, points, dot = span(chance)
    relation = chance.choice(list(RELATIONS))
    return (
        common
        | spanned(chance, points, concepts, dot, lambda _, v: RELATIONS[relation](v))
        | {"relation": relation}
    )


def zero_sets(chance):
    p, is_inside, is_nonzero = chance.choice((0, 2, 3, 4)), chance.random() < 0.5, chance.random() < 0.5
    common, concepts, points, dot = span(chance, slip(chance, (0, 1, 2), (0.5, 1, 2)))
    concepts = (
        [h for h in concepts if not is_nonzero or any(c % (p or 9) for c in h[:-1])]
        if chance.random() < 0.8
        else concepts
    )
    parts = spanned(chance, points, concepts, dot, lambda _, v: ((v % p if p else v) == 0) == is_inside)
    return common | parts | {"p": p, "is_inside": is_inside, "is_nonzero": is_nonzero}


def meet(chance, parts, points):
    """Each index has its own part, out of some sets."""
    first, count, label = chance.randrange(2), chance.choice((0, 1, 1, 2, 2)), chance.random() < 0.5
    concepts = list(itertools.product(parts, repeat=count))

    def holds(h, i, x):
        return x in h[i - first]

    H = classed(chance, points, concepts, lambda h, x: all(x in part for part in h) == label)
    return {"H": H, "label": label, "first": first, "last": first + slip(chance, count, -1) - 1, "P": holds}


def some_parts(chance, width):
    parts = [frozenset(x for x in range(width) if chance.random() < 0.6) for _ in range(2)]
    return [frozenset(range(width)), *parts]


def cut_off(chance):
    return meet(chance, chance.choice((some_parts(chance, 2), [(0, 1), (1, 0)])), range(2)) | {
        "m": chance.choice((0, 1, 1)),
        "r": chance.randrange(2),
    }


def left_out(chance):
    return meet(chance, some_parts(chance, 4), range(4)) | {"m": chance.randrange(2), "key": lambda x: x}


def polygon(chance):
    points, relation, v = (
        [(x, x * x) for x in range(-2, 2)],
        chance.choice((">", ">=")),
        chance.choice(((0, 0), (0, 1))),
    )
    sides = list(itertools.product((-1, 0, 1, 2), (1,) if v[1] else (1, -1), (-2.5, -0.5, 0, 0.5, 2.5)))

    def inside(h, x):
        return RELATIONS[relation](h[0] * x[0] + h[1] * x[1] + h[2])

    last = slip(chance, 1, -1)
    anywhere = functools.cache(lambda h, x: chance.random() < 0.5)
    holds = slip(chance, inside, anywhere) if last > 0 else lambda h, x: True

    given = {
        "H": classed(chance, points, sides, holds),
        "label": True,
        "first": 1,
        "last": last,
        "strict": relation == ">",
    }
    return given | {"v": v, "P": lambda h, _, x: holds(h, x), "f": lambda x: x, "w": lambda h, _: h}


def runs(chance):
    n, shape, label = chance.randrange(4), chance.choice(("point", "run", "arc")), chance.random() < 0.5

    def spares(h, _, j):
        u, v, c = h
        return not (j == u if shape == "point" else (u <= j <= v) != (shape == "arc" and c > 0))

    holds = slip(chance, spares, lambda *_: True)
    codes = [(u, v, c) for u in range(4) for v in range(4) for c in range(2)]
    allowed = [
        (u, v, c)
        for u, v, c in codes
        if (u <= n if shape == "point" else 1 <= v <= n and 1 <= u <= min(v + 1, max(n, 2)))
    ]
    H = Class(range(1, n + 1), allowed, slip(chance, lambda h, j: holds(h, 0, j) == label, lambda h, j: True))
    given = {"H": H, "label": label, "first": 0, "last": 0, "k": slip(chance, 1, 2), "n": n, "shape": shape}
    if chance.random() < 0.1:
        given |= {"H": Class(H.points, codes, lambda h, j: label), "last": -1, "k": 0}
    return given | {"P": holds, "x": lambda j: j, "w": lambda *h: h}


def products(chance):
    flaws = ("no letter", "zero row", "twin rows", "lost row", "stray letter", "lost concept", "not empty")
    flaw = chance.choice((*flaws, *[None] * 7))
    count, label = 0 if flaw == "no letter" else chance.choice((1, 1, 2)), chance.random() < 0.5
    rows = chance.sample([(0, 1), (1, 0), (1, 1)], chance.randrange(1, 4))
    zeros = [(0, 0)] * chance.randrange(2)
    if flaw == "zero row":
        rows, zeros = [*rows, (0, 0)], []
    stated = {"twin rows": [*rows, rows[0]], "lost row": rows[:-1]}.get(flaw, rows)
    if flaw == "stray letter":
        rows, zeros = [(*row, bit) for bit in (0, 1) for row in rows], []
    concepts = list(itertools.product(rows + zeros, repeat=max(count, 1)))
    points = list(itertools.product(range(len(rows[0])), repeat=count))
    if flaw == "lost concept":
        rows, concepts, zeros = rows[:1], concepts[:1], []

    def picked(options):
        return lambda t: tuple(options[digit(t, i) % len(options)] for i in range(max(count, 1)))

    return {
        "H": classed(chance, points, concepts, lambda h, x: all(h[i][x[i]] for i in range(count)) == label),
        "label": label,
        "first": 0,
        "last": count - 1,
        "values": (0, 1),
        "rows": tuple(stated),
        "letter": lambda x, i: x[i],
        "Q": lambda h, i, value: h[i][value] == 1,
        "x": picked((0, 1)),
        "w": picked(rows if flaw != "twin rows" else stated),
        "empty": tuple(concepts[:1] if flaw == "not empty" else concepts[-1:] * len(zeros)),
    }


def schema(chance):
    ends = chance.choice(STRETCHES)
    places = [(b, j) for b, (first, last) in enumerate(ends) for j in range(first, last + 1)]
    concepts = list(itertools.product(SIGN_CODES, repeat=len(ends)))
    holds = slip(chance, lambda s, x: digit(s[x[0]], x[1]) > 0, lambda s, x: True)
    H = Class(slip(chance, places, places[1:]), concepts, holds)
    return {
        "H": H,
        "ends": ends,
        "k": slip(chance, len(places), 3),
        "q": 2,
        "x": lambda j: tuple((b, j) for b in range(len(ends))),
        "w": lambda s: s,
    }


def coded(chance):
    ends = chance.choice([*STRETCHES, ((2, 0), (1, 1))])
    places = [(b, i) for b, (first, last) in enumerate(ends) for i in range(first, last + 1)]
    codes = list(itertools.product(range(slip(chance, 2, 3)), repeat=len(places)))
    concepts = [(*code, more) for code in codes for more in range(2)]
    labels = Class(range(3), concepts, lambda h, x: chance.random() < 0.5)
    H = classed(chance, range(3), concepts, lambda h, x: labels(h[:-1], x))
    digits = tuple(lambda h, i, b=b: h[places.index((b, i))] for b in range(len(ends)))
    return {"H": H, "ends": ends, "radix": (2,) * len(ends), "c": digits}


def exponentials(chance):
    """Two places stand for the line, and a grid of coefficients meets every cell that they make."""
    relation, lead, is_mirrored = (
        chance.choice(list(RELATIONS)),
        chance.choice((0, 0, 1.0)),
        chance.random() < 0.3,
    )
    powers = [(rate * math.log(2), 0, 0) for rate in (0, 1)]
    waves = powers if relation in ("==", "!=") else [(0, 1, 0), (0, 1, 1), (0, 0, 1)]
    shapes = tuple(chance.choices(chance.choice((powers, waves)), k=chance.choice((1, 2, 2))))
    f = tuple(
        lambda u, _, r=r, t=t, odd=odd: math.exp(r * u) * (math.sin if odd else math.cos)(t * u)
        for r, t, odd in shapes
    )

    scale, has_mirror = slip(chance, 1, 0), is_mirrored and (len(f) > 1 or chance.random() < 0.5)

    def g(a, u):
        return scale * round(sum(c * each(u, 1) for c, each in zip(a, f, strict=True)), 9)

    concepts = [a for a in itertools.product(COEFFICIENTS, repeat=len(f)) if not lead or a[0] == lead]
    points = list(itertools.product(PLACES, (1, -1)[: 1 + has_mirror]))
    H = Class(
        points, concepts, slip(chance, lambda a, x: RELATIONS[relation](x[1] * g(a, x[0])), lambda *_: 0)
    )
    curves = {"x": lambda u: (u, 1), "y": lambda u: (u, -1 if has_mirror else 1), "w": lambda a: a}
    return curves | {
        "H": H,
        "relation": relation,
        "ends": ((1, 1),) * len(f),
        "k": slip(chance, len(f), 3),
        "lead": lead,
        "is_mirrored": is_mirrored,
        "shapes": lambda _: shapes,
        "f": f,
        "g": g,
        "z": (0.0,) * len(f),
        "label": RELATIONS[relation](0),
    }


COEFFICIENTS, PLACES = (0.0, 1.0, -1.0, 3.0, -2.0, -3.0, -4.0, -5.0, -0.5, -0.375, -0.25), (1, 2)
SIGN_CODES = (0, 1, 4, 5)
INDICES = {"i": range(3), "j": range(4)}


def shape_of(H):
    """The table without its repeats, up to the order of its rows and columns."""
    columns = {tuple(row[x] for row in sorted(H.rows)) for x in range(len(H.points))}
    orders = (sorted(zip(*order, strict=True)) for order in itertools.permutations(columns))
    return len(columns), len(H.rows), min(orders)


def are_copies(G, H):
    return shape_of(G) == shape_of(H)


def repeating(H):
    return Class(H.points, itertools.product(H.concepts, range(2)), lambda h, x: H(h[0], x), H.strays)


COPIES = {
    "H": lambda v: repeating(v.G) if "G" in vars(v) and v.chance.random() < 0.8 else USUAL,
    "K": lambda v: repeating(v.J) if v.chance.random() < 0.8 else USUAL,
}
TRIALS = {
    "span_with_offset": from_draws(with_offset),
    "span_with_constant": from_draws(with_constant, cases=60),
    "span_through_zero": from_draws(
        through_zero, idle={"n >= 1": "no points have one labeling, which is the bound"}
    ),
    "span_of_zero_sets": from_draws(zero_sets, ranges=INDICES),
    "points_cut_off": from_draws(
        cut_off, ranges=INDICES, cases=12, idle={"first <= last + 1": "with no part there is one set"}
    ),
    "runs_left_out": from_draws(left_out, ranges=INDICES),
    "sides_of_polygon": from_draws(polygon, ranges=INDICES, cases=12),
    "runs_attained": from_draws(
        runs, ranges={"u": range(4), "v": range(4), "c": range(2), "i": [0], "j": range(4)}
    ),
    "product_sets": from_draws(
        products,
        ranges=INDICES | {"t": range(11)},
        idle={"len(empty) <= 1": "the others allow no second one"},
    ),
    "shattering_schema": from_draws(schema, ranges=INDICES | {"s": SIGN_CODES}),
    "coded_concepts": from_draws(coded, ranges=INDICES),
    "exponential_sums": from_draws(
        exponentials,
        ranges=INDICES | {"a": COEFFICIENTS, "u": PLACES, "n": (0, 1, 2, 2, 2)},
        idle={
            "len(ends) >= 1": "with no stretch the next hypothesis has no value",
            "ends[0][0] <= ends[0][1]": "a lead outside the stretches only weakens the bound",
        },
    ),
    "logarithm_of_size": Trial({"c": (0, 0.25, 1, 1.5, 2, 3, 4, 7), "d": range(-2, 3)}),
    "own_sets": Trial(cases=20),
    "same_sets_combined": Trial(given=COPIES, points=(1, 2, 2), concepts=(0, 1, 2), cases=30),
    "copied_classes": Trial(given=COPIES, queries={"are_copies": are_copies}, points=[2], cases=40),
    "binary_digits": Trial(
        {"c": range(5)},
        {
            "H": lambda v: v.chance.choice(
                [table(list(zip(*power_set(k).rows, strict=True)), 2**k) for k in (1, 2, 4)]
            )
        },
        cases=20,
    ),
}
