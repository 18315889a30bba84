"""`workbench ask`, and a command for each query."""

import json
import os
import shutil
import sys
from typing import Any

import click

from ..core.result import Result
from ..display import figures
from ..display.progress import StatusLine
from ..display.terminal import GAP, plain
from ..language.errors import InputError
from ..language.limits import MAX_CHARACTERS
from ..language.signatures import Parameter, Signature
from ..language.terms import Call, Term, Text
from ..queries.arguments import Expression, call, expression
from ..queries.asking import put
from .options import OUTPUT_FILE, note, second_look, solver_options, timeout_option

_EXIT_STATUS = {"proved": 0, "exact": 0, "refuted": 1}


def _with_output_options(command: Any) -> Any:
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
    if os.path.realpath(certificate) in map(os.path.realpath, result.files):
        raise InputError(f"the certificate would replace {certificate}, which the question loads")
    if result.steps:
        result.save_certificate(certificate)
    else:
        note(f"{certificate} was not written: there is nothing to certify")


def _print(result: Result, details: bool) -> None:
    """On a terminal, the answer is bold and its reasons are wrapped."""
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    answer, gap, rest = plain(result, details, columns).partition(GAP)
    click.echo(click.style(answer, bold=True) + gap + rest)


def _answer(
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
    if as_json and latex:
        raise click.UsageError("Give --json or --latex, not both.")
    if plot:
        figures.format_of(plot)
    with StatusLine() as status:
        result = put(text.source, text.pieces, timeout, progress=status.show)
    if as_json or latex:
        click.echo(json.dumps(result.to_dict()) if as_json else result.latex(details=details))
    else:
        _print(result, details)
    if certificate:
        _save(result, certificate)
    if plot:
        try:
            result.plot(plot, timeout=timeout)
        except figures.NoFigure as refusal:
            note(f"{plot} was not written: {refusal.cause}")
    if opinion := second_look(result.steps, timeout, cross_check, smtlib):
        note(str(opinion))
    sys.exit(1 if opinion and opinion.contradicted else _EXIT_STATUS.get(result.status, 3))


class _FormulaCommand(click.Command):
    """A formula may start with a minus sign, so only `--help` and the long options are options."""

    ignore_unknown_options = allow_extra_args = True

    def get_help_option_names(self, ctx: click.Context) -> list[str]:
        return ["--help"]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        extra = super().parse_args(ctx, ["--help"] if args == ["-h"] else args)
        if extra and not ctx.resilient_parsing:
            given = [*extra, *(value for value in ctx.params.values() if isinstance(value, str))]
            if unknown := next((word for word in given if word.startswith("--")), None):
                flags = [flag for parameter in self.params for flag in parameter.opts]
                raise click.NoSuchOption(unknown, possibilities=flags, ctx=ctx)
            ctx.fail(f"Got the extra argument {extra[0]!r}. Put each formula or list in quotes.")
        return extra


@_with_output_options
@click.command(cls=_FormulaCommand, epilog='\b\nExample:\n  workbench ask "forall x: 1 + x <= exp(x)"')
@click.argument("text")
def ask(text: str, **output: Any) -> None:
    """Answer any expression of the language.

    With `-` for TEXT, read it from standard input.
    """
    _answer(expression(sys.stdin.read(MAX_CHARACTERS + 1) if text == "-" else text), **output)


def _described(parameter: Parameter) -> str:
    return parameter.help + (f": {', '.join(parameter.words)}" if parameter.words else "")


def _bracketed(typed: str | None, parameter: Parameter) -> str | None:
    """On the command line, `1,2,3` is a list."""
    is_bare = (
        typed and parameter.kind in ("points", "numbers") and "," in typed and typed.lstrip()[0] not in "[{"
    )
    return f"[{typed}]" if is_bare else typed


def _word(term: Term) -> str:
    typed = term.value if isinstance(term, Text) else str(term)
    return typed if typed.replace("/", "").isalnum() else f'"{typed}"'


def shell_example(signature: Signature) -> str:
    """The signature's example, as a command."""
    from ..language.parser import parse

    example = parse(signature.example)
    arguments, options = (
        (example.args, example.options) if isinstance(example, Call) else (example.children, ())
    )
    flags = (f"--{name.replace('_', '-')} {_word(value)}" for name, value in options)
    return " ".join(("workbench", signature.name, *map(_word, arguments), *flags))


class QueryCommand(_FormulaCommand):
    def __init__(self, signature: Signature) -> None:
        self.signature = signature
        super().__init__(signature.name, callback=self._run, help=signature.summary)
        for argument in signature.arguments:
            self.params.append(click.Argument([argument.name], shell_complete=self._completion(argument)))
        for option in signature.options:
            flags = dict.fromkeys((f"--{option.name.replace('_', '-')}", f"--{option.name}"))
            self.params.append(
                click.Option(
                    [*flags, option.name.lower()],
                    required=option.required,
                    metavar=option.kind.upper(),
                    help=_described(option),
                    shell_complete=self._completion(option),
                )
            )
        _with_output_options(self)

    @staticmethod
    def _completion(parameter: Parameter) -> Any:
        return lambda _context, _parameter, start: [
            word for word in parameter.words if word.startswith(start)
        ]

    def _run(self, **given: Any) -> None:
        arguments = [
            _bracketed(given.pop(parameter.name.lower()), parameter) for parameter in self.signature.arguments
        ]
        options = {
            option.name: _bracketed(given.pop(option.name.lower()), option)
            for option in self.signature.options
        }
        _answer(call(self.signature, arguments, options), **given)

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_help_text(ctx, formatter)
        with formatter.section("Arguments"):
            formatter.write_dl([(each.name.upper(), _described(each)) for each in self.signature.arguments])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(f"\nExample:\n  {shell_example(self.signature)}\n")
