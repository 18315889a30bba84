"""For each check of a rule, a step that only it stops. `mutate_checker.py` finds the checks that lack one."""

import re

import pytest

from workbench.checker.equivalence import same
from workbench.checker.errors import Rejected
from workbench.checker.expansion import Expansion
from workbench.checker.registry import Cited, Unsatisfiable, needs
from workbench.checker.replay import Reader
from workbench.checker.rules.theories import unfolded
from workbench.checker.sorts import require_well_formed
from workbench.checker.statements import conjuncts
from workbench.checker.terms import FALSE, REALS, TRUE, Binder, Call, Term, Var, app, family
from workbench.checker.theory import Definition, Theorem, assuming, library
from workbench.reading.schemas import read_schema

CALLED = ("vc", "nip", "limit", "derivative", "continuous", "dual", "approaches")
V = "vc({x: x > a where a in R})"
PARTIAL = "inf(t: log(t))"
I = "root(z -> z^2 + 1, 0)"  # noqa: E741
SUM = "sum(k for k in 1..n)"
THEOREMS = {
    "positive": "forall x where x > 0: x^3 > 0",
    "above": "forall (x, y): x + y^2 >= x",
    "real": "forall x in R: x^2 != -1",
    "first": "forall v in R^1: v > 0",
    "guarded": "forall c where (forall t where 1/t > c: 1/t > c): c == c",
    "total": "forall H in classes: vc(H) >= -1",
}


def term(text):
    return read_schema(text, CALLED, "abcfhknstvxyzGH")


def terms(*texts):
    return [term(text) for text in texts]


def cited(name, context="false", **values):
    return {"name": name, "context": term(context), "values": {n: term(v) for n, v in values.items()}}


def slope(anchor="0", region="x > 0"):
    return {"name": "x", "anchor": term(anchor), "above": True, "strict": False, "region": terms(region)}


def cover(*nodes, cell=(("0", "1"),)):
    return {"cell": tuple(tuple(terms(*ends)) for ends in cell), "nodes": list(nodes)}


def needed(rule, claim, data):
    with assuming(Theorem(name, term(text)) for name, text in THEOREMS.items()):
        return needs(rule, term(claim), data)


BOX, BOTH = ("box", 0, None), [(term("1"), [0]), (term("1"), [1])]
EITHER = "forall x where x > 0 or x < 0: false"
STEP = {"name": "n", "first": 0, "last": 0, "earlier": [terms("n")]}

