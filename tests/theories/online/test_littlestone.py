import itertools
from fractions import Fraction

import networkx as nx
import pytest

from workbench import InputError


def said(result):
    return {"proved": "true", "refuted": "false"}.get(result.status) or str(result.value_term)


@pytest.mark.parametrize(
    "family",
    [
        "{t: 3*t + 1 < k}",
        "{x: max(0, x - a) == 0}",
        "{x: exp(a*x) + x > 2}",
        "{x: abs(x - a) < 1/1000}",
        "{x: x >= a where 100 < a < 101}",
        "{(x, y): w1*x + w2*y >= 0 where w1^2 + w2^2 == 1}",
        "{(x, y): a < x < b and c < y < d}",
        "{x in N: x <= a^2 where a in N}",
        "{x in Z: x % 2 == 1 and x < a where a in Z}",
        "{x in Z: x % m == 0 where m in Z, m >= 1}",
        "{x: sin(a*x) == 0}",
        "{(x, y): abs(x - a) + abs(y - b) == 1}",
        "{x: exists t: x - a == t^2}",
        "{x: exists t in {1, 2}: sin(a*x*t) > 1/2}",
        "{x: ceil(x)*abs(exp(a*x) - 1) > 3}",
        "dual(intervals(2))",
    ],
)
def test_an_infinite_dimension_shows_a_ladder_and_a_tree(ask, family):
    result = ask(f"ldim({family})")
    assert said(result) == "oo"
    assert len(result.shows["ladder"]["points"]) >= 4
    assert nx.dag_longest_path_length(result.tree) >= 3


@pytest.mark.parametrize(
    ("family", "dimension"),
    [
        ("{x: x >= a where a > 1, a < 0}", -1),
        ("{x: (x - a)^2 >= 0}", 0),
        ("{x: (x - a)^(2*2) <= 0}", 1),
        ("{x: x < a or x > a}", 1),
        ("{(x, y): x == a and y == b}", 1),
        ("{(x, y): x == a or y == b}", 3),
        ("{x: abs(x - a) == 1}", 2),
        ("{x: a*x^2 + b*x + c == 0}", 3),
        ("{x: a*x^2 + b*x + c == 0 where a != 0}", 2),
        ("{x: a*x^2 + b*x + c == 0 where a + b + c == 1}", 2),
        ("{(x, y): (x - a)^2 + (y - b)^2 == 0}", 1),
        ("{(x, y) in C: (x - a)^2 + (y - b)^2 == 0}", 3),
        ("{x in Z: a <= x <= a + 7 where a in Z}", 4),
        ("{x in Z: (x - a) % 12 < 4 where a in Z}", 3),
        ("{x in Z: x < a where a in Z, -40 <= a <= -9}", 5),
        ("{x in N: x >= a where 0 < a < 7}", 2),
        ("{(x, y): y == a*sin(x) + b*cos(x)}", 2),
        ("dual({(x, y): y == m*x + c})", 2),
        ("{(x, y) in GF(101): y == m*x + c}", 2),
        ("{x: x > 1 and sqrt(x - 1) == a*log(x)}", 1),
        ("dual({x in Z: x < a where a in Z, 0 < a < 9})", 3),
    ],
)
def test_a_finite_dimension_shows_a_tree_of_that_depth(ask, family, dimension):
    result = ask(f"ldim({family})")
    assert said(result) == str(dimension)
    assert dimension < 0 or nx.dag_longest_path_length(result.tree) == dimension


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("tree({x: x >= a}, 1000)", "true"),
        ("tree({x: x == a}, d)", "d <= 1"),
        ("ladder({x: x >= a}, 10^6)", "true"),
        ("ladder({x: x != a}, 2)", "false"),
        ("ladder({x: (x - a)^2 <= 0}, 50)", "false"),
        ("ladder({x: x >= a where a > 1, a < 0}, 0)", "true"),
        ("ladder(dual({x: x == a where a == 0}), 2)", "false"),
        ("ladder(dual({x in Z: (x - a) % 6 < 3 where a in Z, a % 2 == 0}), 3)", "false"),
        ('mistakes({x: x == a}, "soa", rounds=oo)', "1"),
        ("shatters_tree({x in C: x == a}, [0, 1, 2])", "false"),
        ('mistakes({x: x >= a}, "soa")', "oo"),
        ('mistakes({x: x >= a}, "consistent", rounds=7)', "7"),
        ('mistakes({x: x == a}, "consistent")', "oo"),
        ('mistakes({x: x == a or x == b}, "soa", rounds=1)', "1"),
        ('mistakes({x: x == a or x == b}, "soa", rounds=T)', "min(T, 2)"),
        ('mistakes({x: x == a where a != a}, "soa")', "0"),
        ("stable([{}, {1}, {1, 2}])", "true"),
    ],
)
def test_what_follows_from_the_dimension(ask, question, expected):
    assert said(ask(question)) == expected


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("shatters_tree({x: x >= a}, [1, 2])", "nodes, not 2"),
        ("shatters_tree({x in N: x >= a}, [-1])", "not a point"),
        ("tree({x: x >= a}, 1 - 2)", "whole number"),
        ('mistakes({x: x >= a}, "soa", rounds=sqrt(2))', "whole number"),
    ],
)
def test_bad_input_names_its_cause(ask, question, cause):
    with pytest.raises(InputError, match=cause):
        ask(question)


def test_each_leaf_of_a_deep_tree_of_discs_agrees_with_its_path(ask):
    tree = ask("tree({(x, y): (x - a)^2 + (y - b)^2 <= r^2}, 6)").tree
    for path in map("".join, itertools.product("01", repeat=6)):
        a, b, r = (Fraction(str(tree.nodes[path]["witness"][name])) for name in "abr")
        for level, label in enumerate(path):
            x, y = (Fraction(str(part)) for part in tree.nodes[path[:level]]["point"])
            assert ((x - a) ** 2 + (y - b) ** 2 <= r**2) == (label == "1")
