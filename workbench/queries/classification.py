"""One table of what the two dimensions say about a class."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..checker.clock import DEFAULT_TIMEOUT, Interrupted, now
from ..reading.describing import described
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
_SHARES = 3  # a row may take this part of the time that is left


def _answer(result: Result) -> str:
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
    """A `Result` under each name in `ROWS`."""

    results: Mapping[str, Result]

    def __getitem__(self, name: str) -> Result:
        return self.results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    @property
    def is_settled(self) -> bool:
        return all(result.status in ("proved", "refuted", "exact") for result in self.values())

    def rows(self) -> list[tuple[str, str, str]]:
        """The title, the answer and the reason of each row."""
        answers = {name: _answer(result) for name, result in self.items()}
        if self["ldim"].status in ("exact", "bounded"):
            answers["stable"] += f", 2-rank {answers['ldim']}"
        return [(ROWS[name][0], answers[name], _reason(result)) for name, result in self.items()]

    def to_dict(self) -> dict[str, Any]:
        return {name: result.to_dict() for name, result in self.items()}

    @property
    def reading(self) -> str:
        """The class as it was read."""
        question = self["nip"].question
        return described(question.children[0]) if question else ""

    def __repr__(self) -> str:
        """The answers without their reasons, which `rows` gives."""
        return "\n".join((self.reading, *(f"  {title}: {answer}" for title, answer, _ in self.rows())))


def classify(
    H: Any, *, timeout: float = DEFAULT_TIMEOUT, progress: Callable[[str], None] | None = None
) -> Classification:
    """The VC and Littlestone dimensions of a class and of its dual, and what they say of learning.

    The rows share `timeout`. `progress` is told the title of each row as its turn comes.

    >>> table = classify("{x: x >= a}")
    >>> bool(table["pac_learnable"]), bool(table["online_learnable"])
    (True, False)
    """
    subject, end = class_expression(H), now() + seconds_allowed(timeout)
    sources = {name: question.format(subject.source) for name, (_, question) in ROWS.items()}
    results = {name: Result(source, "unknown", reason=INTERRUPTED) for name, source in sources.items()}
    try:
        # Yes or no needs only a bound, so those rows come first and leave their time to the dimensions.
        for done, name in enumerate(sorted(ROWS, key=lambda name: name.endswith(("vc", "ldim")))):
            if (left := end - now()) <= 0:
                results[name] = replace(results[name], reason="no time was left; allow more with --timeout")
                continue
            if progress:
                progress(ROWS[name][0])
            results[name] = put(sources[name], subject.pieces, left / min(_SHARES, len(ROWS) - done))
    except KeyboardInterrupt as stop:
        if isinstance(stop, Interrupted):
            results[name] = stop.result
        raise Interrupted(Classification(results)) from None
    return Classification(results)
