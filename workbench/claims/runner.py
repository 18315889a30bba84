"""Check claim files."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..clock import DEFAULT_TIMEOUT
from ..core.goals import Hints
from ..core.result import Result
from ..language.errors import InputError
from ..queries.asking import put
from .chapters import Claim, claims_of
from .syntax import markdown_entries, read_text

_EXPECTED = {"claim": ("proved",), "false": ("refuted",), "show": ("proved", "refuted", "exact", "bounded")}


@dataclass(frozen=True)
class Checked:
    """A claim with its result, or with the `problem` that kept it from being asked."""

    claim: Claim
    result: Result | None = None
    problem: str | None = None

    @property
    def holds(self) -> bool:
        return self.result is not None and self.result.status in _EXPECTED[self.claim.entry.kind]


def claim_files(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    return [
        file
        for path in map(Path, paths)
        for file in (sorted(path.rglob("*.md")) if path.is_dir() else [path])
    ]


def check_claim(claim: Claim, lemmas: Mapping[int, Checked], timeout: float) -> Checked:
    """`lemmas` holds, by line, the claims that this one uses."""
    if claim.problem:
        return Checked(claim, problem=claim.problem)
    using = []
    for use in claim.uses:
        lemma = lemmas[use.line]
        if not lemma.holds or lemma.result is None:
            return Checked(
                claim, Result(claim.source, "unknown", reason=f"it uses {use.name}, which is not proved")
            )
        using.append((lemma.result.steps[0], use.values))
    hints = Hints(claim.entry.induction, tuple(using))
    wants_verdict = claim.entry.kind != "show" or hints != Hints()
    try:
        return Checked(claim, put(claim.source, timeout=timeout, hints=hints if wants_verdict else None))
    except InputError as error:
        return Checked(claim, problem=str(error))


def checked_claims(paths: Iterable[str | os.PathLike[str]], timeout: float) -> Iterator[Checked]:
    for path in claim_files(paths):
        done: dict[int, Checked] = {}
        for claim in claims_of(markdown_entries(str(path), read_text(path))):
            done[claim.entry.line] = outcome = check_claim(claim, done, timeout)
            yield outcome
            if outcome.result is not None and outcome.result.interrupted:
                return


def check(*paths: str | os.PathLike[str], timeout: float = DEFAULT_TIMEOUT) -> list[Checked]:
    """Check every claim in these files and folders, allowing each `timeout` seconds."""
    return list(checked_claims(paths, timeout))
