from fractions import Fraction

import pytest

import workbench as wb
from workbench.checker.errors import Undefined
from workbench.checker.evaluate import value
from workbench.checker.terms import Num, substitute
from workbench.reading.conventions import at_sizes, closure
from workbench.reading.doubts import read_typed
from workbench.reading.errors import InputError
from workbench.reading.parser import parse


def reading(text):
    return read_typed(parse(text))


def at(term, **vectors):
    values = {f"{name}_{k}": Num(Fraction(x)) for name, xs in vectors.items() for k, x in enumerate(xs, 1)}
    return substitute(term, values)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("vc({x in R^2: w·x + w_0 >= 0})", "vc({(x_1, x_2): w_1*x_1 + w_2*x_2 + w_0 >= 0})"),
        ("forall x in R^2: norm(x - x_c)^2 > 0", "forall (x_1, x_2): (x_1 - x_c_1)^2 + (x_2 - x_c_2)^2 > 0"),
        ("vc({x in R^1: x >= a})", "vc({x: x >= a})"),
        ("vc({x in GF(3)^2: dot(a, x) == 0})", "vc({(x_1, x_2) in GF(3): a_1*x_1 + a_2*x_2 == 0})"),
        ("vc({x in 1..2: a[x] > 0})", "vc({x in 1..2: (a_1 if x < 2 else a_2) > 0})"),
        ("vc({x: sum(a_i*x^i for i in 1..2) > a_0})", "vc({x: a_1*x^1 + a_2*x^2 > a_0})"),
        ("sum(a_i for i in 1..n) >= a_1 + a_n", "sum(a[i] for i in 1..n) >= a[1] + a[n]"),
        ("sum(a_k for k in 1..oo) > 0", "sum(a[k] for k in 1..oo) > 0"),
        ("forall x in R^2: norm(w) > x[1]*w[1]", "forall (x_1, x_2): sqrt(w_1^2 + w_2^2) > x_1*w_1"),
        ("dot(u, v) > 0", "forall d in N where d >= 1: sum(u[i]*v[i] for i in 1..d) > 0"),
        ("[[1, 2], [3, 4]][1][0] + argmax([x, y]) > 0", "3 + (0 if x >= y else 1) > 0"),
        ("all(x > i for i in 1..3 if i != 2)", "x > 1 and x > 3"),
        (
            "calibrated(1 - softmax(f)[y], classes=K)",
            "calibrated(1 - exp(f[y])/sum(exp(f[j]) for j), classes=K)",
        ),
        ("convex(hinge(t) + sigmoid(-t))", "convex(max(0, 1 - t) + 1/(1 + exp(t)))"),
    ],
)
def test_vectors_are_read_as_numbers(typed, plain):
    assert reading(typed) == reading(plain)


@pytest.mark.parametrize(
    "family",
    [
        "{x in R^N: norm(x - c, oo) <= r + x[1]}",
        "{x in GF(2)^N: dot(a, x) == 1}",
        "{x in {0, 1}^N: all(x[i] >= a[i] for i in 1..N) where a in {0, 1}^N}",
        "{x: any(c[i] <= x <= c[i] + 1 for i in 1..N)}",
    ],
)
def test_a_size_belongs_to_the_question(family):
    question = reading(f"vc({family.replace('N', 'n')})")
    assert str(closure(parse("n > 0"), question)) == "forall n in N where n >= 1: n > 0"
    assert question.free == {"n"}
    assert at_sizes(question, {"n": 3}) == reading(f"vc({family.replace('N', '3')})")


@pytest.mark.parametrize("index", [-1, 0, 1, Fraction(3, 2), 2, 3, 4])
@pytest.mark.parametrize("length", ["3", "d"])
def test_an_index_out_of_range_has_no_value(index, length):
    found = reading(f"forall k: forall d in N: forall x in R^{length}: x[k] > 0").body.body
    found = at_sizes(substitute(found, {"k": Num(Fraction(index))}), {"d": 3})
    if index in (1, 2, 3):
        assert value(at(found.body, x=[1, 1, 1]))
    else:
        with pytest.raises(Undefined):
            value(at(found.body, x=[1, 1, 1]))


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("forall u, v in R^2: u*v > 0", "dot"),
        ("vc({x in R^2: w*x + b == 0})", "dot"),
        ("forall x in R^2: exp(x) > 0", r"x\[1\]"),
        ("forall x in R^2: x + 1 == x", "number, where a vector"),
        ("forall x in R^2, y in R^3: dot(x, y) > 0", "lengths 2 and 3"),
        ("forall x in R^2: forall x_1: x[1] > x_1", "Rename"),
        ("forall x in R^2: x1 > x[1]", "x_1"),
        ("forall x in R^d: sum(x[d] for d in 1..n) > 0", "declared again"),
        ("forall x in R^0: norm(x) > 0", "1 or more"),
        ("forall x in R^2: norm(x, 0) > 0", "count"),
        ("a[1] + a > 0", "Rename"),
        ("vc(dot(w, x) >= 0)", "length"),
        ("forall x in R^50: norm(" + "softmax(" * 5 + "x" + ")" * 6 + " > 0", "limit"),
    ],
)
def test_a_misused_vector_is_refused(typed, said):
    with pytest.raises(InputError, match=said):
        reading(typed)


def test_an_answer_speaks_in_the_notation_of_the_question():
    refuted = wb.ask("forall x in R^2: norm(x, 1) <= norm(x)", timeout=200)
    one, two = refuted.witness["counterexample"]["x"]
    assert one * two != 0 and f"x = ({one}, {two})" in refuted.explanation[0].text
    assert "norm(x, 1)" in repr(refuted).splitlines()[0] and "abs(x_1)" in repr(refuted)
    assert r"\forall t : t^{2} \ge 0" in repr(wb.ask(r"t^2 \ge 0", timeout=200))
