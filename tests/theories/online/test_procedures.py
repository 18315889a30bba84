"""Each hypothesis of each rule about trees, ladders and C, violated in turn."""

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.registry import needs
from workbench.reading.conventions import read
from workbench.reading.parser import parse

RAY, POINT = "{x: x >= a}", "{x: x == a}"


def term(text):
    return read(parse(text))


def terms(*texts):
    return [term(str(text)) for text in texts]


def curves(point, *parameters, **data):
    return {"point": terms(point), "parameters": terms(*parameters), **data}


def table(points, concepts):
    return {"points": [terms(point) for point in points], "concepts": [terms(c) for c in concepts]}


def powers(point, parameter, ratio):
    return curves(point, parameter, ratio=term(str(ratio)), inverse=False)


def leaf(*multiples, factors=()):
    return None, [(at, term(str(number)), [exponent]) for at, number, exponent in multiples], list(factors)


def cases(*nodes):
    return {"refutation": [(node, [], []) if isinstance(node, int) else node for node in nodes]}


def by_width(width):
    return {"label": True, "width": width}


WINDOW = "{x in Z: a <= x <= a + 3 where a in Z}"
STEPS = "{x in 1..7: x < a}"
NOT_BOTH, NONZERO = "forall z in C: z != 1 or z != 0", "forall z in C: z != 0"
DIFFERENCE = leaf((0, -1, 0), (1, 1, 0))
ACCEPTED = [
    ("every_row", f"tree({RAY}, 1)", table([1], [2, 0])),
    ("every_row", f"ladder({POINT}, 2)", table([1, 2], [0, 1])),
    ("crossed_boundary", f"ldim({RAY}) >= oo", curves("-s", "1/2 - 2*u")),
    ("ladder_of_powers", "ldim({x: sin(a*x) == 0}) >= oo", powers("s", "pi/u", 3)),
    ("equations_in_spans", f"ldim({POINT}) <= 1", {"nonzero": [True]}),
    ("ladder_in_span", f"not ladder({POINT}, 3)", {}),
    ("periodic_class", "ldim({x in Z: (x - a) % 5 == 0 where a in Z}) == 1", {"period": 5}),
    ("few_concepts_at_a_point", f"ldim({WINDOW}) <= 3", by_width(3)),
    ("nullstellensatz", NOT_BOTH, cases(0, 1, DIFFERENCE, leaf(), leaf())),
    ("long_chain", f"ldim({STEPS}) >= 3", curves("s + 1", "u + 1", length=7)),
    ("long_chain", f"size({STEPS}) >= 8", curves("s + 1", "u + 1", length=7)),
    ("size_by_counting", f"size({STEPS}) <= 128", {}),
    ("size_by_counting", "size({x: x < a*b where a in 1..3, b in {1, 2, 4/2}}) <= 6", {}),
    ("endless_exceptions", f"size({POINT}) >= oo", curves("s", "u", label=False)),
]  # fmt: skip
REFUSED = [
    ("every_row", f"tree({RAY}, 1)", table([1], [0, 2])),
    ("every_row", f"tree({RAY}, 2)", table([1], [2, 0])),
    ("every_row", f"tree({RAY}, 0 - 1)", table([], [0])),
    ("every_row", f"not tree({RAY}, 1)", table([1], [2, 0])),
    ("every_row", "tree({x in Z: x >= a}, 1)", table(["1/2"], [2, 0])),
    ("every_row", "tree({x: x >= a where a > 0}, 1)", table([1], [2, 0])),
    ("every_row", f"tree({POINT}, 1)", table(["root(t^2 + 1, 0)"], [0, "root(t^2 + 1, 0)"])),
    ("every_row", "ladder(dual({x: x == a where a == 0}), 2)", table([0, 5], [1, 0])),
    ("every_row", f"shatters_tree({RAY}, [5])", table([1], [2, 0])),
    ("missing_rows", f"not tree({RAY}, 1)", {"rows": ["01"]}),
    ("missing_rows", f"not ladder({RAY}, 2)", {"rows": ["01"]}),
    ("missing_rows", f"not ladder({RAY}, 2)", {"rows": ["11"]}),
    ("missing_rows", f"ldim({RAY}) <= -2", {"rows": [""]}),
    ("missing_rows", f"tree({RAY}, 1)", {"rows": ["0"]}),
    ("labelings_by_prefixes", f"labelings({POINT}, [1]) == 2", {"witnesses": [terms(1), terms(1)]}),
    ("equations_in_spans", f"ldim({POINT}) <= 1", {"nonzero": [False]}),
    ("equations_in_spans", f"ldim({POINT}) <= 1", {"nonzero": []}),
    ("equations_in_spans", f"ldim({RAY}) <= 9", {"nonzero": [False]}),
    ("equations_in_spans", "ldim({x: abs(x - a) == x - a}) <= 9", {"nonzero": [False]}),
    ("equations_in_spans", "ldim({x: sin(a*x) == 0}) <= 9", {"nonzero": [False]}),
    ("equations_in_spans", "ldim({x: x == a or x == b}) <= 1", {"nonzero": [True]}),
    ("equations_in_spans", "ldim({x: x == a or b > 0}) <= 1", {"nonzero": [True]}),
    ("equations_in_spans", "ldim({x: a*x == b where a + pi*b == 0}) <= 0", {"nonzero": [False]}),
    ("equations_in_spans", "ldim({x: x == a where a == 0 or a > 1}) <= 0", {"nonzero": [True]}),
    ("ladder_in_span", f"not ladder({POINT}, 2)", {}),
    ("ladder_in_span", f"not ladder({RAY}, 9)", {}),
    ("respelled_class", f"ldim({RAY}) <= 1", {"other": term("{x: x >= a where a == 0}")}),
    ("respelled_class", f"ldim({RAY}) <= 1", {"other": term("{x in Z: x >= a}")}),
    ("periodic_class", "ldim({x in Z: (x - a) % 5 == 0 where a in Z}) == 1", {"period": 4}),
    ("periodic_class", "ldim({x in Z: (x - a) % 5 == 0}) == 1", {"period": 5}),
    ("periodic_class", "ldim({x in Z: (x/2 - a) % 5 == 0 where a in Z}) == 1", {"period": 5}),
    ("periodic_class", "ldim({x in Z: abs(x - a) % 5 == 1 where a in Z}) == 1", {"period": 5}),
    ("periodic_class", "ldim({x in Z: x % 5 == a where a in Z}) == 1", {"period": 5}),
    ("periodic_class", "ldim({x in Z: (x - a) % 5 == 0 where a in Z, a > 3}) == 1", {"period": 5}),
    ("periodic_class", "ldim({x in Z: (x^k - a) % 5 == 0 where a in Z, k in -1..1}) == 1", {"period": 5}),
    ("few_concepts_at_a_point", f"ldim({WINDOW}) <= 2", by_width(3)),
    ("few_concepts_at_a_point", "ldim({x: a <= x <= a + 3}) <= 3", by_width(3)),
    ("narrowed_class", "ldim({x in N: x < a}) == 1", {"ends": {"x": [-1, 1]}}),
    ("narrowed_class", "ldim({x: x < a}) == 1", {"ends": {"x": [0, 1]}}),
    ("narrowed_class", "ldim({x in Z: x < a}) == 1", {"ends": {"x": [1, 0]}}),
    ("ladder_along_curves", f"ldim({RAY}) >= oo", curves("u - s", 0, real=False)),
    ("ladder_along_curves", f"ldim({RAY}) >= oo", curves("n - s", "n - u", real=True)),
    ("ladder_along_curves", f"vc({RAY}) >= oo", curves("-s", "-u", real=False)),
    ("crossed_boundary", f"ldim({RAY}) >= oo", curves("s", "1/2 - 2*u")),
    ("crossed_boundary", f"ldim({RAY}) >= oo", curves("-s", "-5 - u")),
    ("crossed_boundary", f"ldim({POINT}) >= oo", curves("-s", "1/2 - 2*u")),
    ("crossed_boundary", "ldim({x in Z: x >= a}) >= oo", curves("-s", "1/2 - 2*u")),
    ("crossed_boundary", "ldim({x: x >= a where a > 0}) >= oo", curves("-s", "1/2 - 2*u")),
    ("crossed_boundary", "ldim({x: x >= a and x <= a}) >= oo", curves("-s", "1/2 - 2*u")),
    ("crossed_boundary", "ldim({x: (x - a)^2 > 0}) >= oo", curves("-s", "1/2 - 2*u")),
    ("crossed_boundary", "ldim({x: sign(x) >= sign(a)}) >= oo", curves("1/2 - s", "1 - 2*u")),
    ("crossed_boundary", "ldim({x: a >= 0*x}) >= oo", curves("s", "2*u - 1")),
    ("ladder_of_powers", "ldim({x: sin(a*x) == 0}) >= oo", powers("s", "pi/u", 1)),
    ("ladder_of_powers", "ldim({x: cos(a*x) == 0}) >= oo", powers("s", "pi/(2*u)", 2)),
    ("ladder_of_powers", "ldim({x: sin(a*x) == 0}) >= oo", powers("s", "pi*u", 2)),
    ("ladder_of_powers", "ldim({x: a*x == 1}) >= oo", powers("s", "1/u", 2)),
    ("endless_exceptions", f'mistakes({POINT}, "soa") >= oo', curves("s", "u", label=False)),
    ("endless_exceptions", f'mistakes({POINT}, "consistent", rounds=3) >= 4', curves("s", "u", label=False)),
    ("nullstellensatz", NONZERO, cases()),
    ("nullstellensatz", NONZERO, cases(leaf())),
    ("nullstellensatz", NONZERO, cases(leaf((0, 1, 0), factors=[0]))),
    ("nullstellensatz", NONZERO, cases(0, leaf((0, 1, 0), factors=[0]), leaf())),
    ("nullstellensatz", NONZERO, cases(0, leaf((0, 1, -1)), leaf())),
    ("nullstellensatz", NOT_BOTH, cases(0, 1, DIFFERENCE)),
    ("nullstellensatz", NOT_BOTH, cases(0, 1, leaf((0, 1, 0), (1, 1, 0)), leaf(), leaf())),
    ("nullstellensatz", "forall z in C: z/z == 1", cases(leaf())),
    ("nullstellensatz", "exists x in R: x^2 == -1", cases(leaf())),
    ("nullstellensatz", "exists z in C: z^2 == -1 and z in R", cases(leaf())),
    ("nullstellensatz", "forall z in C: z + oo in C", cases(leaf())),
    ("nullstellensatz", "forall z in {root(t^2 + 1, 0)}: sqrt(z^2) == sqrt(z^2)", cases(leaf())),
    ("nullstellensatz", "forall x: log(1 + (x*root(t^2 + 1, 0))^2)*0 == 0", cases(leaf())),
    ("long_chain", f"ldim({STEPS}) >= 3", curves("s + 1", "u + 1", length=6)),
    ("long_chain", f"size({STEPS}) >= 9", curves("s + 1", "u + 1", length=7)),
    ("long_chain", f"size({STEPS}) >= 1", curves("s + 1", "u + 1", length=0)),
    ("long_chain", f"vc({STEPS}) >= 3", curves("s + 1", "u + 1", length=7)),
    ("long_chain", f"size({STEPS}) >= 8", curves("s + 1", "n + u", length=7)),
    ("size_by_counting", f"size({STEPS}) <= 127", {}),
    ("size_by_counting", f"size({STEPS}) <= -1", {}),
    ("size_by_counting", "size({x: x < b where a in 1..3, b in 0..a}) <= 3", {}),
    ("size_by_counting", f"size({STEPS}) >= 1", {}),
    ("size_by_growth", f"size({RAY}) <= 3", {}),
    ("size_by_growth", "size(dual({x: x < a where a in 1..3, a != 2})) <= 3", {}),
    ("size_by_points", f"size({STEPS}) == 2", {"points": term("[0]")}),
    ("endless_exceptions", f"vc({POINT}) >= oo", curves("s", "u", label=False)),
    ("periodic_class", "shattered_sets({x in Z: (x - a) % 5 == 0 where a in Z}) == 6", {"period": 5}),
    ("solver", "forall z in C: z^2 != -1", {}),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "claim", "data"), ACCEPTED)
