"""Answers with a free size that no chapter states, and the formulas behind named families."""

import random

import pytest
from flint import fmpq

from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent
from workbench.checker.terms import INTEGERS, NATURALS, Call, Var
from workbench.display.sentences import with_formulas
from workbench.prover.explanations import counterexample_in, told
from workbench.reading.conventions import at_sizes
from workbench.reading.parser import parse
from workbench.theories.classes.procedures.patterns import formula
from workbench.theories.library import entries
from workbench.theories.sizes.named_families import over_sequences


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("vc({x in 1..n: a <= x <= b})", "min(n, 2)"),
        ("vc({x in {0, 1}^n: x[j] == 1 where j in 1..n})", "floor(log2(n))"),
        ("vc({x in Z: sum(a[j]*cos(pi*j*x) for j in 0..k) >= 0})", "2"),
        ("vc(complement(dual(halfspaces(d))))", "d"),
        ("vc(meet(boxes(d), {x in R^d: all(x[i] >= a[i] for i in 1..d)}))", "2*d"),
        ("vc({x in R^1000: dot(w, x) >= 1})", "1000"),
        ("tree({x: any(x == a[i] for i in 1..k)}, 3)", "k >= 3"),
        ("online_learnable({x in R^d: dot(w, x) >= 0})", "d <= 1"),
    ],
)
def test_a_closed_form_has_its_cases(ask, question, answer):
    assert str(ask(question).value_term) == answer


def test_a_false_claim_gets_its_least_failing_size(ask):
    result = ask("forall k in N where k >= 3: vc({x: any(x == a[i] for i in 1..k)}) <= 70")
    assert result.status == "refuted"
    assert str(counterexample_in(*result.steps)["k"]) == "71"
    assert "first fails at k = 71" in next(told(result.steps))[1].why


def test_a_schema_is_told_and_typeset(ask):
    schema = next(
        step.why for _, step in told(ask("vc({x in R^d: dot(w, x) >= 1})").steps) if "shatters" in step.why
    )
    assert parse("j in 1..d") in with_formulas(schema)
    assert "`" not in "".join(part for part in with_formulas(schema) if isinstance(part, str))


@pytest.mark.parametrize("name", ["halfspaces", "balls", "boxes", "intervals", "polygons"])
def test_a_named_family_has_the_sets_of_its_class_of_sequences(name):
    (step,) = over_sequences(Call("vc", (Call(name, (Var("d"),)),)), Sequent((("d", NATURALS),)))
    by_sequences = at_sizes(step.claim.body.children[1].args[0], {"d": 2})
    by_lists, draw = formula(parse(f"{name}(2)")), random.Random(name)
    # A list of short lists gives each place a sequence of its own.
    by_entry = sorted(by_sequences.parameter_names, key=lambda each: each[-1])
    parameters = by_sequences.parameter_names if name in ("halfspaces", "balls") else by_entry
    names = (*by_lists.point.names, *by_lists.concept.names), (*by_sequences.point_names, *parameters)
    for _ in range(300):
        numbers = [fmpq(draw.randint(-2, 2)) for _ in names[0]]
        one, other = (dict(zip(each, numbers, strict=True)) for each in names)
        assert holds(by_lists.body, one) == holds(by_sequences.body, other)


@pytest.mark.parametrize("query", ["vc(meet(boxes(d), intervals(d)))", "vc(restrict(boxes(d), [1]))"])
def test_what_is_built_otherwise_is_no_class_of_sequences(query):
    with pytest.raises(Rejected):
        over_sequences(parse(query), Sequent((("d", NATURALS),)))


def test_a_size_must_not_be_negative():
    with pytest.raises(Rejected):
        over_sequences(parse("vc(boxes(d))"), Sequent((("d", INTEGERS),)))


def test_no_two_theories_share_a_name():
    assert [
        name
        for name, lines in entries().items()
        if len(lines) > 1 and {line.kind for line in lines} != {"define"}
    ] == []
