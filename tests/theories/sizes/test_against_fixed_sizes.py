"""Random families with a size: each closed form must agree with the methods for a fixed size, at 1 to 4."""

import re

from hypothesis import given, settings, strategies as st
from scale import cases

from workbench import clock
from workbench.checker.evaluate import holds
from workbench.checker.terms import app, substitute, term_of
from workbench.queries.answering import answer

ORDERS = st.sampled_from(["<", "<=", ">=", ">"])


def filled(pattern, *choices):
    return st.builds(pattern.format, *(st.sampled_from(c) if isinstance(c, list) else c for c in choices))


SPANS = filled(
    "vc({{x in {}^d: sum({} for i in 1..d){} {} {}}})",
    ["R", "Z"],
    ["w[i]*x[i]", "2*w[i]*(x[i] - 1)", "w[i]*x[i]^2", "(x[i] - w[i])^2 - w[i]^2"],
    ["", " + b", " - b*x[1]"],
    st.one_of(ORDERS, st.just("==")),
    ["0", "1", "-3"],
)
POLYNOMIALS = filled(
    "vc({{x: sum(a[i]*x^i for i in {}..d){} {} {}}})",
    ["0", "1"],
    ["", " + c"],
    st.one_of(ORDERS, st.just("!=")),
    ["0", "2"],
)
BOXES = filled(
    "vc({{x in R^d: {}({} for i in 1..d)}})",
    ["all", "not any"],
    filled("{} {} a[i]", ["x[i]", "abs(x[i])", "2*x[i] - 1"], ORDERS),
)
UNIONS = filled(
    "vc({{x: any({} for i in 1..d)}})", ["a[i] < x <= b[i]", "x == 2*a[i]", "abs(x - c[i]) < r[i]"]
)
WORDS = filled(
    "{}({{x in {{0, 1}}^d: {}(x[i] {} a[i] for i in 1..d) where a in {}^d}})",
    ["size", "vc", "ldim"],
    ["all", "any"],
    ORDERS,
    ["{0, 1}", "{0, 1, 2}"],
)
ROWS = filled(
    "{}({{x in 1..d: {}{}}})",
    ["size", "vc", "ldim"],
    st.one_of(filled("x {} a", ORDERS), st.just("x == a")),
    ["", " where a in 1..d", " where a in 0..d"],
)


def last_result(text):
    with clock.limit(120):
        *_, result = answer(text, [text])
    return result


def ends(result):
    return [result.value_term] * 2 if result.status == "exact" else [result.lower_term, result.upper_term]


def check(question):
    general = last_result(question)
    assert general.status in ("exact", "bounded"), question
    for size in range(1, 5):
        fixed = last_result(re.sub(r"\bd\b", str(size), question))
        low, high = (substitute(end, {"d": term_of(size)}) for end in ends(general))
        assert fixed.status == "exact"
        assert holds(app("<=", low, fixed.value_term)), (question, size)
        assert holds(app("<=", fixed.value_term, high)), (question, size)


@settings(max_examples=cases(2))
@given(st.one_of(SPANS, POLYNOMIALS))
def test_combinations_of_features(question):
    check(question)


@settings(max_examples=cases(2))
@given(st.one_of(BOXES, UNIONS))
def test_intersections_and_unions(question):
    check(question)


@settings(max_examples=cases(2))
@given(st.one_of(WORDS, ROWS))
def test_finite_families(question):
    check(question)
