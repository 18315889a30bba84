import json

import pytest
from click.testing import CliRunner

from workbench.cli import main


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["vc", "x >= a"], 0),
        (["vc", "-x >= a"], 0),
        (["shatters", "x >= a", "[1, 2]"], 1),
        (["vc", "x >= "], 2),
        (["vc", "x >= a", "--timeout", "0"], 2),
        (["ask", "1/0"], 3),
    ],
)
def test_exit_statuses(arguments, status):
    assert run(*arguments).exit_code == status


def test_json_and_certificate(tmp_path):
    printed = run("vc", "a <= x <= b", "--json", "--certificate", tmp_path / "c.json").stdout
    assert json.loads(printed)["value"] == "2"
    assert run("verify", tmp_path / "c.json").exit_code == 0


@pytest.mark.parametrize(
    ("block", "status"),
    [
        ("let k = 2\nclaim k > 1\nfalse k > 2", 0),
        ("claim 1 > 2", 1),
        ("false 1 < 2", 1),
        ("clam 1 < 2", 2),
        ("", 2),
    ],
)
def test_check(block, status, tmp_path):
    (tmp_path / "chapter.md").write_text(f"Prose.\n\n```workbench\n{block}\n```\n")
    outcome = run("check", tmp_path)
    assert outcome.exit_code == status
    assert not block or f"chapter.md:{3 + len(block.splitlines())}:" in outcome.output
