"""One question for each method, with its certificate replayed, and the near misses beside it."""

import itertools
import math
import subprocess
import sys

import pytest

import workbench as wb
from workbench.backends.smt import Propositions
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.classes import infinity
from workbench.theories.classes.order_types import OrderTypes
from workbench.theories.classes.realiser import every_labeling

HALF = "{(x, y): w1*x + w2*y + b >= 0}"


def rules_of(result):
    stack, rules = list(result.steps), set()
    while stack:
        step = stack.pop()
        rules.add(step.data["name"] if step.rule == "cite" else step.rule)
        stack += step.premises
    return rules


@pytest.mark.parametrize(
    ("question", "value", "rule"),
    [
        ("vc({(u, v, w): p*u + 1 < q*v - r*w + s})", "4", "radon"),
        ("vc(boxes(90))", "180", "shattering_schema"),
        ("vc({x: floor(3*a*x) % 2 == 1})", "oo", "binary_expansion"),
        ("vc({x: sin(a*x + b) < 0})", "oo", "binary_expansion"),
        (
            "labelings({x: a <= x <= b}, [i % 170 for i in 1..300])",
            str(1 + math.comb(171, 2)),
            "runs_of_listed_points",
        ),
        ("vc({(u, v): 2 - p*u < q*v})", "2", "dudley"),
        ("vc({(x, y): tanh(p*x + q*y + r) > 0.3})", "3", "radon"),
        ("vc({(x, y): exp(-((x - a)^2 + (y - b)^2)) >= t})", "3", "dudley_with_constant"),
        ("vc({(x, y): p*x + q*y + r >= 0 where p + q == 0})", "2", "dudley"),
        ("vc(union(halfspaces(2), balls(2)))", "3", "dudley_with_constant"),
        ("vc(intervals(15))", "30", "few_runs"),
        ("vc(complement(boxes(7)))", "14", "extreme_points"),
        ("vc(balls(9))", "10", "submersion"),
        ("vc({(x, y): abs(p*x + q*y + r) > 1})", "5", "convex_position"),
        ("vc({(x, y): y >= max(a*x + b, c*x + d)})", "4", "convex_position"),
        ("vc({(x, y): abs(x - a) + abs(y - b) <= r})", "3", "windows_of_one_width"),
        ("vc({(x, y): x < a or y > m*x + b})", "3", "thresholds_in_a_meet"),
        ("vc({x: exists u: u^2 == x - a})", "1", "realised_rows"),
        ("vc({x: exists u: u > 0 and x*u >= a*u and x <= a})", "1", "realised_rows"),
        ("vc({x: exists u: cos(pi/2)*u + x > a})", "1", "realised_rows"),
        (
            "labelings({x: exists u: (a > 0 and u > log(a) and x > 5) or (u < 0 and a*x < 0)}, [1, 2])",
            "2",
            "only_rows",
        ),
        ("vc({x: x >= a where a > 1, a < 0})", "-1", "forbidden_labelings"),
        ("vc({x: cos(3*a*x + b) >= 0.9 where 0 < a < 1/100})", "oo", "periodic"),
        ("vc({x: 0 <= x <= 1 and sin(a*x) < 0 where a in N})", "oo", "periodic_on_integers"),
        ("vc({x: x % a < a/3 where a > 0})", "oo", "periodic"),
        ("vc({x: exists k in Z: 3*k < a*x <= 3*k + 1})", "oo", "periodic"),
        ("vc({x: sin(a*x) == 0})", "oo", "chinese_remainders"),
        ("vc({x: 3*a*x in Z})", "oo", "chinese_remainders"),
        ("vc({x in N: (x % m) % 2 == 0 where m in N, m > 0})", "oo", "chinese_remainders"),
        ("vc(meet(intervals(2), intervals(2)))", "6", "too_little_growth"),
        ("growth({x: cos(2*x - p) <= 0}, 40)", "80", "growth_on_circle"),
        ("growth({x: x >= a where 5 <= a <= 6}, 40)", "41", "growth_of_runs"),
        ("vc({x: sin(a*x) > 2})", "0", "forbidden_labelings"),
        ("vc({x in N: x > 0 and m % x == 0 where m in N})", "oo", "chinese_remainders"),
        ("vc({x in Z: exists k in Z: x == k*m where m in Z})", "oo", "chinese_remainders"),
        ("labelings(halfspaces(2), [(i, i^2) for i in 1..20])", "382", "growth_of_points"),
        (
            "labelings(halfspaces(3), [(i, j, k) for i in 0..1 for j in 0..1 for k in 0..1])",
            "104",
            "only_rows",
        ),
        ("labelings(balls(2), [(cos(pi*i/2), sin(pi*i/2)) for i in 1..4])", "14", "only_rows"),
        ("labelings({x: a*exp(x) + b*x + c >= 0}, [1, 2, 3, 4])", "14", "growth_of_points"),
        ("labelings({x: x >= a where a in Z}, [1/3, 1/2, 3/2])", "3", "only_rows"),
        ("labelings({x: sin(a*x) > 0}, [1, 2, 3, 4])", "14", "only_rows"),
        ("labelings(intervals(3), [1, 2, 1])", "4", "only_rows"),
        ("labelings(union(intervals(2), complement(intervals(2))), 1..12)", "1124", "growth_of_points"),
        ("labelings({x: x > a or b > 0 where b < 5, c > 2}, [1, -1])", "3", "only_rows"),
        ("labelings(halfspaces(2), [])", "1", "only_rows"),
        ("growth({x in N: abs(x - c) < r}, n)", "(n^2 + n + 2)/2", "growth_of_runs"),
        ("growth({x: x <= a where 0 <= a <= 1}, m)", "m + 1", "growth_of_runs"),
        ("growth({(x, y): x <= a and y <= b}, n)", "(n^2 + n + 2)/2", "growth_of_runs"),
        ("growth({x: a <= x <= a + 1}, n)", "2*n", "one_parameter"),
        ("growth({x: x != a and x != b}, n)", "(n^2 + n + 2)/2", "growth_of_choices"),
        ("growth({(x, y): p*x + q*y > 0}, n)", "2^n if n <= 2 else 2*n + 1", "cover_attained"),
        ("growth({(x, y): p*x + q*y > 0 where p != 0 or q != 0}, n)", "2*n", "cover_attained_by_cuts"),
        (
            "growth(balls(2), 100000)",
            str(sum(math.comb(100000, i) for i in range(4))),
            "cover_attained_by_cuts",
        ),
        ("growth(halfspaces(2), 2*k)", "4*k^2 - 2*k + 2", "cover_with_constant"),
        ("growth(halfspaces(2), 0)", "1", "growth_of_shattered_set"),
        ("growth(boxes(2), 5)", "28", "orders_along_axes"),
        ("growth({x: a*max(x, 0) + b*max(-x, 0) > 0}, 50)", "4", "few_kinds_of_points"),
        ("growth({x: a <= x <= a + 1 or x >= a + 2}, 4)", "12", "forbidden_labelings"),
        ("vc({x: a*cosh(x) + b*sinh(x) + c*exp(x) > 0})", "2", "dudley"),
    ],
)
def test_exact_values(certified, question, value, rule):
    result = certified(question)
    assert (result.status, str(result.value_term)) == ("exact", value)
    assert rule in rules_of(result)


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("nip({(x, y): (x - a)^4 + (y - b)^4 <= r})", "proved"),
        ("nip({(x, y): exists t: (x - a*t)^2 + (y - t^3)^2 <= r})", "proved"),
        ("nip({x: exp(a*x) + exp(b*x) >= c + x})", "proved"),
        ("nip({(x, y): (x - a) % 1 <= 1/2 and (y - b) % 1 <= 1/2})", "proved"),
        (f"vc({{x: {' + '.join(f'v{i}*max(x - b{i}, 0)' for i in range(12))} > c}}) <= 1000", "proved"),
        ("growth(boxes(2), 1000) >= 500000", "proved"),
        ("pac_learnable({x: cos(a*x) > 0})", "refuted"),
        ("pac_learnable([{}, {1}])", "proved"),
        ("growth(boxes(2), n) <= sauer(n, vc(boxes(2)))", "proved"),
        ("growth(boxes(2), n) <= (n + 1)^4", "proved"),
        ("growth(boxes(2), n) <= sauer(n, 3)", "refuted"),
        ("growth({x: x > a}, n) == n + 1", "proved"),
        ("shatters(halfspaces(2), [(i, i^2) for i in 1..300])", "refuted"),
        ("shatters(intervals(10), [i for i in 1..20])", "proved"),
        ("shatters(intervals(10), [i for i in 1..21])", "refuted"),
    ],
)
def test_statements(certified, statement, status):
    assert certified(statement).status == status


