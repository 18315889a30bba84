"""The rules of logic, and what every rule's claim and data must be."""

import pytest

from workbench.checker.answers import asserted
from workbench.checker.errors import Rejected
from workbench.checker.kleene import interval, truth
from workbench.checker.registry import Tolerance, admit, needs, rule
from workbench.checker.rewriting import rewritten
from workbench.checker.rules.logic import instance_of
from workbench.reading.conventions import read
from workbench.reading.parser import parse

V, W, Q, P = "vc(x >= a)", "vc(x <= a)", "nip(x >= a)", "nip(x <= a)"
GROWTH = "growth(x >= a, n)"
IMAGINARY = "root(x^2 + 1, 1)"


def term(text):
    return read(parse(text))


def terms(*texts):
    return [term(text) for text in texts]


@pytest.mark.parametrize(
    ("name", "claim", "data", "premises"),
    [
        ("evaluation", "1 < 2", {}, []),
        ("consequence", f"{V} > 0", {"facts": terms(f"{V} >= 1")}, [f"{V} >= 1"]),
        (
            "example",
            "exists n in N where n > 2: n < 9",
            {"values": terms("1/2")},
            ["1/2 in N and 1/2 > 2", "1/2 < 9"],
        ),
        (
            "example",
            "not (forall n in N, k in 0..n: k < n)",
            {"values": terms("1", "2")},
            ["1 in N and 2 in 0..1", "not 2 < 1"],
        ),
        (
            "instance",
            "forall y where y > 1: y^2 > 0",
            {"general": term("forall x where x > 0: x^2 > 0"), "values": terms("y")},
            ["forall x where x > 0: x^2 > 0", "forall y where y > 1: y in R and y > 0"],
        ),
        (
            "instance",
            "2 > 0",
            {"general": term("forall n in N: n > 0"), "values": terms("2")},
            ["forall n in N: n > 0", "2 in N"],
        ),
        ("duality", "not (exists x where x > 1: x < 0)", {}, ["forall x where x > 1: not x < 0"]),
        ("duality", "not (forall x where x > 1: x < 0)", {}, ["exists x where x > 1: not x < 0"]),
        (
            "finite_cases",
            "forall n in 0..1 where n > 0: n < 5",
            {},
            ["(0 > 0 implies 0 < 5) and (1 > 0 implies 1 < 5)"],
        ),
        (
            "finite_cases",
            "not (exists n in 0..1 where n > 0: n < 5)",
            {},
            ["not (0 > 0 and 0 < 5 or 1 > 0 and 1 < 5)"],
        ),
        ("substitution", f"{V} > 0", {"facts": terms(f"{V} == 1")}, [f"{V} == 1", "1 > 0"]),
        ("undefined_term", "undefined(forall x: 1/x > 0)", {}, ["not (forall x: x != 0)"]),
        (
            "undefined_query",
            f"undefined(forall n in N where n > 1: {GROWTH} > 0 and {Q})",
            {"query": term(GROWTH)},
            [f"exists n in N where n > 1: undefined({GROWTH})"],
        ),
    ],
)
def test_a_rule_asks_for_exactly_these_premises(name, claim, data, premises):
    assert needs(name, term(claim), data) == terms(*premises)


@pytest.mark.parametrize(
    ("name", "claim", "data"),
    [
        ("evaluation", "1 > 2", {}),
        ("evaluation", "true or x == x", {}),
        ("evaluation", f"{IMAGINARY} < oo", {}),
        ("example", "forall x: x > 0", {"values": terms("1")}),
        ("example", "not (exists x: x > 0)", {"values": terms("0")}),
        ("example", "exists x: x > 0", {"values": []}),
        ("example", "exists x: x > 0", {"values": terms("y")}),
        ("example", "1 > 0", {"values": []}),
        ("duality", "not least(n in N: n > 0) > 0", {}),
        ("duality", "exists x: x > 0", {}),
        ("instance", "1 > 0", {"general": term("exists x: x > 0"), "values": terms("1")}),
        ("instance", "1 > 0", {"general": term("not (forall x: x > 0)"), "values": terms("1")}),
        ("instance", "2 > 0", {"general": term("forall x: x > 0"), "values": terms("1")}),
        ("consequence", f"{V} == 1", {"facts": terms(f"{V} >= 1")}),
        ("consequence", f"{V} == 0", {"facts": terms(f"{V} >= 1")}),
        ("substitution", f"{V} == 1", {"facts": terms(f"{V} >= 1")}),
        ("substitution", "1 + 1 == 3", {"facts": terms("1 + 1 == 2")}),
        ("substitution", f"{V} == 1", {"facts": terms(f"forall n in 1..0: {V} == 1")}),
        ("undefined_term", "not 1/0 > 0", {}),
        ("undefined_query", f"undefined(false and {Q})", {"query": term(Q)}),
        ("undefined_query", f"undefined(true or {Q})", {"query": term(Q)}),
        ("undefined_query", f"undefined(false implies {Q})", {"query": term(Q)}),
        ("undefined_query", f"undefined((1 if true else {V}) > 0)", {"query": term(V)}),
        ("undefined_query", f"undefined(undefined({Q}))", {"query": term(Q)}),
        ("undefined_query", f"undefined(exists n in 1..0: {Q})", {"query": term(Q)}),
        ("undefined_query", "undefined(1/0 > 0)", {"query": term("1/0")}),
        ("identity", "forall x: abs(x) == x", {}),
        ("identity", "forall z in C: z == z", {}),
        ("identity", f"forall y: {IMAGINARY} + y == y + {IMAGINARY}", {}),
        ("identity", "forall y: sum(i for i in N) - sum(i for i in N) + y == y", {}),
        ("identity", "forall y: min(x for x in R) + y == y + min(x for x in R)", {}),
        ("identity", "forall k in N: root(x^2 + 1, k) == root(x^2 + 1, k)", {}),
        ("identity", "forall x in {1, oo}: x - x == 0", {}),
        ("identity", "forall x in {(1, 2)}: x - x == 0", {}),
        ("no_such_rule", "true", {}),
    ],
)
def test_false_steps_are_rejected(name, claim, data):
    with pytest.raises(Rejected):
        needs(name, term(claim), data)


