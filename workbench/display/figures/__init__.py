"""A figure for each kind of answer. They read in black and white."""

import importlib
import io
import os
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.reading.errors import InputError
from workbench.results.files import write_whole
from workbench.results.result import Result

from .subject import NoFigure, Subject

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["NoFigure", "encoded", "figure", "format_of", "save", "theme"]

_FORMATS = ("svg", "pdf", "png")
_OF_LOSSES = ("calibrated", "delta", "psi", "excess", "min_risk", "convex", "discrepancy")
_BY_QUERY = {
    "growth": "counts:growth",
    "sample_size": "counts:sample_size",
    "deviation": "counts:deviation",
    "erm": "labelings:minimiser",
    "ladder": "trees:ladder",
    "stable": "trees:ladder",
    **dict.fromkeys(("tree", "shatters_tree", "ldim", "online_learnable"), "trees:mistake_tree"),
    **dict.fromkeys(("shatters", "labelings", "vc", "nip", "pac_learnable"), "labelings:sheet"),
    **dict.fromkeys(("pdim", "fat"), "measures:levels"),
    **dict.fromkeys(("natarajan", "ds_dim", "star"), "measures:neighbours"),
    **dict.fromkeys(_OF_LOSSES, "losses:margin_loss"),
}


def _drawer(subject: Subject) -> str:
    if subject.query is None:
        return "curves:formula"
    if subject.query.option("classes") is not None:
        return "simplex:failing_region"
    if subject.query.name not in _BY_QUERY:
        raise NoFigure(f"answers to {subject.query.name} have none")
    return _BY_QUERY[subject.query.name]


def theme(result: Result) -> Hashable | None:
    """Results with one theme would have much the same figure. None says that there is no figure."""
    try:
        subject = Subject(result, 0)
        drawer = _drawer(subject)
    except NoFigure:
        return None
    if subject.query is None:
        return drawer, result.question
    if subject.query.name == "growth":
        return drawer, subject.query.args[0]
    return drawer, subject.query.with_options(at=None, width=None, assuming=None).children


def figure(result: Result, timeout: float) -> "Figure":
    """`timeout` is for the further questions that a figure may need answered."""
    from workbench.checker.errors import Rejected

    subject = Subject(result, timeout)
    module, name = _drawer(subject).split(":")
    try:
        drawn: Figure = getattr(importlib.import_module(f"{__name__}.{module}"), name)(subject)
    except Rejected as refusal:
        raise NoFigure(str(refusal)) from None
    return drawn


def format_of(path: str | os.PathLike[str]) -> str:
    if (suffix := Path(path).suffix.lower().removeprefix(".")) not in _FORMATS:
        raise InputError(f"a figure cannot be written as {path}", fix="End its name in .svg, .pdf or .png.")
    return suffix


def encoded(drawn: "Figure", suffix: str) -> bytes:
    """The same figure always gives the same bytes."""
    import matplotlib

    stream = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(suffix)
    with matplotlib.rc_context({"svg.hashsalt": "workbench", "pdf.fonttype": 42}):
        drawn.savefig(stream, format=suffix, dpi=160, bbox_inches="tight", metadata=undated)
    return stream.getvalue()


def save(drawn: "Figure", path: str | os.PathLike[str]) -> None:
    write_whole(path, encoded(drawn, format_of(path)))


def as_svg(result: Result, timeout: float) -> Iterator[bytes]:
    """The worker's job behind a report's figures. It yields nothing where there is none."""
    try:
        yield encoded(figure(result, timeout), "svg")
    except NoFigure:
        return
