"""The look that all figures share."""

import contextlib
import io
import re
import textwrap
from dataclasses import replace
from typing import Any, cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser

from workbench.checker.printer import Printed, Printer
from workbench.checker.terms import REALS, Binder, Call, Family, Term, Text, subterms
from workbench.prover.wording import plural
from workbench.reading.describing import described
from workbench.reading.greek import GREEK

from ..latex import Latex
from ..phrases import CLAUSES, as_typed, shortened
from ..tables import cell_text
from ..terminal import printable
from .subject import Subject

SHADE = "0.8"
FAINT = "0.55"
CHARACTERS_PER_INCH = 12
_LONGEST_TYPESET, _LONGEST_OPTIONS = 170, 60
_MATHTEXT = {
    **{"<=": r"\leq", ">=": r"\geq", "!=": r"\neq", "%": r"\ \mathrm{mod}\ ", "iff": r"\Leftrightarrow"},
    **{"implies": r"\Rightarrow", **{word: rf"\ \mathrm{{{word}}}\ " for word in ("and", "or", "not")}},
}
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "->": "↦", "*": "·", "-": "−", "^2 ": "² ", "^2,": "²,"}
_LETTERS = GREEK | {"pi": "π"}


class _Mathtext(Latex):
    """The part of LaTeX that Matplotlib sets."""

    def symbol(self, plain: str) -> str:
        return _MATHTEXT.get(plain) or super().symbol(plain)

    def enclosed(self, opening: str, inside: str, closing: str) -> str:
        return super().enclosed(opening, inside, closing).removeprefix(r"\mathopen{}")

    def stacks(self, top: Term, bottom: Term) -> bool:
        return False  # a stacked fraction is too small to read from the back of a room

    def conditional(self, condition: Term, chosen: Term, other: Term) -> Printed:
        return Printer.application(self, "if", (condition, chosen, other))


class NotebookFigure(Figure):
    """A notebook shows it without pyplot, whose global state is left alone."""

    def _repr_png_(self) -> bytes:
        self.savefig(stream := io.BytesIO(), format="png", dpi=100, bbox_inches="tight")
        return stream.getvalue()


def plain(text: str, most: int) -> str:
    """A user's text, which Matplotlib must not take for a formula of its own."""
    return printable(shortened(text, most)).replace("$", r"\$")


def label(shown: Any, most: int = 60) -> str:
    text = re.sub(r"[a-z]+", lambda word: _LETTERS.get(word[0], word[0]), plain(cell_text(shown), most))
    for typed, sign in _SIGNS.items():
        text = text.replace(typed, sign)
    return text


def formula(term: Term, otherwise: Any = None, most: int = 160) -> str:
    """The term typeset, if it is short and Matplotlib can do that; or else as text."""
    if len(str(term)) <= _LONGEST_TYPESET and not any(isinstance(node, Text) for node in subterms(term)):
        typeset = f"${_Mathtext().show(term)}$"
        with contextlib.suppress(ValueError):
            MathTextParser("path").parse(typeset)
            return typeset
    return label(term if otherwise is None else otherwise, most)


def class_label(subject: Subject) -> str:
    written = subject.result.as_written
    query = written if isinstance(written, Call) and subject.call == subject.question else subject.call
    if isinstance(shown := as_typed(query.args[0]), Call) and shown.name == "table":
        return f"a table of {plural(len(shown.args), 'concept')}"
    if not isinstance(shown, Family):
        return formula(shown)
    declared = (each for each in shown.parameters if each[1] != REALS)
    return formula(replace(shown, variables=(*shown.point, *declared)), described(shown))


def _formula_of(term: Term) -> Term:
    return term.body if isinstance(term, Binder) and term.kind == "->" else term


def loss_title(query: Call) -> str:
    """The loss, and under it what the question says of the target and the scores."""
    typed = cast(Call, as_typed(query))
    loss = _formula_of(typed.args[0])
    options = [
        (name, _formula_of(part)) for name, part in typed.options if name in CLAUSES and name != "classes"
    ]
    said = [
        (formula(part) if len(str(part)) <= _LONGEST_OPTIONS else "that is given").join(CLAUSES[name])
        for name, part in options
    ]
    is_long = sum(len(str(part)) for _, part in options) > _LONGEST_OPTIONS
    return "\n".join((f"the loss {formula(loss)}", *(said if is_long else filter(None, [", ".join(said)]))))


def titled(title: str, width: float, height: float) -> Figure:
    """A line with a typeset formula is not broken."""
    figure, room = (
        NotebookFigure(figsize=(width, height), layout="constrained"),
        int(max(width, 5) * CHARACTERS_PER_INCH),
    )
    lines = (
        line if re.search(r"(?<!\\)\$", line) else textwrap.fill(line, room) for line in title.split("\n")
    )
    figure.suptitle("\n".join(lines), fontsize=11)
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