# A rule, a claim, its data, and words of the refusal.
REFUSED = [
    ("differentiation", "derivative((x, y) -> x*y, 1) == 1", {}, "one real variable"),
    ("differentiation", "derivative(x -> x, oo) == 1", {}, "one real variable"),
    ("limit_by_expansion", "limit(x -> x, 0, 0) == 0", {}, "one side"),
    ("limit_by_expansion", "limit((x, y) -> x, 0, 1) == 0", {}, "one variable"),
    ("limit_by_expansion", "forall y: limit(x -> y, 0, 1) == y", {}, "one variable"),
    ("limit_by_expansion", "limit(x -> 1/x, oo, 1) == 0", {}, "cannot be approached"),
    ("limit_by_expansion", f"limit(x -> 0*x, {V}, 1) == 0", {}, "cannot be approached"),
    ("limit_by_expansion", "forall x: limit(x -> x, x, 1) == oo", {}, "cannot be approached"),
    ("limit_by_expansion", "limit(x -> 1/0, 0, 1) == 0", {}, "no limit"),
    ("limit_by_expansion", "limit(x -> 0*sqrt(x), 0, -1) == 0", {}, "no limit"),
    ("limit_by_expansion", "limit(x -> 0/sin(x), oo, -1) == 0", {}, "no limit"),
    ("extremum", "forall x: inf(x: x) >= x", {}, "captured"),
    ("extremum", "inf(x: x) >= 0", {"values": terms("1")}, "other law"),
    ("extremum", "sup(x where x > 0: x) >= 0", {}, "other law"),
    ("extremum", "inf(x in 1..0: x) >= oo - oo", {}, "may have no value"),
    ("extremum", "forall n in N: inf(k in 0..n: k) >= 0", {}, "must be fixed"),
    ("extremum", f"inf(x where x > {V}: 1) >= 0", {}, "may have no value"),
    ("consequence", "forall x where x > 0: x > 1", {"facts": []}, "do not imply"),
    (
        "consequence",
        f"forall x where x > {PARTIAL}: x > {PARTIAL}",
        {"facts": []},
        "do not imply",
    ),
    ("rewriting", "1 > 0", {"equations": [(term("1"), TRUE)]}, "sorts differ"),
    ("chain", "1/0 == 1/0", {"links": []}, "needs a link"),
    ("chain", "3 < 2", {"links": terms("1 < 2")}, "broken"),
    ("chain", "1 < 0", {"links": terms("1 < 2", "2 > 0")}, "turns round"),
    ("chain", "1 < 0", {"links": terms("1 < 2")}, "something else"),
    ("chain", "1 < 1", {"links": terms("1 <= 1")}, "something else"),
    (
        "cover",
        "2^(10^9) > 0 or sum(k for k in N) > 0",
        {"cell": (), "nodes": [("box", 0, None)]},
        "may have no value",
    ),
    ("cite", "1 > 2", cited("positive", x="1"), "not its conclusion"),
    ("cite", "true", cited("above", x="1"), "needs a value"),
    ("cite", "true", cited("positive", x="1", y="1"), "has no variable"),
    ("cite", "forall y: y + y^2 >= y", cited("above", x="y"), "free variable"),
    ("cite", "forall x in {oo}: x^2 != -1", cited("real", "forall x in {oo}: false", x="x"), "finite"),
    ("cite", "true", cited("real", x="sum(k for k in N)"), "may have no value"),
    ("cite", "true", cited("first", v="[1]"), "wrong sort"),
    ("definition", "1 > 2", {"name": "limit", "other": TRUE}, "not its meaning"),
    ("parts", f"(1 > 0 if {V} > 0 else 1 > 0)", {}, "no parts"),
    ("change_of_variable", "forall x: x > 0", {"name": "y", "value": Var("x"), "inverse": Var("x")}, "own"),
    (
        "change_of_variable",
        "forall x: x > 0",
        {"name": "x", "value": term("x < oo"), "inverse": TRUE},
        "finite",
    ),
    ("identity", "forall x: x < x", {}, "an equation"),
    ("identity", f"forall x: {V} - {V} == 0", {}, "no query"),
    ("solver", "forall k in 1/2..0: false", {}, "domain may be undefined"),
    ("farkas", EITHER, {"refutation": [("split", [1], [])]}, "need not hold"),
    ("farkas", EITHER, {"refutation": [("roots", [0, 1], [])]}, "need not hold"),
    ("farkas", "forall x where x >= 2: x >= 1", {"refutation": [("sum", [], BOTH)] * 2}, "too many"),
    ("farkas", "forall x in classes(2): x == x", {"refutation": []}, "not real"),
    ("cover", "forall x: x >= 0", cover(BOX, cell=[("0", "x")]), "bad cell"),
    ("cover", "forall x in {1}: x >= 0", cover(BOX), "not real"),
    ("cover", "forall x: x >= 0", cover(("cut", 0, term("oo")), BOX, BOX), "must be finite"),
    (
        "cover",
        "forall (x, y): x >= 0",
        cover(("low", 2, None), cell=[("0", "1/2")] * 2),
        "one variable",
    ),
    ("monotone", "forall x: x >= 0", slope(anchor="x"), "anchor"),
    ("monotone", "forall x: x < oo", slope(), "finite inequality"),
    ("linear_over_c", "forall z in C: z*sum(k for k in N) == z*sum(k for k in N)", {}, "may have no value"),
    ("linear_over_c", f"forall z in C where z == {V}: z == {V}", {}, "no polynomial"),
    ("linear_over_c", f"forall x: log(1 + (x*{I})^2)*0 == 0", {}, "non-real argument"),
    ("linear_over_c", "forall z in {1/0}: z == z", {}, "may be undefined"),
    ("linear_over_c", "forall z in GF(2): z^2 == z", {}, "no domain"),
    (
        "nullstellensatz",
        "forall z in C: z != 0",
        {"refutation": [(term("z + 1"), [], [])]},
        "no such polynomial",
    ),
    ("nullstellensatz", "forall z in C: z == z", {"refutation": [(None, [], [])] * 2}, "too many"),
    ("from_instances", f"forall x: 2^{V} < oo", {"instances": []}, "may be infinite"),
    ("assumed_instances", "forall x in classes(2): x > 0", {"instances": []}, "not real"),
    ("assumed_instances", f"forall k in 0..{V}: k >= 0", {"instances": []}, "more than real"),
    ("assumed_instances", "forall x: x > 0", {"instances": [(term("forall y: y > 0"), [])]}, "one value"),
    (
        "assumed_instances",
        "forall x: x > 0",
        {"instances": [(term("forall y: y > 0"), terms("z"))]},
        "value has",
    ),
    ("least_value", "least(n in N: n > 0) >= 1", {}, "`==`"),
    ("least_value", "forall n in N: least(n in N: n > 0) == n", {}, "variable of the search"),
]

