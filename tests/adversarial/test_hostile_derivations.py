"""Derivations of false statements that the rules once accepted."""

import json

import pytest

import workbench as wb
from workbench.checker.answers import definedness
from workbench.checker.errors import Rejected
from workbench.checker.registry import needs
from workbench.checker.rules.theories import instance_of_theorem, unfolded
from workbench.checker.sequents import Sequent
from workbench.checker.solver import Session, is_unsatisfiable
from workbench.checker.steps import derive
from workbench.checker.terms import FALSE, OO, TRUE, Binder, Call, Var, app, substitute, subterms
from workbench.checker.theory import Theorem, assuming
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.reading.schemas import read_schema
from workbench.results.certificates import REVISION
from workbench.results.writing import Writer

HIDDEN = "(1 if 1/0 > 0 or true else 0)"  # 1 in Kleene's logic, and undefined from left to right
ENDLESS = "vc({x: sin(a*x) > 0 where a in R})"


def term(text, given=()):
    return read_schema(text, ("vc", "nip", "limit", "derivative", "continuous"), given)


def needed(rule, claim, **data):
    return [str(need) for need in needs(rule, term(claim), data)]


def hypotheses(theorem, context, **values):
    context = Sequent.of(term(context))
    with assuming([Theorem("it", term(theorem))]):
        given = {name: term(text, context.names) for name, text in values.items()}
        return list(map(str, instance_of_theorem("it", context, given).hypotheses))


def renamed(claim, name):
    ((old, domain),) = claim.variables
    return Binder(claim.kind, ((name, domain),), (), substitute(claim.body, {old: Var(name)}))


def verdict(path, text, rule, claim, data, kinds, assumed=None):
    """Of a certificate with one step, which need not be one that the checker would make."""
    writer = Writer()
    step = {"rule": rule, "claim": writer.stored(claim), "data": writer.stored(data), "premises": []}
    document = {
        "revision": REVISION,
        **{"version": 2, "query": text, "files": {}, "statements": [str(claim)], "steps": [step]},
        "answer": {"status": "proved", "reading": str(read(parse(text))), "rests_on": ["checker", *kinds]},
        "theorems": {"it": str(assumed)} if assumed else {},
        "assumed": {"it": writer.stored(assumed)} if assumed else {},
    }
    path.write_text(json.dumps(document | {"terms": writer.terms}))
    return wb.verify_certificate(path)


def test_a_certificate_made_by_hand_can_be_accepted(tmp_path):
    text = "forall x: floor(x + 1) > x"
    assert verdict(tmp_path / "it.json", text, "solver", renamed(term(text), "y"), {}, ["solver"])


@pytest.mark.parametrize(
    ("text", "name", "rule", "data"),
    [
        ("forall x: floor(x + 1) == 7", "#", "solver", {}),
        ("forall x: x == exp(1)", "w#0", "from_instances", {"instances": []}),
    ],
)
def test_a_variable_cannot_take_one_of_the_checkers_own_names(tmp_path, text, name, rule, data):
    claim = renamed(term(text), name)
    assert verdict(tmp_path / "it.json", text, rule, claim, data, ["solver"]).status == "rejected"
    with pytest.raises(Rejected):
        derive(rule, claim, **data)


@pytest.mark.parametrize(
    "assumed",
    [
        app("and", app("true or true"), term("1 == 2")),
        app("and", Call("true or nip", (TRUE,)), term("1 == 2")),
        app("and", Binder("exists", (("x: true or exists y", app("R")),), (), TRUE), term("1 == 2")),
    ],
)
def test_an_assumption_cannot_be_printed_as_another(tmp_path, assumed):
    data = {"name": "it", "context": FALSE, "values": {}}
    found = verdict(tmp_path / "it.json", "1 == 2", "cite", term("1 == 2"), data, ["theorem:it"], assumed)
    assert found.status == "rejected"
    assert "no name" in found.reason


def test_a_method_cannot_claim_what_is_malformed():
    with pytest.raises(Rejected):
        derive("farkas", term("forall z in C: z^2 >= 0"), refutation=[])
    with pytest.raises(Rejected):
        derive("solver", Binder("forall", (("x", app("R")),), (), app("<=", Var("x"), Var("x") + TRUE)))
    with pytest.raises(Rejected):
        derive("evaluation", app("not", FALSE, TRUE))


def test_a_variable_that_ranges_over_a_query_is_not_taken_for_finite():
    with pytest.raises(Rejected):
        hypotheses("forall x: x < x + 1", f"forall d in {{{ENDLESS}}}: false", x="d")


def test_a_function_of_a_complex_parameter_is_not_taken_for_real():
    theorem = "forall f in functions: f(1)^2 != -1"
    assert hypotheses(theorem, "forall z: false", f="x -> z*x") == []
    with pytest.raises(Rejected):
        hypotheses(theorem, "forall z in C: false", f="x -> z*x")


def test_the_parameters_of_a_class_hold_its_complex_concepts():
    theorem = "forall H in classes where (forall h in parameters(H): h^2 != -1): false"
    found = hypotheses(theorem, "forall z in C: false", H="{x in C: x == a where a in {z}}")
    assert found == ["forall (z, a) in C: a^2 != -1"]


def test_a_truth_value_hides_no_undefined_part():
    value = "(1/0 > 0 or true) and nip({x: x > 0})"
    assert "0 != 0" in hypotheses("forall v in booleans: 1 > 0", "false", v=value)


