"""The procedures about patterns against brute force, and near misses of them and of the periodic theorems."""

import itertools
import random
from fractions import Fraction

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds, value
from workbench.checker.registry import needs
from workbench.checker.sequents import Sequent
from workbench.checker.terms import Call, app, term_of
from workbench.prover.citing import Citation, function
from workbench.prover.proving import by
from workbench.reading.conventions import read
from workbench.reading.parser import form, parse
from workbench.theories.classes.arrangements import Arrangement
from workbench.theories.classes.boundaries import boundary_citation
from workbench.theories.classes.procedures.cells import sign_patterns
from workbench.theories.classes.procedures.signs import labeler

RAY, POINT, BETWEEN = "{x: x >= a}", "{x: x == a}", "{x: a <= x <= b}"


def term(text):
    return read(parse(str(text)))


def rows(**concepts):
    """`r01="2"` gives the row 01 the concept 2."""
    return {"concepts": {row[1:]: [term(concept)] for row, concept in concepts.items()}}


def at(*points):
    return {"points": [[term(point)] for point in points]}


def terms(*texts):
    return list(map(term, texts))


def restated(constraint, formula):
    return form(constraint), form(formula)


# A step that is accepted, then changes to its claim or data, each of which makes it wrong.
STEPS = [
    (
        ("realised_rows", f"shatters({RAY}, [1])", rows(r0=2, r1=0)),
        rows(r0=1, r1=0),
        rows(r1=0),
        {"concepts": {"1": terms(0), "*": terms(2)}},
        {"form": restated("true", "x > a")},
        "shatters({x: x >= a where a > 0}, [1])",
        "shatters({x: x >= a where a in 0..1}, [1])",
        "shatters({x in Z: x >= a}, [1/2])",
        "shatters(dual({x: x <= a where a < 0}), [1])",
        f"shatters_tree({RAY}, [5])",
        f"not shatters({RAY}, [1])",
        f"labelings({RAY}, [1]) >= 3",
    ),
    (
        ("realised_rows", f"tree({RAY}, 1)", rows(r0=2, r1=0) | at(1)),
        rows(r0=0, r1=2),
        at(),
        at("root(t^2 + 1, 0)"),
        f"tree({RAY}, 2)",
        f"tree({RAY}, 0 - 1)",
        "tree({x in 2..3: x >= a}, 1)",
        "tree({x: x >= a and 1/(x - 7) != 0}, 1)",
    ),
    (
        ("realised_rows", f"ladder({POINT}, 2)", rows(r00=1, r10=0) | at(0, 5)),
        rows(r00=1, r01=5),
        "ladder(dual({x: x == a where a == 0}), 2)",
    ),
    (
        ("realised_rows", "shatters({x: exists u: u^2 == x - a}, [1])", rows(r0=2, r1=0)),
        rows(r0=1, r1=0),
        "shatters({x: x >= a where (exists u: u^2 == -a)}, [1])",
    ),
    (
        ("impossible_rows", f"not shatters({RAY}, [1, 2, 3])", {"rows": ["1*0"]}),
        {"rows": ["1"]},
        {"rows": ["12"]},
        {"rows": []},
        {"rows": ["01"], "form": restated("true", "x <= a")},
        {"rows": ["1"], "form": restated("a > 5", "x >= a")},
        "not shatters({x in Z: x >= a}, [1, 2, 5/2])",
        f"shatters({RAY}, [1, 2, 3])",
    ),
    (
        ("impossible_rows", f"not tree({POINT}, 2)", {"rows": ["11", "10"]}),
        {"rows": ["11"]},
        {"rows": ["1*", "10"]},
        f"not tree({RAY}, 2)",
        f"not tree({POINT}, 1)",
        f"ldim({POINT}) <= 0",
        f"not ladder({POINT}, 2)",
    ),
    (
        ("only_rows", f"labelings({RAY}, [1, 2]) <= 3", {"rows": ["00", "01", "11"], "excluded": ["10"]}),
        {"excluded": []},
        {"rows": ["00", "10", "11"], "excluded": ["01"]},
        {"rows": ["00", "11"], "excluded": None},
        f"labelings({RAY}, [1, 2]) <= 2",
    ),
    (
        (
            "only_rows",
            f"labelings({RAY}, [1, 2]) <= 3",
            {"rows": ["00", "01", "11"], "excluded": [], "cases": [restated("true", "x - a >= 0")]},
        ),
        {"rows": ["00", "01"]},
        {"rows": ["00", "01"], "excluded": ["11"]},
        {"cases": []},
        {"cases": [restated("a > 1", "x >= a")]},
        {"cases": [restated("true", "x > a")]},
        {"cases": [restated("x > a or x <= a", "x >= a")]},
    ),
]


