import functools
import math
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy
from random_terms import ball_at
from scipy import special

import workbench as wb
from workbench.queries.arguments import call
from workbench.reading.doubts import read_typed
from workbench.reading.parser import parse
from workbench.reading.signatures import SIGNATURES


def reading(query, *arguments, **options):
    return read_typed(parse(call(SIGNATURES[query], arguments, options).source))


def huber(t, width=1):
    return np.where(t < -width, -4 * t, np.clip(1 - t, 0, None) ** 2)


@pytest.mark.parametrize(
    "loss",
    [
        lambda t: np.logaddexp(0, -t) / np.log(2),
        lambda z: np.log1p(np.exp(-z)) + np.expm1(z) * np.hypot(z, 2),
        lambda m: special.expit(-2 * m) - special.erf(m) / 3 + special.ndtr(m),
        lambda t: abs(1 - t) ** 1.5 + 2**-t - t % 3 + 7 // (t * t + 1),
        lambda t: np.minimum(np.maximum(0, 1 - t), 2 / 3) * np.pi + np.arctan(t) + np.log10(np.square(t) + 1),
    ],
)
def test_a_traced_loss_has_the_values_of_the_function(loss):
    function, rng = reading("convex", loss).args[0], random.Random(1)
    for point in (Fraction(rng.randrange(-299, 299, 2), 100) for _ in range(8)):
        found = ball_at(function.body, 80, **{function.names[0]: point})
        assert float(found) == pytest.approx(loss(float(point)))


@pytest.mark.parametrize(
    ("query", "function", "options", "text"),
    [
        ("convex", huber, {}, "-4*t if t < -1 else max(1 - t, 0)^2"),
        ("convex", functools.partial(huber, width=2), {}, "-4*t if t < -2 else max(1 - t, 0)^2"),
        ("convex", lambda t: pow(t, 2, 5), {}, "t^2 % 5"),
        ("convex", lambda t: t <= 0, {}, "1 if t <= 0 else 0"),
        ("convex", lambda t: (t < 0).astype(float) * 0.1, {}, "(1 if t < 0 else 0)*(1/10)"),
        ("convex", lambda t: 1 / 3 * t + np.e**t / np.log(2), {}, "1/3*t + e^t/log(2)"),
        ("convex", lambda t: 0.1234567890123456 * t, {}, "0.1234567890123456*t"),
        ("convex", lambda t: sympy.exp(-t) + t * sympy.pi, {}, "pi*t + exp(-t)"),
        ("convex", lambda u, t: np.maximum(0, t - u), {}, "u -> max(0, t - u)"),
        ("convex", lambda y, score: np.exp(-y * score), {}, "exp(-t)"),
        ("convex", lambda t, e: t * e, {"assuming": lambda e: e > 0}, "t*e_, assuming=e_ > 0"),
        ("convex", np.cosh, {}, "x -> cosh(x)"),
        ("vc", lambda x, a, b: (a <= x) & (x <= b), {}, "{x: a <= x <= b}"),
        ("vc", lambda x, y, a: ~(x < a) | (y > a), {}, "{(x, y): not x < a or y > a}"),
        ("vc", lambda u, v, *, a: u + v > a, {}, "{(u, v): u + v > a}"),
        ("vc", lambda a: lambda u: np.sign(u - a), {}, "{u: u - a >= 0}"),
        ("vc", lambda x, w, b: w @ x + b >= 0, {}, "{x in R^d: dot(w, x) + b >= 0}"),
        ("vc", lambda x, c, r: np.linalg.norm(x - c, 1) <= r, {}, "{x in R^d: norm(x - c, 1) <= r}"),
        ("vc", lambda x, w: w[0] * x[0] >= x[1], {}, "{x in R^2: w[1]*x[1] >= x[2]}"),
        ("pdim", lambda x, a: a * x, {}, "{x -> a*x}"),
        ("best_threshold", lambda tp, fp, fn: 2 * tp / (2 * tp + fp + fn), {}, "2*TP/(2*TP + FP + FN)"),
        (
            "calibrated",
            lambda s, k: np.log(np.sum(np.exp(s))) - s[k],
            {"classes": 3, "subject_to": lambda f: f.sum() == 0},
            "logsumexp(f) - f[y], classes=3, subject_to=sum(f) == 0",
        ),
        ("calibrated", lambda f, y: sum(f) - f[y], {"classes": 2}, "0 + f[0] + f[1] - f[y], classes=2"),
    ],
)
def test_a_function_is_read_as_its_text(query, function, options, text):
    found, wanted = reading(query, function, **options), read_typed(parse(f"{query}({text})"))
    if function is np.cosh:  # NumPy's versions differ in what they call its argument
        assert found.args[0].body.op == "cosh"
    else:
        assert found == wanted


def forgiving(t):
    try:
        return 1 - t if t < 1 else 0
    except ValueError:
        return 0 * t


@pytest.mark.parametrize(
    ("query", "function", "said"),
    [
        ("convex", lambda t: max(0, 1 - t), "np.maximum"),
        ("convex", lambda t: 1 if t < 0 else 0, "np.where"),
        ("convex", forgiving, "np.where"),
        ("convex", lambda t: math.exp(-t), "np.exp"),
        ("convex", lambda t: t ^ 2, r"\*\*"),
        ("convex", lambda t: np.rint(t), "rint cannot be traced"),
        ("convex", lambda t: np.array([0, t]).max(), "np.maximum"),
        ("convex", lambda t: t.relu(), "cannot be traced"),
        ("convex", lambda t: None, "Return a number"),
        ("convex", lambda *ts: 0, "name its arguments"),
        ("convex", lambda p: (1 - p) ** 2, "margin or a probability"),
        ("vc", lambda x, a, b: a <= x <= b, r"\(a <= x\) & \(x <= b\)"),
        ("vc", lambda x, x0, r: abs(x - x0) <= r, "after a star"),
        ("vc", lambda x, w: w @ x >= x[0], "length of x"),
        ("best_threshold", lambda truth, predicted: truth * predicted, "tp, fp"),
    ],
)
def test_what_cannot_be_traced_is_refused_with_what_to_write(query, function, said):
    with pytest.raises(wb.InputError, match=said):
        reading(query, function)


def test_a_function_is_called_once_and_answered():
    calls = []

    def hinge(t):
        calls.append(t)
        return np.maximum(0, 1 - t)

    assert str(wb.delta(hinge, timeout=200).value_term) == "eps" and len(calls) == 1
    assert wb.vc(wb.complement(lambda x, a: x >= a), timeout=200).value == 1
    assert wb.ask(lambda x: 1 + x <= np.exp(x), timeout=200).status == "proved"
