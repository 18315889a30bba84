"""What every query's command does with its answer: print it, save it, draw it, and exit."""

import json
import os
import shutil
import sys
from typing import Any

import click

from ..display import figures
from ..display.progress import StatusLine
from ..display.tables import Table
from ..display.terminal import GAP, plain, printable, table_lines
from ..queries.arguments import Expression
from ..queries.asking import put, so_far
from ..reading.reach import Reach
from ..results.files import refuse_overlap
from ..results.result import Result
from .options import OUTPUT_FILE, note, second_look, solver_options, timeout_option

_STANDARD_INPUT = "/dev/stdin"  # it may be a file that holds the question
_EXIT_STATUS = {"proved": 0, "exact": 0, "refuted": 1}


def with_output_options(command: Any) -> Any:
    for add in (
        timeout_option(),
        click.option("--details", is_flag=True, help="Print every witness, and cut nothing short."),
        click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON."),
        click.option("--latex", is_flag=True, help="Print the statement and its argument as LaTeX."),
        click.option(
            "--plot", type=OUTPUT_FILE, metavar="FILE", help="Save a figure, as .svg, .pdf or .png."
        ),
        click.option(
            "--certificate", type=OUTPUT_FILE, metavar="FILE", help="Save the derivation, for `verify`."
        ),
        solver_options,
    ):
        command = add(command)
    return command


def _save(result: Result, certificate: str) -> None:
    if result.steps:
        result.save_certificate(certificate)
        reach = Reach(os.path.dirname(certificate))
        for path in (path for path in result.inputs if path not in reach):
            note(f"`verify` needs a copy of {path} beside {certificate}, or --allow with that path")
    else:
        note(f"{certificate} was not written: there is nothing to certify")


def _print(result: Result, details: bool) -> None:
    """On a terminal, the answer is bold and its reasons are wrapped."""
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    answer, gap, rest = plain(result, details, columns).partition(GAP)
    click.echo(click.style(answer, bold=True) + gap + rest)


def _tabulated(source: str, timeout: float, as_json: bool, latex: bool) -> int:
    """Print a list of queries as a table, and give the worst of their exit statuses."""
    from ..display import tex
    from ..queries.tabulating import tabulate

    found = tabulate(source, timeout=timeout)
    table = Table(found.columns, found.rows())
    if as_json:
        click.echo(json.dumps([result.to_dict() for result in found.results]))
    else:
        click.echo("\n".join(tex.table_lines(table)) if latex else printable("\n".join(table_lines(table))))
    return max((_EXIT_STATUS.get(result.status, 3) for result in found.results), default=0)


def answer(
    text: Expression,
    *,
    timeout: float,
    details: bool,
    as_json: bool,
    latex: bool,
    plot: str | None,
    certificate: str | None,
    cross_check: bool,
    smtlib: str | None,
) -> None:
    from ..queries.tabulating import is_list_of_queries

    if as_json and latex:
        raise click.UsageError("Give --json or --latex, not both.")
    if is_list_of_queries(text.source):
        if plot or certificate or smtlib or cross_check or details:
            raise click.UsageError("A list of queries takes only --timeout, --json and --latex.")
        sys.exit(_tabulated(text.source, timeout, as_json, latex))
    if plot:
        figures.format_of(plot)
    outputs = [path for path in (certificate, plot, smtlib) if path]
    refuse_overlap(outputs, [_STANDARD_INPUT])
    with StatusLine() as status:
        result = so_far(put, text.source, text.pieces, timeout, progress=status.show)
    if as_json or latex:
        click.echo(json.dumps(result.to_dict()) if as_json else result.latex(details=details))
    else:
        _print(result, details)
    refuse_overlap(outputs, result.inputs)
    if certificate:
        _save(result, certificate)
    if plot:
        try:
            result.plot(plot, timeout=timeout)
        except figures.NoFigure as refusal:
            note(f"{plot} was not written: {refusal.cause}")
    if opinion := second_look(result.steps, timeout, cross_check, smtlib, (*result.inputs, *outputs)):
        note(str(opinion))
    sys.exit(1 if opinion and opinion.contradicted else _EXIT_STATUS.get(result.status, 3))
