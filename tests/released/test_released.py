"""Files as earlier releases wrote them. Never regenerate them.

Format 1 is from e0089e0, format 2 from 4fcc939, and its second revision from 7f3c1a6.
"""

import json
import re
from pathlib import Path

import pytest
from scale import cases

import workbench as wb
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.results.writing import Writer

HERE = Path(__file__).parent
CERTIFICATES = sorted((HERE / "certificates-1").glob("*.json"))
REVISIONS = sorted(
    HERE.glob("certificates-2*/*.json")
)  # those of the second are named for a rule that they use


@pytest.mark.parametrize("path", CERTIFICATES, ids=lambda path: path.stem)
def test_a_released_certificate_verifies(path):
    verdict = wb.verify_certificate(path)
    assert verdict and "re-derived from format 1" in verdict.reason, verdict.reason


@pytest.mark.parametrize(
    "path", sorted((HERE / "certificates-1-files").glob("*.json")), ids=lambda path: path.stem
)
def test_a_file_is_read_as_it_was(path):
    verdict = wb.verify_certificate(path)
    assert verdict and "=false" in verdict.reason, verdict.reason


@pytest.mark.parametrize("path", REVISIONS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_an_earlier_revision_of_format_2_verifies(path):
    verdict = wb.verify_certificate(path)
    assert verdict and "re-derived from an earlier revision" in verdict.reason, verdict.reason


def test_a_released_certificate_with_another_answer_is_not_accepted(tmp_path, record_property):
    """The steps are the honest ones, so whatever they spare is spared the forger too."""
    paths = sorted((*CERTIFICATES, *REVISIONS), key=lambda path: path.stat().st_size)[: cases(12)]
    for path in paths:
        stated = (document := json.loads(path.read_bytes()))["answer"]
        if stated["status"] == "exact" and stated["value"] not in ("oo", "-oo"):
            is_truth = re.search(r"true|false|^[^(]*[<>=]", stated["value"]) and " if " not in stated["value"]
            stated["value"] = f"not ({stated['value']})" if is_truth else f"({stated['value']}) + 1"
        else:
            status = (
                "refuted" if stated["status"] == "proved" else "undefined" if stated["value"] else "proved"
            )
            stated |= {"status": status, "value": None, "lower": None, "upper": None}
        (forged := tmp_path / "forged.json").write_text(json.dumps(document))
        assert not wb.verify_certificate(forged, timeout=5), path
    record_property("cases", len(paths))


def test_a_step_that_is_now_too_hard_does_not_hide_an_easy_answer(tmp_path):
    """A removed procedure bounded this class, which no method now does in minutes."""
    sides = (
        "0 <= {0} < 1 and {1} + {2} - {0} + floor({0} - {1}) >= 0".format(*each) for each in ("xau", "ybv")
    )
    hard = f"vc({{(x, y): {' and '.join(sides)} where (a, u, b, v) in R, 0 <= a < 1, 0 <= b < 1}}) <= 6"
    writer = Writer()
    easy, lemma = (writer.stored(read(parse(text))) for text in ("1 < 2", hard))
    step = {"rule": "consequence", "claim": easy, "data": {"facts": [lemma, easy]}, "premises": []}
    document = {
        "version": 2,
        "revision": 2,
        "query": "1 < 2",
        "files": {},
        "steps": [step],
        "terms": writer.terms,
    }
    document["answer"] = {"status": "proved", "reading": "1 < 2"}
    (path := tmp_path / "it.json").write_text(json.dumps(document))
    assert wb.verify_certificate(path, timeout=120)


def test_an_earlier_revision_establishes_no_other_answer(tmp_path):
    document = json.loads((HERE / "certificates-2" / "whole_ranges.json").read_bytes())
    document["answer"]["value"] = "264"
    (path := tmp_path / "forged.json").write_text(json.dumps(document))
    assert not wb.verify_certificate(path)
    path.write_text(json.dumps(document | {"revision": 99}))
    with pytest.raises(wb.InputError, match="Upgrade"):
        wb.verify_certificate(path)


def test_the_certificates_use_every_released_rule():
    used = {step["rule"] for path in CERTIFICATES for step in json.loads(path.read_bytes())["steps"]}
    assert sorted(used) == (HERE / "rules-1.txt").read_text().split()
    assert len(used) == 194


@pytest.mark.parametrize(
    ("name", "verdicts"),
    [
        ("chapter.md", "proved refuted shown proved proved proved proved proved"),
        ("paper.tex", "proved refuted shown proved proved proved"),
        ("note.ltx", "proved"),
        ("tildes.markdown", "shown"),
        ("quarto.qmd", "proved"),
        ("list.Rmd", "refuted"),
    ],
)
def test_a_released_claim_file_checks(name, verdicts):
    checked = wb.check(HERE / "claim-files-1" / name, jobs=1)
    assert [claim.verdict for claim in checked] == verdicts.split()
    assert all(checked)
