"""Citing a theorem and unfolding a definition: what is written out, what is asked for, what is refused."""

import pytest

from workbench.checker.equivalence import same
from workbench.checker.errors import Rejected
from workbench.checker.rules.theories import instance_of_theorem
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step, derive, rests_on
from workbench.checker.theory import Theorem, assuming
from workbench.reading.conventions import read
from workbench.reading.errors import InputError
from workbench.reading.parser import parse
from workbench.reading.schemas import read_schema

CALLED = ("vc", "derivative", "limit", "continuous", "shatters", "dot")
DUDLEY = """forall (H in classes, k in N, f in functions(points(H), R^k), w in functions(concepts(H), R^k))
    where (forall (h in concepts(H), x in points(H)): H(h, x)
        iff sum(w(h)[i]*f(x)[i] for i in 0..k - 1) >= 0):
    vc(H) <= k"""


def term(text):
    return read(parse(text))


def instance(statement, context="false", **values):
    with assuming([Theorem("it", read_schema(statement, CALLED))]):
        found = instance_of_theorem("it", Sequent.of(term(context)), {n: term(v) for n, v in values.items()})
    return [*map(str, found.hypotheses), str(found.conclusion)]


def test_a_theorem_about_classes_is_written_out_in_coordinates():
    line = "{(x, y): a*x + b*y + c >= 0}"
    assert instance(DUDLEY, H=line, k="3", f="(x, y) -> [x, y, 1]", w="(a, b, c) -> [a, b, c]") == [
        "forall (a, b, c, x, y): a*x + b*y + c >= 0 iff a*x + b*y + c >= 0",
        f"vc({term(line)}) <= 3",
    ]


def test_a_function_must_have_a_value_throughout_its_domain():
    needed = instance(DUDLEY, H="{x: a*x >= 0}", k="1", f="x -> [1/x]", w="a -> [sqrt(a)]")
    assert needed[:2] == ["forall x: x != 0", "forall a: a >= 0"]


def test_a_function_on_complex_points_must_be_real():
    real = "forall (H in classes, f in functions(points(H), R)): 1 > 0"
    assert instance(real, H="{x in C: a*x == 0}", f="x -> x")[0] == "forall x in C: x in R"


def test_a_bound_variable_captures_nothing():
    theorem = "forall (f in functions(R, R), c in R) where (forall t: f(t) >= c): f(0) >= c"
    assert instance(theorem, "forall t: false", f="s -> s^2 + t", c="t") == [
        "forall (t, t_1): t_1^2 + t >= t",
        "forall t: 0^2 + t >= t",
    ]


def test_a_loss_is_applied_to_a_vector():
    loss = term("calibrated(sum(f[j] - f[y] for j != y), classes=3)").args[0]
    theorem = "forall L in functions(R^3, 0..2, R): forall f in R^3: L(f, 1) >= 0"
    with assuming([Theorem("it", read_schema(theorem, CALLED))]):
        found = instance_of_theorem("it", Sequent(), {"L": loss})
    assert str(found.conclusion) == "forall (f1, f2, f3): f1 - f2 + f3 - f2 >= 0"


@pytest.mark.parametrize(
    ("domain", "value"),
    [
        ("R", "1 > 0"),
        ("R", "[1]"),
        ("R", "x"),
        ("R", "max(1/2^k for k in 1..oo)"),
        ("R^2", "[1]"),
        ("booleans", "1"),
        ("classes", "1"),
        ("functions(R, R)", "(x, y) -> x"),
        ("functions", "x -> oo"),
        ("extended(functions)", "x -> x > 0"),
        ("extended(functions)", "x -> calibrated(max(0, x - t))"),
        ("extended(functions)", "1"),
    ],
)
def test_a_value_of_another_shape_is_refused(domain, value):
    with pytest.raises(Rejected):
        instance(f"forall v in {domain}: 1 > 0", v=value)


@pytest.mark.parametrize(
    ("domain", "value"), [("R", "oo"), ("R", "1/0"), ("N", "-1"), ("extended(N)", "1/2")]
)
def test_a_value_outside_its_domain_leaves_a_false_hypothesis(domain, value):
    hypothesis, _ = instance(f"forall v in {domain}: v == v or 1 > 0", v=value)
    with pytest.raises(Rejected):
        derive("evaluation", term(hypothesis))


def test_a_citation_is_listed_and_concludes_nothing_else():
    with assuming([Theorem("squares", read_schema("forall x: x^2 >= 0", ()))]):
        data = {"name": "squares", "context": term("forall a: false"), "values": {"x": term("a + 1")}}
        assert rests_on([derive("cite", term("forall a: 0 <= (1 + a)^2"), **data)]) == (
            "checker",
            "theorem:squares",
        )
        with pytest.raises(Rejected):
            derive("cite", term("forall a: (a + 1)^2 > 0"), **data)
    with pytest.raises(Rejected):
        derive("cite", term("forall a: (a + 1)^2 >= 0"), **data)


def test_only_the_checker_makes_a_step():
    with pytest.raises(TypeError):
        Step()


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("forall x: -a*x*2 >= b + x", "forall y: y + b <= 2*(-y)*a", True),
        ("forall (x, y): x > y", "forall (x, y): y > x", False),
        ("forall x: x > y", "forall y: y > y", False),
        ("x > 0 and 1/x > 0", "1/x > 0 and x > 0", False),
        ("forall x where x > 0, x < 1, x > 0: x < 2", "forall x where x > 0, x < 1: x < 2", True),
        ("x*x", "x", False),
        ("x - y", "y - x", False),
    ],
)
def test_spelling_does_not_matter_and_meaning_does(one, other, expected):
    assert same(term(one), term(other)) == expected


def test_a_number_may_stand_in_place_of_a_class():
    theorem = "forall H in class_or(N): (vc(H) if is_class(H) else H) >= -1"
    assert instance(theorem, H="{x: x > a}") == [f"vc({term('{x: x > a}')}) >= -1"]
    assert instance(theorem, "forall d: false", H="d") == ["forall d: d in N", "forall d: d >= -1"]


def test_a_built_class_captures_no_variable_of_the_context():
    theorem = "forall (H in classes, c in R): forall (h in concepts(H), x in points(H)): H(h, x) or c > 0"
    assert instance(theorem, "forall b: false", H="halfspaces(1)", c="b") == [
        "forall b: forall (w1, b_1, x1): w1*x1 + b_1 >= 0 or b > 0"
    ]


def test_a_name_never_takes_the_domain_of_the_next():
    with pytest.raises(InputError, match="b needs a domain"):
        read_schema("forall (a, b, k in Z): a < b + k", ())
