"""Each theorem about growth is cited where it applies, and refused where one hypothesis fails."""

import contextlib
import itertools
import random
from fractions import Fraction

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.terms import Call, app
from workbench.prover.citing import Citation, function
from workbench.prover.proving import by
from workbench.reading.conventions import read
from workbench.reading.parser import form, parse
from workbench.theories.growth.analytic import by_analytic_basis
from workbench.theories.growth.angles import by_angle
from workbench.theories.growth.ordered_points import in_a_row
from workbench.theories.growth.procedures.orders import orders_above
from workbench.theories.growth.spread_points import in_general_position
from workbench.theories.growth.thresholds import as_thresholds, by_orders_of_points


def term(text):
    return read(parse(text))


def of(names, *texts):
    return function(names.split(), [*map(form, texts)])


RAY, BOX = term("{x: x >= a}"), term("{(x, y): a <= x <= b and c <= y <= d}")
WINDOW = {
    **{
        "H": term("{x: a <= x <= a + 1}"),
        "m": 2,
        "changes": 2,
        "returns": True,
        "t": function("a", form("a")),
    },
    **{"c": of("x", "[-x, 1]", "[x - 1, -1]"), "used": [True, True]},
    "B": function(["x", "p", "q"], form("p == 0 and q == 0")),
}
LINE = {"H": term("{x: a*x >= 0 where a != 0}"), "k": 1, "f": of("x", "x"), "w": of("a", "a")}
CITATIONS = {
    "sauer_shelah": ({"H": RAY, "d": form("oo")}, [{"d": 0}, {"d": form("-oo")}, {"H": 3}]),
    "growth_of_shattered_set": ({"H": RAY, "d": -1}, [{"d": 2}, {"d": Fraction(-1, 2)}]),
    "cover": (
        {**LINE, "relation": ">=", "nonzero": True},
        [{"H": term("{x: a*x >= 0}")}, {"relation": "=="}, {"f": of("x", "x + 1")}, {"k": 0}],
    ),
    "cover_with_constant": (
        {**LINE, "b": 0, "full": False, "allowed": True, "strict": False},
        [{"b": 1}, {"full": True}, {"allowed": False}, {"strict": True}, {"b": function("a", form("x"))}],
    ),
    "one_parameter": (
        WINDOW,
        [
            {"changes": 1},
            {"H": term("{x: a <= x <= a + 2}")},
            {"H": RAY, "B": function(["x", "p", "q"], form("p == 0"))},
            {"used": [True, False]},
        ],
    ),
    "forbidden_labelings": (
        {"H": RAY, "n": 2, "rows": [[1, 0]], "spare": 0, "key": function("x", form("x")), "region": True},
        [
            {"rows": [[0, 1]]},
            {"rows": [[1, 0], [1, 0]], "spare": 1},
            {"key": 0},
            {"region": False},
        ],
    ),
    "few_kinds_of_points": (
        {"H": term("{x: a*x > 0}"), "X": [-1, 0, 1], "kind": of("x", "x < 0", "x == 0", "x > 0")},
        [
            {"H": term("{x: a*x > 1}")},
            {"H": term("{x in N: a*x > 0}")},
            {"X": [-1, 1], "kind": of("x", "x < 0", "x > 0")},
        ],
    ),
}


@pytest.mark.parametrize("name", CITATIONS)
def test_a_near_miss_is_refused(name):
    values, changes = CITATIONS[name]
    assert f"theorem:{name}" in Citation(name, **values).step().kinds
    for change in changes:
        with pytest.raises(Rejected):
            Citation(name, **values | change).step()


def rows_with(shape):
    return lambda subject, family: in_a_row(subject, family, [shape])


