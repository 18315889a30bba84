import os
import subprocess
import sys
import tomllib
from pathlib import Path

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
CLAIMS = (
    "claim square: forall x: x^2 >= 0",
    "claim shifted: forall p: (p - 1)^2 >= 0",
    "    using square(x = p - 1)",
    "claim 1 > 2",
)


def run_pytest(folder, *options):
    plugin = PROJECT["entry-points"]["pytest11"]["workbench"]
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-p", plugin, "-q", "-rA", *options],
        cwd=folder,
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )


def test_nothing_is_collected_unless_asked(chapter):
    assert run_pytest(chapter(*CLAIMS).parent).returncode == 5


def test_each_claim_is_an_item_that_runs_without_the_others(chapter):
    outcome = run_pytest(chapter(*CLAIMS).parent, "--workbench", "-k", "not square")
    assert "PASSED chapter.md::shifted" in outcome.stdout
    assert "FAILED chapter.md::line-7" in outcome.stdout
    assert "1 failed, 1 passed, 1 deselected" in outcome.stdout
