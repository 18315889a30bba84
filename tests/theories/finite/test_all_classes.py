import itertools
import math

import finite_oracles as oracle
import pytest
from finite_oracles import ask, value
from hypothesis import given, settings, strategies as st
from scale import cases

from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.finite import conjectures
from workbench.theories.finite.procedures import circuits
from workbench.theories.finite.procedures.all_classes import over_classes
from workbench.theories.finite.procedures.statements import encoded

ROWS = list(itertools.product((0, 1), repeat=3))
CLASSES = [rows for count in range(1, 9) for rows in itertools.combinations(ROWS, count)]
QUANTITIES = {
    "size(H)": len,
    "vc(H)": oracle.vc,
    "ldim(H)": oracle.ldim,
    "shattered_sets(H)": lambda rows: len(oracle.shattered(rows)),
    "growth(H, 2)": lambda rows: oracle.growth(rows, 2),
    "growth(H, vc(H) + 1)": lambda rows: oracle.growth(rows, oracle.vc(rows) + 1),
    "labelings(H, [0, 2, 0])": lambda rows: len(oracle.traces(rows, [0, 2])),
    "(1 if ladder(H, 3) else 0)": lambda rows: int(oracle.ladder(rows, 3)),
    "(1 if ladder(complement(H), 2) else 0)": lambda rows: int(
        oracle.ladder({tuple(1 - b for b in r) for r in rows}, 2)
    ),
    "(1 if shatters_tree(H, [0, 1, 2]) else 0)": lambda rows: int(
        len({(r[0], r[1 + r[0]]) for r in rows}) == 4
    ),
    'mistakes(H, "consistent")': lambda rows: oracle.mistakes(rows, "consistent"),
    'mistakes(H, "halving", rounds=2)': lambda rows: oracle.mistakes(rows, "halving", 2),
    'mistakes(H, "soa")': lambda rows: oracle.mistakes(rows, "soa"),
    'mistakes(dual(H), "halving")': lambda rows: oracle.mistakes(oracle.dual(rows), "halving"),
    "vc(dual(H))": lambda rows: oracle.vc(oracle.dual(rows)),
    "size(dual(H))": lambda rows: len(oracle.dual(rows)),
    "growth(dual(H), 2)": lambda rows: oracle.growth(oracle.dual(rows), 2),
    "shattered_sets(dual(dual(H)))": lambda rows: len(oracle.shattered(oracle.dual(oracle.dual(rows)))),
    "size(meet(H, H))": lambda rows: len({tuple(map(min, a, b)) for a in rows for b in rows}),
    'size(join(H, table("100", "011")))': lambda rows: len(
        {tuple(map(max, a, b)) for a in rows for b in ((1, 0, 0), (0, 1, 1))}
    ),
    "sum(binomial(3, i) for i in 0..vc(H))": lambda rows: sum(
        math.comb(3, i) for i in range(oracle.vc(rows) + 1)
    ),
}


@settings(max_examples=cases(50))
@given(*[st.sampled_from(list(QUANTITIES))] * 2, st.integers(-1, 3))
def test_comparisons_agree_with_going_through_the_classes(left, right, slack):
    failing = [rows for rows in CLASSES if QUANTITIES[left](rows) > QUANTITIES[right](rows) + slack]
    result = ask(f"forall H in classes(3): {left} <= {right} + {slack}")
    assert result.status == ("refuted" if failing else "proved")
    if failing:
        shown = {tuple(row[1:]) for row in result.shows["table"]["rows"]}
        assert len(shown) == len(failing[0]) and tuple(sorted(shown)) in failing


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("forall H in classes(5): vc(H) <= ldim(H)", True),
        ("forall H in classes(6): ldim(H) <= vc(H) + 100*(size(H) - 4)^2", False),
        ("forall H in classes(6): size(H) <= sauer(6, vc(H))", True),
        ("forall H in classes(6): size(H) < sauer(6, vc(H)) or size(H) != 7", False),
        ("forall H in classes(6): size(H) > 2^ldim(H) or size(H) != 64", False),
        ("exists H in classes(6) where vc(H) == 2: size(H) > 22", False),
        ("forall G in classes(6): forall H in classes(1): size(G) >= 2^ldim(G) + vc(H) - 1", True),
        ("exists H in classes(3): ldim(H) > vc(H)", True),
        ("exists H in classes(2): ldim(H) > vc(H)", False),
        ("forall H in classes(3) where size(H) > 4: vc(H) >= 2", True),
        ("forall H in classes(3) where size(H) > 3: vc(H) >= 2", False),
        ("forall G in classes(2): forall H in classes(3): size(union(G, H)) >= size(H)", True),
        ("forall H in classes(2): exists G in classes(2): size(meet(G, H)) == 1", True),
        ("forall H in classes(2): exists G in classes(2): size(union(G, H)) == 1", False),
        ("forall H in classes(3): forall n in 0..4: growth(H, n) <= sauer(n, vc(H))", True),
        ("forall H in classes(3): sum(1 for n in 1..3 if growth(H, n) == 2^n) == vc(H)", True),
        ("forall k in 0..3: forall H in classes(k): size(H) <= 2^k", True),
    ],
)
def test_shapes_of_statements(statement, expected):
    assert value(statement) == expected


def test_a_class_with_no_value_makes_the_statement_undefined():
    assert ask("forall H in classes(2): 1/vc(H) > 0").status == "undefined"


def test_a_proof_says_how_far_it_goes():
    assert "on 3 points" in ask("forall H in classes(3): vc(H) <= ldim(H)").explanation[0].text


@pytest.mark.parametrize(
    "body",
    [
        "vc(union(G, H)) < 3 or vc(G) > 1",
        "size(meet(G, H)) > 1 or size(G) < 4",
        "size(G) != 1 or not shatters(union(G, H), [2]) or size(H) > 1",
        'size(union(G, table("111"))) > 1',
        "size(union(G, [{0, 2}])) > 1",
    ],
)
def test_symmetry_loses_no_counterexample(body, monkeypatch):
    monkeypatch.setattr(circuits, "AT_ONCE", 8)
    encoding = encoded(over_classes(read(parse(f"forall (G, H) in classes(3): {body}"))), 3)
    monkeypatch.setattr(conjectures, "AT_ONCE", 8)
    reduced = conjectures._by_enumeration(encoding)
    monkeypatch.setattr(encoding, "symmetries", tuple)
    assert sum(map(len, reduced)) == sum(map(len, conjectures._by_enumeration(encoding)))
