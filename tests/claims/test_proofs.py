from pathlib import Path

import pytest

import workbench as wb

CHAPTERS = sorted((Path(__file__).parents[2] / "proofs").glob("*.md"))


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_every_claim_of_the_chapter_holds(chapter):
    checked = wb.check(chapter, timeout=120, jobs=1)
    assert checked
    assert [(each.claim.entry.line, each.problem or each.result) for each in checked if not each.holds] == []
