import pytest
from click.testing import CliRunner

from workbench.cli import main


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
