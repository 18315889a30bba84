import json
import shlex
import subprocess
import sys

import pytest
from click.shell_completion import BashComplete

from workbench.cli import main
from workbench.cli.queries import QueryCommand, shell_example
from workbench.reading.parser import parse
from workbench.results.result import Result


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["vc", "x >= a"], 0),
        (["vc", "-x >= a"], 0),
        (["vc", "-h*x >= 1"], 0),
        (["vc", "-h"], 0),
        (["pac-learnable", "x >= a"], 0),
        (["shatters", "x >= a", "[1, 2]"], 1),
        (["shatters", "x >= a", "1,2"], 1),
        (["vc", "x >= "], 2),
        (["vc", "x >= a", "--timeout", "0"], 2),
        (["ask", "1/0"], 3),
    ],
)
def test_exit_statuses(arguments, status, run):
    assert run(*arguments).exit_code == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["vc", "x", ">=", "a"], "in quotes"),
        (["vc", "x >= a", "--jsn"], "--json"),
        (["vc", "--jsn", "x >= a"], "--json"),
        (["vc", "x >= a", "--json", "--latex"], "not both"),
        (["vc", "x >= a", "--plot", "figure.gif"], ".svg"),
        (["vc", "x >= a", "--certificate", "absent/c.json"], "no folder absent"),
    ],
)
def test_a_wrong_command_is_refused_before_any_work(arguments, cause, run):
    outcome = run(*arguments)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert cause in outcome.stderr


def test_json_and_certificate(run):
    printed = run("vc", "a <= x <= b", "--json", "--certificate", "c.json").stdout
    assert json.loads(printed)["value"] == "2"
    assert run("verify", "c.json").exit_code == 0


def test_ask_reads_standard_input(run):
    assert run("ask", "-", typed="1 + 1\n").stdout.startswith("2 ")


def test_control_characters_do_not_reach_the_terminal(run, chapter):
    hostile = 'size([{"\x1b[2J"}]) == 1'
    for outcome in (run("ask", hostile), run("ask", "\x1b[2J"), run("check", chapter(f"claim {hostile}"))):
        assert "\x1b" not in outcome.output
        assert "[2J" in outcome.output


@pytest.mark.parametrize(
    ("ends", "shown"),
    [(("-1/8000", "20001/2000"), "between -0.000125 and 10.0005"), (("1/3", "oo"), "between 1/3 and oo")],
)
def test_the_ends_of_an_enclosure_are_shown_exactly(ends, shown):
    lower, upper = map(parse, ends)
    assert repr(Result("", "bounded", lower_term=lower, upper_term=upper)) == shown


def test_help_loads_no_heavy_library():
    script = (
        "import sys; from workbench.cli import main; main(['--help'], standalone_mode=False); "
        "print(*{'sympy', 'z3', 'numpy', 'flint', 'lark', 'matplotlib', 'networkx'} & set(sys.modules))"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert all(f"\n  {name} " in printed for name in main.commands)
    assert printed.splitlines()[-1] == ""


QUERIES = [command for command in main.commands.values() if isinstance(command, QueryCommand)]


@pytest.mark.parametrize("command", QUERIES, ids=lambda command: command.name)
def test_the_example_in_a_querys_help_asks_what_the_table_says(command, run, monkeypatch):
    asked = []
    monkeypatch.setattr(
        "workbench.cli.answers.put", lambda source, *_, **__: asked.append(source) or Result(source, "proved")
    )
    example = shell_example(command.signature)
    assert example in run(command.name, "--help").stdout
    assert run(*shlex.split(example)[1:]).exit_code == 0
    assert list(map(parse, asked)) == [parse(command.signature.example)]


@pytest.mark.parametrize(
    ("typed", "start", "offered"),
    [
        ([], "shatters_", ["shatters_tree"]),
        (["delta", "exp(-t)"], "--cos", ["--cost"]),
        (["mistakes", "H"], "ha", ["halving"]),
        (["sample_size", "3", "--bound"], "b", ["blumer"]),
    ],
)
def test_completion(typed, start, offered):
    found = BashComplete(main, {}, "workbench", "_WORKBENCH_COMPLETE").get_completions(typed, start)
    assert [item.value for item in found] == offered


def test_the_completion_script_calls_the_command(run):
    assert "_WORKBENCH_COMPLETE=zsh_complete workbench" in run("completion", "zsh").stdout


def test_a_list_of_queries_prints_as_a_table(run):
    outcome = run("ask", "[growth({x: x >= a}, n) for n in 1..3 if n != 2]")
    assert [line.split() for line in outcome.stdout.splitlines()[2:]] == [["1", "2"], ["3", "4"]]
    assert run("ask", "[vc([{1}]) == 0, vc([{1}]) == 1]").exit_code == 1
