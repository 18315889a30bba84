import pytest

from workbench.checker.errors import Rejected
from workbench.checker.registry import needs
from workbench.language.parser import parse
from workbench.language.reading import read


def term(text):
    return read(parse(text))


def test_an_example_must_meet_its_conditions():
    needed = needs("example", term("exists n in N where n > 2: n < 9"), {"values": [term("1/2")]})
    assert needed[0] == term("1/2 in N and 1/2 > 2")


@pytest.mark.parametrize(
    ("rule", "claim", "data"),
    [
        ("evaluation", "1 > 2", {}),
        ("evaluation", "x == x", {}),
        ("example", "forall x: x > 0", {"values": [term("1")]}),
        ("consequence", "vc(x >= a) == 1", {"facts": [term("vc(x >= a) >= 1")]}),
        ("identity", "forall x: abs(x) == x", {}),
        ("undefined_query", "undefined(false and calibrated(-t))", {"query": term("calibrated(-t)")}),
        ("no_such_rule", "true", {}),
    ],
)
def test_false_steps_are_rejected(rule, claim, data):
    with pytest.raises(Rejected):
        needs(rule, term(claim), data)
