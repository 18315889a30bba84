"""Covers of whole numbers: bounds on sums and counts, against plain enumeration."""

import itertools
import math
from fractions import Fraction

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.registry import needs
from workbench.checker.terms import term_of
from workbench.reading.conventions import read
from workbench.reading.parser import parse


def covered(claim, low, high, **data):
    cell = ((term_of(low), term_of(high)),)
    return needs("cover", read(parse(claim)), {"cell": cell, "nodes": [("box", 0, None)], **data})


@pytest.mark.parametrize(
    ("claim", "low", "high"),
    [
        ("forall n in N: sum(1 for k in 1..n) <= 1", 0, 2),
        ("forall n in N: sum(1 for k in 1..n) > 0", 0, 1),
        ("forall n in N: sum(n for k in 0..n) >= 0", 0, 2),
        ("forall n in N: sum(1 for k in 0..n/2) >= 0", 0, 2),
        ("forall n in N: sum(4 - k for k in 0..n) < 5", 0, 8),
        ("forall n in N: factorial(n/2) >= 1", 0, 2),
        ("forall n in N: binomial(2, n) <= 1", 0, 2),
        ("forall n in Z: binomial(n, 2) >= 1", -1, 2),
        ("forall n in N: n != 5", 0, 8),
        ("forall x: binomial(x, 2) >= 0", 0, 1),
        ("forall x: sum(1 for k in 0..x) >= 0", 0, 1),
    ],
)
def test_a_range_on_which_the_claim_may_fail_is_refused(claim, low, high):
    with pytest.raises(Rejected, match=r"may fail|whole number|rises and falls|negative|change with"):
        covered(claim, low, high)


@pytest.mark.parametrize("bits", [0, 10**9])
def test_the_precision_is_bounded(bits):
    with pytest.raises(Rejected, match="precision"):
        covered("forall n in N: n >= 0", 0, 1, bits=bits)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("binomial(n, 3)", lambda n: math.comb(n, 3)),
        ("sauer(n + 1, n - 2)", lambda n: sum(math.comb(n + 1, i) for i in range(n - 1))),
        ("factorial(2*n)", lambda n: math.factorial(2 * n)),
        ("sum((3 - k)/k for k in 2..n)", lambda n: sum(Fraction(3 - k, k) for k in range(2, n + 1))),
        ("sum(k*n for k in -1..2)", lambda n: 2 * n),
    ],
)
def test_no_value_in_a_range_is_left_outside_its_bounds(text, count):
    for low, high in itertools.combinations(range(6), 2):
        values = list(map(count, range(low, high + 1)))
        assert covered(f"forall n in N: {text} < 10^9", low, high)
        for bound in (f"< {max(values)}", f"> {min(values)}"):
            with pytest.raises(Rejected):
                covered(f"forall n in N: {text} {bound}", low, high)
