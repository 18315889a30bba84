"""A claim file as pytest sees it: one item for each claim."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ..queries.solver_steps import require_cvc5
from ..reading.errors import InputError
from ..reading.reach import Reach
from .chapters import Claim, claims_of
from .documents import read_document
from .outcomes import Checked, Settings, check_claim


class ClaimFile(pytest.File):
    def collect(self) -> Iterator["ClaimItem"]:
        option = self.config.getoption
        self.settings = Settings(option("workbench_timeout"), option("workbench_cross_check"))
        self.outcomes: dict[int, Checked] = {}
        try:
            if self.settings.cross_check:
                require_cvc5()
        except InputError as error:
            raise self.CollectError(str(error)) from None
        allow = option("workbench_allow")
        named = [path for path in (self.path, *self.path.parents) if self.session.isinitpath(path)]
        reach = None if self.path in named else Reach(named[-1] if named else self.path.parent, allow)
        entries = read_document(self.path, reach).entries
        self.claims = {claim.entry.line: claim for claim in claims_of(entries, allow)}
        for line, claim in self.claims.items():
            name = claim.entry.name if claim.entry.name and not claim.problem else f"line-{line}"
            yield ClaimItem.from_parent(self, name=name, claim=claim, chapter=self)

    def outcome(self, line: int) -> Checked:
        """An item that is selected alone still has its lemmas checked."""
        if line not in self.outcomes:
            claim = self.claims[line]
            lemmas = {use.line: self.outcome(use.line) for use in claim.uses}
            self.outcomes[line] = check_claim(claim, lemmas, self.settings)
        return self.outcomes[line]


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, chapter: ClaimFile, **node: Any) -> None:
        super().__init__(**node)
        self.claim, self.chapter = claim, chapter

    def runtest(self) -> None:
        checked = self.chapter.outcome(self.claim.entry.line)
        if not checked.holds:
            pytest.fail(checked.account(), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.claim.entry.line - 1, self.name
