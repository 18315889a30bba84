"""Each hypothesis of each procedure about C, violated in turn."""

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.registry import needs
from workbench.reading.conventions import read
from workbench.reading.parser import parse


def term(text):
    return read(parse(text))


def leaf(*multiples, factors=()):
    return None, [(zero, term(cofactor)) for zero, cofactor in multiples], list(factors)


def cases(*nodes):
    return {"refutation": [node if isinstance(node, tuple) else (node, [], []) for node in nodes]}


NOT_BOTH, NONZERO = "forall z in C: z != 1 or z != 0", "forall z in C: z != 0"
Z, LESS_ONE = term("z"), term("z - 1")
DIFFERENCE = leaf((LESS_ONE, "-1"), (Z, "1"))
ACCEPTED = [
    ("nullstellensatz", NOT_BOTH, cases(LESS_ONE, Z, DIFFERENCE, leaf(), leaf())),
]  # fmt: skip
REFUSED = [
    ("nullstellensatz", NONZERO, cases()),
    ("nullstellensatz", NONZERO, cases(leaf())),
    ("nullstellensatz", NONZERO, cases(leaf((Z, "1"), factors=[Z]))),
    ("nullstellensatz", NONZERO, cases(Z, leaf((Z, "1"), factors=[Z]), leaf())),
    ("nullstellensatz", NONZERO, cases(Z, leaf((Z, "1/z")), leaf())),
    ("nullstellensatz", NOT_BOTH, cases(LESS_ONE, Z, DIFFERENCE)),
    ("nullstellensatz", NOT_BOTH, cases(LESS_ONE, Z, leaf((LESS_ONE, "1"), (Z, "1")), leaf(), leaf())),
    ("nullstellensatz", "forall z in C: z/z == 1", cases(leaf())),
    ("nullstellensatz", "exists x in R: x^2 == -1", cases(leaf())),
    ("nullstellensatz", "exists z in C: z^2 == -1 and z in R", cases(leaf())),
    ("nullstellensatz", "forall z in C: z + oo in C", cases(leaf())),
    ("nullstellensatz", "forall z in {root(t^2 + 1, 0)}: sqrt(z^2) == sqrt(z^2)", cases(leaf())),
    ("nullstellensatz", "forall x: log(1 + (x*root(t^2 + 1, 0))^2)*0 == 0", cases(leaf())),
    ("solver", "forall z in C: z^2 != -1", {}),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "claim", "data"), ACCEPTED)
def test_sound_steps_are_accepted(rule, claim, data):
    assert isinstance(needs(rule, term(claim), data), list)


@pytest.mark.parametrize(("rule", "claim", "data"), REFUSED)
def test_unsound_steps_are_refused(rule, claim, data):
    with pytest.raises(Rejected):
        needs(rule, term(claim), data)
