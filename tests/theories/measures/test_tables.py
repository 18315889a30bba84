"""Each measure of a table, and of an unknown class in a circuit, is what its definition gives."""

import itertools
import random
from fractions import Fraction
from unittest import mock

import measure_oracles as oracles
import pytest
from finite_oracles import ask
from hypothesis import given, settings, strategies as st
from scale import cases

import workbench as wb
from workbench.checker.errors import Rejected
from workbench.checker.steps import derive
from workbench.checker.terms import app
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.finite.procedures.all_classes import over_classes
from workbench.theories.finite.procedures.statements import Encoding
from workbench.theories.measures.procedures import tables

HALF = Fraction(1, 2)
MEASURES = [
    *(
        (name, ())
        for name in ("pdim", "natarajan", "graph_dim", "ds_dim", "star", "teaching", "rtd", "rademacher")
    ),
    *(("fat", (g,)) for g in (HALF, 1)),
    *((name, (r,)) for name in ("covering", "packing") for r in (1, 2)),
]
every_measure = pytest.mark.parametrize(("name", "more"), MEASURES, ids=str)


@st.composite
def classes(draw):
    labels = draw(st.sampled_from([(0, 1), (0, 1, 2), (-1, 0, HALF, 3)]))
    row = st.tuples(*[st.sampled_from(labels)] * draw(st.integers(1, 5 if len(labels) == 2 else 3)))
    return draw(st.lists(row, min_size=1, max_size=3) | st.lists(row, min_size=8, max_size=13))


def query(name, rows, more=()):
    table = ", ".join(f"[{', '.join(map(str, row))}]" for row in rows)
    return f"{name}({', '.join([f'table({table})', *map(str, more)])})"


def expected(name, rows, more):
    return getattr(oracles, name)(oracles.as_signs(set(rows)) if name == "rademacher" else set(rows), *more)


@every_measure
@settings(max_examples=cases(12))
@given(rows=classes())
def test_a_measure_of_a_table(name, more, rows):
    assert Fraction(str(ask(query(name, rows, more)).value_term)) == expected(name, rows, more)


@pytest.mark.parametrize("name", ["pdim", "graph_dim"])
@settings(max_examples=cases(12))
@given(rows=classes())
def test_a_dimension_as_that_of_a_class_of_sets(name, rows):
    call, truth = read(parse(query(name, rows))), expected(name, rows, ())
    with mock.patch.object(tables, "_MANY_SPLITS", 0):
        tables.as_sets.cache_clear()
        derive("query_of_table", app("<=", call, truth), samples=[], points=[], witness=[])
        with pytest.raises(Rejected):
            derive("query_of_table", app("<=", call, truth - 1), samples=[], points=[], witness=[])


@every_measure
@settings(max_examples=cases(6))
@given(rows=classes(), witness=st.lists(st.lists(st.integers(0, 3), max_size=4), max_size=4))
def test_no_witness_shows_a_false_bound(name, more, rows, witness):
    call, truth = read(parse(query(name, rows, more))), expected(name, rows, more)
    honest = [step.data["witness"] for step in ask(str(call)).steps[0].premises if "witness" in step.data]
    for claim, hint in itertools.product(
        (app(">=", call, truth + 1), app("<=", call, truth - 1)), (witness, *honest)
    ):
        with pytest.raises((Rejected, LookupError, ValueError)):
            derive("query_of_table", claim, samples=[], points=[], witness=hint)


@every_measure
@pytest.mark.parametrize(("points", "labels"), [(3, 2), (2, 3)])
def test_a_measure_in_a_circuit(name, more, points, labels):
    if name == "rademacher" and labels > 2:
        points, labels = 4, 2
    call = f"{name}({', '.join(['H', *map(str, more)])})"
    statement = over_classes(read(parse(f"forall H in classes({points}, labels={labels}): {call} >= 0")))
    encoding, chance = Encoding(statement, points), random.Random(call)
    everything = [row[::-1] for row in itertools.product(range(labels), repeat=points)]
    outcomes = encoding.outcomes(statement.body.children[0])
    for _ in range(cases(25)):
        rows = chance.sample(everything, chance.randint(1, len(everything)))
        on = [False, *(row in rows for row in everything)]
        for operands in encoding.circuit.gates:
            on.append(all(on[wire >> 1] != wire & 1 for wire in operands))
        found = [Fraction(str(value)) for value, wire in outcomes.items() if on[wire >> 1] != wire & 1]
        assert found == [expected(name, rows, more)], rows


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("covering({x in 0..4: floor(a/2^x) % 2 == 1 where a in 0..31}, 1)", 7),
        ("packing({x in 0..5: floor(a/2^x) % 2 == 1 where a in 0..63}, 2)", 8),
        ("teaching({x in 1..40: x == a where a in 0..40})", 40),
        ("star({x in 1..70: x == a where a in 0..70})", 70),
        ("teaching({x in 1..25: a <= x <= b where (a, b) in 1..25, a <= b})", 4),
        ("star({x in 1..30: a <= x <= b where (a, b) in 1..30, a <= b})", 29),
        ("rtd({x in 1..12: a <= x <= b where (a, b) in 1..12})", 2),
        ("ds_dim({x in GF(5) -> a*x + b})", 2),
        ('natarajan(restrict(table("120", "340", "140", "320"), [0, 2]))', 1),
        ("size(restrict({x -> a*x where a in 0..3}, [0]))", 1),
        ("rademacher({x: x >= a}, [1, 1, 2])", Fraction(7, 12)),
        ("rademacher({x -> a where a in 0..1}, [5])", HALF),
        ("fat(table([1, -1], [-1, 1]), 1)", 1),
        ("fat(table([1, 0], [0, 1]), 1)", 0),
    ],
)
def test_a_known_value(text, value):
    assert Fraction(str(ask(text).value_term)) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('pdim(table("ab", "ba"))', "needs numbers"),
        ("vc({x -> a*x})", "needs sets"),
        ("forall H in classes(2, labels=3): ldim(H) >= 0", "needs sets"),
        ("fat(table([0], [3]), 1 - 1)", "must be positive"),
        ("packing([{1}], -1)", "cannot be negative"),
        ('star(table("1,2", "2,1"))', "label or a separator"),
        ("pdim(table([1, 2], [1]))", "first has 2"),
        ("rademacher({x: x >= a})", "infinitely many points"),
        ("rademacher(table([1, 2]), [2])", "not a point"),
    ],
)
def test_bad_input(text, cause):
    with pytest.raises(wb.InputError, match=cause):
        ask(text)
