import itertools

import finite_oracles as oracle
import pytest
from hypothesis import given, settings, strategies as st
from scale import cases

from workbench.checker.errors import Rejected
from workbench.checker.registry import Search, needs
from workbench.reading.conventions import read
from workbench.reading.parser import parse

H = 'table("000", "100", "110", "111")'
RAYS = "{x in 1..2: x >= a}"


QUERY, SOME, EVERY = "query_of_table", "holds_of_some_class", "holds_of_every_class"


def apply(procedure, claim, **data):
    """What is left to prove, once the searches have been run."""
    if procedure == QUERY:
        data["points"] = [parse(str(point)) for point in data.get("points", [])]
        data["witness"] = [data.pop("labels", [])]
        data["samples"] = [[[parse(str(a))] for a in sample] for sample in data.get("samples", [])]
    if procedure == EVERY:
        data["facts"] = [read(parse(fact)) for fact in data["facts"]]
    found = needs(procedure, read(parse(claim)), data)
    if not all(need.search(*need.arguments) is True for need in found if isinstance(need, Search)):
        raise Rejected("the search finds an exception")
    return [need for need in found if not isinstance(need, Search)]


def accepts(procedure, claim, **data):
    try:
        return apply(procedure, claim, **data) == []
    except Rejected:
        return False


@pytest.mark.parametrize(
    ("rule", "right", "wrong", "data"),
    [
        (QUERY, f"size({H}) == 4", f"size({H}) == 3", {}),
        (QUERY, f"labelings({H}, [0, 1]) == 3", f"vc({H}) == 4", {}),
        (QUERY, f"not shatters({H}, [0, 0])", f"shatters({H}, [0, 0])", {}),
        (QUERY, f"shatters_tree({H}, [1, 0, 2])", f"shatters_tree({H}, [1, 2, 0])", {}),
        (QUERY, f"shatters_tree({H}, [1])", f"not shatters_tree({H}, [1, 0])", {}),
        (QUERY, f"vc({H}) >= 1", f"vc({H}) >= 2", {"points": [0]}),
        (QUERY, f"vc({H}) >= 1", f"vc({H}) == 1", {"points": [0]}),
        (QUERY, f"vc({H}) >= -1", f"vc({H}) >= 2", {"points": [0, 0]}),
        (QUERY, "vc([{}]) >= 0", "vc([]) >= 0", {"points": []}),
        (QUERY, "ldim([{}]) >= 0", "ldim([]) >= 0", {"points": []}),
        (QUERY, f"ldim({H}) >= 2", f"ldim({H}) >= 3", {"points": [1, 0, 2]}),
        (QUERY, f"tree({H}, 2)", f"tree({H}, 3)", {"points": [1, 0, 2]}),
        (QUERY, f"ladder({H}, 2)", f"ladder({H}, 3)", {"points": [0, 1]}),
        (
            QUERY,
            "ladder(restrict([{}, {1}], [1, 9]), 2)",
            "ladder([{}, {1}], 2)",
            {"points": [1, 9]},
        ),
        (QUERY, f"growth({H}, 2) >= 3", f"growth({H}, 1) >= 3", {"points": [0, 1]}),
        (QUERY, f"vc({H}) <= 1", f"vc({H}) <= 0", {}),
        (QUERY, f"vc({H}) <= 2", f"vc({H}) >= 2", {}),
        (QUERY, f"not tree({H}, 3)", f"not tree({H}, 2)", {}),
        (QUERY, f"not ladder({H}, 4)", f"not ladder({H}, 3)", {}),
        (QUERY, f"growth({H}, 1) <= 2", f"growth({H}, 2) <= 2", {}),
        (QUERY, f'mistakes({H}, "halving") <= 2', f'mistakes({H}, "consistent") <= 2', {}),
        (QUERY, f"vc({H}) <= 1", f"vc({H}) == 1", {}),
        (QUERY, f"shattered_sets({H}) <= 7", f"shattered_sets({H}) <= 3", {}),
        (QUERY, f"shattered_sets({H}) >= 2", f"shattered_sets({H}) >= 5", {}),
        (
            QUERY,
            f"shattered_sets({H}) == 4",
            "shattered_sets({x: x > a where a in 1..2}) == 2",
            {},
        ),
        (QUERY, f'mistakes({H}, "halving") <= 2', f'mistakes({H}, "soa") <= 2', {}),
        (QUERY, f"not ladder({H}, 4)", f"ladder({H}, 4)", {}),
        (QUERY, f"vc({H}) <= 1", "vc({x: x > a}) <= 1", {}),
        (
            QUERY,
            f"size({RAYS}) == 2",
            "size({x in 1..2: x >= a where a > 1}) == 2",
            {"samples": [[1, 2]]},
        ),
        (
            SOME,
            "exists H in classes(2): size(H) == 1",
            "exists H in classes(1): size(H) == 1",
            {"concepts": [[2]]},
        ),
        (
            SOME,
            "exists H in classes(2): size(H) == 1",
            "forall H in classes(2): size(H) == 1",
            {"concepts": [[2]]},
        ),
        (
            EVERY,
            "forall H in classes(2): vc(H) < 3",
            "exists H in classes(2): vc(H) < 3",
            {"by_solver": False, "facts": []},
        ),
        (
            EVERY,
            "forall H in classes(2): vc(H) < 3",
            "forall n in 1..2: n < 3",
            {"by_solver": False, "facts": []},
        ),
    ],
)
def test_a_near_miss_is_refused(rule, right, wrong, data):
    apply(rule, right, **data)
    with pytest.raises(Rejected):
        apply(rule, wrong, **data)


