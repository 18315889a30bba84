"""Ctrl-C ends a loop over any entry point, and the work so far is kept."""

import ctypes
import os
import signal
import threading

import pytest
import z3
from click.testing import CliRunner

import workbench as wb
from workbench import clock
from workbench.backends import worker
from workbench.checker.solver import Session
from workbench.claims import runner
from workbench.cli import main
from workbench.queries import playing

INTERVALS = "{x: a <= x <= b}"


@pytest.fixture(autouse=True)
def usual_handler():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl-C
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def press_after(monkeypatch):
    """Press Ctrl-C once a message from a worker meets the condition."""

    def arrange(condition):
        receive, seen = worker._Worker.receive, []

        def receiving(self, deadline):
            if seen and condition(*seen[-1]):
                signal.raise_signal(signal.SIGINT)
            seen.append(receive(self, deadline))
            return seen[-1]

        monkeypatch.setattr(worker._Worker, "receive", receiving)

    return arrange


def is_bounded(kind, content):
    return kind == "value" and content.status == "bounded"


def result_of(function, *arguments, **options):
    with pytest.raises(KeyboardInterrupt) as stop:
        function(*arguments, **options)
    assert stop.type is wb.Interrupted
    return stop.value.result


@pytest.mark.parametrize(("function", "text"), [(wb.vc, INTERVALS), (wb.ask, f"vc({INTERVALS})")])
def test_a_query_carries_its_bounds(function, text, press_after):
    press_after(is_bounded)
    result = result_of(function, text)
    assert result.status == "bounded" and result.lower <= 2 <= result.upper
    assert "it was interrupted" in result.notes


def test_a_table_keeps_its_finished_rows(press_after):
    press_after(lambda kind, _: kind == "ended")
    table = result_of(wb.classify, INTERVALS)
    assert table["nip"] and table["stable"].reason == table["vc"].reason == "it was interrupted"


def test_a_replay_is_unfinished(press_after, tmp_path):
    wb.ask("1 < 2").save_certificate(path := tmp_path / "proof.json")
    press_after(lambda kind, _: kind == "started")
    assert result_of(wb.verify_certificate, path).status == "unfinished"
    outcome = CliRunner().invoke(main, ["verify", str(path)])
    assert (outcome.exit_code, outcome.stdout) == (3, "unfinished: it was interrupted\n")


@pytest.mark.parametrize("command", ["vc", "classify"])
def test_a_command_prints_what_it_has(command, press_after):
    press_after(is_bounded)
    outcome = CliRunner().invoke(main, [command, INTERVALS, "--json"])
    assert outcome.exit_code == 3 and '"bounded"' in outcome.stdout


def test_claims_that_were_not_reached_do_not_hold(tmp_path, monkeypatch):
    (path := tmp_path / "note.md").write_text("```workbench\nclaim 1 < 2\nclaim 2 < 3\n```\n")
    checked_claims = runner.checked_claims

    def only_one(*arguments):
        yield next(checked_claims(*arguments))
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(runner, "checked_claims", only_one)
    assert [checked.holds for checked in result_of(wb.check, path)] == [True, False]


def test_a_game_keeps_its_rounds():
    class Impatient:
        def predict(self, point):
            return 0

        def update(self, point, label):
            signal.raise_signal(signal.SIGINT)

    assert len(result_of(wb.play, "{x in 1..7: x < a where a in 1..8}", Impatient()).rounds) == 1


def test_a_move_ends_even_if_ctypes_disguises_the_interrupt():
    class Argument:
        @classmethod
        def from_param(cls, value):
            signal.raise_signal(signal.SIGINT)

    function = ctypes.pythonapi["Py_IsInitialized"]
    function.argtypes = [Argument]
    with pytest.raises(wb.Interrupted), playing._move(60):
        function(0)


@pytest.mark.parametrize("logic", ["QF_FD", "QF_NRA", "QF_LRA", "ALL"])
def test_z3_does_not_turn_ctrl_c_into_unknown(logic):
    solver = (session := Session(logic)).z3
    holes = [[z3.Bool(f"p{i}_{j}", solver.ctx) for j in range(15)] for i in range(16)]
    solver.add(*map(z3.Or, holes))
    solver.add(
        *(z3.Not(z3.And(a[j], b[j])) for i, a in enumerate(holes) for b in holes[:i] for j in range(15))
    )
    (key := threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT])).start()
    with pytest.raises(KeyboardInterrupt), clock.limit(20):
        try:
            session.is_satisfiable()
        finally:
            key.cancel()
