"""The examples of the README, docs/, examples/ and each command's help do what they say."""

import doctest
import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import workbench as wb
from workbench.cli import main
from workbench.cli.queries import QueryCommand
from workbench.reading.signatures import SIGNATURES

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# Other tests run these: they are slow, or need a shell that stays open.
RUN_ELSEWHERE = re.compile(r"workbench (check proofs( |$)|compare-f1)|eval ")


def headline(printed):
    return printed.split("\n")[0].split("     ")[0].strip()


def output_of(command, run):
    if not command.startswith("workbench "):
        return subprocess.run(command, shell=True, capture_output=True, text=True, check=True).stdout
    words = shlex.split(command, comments=True)[1:]
    outcome = run(*(words[: words.index(">")] if ">" in words else words))
    assert outcome.exit_code != 2 or outcome.output.startswith("error:"), outcome.output
    return outcome.output


def run_console(block, run):
    for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        if not RUN_ELSEWHERE.match(command):
            printed = output_of(command, run)
            assert headline(printed) == headline(shown) if shown.strip() else "error:" not in printed, command


def run_python(block, names):
    if ">>>" not in block:
        exec(block, names)
        return
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    test = doctest.DocTestParser().get_doctest(block, names, "example", None, 0)
    assert not runner.run(test, clear_globs=False).failed
    names.update(test.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page(page, run, tmp_path):
    for folder in ("proofs", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    blocks = [
        token for token in MarkdownIt().parse(page.read_text(encoding="utf-8")) if token.type == "fence"
    ]
    names = {"wb": wb}
    for block in blocks:
        language, _, file = block.info.partition(" ")
        if file:  # ```markdown notes.md
            (tmp_path / file).write_text(block.content, encoding="utf-8")
        elif language == "console":
            run_console(block.content, run)
        elif language == "python" and not block.content.startswith("def "):  # not an excerpt of the source
            run_python(block.content, names)
    if any(block.info == "workbench" for block in blocks):
        assert [each for each in wb.check(page) if not each.holds] == []


@pytest.mark.parametrize("name", [n for n, c in main.commands.items() if not isinstance(c, QueryCommand)])
def test_the_example_in_a_commands_help(name, run):
    commands = [line.strip() for line in run(name, "--help").stdout.partition("Example:")[2].splitlines()]
    assert f"workbench {name}" in commands[-1]
    for command in filter(None, commands):
        assert RUN_ELSEWHERE.match(command) or not output_of(command, run).startswith(("error:", "unknown"))


@pytest.mark.parametrize("name", [name for name in SIGNATURES if name in main.commands])
def test_the_example_of_each_query_has_an_answer(name):
    assert wb.ask(SIGNATURES[name].example, timeout=120).status in ("proved", "refuted", "exact")


def test_the_manual_lists_every_query_and_builder():
    page = (ROOT / "docs/queries.md").read_text(encoding="utf-8")
    typed = [name for name, signature in SIGNATURES.items() if not signature.is_reading]
    assert [name for name in typed if not re.search(rf"`{name}[(`]", page)] == []


@pytest.mark.parametrize(
    ("script", "said"),
    [("check_a_claim", "proved"), ("find_a_counterexample", "refuted"), ("derive_a_closed_form", "eps")],
)
def test_the_scripts(script, said, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples" / f"{script}.py"))
    assert said in capsys.readouterr().out


def test_the_notebook_runs_and_is_saved_with_the_same_kinds_of_output(tmp_path):
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")

    def kinds(notebook):
        # A kernel is compiled, and says so, only on the first run.
        return [
            [set(o.get("data", ())) for o in cell.get("outputs", ()) if "compiling" not in o.get("text", "")]
            for cell in notebook.cells
        ]

    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    saved = kinds(notebook)
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=300)
    assert kinds(notebook) == saved
    assert {"text/html", "text/latex", "image/png"} <= {k for cell in saved for shown in cell for k in shown}
