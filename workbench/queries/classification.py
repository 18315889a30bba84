"""One table of the measures that apply to a class, and of what they say about learning it."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..checker.sorts import sort_of
from ..clock import DEFAULT_TIMEOUT, Interrupted, now
from ..reading.describing import described
from ..reading.errors import InputError
from ..reading.limits import MAX_FILE_BYTES
from ..results.result import Result
from .arguments import class_expression
from .asking import INTERRUPTED, put, seconds_allowed

# Each row's title, and its question about H.
ROWS = {
    "vc": ("VC dimension", "vc({})"),
    "ldim": ("Littlestone dimension", "ldim({})"),
    "dual_vc": ("dual VC dimension", "vc(dual({}))"),
    "dual_ldim": ("dual Littlestone dimension", "ldim(dual({}))"),
    "nip": ("NIP", "nip({})"),
    "stable": ("stable", "stable({})"),
    "pac_learnable": ("PAC learnable", "pac_learnable({})"),
    "online_learnable": ("online learnable", "online_learnable({})"),
}
OF_FUNCTIONS = {
    "pdim": ("pseudo-dimension", "pdim({})"),
    "natarajan": ("Natarajan dimension", "natarajan({})"),
    "ds_dim": ("DS dimension", "ds_dim({})"),
    "graph_dim": ("graph dimension", "graph_dim({})"),
}
# These are shown only where they apply, and are soon found.
FURTHER = {
    "vc_density": ("VC density", "vc_density({})"),
    "star": ("star number", "star({})"),
    "teaching": ("teaching dimension", "teaching({})"),
    "rtd": ("recursive teaching dimension", "rtd({})"),
    "rademacher": ("Rademacher complexity", "rademacher({})"),
}
_EVERY_ROW = ROWS | OF_FUNCTIONS | FURTHER
_FURTHER_SHARE = 1 / 10
_SHARES = 3  # a row may take this part of the time that is left


def in_short(result: Result) -> str:
    if result.status == "bounded":
        return f"{result.lower_term} to {result.upper_term}"
    return {"proved": "yes", "refuted": "no", "exact": str(result.value_term)}.get(
        result.status, result.status
    )


def _reason(result: Result) -> str:
    lines = [line.labelled for line in result.explanation if not line.depth]
    return "; ".join(lines) or result.reason or ""


@dataclass(frozen=True, repr=False)
class Classification(Mapping[str, Result]):
    """A `Result` under each name in `ROWS`, or in `OF_FUNCTIONS`; and under those in `FURTHER` that apply."""

    results: Mapping[str, Result]

    def __getitem__(self, name: str) -> Result:
        return self.results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    @property
    def is_settled(self) -> bool:
        return all(self[name].status in ("proved", "refuted", "exact") for name in self.keys() - FURTHER)

    def rows(self) -> list[tuple[str, str, str]]:
        """The title, the answer and the reason of each row."""
        answers = {name: in_short(result) for name, result in self.items()}
        if "ldim" in self and self["ldim"].status in ("exact", "bounded"):
            answers["stable"] += f", 2-rank {answers['ldim']}"
        return [(_EVERY_ROW[name][0], answers[name], _reason(result)) for name, result in self.items()]

    def to_dict(self) -> dict[str, Any]:
        return {name: result.to_dict() for name, result in self.items()}

    @property
    def reading(self) -> str:
        """The class as it was read."""
        question = self["nip" if "nip" in self else "natarajan"].question
        return described(question.children[0]) if question else ""

    def __repr__(self) -> str:
        """The answers without their reasons, which `rows` gives."""
        return "\n".join((self.reading, *(f"  {title}: {answer}" for title, answer, _ in self.rows())))


def _has_other_labels(source: str) -> bool:
    from ..reading.conventions import read
    from ..reading.parser import parse

    with contextlib.suppress(InputError):  # the first question names the cause
        return sort_of(read(parse(source, limit=MAX_FILE_BYTES))) == "valued"
    return False


def classify(
    H: Any, *, timeout: float = DEFAULT_TIMEOUT, progress: Callable[[str], None] | None = None
) -> Classification:
    """The VC and Littlestone dimensions of a class and of its dual, and what they say of learning.

    A class of functions gets its own dimensions. Either kind gets the further measures that apply to it.
    The rows share `timeout`. `progress` is told the title of each row as its turn comes.

    >>> table = classify("{x: x >= a}")
    >>> bool(table["pac_learnable"]), bool(table["online_learnable"])
    (True, False)
    """
    subject, end = class_expression(H, "classify"), now() + seconds_allowed(timeout)
    rows = OF_FUNCTIONS if _has_other_labels(subject.source) else ROWS
    sources = {name: question.format(subject.source) for name, (_, question) in (rows | FURTHER).items()}
    results = {name: Result(sources[name], "unknown", reason=INTERRUPTED) for name in rows}
    # Yes or no needs only a bound, so those rows come first and leave their time to the dimensions.
    order = sorted(rows, key=lambda name: name.endswith(("vc", "ldim", "pdim")))
    try:
        for done, name in enumerate((*order, *FURTHER)):
            if (left := end - now()) <= 0:
                if name in rows:
                    results[name] = replace(
                        results[name], reason="no time was left; allow more with --timeout"
                    )
                continue
            if progress:
                progress(_EVERY_ROW[name][0])
            seconds = left / min(_SHARES, len(rows) - done) if name in rows else left * _FURTHER_SHARE
            try:
                if (
                    result := put(sources[name], subject.pieces, seconds)
                ).status != "unknown" or name in rows:
                    results[name] = result
            except InputError:
                if name not in (*FURTHER, "pdim"):  # those may not apply, as to labels that are words
                    raise
                results.pop(name, None)
    except KeyboardInterrupt as stop:
        if isinstance(stop, Interrupted):
            results[name] = stop.result
        raise Interrupted(Classification(results)) from None
    return Classification(results)
