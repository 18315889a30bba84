"""Answers with a free size that no chapter states, and the one procedure behind named families."""

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.terms import Call
from workbench.display.sentences import with_formulas
from workbench.prover.explanations import counterexample_in, told
from workbench.prover.proving import by
from workbench.reading.conventions import at_sizes, read
from workbench.reading.parser import parse
from workbench.theories.library import entries
from workbench.theories.sizes.procedures.shorthand import spelled


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("vc({x in 1..n: a <= x <= b})", "min(n, 2)"),
        ("vc({x in {0, 1}^n: x[j] == 1 where j in 1..n})", "floor(log2(n))"),
        ("vc({x in Z: sum(a[j]*cos(pi*j*x) for j in 0..k) >= 0})", "2"),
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


@pytest.mark.parametrize(
    ("name", "by_hand"),
    [
        ("halfspaces", "w_1*x_1 + w_2*x_2 + b >= 0"),
        ("balls", "(x_1 - c_1)^2 + (x_2 - c_2)^2 <= r^2"),
        ("boxes", "ends1_1 <= x_1 <= ends2_1 and ends1_2 <= x_2 <= ends2_2"),
        ("intervals", "ends1_1 <= x <= ends2_1 or ends1_2 <= x <= ends2_2"),
        ("polygons", "x1*w1_1 + x2*w2_1 + w3_1 >= 0 and x1*w1_2 + x2*w2_2 + w3_2 >= 0"),
    ],
)
def test_a_named_family_is_spelled_as_its_formula(name, by_hand):
    written = at_sizes(spelled(Call(name, (parse("d"),))), {"d": 2})
    assert written.body == parse(by_hand)
    assert set(written.names) == written.body.free


@pytest.mark.parametrize(
    ("context", "named", "other"),
    [
        ("d in N", "vc(boxes(d))", "halfspaces(d)"),
        ("d in Z", "vc(boxes(d))", "boxes(d)"),
        ("d in N", "shattered_sets(boxes(d))", "boxes(d)"),
        ("d in N", "vc(restrict(boxes(d), [1]))", "boxes(d)"),
    ],
)
def test_shorthand_is_refused_for_anything_else(context, named, other):
    claim = read(parse(f"forall {context}: {named} == 0"))
    query = claim.body.children[0]
    body = claim.body.rebuilt((query, query.rebuilt([spelled(parse(other))])))
    with pytest.raises(Rejected):
        by("lists_as_sequences", claim.rebuilt((*claim.children[:-1], body)))


def test_no_two_theories_share_a_name():
    assert [
        name
        for name, lines in entries().items()
        if len(lines) > 1 and {line.kind for line in lines} != {"define"}
    ] == []