# A rule, a false or undefined claim, its data, and the one premise that is false.
FALSE_PREMISES = [
    ("differentiation", "forall a where 1/a > 0: derivative(x -> x, a) == 1", {}, "forall a: a != 0"),
    ("differentiation", "derivative(x -> abs(x), 0) == 0", {}, "abs(0) != 0"),
    ("differentiation", "derivative(x -> x, 1/0) == 1", {}, "0 != 0"),
    ("differentiation", "derivative(x -> x, 0) == 2", {}, "1 == 2"),
    ("continuous_formula", "continuous(x -> x, x -> 1/x > 0)", {}, "forall x: x != 0"),
    ("continuous_formula", "continuous(x -> 1/x, x -> true)", {}, "forall x: x != 0"),
    (
        "continuous_formula",
        "continuous((x, y) -> x^y, (x, y) -> y >= 0)",
        {},
        "forall (x, y) where y >= 0: (y >= 0 or x != 0) and (x >= 0 or y in Z) and x > 0",
    ),
    ("limit_by_expansion", "limit(x -> 0, 1/0, 1) == 0", {}, "0 != 0"),
    ("limit_by_expansion", "limit(x -> x, 0, 1) == 1", {}, "0 == 1"),
    ("extremum", "inf(x where 1/x > 0: 1) >= 0", {}, "forall x: x != 0"),
    ("extremum", "inf(x where x < x: 1) >= 1/0", {}, "0 != 0"),
    ("extremum", "inf(x: x) >= 0", {}, "forall x: x >= 0"),
    ("extremum", "inf(x: 1/x) <= 1", {"values": terms("1")}, "forall x: x != 0"),
    ("extremum", "inf(x in N: x) <= -1", {"values": terms("-1")}, "-1 in N"),
    ("extremum", "inf(x in N: x) <= -1", {"values": terms("0")}, "0 <= -1"),
    ("consequence", "forall x where 1/x > 0: 1/x > 0", {"facts": []}, "forall x: x != 0"),
    ("consequence", "forall x: x > 0", {"facts": terms("x > 0")}, "forall x: x > 0"),
    ("finite_cases", "forall x where 1/x > 0: (forall k in {1}: x > k) iff x > 1", {}, "forall x: x != 0"),
    (
        "finite_cases",
        "forall x: (forall k in {1}: 1/x > k) iff 1/x > 1",
        {},
        "forall x: forall k in {1}: x != 0",
    ),
    ("rewriting", "1 > 2", {"equations": [terms("1", "3")]}, "1 == 3"),
    ("rewriting", "1 > 2", {"equations": [terms("1", "0 + 1")]}, "0 + 1 > 2"),
    (
        "rewriting",
        "forall x: forall y: y > 0",
        {"equations": [terms("0", "x - x")]},
        "forall x: forall y: y > x - x",
    ),
    (
        "rewriting",
        "forall x where x == 1: forall x: x > 0",
        {"equations": [terms("x", "1")]},
        "forall x where x == 1: forall x: x > 0",
    ),
    ("chain", "2 < 1", {"links": terms("2 < 3", "3 <= 1")}, "3 <= 1"),
    ("cite", "forall a: a^3 > 0", cited("positive", "forall a: false", x="a"), "forall a: a > 0"),
    (
        "cite",
        "forall z in C: z^2 != -1",
        cited("real", "forall z in C: false", x="z"),
        "forall z in C: z in R",
    ),
    ("cite", "vc({x: 1/x > 0}) >= -1", cited("total", H="{x: 1/x > 0}"), "forall x: x != 0"),
    (
        "cite",
        "forall a where 1/a > 0: a^2 != -1",
        cited("real", "forall a where 1/a > 0: false", x="a"),
        "forall a: a != 0",
    ),
    (
        "cite",
        "forall x where 1/x > 0: (1/x)^3 > 0",
        cited("positive", "forall x where 1/x > 0: false", x="1/x"),
        "forall x: x != 0",
    ),
    ("cite", "true", cited("guarded", c="0"), "forall t: t != 0"),
    ("definition", "1 > 2", {"name": "limit", "other": term("1 > 2")}, "1 > 2"),
    ("parts", "forall x: x^2 >= 0 and x > 0", {}, "forall x: x > 0"),
    ("parts", "forall x: x > 1 iff x > 0", {}, "forall x where x > 0: x > 1"),
    ("parts", "forall x: x > 0 iff x > 1", {}, "forall x where x > 0: x > 1"),
    ("parts", "1 == 2", {}, "1 >= 2"),
    ("parts", "2 == 1", {}, "2 <= 1"),
    ("cut", "forall x: x > 0", {"lemmas": terms("x > 1")}, "forall x: x > 1"),
    ("cut", "forall x: x > 0", {"lemmas": terms("x == x")}, "forall x where x == x: x > 0"),
    ("dichotomy", "forall x: x != 0", {"test": term("x > 0")}, "forall x where x <= 0: x != 0"),
    (
        "change_of_variable",
        "forall x: x > 0",
        {"name": "x", "value": term("-x"), "inverse": term("-x")},
        "forall x: -x > 0",
    ),
    ("normal_form", "forall x: x > 0", {"signs": ()}, "forall x: x > 0"),
    ("normal_form", "forall x: abs(x) <= x", {"signs": (term("x >= 0"),)}, "forall x: x >= 0"),
    ("monotone", "forall x where x >= 0: x >= 1", slope(), "forall x where x >= 0: 0 - 1 >= 0"),
    ("monotone", "forall x where x >= 0: -x >= 0", slope(), "forall x where x > 0: -1 >= 0"),
    ("monotone", "forall x where x >= 0, 1/x > 0: x >= 0", slope(), "forall x where x >= 0: x != 0"),
    ("monotone", "forall x where x >= 1: log(x) >= 0", slope("1", "x != 0"), "forall x where x != 0: x > 0"),
    (
        "assumed_instances",
        "forall x: x > 0",
        {"instances": [(term("forall y: y > 1"), terms("x"))]},
        "forall y: y > 1",
    ),
    ("assumed_instances", "forall x: x > 0", {"instances": []}, "forall x: x > 0"),
    (
        "from_instances",
        "forall x: x > 0",
        {"instances": [(term("forall y: y > 1"), terms("x"))]},
        "forall y: y > 1",
    ),
    ("induction", "forall n in N: n < 1", STEP | {"earlier": []}, "forall n in N where n >= 0: n + 1 < 1"),
    ("least_value", "least(n in N: n > 0) == 2", {}, "forall n in N where n < 2: not n > 0"),
]


