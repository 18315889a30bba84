"""One line on standard error that says how far the work is. Only a terminal sees it."""

import shutil
import sys
from typing import Self

import click

from .terminal import printable

_BAR_WIDTH = 30
_ERASE_LINE = "\r\x1b[K"


def bar(done: int, total: int, things: str = "claims") -> str:
    filled = _BAR_WIDTH * done // total
    return f"[{'#' * filled}{'.' * (_BAR_WIDTH - filled)}] {done}/{total} {things}"


class StatusLine:
    def __init__(self) -> None:
        self._text = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.show("")

    def show(self, text: str) -> None:
        if sys.stderr.isatty() and (text or self._text):
            line = printable(text).replace("\n", " ")[: shutil.get_terminal_size().columns - 1]
            click.echo(_ERASE_LINE + line, err=True, nl=False)
        self._text = text

    def print_above(self, lines: str) -> None:
        """Write to standard output, and keep the status below it."""
        text = self._text
        self.show("")
        click.echo(lines)
        self.show(text)
