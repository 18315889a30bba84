import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
CLAIMS = (
    "claim square: forall x: x^2 >= 0",
    "claim shifted: forall p: (p - 1)^2 >= 0",
    "    using square(x = p - 1)",
    "claim 1 > 2",
)


def run_pytest(folder, *options):
    plugin = PROJECT["entry-points"]["pytest11"]["pytest_workbench"]
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-p", plugin, "-q", "-rA", *options],
        cwd=folder,
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )


def test_nothing_is_collected_unless_asked(chapter):
    assert run_pytest(chapter(*CLAIMS).parent).returncode == 5


@pytest.mark.parametrize("own", ["workbench.py", "workbench/__init__.py"])
def test_a_project_may_have_a_workbench_of_its_own(own, tmp_path):
    (tmp_path / own).parent.mkdir(exist_ok=True)
    (tmp_path / own).write_text("VICE = 1")
    (tmp_path / "test_own.py").write_text("import workbench\ndef test_vice(): assert workbench.VICE")
    assert "1 passed" in run_pytest(tmp_path).stdout
    assert "hides the workbench" in run_pytest(tmp_path, "--workbench").stderr


def test_each_claim_is_an_item_that_runs_without_the_others(chapter):
    outcome = run_pytest(chapter(*CLAIMS).parent, "--workbench", "-k", "not square")
    assert "PASSED chapter.md::shifted" in outcome.stdout
    assert "FAILED chapter.md::line-7" in outcome.stdout
    assert "1 failed, 1 passed, 1 deselected" in outcome.stdout


def test_a_claim_loads_from_elsewhere_only_if_allowed(chapter, tmp_path):
    (tmp_path / "x.csv").write_text("1,0\n0,1\n")
    folder = chapter('claim size(load("../x.csv")) == 2', name="book/chapter.md").parent
    assert "lies outside" in run_pytest(folder, "--workbench").stdout
    assert run_pytest(folder, "--workbench", "--workbench-allow=..").returncode == 0