@pytest.mark.parametrize(
    ("search", "fitting", "others"),
    [
        (
            in_general_position,
            "{(x, y): u*x + v*y + b >= 0}",
            ["{(x, y): u*x + v*y + b >= 0 where u > 0}", "{(x, y) in Z: u*x + v*y + b >= 0}"],
        ),
        (in_general_position, "{x: u*x >= 0}", ["{x: u*x^2 >= 0 where u > 0}"]),
        (
            by_angle,
            "{x: sin(x + b) > 0}",
            ["{x: sin(x + b) > 0 where b in Z}"],
        ),
        (
            rows_with((2, 1)),
            "{x: x >= a}",
            ["{x: x >= a where a < 0}", "{x: x == a + 100}", "{x in 0..9: x >= a}"],
        ),
    ],
)
def test_points_that_attain_a_count_for_one_class_do_not_for_a_smaller_one(search, fitting, others):
    family = term(fitting)

    def succeeds(subject):
        recipes = list(itertools.islice(search(subject, family), 6))
        for recipe in (recipe for recipe in recipes if recipe.count == recipes[0].count):
            with contextlib.suppress(Rejected):
                return recipe.general.claim.body.children[0].args[0] == subject
        return False

    assert succeeds(family)
    assert not any(map(succeeds, map(term, others)))


@pytest.mark.parametrize(
    ("functions", "is_generic"),
    [
        (["x", "exp(x)", "1"], True),
        (["x", "1", "x + 1"], False),
        (["sin(x)^2", "cos(x)^2", "1"], False),
        (["max(x, 0)", "x", "1"], False),
        (["sqrt(x^2)", "x", "1"], False),
        (["x^2", "x", "1/(x - 7)"], False),
    ],
)
def test_only_independent_analytic_functions_are_generic(functions, is_generic):
    claim = Call("are_generic", (of("x", *functions), form("1"), form("3")))
    try:
        shown = bool(by_analytic_basis(claim))
    except Rejected:
        shown = False
    assert shown == is_generic


@pytest.mark.parametrize("seed", range(12))
def test_the_search_over_orders_agrees_with_trying_points_and_thresholds_on_a_grid(seed):
    draw = random.Random(seed)
    sides = [*draw.sample(["x {} a", "y {} b", "x {} c", "g {} 0"], 2), draw.choice(["x {} a", "y {} b"])]
    first, second, third = (side.format(draw.choice(["<", "<=", ">", ">="])) for side in sides)
    text = f"({first} {draw.choice(['and', 'or'])} {second}) {draw.choice(['and', 'or'])} {third}"
    holds, cuts = eval(f"lambda x, y, g, a, b, c: {text}"), [half / 2 for half in range(-1, 6)]
    most = max(
        len({tuple(holds(*p, *h) for p in points) for h in itertools.product((-1, 1), cuts, cuts, cuts)})
        for points in itertools.combinations(itertools.product(range(3), repeat=2), 3)
    )
    family = term(f"{{(x, y): {text}}}")
    assert max(orders_above(as_thresholds(family), 3, 0).values()) == most
    assert by_orders_of_points(family, 3, most)
    with pytest.raises(Rejected):
        by_orders_of_points(family, 3, most - 1)


@pytest.mark.parametrize("formula", ["x + a > 0", "a*x + b > 0", "0 + (a*x + b) > 0", "a*x > -b"])
def test_thresholds_must_be_the_formula_of_the_class_and_keep_point_and_concept_apart(formula):
    with pytest.raises(Rejected):
        by("orders_along_axes", app("<=", term("growth({x: a*x + b > 0}, 3)"), 4), form=form(formula))


def test_rectangles_shatter_four_points_and_not_five():
    assert orders_above(as_thresholds(BOX), 4, 15)
    assert not orders_above(as_thresholds(BOX), 5, 31)


@pytest.mark.parametrize("bound", range(24, 30))
def test_pruning_by_half_the_bound_loses_no_order(bound):
    every = orders_above(as_thresholds(BOX), 5, 0)
    assert len(every) == 120
    assert orders_above(as_thresholds(BOX), 5, bound) == {o: n for o, n in every.items() if n > bound}
