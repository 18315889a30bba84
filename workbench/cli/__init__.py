"""The command line: a command for each query, and the `command` of each module here."""

import importlib
import pkgutil
from typing import Any

import click

from ..display.terminal import printable
from ..reading import signatures
from ..reading.errors import InputError
from .queries import QueryCommand, ask
from .streams import lasting_streams

_SECTIONS = {
    "Shattering and dimension": signatures.DIMENSIONS,
    "Trees, ladders and learners": signatures.ONLINE,
    "Sample sizes": signatures.BOUNDS,
    "Losses": signatures.LOSSES,
    "Metrics": signatures.METRICS,
}
_EXAMPLES = """\b
Examples:
  workbench vc "w1*x + w2*y + b >= 0"
  workbench delta "max(0, 1 - t, 1 - 2*t)" --plot delta.svg
  workbench ask "forall x: 1 + x <= exp(x)"
  workbench vc --help
"""


class _Workbench(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        with lasting_streams():
            return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(printable(f"error: {error}"), err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            ctx.exit(3)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, cmd_name) or super().get_command(ctx, cmd_name.replace("-", "_"))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = {title: [query.name for query in queries] for title, queries in _SECTIONS.items()}
        listed = {name for names in sections.values() for name in names}
        width = max(map(len, self.commands))
        for title, names in {"Commands": sorted(self.commands.keys() - listed), **sections}.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{name:{width}}", self.commands[name].get_short_help_str(100)) for name in names]
                )


@click.group(
    cls=_Workbench,
    epilog=_EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
@click.version_option(package_name="learning-theory-workbench")
def main() -> None:
    """Exact, certified answers in learning theory.

    Exit status: 0 proved or exact; 1 refuted, or a claim failed; 2 bad input;
    3 bounded, unknown or undefined.
    """


for _command in (ask, *map(QueryCommand, signatures.QUERIES)):
    main.add_command(_command)
for _module in pkgutil.iter_modules(__path__):
    if _command := getattr(importlib.import_module(f"{__name__}.{_module.name}"), "command", None):
        main.add_command(_command)