def test_finite_loops_and_sets_are_numbers():
    assert (
        needs(
            "identity",
            term("forall x in {1, 2}, y: sum(i for i in 0..2) + x == x + sum(i for i in 0..2)"),
            {},
        )
        == []
    )


def test_a_fact_binds_no_variable_but_those_of_its_query():
    with pytest.raises(Rejected):
        rewritten(term(f"{V} == 1"), terms(f"forall k in 1..0: {V} == k"))


@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: [(term("1"), x)], lambda x: {"k": (0, [x])}])
def test_the_hints_for_a_real_claim_must_be_real(wrap):
    admit(Tolerance(), term("1 > 0"), {"hint": wrap(term("sqrt(2)")), "other": []})
    admit(Tolerance(nonreal=True), term("nip({z in C: z == a})"), {"hint": wrap(term(IMAGINARY))})
    with pytest.raises(Rejected):
        admit(Tolerance(), term("1 > 0"), {"hint": wrap(term(IMAGINARY)), "other": []})


def test_a_domain_sees_only_earlier_variables():
    allowed, _ = instance_of(term("exists (k in 0..n, n in 0..n): k > 5"), terms("6", "7"))
    assert allowed == term("6 in 0..n and 7 in 0..n")


def test_a_rule_cannot_be_replaced():
    def evaluation(claim):
        return None

    with pytest.raises(Rejected):
        rule(evaluation)


@pytest.mark.parametrize(
    ("expression", "low", "high"),
    [
        (f"-{V}", "-4", "-1"),
        (f"{V} - {W}", "-2", "6"),
        (f"2*{V}*{V}", "2", "32"),
        (f"{V}/2", "1/2", "2"),
        (f"{V}^{V}", "1", "256"),
        (f"max(sqrt({V}), {W})", "1", "3"),
    ],
)
def test_bounds_pass_through_increasing_operations(expression, low, high):
    facts = terms(f"{V} >= 1", f"{V} >= 0", f"{V} <= 4", f"{V} <= 5", f"{W} >= -2", f"{W} <= 3")
    assert tuple(map(str, interval(term(expression), facts))) == (low, high)


@pytest.mark.parametrize(
    ("statement", "facts", "outcome"),
    [
        (f"{V} > 1", [f"{V} >= 1"], None),
        (f"{V} < 1", [f"{V} >= 1"], False),
        (f"{V} != 2", [f"{V} >= 1", f"{V} <= 3"], None),
        (f"{V} == 2", [f"{V} >= 2", f"{V} <= 2"], True),
        (f"{V} < oo", [f"{V} >= 1"], None),
        (f"{V} <= oo", [], None),
        (f"{V} >= 1", [f"{W} >= 1"], None),
        (f"{V} >= 1", [f"{V} >= {W}"], None),
        (f"{V} > 0", [f"{V} >= {W}", f"{V} == 1"], True),
        (f"{V}*{V} >= 1", [f"{V} >= -1", f"{V} <= 2"], None),
        (f"{V}*{W} >= 0", [f"{V} >= 0", f"{V} <= 1", f"{W} >= 1"], None),
        (f"{V}*{W} >= 0", [f"{V} >= 0", f"{V} <= 1", f"{W} >= 0", f"{W} <= 1"], True),
        (f"{V} + {W} >= 1", [f"{V} >= 0", f"{W} >= 1"], True),
        (f"{V} + {W} <= oo", [f"{V} >= 0", f"{W} <= 0"], None),
        (f"(1/2)^{V} >= 1/2", [f"{V} >= 1", f"{V} <= 2"], None),
        (f"{V}^(-1) >= 1", [f"{V} >= 1", f"{V} <= 2"], None),
        (f"2/{V} >= 2", [f"{V} >= 1", f"{V} <= 2"], None),
        (f"{V}/(-1) >= -1", [f"{V} >= 1", f"{V} <= 2"], None),
        (f"abs({V}) >= 1", [f"{V} >= -1", f"{V} <= 2"], None),
        (Q, [f"not {Q}"], False),
        (f"not {Q}", [], None),
        (f"not ({Q} or {P})", [Q], False),
        (f"{Q} and {P}", [Q], None),
        (f"{Q} and {P}", [Q, P], True),
        (f"{Q} and {P}", [f"not {P}"], False),
        (f"{Q} or {P}", [f"not {Q}"], None),
        (f"{Q} or {P}", [f"not {Q}", f"not {P}"], False),
        (f"{Q} implies {P}", [Q], None),
        (f"{Q} implies {P}", [Q, f"not {P}"], False),
        (f"{Q} iff {P}", [Q], None),
        (f"{Q} iff {P}", [], None),
        (f"{Q} iff {P}", [Q, f"not {P}"], False),
        (f"false if {Q} else true", [Q], False),
        (f"false if {Q} else true", [], None),
        ("1/0 > 0", [], None),
    ],
)
def test_what_follows_from_facts(statement, facts, outcome):
    assert truth(term(statement), terms(*facts)) is outcome


