"""A claim file as pytest sees it: one item for each claim."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ..queries.solver_steps import require_cvc5
from ..reading.errors import InputError
from ..reading.reach import Reach
from .chapters import Claim, claims_of
from .documents import LATEX_SUFFIXES, documents, read_document
from .outcomes import Checked, Settings, check_claim

_INPUTS = pytest.StashKey[dict[Path, set[str]]]()


class ClaimFile(pytest.File):
    def collect(self) -> Iterator["ClaimItem"]:
        option = self.config.getoption
        self.settings = Settings(option("workbench_timeout"), option("workbench_cross_check"))
        self.outcomes: dict[str, Checked] = {}
        try:
            if self.settings.cross_check:
                require_cvc5()
        except InputError as error:
            raise self.CollectError(str(error)) from None
        allow = option("workbench_allow")
        named = [path for path in (self.path, *self.path.parents) if self.session.isinitpath(path)]
        reach = None if self.path in named else Reach(named[-1] if named else self.path.parent, allow)
        if reach and named and os.path.realpath(self.path) in self._inputs_under(named[-1]):
            return
        entries = read_document(self.path, reach, allow).entries
        self.claims = {claim.entry.place: claim for claim in claims_of(entries, allow)}
        for claim in self.claims.values():
            name = claim.entry.name if claim.entry.name and not claim.problem else f"line-{claim.entry.line}"
            name = name if claim.entry.path == str(self.path) else f"{Path(claim.entry.path).stem}-{name}"
            yield ClaimItem.from_parent(self, name=name, claim=claim, chapter=self)

    def _inputs_under(self, folder: Path) -> set[str]:
        """The files that are checked as parts of a paper."""
        known = self.config.stash.setdefault(_INPUTS, {})
        if self.path.suffix.lower() in LATEX_SUFFIXES and folder not in known:
            papers = documents([folder], self.config.getoption("workbench_allow"))
            known[folder] = {part for paper in papers for part in paper.parts}
        return known.get(folder, set())

    def outcome(self, place: str) -> Checked:
        """An item that is selected alone still has its lemmas checked."""
        if place not in self.outcomes:
            claim = self.claims[place]
            lemmas = {use.place: self.outcome(use.place) for use in claim.uses if use.place}
            self.outcomes[place] = check_claim(claim, lemmas, self.settings)
        return self.outcomes[place]


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, chapter: ClaimFile, **node: Any) -> None:
        super().__init__(**node)
        self.claim, self.chapter = claim, chapter

    def runtest(self) -> None:
        checked = self.chapter.outcome(self.claim.entry.place)
        if not checked.holds:
            pytest.fail(checked.account(), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return Path(self.claim.entry.path), self.claim.entry.line - 1, self.name
