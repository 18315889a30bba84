"""What the rules build their premises from, against its meaning at points."""

import itertools

import pytest
from flint import arb, fmpq
from random_terms import term

from workbench.checker import registry
from workbench.checker.answers import definedness
from workbench.checker.arithmetic.balls import enclose
from workbench.checker.arithmetic.normal import Laws, is_plainly_positive, normal
from workbench.checker.arithmetic.pieces import pieces, replaced, resolved
from workbench.checker.arithmetic.polynomials import Ring
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined
from workbench.checker.equivalence import same
from workbench.checker.errors import Rejected, Undefined
from workbench.checker.evaluate import holds, value
from workbench.checker.farkas import solution_interval
from workbench.checker.registry import needs, procedure, rule as new_rule
from workbench.checker.rules.algebra import normalised
from workbench.checker.rules.restatements import parts_of
from workbench.checker.sequents import definedness as has_value, gap
from workbench.checker.statements import conjuncts, denied
from workbench.checker.steps import checked, conclusions, derive
from workbench.checker.terms import ONE, Var, app
from workbench.checker.unknowns import canonical, facts_about, relations
from workbench.prover.limits import limit_of
from workbench.prover.proving import prove
from workbench.reading.parser import parse
from workbench.theories.algebra.procedures.complex_field import written_out
from workbench.theories.analysis.procedures.regions import taylor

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


@pytest.mark.parametrize(
    "text", ["log(x*y)", "log(-x*y)", "sqrt(x*y^2)", "sqrt(x^2*y)", "sqrt(x^2)", "sqrt(x^3)", "abs(x*y)"]
)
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
    assert holds(
        app("==", limit_of(term(text), "x", term("oo"), -1, {term("a < 0")}.__contains__), term(expected))
    )


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("1/0 > 0 or true", "proved"),
        ("1/0 > 0 and false", "refuted"),
        ("true and (1/0 > 0 or true)", "proved"),
        ("exists k in 0..1: 1/k > 0", "proved"),
        ("forall k in 0..1: 1/k < 0", "refuted"),
        ("forall k in 0..1 where 1/k > 0: k >= 0", "proved"),
        ("false or (1/0 > 0 or true)", "proved"),
        ("1/0 > 0 implies true", "proved"),
        ("true implies (1/0 > 0 or true)", "proved"),
        ("true and (1/0 > 0 and false)", "refuted"),
        ("1 > 0 or 1/0 > 0 implies 1/0 > 0 or true", "proved"),
    ],
)
def test_an_answer_that_passes_over_an_undefined_part_asserts_something_false(text, status):
    assert not all(map(holds, definedness(term(text), status)))


def test_a_number_that_passes_over_an_undefined_part_gets_no_value():
    typed = parse("1 if 1/0 > 0 or true else 0")
    assert not all(map(holds, definedness(typed, "exact")))
    # As it is read, nothing is passed over, so its value cannot be proved.
    with pytest.raises(Rejected):
        prove(term(f"({typed}) == 1"))


def test_an_inner_domain_that_may_be_empty_does_not_join_the_outer_conditions():
    assert parts_of(term("forall x where 1/x > 0: forall k in 1..0: false")) == []


def test_an_answer_needs_a_step_for_each_fact():
    step = derive("evaluation", term("1 < 2"))
    assert conclusions([term("2 > 1")], [step]) == (step,)
    with pytest.raises(Rejected):
        conclusions([term("1 < 2"), term("2 < 1")], [step])


UNIT = ((term("0"), ONE),)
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
            {"refutation": [(Var("z"), [], []), (None, [], []), (None, [(Var("z"), ONE)], [Var("z")])]},
        ),
        ("farkas", "forall x where x > 0: x >= 1/2", {"refutation": ROOTS}),
        ("farkas", "forall x where x >= 0: x > 0", {"refutation": ROOTS}),
        ("farkas", "forall x where x^2 <= 0: x != 0", {"refutation": ROOTS}),
        (
            "cover",
            "forall x where 0 <= x <= 1: false",
            {"cell": ((term("-1"), term("2")),), "nodes": [("box", 0, None)]},
        ),
        ("linear_over_c", "exists w in C: w == 0 and w == 1", {}),
        ("linear_over_c", "not (forall w in C: w != 0 or w != 1)", {}),
        ("linear_over_c", "exists w in C: w == 0 and w != 0", {}),
        ("linear_over_c", "forall z in C: 1 == 2", {}),
        ("farkas", "forall x where x^2 > 0: x^4 < 0 or x^2 > 1/9", {"refutation": [("roots", [0], [])]}),
        ("cover", "forall x where x > 0: false", {"cell": ((ONE, term("2")),), "nodes": [("box", 0, None)]}),
        ("cover", "forall x: (x > -1 if x > 1/2 else x < -1)", {"cell": UNIT, "nodes": [("box", 0, None)]}),
        ("cover", "forall x: (x < -1 if x > 1/2 else x > -1)", {"cell": UNIT, "nodes": [("box", 0, None)]}),
        ("cover", "forall x: (1 if x >= 0 else -1) < 0", {"cell": UNIT, "nodes": [("box", 0, None)]}),
        ("solver", "forall x: x/1 == 0", {}),
        ("solver", "forall x: acosh(exp(x)) == acosh(exp(x))", {}),
        ("undefined_term", "undefined(max(1/3^k for k in 1..oo) > 0)", {}),
    ],
)
def test_a_false_claim_is_refused_whatever_is_proved(rule, claim, data):
    with pytest.raises(Rejected):
        checked(rule, term(claim), data, (), pytest.fail)


def test_a_hint_is_finite():
    with pytest.raises(Rejected, match="infinite"):
        needs("dichotomy", term("1 > 0"), {"test": term("oo")})