def test_half_planes_get_the_textbook_witness_and_need_no_solver(ask):
    result = ask(f"vc({HALF})")
    assert [str(point) for point in result.shows["points"]] == ["(0, 0)", "(1, 0)", "(0, 1)"]
    assert len(result.shows["labelings"]) == 8
    assert "solver" not in result.rests_on


@pytest.mark.parametrize(
    ("family", "points", "words"),
    [
        (HALF, "[(0, 0), (2, 2), (0, 2), (2, 0)]", "crosses the one from"),
        (
            HALF,
            "[(0, 0), (3, 0), (0, 3), (1, 1)]",
            "(1, 1) lies in the triangle of (0, 0), (3, 0) and (0, 3)",
        ),
        (HALF, "[(0, 0), (1, 1), (2, 2)]", "(1, 1) lies between (0, 0) and (2, 2)"),
        (
            "boxes(2)",
            "[(0, 0), (1, 0), (1, 1)]",
            "every concept that holds (0, 0) and (1, 1) also holds (1, 0)",
        ),
        ("intervals(2)", "[1, 2, 1]", "1 is listed twice"),
    ],
)
def test_a_missing_labeling_has_its_reason_and_rests_on_the_checker(ask, family, points, words):
    result = ask(f"shatters({family}, {points})")
    assert result.status == "refuted" and {"solver", "search"}.isdisjoint(result.rests_on)
    assert words in result.explanation[0].text


