"""`check FILE:LINE`, `check --certificates DIR`, and the summary."""

import shutil

import workbench as wb

LINES = (
    "claim small: forall x: x^2 >= 0",
    "claim 1 > 2",
    "claim forall y: y^2 + 1 > 0",
    "    using small(x = y)",
)


def test_a_line_runs_its_claim_and_those_that_it_uses(run, chapter):
    outcome = run("check", f"{chapter(*LINES)}:6")
    assert outcome.exit_code == 0
    assert [line.split(":")[1] for line in outcome.output.splitlines()[:2]] == ["4", "6"]
    assert "2 claims: 2 proved" in outcome.output


def test_a_line_with_no_claim_names_the_nearest(run, chapter):
    outcome = run("check", f"{chapter(*LINES)}:2")
    assert outcome.exit_code == 2
    assert "no claim starts on line 2" in outcome.output and "chapter.md:4" in outcome.output


def test_a_file_that_is_also_named_whole_is_checked_whole(chapter):
    path = chapter(*LINES)
    assert len(wb.check(f"{path}:4", path, jobs=1)) == 3


def test_certificates_are_replayed_and_only_for_their_own_claim(run, chapter, tmp_path):
    path, folder = (
        chapter("claim vc({x: x > a}) == 1", "show 2 + 2", "claim 1 > 2"),
        tmp_path / "new" / "saved",
    )
    first = wb.check(path, certificates=folder, jobs=1)
    assert [each.is_replayed for each in first] == [False] * 3
    one, other = sorted(folder.iterdir())
    second = wb.check(path, certificates=folder, jobs=1)
    assert [each.is_replayed for each in second] == [True, True, False]
    assert second[1].result.value == 4 and second[0].result.rests_on == first[0].result.rests_on
    shutil.copy(one, other)
    one.write_text("{")
    outcome = run("check", path, "--certificates", folder, "--jobs", 1)
    assert " replayed" not in outcome.output and "1 FAILED, 1 proved, 1 shown" in outcome.output
    assert "2 certificates replayed" in run("check", path, "--certificates", folder, "--jobs", 1).output


def test_a_certificate_does_not_outlive_its_assumption(run, chapter, tmp_path):
    uses = ("claim forall H in classes: ldim(H) <= 2*star(H) + 100", "    using mine")
    stated = "assume mine: forall H in classes: ldim(H) <= {}*star(H) + 100"
    outcome = run("check", chapter(stated.format(1), *uses), "--certificates", "saved", "--jobs", 1)
    assert outcome.exit_code == 0 and "your own assumptions: mine (1)" in outcome.output
    (_, again) = wb.check(chapter(stated.format(2), *uses), certificates=tmp_path / "saved", jobs=1)
    assert again.holds and not again.is_replayed


def test_a_folder_that_cannot_be_made_is_refused(run, chapter):
    outcome = run("check", path := chapter("claim 1 < 2"), "--certificates", path)
    assert outcome.exit_code == 2 and "cannot make the folder" in outcome.output