@pytest.mark.parametrize(
    ("query", "points", "labels"),
    [
        (f'mistakes({H}, "halving") >= 2', [0, 1], [1, 1]),
        (f'mistakes({H}, "consistent") >= 2', [0, 1], [0, 1]),
        (f'mistakes({H}, "consistent") >= 2', [0, 0], [1, 1]),
        (f'mistakes({H}, "consistent", rounds=1) >= 2', [0, 1], [1, 1]),
    ],
)
def test_examples_must_force_the_mistakes(query, points, labels):
    apply(QUERY, f'mistakes({H}, "consistent") >= 2', points=[0, 1], labels=[1, 1])
    with pytest.raises(Rejected):
        apply(QUERY, query, points=points, labels=labels)


def test_an_example_is_not_the_empty_class():
    with pytest.raises(Rejected):
        apply(SOME, "exists H in classes(2): size(H) == 0", concepts=[[]])


def test_an_example_has_one_order_of_its_rows():
    claim = "exists H in classes(1): labelings(dual(H), [0]) == 1"
    assert apply(SOME, claim, concepts=[[1, 0, 1]]) == apply(SOME, claim, concepts=[[0, 1]])


def test_samples_leave_their_completeness_to_be_proved():
    assert apply(QUERY, f"size({RAYS}) == 2", samples=[[1, 2]]) == [
        read(parse(f"labelings({RAYS}, [1, 2]) == 2"))
    ]


def test_facts_for_the_solver_are_left_to_be_proved():
    claim = "forall H in classes(2): vc(H) < 1"
    found = apply(EVERY, claim, by_solver=True, facts=[claim])
    assert read(parse(claim)) in found


@pytest.mark.parametrize(
    "fact",
    [
        "forall H in classes(1): size(H) <= 2",
        "exists H in classes(2): size(H) <= 2",
        "forall H in classes(2, labels=1): size(H) <= 2",
        "forall H in classes(2): forall H in classes(1): size(H) <= 2",
    ],
)
def test_a_fact_about_other_classes_is_refused(fact):
    with pytest.raises(Rejected):
        apply(EVERY, "forall H in classes(2): size(H) <= 2", by_solver=True, facts=[fact])


QUANTITIES = {
    "vc({})": oracle.vc,
    "ldim({})": oracle.ldim,
    "growth({}, 2)": lambda rows: oracle.growth(rows, 2),
    'mistakes({}, "consistent")': lambda rows: oracle.mistakes(rows, "consistent"),
    'mistakes({}, "halving")': lambda rows: oracle.mistakes(rows, "halving"),
    'mistakes({}, "halving", rounds=2)': lambda rows: oracle.mistakes(rows, "halving", 2),
}


@settings(max_examples=cases(40))
@given(oracle.tables(5, 14))
def test_a_search_accepts_just_the_true_upper_bounds(rows):
    table = oracle.table(rows)
    for (query, quantity), slack in itertools.product(QUANTITIES.items(), (-2, -1, 0, 1)):
        assert accepts(QUERY, f"{query.format(table)} <= {quantity(rows) + slack}") == (slack >= 0)
    for size in range(5):
        assert accepts(QUERY, f"not tree({table}, {size})") == (oracle.ldim(rows) < size)
        assert accepts(QUERY, f"not ladder({table}, {size})") != oracle.ladder(rows, size)


@settings(max_examples=cases(40))
@given(oracle.tables(5, 14), st.data())
def test_counts_and_witnesses_are_those_of_the_definitions(rows, data):
    table, some_point = oracle.table(rows), st.sampled_from(oracle.points(rows))
    points = data.draw(st.lists(some_point, max_size=3))
    traces, size = oracle.traces(rows, points), len(points)
    for query, count in ((f"size({table})", len(set(rows))), (f"labelings({table}, {points})", len(traces))):
        assert [accepts(QUERY, f"{query} == {count + slack}") for slack in (-1, 0, 1)] == [False, True, False]
    assert accepts(QUERY, f"shatters({table}, {points})") == (len(traces) == 2**size)
    assert accepts(QUERY, f"vc({table}) >= {size}", points=points) == (len(traces) == 2**size)
    assert accepts(QUERY, f"growth({table}, 3) >= {len(traces)}", points=points)
    assert not accepts(QUERY, f"growth({table}, 3) >= {len(traces) + 1}", points=points)
    is_ladder = all(tuple(int(i < j) for i in range(size)) in traces for j in range(size))
    assert accepts(QUERY, f"ladder({table}, {size})", points=points) == is_ladder
    nodes = [data.draw(some_point) for _ in range(3)]
    is_tree = len({(row[nodes[0]], row[nodes[1 + row[nodes[0]]]]) for row in rows}) == 4
    assert accepts(QUERY, f"not shatters_tree({table}, {nodes})") != is_tree
    assert accepts(QUERY, f"ldim({table}) >= 2", points=nodes) == is_tree
    labels = [data.draw(st.integers(0, 1)) for _ in points]
    for learner in ("consistent", "halving"):
        claim = f'mistakes({table}, "{learner}") >= {oracle.mistakes(rows, learner, size) + 1}'
        assert not accepts(QUERY, claim, points=points, labels=labels)


@settings(max_examples=cases(40))
@given(oracle.tables(5, 14))
def test_just_the_true_bounds_on_shattered_sets_are_accepted(rows):
    query, count = f"shattered_sets({oracle.table(rows)})", len(oracle.shattered(rows))
    for slack in (-1, 0, 1):
        found = [accepts(QUERY, f"{query} {op} {count + slack}") for op in (">=", "==", "<=")]
        assert found == [slack <= 0, slack == 0, slack >= 0]