def test_remainders_outlast_a_budget_that_is_too_tight(ask, monkeypatch):
    monkeypatch.setattr(infinity, "_SECONDS", 1e-4)
    assert str(ask("vc({x: sin(a*x) == 0})").value_term) == "oo"


def test_a_comparison_stops_at_its_witness(ask):
    result = ask("vc(meet(halfspaces(2), meet(halfspaces(2), halfspaces(2)))) >= 4")
    assert result.status == "proved"
    assert len(result.shows["points"]) == 4


def test_growth_with_no_closed_form_gets_bounds_and_a_table(ask):
    result = ask("growth({x: a <= x <= a + 1 or x >= a + 2}, n)")
    assert result.status == "bounded"
    assert [[cell.value for cell in row] for row in result.shows["table"]["rows"][:3]] == [
        [1, 2],
        [2, 4],
        [3, 8],
    ]


@pytest.mark.parametrize(
    ("formula", "dimension"),
    [
        ("a*x + b*y + c >= 0", 3),
        ("a*x + b*y + c >= 0 and d*x + f*y + g > 0", 5),
        ("y == a*x + b", 2),
        ("y == a*x + b and y != c*x + d", 3),
        ("(y > a*x + b and s > 0) or (y < a*x + b and s < 0)", 3),
        ("y == a*x + b or y == c*x + d", 5),
    ],
)
def test_order_types_allow_the_dimension_and_no_more(formula, dimension):
    family = read(parse(f"{{(x, y): {formula}}}"))
    for size in (dimension, dimension + 1):
        types, labelings = OrderTypes(family, size), list(every_labeling(size))
        if size > 4:  # the theorem's text is slow with so many rows
            model = Propositions("\n".join([types.start(), *map(types.taking, labelings)])).model()
            assert (model is None) == (size > dimension)
        else:
            assert succeeds(types.step, family, labelings) == (size > dimension)


def test_rectangles_on_a_grid_are_counted_as_by_hand(ask):
    points = list(itertools.product(range(4), range(5)))
    assert ask(f"labelings(boxes(2), {points})").value == 1 + math.comb(5, 2) * math.comb(6, 2)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("vc(union(boxes(2), boxes(3)))", "2 coordinate"),
        ("growth(halfspaces(1000), 3)", "0..100"),
        ("labelings(boxes(2), [1, 2])", "1 coordinate"),
        ("labelings({x in Z: x > a}, [1/2])", "not in Z"),
        ("shatters(dual({x: a <= x <= b where a < b}), [(2, 1)])", "a < b"),
        ("growth(boxes(2), 1 - 2)", "0 or more"),
    ],
)
def test_bad_input_names_its_cause(ask, question, words):
    with pytest.raises(wb.InputError, match=words):
        ask(question)


def test_the_dual_keeps_the_constraints(ask):
    assert ask("labelings(dual(dual({x: x >= a where a < 0})), [1, 2])").value == 1


def test_half_planes_load_no_heavy_library():
    script = (
        "import sys; from workbench.queries.answering import answer; q = 'vc(w1*x + w2*y + b >= 0)'; "
        "print(list(answer(q, [q]))[-1].value_term, {'sympy', 'scipy', 'numba'} & sys.modules.keys())"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "3 set()\n"
    )
