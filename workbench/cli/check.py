"""`workbench check`."""

import collections
import sys
import textwrap

import click

from ..display.terminal import headline, plain, printable
from ..language.errors import InputError
from .queries import timeout_option


@click.command("check", epilog="Example: workbench check proofs")
@click.argument("paths", nargs=-1, required=True)
@timeout_option()
def command(paths: tuple[str, ...], timeout: float) -> None:
    """Check the claims in Markdown files and folders."""
    from ..claims.runner import checked_claims

    counts = collections.Counter[str]()
    for checked in checked_claims(paths, timeout):
        entry, result = checked.claim.entry, checked.result
        verdict = "unreadable" if result is None else result.status if checked.holds else "FAILED"
        counts["shown" if checked.holds and entry.kind == "show" else verdict] += 1
        line = f"{entry.path}:{entry.line}: {verdict:8} {entry.text}"
        if result is None or not checked.holds:
            line += "\n" + textwrap.indent(checked.problem or "" if result is None else plain(result), "    ")
        elif entry.kind == "show":
            line += f"  =>  {headline(result)}"
        click.echo(printable(line))
    if not counts:
        raise InputError(
            f"there is no claim in {', '.join(paths)}", fix="Put claims in a ```workbench block."
        )
    click.echo(", ".join(f"{count} {verdict}" for verdict, count in counts.items()))
    sys.exit(2 if counts["unreadable"] else 1 if counts["FAILED"] else 0)
