"""What the rules build their premises from, against its meaning at points."""

import itertools

import pytest
from flint import fmpq
from random_terms import term

from workbench.checker.answers import definedness
from workbench.checker.arithmetic.normal import Laws
from workbench.checker.arithmetic.pieces import pieces
from workbench.checker.errors import Rejected, Undefined
from workbench.checker.evaluate import holds, value
from workbench.checker.inequalities.facts import facts_about
from workbench.checker.inequalities.limits import limit
from workbench.checker.registry import needs
from workbench.checker.rules.restatements import parts_of
from workbench.checker.sequents import gap
from workbench.checker.statements import conjuncts, denied
from workbench.checker.steps import checked, conclusions, derive
from workbench.checker.terms import ONE, app

GRID = [fmpq(n, 2) for n in (-4, -1, 0, 1, 2, 3)]
POINTS = [{"x": x, "y": y} for x, y in itertools.product(GRID, repeat=2)]
BY_CASES = ["abs(x)", "sign(x)", "min(x, y)", "max(x, y, 0)", "clip(x, 0, y)", "x if x > y else -y"]


@pytest.mark.parametrize("text", BY_CASES)
def test_the_pieces_of_a_term_cover_every_point_and_give_its_value(text):
    for point in POINTS:
        found = {value(piece, point) for test, piece in pieces(term(text)) if holds(test, point)}
        assert found == {value(term(text), point)}


@pytest.mark.parametrize("text", [*BY_CASES, "x % y", "x^y", "x^(3/2)", "floor(x)", "ceil(x)"])
def test_the_facts_about_a_term_are_true(text):
    facts = facts_about(term(text), frozenset())
    assert all(holds(facts, point) for point in POINTS)


@pytest.mark.parametrize(
    "text", ["x > 0 and y > 0", "x > 0 or y <= 0", "x > 0 implies y == 0", "forall k in 0..1: k*x != y"]
)
def test_a_denial_has_the_other_truth_value(text):
    assert all(holds(denied(term(text)), point) != holds(term(text), point) for point in POINTS)


@pytest.mark.parametrize(("op", "right"), [*itertools.product(("<", "<=", ">=", ">"), ("y", "0"))])
def test_the_gap_of_an_inequality_says_the_same(op, right):
    difference, sign = gap(inequality := term(f"x {op} {right}"))
    assert all(holds(app(sign, difference, 0), point) == holds(inequality, point) for point in POINTS)


@pytest.mark.parametrize("text", ["log(x*y)", "log(-x*y)", "sqrt(x*y^2)", "sqrt(x^2*y)", "abs(x*y)"])
@pytest.mark.parametrize("sign", ["x >= 0", "-x >= 0"])
def test_a_normal_form_keeps_its_value_where_the_signs_hold(text, sign):
    form = Laws({term(sign)}.__contains__).normal(term(text))
    for point in (point for point in POINTS if holds(term(sign), point)):
        try:
            value(term(text), point)
        except Undefined:
            continue
        assert holds(app("==", form, term(text)), point)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a*x", "-oo"), ("-a*x", "oo"), ("a*a*x", "oo"), ("a + x", "oo"), ("atan(a*x)", "-pi/2")],
)
def test_a_limit_takes_the_sign_of_a_parameter(text, expected):
    assert holds(app("==", limit(term(text), "x", 1, {term("a < 0")}.__contains__), term(expected)))


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("1/0 > 0 or true", "proved"),
        ("1/0 > 0 and false", "refuted"),
        ("true and (1/0 > 0 or true)", "proved"),
        ("exists k in 0..1: 1/k > 0", "proved"),
        ("forall k in 0..1: 1/k < 0", "refuted"),
        ("forall k in 0..1 where 1/k > 0: k >= 0", "proved"),
    ],
)
def test_an_answer_that_passes_over_an_undefined_part_asserts_something_false(text, status):
    assert not all(map(holds, definedness(term(text), status)))


def test_an_inner_domain_that_may_be_empty_does_not_join_the_outer_conditions():
    assert parts_of(term("forall x where 1/x > 0: forall k in 1..0: false")) == []


def test_an_answer_needs_a_step_for_each_fact():
    step = derive("evaluation", term("1 < 2"))
    assert conclusions([term("2 > 1")], [step]) == (step,)
    with pytest.raises(Rejected):
        conclusions([term("1 < 2"), term("2 < 1")], [step])


ROOTS = [("roots", [0, 1], [])]


@pytest.mark.parametrize(
    ("rule", "claim", "data"),
    [
        ("linear_over_c", "forall z in C: z != 0", {}),
        ("linear_over_c", "forall z in C: z == 0 or z == 1", {}),
        ("linear_over_c", "forall z in C: not ((z == 0 or z == 1) and z != 0)", {}),
        ("linear_over_c", "forall z in C: exists w in C: w*z == 1", {}),
        ("linear_over_c", "forall z in C: forall w in C: w*z == 0", {}),
        (
            "nullstellensatz",
            "forall z in C: z == 0",
            {"refutation": [(0, [], []), (None, [], []), (None, [(0, ONE)], [0])]},
        ),
        ("farkas", "forall x where x > 0: x >= 1/2", {"refutation": ROOTS}),
        ("farkas", "forall x where x >= 0: x > 0", {"refutation": ROOTS}),
        ("farkas", "forall x where x^2 <= 0: x != 0", {"refutation": ROOTS}),
        (
            "cover",
            "forall x where 0 <= x <= 1: false",
            {"cell": ((term("-1"), term("2")),), "nodes": [("box", 0, None)]},
        ),
        ("solver", "forall x: x/1 == 0", {}),
        ("solver", "forall x: acosh(exp(x)) == acosh(exp(x))", {}),
        ("residues", "forall n in N where n != 1: 2^n % 3 == 1", {"start": 0, "period": 1}),
        ("residues", "forall n in Z: n % 2 == 0 or n % 2 == 1", {"start": 1, "period": 2}),
        ("whole_ranges", "forall n in N: sum(1 for k in 1..n) > 0", {"cuts": [0, 2]}),
        ("whole_ranges", "forall n in N: sum(1 for k in 1..n) < 1", {"cuts": [0, 2]}),
        ("undefined_term", "undefined(sum(1/3^k for k in 1..oo) > 0)", {}),
    ],
)
def test_a_false_claim_is_refused_whatever_is_proved(rule, claim, data):
    with pytest.raises(Rejected):
        checked(rule, term(claim), data, (), pytest.fail)


def test_a_hint_is_finite():
    with pytest.raises(Rejected, match="infinite"):
        needs("limit_by_expansion", term("1 > 0"), {"near": term("oo")})


def test_induction_goes_on_to_the_very_next_case():
    data = {"name": "n", "first": 0, "last": 0, "earlier": []}
    *_, step = needs("induction", term("forall n in N where n == 1: n != 1"), data)
    start = {"n": fmpq(0)}
    assert all(holds(part, start) for part in conjuncts(*step.conditions)) and not holds(step.body, start)


def test_a_change_of_variable_ranges_over_all_reals():
    data = {"name": "n", "value": term("n/2"), "inverse": term("2*n")}
    changed, _ = needs("change_of_variable", term("forall (n, k) in N: n + k >= 0"), data)
    assert changed.variables == (("n", app("R")), ("k", app("N")))
