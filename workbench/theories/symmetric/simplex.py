"""A loss that is continuous in the softmax is a loss of scores in the simplex, which other methods settle."""

import collections

from flint import arb

from workbench.checker.answers import equation
from workbench.checker.errors import require
from workbench.checker.terms import ZERO, Call, Var, app, is_op, subterms
from workbench.prover.citing import function
from workbench.prover.curves.numeric import at
from workbench.prover.curves.printing import printed
from workbench.prover.explanations import told
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import Given
from workbench.reading.conventions import read
from workbench.reading.parser import parse
from workbench.reading.targets import has_target

from ..calibration.citing import by_theorem, problem_parts
from ..calibration.multiclass.inequalities import prove_hypothesis
from ..calibration.multiclass.problems import S
from ..calibration.procedures.stationarity import degree
from ..one_score.restatements import carried_over
from .forms import Loss, with_shares

_SIMPLEX = "calibrated(f[y], classes=2, subject_to=sum(f[j] for j) == 1 and all(f[j] >= 0 for j))"


def on_the_simplex(goal: Goal) -> Findings:
    call = goal.call
    require(not any(map(call.option, ("subject_to", "predict"))), "the question has other options")
    require(not dict(call.options)["classes"].free, "the number of classes is a variable")
    loss = Loss(call.with_options(target=None, dimension=None, top=None))
    if (plain := with_shares(call.args[0])) == call.args[0]:
        own, each = loss.of_softmax()
        require(each == ZERO, "the other classes count too")
        plain = function(("f", "y"), loss.at(own, app("index", Var("f"), Var("y"))))
    require(not any(is_op(node, "exp", "log") for node in subterms(plain)), "the loss is not algebraic")
    other = Call(call.name, (plain,), call.options).with_options(
        subject_to=read(parse(_SIMPLEX)).children[-1]
    )
    parts, first = problem_parts(other), Loss(Call(call.name, other.args, loss.call.options)).first
    corner = loss.point | {f"#{j}": arb(j % 2) for j in range(3)}
    require(at(first, corner).is_finite(), "the loss has no value at a corner of the simplex")
    values: dict[str, Given] = {"K": loss.classes, "L": call.args[0], "k": loss.sharpness, "G": plain}
    values |= {"S": parts[2], "P": parts[-1], "M": parts[4] if has_target(call) else [], "top": 1}
    values |= {"plain": not has_target(call), "rank": call.option("top") or 0, "eps": call.option("at") or 0}
    equal = by_theorem(
        "softmax_fills_the_simplex", loss.context, equation(call, other), prove_hypothesis, **values
    )
    turns = (simpler := goal.about(other)).pursue()
    if degree(first) <= 1:
        collections.deque(turns, maxlen=0)  # it is decided sooner than a search in the scores would end
    yield from turns
    why = "the softmax comes near to each point of the simplex, so from here on f stands for the softmax"
    for fact in simpler.facts:
        shows = next((dict(part.shows) for _, part in told([fact]) if "scores" in part.shows), {})
        if shows:  # a score that falls without end is a function of s, which falls to 0
            scores = [printed(app("log", S if q == ZERO else q) / loss.sharpness) for q in shows["scores"]]
            shows = {"probabilities": shows.get("probabilities"), "scores": scores}
        yield carried_over(loss.context, equal, fact).explained(why, **shows)