@pytest.mark.parametrize(("rule", "claim", "data", "words"), REFUSED)
def test_a_rule_refuses(rule, claim, data, words):
    with pytest.raises(Rejected, match=re.escape(words)):
        needed(rule, claim, data)


@pytest.mark.parametrize(("rule", "claim", "data", "premise"), FALSE_PREMISES)
def test_a_false_claim_needs_this_false_premise(rule, claim, data, premise):
    found = [need for need in needed(rule, claim, data) if isinstance(need, Term)]
    parts = [*found, *conjuncts(*found)]
    assert any(same(part, term(premise)) for part in parts), found


@pytest.mark.parametrize(
    ("rule", "claim", "data", "kind"),
    [
        ("cite", "true", cited("positive", x="1"), Cited),
        ("from_instances", "forall x: x > 0", {"instances": []}, Unsatisfiable),
        ("linear_over_c", "forall z in C: z == 0", {}, Unsatisfiable),
    ],
)
def test_a_rule_leaves_its_obligation(rule, claim, data, kind):
    assert any(isinstance(need, kind) for need in needed(rule, claim, data))


@pytest.mark.parametrize(
    ("schema", "values", "words"),
    [
        ("{x in concepts(H): true}", {"H": "{x: x > a where a in R, a > 0}"}, "constrained points"),
        ("{x in points(H): true where a in 0..y}", {"H": "{y: true}", "y": "y"}, "has the point"),
        ("v[-1]", {"v": "[1, 2]"}, "index"),
        ("v == [1]", {"v": "[1, 2]"}, "different lengths"),
        ("H(1, 2, 3)", {"H": "{x: x > a where a in R}"}, "a concept and a point"),
        ("f([1], 0, 0)", {"f": "(v, y) -> v[y]"}, "another number of arguments"),
        (
            "forall x in points(G, H): x > 0",
            {"G": "{x in N: true}", "H": "{x in Z: true}"},
            "different points",
        ),
        ("[k for k in 1..n]", {"n": "c"}, "must be given"),
        ("inf(v in R^0: 1)", {}, "no variable"),
        ("min(k for k in 1..2 if k > c)", {}, "must be settled"),
        ("min(k for k in 1..0)", {}, "nothing to choose"),
        ("forall v in R^(-1): false", {}, "out of range"),
        ("f in extended(functions)", {"f": f"x -> {I}"}, "a query is needed"),
    ],
)
def test_what_cannot_be_written_out_is_refused(schema, values, words):
    with pytest.raises(Rejected, match=words):
        Expansion({"c": REALS}, {name: term(text) for name, text in values.items()})(term(schema))


