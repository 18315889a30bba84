import gc
import itertools
import logging
import os
import traceback

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from workbench import clock
from workbench.checker.errors import Rejected
from workbench.checker.steps import checked
from workbench.cli import main
from workbench.prover import scheduler
from workbench.queries.answering import answer
from workbench.queries.verification import replayed
from workbench.results import certificates

# A method that breaks must fail its test, and not just leave a note.
os.environ.setdefault("WORKBENCH_DEBUG", "1")
# The tests already use every core, and idle threads of BLAS spin.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
# As in the worker: terms are many and long-lived, and frequent collections would find nothing.
gc.set_threshold(200_000, 20, 100)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def is_refused_step(record):
    """Whether a method ended on a step that a rule refused. A procedure may well serve as a test."""
    kind, _, trace = record.exc_info
    frames = [frame for frame, _ in traceback.walk_tb(trace)]
    in_checker = itertools.takewhile(
        lambda f: f.f_globals["__name__"].startswith("workbench.checker"), frames[::-1]
    )
    return kind is Rejected and any(frame.f_code is checked.__code__ for frame in in_checker)


@pytest.fixture
def ask(tmp_path, caplog):
    """The last result in this process, once its certificate has been replayed."""
    caplog.set_level(logging.DEBUG, scheduler.__name__)

    def asked(text, hints=None):
        caplog.clear()
        with clock.limit(300):
            *_, result = answer(text, [text], hints)
        ended = [record for record in caplog.records if record.name == scheduler.__name__]
        assert not list(filter(is_refused_step, ended)), "the checker refused a method's step"
        if result.steps:
            result.save_certificate(path := tmp_path / "certificate.json")
            replayed(certificates.load(path))
        return result

    return asked


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The command line, in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def invoked(*arguments, typed=None):
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(main, words, typed, catch_exceptions=False, prog_name="workbench")

    return invoked


@pytest.fixture
def chapter(tmp_path):
    """Write a claim file whose block starts on line 4."""

    def written(*lines, name="chapter.md", prose="Prose."):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join((prose, "", "```workbench", *lines, "```", "")), encoding="utf-8")
        return path

    return written


@pytest.fixture
def replays(tmp_path):
    def is_replayed(result):
        result.save_certificate(path := tmp_path / "certificate.json")
        return bool(replayed(certificates.load(path)))

    return is_replayed
