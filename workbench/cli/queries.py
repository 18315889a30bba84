"""`workbench ask`, and a command for each query."""

import sys
from typing import Any

import click

from ..checker.terms import Call, Term, Text
from ..queries.arguments import call, expression
from ..reading.limits import MAX_CHARACTERS
from ..reading.signatures import Parameter, Signature
from .answers import answer, with_output_options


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


@with_output_options
@click.command(cls=_FormulaCommand, epilog='\b\nExample:\n  workbench ask "forall x: 1 + x <= exp(x)"')
@click.argument("text")
def ask(text: str, **output: Any) -> None:
    """Answer any expression of the language.

    With `-` for TEXT, read it from standard input.
    """
    answer(expression(sys.stdin.read(MAX_CHARACTERS + 1) if text == "-" else text), **output)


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
    quote = "" if typed.replace("/", "").isalnum() else "'" if '"' in typed else '"'
    return quote + typed + quote


def shell_example(signature: Signature) -> str:
    """The signature's example, as a command."""
    from ..reading.parser import parse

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
            needed, complete = not argument.optional, self._completion(argument)
            self.params.append(click.Argument([argument.name], required=needed, shell_complete=complete))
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
        with_output_options(self)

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
        answer(call(self.signature, arguments, options), **given)

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_help_text(ctx, formatter)
        with formatter.section("Arguments"):
            formatter.write_dl([(each.name.upper(), _described(each)) for each in self.signature.arguments])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(f"\nExample:\n  {shell_example(self.signature)}\n")