def test_a_definition_keeps_the_sort(monkeypatch):
    monkeypatch.setattr(library(), "definitions", lambda name: [Definition(name, ("a",), (), Var("a"))])
    with pytest.raises(Rejected, match="another sort"):
        unfolded(Call("limit", (TRUE,)), "limit")


X = Var("x")


@pytest.mark.parametrize(
    ("malformed", "words"),
    [
        (app("len", 1), "cannot stand here"),
        (app("exp", 1, 2), "number of arguments"),
        (app("not", 1), "wrong sort"),
        (app("not", app("not", 1)), "wrong sort"),
        (Binder("forall", (("x", REALS), ("x", REALS)), (), TRUE), "declared twice"),
        (Binder("forall", (("x", TRUE),), (), TRUE), "no domain"),
        (Binder("forall", (("x", app("range", TRUE, 1)),), (), TRUE), "wrong sort"),
        (Binder("all", (("x", REALS),), (), FALSE), "binds nothing"),
        (family([], [("x", REALS)], [], TRUE), "needs a point"),
        (family([("x", REALS)], [], [app(">", X, 0)], TRUE), "misplaced point"),
        (term("forall z in C: z^2 >= 0"), "complex number"),
        (term("forall (z in C, x in {z}): abs(x) == 1"), "complex number"),
    ],
)
def test_a_malformed_term_is_refused(malformed, words):
    with pytest.raises(Rejected, match=words):
        require_well_formed(malformed)


@pytest.mark.parametrize(
    ("nodes", "words"),
    [
        ([["var", "x"], ["app", "neg", [-1]]], "no earlier term"),
        ([["app", "1 < 2", []]], "no name"),
        ([["call", "true or nip", ["1"], []]], "no name"),
        ([["call", "delta", ["1", "1", "2"], ["at", "at"]]], "in order"),
        ([["scope", "forall", ["1", "1"], ["x: true or forall y"]]], "no name"),
        ([["var", "x"], *(["app", "exp", [at]] for at in range(801))], "too deeply"),
    ],
)
def test_a_malformed_node_is_refused(nodes, words):
    with pytest.raises(Rejected, match=words):
        Reader(nodes)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"rule": "consequence", "data": {"facts": [1]}, "premises": []}, "wrong sort"),
        ({"rule": "consequence", "data": {"facts": []}, "premises": [-1]}, "no earlier step"),
    ],
)
def test_a_malformed_step_is_refused(step, words):
    reader = Reader([["app", "true", []], ["app", "not", ["1"]]])
    with pytest.raises(Rejected, match=words):
        reader.replayed([{"rule": "evaluation", "claim": 0, "data": {}, "premises": []}, step | {"claim": 0}])
