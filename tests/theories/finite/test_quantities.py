import itertools
import math

import finite_oracles as oracle
import pytest
from finite_oracles import ask, table, tables, value
from hypothesis import given, settings, strategies as st
from scale import cases

from workbench import InputError
from workbench.checker.terms import substitute, term_of
from workbench.reading.conventions import closure, read
from workbench.reading.parser import parse


@settings(max_examples=cases(40))
@given(tables(), st.integers(0, 5))
def test_each_quantity_meets_its_definition(rows, count):
    H = table(rows)
    assert value(f"size({H})") == len(set(rows))
    assert value(f"vc({H})") == oracle.vc(rows)
    assert value(f"ldim({H})") == oracle.ldim(rows)
    assert value(f"shattered_sets({H})") == len(oracle.shattered(rows))
    assert value(f"growth({H}, {count})") == oracle.growth(rows, count)
    assert value(f"tree({H}, {count})") == (count <= oracle.ldim(rows))
    assert value(f"ladder({H}, {count})") == oracle.ladder(rows, count)


@settings(max_examples=cases(25))
@given(tables(), st.sampled_from(["consistent", "halving", "soa"]), st.integers(0, 4))
def test_mistakes_are_the_worst_case(rows, learner, rounds):
    assert value(f'mistakes({table(rows)}, "{learner}")') == oracle.mistakes(rows, learner)
    assert value(f'mistakes({table(rows)}, "{learner}", rounds={rounds})') == oracle.mistakes(
        rows, learner, rounds
    )


@settings(max_examples=cases(25))
@given(tables(), st.data())
def test_listed_points(rows, data):
    chosen = data.draw(st.lists(st.sampled_from(oracle.points(rows)), min_size=3, max_size=3))
    H, found = table(rows), oracle.traces(rows, chosen)
    assert value(f"labelings({H}, {chosen})") == len(found)
    assert value(f"shatters({H}, {chosen[:2]})") == (len(oracle.traces(rows, chosen[:2])) == 4)
    assert value(f"shatters_tree({H}, {chosen})") == (len({(t[0], t[1 + t[0]]) for t in found}) == 4)
    assert value(f"shattered_sets(restrict({H}, {chosen}))") == len(
        oracle.shattered(oracle.traces(rows, set(chosen)))
    )


@settings(max_examples=cases(20))
@given(tables(4, 6), tables(4, 6))
def test_builders(left, right):
    G, H = table(left), table(right)
    width = max(len(left[0]), len(right[0]))
    g, h = ([row + (0,) * (width - len(row)) for row in rows] for rows in (left, right))
    built = {
        f"dual({G})": oracle.dual(left),
        f"complement({G})": {tuple(1 - label for label in row) for row in left},
        f"union({G}, {H})": {*g, *h},
        f"meet({G}, {H})": {tuple(map(min, a, b)) for a in g for b in h},
        f"join({G}, {H})": {tuple(map(max, a, b)) for a in g for b in h},
    }
    for text, rows in built.items():
        assert value(f"size({text})") == len(rows)
        assert value(f"shattered_sets({text})") == len(oracle.shattered(rows))
        assert value(f"ladder({text}, 2)") == oracle.ladder(rows, 2)


@settings(max_examples=cases(10))
@given(tables())
def test_the_closed_form_of_growth(rows):
    closed = ask(f"growth({table(rows)}, n)").value_term
    for n in (*range(1, 8), 1000):
        assert value(str(substitute(closed, {"n": term_of(n)}))) == oracle.growth(rows, n)


