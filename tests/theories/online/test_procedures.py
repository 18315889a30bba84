"""Each hypothesis of each rule about trees, ladders and C, violated in turn."""

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.registry import needs
from workbench.reading.conventions import read
from workbench.reading.parser import parse

RAY, POINT = "{x: x >= a}", "{x: x == a}"


def term(text):
    return read(parse(text))


def terms(*texts):
    return [term(str(text)) for text in texts]


def table(points, concepts):
    return {"points": [terms(point) for point in points], "concepts": [terms(c) for c in concepts]}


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
    ("every_row", f"tree({RAY}, 1)", table([1], [2, 0])),
    ("every_row", f"ladder({POINT}, 2)", table([1, 2], [0, 1])),
    ("nullstellensatz", NOT_BOTH, cases(0, 1, DIFFERENCE, leaf(), leaf())),
]  # fmt: skip
REFUSED = [
    ("every_row", f"tree({RAY}, 1)", table([1], [0, 2])),
    ("every_row", f"tree({RAY}, 2)", table([1], [2, 0])),
    ("every_row", f"tree({RAY}, 0 - 1)", table([], [0])),
    ("every_row", f"not tree({RAY}, 1)", table([1], [2, 0])),
    ("every_row", "tree({x in Z: x >= a}, 1)", table(["1/2"], [2, 0])),
    ("every_row", "tree({x: x >= a where a > 0}, 1)", table([1], [2, 0])),
    ("every_row", f"tree({POINT}, 1)", table(["root(t^2 + 1, 0)"], [0, "root(t^2 + 1, 0)"])),
    ("every_row", "ladder(dual({x: x == a where a == 0}), 2)", table([0, 5], [1, 0])),
    ("every_row", f"shatters_tree({RAY}, [5])", table([1], [2, 0])),
    ("missing_rows", f"not tree({RAY}, 1)", {"rows": ["01"]}),
    ("missing_rows", f"not ladder({RAY}, 2)", {"rows": ["01"]}),
    ("missing_rows", f"not ladder({RAY}, 2)", {"rows": ["11"]}),
    ("missing_rows", f"ldim({RAY}) <= -2", {"rows": [""]}),
    ("missing_rows", f"tree({RAY}, 1)", {"rows": ["0"]}),
    ("labelings_by_prefixes", f"labelings({POINT}, [1]) == 2", {"witnesses": [terms(1), terms(1)]}),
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
