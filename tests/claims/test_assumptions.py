"""`define`, `assume`, and `workbench theorem`."""

import json
from pathlib import Path

import pytest

import workbench as wb

FEW = "assume few: forall H in classes: forall d in Z where d >= -1, size(H) < 2^(d + 1): vc(H) <= d"
CUBES = "assume cubes: forall (a, b, c) in N where a >= 1, b >= 1: a^3 + b^3 != c^3"


def verdicts(path):
    return [checked.verdict for checked in wb.check(path, jobs=1)]


def test_a_definition_takes_numbers_classes_and_losses(chapter):
    lines = (
        "define gap(x, c): x^2 - c",
        "define nip(H): vc(H) < oo",
        "define slab(c): {x: a <= x <= a + c}",
        "define good(L): calibrated(L) and convex(L)",
        "claim forall c: gap(c, 0) >= gap(0, 1)",
        "claim nip(slab(1)) and vc(slab(0)) == 1",
        "claim good(max(0, 1 - t))",
        "false nip({x: sin(a*x) > 0})",
    )
    assert verdicts(chapter(*lines)) == ["proved", "proved", "proved", "refuted"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["define f2(x): x + y"], "y is no parameter"),
        (["define exp(x): x"], "a function already"),
        (["define f2(x): x", "claim f2(1, 2) > 0"], "takes x"),
        (["define above(g): {x: g >= 0}", "claim vc(above(a*x)) == 1"], "could be the variable inside"),
        (["assume 1 < 2"], "write assume NAME"),
        (["define sq(x) := x^2", "false sq²(3) == 81"], "sq is defined as a function"),
        (["claim 1 == 1", "  source: a book", "  and 1 == 2"], "not expected"),
        (["define g(x): 2*x", "  source: a book", "  + 1"], "the formula or its source"),
        (["define total(g): sum(g for i in 1..3)", "false total(i) == 6"], "could be the variable inside"),
        (["define ln(x): 7"], "a function already"),
        (["let ε = 2", "false eps == 2"], "eps is not defined"),
        (["let t = 3", "false calibrated(max(0, 1 - t))"], "t could be the margin"),
        (["let a = 2", "claim vc({u: au >= 1}) == 1"], "au could hold the defined a"),
    ],
)
def test_a_doubtful_definition_is_refused(chapter, lines, cause):
    assert cause in wb.check(chapter(*lines), jobs=1)[0].problem


def test_a_defined_name_is_spelt_as_in_a_formula(chapter):
    lines = ("let ϵ = 2", "define c := 3", "define g(x₁): x₁ + c", "claim g(ϵ) == 5")
    assert verdicts(chapter(*lines)) == ["proved"]


def test_a_claim_in_the_prose_is_reported_though_it_calls_a_definition(chapter):
    assert verdicts(chapter("define g(x): x", "claim 1 < 2", prose="claim g(1) == 2")) == [
        "unreadable",
        "proved",
    ]


def test_a_definition_that_cannot_be_read_does_not_leave_the_old_one(chapter):
    lines = ("define g(x): x", "define g(x): x +", "claim g(1) == 1")
    assert verdicts(chapter(*lines)) == ["unreadable", "unreadable"]


@pytest.mark.parametrize("chain", ["^".join("c" * 150) + " == 1", " % ".join("c" * 150) + " == 0"])
def test_a_long_chain_may_use_a_definition(chapter, chain):
    implications = " implies ".join(["c > 0"] * 150)
    assert verdicts(chapter("let c = 1", f"claim {chain}", f"claim {implications}")) == ["proved"] * 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Assume x: x > 0\n\ndefine f(x): x^2\n\n```workbench\nclaim 1 < 2\n```\n"),
        ("a.tex", "% workbench: define g(x): x\n% A remark\n% workbench: claim g(1) < 2\n%   See above.\n"),
        ("a.tex", "% Define f: a map\n% workbench: claim 1 < 2\n% source: a book\n%   Assume it is known.\n"),
    ],
)
def test_prose_is_no_definition_or_assumption(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert verdicts(tmp_path / name) == ["proved"]


def test_a_claim_rests_on_the_assumption_that_it_uses(chapter, run, tmp_path):
    claims = (
        "claim one: forall (n, m) in N where n >= 1: n^3 + 1 != m^3",
        "  using cubes(a = n, b = 1, c = m)",
    )
    path = chapter(CUBES, "  source: Euler", *claims, "claim 1 < 2")
    assumed, first, plain = wb.check(path, jobs=1)
    assert (assumed.verdict, plain.result.rests_on) == ("assumed", ("checker",))
    assert "theorem:cubes" in first.result.rests_on
    first.result.save_certificate(saved := tmp_path / "c.json")
    verdict = wb.verify_certificate(saved)
    assert not verdict and verdict.status == "conditional" and verdict.reason.startswith("assuming cubes (")
    saved.write_text(json.dumps(json.loads(saved.read_text()) | {"assumed": {}}))
    assert wb.verify_certificate(saved).status == "rejected"
    assert run("check", path, "--html", "report.html").exit_code == 0
    assert all(part in Path("report.html").read_text() for part in ("theorem:cubes", "Euler", "assumptions"))


def test_a_false_assumption_fails_with_what_uses_it(chapter):
    assert (
        verdicts(chapter("assume no: forall x: x^2 > 0", "claim 0^2 > 0", " using no(x = 0)"))
        == ["FAILED"] * 2
    )


def test_an_assumption_about_every_class_is_applied(chapter):
    lines = (FEW, "let G = [{1}, {2}, {}]", "claim vc(G) <= 1", " using few(H = G, d = 1)")
    assert "theorem:few" in wb.check(chapter(*lines), jobs=1)[1].result.rests_on


def test_a_shipped_theorem_is_used_by_name(chapter):
    lines = ("claim forall m in N: factorial(m) <= factorial(m + 2)", " using larger_factorial(n = m + 2)")
    assert "theorem:larger_factorial" in wb.check(chapter(*lines), jobs=1)[0].result.rests_on


def test_the_theories_are_claim_files():
    assert set(verdicts(Path(wb.__file__).parent / "theories")) == {"assumed"}


def test_a_theorem_is_printed_with_its_source(run):
    printed = run("theorem", "theorem:stirling").stdout
    assert "factorial(n) > sqrt(2*pi*n)" in printed and "source: Robbins" in printed
    assert "stirling" in run("theorem").stdout
    assert "Did you mean stirling" in run("theorem", "sterling").output
