from pathlib import Path

import pytest
from typeset import HAS_PDFLATEX, compile_latex

import workbench as wb

CHAPTERS = sorted((Path(__file__).parents[2] / "proofs").glob("*.md"))


@pytest.fixture(scope="session")
def book(tmp_path_factory):
    """The LaTeX of the claims that were checked, which is compiled once, at the end."""
    yield (parts := [])
    if HAS_PDFLATEX and parts:
        compile_latex(parts, tmp_path_factory.mktemp("book"))


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_every_claim_of_the_chapter_holds_and_can_be_typeset(chapter, book):
    checked = wb.check(chapter, timeout=120, jobs=1)
    assert checked
    assert [(each.claim.entry.line, each.problem or each.result) for each in checked if not each.holds] == []
    book += (each.result.latex() for each in checked)
