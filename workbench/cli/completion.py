"""`workbench completion`."""

import click

_EXAMPLE = """\b
Example:
  eval "$(workbench completion bash)"
"""


@click.command("completion", epilog=_EXAMPLE)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that makes a shell complete commands and options."""
    from click.shell_completion import shell_complete

    shell_complete(context.find_root().command, {}, "workbench", "_WORKBENCH_COMPLETE", f"{shell}_source")
