"""The command line: a command for each query, and the `command` of each module here."""

import importlib
import pkgutil
from typing import Any

import click

from ..display.terminal import printable
from ..language.errors import InputError
from ..language.signatures import QUERIES
from .queries import ask, query_command


class _Workbench(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(printable(f"error: {error}"), err=True)
            ctx.exit(2)


@click.group(
    cls=_Workbench, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="learning-theory-workbench")
def main() -> None:
    """Exact, certified answers in learning theory.

    Exit status: 0 proved or exact; 1 refuted, or a claim failed; 2 bad input;
    3 bounded, unknown or undefined.
    """


for _command in (ask, *map(query_command, QUERIES)):
    main.add_command(_command)
for _module in pkgutil.iter_modules(__path__):
    if _command := getattr(importlib.import_module(f"{__name__}.{_module.name}"), "command", None):
        main.add_command(_command)
