"""What figures draw, against the checker's exact arithmetic."""

import random
from fractions import Fraction

import numpy as np
import pytest
from scale import cases

from workbench.checker.arithmetic.balls import enclose
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import literal, value
from workbench.checker.terms import substitute, term_of
from workbench.prover.reals.arrays import on_arrays
from workbench.reading.parser import parse

SHAPES = (
    *("(A + B)", "(A - B)", "A*(B)", "(A)^2", "(-(A))", "min(A, B)", "max(A)", "abs(A)", "clip(A, -1, 2)"),
    *("sqrt(abs(A) + 1)", "atan(A)", "erf(A)", "log2(1 + exp(tanh(A)))", "(A)/(1 + (B)^2)"),
    *("sum(i*(A) for i in 1..3)", "(A if x < 0 or x in 1..2 else B)", "(A if x > 1 implies x in N else B)"),
)
LEAVES = (
    "x",
    "2/3",
    "pi",
    "floor(x)",
    "(x % (3/2))",
    "sign(x)",
    "sauer(floor(x + 3), 2)",
    "root(u^2 - 2, 1)",
)
PLACES = [Fraction(halves, 2) for halves in range(-5, 6)]


def formula(chance, depth):
    if not depth:
        return chance.choice(LEAVES)
    return (
        chance.choice(SHAPES)
        .replace("A", formula(chance, depth - 1))
        .replace("B", formula(chance, depth - 1))
    )


def test_floats_agree_with_enclosures():
    chance, compared = random.Random(0), 0
    for _ in range(cases(60)):
        term = parse(formula(chance, 2))
        for place, drawn in zip(PLACES, on_arrays(term, {"x": np.array(PLACES, float)}), strict=True):
            try:
                exact = enclose(literal(value(substitute(term, {"x": term_of(place)}))))
            except Rejected:
                continue
            assert drawn == pytest.approx(float(exact), abs=1e-9), (term, place)
            compared += 1
    assert compared > cases(400)
