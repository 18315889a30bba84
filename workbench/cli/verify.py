"""`workbench verify`."""

import sys

import click

from ..clock import DEFAULT_TIMEOUT
from ..display.terminal import printable
from ..queries.asking import verify_certificate
from .queries import timeout_option


@click.command("verify", epilog="Example: workbench verify proof.json")
@click.argument("file")
@timeout_option(10 * DEFAULT_TIMEOUT)
def command(file: str, timeout: float) -> None:
    """Replay a certificate. Exit 0 if it establishes its answer, 1 if not, 3 if time ran out."""
    verdict = verify_certificate(file, timeout=timeout)
    click.echo(printable(f"{verdict.status}: {verdict.reason}"))
    sys.exit({"accepted": 0, "rejected": 1, "unfinished": 3}[verdict.status])