def test_induction_goes_on_to_the_very_next_case():
    data = {"name": "n", "first": 0, "last": 0, "earlier": []}
    *_, step = needs("induction", term("forall n in N where n == 1: n != 1"), data)
    start = {"n": fmpq(0)}
    assert all(holds(part, start) for part in conjuncts(*step.conditions)) and not holds(step.body, start)


def test_a_change_of_variable_ranges_over_all_reals():
    data = {"name": "n", "value": term("n/2"), "inverse": term("2*n")}
    changed, _ = needs("change_of_variable", term("forall (n, k) in N: n + k >= 0"), data)
    assert changed.variables == (("n", app("R")), ("k", app("N")))


@pytest.mark.parametrize(
    ("rewrite", "text"),
    [
        (normal, "sin(x + y) + cos(2*x - y)"),
        (normal, "sin(atan(x)) + 2*cos(atan(y)) + sin(7*pi/6) + cos(5*pi/7)"),
        (normal, "abs(x - y)^3 + abs(x)^2 + sqrt(x^2*(1 + y^2))"),
        (canonical, "sum(i - k for i in 2..3 for k in -1..1)"),
        (normal, "sauer(floor(x)^2, 2) + binomial(x, 2)"),
        (canonical, "sum(i*k*x for i in 1..2 for k in 0..i if k != 1)"),
        (written_out, "sum(x^k for k in 1..3) + sum(x for k in 1..ceil(y))"),
        (lambda each: resolved(each, lambda test: test == term("2 >= 0")), "abs(2)*x if x > 0 else abs(y)"),
        (lambda each: replaced(each, term("x + x"), term("2*x")), "exp(x + x) + y"),
    ],
)
def test_a_rewritten_term_keeps_its_value(rewrite, text):
    difference, tiny = rewrite(term(text)) - term(text), term("10^-20")
    assert all(holds(app("<", side, tiny), point) for side in (difference, -difference) for point in POINTS)


def test_a_claim_in_normal_form_says_the_same():
    claim = term("forall (x, y) where x > 0, exp(y) > 1: exp(x)*exp(y) > 3 and not log(x) > 0")
    new = normalised(claim, Laws())
    for point in POINTS:
        before, after = (holds(app("and", *each.conditions, each.body), point) for each in (claim, new))
        assert before == after


def test_the_relations_between_terms_are_true():
    atoms = [term(text) for text in ("exp(2*x)", "exp(3*x)", "log(y)", "y^x", "sin(x)", "cos(x)", "floor(y)")]
    found = list(relations(atoms, frozenset()))
    assert term("exp(2*x)^3 == exp(3*x)^2") in found
    assert all(holds(fact, point) for fact in found for point in POINTS[::5])


@pytest.mark.parametrize(
    ("rows", "is_solvable"),
    [
        ([("x", ">="), ("-x", ">=")], True),
        ([("x^2 - 2", ">"), ("x^2 - 3", "==")], True),
        ([("1 - x^2", ">"), ("x^2 - 1/4", ">")], True),
        ([("x", ">"), ("-x", ">=")], False),
    ],
)
def test_rows_in_one_unknown(rows, is_solvable):
    ring = Ring(term("x"))
    found = solution_interval([(ring.polynomial(term(text)), op) for text, op in rows])
    assert (found is not None) == is_solvable


def test_a_missing_power_of_a_polynomial_has_the_coefficient_zero():
    assert holds(term("1.41 < root(x^2 - 2, 1) < 1.42"))


def test_a_positive_number_may_lie_below_one():
    assert not holds(defined(term("acosh(exp(x))")), {"x": fmpq(-1)})


def test_three_minus_signs_are_one():
    product = app("*", term("a"), term("-b"), term("-c"), term("-d"))
    assert same(product, term("-a*b*c*d")) and not same(product, term("a*b*c*d"))


def test_the_parts_of_a_nested_statement_must_have_values():
    parts = has_value(term("forall k in 0..1: sum(sum(1/(i + j) for j in 0..i) for i in 0..k) > 0"))
    assert any(str(part.body) == "i + j != 0" for part in parts if hasattr(part, "body"))


def test_a_quotient_tends_to_the_quotient_of_the_limits():
    assert holds(
        app("==", limit_of(term("(a + 1/x)/(2 + 1/x)"), "x", term("oo"), -1), term("a/2")), {"a": fmpq(1)}
    )


def test_nothing_outside_the_checker_becomes_a_rule_or_takes_ones_name():
    def evaluation(claim):
        return None

    def trusted(claim):
        return None

    needs("evaluation", term("true"), {})
    with pytest.raises(Rejected, match="two rules"):
        procedure(evaluation)
    with pytest.raises(Rejected, match="in the checker"):
        new_rule(trusted)


@pytest.mark.parametrize("power", range(-3, 5))
def test_the_derivative_of_a_power(power):
    expected, formula = power * fmpq(2) ** (power - 1), app("^", term("x"), power)
    assert value(derivative(formula, "x"), {"x": fmpq(2)}) == expected
    assert taylor(formula, {"x": arb(2)}, "x", 2)[1].overlaps(arb(expected))


def test_an_odd_power_of_a_ball_around_zero_may_be_negative():
    assert enclose(term("x^3"), {"x": arb(0, 1)}).contains(-1)


def test_zero_is_not_plainly_positive():
    assert not is_plainly_positive(term("log(1)")) and not is_plainly_positive(term("1 - 1"))


def test_a_step_rests_on_its_procedure(monkeypatch):
    def believed(claim):
        return None

    monkeypatch.setattr(registry, "_RULES", dict(registry.all_rules()))
    procedure(believed)
    assert derive("believed", term("1 > 0")).kinds == {"checker", "procedure:believed"}