GUARDED = "(n + 1 if n >= 1 else 1/0)"
UNLISTED = "(n + 1 if n in N and n >= 1 else 1/0)"


@pytest.mark.parametrize(
    ("statement", "value"),
    [
        ("forall n in N where n >= 1: @ > 0", "(n + 1)"),
        ("forall n in N: @ > 0", GUARDED),
        ("forall n in Z: @ > 0", UNLISTED),
        ("forall n in N where n >= 1: forall n in N: @ > 0", GUARDED),
        ("forall n in N where n >= 1: forall k in N: @ > k", "(n + 1)"),
        ("forall n in N where @ > 0, n >= 1: n > 0", UNLISTED),
        ("forall n in N: undefined(@)", GROWTH),
        ("forall n in N: min_risk(@*t^2, at=1/2) > 0", GROWTH),
    ],
)
def test_a_query_gives_way_to_its_value_only_within_the_guards(statement, value):
    fact = term(f"forall n in N where n >= 1: {GROWTH} == n + 1")
    assert rewritten(term(statement.replace("@", GROWTH)), [fact]) == term(statement.replace("@", value))


@pytest.mark.parametrize(
    ("statement", "fact", "result"),
    [
        (f"{Q} or {P}", Q, f"true or {P}"),
        (f"{Q} or {P}", f"not {P}", f"{Q} or false"),
        (f"undefined({Q})", f"{Q} iff (1/0 > 0 or true)", f"undefined({Q})"),
        (f"undefined({Q})", f"{Q} iff (exists x: 1/x > 0)", f"undefined({Q})"),
        (f"not {Q}", f"{Q} iff (1 > 0 or true)", "not (1 > 0 or true)"),
    ],
)
def test_truth_values_in_place_of_queries(statement, fact, result):
    assert rewritten(term(statement), [term(fact)]) == term(result)


@pytest.mark.parametrize(
    ("question", "status", "parts", "statements"),
    [
        ("x > 0", "proved", {}, ["forall x: x > 0"]),
        ("x > 0", "refuted", {}, ["not (forall x: x > 0)"]),
        (Q, "exact", {"value": "true"}, [f"{Q} iff true"]),
        (V, "bounded", {"lower": "1", "upper": "2"}, [f"{V} >= 1", f"{V} <= 2"]),
        ("1/x", "undefined", {}, ["undefined(forall x: 1/x == 1/x)"]),
        ("vc(1/x > a)", "exact", {"value": "1"}, ["vc(1/x > a) == 1", "forall (x, a): x != 0"]),
    ],
)
def test_what_an_answer_asserts(question, status, parts, statements):
    given = {name: term(part) for name, part in parts.items()}
    assert asserted(term(question), status, **given) == terms(*statements)


@pytest.mark.parametrize(
    ("question", "status", "parts"),
    [
        (V, "exact", {"value": "y"}),
        (V, "exact", {"value": V}),
        (V, "proved", {}),
        (Q, "proved", {"value": "false"}),
        (V, "bounded", {"lower": "1"}),
        (V, "unknown", {}),
    ],
)
def test_a_malformed_answer_asserts_nothing(question, status, parts):
    with pytest.raises(Rejected):
        asserted(term(question), status, **{name: term(part) for name, part in parts.items()})


def test_a_finite_quantifier_is_its_cases_where_it_has_a_value():
    claim = "forall x: (exists t in {1, 2}: 1/(x - t) > 0) iff 1/(x - 1) > 0 or 1/(x - 2) > 0"
    assert needs("finite_cases", term(claim), {}) == terms("forall x: forall t in {1, 2}: x - t != 0")
    for wrong in (claim.replace(" or ", " and "), claim.replace("{1, 2}", "{1, 2, 3}")):
        with pytest.raises(Rejected):
            needs("finite_cases", term(wrong), {})
