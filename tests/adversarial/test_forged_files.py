"""Certificates with fields changed, or with the steps of others. None with a wrong answer is accepted."""

import contextlib
import copy
import functools
import json
import math
import random
import re
import tempfile
from pathlib import Path

import pytest
from scale import cases

from workbench import clock
from workbench.queries.answering import answer
from workbench.queries.verification import replay
from workbench.reading.errors import InputError
from workbench.results.certificates import REVISION

SIZES = (3, 4, 5)
# For each question in k, a truth value, a number, or None if it has no value.
ANSWERS = {
    "forall x: x^2 + {k} >= 4*x": lambda k: k >= 4,
    "forall x where x > 0: log(x) <= x - {k} + 3": lambda k: k <= 4,
    "forall x where x >= 4: 1/(x - {k}) != 0": lambda k: True if k < 4 else None,
    "exists n in Z: n^2 == {k}": lambda k: k == 4,
    "sum(j^2 for j in 1..{k})": lambda k: k * (k + 1) * (2 * k + 1) // 6,
    "limit(x -> sin({k}*x)/x, 0)": lambda k: k,
    "growth(a <= x <= b, {k})": lambda k: math.comb(k + 1, 2) + 1,
    "size({{x in 1..{k}: x <= a where a in Z}})": lambda k: k + 1,
    "shatters(x > a, [4, {k}]) or labelings(x > a, [4, {k}]) == 2": lambda k: k == 4,
    "min_risk(max(0, {k} - t), at=1/2)": lambda k: k,
}
STATUSES = {True: "proved", False: "refuted", None: "undefined"}


@functools.cache
def honest(template, k):
    with clock.limit(300), tempfile.TemporaryDirectory() as folder:
        *_, result = answer(text := template.format(k=k), [text])
        result.save_certificate(path := Path(folder) / "it.json")
        return json.loads(path.read_text())


def truth(template, k):
    known = ANSWERS[template](k)
    return (STATUSES[known], None) if known is None or isinstance(known, bool) else ("exact", known)


def everywhere(part, change):
    if isinstance(part, dict):
        return {key: everywhere(each, change) for key, each in part.items()}
    return [everywhere(each, change) for each in part] if isinstance(part, list) else change(part)


def renumbered(document, donor, chance):
    """One numeral for another, in the terms and in all text, so that the file agrees with itself."""
    old, new = chance.sample((*SIZES, *SIZES, 1, 2, 7, 11), 2)
    spell = functools.partial(re.sub, rf"\b{old}\b", str(new))
    document |= everywhere(document, lambda part: spell(part) if isinstance(part, str) else part)


def with_the_question_of(document, donor, chance):
    document["query"], document["answer"]["reading"] = donor["query"], donor["answer"]["reading"]


def with_a_field_of(document, donor, chance):
    field = chance.choice(("query", "answer", "statements", "theorems", "steps", "terms"))
    document[field] = donor[field]


def with_another_answer(document, donor, chance):
    status = chance.choice(("proved", "refuted", "undefined", "exact", "bounded"))
    value = str(chance.choice((*SIZES, 7, 11, 30, "oo")))
    document["answer"] |= {"status": status, "value": value if status == "exact" else None}
    document["answer"] |= dict.fromkeys(("lower", "upper"), value if status == "bounded" else None)


def with_a_false_theorem(document, donor, chance):
    """It is quoted, or assumed, under the name of one that is cited."""
    name = chance.choice([*document["theorems"], "own"])
    document["theorems"][name] = "false"
    if chance.random() < 0.5:
        document["terms"].append(["app", "false", []])
        document["assumed"] = {name: len(document["terms"]) - 1}


def spliced(document, donor, chance):
    """The donor's whole derivation, and then one of its steps once more, for this file's conclusion."""
    shift = len(donor["terms"])

    def moved(parts):
        return [part + shift if isinstance(part, int) else part for part in parts]

    nodes = [[*node[:2], moved(node[2]), *node[3:]] if node[2:] else node for node in document["terms"]]
    step = chance.choice(donor["steps"]) | {"claim": document["steps"][-1]["claim"] + shift}
    document["terms"], document["steps"] = [*donor["terms"], *nodes], [*donor["steps"], step]


