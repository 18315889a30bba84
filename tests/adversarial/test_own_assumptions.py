"""A user's true assumption yields nothing false, and outlives a release that takes its name."""

import json

import pytest

import workbench as wb

NO_POINTS = "assume two: forall (G, H) in classes where size(dual(G)) <= 0: size(H) <= 1"
LOOSE = "assume loose: forall (G, H) in classes: vc(meet(G, H)) <= 40*(vc(G) + vc(H))"
CUBES = "assume cubes: forall (a, b, c) in N where a >= 1, b >= 1: a^3 + b^3 != c^3"


@pytest.mark.parametrize("other", ['table("0", "1")', "{x: x > a}"])
def test_the_classes_of_an_assumption_share_their_points(chapter, other):
    lines = (NO_POINTS, f"claim size({other}) <= 1", f" using two(G = {{x in 1..0: x > a}}, H = {other})")
    assert wb.check(chapter(*lines), jobs=1)[1].verdict == "FAILED"


def test_it_applies_to_classes_that_do(chapter):
    claim = "claim vc(meet(halfspaces(1), balls(1))) <= 40*(vc(halfspaces(1)) + vc(balls(1)))"
    checked = wb.check(chapter(LOOSE, claim, " using loose(G = halfspaces(1), H = balls(1))"), jobs=1)
    assert "theorem:loose" in checked[1].result.rests_on


def test_an_assumption_whose_name_is_taken_stays_an_assumption(chapter, tmp_path):
    claim = ("claim forall (n, m) in N where n >= 1: n^3 + 1 != m^3", " using cubes(a = n, b = 1, c = m)")
    wb.check(chapter(CUBES, *claim), jobs=1)[1].result.save_certificate(path := tmp_path / "it.json")
    path.write_text(path.read_text().replace("cubes", "pascal"))
    verdict = wb.verify_certificate(path)
    assert verdict.status == "conditional" and verdict.reason.startswith("assuming pascal_assumed (forall")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"assumed": {}}))
    assert wb.verify_certificate(path).status in ("rejected", "unfinished")
