"""One line on standard error that says how far the work is. Only a terminal sees it."""

import sys
from typing import TYPE_CHECKING, Self

import click

from .terminal import printable

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

_BAR_WIDTH = 30


class StatusLine:
    def __init__(self) -> None:
        self._live: Live | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.show("")

    def _draw(self, *parts: "RenderableType") -> None:
        from rich import console, live, table

        if self._live is None:
            terminal = console.Console(stderr=True)
            self._live = live.Live(
                console=terminal, transient=True, auto_refresh=False, redirect_stdout=False
            )
        row = table.Table.grid(padding=(0, 1))
        row.add_row(*parts)
        self._live.update(row)
        self._live.start()
        self._live.refresh()

    def show(self, text: str) -> None:
        if text and sys.stderr.isatty():
            from rich.text import Text

            self._draw(Text(printable(text).replace("\n", " "), no_wrap=True, overflow="ellipsis"))
        elif self._live:
            self._live.stop()

    def count(self, done: int, total: int, things: str = "claims") -> None:
        if sys.stderr.isatty():
            from rich.progress_bar import ProgressBar

            self._draw(ProgressBar(total, done, _BAR_WIDTH), f"{done}/{total} {things}")

    def print_above(self, lines: str) -> None:
        """Write to standard output. The status comes back when it next changes."""
        self.show("")
        click.echo(lines)
