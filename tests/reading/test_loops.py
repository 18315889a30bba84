import pytest
from flint import fmpq

from workbench.checker.evaluate import value
from workbench.reading.conventions import read
from workbench.reading.parser import parse


@pytest.mark.parametrize(
    ("loop", "is_written_out"),
    [
        ("sum(x^k/factorial(k) for k in 0..2)", True),
        ("max(-k*x - k/9 for k in -2..3)", True),
        ("min(x for k in 4..4)", True),
        ("sum(sum(x*i^j for j in 0..i) for i in 0..3)", True),
        ("sum(x + sum(k*x for x in 1..2) for k in 1..2)", True),
        ("sum(k for k in 0..2)", False),
        ("sum(k*x for k in 1..0)", False),
        ("sum(k*x for k in 0..64)", False),
        ("sum(k*x for k in 0..3 if k != 1)", False),
        ("sum(sum(sum(x*i*j*k for k in 1..60) for j in 1..60) for i in 1..60)*0 if x < 0 else 1", False),
    ],
)
def test_a_loop_keeps_its_value_and_is_read_once_for_all(loop, is_written_out):
    term, at = read(parse(loop)), {"x": fmpq(3, 7)}
    assert (" for " not in str(term)) == is_written_out
    assert value(term, at) == value(parse(loop), at)
    assert read(parse(str(term))) == term
