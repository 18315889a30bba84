import pytest
import z3

from workbench.queries.solver_steps import SolverStep, cross_checked

pytest.importorskip("cvc5")

NEEDS_SOLVER = "forall (x, y) in Z: 6*x + 10*y != 7 + 2*floor(x/3)"
IRRATIONAL = "(set-logic QF_NRA)\n(declare-const x Real)\n(assert (= (* x x) 2.0))"


def test_cvc5_tells_a_sound_step_from_an_unsound_one():
    unsound = SolverStep("solver", "x^2 != 2", IRRATIONAL)
    sound = SolverStep("solver", "x^2 != 2 or x < 2", f"{IRRATIONAL}\n(assert (> x 2.0))")
    unread = SolverStep("solver", "a typo", f"{IRRATIONAL}\n(assert (> y 2.0))")
    opinion = cross_checked([sound, unsound, unread], 60)
    assert (opinion.confirmed, opinion.contradicted, opinion.undecided) == ({sound}, {unsound}, {unread})


def test_exported_steps_are_unsatisfiable_and_the_same_on_every_route(run, chapter, tmp_path):
    asked = run("ask", NEEDS_SOLVER, "--cross-check", "--smtlib", "asked", "--certificate", "c.json")
    replayed = run("verify", "c.json", "--cross-check", "--smtlib", "replayed")
    checked = run("check", chapter(f"claim {NEEDS_SOLVER}"), "--cross-check", "--smtlib", "checked")
    files = {file.name: file.read_text() for file in (tmp_path / "asked").iterdir()}
    assert files
    for outcome, folder in ((asked, "asked"), (replayed, "replayed"), (checked, "checked")):
        assert outcome.exit_code == 0
        assert f"confirms {len(files)} of {len(files)}" in outcome.output
        assert {file.name: file.read_text() for file in (tmp_path / folder).iterdir()} == files
    for script in files.values():
        solver = z3.Solver()
        solver.from_string(script)
        assert solver.check() == z3.unsat


def test_a_disagreement_is_a_failure(run, chapter, monkeypatch):
    for user in ("claims.outcomes", "queries.solver_steps"):
        monkeypatch.setattr(f"workbench.{user}.solver_steps", lambda *_: [SolverStep("r", "c", IRRATIONAL)])
    for arguments in (("ask", NEEDS_SOLVER), ("check", chapter(f"claim {NEEDS_SOLVER}"))):
        outcome = run(*arguments, "--cross-check")
        assert outcome.exit_code == 1
        assert "CONTRADICTS" in outcome.output


def test_a_claim_stays_in_its_comment():
    lines = str(SolverStep("r", 'size([{"\n(assert false)\r(exit)"}])', IRRATIONAL)).splitlines()
    assert lines[0].startswith(";")
    assert lines[1:] == ["(set-info :status unsat)", *IRRATIONAL.splitlines(), "(check-sat)"]
