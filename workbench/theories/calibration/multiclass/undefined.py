"""Questions with no answer: a loss with no value at some scores, or a risk with no lower bound."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction

from workbench import clock
from workbench.checker.arithmetic.balls import enclose, precision
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.rules.theories import unfolded
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, ZERO, app, substitute, term_of
from workbench.prover.citing import by_definition, function
from workbench.prover.explanations import told
from workbench.prover.goals import Findings, Goal
from workbench.prover.instances import Given
from workbench.prover.proving import by, decide
from workbench.prover.wording import in_brackets

from ..procedures.stationarity import always
from .counterexamples import small_distributions
from .folding import folds
from .inequalities import prove_hypothesis
from .problems import Problem, S, Vector
from .questions import known_lower_bound, model_of, origin_of, problem_for
from .rays import directions, ray

_MOST_DISTRIBUTIONS = 12
_SPEED = 1000
_START = 10**6
NoValue = Callable[[Vector, Vector, int | None], Step]


def _no_value(
    goal: Goal, problem: Problem, theorem: str, p: Vector, scores: Vector, label: int | None
) -> Step:
    """The scores have no loss on the label. With none, they are a ray in s along which the risk falls."""
    eps = ONE / 2 if (at := goal.call.option("at")) is None or at.free else at
    claim = app("undefined", substitute(goal.term, {"eps": eps}))
    meaning = unfolded(claim, goal.call.name).children[0]
    values: dict[str, Given] = {"p": p, "f": function("s", scores), "falls": label is None, "y": label or 0}
    values["top"] = meaning.children[1] if goal.call.name in ("psi", "excess") else ONE
    cited = problem.citation(theorem, eps=eps, start=_START, **values)
    step = by_definition(claim, goal.call.name, lambda part: cited.step(claim=part, prover=prove_hypothesis))
    return by("example", goal.undefined(), step, values=[eps]) if goal.term.free else step


def _without_value(problem: Problem, no_value: NoValue) -> Step | None:
    for label, loss in enumerate(problem.distinct_losses):
        step = decide(always(problem.constraints, defined(loss)))
        for _, part in told([step] if step else []):
            if (point := part.shows.get("counterexample")) and (p := next(_distributions(problem), None)):
                scores = [point.get(str(score), ZERO) for score in problem.scores]
                why = f"the loss has no value at f = {in_brackets(scores)}, y = {label}"
                return no_value(p, scores, label).explained(why, scores=scores)
    return None


def _distributions(problem: Problem) -> Iterator[Vector]:
    """Allowed ones, with the corners of the simplex first: the least risk is concave."""
    classes, fold = problem.classes, next(folds(problem))
    corners = ([ONE if k == label else ZERO for k in range(classes)] for label in range(classes))
    trials = [*itertools.islice(corners, 1 if problem.symmetric else None)]
    trials += map(fold.unfolded, small_distributions(fold)) if problem.assumptions else []
    allowed = (p for p in trials if all(holds(problem.at(part, (), p)) for part in problem.allowed))
    yield from itertools.islice(allowed, max(classes, _MOST_DISTRIBUTIONS))
    if problem.assumptions and (model := model_of(problem.allowed)):
        yield [model[str(entry)] for entry in problem.probabilities]


def _falls(problem: Problem, p: Vector, scores: Vector) -> bool:
    far = [literal(value(substitute(score, {"s": term_of(Fraction(_SPEED, 2))}))) for score in scores]
    with precision(64):
        return holds(problem.feasible(far)) and bool(enclose(problem.risk_at(p, far)) < -_SPEED / 2)


def _unbounded(problem: Problem, no_value: NoValue) -> Iterator[Step | None]:
    origin = origin_of(problem)
    for p, distance in itertools.product(
        list(_distributions(problem)), (_SPEED * S, app("exp", _SPEED * S) - 1)
    ):
        best, second, *_ = sorted(range(problem.classes), key=lambda k: -value(p[k]))
        for direction in directions(problem.dimension, best, second):
            clock.check()
            scores, step = ray(origin, direction, distance), None
            with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 10):
                if _falls(problem, p, scores):
                    step = no_value(p, scores, None)
            if step:
                why = f"at p = {in_brackets(p)} the risk is unbounded below: it falls without end"
                heading = in_brackets(map(term_of, direction))
                yield step.explained(f"{why} in the direction {heading}", probabilities=p)
                return


def ill_posed(goal: Goal, problem: Problem, theorem: str) -> Findings:
    no_value = functools.partial(_no_value, goal, problem, theorem)
    if step := _without_value(problem, no_value):
        yield step
    yield from _unbounded(problem, no_value)
    yield "the loss was shown neither to be bounded below, nor to be unbounded"


def without_value(goal: Goal) -> Findings:
    problem = problem_for(goal)
    if known_lower_bound(goal) is None:
        yield from ill_posed(goal, problem, "ill_posed_argmax")
