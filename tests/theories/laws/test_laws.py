"""Statements about all classes."""

import itertools
import math

import pytest
from hypothesis import given, settings, strategies as st
from scale import cases

from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds, value
from workbench.checker.statements import negation
from workbench.checker.steps import derive
from workbench.checker.terms import term_of
from workbench.prover.proving import by
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.theories.laws.procedures.unknowns import Unknowns, prenex

OO = math.inf


def term(text):
    return read(parse(text))


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("forall (A, B) in classes: vc(join(A, B)) == vc(meet(complement(A), complement(B)))", "set_algebra"),
        ("forall K in classes where vc(K) < oo: exists m in N: growth(K, m) < 2^m", None),
        ("not exists K in classes: vc(K) > ldim(K)", "set_is_tree"),
    ],
)
def test_a_law_is_proved_from_theorems(ask, text, cited):
    result = ask(text)
    assert result.status == "proved"
    assert "procedure:queries_as_unknowns" in result.rests_on
    assert cited is None or f"theorem:{cited}" in result.rests_on


def test_the_class_with_no_concept_is_left_out_once():
    statement = term("forall H in classes: size(H) >= 1")
    assert str(statement) == "forall H in classes where vc(H) >= 0: size(H) >= 1"
    assert term(str(statement)) == statement


@pytest.mark.parametrize(
    "text",
    [
        "forall H in classes: vc(H) < oo",
        "forall H in classes: vc(H) + 1 > vc(H)",
        "forall H in classes: vc(H) - vc(H) == 0",
        "forall H in classes: 0*vc(H) == 0",
        "forall H in classes: ldim(H) - vc(H) >= 0 or true",
        "forall H in classes where ldim(H) - vc(H) >= 1: vc(H) >= 0",
        "forall H in classes: vc(H) - ldim(H) > 0 or not vc(H) - ldim(H) > 0",
        "forall H in classes where vc(H) == oo: vc(H) + 1/0 > 0",
        "forall H in classes: vc(union(H, dual(H))) <= oo",
        "forall H in classes: labelings(H, [0]) <= oo",
        "forall (G in classes(2), H in classes(3)): vc(meet(G, H)) <= oo",
    ],
)
def test_nothing_follows_that_fails_or_has_no_value(text):
    with pytest.raises(Rejected):
        by("queries_as_unknowns", term(text), facts=[])


def test_a_fact_is_only_about_the_claims_own_variables(ask):
    (fact,) = ask("forall H in classes(2): vc(H) <= 2").steps[:1]
    with pytest.raises(Rejected, match="variable of its own"):
        by("queries_as_unknowns", term("forall H in classes: vc(H) <= 2"), fact, facts=[fact.claim])


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        ("forall (G, H) in classes: vc(G) == vc(H)", {"G": 'table("0")', "H": 'table("00", "01")'}),
        ("forall (G, H) in classes: vc(G) == vc(H)", {"G": "{x: x > a}", "H": "{x in Z: a < x < b}"}),
        ("forall (G, H) in classes: vc(G) == vc(H)", {"G": 'table("0")'}),
        ("forall H in classes: vc(H) <= 0", {"H": "{x -> a*x}"}),
        ("forall H in classes(1): vc(H) <= 1", {"H": 'table("00", "01", "10", "11")'}),
    ],
)
def test_the_classes_of_an_example_share_their_points(text, classes):
    chosen = {name: term(f"pdim({each})").args[0] for name, each in classes.items()}
    with pytest.raises(Rejected, match=r"fit|share|of sets"):
        derive("holds_of_these_classes", negation(term(text)), classes=chosen)


def product(a, b):
    return math.nan if 0 in (a, b) and OO in (abs(a), abs(b)) else a * b


OPERATIONS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({}*{})": product,
    "max({}, {})": max,
    "min({}, {})": min,
    "({}/2 + abs({}))": lambda a, b: a / 2 + abs(b),
    "(2^min({}, 9) + 0*sign({}))": lambda a, b: 2 ** min(a, 9) if math.isfinite(b) else math.nan,
}


def combined(text, left, right):
    def oracle(v, w):
        a, b = left[1](v, w), right[1](v, w)
        return math.nan if math.isnan(a) or math.isnan(b) else OPERATIONS[text](a, b)

    return text.format(left[0], right[0]), oracle


LEAVES = [("vc(H)", lambda v, _: v), ("ldim(H)", lambda _, w: w), ("oo", lambda *_: OO), ("2", lambda *_: 2)]
TERMS = st.recursive(
    st.sampled_from(LEAVES),
    lambda t: st.builds(combined, st.sampled_from(list(OPERATIONS)), t, t),
    max_leaves=4,
)
DIMENSIONS = st.sampled_from([-OO, -1, 0, 1, 3, OO])


@settings(max_examples=cases(40))
@given(TERMS, TERMS, DIMENSIONS, DIMENSIONS)
def test_the_unknowns_agree_with_floating_point_infinities(left, right, v, w):
    """Where the translation settles a comparison, it has that truth value; a comparison with none is open."""
    statement = prenex(term(f"forall H in classes: vc(H) == ldim(H) or {left[0]} <= {right[0]}"))
    unknowns, (queries, comparison) = Unknowns(statement), statement.body.children
    given = {}
    for query, number in zip(queries.children, (v, w), strict=True):
        sign, real = unknowns.number(query)
        given |= {sign.name: int(math.copysign(1, number)), real.name: 0} if abs(number) == OO else {}
        given |= {sign.name: 0, real.name: number} if abs(number) < OO else {}
    formula, (a, b) = unknowns.truth(comparison), (side[1](v, w) for side in (left, right))
    open_names = sorted(formula.free - given.keys())
    choices = (
        dict(zip(open_names, row, strict=True)) for row in itertools.product((0, 1), repeat=len(open_names))
    )
    outcomes = {holds(formula, {n: value(term_of(x)) for n, x in (given | each).items()}) for each in choices}
    if not math.isnan(a) and not math.isnan(b):
        assert (a <= b) in outcomes
    else:
        assert outcomes == {False, True}
    if abs(v) < OO and abs(w) < OO and "oo" not in left[0] + right[0]:
        assert outcomes == {a <= b}