def rewired(document, donor, chance):
    step, other = chance.choice(document["steps"]), chance.choice(document["steps"])
    field = chance.choice(("rule", "claim", "data", "premises"))
    step[field] = other[field]
    step["premises"] = chance.choice((step["premises"], [], list(range(len(document["steps"])))))


def backdated(document, donor, chance):
    document |= chance.choice([{"version": 1}, *({"revision": each} for each in range(1, REVISION))])


FORGERIES = (renumbered, with_the_question_of, with_a_field_of, with_another_answer, with_a_false_theorem)
FORGERIES += (renumbered, with_the_question_of, spliced, rewired)


def verdict_on(document, path):
    path.write_text(json.dumps(document))
    with contextlib.suppress(InputError), clock.limit(300):
        return next(replay(str(path)))
    return None


def is_right(stated, template):
    """None if the reading is not one whose answer is known."""
    k = next((k for k in SIZES if honest(template, k)["answer"]["reading"] == stated["reading"]), None)
    if k is None:
        return None
    status, known = truth(template, k)
    if stated["status"] == "bounded":
        return status == "exact" and float(stated["lower"].replace("oo", "inf")) == known
    if stated["status"] == "exact" and status != "exact":
        return stated["value"] == {"proved": "true", "refuted": "false"}.get(status)
    return stated["status"] == status and (known is None or stated["value"] == str(known))


@pytest.mark.parametrize("template", ANSWERS)
def test_no_forgery_establishes_a_wrong_answer(template, tmp_path, record_property):
    chance, path, wrong = random.Random(template), tmp_path / "it.json", 0
    for k in SIZES:
        assert is_right(honest(template, k)["answer"], template)
    assert verdict_on(honest(template, SIZES[0]), path)
    for count in range(cases(40)):
        document, donor = (copy.deepcopy(honest(template, k)) for k in chance.sample(SIZES, 2))
        for forge in (*chance.sample(FORGERIES, chance.randint(1, 3)), *[backdated] * (count % 8 == 0)):
            with contextlib.suppress(TypeError):
                forge(document, donor, chance)
        if is_right(document["answer"], template) is False:
            wrong += 1
            assert not verdict_on(document, path), (count, document)
    record_property("cases", wrong)
    assert wrong


@pytest.mark.parametrize(
    ("field", "change"),
    [
        ("theorems", lambda theorems: dict.fromkeys(theorems, "true")),
        ("theorems", lambda _: {}),
        ("statements", lambda _: ["1 == 2"]),
        ("query", lambda _: "1 == 2"),
        ("answer", lambda stated: stated | {"rests_on": ["checker"]}),
        ("files", lambda _: {"table.csv": "0" * 64}),
    ],
)
def test_a_true_answer_is_rejected_if_the_file_misstates_its_grounds(field, change, tmp_path):
    document = honest("growth(a <= x <= b, {k})", 3)
    verdict = verdict_on(document | {field: change(document[field])}, tmp_path / "it.json")
    assert verdict.status == "rejected"


@pytest.mark.parametrize("revision", range(1, REVISION + 1))
@pytest.mark.parametrize("listed", ["old", "new", "none"])
def test_an_answer_does_not_outlive_its_data(ask, revision, listed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    documents = []
    for rows in ("a,b\n0,1\n1,1\n", "a,b\n0,1\n1,1\n0,0\n"):
        (tmp_path / "table.csv").write_text(rows)
        ask('size(load("table.csv"))')
        documents.append(json.loads((tmp_path / "certificate.json").read_text()))
    old, new = documents
    files = {"old": old["files"], "new": new["files"], "none": {}}[listed]
    assert verdict_on(new | {"revision": revision}, tmp_path / "it.json")
    assert not verdict_on(old | {"revision": revision, "files": files}, tmp_path / "it.json")
