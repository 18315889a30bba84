import json

import pytest

import workbench as wb
from workbench.checker import registry
from workbench.checker.errors import Rejected
from workbench.checker.registry import Search
from workbench.checker.replay import Reader
from workbench.checker.steps import checked, derive
from workbench.checker.terms import Term
from workbench.queries import verification
from workbench.reading.parser import parse

INTERVALS = "vc({x: a <= x <= b})"


def saved(question, folder):
    wb.ask(question).save_certificate(path := folder / "certificate.json")
    return path, json.loads(path.read_text())


@pytest.mark.parametrize(
    "question",
    [INTERVALS, "sauer(n, 3)", "delta(exp(-t))", "tree({x: x >= a}, 3)", "forall x: x/x == 1", "1 > 2"],
)
def test_a_certificate_replays(question, tmp_path):
    verdict = wb.verify_certificate(saved(question, tmp_path)[0])
    assert verdict and verdict.status == "accepted"


@pytest.mark.parametrize(
    "alter",
    [
        lambda c: c["answer"].update(value="3"),
        lambda c: c["answer"].update(value=INTERVALS),
        lambda c: c["answer"].update(status="proved", value=None),
        lambda c: c["answer"].update(rests_on=[]),
        lambda c: c.update(query="vc({x: a <= x})"),
        lambda c: c.update(json.loads(json.dumps(c).replace("a <= x <= b", "a <= x <= b or x >= b + 1"))),
        lambda c: c["steps"].pop(0),
        lambda c: c["steps"][-1].update(premises=[]),
        lambda c: c["steps"][-1].update(premises=[len(c["steps"]) - 1]),
        lambda c: c["steps"][-1].update(rule="evaluation", data={}),
        lambda c: c["steps"][0].update(data={"unknown": 1}),
        lambda c: c["answer"].update(reading="vc({x: a <= x})"),
        lambda c: c.update(statements=["1 == 2"]),
        lambda c: c.update(theorems={"dudley": "1 == 2"}),
        lambda c: c["terms"].append(["app", "not", [len(c["terms"])]]),
        lambda c: c.update(files={"table.csv": "0"}),
        lambda c: c["steps"][-1].update(
            premises=[i - len(c["steps"]) + 1 for i in c["steps"][-1]["premises"]]
        ),
        lambda c: c["steps"].append({"rule": "evaluation", "claim": "true or 1", "data": {}, "premises": []}),
    ],
)
def test_an_altered_certificate_is_rejected(alter, tmp_path):
    path, certificate = saved(INTERVALS, tmp_path)
    alter(certificate)
    path.write_text(json.dumps(certificate))
    verdict = wb.verify_certificate(path)
    assert not verdict and verdict.status == "rejected"


@pytest.mark.parametrize(
    "content", ["", "[]", "{}", '{"version": 99}', '{"version": 1}', "[" * 100_000], ids=len
)
def test_a_file_that_is_no_certificate_is_bad_input(content, tmp_path):
    (path := tmp_path / "other.json").write_text(content)
    with pytest.raises(wb.InputError, match=r"other\.json"):
        wb.verify_certificate(path)


@pytest.mark.parametrize(
    ("data", "annotation"),
    [(True, int), (1.5, int), (1, Term), (None, Term), ([1, 2], tuple[int]), (["1"], list[int])],
)
def test_data_of_another_type_are_rejected(data, annotation):
    with pytest.raises(Rejected):
        Reader([]).read(data, annotation)


def test_a_solver_obligation_must_be_met():
    with pytest.raises(Rejected):
        derive("solver", parse("forall x: x > 0"))


def test_a_prover_must_show_the_premise_that_is_needed():
    with pytest.raises(Rejected):
        checked(
            "duality", parse("not (exists x: x > 0)"), {}, (), lambda _: derive("evaluation", parse("true"))
        )


@pytest.mark.parametrize("outcome", [False, None, 1])
def test_a_search_must_return_true(outcome, monkeypatch):
    monkeypatch.setattr(registry, "needs", lambda *_: [Search(lambda: outcome, ())])
    with pytest.raises(Rejected):
        derive("evaluation", parse("true"))


def test_a_step_that_breaks_its_rule_is_rejected(tmp_path, monkeypatch):
    path, _ = saved("1 < 2", tmp_path)
    monkeypatch.setattr(registry, "needs", lambda *_: [][0])
    assert [verdict.status for verdict in verification.replay(str(path))] == ["rejected"]


def test_a_later_format_is_not_read(tmp_path):
    path, certificate = saved("1 < 2", tmp_path)
    path.write_text(json.dumps(certificate | {"version": 3}))
    with pytest.raises(wb.InputError, match="format version 3"):
        wb.verify_certificate(path)


def test_a_class_of_sets_of_words_has_a_certificate(tmp_path):
    result = wb.ask('vc([{"tea"}, {"tea", "jam"}])')
    assert result.to_dict()["witness"]["labelings"]["0"] == {"concept": ["tea"]}
    result.save_certificate(tmp_path / "words.json")
    assert wb.verify_certificate(tmp_path / "words.json")
