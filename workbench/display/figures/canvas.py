"""The look that all figures share."""

import io
import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workbench.checker.terms import Call
from workbench.reading.describing import described

from ..phrases import as_typed, shortened
from ..tables import cell_text
from ..terminal import printable
from .subject import Subject

SHADE = "0.8"
FAINT = "0.55"
_CHARACTERS_PER_INCH = 13
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "->": "↦", "*": "·", "-": "−"}


class NotebookFigure(Figure):
    """A notebook shows it without pyplot, whose global state is left alone."""

    def _repr_png_(self) -> bytes:
        self.savefig(stream := io.BytesIO(), format="png", dpi=100, bbox_inches="tight")
        return stream.getvalue()


def label(shown: Any, most: int = 60) -> str:
    """A term or a user's text, which Matplotlib must not take for a formula of its own."""
    text = printable(shortened(cell_text(shown), most))
    for typed, sign in _SIGNS.items():
        text = text.replace(typed, sign)
    return text.replace("$", r"\$")


def class_label(subject: Subject) -> str:
    written = subject.result.as_written
    query = written if isinstance(written, Call) and subject.call == subject.question else subject.call
    return label(described(as_typed(query.args[0])), 160)


def titled(title: str, width: float, height: float) -> Figure:
    figure = NotebookFigure(figsize=(width, height), layout="constrained")
    lines = (textwrap.fill(line, int(max(width, 5) * _CHARACTERS_PER_INCH)) for line in title.split("\n"))
    figure.suptitle("\n".join(lines), fontsize=10)
    return figure


def blank_axes(figure: Figure) -> Axes:
    axes = figure.add_subplot()
    axes.set_axis_off()
    return axes


def graph_axes(figure: Figure, across: str, up: str = "", position: tuple[int, int] = (1, 1)) -> Axes:
    """`position` is the number of graphs side by side, and which of them this is."""
    axes = figure.add_subplot(1, *position)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=9)
    axes.set(xlabel=across, ylabel=up)
    return axes


def legend(axes: Axes) -> None:
    """Below the graph, where it can hide nothing."""
    axes.legend(frameon=False, fontsize=9, loc="upper center", bbox_to_anchor=(0.5, -0.18))