@pytest.mark.parametrize(("step", "change"), [(step, each) for step, *changes in STEPS for each in changes])
def test_a_near_miss_is_refused(step, change):
    procedure, claim, data = step
    by(procedure, term(claim), **data)
    with pytest.raises(Rejected):
        by(procedure, term(change), **data) if isinstance(change, str) else by(
            procedure, term(claim), **data | change
        )


@pytest.mark.parametrize(
    ("text", "points"),
    [
        (BETWEEN, (1, 3)),
        (BETWEEN, (1, 1)),
        ("{x: a <= x <= b where a >= 1}", (1, 2)),
        ("{x: a <= x <= b where a in Z, b in R}", (1, 2)),
        ("{x: floor(a) <= x <= b}", (1, 2)),
        ("{x: x == a or x == b}", (1, 2)),
        ("{x: (a - 1)^2 + 1 <= x <= b}", (1, 2)),
    ],
)
def test_a_boundary_must_cross_each_point_independently(text, points):
    honest = boundary_citation(term(BETWEEN), term([1, 2]), [(x,) for x in terms(1, 2)], terms(1, 2))
    assert honest.step()
    with pytest.raises(Rejected):
        Citation("submersion", **honest.values | {"H": term(text), "x": list(points)}).step()


HIDDEN = "1/0 > 0 or (exists t: t > 0)"  # the rules prove it, though it has no value


@pytest.mark.parametrize(
    ("constraint", "formula", "row"), [(HIDDEN, "x >= a", ""), ("true", f"({HIDDEN}) and x >= a", "1")]
)
def test_a_form_with_no_value_hides_no_concept(constraint, formula, row):
    data = {"rows": [row], "form": restated(constraint, formula)}
    needed = needs("impossible_rows", term(f"vc({RAY}) <= {len(row) - 1}"), data)
    assert any(Sequent.of(need).body == form("0 != 0") for need in needed)


@pytest.mark.parametrize(
    "claim",
    [
        f"labelings({{x: x >= a where ({HIDDEN})}}, []) <= 0",
        f"vc({{x in 1..0: x >= a where ({HIDDEN})}}) <= -1",
    ],
)
def test_a_constraint_must_have_a_value_even_with_no_point(claim):
    procedure, given = ("only_rows", []) if claim.startswith("labelings") else ("impossible_rows", [""])
    assert form("forall a in R: 0 != 0") in needs(procedure, term(claim), {"rows": given})


def test_a_nested_point_is_the_one_at_which_the_class_must_have_a_value():
    query = Call("labelings", (term("{(x, y, z): 1/y > a}"), parse("[((1, 0), 2)]")))
    assert form("forall a in R: 0 != 0") in needs("only_rows", app("<=", query, 1), {"rows": ["0"]})


@pytest.mark.parametrize("seed", range(10))
def test_labels_in_bulk_are_those_of_python(seed):
    draw, text = (
        random.Random(seed),
        "(a*x + b*y >= c and not abs(x - a) < b) or x*y == c/2 or (x - a)**2 != y and y < b",
    )

    def numbers(names):
        return {name: Fraction(draw.randint(-3, 3), draw.choice((1, 1, 2, 10**12))) for name in names}

    def exact(values):
        return {name: value(term_of(number)) for name, number in values.items()}

    points = [numbers("xy") for _ in range(12)]
    labels = labeler(form(text), list(map(exact, points)))
    for concept in (numbers("abc") for _ in range(30)):
        assert labels(exact(concept)) == "".join("01"[eval(text, concept | point)] for point in points)


@pytest.mark.parametrize("seed", range(10))
def test_an_arrangement_has_the_signs_of_a_fine_grid(seed):
    draw = random.Random(seed)
    planes = [tuple(draw.randint(-1, 1) for _ in range(3)) for _ in range(6)]
    grid = itertools.product(range(-8, 9), repeat=3)
    sums = ([sum(map(int.__mul__, plane, place)) for plane in planes] for place in grid)
    expected = {sum(1 << i + 6 * (s < 0) for i, s in enumerate(each) if s) for each in sums}
    assert Arrangement(planes, (1 << 12) - 1).patterns().keys() == expected
    assert {above | below << 6 for above, below in sign_patterns(planes, (63, 63))} == expected


