import errno
import io
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import workbench as wb
from workbench import clock
from workbench.backends import worker

PARENT = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
sys.path.append(sys.argv[2])
from workbench.backends import worker
try:
    worker.run("worker_jobs:stuck", (sys.argv[1],), 600)
except KeyboardInterrupt as stop:
    print("interrupted", stop.result)
"""


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


@pytest.fixture
def waiting_parent(tmp_path):
    marker = tmp_path / "pid"
    command = [sys.executable, "-c", PARENT, marker, Path(__file__).parents[1]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as parent:
        try:
            assert eventually(lambda: marker.exists() and marker.read_text())
            yield parent, int(marker.read_text())
        finally:
            parent.kill()


def test_a_stuck_worker_is_killed_at_the_deadline():
    outcome = worker.run("worker_jobs:stuck", (), 0.5)
    assert outcome.ending == "timeout"
    assert is_gone(outcome.value)


def test_a_killed_worker_leaves_its_last_word_and_is_replaced():
    assert worker.run("worker_jobs:dying", (), 60) == worker.Outcome("bounds so far", "crashed")
    assert wb.ask("1 < 2")


def test_what_a_library_prints_is_no_reply():
    assert worker.run("worker_jobs:noisy", (), 60) == worker.Outcome("answer", "finished")


@pytest.mark.parametrize(
    "code", ["print('hi')", "print('hi', end='', flush=True)", "import os; os.closerange(2, 3)"]
)
def test_what_start_up_does_to_the_streams_is_harmless(code, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(code)
    path = os.pathsep.join((str(tmp_path), str(Path(wb.__file__).parents[1])))
    script = "import sys, workbench as wb; sys.exit(wb.ask('1 < 2').status != 'proved')"
    assert (
        subprocess.run([sys.executable, "-c", script], env={**os.environ, "PYTHONPATH": path}).returncode == 0
    )


def test_the_requests_do_not_come_on_standard_input():
    assert worker.run("worker_jobs:reading", (), 60) == worker.Outcome("", "finished")


def test_a_pause_counts_towards_no_deadline(caplog):
    with clock.limit(2):
        assert worker.run("worker_jobs:pausing", (2.5,), 1) == worker.Outcome("answer", "finished")
        clock.check()
    assert caplog.messages == ["compiling"]


def test_the_deadline_holds_again_after_a_pause():
    assert worker.run("worker_jobs:pausing", (0, True), 0.5).ending == "timeout"


def test_a_worker_ends_with_its_killed_parent(waiting_parent):
    parent, pid = waiting_parent
    parent.kill()
    assert eventually(lambda: is_gone(pid))


def test_ctrl_c_ends_the_worker_and_is_raised(waiting_parent):
    parent, pid = waiting_parent
    parent.send_signal(signal.SIGINT)
    assert parent.communicate(timeout=60)[0].startswith("interrupted")
    assert is_gone(pid)


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda n: wb.ask(f"{n} + 1").to_dict()["value"], range(12))) == [
            str(n + 1) for n in range(12)
        ]


def test_a_full_disk_leaves_the_old_certificate(tmp_path, monkeypatch):
    (path := tmp_path / "proof.json").write_text("old")

    class Full(io.FileIO):
        def write(self, content):
            super().write(content[:10])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "open", lambda self, mode: Full(self, mode))
    with pytest.raises(wb.InputError, match="No space"):
        wb.ask("1 < 2").save_certificate(path)
    monkeypatch.undo()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("proof.json", "old")]


def test_a_worker_keeps_its_caches_until_they_are_large():
    held = [worker.run("worker_jobs:caching", (terms,), 600).value for terms in (300, 1, 1)]
    assert held[1:] == [0, 1]
