"""Each hypothesis of each rule about C, violated in turn."""

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.registry import needs
from workbench.reading.conventions import read
from workbench.reading.parser import parse


def term(text):
    return read(parse(text))


def leaf(*multiples, factors=()):
    cofactors = [
        (at, term(f"{number}*z^({power})" if power else str(number))) for at, number, power in multiples
    ]
    return None, cofactors, list(factors)


def cases(*nodes):
    return {"refutation": [(node, [], []) if isinstance(node, int) else node for node in nodes]}


NOT_BOTH, NONZERO = "forall z in C: z != 1 or z != 0", "forall z in C: z != 0"
DIFFERENCE = leaf((0, -1, 0), (1, 1, 0))
ACCEPTED = [
    ("nullstellensatz", NOT_BOTH, cases(0, 1, DIFFERENCE, leaf(), leaf())),
]  # fmt: skip
REFUSED = [
    ("nullstellensatz", NONZERO, cases()),
    ("nullstellensatz", NONZERO, cases(leaf())),
    ("nullstellensatz", NONZERO, cases(leaf((0, 1, 0), factors=[0]))),
    ("nullstellensatz", NONZERO, cases(0, leaf((0, 1, 0), factors=[0]), leaf())),
    ("nullstellensatz", NONZERO, cases(0, leaf((0, 1, -1)), leaf())),
    ("nullstellensatz", NOT_BOTH, cases(0, 1, DIFFERENCE)),
    ("nullstellensatz", NOT_BOTH, cases(0, 1, leaf((0, 1, 0), (1, 1, 0)), leaf(), leaf())),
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
