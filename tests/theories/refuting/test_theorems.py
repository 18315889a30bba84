"""No small instance refutes an assumed theorem, until any one of its hypotheses is dropped."""

import calculus_trials
import class_trials
import loss_hypotheses
import loss_search
import measure_trials
import pytest
import score_trials
import sequence_trials
import size_trials
import small_instances
import target_trials
from loss_models import LINE

from workbench.checker.sorts import has_query
from workbench.checker.terms import app, is_op, subterms
from workbench.theories.library import entries

THEORY_OF = {name: each.path.split("/")[0] for name, (each, *_) in entries().items() if each.kind == "assume"}
SUBJECTS = (class_trials, size_trials, measure_trials, sequence_trials)
SUBJECTS += (loss_hypotheses, score_trials, target_trials, calculus_trials)
TRIALS = {name: trial for subject in SUBJECTS for name, trial in subject.TRIALS.items()}
NO_SMALL_INSTANCE = {
    "online_learnability": "both sides hold of every finite class; SOA is tried on the definition",
    "pac_learnability": "both sides hold of every finite class; a learner is tried on the definition",
    "limit_of_concepts": "among finitely many concepts, none is a limit of others",
    "curve_of_limits": "among finitely many concepts, none is a limit of others",
    "frank_wolfe": "a grid cannot tell whether a loss is quadratic on each of some polyhedra",
    "lists_as_sequences": "sequences are not listed; tests/theories/sizes compares the formulas",
    "dirichlet_integral": "it has no hypothesis, and dies down too slowly for the grid: see its own test",
}
IN_FLOATS = ("analysis", "algebra", "calculus", "calibration", "elementary", "metrics", "probability")
SHARPER = {"<=": "<", ">=": ">", "==": "!="}


def search_for(name):
    usual = loss_search.Trial(LINE) if THEORY_OF[name] in IN_FLOATS else small_instances.Trial()
    return TRIALS.get(name, usual).search(name)


def unreached_bounds(search, instances):
    """The bounds in a conclusion that could be made strict."""
    bounds = (
        node for node in subterms(search.conclusion) if is_op(node, *SHARPER) and has_query(node.args[0])
    )
    sharper = (app(SHARPER[bound.op], *bound.args) for bound in bounds)
    return [each for each in sharper if all(search.read(each, values) for values, _ in instances)]


def test_no_line_outlives_its_theorem():
    assert not {*TRIALS, *NO_SMALL_INSTANCE}.difference(THEORY_OF)


@pytest.mark.parametrize("name", [name for name in THEORY_OF if name not in NO_SMALL_INSTANCE])
def test_a_theorem_holds_and_needs_each_hypothesis(name, record_property):
    search = search_for(name)
    record_property("cases", len(instances := list(search.instances())))
    assert instances, "no instance meets the hypotheses: give the theorem a Trial"
    assert len(instances) >= 3 or THEORY_OF[name] in ("calculus", "probability", "targets")
    assert not [values for values, is_true in instances if not is_true][:1]
    idle = [str(each) for each in search.hypotheses if not search.is_needed(each)]
    excused = list(search.trial.idle)
    assert len(idle) == len(excused) and all(map(str.startswith, idle, excused)), idle
    assert THEORY_OF[name] != "sizes" or not unreached_bounds(search, instances)
