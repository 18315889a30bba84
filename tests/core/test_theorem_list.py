import importlib
import re
from pathlib import Path

from workbench.checker.bounds.stated import stated_facts
from workbench.checker.obligations import Theorem
from workbench.checker.registry import all_rules


def test_the_manual_lists_every_theorem_that_a_rule_names():
    modules = {importlib.import_module(rule.__module__) for rule in all_rules().values()}
    named = {
        found.name for module in modules for found in vars(module).values() if isinstance(found, Theorem)
    }
    named |= {theorem.name for _, theorem in stated_facts().values()}
    manual = (Path(__file__).parents[2] / "docs" / "trust.md").read_text(encoding="utf-8")
    assert len(named) > 10
    assert named <= set(re.findall(r"`(\w+)`", manual))
