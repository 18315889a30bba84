"""Sequences, and products of any length."""

import pytest

from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import value
from workbench.checker.registry import needs
from workbench.checker.rules.restatements import read_off
from workbench.checker.unknowns import canonical
from workbench.prover.proving import decide, prove
from workbench.reading.schemas import read_schema


def term(text):
    return read_schema(text, ("vc", "continuous"))


@pytest.mark.parametrize(
    "text",
    [
        "forall (a in R, i in Z): entry(a, i)^2 >= 0",
        "forall (a in R, i in Z): entry(a, i + 1 - 1) == entry(a, i)",
        "forall (a in R, i in Z, j in Z) where i == j: entry(a, i) <= entry(a, j)",
        "forall (d in N, k in Z) where d > 0: entry(sequence(i -> i/d), k)*d == k",
        "sum(entry(sequence(i -> 2*i), j) for j in 1..3) == 12",
        "not entry(sequence(i -> i), 2) == 3",
    ],
)
def test_what_holds_of_every_sequence_is_proved(text):
    assert prove(term(text)).claim == term(text)


@pytest.mark.parametrize(
    "text",
    [
        "forall a: entry(a, 1) == entry(a, 2)",
        "forall (a, b): entry(a + b, 1) == entry(a, 1) + entry(b, 1)",
        "forall (a, x): entry(a, x) == entry(a, x)",
        "entry(sequence(i -> 1), 1/2) == 1",
        "entry(sequence(i -> 1/i), 2) == 1/2",
        "entry(sequence(i -> 1), oo) == 1",
        "continuous(a -> entry(a, 1), a -> true)",
    ],
)
def test_what_is_false_or_has_no_value_is_not_proved(text):
    step = decide(term(text))
    assert step is None or step.claim != term(text)


def test_no_term_is_read_off_where_that_could_give_a_value():
    for text in ("undefined(entry(sequence(i -> 1), 1/2))", "entry(sequence(i -> 1), vc({x: x > 0})) > 0"):
        assert read_off(term(text)) == term(text)
    claim = term("entry(sequence(i -> 1/i), 2) > 0")
    assert needs("entries", claim, {}) == [defined(claim), term("1/2 > 0")]


@pytest.mark.parametrize("text", ["sequence(3) > 0", "sequence((i, j) -> i) > 0", "sequence(i -> i > 0) > 0"])
def test_a_sequence_is_given_by_one_number_for_each_index(text):
    with pytest.raises(Rejected):
        needs("entries", term(text), {})


def test_products():
    assert value(term("prod(k for k in 2..5)")) == 120
    assert value(term("prod(k for k in 2..1)")) == 1
    product = canonical(term("forall n: prod(j for j in 1..n) > 0").body)
    assert canonical(term("forall n: prod(k for k in 1..(n + 1 - 1)) > 0").body) == product
    assert canonical(term("forall n: sum(j for j in 1..n) > 0").body) != product
