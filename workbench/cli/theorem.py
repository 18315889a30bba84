"""`workbench theorem`."""

import inspect
import textwrap

import click

from ..reading.errors import InputError

_EXAMPLE = """\b
Example:
  workbench theorem sauer_shelah
"""


@click.command("theorem", epilog=_EXAMPLE)
@click.argument("name", required=False)
def command(name: str | None) -> None:
    """Print a theorem, definition or procedure that answers rest on; with no name, list the theorems."""
    from ..prover.lemmas import USUAL
    from ..reading.hints import suggestion
    from ..theories.library import entries, in_words, procedures, written_with

    if name is None:
        for each, (entry, *_) in entries().items():
            if entry.kind == "assume":
                click.echo(f"{entry.path.partition('/')[0]:12} {each}")
        click.echo("\n".join(f"{'proved':12} {each}" for each in USUAL))
    elif name in USUAL:
        click.echo(textwrap.fill(f"claim {name}: {USUAL[name]}", 110, subsequent_indent="    "))
    elif (name := name.removeprefix("theorem:")) in entries():
        for entry in written_with(name):
            click.echo(textwrap.fill(str(entry), 110, subsequent_indent="    ", break_on_hyphens=False))
            click.echo(f"    source: {entry.source}\n" * bool(entry.source) + f"    # {entry.place}")
        if words := in_words().get(name):
            click.echo(textwrap.fill(f"in words: {words}", 110, subsequent_indent="    "))
    elif (name := name.removeprefix("procedure:")) in procedures():
        click.echo(f"procedure {name}, in {procedures()[name].__module__}")
        click.echo(textwrap.indent(inspect.getdoc(procedures()[name]) or "", "    "))
    else:
        fix = suggestion(name, [*entries(), *procedures(), *USUAL]) or "`workbench theorem` lists them."
        raise InputError(f"there is no theorem {name}", fix=fix)
