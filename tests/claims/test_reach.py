"""What someone else's claim file or certificate may read."""

import base64
import json
import shutil
from pathlib import Path

import pytest

import workbench as wb

TABLE = "1,0\n0,1\n"


@pytest.fixture
def outside(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    (folder / "x.csv").write_text(TABLE)
    return folder


@pytest.mark.parametrize("path", ["{outside}/x.csv", "../{outside.name}/x.csv", "link.csv", "folder/x.csv"])
def test_a_claim_loads_from_elsewhere_only_if_allowed(path, run, chapter, outside):
    Path("link.csv").symlink_to(outside / "x.csv")
    Path("folder").symlink_to(outside)
    file = chapter(f'claim size(load("{path.format(outside=outside)}")) == 2')
    refused = run("check", file)
    assert refused.exit_code == 2 and "--allow" in refused.output
    assert run("check", file, "--allow", outside).exit_code == 0
    assert not all(wb.check(file)) and all(wb.check(file, allow=outside))
    (outside / "x.csv").unlink()
    assert run("check", file).output == refused.output


def test_a_bare_name_loads_nothing_from_elsewhere(run, chapter, outside):
    Path("link").symlink_to(outside / "x.csv")
    assert "outside" in wb.check(chapter("claim size(load(link)) == 2"))[0].problem


def test_an_assumption_loads_nothing_from_elsewhere(run, chapter, outside):
    line = f'assume small: forall H in classes: vc(H) <= size(load("{outside}/x.csv"))'
    assert "outside" in wb.check(chapter(line))[0].problem


def test_the_name_of_a_file_does_not_keep_an_assumption_from_being_tested(run, chapter):
    Path("classes.csv").write_text(TABLE)
    assert wb.check(chapter('assume wrong: size(load("classes.csv")) == 7'))[0].verdict == "FAILED"


def test_a_value_for_a_lemma_loads_nothing_from_elsewhere(run, chapter, outside):
    using = f'  using square(x = size(load("{outside}/x.csv")))'
    checked = wb.check(chapter("claim square: forall x: x^2 >= 0", "claim 4 >= 0", using))
    assert "outside" in checked[1].problem


@pytest.mark.parametrize(("link", "target"), [("notes.md", "notes.md"), ("notes", "")])
def test_a_link_in_a_folder_shows_no_file_from_elsewhere(link, target, run, outside):
    (outside / "notes.md").write_text("```workbench\nclaim 12345 > 0\n```")
    Path(link).symlink_to(outside / target)
    refused = run("check", ".")
    assert refused.exit_code == 2 and "12345" not in refused.output
    assert run("check", ".", "--allow", outside).exit_code == run("check", link).exit_code == 0


def test_a_report_takes_in_only_images_within_reach(run, chapter, outside):
    (outside / "far.png").write_bytes(b"far away")
    Path("near.png").write_bytes(b"near by")
    Path("link.png").symlink_to(outside / "far.png")
    file = chapter("claim 1 < 2", prose=f"![](near.png) ![](link.png) ![]({outside}/far.png) ![](a%00.png)")
    for options, count in (((), 0), (("--allow", outside), 2)):
        run("check", file, "--html", "report.html", "--no-figures", *options)
        page = Path("report.html").read_bytes()
        assert [page.count(base64.b64encode(image)) for image in (b"near by", b"far away")] == [1, count]


def test_a_certificate_loads_from_elsewhere_only_if_allowed(run, outside):
    assert "--allow" in run("vc", outside / "x.csv", "--certificate", "c.json").output
    refused = run("verify", "c.json")
    assert refused.exit_code == 1 and "--allow" in refused.output
    assert run("verify", "c.json", "--allow", outside, "--smtlib", "steps").exit_code == 0
    assert not wb.verify_certificate("c.json") and wb.verify_certificate("c.json", allow=[outside])
    shutil.copy(outside / "x.csv", ".")
    assert wb.verify_certificate("c.json")


def test_a_certificate_finds_its_data_beside_itself_or_in_the_working_folder(run, outside):
    Path("x.csv").write_text(TABLE)
    run("vc", "x.csv", "--certificate", certificate := outside / "c.json")
    for changed in (Path("x.csv"), outside / "x.csv"):
        changed.write_text("0,0\n")
        assert run("verify", certificate, "--smtlib", "steps").exit_code == 0
        changed.write_text(TABLE)
    Path("x.csv").unlink()
    (outside / "x.csv").write_text("0,0\n")
    assert "has changed" in run("verify", certificate).output


def test_a_released_certificate_finds_its_data_in_the_working_folder(run, outside):
    shutil.copy(Path(__file__).with_name("loads-a-table-format-1.json"), outside / "c.json")
    Path("data").mkdir()
    Path("data/table.csv").write_bytes(b"0,0\n0,1\n1,0\n")
    assert wb.verify_certificate(outside / "c.json")


def test_a_step_loads_only_listed_files(run):
    for name in ("x.csv", "y.csv"):
        Path(name).write_text(TABLE)
        wb.vc(name).save_certificate(f"{name}.json")
    first = json.loads(Path("x.csv.json").read_text())
    loading = [["text", "y.csv"], ["call", "load", [len(first["terms"])], []]]
    Path("c.json").write_text(json.dumps(first | {"terms": first["terms"] + loading}))
    assert "y.csv, which the certificate's `files` does not list" in wb.verify_certificate("c.json").reason


def test_a_certificate_lists_the_files_of_its_lemmas(run, chapter):
    Path("x.csv").write_text(TABLE)
    claims = ('claim few: size(load("x.csv")) <= 2', "claim forall x: x^2 >= 0", "  using few")
    wb.check(chapter(*claims))[1].result.save_certificate("c.json")
    assert wb.verify_certificate("c.json")