@pytest.mark.parametrize("seed", range(25))
def test_the_cells_give_just_the_labelings_of_a_fine_grid(seed):
    draw = random.Random(seed)
    atoms = ["x > a", "y <= a", "y == b", "x != b", "c > 0", "c*x + 1 >= y", "a + b < x", "not (b < y)"]
    text = "({} and {}) or ({} and {})".format(*draw.sample(atoms, 4))
    constraint = draw.choice(["a == a", "a < b", "c != 0", "a > 0 or c == 1"])
    points = [(draw.randint(-1, 1), draw.randint(-1, 1)) for _ in range(4)]
    thirds = [Fraction(n, 3) for n in range(-10, 11)]
    concepts = (
        {"a": a, "b": b, "c": c} for a in thirds for b in thirds for c in thirds[1:-1] if c % 1 <= 0.5
    )
    is_allowed, is_inside = (compile(each, "", "eval") for each in (constraint, text))
    found = {
        "".join("01"[eval(is_inside, {"x": x, "y": y}, concept)] for x, y in points)
        for concept in concepts
        if eval(is_allowed, concept)
    }
    query = f"labelings({{(x, y): {text} where (a, b, c) in R, {constraint}}}, {points})"
    data = {"cases": [restated(constraint, text)], "excluded": []}
    by("only_rows", term(f"{query} <= {len(found)}"), rows=sorted(found), **data)
    with pytest.raises(Rejected):
        by(
            "only_rows",
            term(f"{query} <= {len(found)}"),
            rows=draw.sample(sorted(found), len(found) - 1),
            **data,
        )


GRID = {"N": terms(0, 1, 2, 3, 4, 10), "Z": terms(-1, 0, 1, 2), "R": terms(0, "1/2", 1, "5/4", "3/2", 2)}


def holds_up(name, values):
    """Whether each hypothesis of the citation holds on a small grid."""
    citation = Citation(name, **{key: term(v) if isinstance(v, str) else v for key, v in values.items()})
    for sequent in map(Sequent.of, citation.instance.hypotheses):
        for place in itertools.product(
            *(GRID.get(str(domain), GRID["R"][2:3]) for _, domain in sequent.variables)
        ):
            there = dict(zip(sequent.names, map(value, place), strict=True))
            if all(holds(part, there) for part in sequent.conditions) and not holds(sequent.body, there):
                return False
    return True


SAME = function("j", form("j"))
PERIODIC = {"H": "{x: (a*x) % 2 < 1}", "n": 1, "low": 1, "T": 2, "a": "5/4", "b": "3/2", "c": 0, "d": "1/2"}
INTEGERS = PERIODIC | {"x": function("j", form("1/j")), "f": function("j", form("1/j")), "h": SAME}
REMAINDERS = {"H": "{x in Z: x % m == 0 where m in N, m > 0}", "n": 2, "points_divide": False}
CITATIONS = [
    (
        ("periodic", PERIODIC | {"high": 2, "x": SAME, "f": SAME, "h": SAME}),
        {"high": 1},
        {"T": 0},
        {"b": "5/4"},
        {"d": 0},
        {"f": 1, "x": 1},
        {"H": "{x: (a*x) % 2 < 1 where a in Z}"},
        {"H": "{x in 1..9: (a*x) % 2 < 1}"},
        {"H": "{x: (a*x) % 2 < 3}"},
        {"H": "{x: (a*x) % 2 < 0}"},
    ),
    (
        ("periodic_on_integers", INTEGERS),
        {"n": 0},
        {"x": SAME, "f": SAME},
        {"H": "{x: (a*x) % 2 < 1 where a < 5}"},
        {"H": "{x: (a*x) % 2 < 3}"},
    ),
    (
        ("chinese_remainders", REMAINDERS | {"x": SAME, "h": SAME, "r": 1, "s": 0}),
        {"n": 0},
        {"r": 0},
        {"s": 1},
        {"r": "1/2"},
        {"H": "{x in Z: x % m == 0 where m in 1..9}"},
    ),
    (
        ("periods", {"s": "7/2", "t": "1/2", "m": 1, "k": 3}),
        {"k": 2},
        {"m": 2, "k": "3/2"},
        {"m": 0, "s": "1/2"},
    ),
    (
        ("sine_levels", {"y": 1, "c": "1/2", "u": "1/3", "s": "1/6"}),
        {"y": 0},
        {"c": 0},
        {"s": "5/6", "u": "-1/3"},
    ),
]


@pytest.mark.parametrize(
    ("cited", "change"), [(cited, each) for cited, *changes in CITATIONS for each in changes]
)
def test_a_citation_with_a_false_hypothesis_is_refuted(cited, change):
    name, values = cited
    assert holds_up(name, values)
    assert not holds_up(name, values | change)
