"""`workbench verify`."""

import sys

import click

from ..clock import DEFAULT_TIMEOUT
from ..display.terminal import printable
from ..queries.asking import so_far, verify_certificate
from .options import allow_option, second_look, solver_options, timeout_option

_EXAMPLE = """\b
Example:
  workbench vc "a <= x <= b" --certificate proof.json
  workbench verify proof.json
"""


@click.command("verify", epilog=_EXAMPLE)
@click.argument("file", type=click.Path(readable=False))
@timeout_option(10 * DEFAULT_TIMEOUT)
@allow_option
@solver_options
def command(file: str, timeout: float, allow: tuple[str, ...], cross_check: bool, smtlib: str | None) -> None:
    """Replay a certificate.

    Exit 0 if it establishes its answer, 1 if not, and 3 if time ran out or it makes assumptions of its own.
    """
    verdict = so_far(verify_certificate, file, timeout=timeout, allow=allow)
    click.echo(printable(f"{verdict.status}: {verdict.reason}"))
    if verdict and (opinion := second_look(file, timeout, cross_check, smtlib, allow=allow)):
        click.echo(printable(str(opinion)))
        sys.exit(1 if opinion.contradicted else 0)
    sys.exit({"accepted": 0, "rejected": 1, "unfinished": 3, "conditional": 3}[verdict.status])
