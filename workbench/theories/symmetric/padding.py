"""For which numbers of classes a loss is calibrated, where a counterexample carries over to more of them."""

import functools

from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.equivalence import same
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import FALSE, Binder, Call, Term, Var, app, is_op, substitute, subterms, term_of
from workbench.prover.assembly import by_covering, specialised
from workbench.prover.citing import function
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import Given
from workbench.prover.proving import by, prove

from ..calibration.binary.closed_forms import conditional
from ..calibration.binary.problems import ROUGH_FLOORS, Problem
from .forms import Loss, hypothesis

_MOST_CLASSES = 5
_GAP = 10**6


def _rivals(loss: Term) -> dict[str, Given]:
    """The loss as a function of the true label's score and of one loop over the others."""
    assert isinstance(loss, Binder)
    scores, label = map(Var, loss.names)
    a, b, s = (Var(name) for name in "abs")
    loops = [node for node in subterms(loss.body) if isinstance(node, Binder) and node.kind in ("sum", "max")]
    require(len(loops) == 1 and not loss.free, "the other classes do not enter through one loop")
    (loop,), own = loops, app("index", scores, label)
    other = replaced(replaced(loop.body, own, a), app("index", scores, Var(loop.names[0])), b)
    outer = replaced(replaced(loss.body, loop, s), own, a)
    require(
        other.free <= {"a", "b"} and outer.free <= {"a", "s"}, "the loss reads more than two scores at once"
    )
    return {
        "F": function(("a", "s"), outer),
        "other": function(("a", "b"), other),
        "by_max": loop.kind == "max",
    }


def _at_count(call: Call, count: Term, number: int, fact: Step, context: Sequent) -> Step:
    """The verdict for one number of classes, where the variable is that number."""
    return by(
        "rewriting",
        context.under(call),
        specialised(fact, context, prove),
        equations=[(count, term_of(number))],
    )


def for_few_classes(goal: Goal) -> Findings:
    call, count = goal.call, dict(goal.call.options)["classes"]
    require(isinstance(count, Var) and not call.option("subject_to"), "the number of classes is given")
    loss, facts = Loss(call), dict[int, Step]()
    values = _rivals(call.args[0])
    for classes in range(2, _MOST_CLASSES + 1):
        yield from (
            instance := goal.about(call.with_options(classes=term_of(classes), assuming=None))
        ).pursue()
        require(instance.value, "a small number of classes was not settled")
        if instance.value == FALSE:
            break
        if holds(substitute(loss.assumed, fixed := {str(count): term_of(classes)})):
            yield from (own := goal.about(substitute(call, fixed))).pursue()
            facts[classes] = (own.facts or instance.facts)[0]
    else:
        raise Undecided("a few classes give no counterexample")
    problem = Problem(loss.context, call)
    region = FALSE if not facts else app("==" if classes == 3 else "<=", count, classes - 1)
    sizes, failure = Sequent(loss.context.variables), instance.facts[0]

    def show(need: Term) -> Step:
        if (body := Sequent.of(need).body) == failure.claim:
            return specialised(failure, sizes, prove)
        return by("identity", need) if is_op(body, "==") and same(*body.children) else hypothesis(need)

    theorem = loss.instance(
        "more_classes_fail_too", sizes, **values, n=classes, gap=_GAP, floor=ROUGH_FLOORS[-1]
    )
    law = theorem.shown_by(show, claim=theorem.instance.parts[bool(call.option("assuming"))])
    why = (
        f"it fails for {classes} classes, and so for more: give the others the probability 0, and low scores"
    )
    steps = [specialised(law, problem.unless(region).context, prove).explained(why)]
    if facts:
        ways = [
            (app("==", count, k), functools.partial(_at_count, call, count, k, fact))
            for k, fact in facts.items()
        ]
        steps.insert(0, by_covering(problem.where(region).context, call, ways, prove))
    yield conditional(problem, region, steps)