def test_sound_steps_are_accepted(rule, claim, data):
    assert isinstance(needs(rule, term(claim), data), list)


@pytest.mark.parametrize(("rule", "claim", "data"), REFUSED)
def test_unsound_steps_are_refused(rule, claim, data):
    with pytest.raises(Rejected):
        needs(rule, term(claim), data)


@pytest.mark.parametrize(
    ("rule", "claim", "data", "premise"),
    [
        ("ladder_along_curves", "ldim({x in N: x >= a}) >= oo", curves("-s", "-u", real=False), "-s in N"),
        ("ladder_along_curves", "ldim({x in Z: x >= a}) >= oo", curves("-s", "-u", real=True), "-s in Z"),
        ("ladder_along_curves", "ldim({x: x < a where a < 9}) >= oo", curves("s", "u", real=False), "u < 9"),
        ("equations_in_spans", "ldim({x: a*x == b}) <= 1", {"nonzero": [True]}, "a != 0 or b != 0"),
        ("ladder_in_span", "not ladder({x: a*x != b}, 3)", {}, "a != 0 or b != 0"),
        ("long_chain", f"size({STEPS}) >= 9", curves("s + 1", "u + 1", length=8), "s + 1 in 1..7"),
        ("size_by_growth", f"size({STEPS}) <= 7", {}, "7) <= 7"),
    ],
)
def test_a_hypothesis_that_is_not_plain_becomes_a_premise(rule, claim, data, premise):
    assert any(str(need).endswith(premise) for need in needs(rule, term(claim), data))
