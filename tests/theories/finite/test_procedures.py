import pytest

from workbench.checker.errors import Rejected
from workbench.checker.obligations import Search
from workbench.checker.registry import needs
from workbench.reading.conventions import closure, read
from workbench.reading.parser import parse

H = 'table("000", "100", "110", "111")'
RAYS = "{x in 1..2: x >= a}"


def apply(rule, claim, **data):
    if "points" in data:
        data["points"] = [parse(str(point)) for point in data["points"]]
    if rule.startswith("finite") and rule != "finite_saturation":
        data["samples"] = [[[parse(str(a))] for a in sample] for sample in data.get("samples", [])]
    return needs(rule, read(parse(claim)), data)


@pytest.mark.parametrize(
    ("rule", "right", "wrong", "data"),
    [
        ("finite_count", f"size({H}) == 4", f"size({H}) == 3", {}),
        ("finite_count", f"labelings({H}, [0, 1]) == 3", f"vc({H}) == 4", {}),
        ("finite_count", f"not shatters({H}, [0, 0])", f"shatters({H}, [0, 0])", {}),
        ("finite_count", f"shatters_tree({H}, [1, 0, 2])", f"shatters_tree({H}, [1, 2, 0])", {}),
        ("finite_count", f"shatters_tree({H}, [1])", f"not shatters_tree({H}, [1, 0])", {}),
        ("finite_witness", f"vc({H}) >= 1", f"vc({H}) >= 2", {"points": [0]}),
        ("finite_witness", f"vc({H}) >= 1", f"vc({H}) == 1", {"points": [0]}),
        ("finite_witness", f"vc({H}) >= -1", f"vc({H}) >= 2", {"points": [0, 0]}),
        ("finite_witness", "vc([{}]) >= 0", "vc([]) >= 0", {"points": []}),
        ("finite_witness", "ldim([{}]) >= 0", "ldim([]) >= 0", {"points": []}),
        ("finite_witness", f"ldim({H}) >= 2", f"ldim({H}) >= 3", {"points": [1, 0, 2]}),
        ("finite_witness", f"tree({H}, 2)", f"tree({H}, 3)", {"points": [1, 0, 2]}),
        ("finite_witness", f"ladder({H}, 2)", f"ladder({H}, 3)", {"points": [0, 1]}),
        (
            "finite_witness",
            "ladder(restrict([{}, {1}], [1, 9]), 2)",
            "ladder([{}, {1}], 2)",
            {"points": [1, 9]},
        ),
        ("finite_witness", f"growth({H}, 2) >= 3", f"growth({H}, 1) >= 3", {"points": [0, 1]}),
        ("finite_counting_bound", f"vc({H}) <= 2", f"vc({H}) <= 1", {}),
        ("finite_counting_bound", f"vc({H}) <= 2", f"vc({H}) >= 2", {}),
        ("finite_counting_bound", f"not tree({H}, 3)", f"not tree({H}, 2)", {}),
        ("finite_counting_bound", f"not ladder({H}, 4)", f"not ladder({H}, 3)", {}),
        ("finite_counting_bound", f"growth({H}, 1) <= 2", f"growth({H}, 2) <= 2", {}),
        ("finite_counting_bound", f'mistakes({H}, "halving") <= 2', f'mistakes({H}, "consistent") <= 2', {}),
        ("finite_search", f"vc({H}) <= 1", f"vc({H}) == 1", {}),
        ("finite_shattered_sets", f"shattered_sets({H}) <= 7", f"shattered_sets({H}) <= 6", {}),
        ("finite_shattered_sets", f"shattered_sets({H}) >= 2", f"size({H}) >= 2", {}),
        (
            "finite_shattered_sets",
            f"shattered_sets({H}) == 4",
            "shattered_sets({x: x > a where a in 1..2}) == 2",
            {},
        ),
        ("finite_search", f'mistakes({H}, "halving") <= 2', f'mistakes({H}, "soa") <= 2', {}),
        ("finite_search", f"not ladder({H}, 4)", f"ladder({H}, 4)", {}),
        ("finite_search", f"vc({H}) <= 1", "vc({x: x > a}) <= 1", {}),
        (
            "finite_count",
            f"size({RAYS}) == 2",
            "size({x in 1..2: x >= a where a > 1}) == 2",
            {"samples": [[1, 2]]},
        ),
        (
            "class_example",
            "exists H in classes(2): size(H) == 1",
            "exists H in classes(1): size(H) == 1",
            {"concepts": [[2]]},
        ),
        (
            "class_example",
            "exists H in classes(2): size(H) == 1",
            "forall H in classes(2): size(H) == 1",
            {"concepts": [[2]]},
        ),
        (
            "every_class",
            "forall H in classes(2): vc(H) < 3",
            "exists H in classes(2): vc(H) < 3",
            {"by_solver": False},
        ),
        ("every_class", "forall H in classes(2): vc(H) < 3", "forall n in 1..2: n < 3", {"by_solver": False}),
    ],
)
def test_a_near_miss_is_refused(rule, right, wrong, data):
    apply(rule, right, **data)
    with pytest.raises(Rejected):
        apply(rule, wrong, **data)


@pytest.mark.parametrize(
    ("query", "points", "labels"),
    [
        (f'mistakes({H}, "halving") >= 2', [0, 1], "11"),
        (f'mistakes({H}, "consistent") >= 2', [0, 1], "01"),
        (f'mistakes({H}, "consistent") >= 2', [0, 0], "11"),
        (f'mistakes({H}, "consistent", rounds=1) >= 2', [0, 1], "11"),
    ],
)
def test_examples_must_force_the_mistakes(query, points, labels):
    apply("finite_witness", f'mistakes({H}, "consistent") >= 2', points=[0, 1], labels="11")
    with pytest.raises(Rejected):
        apply("finite_witness", query, points=points, labels=labels)


def test_an_example_is_not_the_empty_class():
    with pytest.raises(Rejected):
        apply("class_example", "exists H in classes(2): size(H) == 0", concepts=[[]])


def test_samples_leave_their_completeness_to_be_proved():
    assert apply("finite_count", f"size({RAYS}) == 2", samples=[[1, 2]]) == [
        read(parse(f"labelings({RAYS}, [1, 2]) == 2"))
    ]


def test_an_upper_bound_searches_for_one_more():
    (search,) = apply("finite_search", f"ldim({H}) <= 1")
    assert isinstance(search, Search) and search.arguments[1] == 2


@pytest.mark.parametrize(
    "wrong", ["n + 2 if n < 3 else 4", "n + 1 if n < 5 else 4", "n + 1", "4 if n > 9 else n + 1"]
)
def test_a_closed_form_must_fit_the_values_and_then_stay(wrong):
    def saturation(closed):
        equation = read(parse(f"growth({H}, n) == ({closed})"))
        return needs("finite_saturation", closure(equation, equation.children[0]), {"values": [2, 3, 4]})

    assert read(parse(f"size({H}) == 4")) in saturation("n + 1 if n < 3 else 4")
    with pytest.raises(Rejected):
        saturation(wrong)
