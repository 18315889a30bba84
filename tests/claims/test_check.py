import os
import signal
import socket

import pytest

import workbench as wb
from workbench.backends import worker
from workbench.claims import outcomes, pools, runner
from workbench.claims.documents import documents
from workbench.claims.outcomes import Settings


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        (["let k = 2", "claim k > 1", "false k > 2"], 0),
        (["claim 1 > 2"], 1),
        (["false 1 < 2"], 1),
        (["show 1/0"], 1),
        (["clam 1 < 2"], 2),
        ([], 2),
    ],
)
def test_exit_status_and_place(lines, status, run, chapter):
    outcome = run("check", chapter(*lines))
    assert outcome.exit_code == status
    assert not lines or f"chapter.md:{3 + len(lines)}:" in outcome.output


def test_the_summary_counts_what_claims_rest_on(run, chapter):
    path = chapter(
        "claim 1 < 2",
        "false 1 > 2",
        "claim forall m in N: factorial(m) <= factorial(m + 2)",
        "  using larger_factorial(n = m + 2)",
        "claim 1 > 2",
    )
    printed = run("check", path).stdout
    assert "Of the 3 that hold, this many rest on the checker alone: 2; on the solver: 0;" in printed
    assert "Together they rest on 1 theorem and 0 procedures" in printed


def test_outcomes_keep_their_order_and_a_claim_falls_with_its_lemma(chapter):
    path = chapter(
        "claim square: forall x: x^2 >= 0",
        "claim wrong: forall x: x^2 > 0",
        "claim forall p: (p - 1)^2 >= 0",
        "    using square(x = p - 1), square(x = p)",
        "claim 1 < 2",
        "    using square(x = 1), wrong(x = 1)",
        "claim 2 < 3",
    )
    checked = wb.check(path, jobs=2)
    assert [(each.claim.entry.line, bool(each)) for each in checked] == [
        (4, True),
        (5, False),
        (6, True),
        (8, False),
        (10, True),
    ]
    assert "wrong" in checked[3].result.reason


def stuck(*_):
    signal.pause()
    yield


def crashing(*_):
    os._exit(1)
    yield


@pytest.mark.parametrize(
    ("job", "reason"), [("stuck", "time limit"), ("crashing", "died"), ("absent", "broke")]
)
def test_one_claim_cannot_take_the_others_with_it(job, reason, chapter, monkeypatch):
    real = worker.run

    def sabotaged(name, arguments, timeout, *rest):
        if arguments[0] == "2 < 3":
            name, timeout = f"claims.test_check:{job}", 0.01 if job == "stuck" else timeout
        return real(name, arguments, timeout, *rest)

    monkeypatch.setattr(worker, "run", sabotaged)
    checked = wb.check(chapter("claim 1 < 2", "claim 2 < 3", "claim 3 < 4"), jobs=1)
    assert [each.holds for each in checked] == [True, False, True]
    assert reason in checked[1].result.reason


def test_the_report_never_replaces_a_claim_file(run, chapter):
    first, second = chapter("claim 1 < 2"), chapter("claim 2 < 3", name="other.md")
    assert run("check", "--html", first, second).exit_code == 2
    assert "claim 1 < 2" in first.read_text()


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **settings) as started:
        yield started


def test_a_cluster_that_loses_a_worker_midway_still_checks_every_claim(cluster, chapter):
    path = chapter(*(f"{'claim' if k % 3 else 'false'} {k} % 3 > 0" for k in range(40)))
    claims, settings = runner.claims_in(documents([path]), [path]), Settings(60)
    victims = [next(iter(cluster.workers.values())).pid]

    def kill_one(done):
        if victims and done:
            assert done < len(claims)
            os.kill(victims.pop(), signal.SIGKILL)

    with runner.pool_for(settings, None, cluster.scheduler_address) as pool:
        checked = list(runner.checked_claims(claims, settings, pool, kill_one))
    assert not victims
    assert [each.verdict for each in checked] == ["proved" if k % 3 else "refuted" for k in range(40)]
    assert outcomes.bases(checked)["the checker alone"] == 40


def test_a_cluster_without_workers_is_given_up(run, chapter):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as empty:
        outcome = run(
            "check", chapter("claim 1 < 2"), "--scheduler", empty.scheduler_address, "--timeout", 0.1
        )
    assert outcome.exit_code == 1
    assert "no worker" in outcome.stdout


def test_a_server_that_is_no_scheduler_is_given_up(chapter, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(pools, "_SECONDS_TO_CONNECT", 0.2)
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(wb.InputError, match="no Dask scheduler"),
    ):
        wb.check(chapter("claim 1 < 2"), scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_a_hint_that_fails_is_shown_beside_the_true_claim(run, chapter):
    path = chapter("claim forall n in N: sum(1/k^2 for k in 1..n) <= 2", "    by induction on n")
    outcome = run("check", path)
    assert outcome.exit_code == 0
    assert "note:" in outcome.output
