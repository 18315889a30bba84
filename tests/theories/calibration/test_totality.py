"""A query is passed over only where its definition gives it a value."""

import pytest

from workbench.checker.errors import Rejected
from workbench.checker.sequents import Sequent
from workbench.prover.totality import has_value
from workbench.reading.conventions import read
from workbench.reading.errors import InputError
from workbench.reading.parser import parse
from workbench.theories.calibration.binary.totality import with_a_value


@pytest.mark.parametrize(
    ("query", "sound", "faulty"),
    [
        ("min_risk(max(0, 1 - t), at={})", "1", "2"),
        ("excess(max(0, 1 - t), at={})", "1", "-1"),
        ("convex({})", "exp(t)", "log(t)"),
        ("delta(max(0, 1 - t), at=1/2, scores=1, threshold={})", "1/2", "1"),
        ("psi(max(0, 1 - t), at=1/2, robust=1/2, min_norm={})", "1", "1/2"),
        ("calibrated(exp(-f[y]), classes=3, subject_to={})", "sum(f[j] for j) == 0", "log(f[0]) > 0"),
        ("calibrated(exp(-f[y]), classes=3, subject_to=sum(f[j]^2 + 1 for j) <= {})", "3", "1"),
    ],
)
def test_options_may_leave_a_bounded_loss_without_an_answer(query, sound, faulty):
    call = read(parse(query.format(sound)))
    assert with_a_value(Sequent(), call).claim == has_value(call)
    with pytest.raises(Rejected):
        with_a_value(Sequent(), read(parse(query.format(faulty))))


@pytest.mark.parametrize(
    "query",
    [
        "erm({x: x > a where a > 1, a < 0}, [1], [1]) > 0",
        "erm({x: x > a}, [], []) > 0",
        "sample_size(3, eps=2, delta=1/2) > 0",
        "shatters_tree({x: x > a}, [1, 2])",
        "shatters({x in N: x > a}, [-1])",
        "labelings(halfspaces(2), [1]) > 0",
    ],
)
def test_a_query_with_no_value_is_not_passed_over(ask, query):
    with pytest.raises(InputError):
        ask(f"{query} or 1 < 2")


def test_any_real_point_may_be_listed(ask):
    assert ask("exists u: shatters({x: a <= x <= b}, [1, u])").status == "proved"
