"""No output costs the user a file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import workbench as wb
from workbench.checker.errors import MAX_CERTIFICATE_NESTING
from workbench.checker.terms import Var, app
from workbench.results import certificates

TABLE = "1,0\n0,1\n"
SOLVED = "forall (x, y) in Z: 6*x + 10*y != 7 + 2*floor(x/3)"


@pytest.fixture(params=["itself", "symbolic", "hard"])
def alias(request, run):
    """Another name for the table x.svg."""
    Path("x.svg").write_text(TABLE)
    if request.param != "itself":
        {"symbolic": os.symlink, "hard": os.link}[request.param]("x.svg", "y.svg")
    yield (name := "./x.svg" if request.param == "itself" else "y.svg")
    assert Path(name).read_text() == Path("x.svg").read_text() == TABLE


@pytest.mark.parametrize("option", ["--certificate", "--plot"])
def test_an_answer_replaces_no_loaded_file(option, run, alias):
    assert run("vc", 'load("x.svg")', option, alias).exit_code == 2


@pytest.mark.parametrize(
    ("line", "prose"),
    [
        ('claim vc(load("x.svg")) == 1', ""),
        ('let H = load("x.svg")', ""),
        ('claim load("x.svg" +', ""),
        ("", "![](x.svg)"),
    ],
)
def test_a_report_replaces_no_input(line, prose, run, chapter, alias):
    assert "would replace" in run("check", chapter("claim 1 < 2", line, prose=prose), "--html", alias).output


@pytest.mark.parametrize("method", ["save_certificate", "plot"])
def test_python_replaces_no_loaded_file(method, alias, tmp_path):
    result = wb.vc(Path("x.svg"))
    os.chdir(tmp_path.parent)
    with pytest.raises(wb.InputError, match="would replace"):
        getattr(result, method)(tmp_path / alias)
    os.chdir(tmp_path)


def test_a_claim_file_of_any_name_is_kept(run, chapter):
    file = chapter("claim 1 < 2", name="notes.txt")
    assert run("check", file, "--html", "notes.txt").exit_code == 2
    with pytest.raises(wb.InputError, match="would replace"):
        wb.check(file)[0].result.save_certificate(file)
    assert "claim 1 < 2" in file.read_text()


@pytest.mark.parametrize("option", ["--plot", "--smtlib"])
def test_two_outputs_do_not_share_a_path(option, run):
    assert run("ask", SOLVED, "--certificate", "a.svg", option, "./a.svg").exit_code == 2
    assert not os.listdir()


def test_a_solver_step_replaces_no_certificate(run):
    run("ask", SOLVED, "--certificate", "c.json", "--smtlib", "steps")
    step = next(Path("steps").iterdir())
    Path("c.json").replace(step)
    assert run("verify", step, "--smtlib", "steps").exit_code == 2
    assert wb.verify_certificate(step)


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(mode, tmp_path):
    (path := tmp_path / "c.json").touch()
    path.chmod(mode)
    wb.ask("1 < 2").save_certificate(path)
    assert path.stat().st_mode & 0o777 == mode and wb.verify_certificate(path)


@pytest.mark.parametrize(
    "words", [("ask", "1 < 2", "--certificate"), ("check", ".", "--no-figures", "--html")]
)
def test_a_closed_pipe_loses_no_file(words, run, chapter):
    chapter("claim 1 < 2")
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "workbench", *words, "out"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert done.returncode == 0 and "Error" not in done.stderr and Path("out").stat().st_size


def test_a_certificate_past_the_limit_loses_its_witness_or_is_not_written(tmp_path, monkeypatch):
    (result := wb.labelings("x >= a", range(200))).save_certificate(path := tmp_path / "c.json")
    monkeypatch.setattr(certificates, "MAX_FILE_BYTES", limit := path.stat().st_size - 1)
    result.save_certificate(path)
    assert path.stat().st_size < limit and wb.verify_certificate(path)
    monkeypatch.setattr(certificates, "MAX_FILE_BYTES", path.stat().st_size - 1)
    with pytest.raises(wb.InputError, match="limit"):
        result.save_certificate(tmp_path / "other.json")
    assert os.listdir(tmp_path) == ["c.json"]


def test_a_step_that_could_not_be_read_again_is_not_written(tmp_path):
    result, deep = wb.ask("1 < 2"), Var("x")
    for _ in range(2 * MAX_CERTIFICATE_NESTING + 1):
        deep = app("exp", deep)
    vars(result.steps[0])["claim"] = deep
    with pytest.raises(wb.InputError, match="nested"):
        result.save_certificate(tmp_path / "c.json")
    assert not os.listdir(tmp_path)


def test_no_certificate_is_written_for_a_file_that_has_changed(tmp_path):
    (table := tmp_path / "x.csv").write_text(TABLE)
    result = wb.vc(table)
    table.write_text("0,0\n")
    with pytest.raises(wb.InputError, match="has changed"):
        result.save_certificate(tmp_path / "c.json")
