import pytest

from workbench.checker.errors import require
from workbench.checker.steps import derive
from workbench.prover import scheduler
from workbench.prover.reals import statements
from workbench.reading.parser import parse


def test_a_step_that_a_rule_refuses_fails_the_tests(ask, monkeypatch):
    monkeypatch.setattr(statements, "by_prover", lambda goal: [derive("evaluation", goal.term)])
    with pytest.raises(AssertionError, match="the checker refused"):
        ask("1 > 2")


def test_a_method_that_does_not_apply_fails_no_test(ask, monkeypatch):
    monkeypatch.setattr(statements, "by_prover", lambda goal: require(False, "it does not apply"))
    assert ask("1 > 2").status != "proved"


def test_a_wait_lasts_until_the_method_ends():
    goal = scheduler.ScheduledGoal(parse("1 > 2"), {})
    wait = goal.after(statements.by_prover)
    assert next(wait, "over") is None
    while goal._running:
        goal.take_turn()
    assert next(wait, "over") == "over"


def test_no_method_waits_for_one_that_will_never_run():
    with pytest.raises(ValueError, match="is no method for"):
        next(scheduler.ScheduledGoal(parse("1 + 2"), {}).after(statements.by_prover))
