import json

import pytest
from click.testing import CliRunner

import workbench as wb
from workbench.cli import main


def test_thresholds_are_pac_but_not_online_learnable():
    table = wb.classify("{x: x >= a}", timeout=300)
    answers = {title: answer for title, answer, _ in table.rows()}
    assert answers == {
        "VC dimension": "1",
        "Littlestone dimension": "oo",
        "dual VC dimension": "1",
        "dual Littlestone dimension": "oo",
        "NIP": "yes",
        "stable": "no, 2-rank oo",
        "PAC learnable": "yes",
        "online learnable": "no",
        "VC density": "1",
        "star number": "2",
        "teaching dimension": "oo",
        "recursive teaching dimension": "oo",
    }
    assert all(reason for *_, reason in table.rows())


def test_the_command_prints_each_result_as_json():
    outcome = CliRunner().invoke(main, ["classify", "[{}, {1}, {2}]", "--json", "--timeout", "300"])
    assert outcome.exit_code == 0
    answers = json.loads(outcome.output)
    assert (answers["ldim"]["value"], answers["stable"]["status"]) == ("1", "proved")


@pytest.mark.parametrize(("subject", "timeout"), [("3", 300), ("x >= a) + vc(x >= a", 300), ("x >= a", 0)])
def test_bad_input_is_refused(subject, timeout):
    with pytest.raises(wb.InputError):
        wb.classify(subject, timeout=timeout)