@pytest.mark.parametrize(
    ("formula", "test"),
    [
        ("x % a == b % a", lambda x, a, b: x % a == b % a),
        ("b != 0 and x/b >= a", lambda x, a, b: b != 0 and x / b >= a),
        ("(x - a)^2 + b^2 <= 5 or x == 3*b", lambda x, a, b: (x - a) ** 2 + b * b <= 5 or x == 3 * b),
        ("floor(a*10^30/(x + 4)) % 3 == b", lambda x, a, b: a * 10**30 // (x + 4) % 3 == b),
        ("(x*10^9 + b)*(a*10^10) > 3*10^19", lambda x, a, b: (x * 10**9 + b) * a * 10**10 > 3 * 10**19),
        ("b != 0 and max(x, a) % b == min(x, b)", lambda x, a, b: b != 0 and max(x, a) % b == min(x, b)),
        ("sqrt(a)*x >= b", lambda x, a, b: math.sqrt(a) * x >= b),
        ("exists k in 0..2: x == a*k + b", lambda x, a, b: any(x == a * k + b for k in range(3))),
        ("(x if a > 2 else -x) in {b, 2}", lambda x, a, b: (x if a > 2 else -x) in (b, 2)),
    ],
)
def test_formulas_on_finite_domains(formula, test):
    rows = {tuple(int(test(x, a, b)) for x in range(-3, 5)) for a in range(1, 5) for b in range(-2, a + 1)}
    H = f"{{x in -3..4: {formula} where a in 1..4, b in -2..a}}"
    assert (value(f"size({H})"), value(f"ldim({H})")) == (len(rows), oracle.ldim(rows))


@pytest.mark.parametrize(
    ("formula", "test"),
    [
        ("x^2 + a*x + b == 0", lambda x, a, b: (x * x + a * x + b) % 5 == 0),
        ("x != a and 1/(x - a) == b/2", lambda x, a, b: x != a and (b * (x - a) - 2) % 5 == 0),
        ("exists y in GF(5): a*x + b == y^2", lambda x, a, b: (a * x + b) % 5 in (0, 1, 4)),
        ("a*x - b in {-1, 7}", lambda x, a, b: (a * x - b) % 5 in (4, 2)),
    ],
)
def test_formulas_in_a_finite_field(formula, test):
    rows = {tuple(int(test(x, a, b)) for x in range(5)) for a, b in itertools.product(range(5), repeat=2)}
    H = f"{{x in GF(5): {formula}}}"
    assert (value(f"size({H})"), value(f"ldim({H})")) == (len(rows), oracle.ldim(rows))
    assert read(reading := read(parse(f"size({H})"))) == reading == read(parse(str(reading)))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("size({x in 1..4: x >= a})", 5),
        ("ldim(restrict({x: a <= x <= b}, 1..4))", 3),
        ("size(dual(restrict({x: x >= a}, [1, 2, 3])))", 3),
        ("size({x: x >= a where a in 1..5})", 5),
        ('mistakes({x: x >= a where a in 1..8}, "consistent")', 7),
        ("size([{sqrt(2)*sqrt(2)}, {2}, {sqrt(8)}, {2*sqrt(2)}])", 2),
        ("shatters([{}, {a}, {b}, {a, b}], [a, b])", True),
        ("shatters([{}, {1}], [7])", False),
        ("ladder([{}, {1}], 2)", False),
        ("ladder(restrict([{}, {1}], [1, 7]), 2)", True),
        ('shatters(dual(table("01", "01", "11")), [1])', True),
        ("growth([], 3)", 0),
        ("growth({x in 1..40: a <= x <= b where (a, b) in 1..40}, 20)", 211),
        ("growth([{1}, {2}], 10^9)", 2),
        ('mistakes([], "halving")', 0),
        ('mistakes({x in 1..40: x == a where a in 1..40}, "halving")', 1),
        ("shatters({(x, y) in GF(5): y == m*x + c}, [(0, -1), (6, 1)])", True),
        ("forall x in GF(7): x^7 == x", True),
        ("forall x in GF(7): x^3 == x", False),
        ("size([{x^2} for x in GF(7)])", 4),
        ("exists a in GF(7): exists b in {a + 1}: b == 0", True),
        ("forall a in GF(7): a + 1 in {a + 8, 3}", True),
        ("shattered_sets(dual({x: x >= a^2 where a in -1..1}))", 3),
        ("size(restrict({x in C: x == a}, [root(t^2 + 1, 0), root(t^2 + 1, 1)]))", 3),
        ('mistakes(table("00", "01", "11"), "consistent", rounds=oo)', 2),
    ],
)
def test_conventions(question, expected):
    assert value(question) == expected


def test_a_growth_bound_by_the_dimension_cites_its_theorem():
    intervals = [tuple(int(low <= x < high) for x in range(6)) for low in range(6) for high in range(7)]
    result = ask(f"growth({table(intervals)}, 4)")
    assert result.value == 11 and "theorem:sauer_shelah" in result.rests_on


@pytest.mark.parametrize(
    "statement",
    [
        "(exists eps: delta(max(0, 1 - t)) > 0) and eps > 0",
        "(forall n in N: factorial(n) >= 1) and n >= 0",
        "n >= 0 and sum(binomial(3, n) for n in 0..3) == 8",
    ],
)
def test_an_inner_variable_gives_no_range_to_a_free_one(statement):
    closed = closure(read(parse(statement)))
    assert [str(domain) for _, domain in closed.variables] == ["R"] and not closed.conditions


def test_a_division_by_zero_in_a_field_is_undefined():
    assert ask("size({x in GF(5): a/x == 1})").status == "undefined"


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ('vc(table("01", "011"))', "has 3 label"),
        ('vc(table("012"))', "more than 0s and 1s"),
        ('shatters(table("01"), [2])', "not a point"),
        ("shatters({x in 1..3: x < a where a in 1..3}, [4])", "not a point"),
        ('shatters_tree(table("01"), [0, 1])', "not 2"),
        ('tree(table("01"), 1 - 2)', "whole number"),
        ("vc({x in GF(4): a*x == 1})", "needs a prime"),
        ("vc({x in GF(5): x < a})", "needs an order"),
        ("vc({x in GF(5): x^a == 1})", "no meaning"),
        ("vc({x in GF(5): x == a where a in GF(3)})", "mixes"),
        ("forall a in GF(7): forall b in {a}: b < 7", "needs an order"),
        ("forall z in C: forall w in {z}: abs(w) >= 0", "lies in C"),
        ("size([{true}, {1}])", "cannot be a point"),
        ('vc(table("012")) <= ldim(table("012"))', "more than 0s and 1s"),
        ('mistakes(table("01", "1"), "soa", rounds=0)', "has 1 label"),
    ],
)
def test_bad_input_names_its_cause(question, cause):
    with pytest.raises(InputError, match=cause):
        ask(question)
