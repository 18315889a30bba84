"""`workbench classify`."""

import json
import sys

import click

from ..display.progress import StatusLine
from ..display.tables import Table
from ..display.terminal import printable, table_lines
from ..queries.asking import so_far
from .options import timeout_option

_EXAMPLE = """\b
Example:
  workbench classify "{x: x >= a}"
"""


# A formula may start with a minus sign.
@click.command(
    "classify",
    epilog=_EXAMPLE,
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
)
@click.argument("subject", metavar="H")
@click.option("--json", "as_json", is_flag=True, help="Print the answers as JSON.")
@timeout_option(meaning="The time to allow for the whole table.")
def command(subject: str, as_json: bool, timeout: float) -> None:
    """Dimensions and learnability of a class.

    One table: the VC and Littlestone dimensions and their duals, NIP, stability, and PAC and online
    learnability, each with its reason; or the dimensions of a class of functions. Exit 0 if all those are
    settled, and 3 if not. The further measures that apply follow.
    """
    from ..queries.classification import classify

    with StatusLine() as status:
        table = so_far(classify, subject, timeout=timeout, progress=status.show)
    lines = table_lines(Table(["", "answer", "reason"], [list(row) for row in table.rows()]))
    click.echo(json.dumps(table.to_dict()) if as_json else printable("\n".join((table.reading, *lines))))
    sys.exit(0 if table.is_settled else 3)