@pytest.mark.parametrize(
    ("domain", "value"), [("N", HIDDEN), ("extended(R)", HIDDEN), ("functions", f"t -> {HIDDEN}")]
)
def test_a_value_hides_no_undefined_part(domain, value):
    with pytest.raises(Rejected):
        hypotheses(f"forall v in {domain}: 1 > 0", "false", v=value)


def test_a_function_is_applied_beyond_the_domain_that_it_declares():
    query = "least(n in Z: n >= x)"
    claim = term(f"continuous((x in {{0}}) -> {query}, x -> true)")
    (left,) = needs("substitution", claim, {"facts": [term(f"forall x in {{0}}: {query} == 0")]})[1:]
    assert left == claim


def test_a_function_has_no_conditions():
    jump = Binder("->", (("x", app("R")),), (FALSE,), term("least(n in Z: n >= x)", "x"))
    fact = term("forall x where false: least(n in Z: n >= x) == 0")
    with pytest.raises(Rejected):
        needs("substitution", Call("continuous", (jump, term("x -> true"))), {"facts": [fact]})


def test_unfolding_knows_nothing_of_a_functions_variable():
    call = Call("approaches", (term("1"), Var("c"), term("1"), term("1")))
    assert OO in subterms(unfolded(Binder("->", (("c", app("Z")),), (), call), "approaches"))


def test_a_root_is_written_out_like_any_other_term():
    theorem = "forall k in 0..1: root(x -> x^2 - 2, k) != 0"
    with assuming([Theorem("it", term(theorem))]):
        found = instance_of_theorem("it", Sequent.of(term("forall k: false")), {"k": term("1")})
    assert found.conclusion == TRUE


@pytest.mark.parametrize(
    ("rule", "claim", "data"),
    [
        ("parts", "forall x in {1}: (1 > 0 if 1/0 > 0 else 1 > 0)", {}),
        ("branches", "forall x in {1}: sign(1/0) <= 1", {"piece": term("sign(1/0)")}),
        ("branches", "forall x in {1}: (1 if 1/0 > 0 else 2) > 0", {"piece": term("1 if 1/0 > 0 else 2")}),
    ],
)
def test_cases_need_their_test_to_have_a_value(rule, claim, data):
    assert "forall x in {1}: 0 != 0" in needed(rule, claim, **data)


def test_rewriting_plants_no_undefined_part():
    equations = [(term("1 > 0"), term("1/0 > 0 or true"))]
    assert needed("rewriting", "undefined(1 > 0)", equations=equations)[-1] == "undefined(1 > 0)"


@pytest.mark.parametrize("value", [HIDDEN, "limit(x -> 1, oo, 1/0)"])
def test_an_undefined_value_is_no_example_of_undefinedness(value):
    with pytest.raises(Rejected):
        needed("example", "exists y: undefined(y)", values=[term(value)])
    fact = term(f"{ENDLESS} == {value}")
    assert needed("substitution", f"undefined({ENDLESS})", facts=[fact])[-1] == str(
        term(f"undefined({ENDLESS})")
    )


def test_a_theorem_about_undefinedness_takes_no_undefined_value():
    values = {"x": term("limit(x -> 1, oo, 1/0)")}
    theorem = Theorem("it", term("forall x where undefined(x): false"))
    with assuming([theorem]), pytest.raises(Rejected, match="may be undefined"):
        needed("cite", "false", name="it", context=FALSE, values=values)


def test_a_definition_that_ignores_an_argument_does_not_pass_its_undefinedness_on():
    folded = term("undefined(limit(x -> 1, oo, 1/0))")
    meaning = app("undefined", unfolded(folded.children[0], "limit"))
    with pytest.raises(Rejected):
        needs("definition", meaning, {"name": "limit", "other": folded})


def test_an_answer_asserts_that_the_arguments_of_a_query_have_values():
    assert term("0 != 0") in definedness(read(parse("growth(x > a, 1/0) >= 0")), "proved")


def test_a_derivative_needs_values_near_its_point():
    with pytest.raises(Rejected):
        needed("differentiation", "derivative(x -> (1/floor(x))^0, 1) == 0")


def test_a_search_that_speaks_to_z3_itself_leaves_no_verdict_behind():
    session = Session("QF_LRA")
    session.z3.from_string("(assert false)")
    assert not session.is_satisfiable()
    assert not is_unsatisfiable("", "QF_LRA")


@pytest.mark.parametrize(
    ("domain", "value"),
    [("R", "limit(x -> 1, oo, 1/0)"), ("extended(functions)", "t -> limit(x -> 1, oo, 1/0)")],
)
def test_a_theorem_does_not_say_that_an_undefined_value_is_defined(domain, value):
    theorem = Theorem("it", term(f"forall v in {domain}: not undefined(v(0))"))
    data = {"name": "it", "context": FALSE, "values": {"v": term(value)}}
    with assuming([theorem]), pytest.raises(Rejected, match="may be undefined"):
        needed("cite", "not undefined(limit(x -> 1, oo, 1/0))", **data)


def test_an_undefined_query_does_not_give_way_inside_undefined():
    claim, fact = "not undefined(limit(x -> 1, oo, 1/0))", term("limit(x -> 1, oo, 1/0) == 1")
    assert needed("substitution", claim, facts=[fact])[-1] == claim
