"""Short rules that join other steps: what each asks for, and what it refuses."""

import pytest

from workbench.checker.errors import Rejected
from workbench.prover.proving import by
from workbench.reading.conventions import read
from workbench.reading.parser import parse


def term(text):
    return read(parse(text))


@pytest.mark.parametrize(
    ("rule", "true", "false"),
    [
        ("linear_over_c", ("forall z in C: z == 1 implies 2*z == 2", {}), ("forall z in C: z^2 != -1", {})),
    ],
)
def test_a_near_miss_is_refused(rule, true, false):
    assert by(rule, term(true[0]), **true[1]).claim == term(true[0])
    with pytest.raises(Rejected):
        by(rule, term(false[0]), **false[1])
