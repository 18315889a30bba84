"""delta of a smooth symmetric loss, from the least risk as a function of the distribution.

The optimal scores are a link applied to each probability, and a supporting plane proves them optimal.
"""

import collections
import contextlib
import math

import numpy as np

from workbench.checker.arithmetic.normal import Laws
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    ZERO,
    Binder,
    Call,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)
from workbench.prover.citing import Citation, Given, function, unfolding
from workbench.prover.goals import Findings, Goal
from workbench.prover.proving import prove
from workbench.prover.reals.arrays import as_float, on_arrays
from workbench.prover.reals.linear_forms import Form, add_to, form_of, term_of_form, times
from workbench.prover.reals.simplifying import simplified
from workbench.prover.reals.tangents import arguments, by_supporting_plane, is_kink, plain
from workbench.prover.reals.witnesses import succeeds

from .descent import along
from .inequalities import prove_hypothesis
from .links import optimal_scores
from .problems import EPS, Problem, Vector, in_unit_interval
from .questions import lower_bound_for, problem_for, verdict


def _optimal(problem: Problem, need: Binder, minimiser: Vector, sample: Vector) -> Step:
    """The need's variables are all probabilities but the last, and then the scores."""
    *others, names = *map(Var, need.names[: -problem.classes]), need.names[-problem.classes :]
    p, scores = [*others, 1 - app("+", *others)], list(map(Var, names))
    point = {name: problem.at(score, (), p) for name, score in zip(names, minimiser, strict=True)}
    there = [problem.at(score, (), sample) for score in minimiser]
    shares = {}
    for kink in dict.fromkeys(node for loss in problem.losses for node in subterms(loss) if is_kink(node)):
        pieces = arguments(kink, kink.free)[1]
        chosen = [holds(problem.at(app("==", piece, kink), there)) for piece in pieces].index(True)
        shares[problem.at(kink, scores)] = [ONE if k == chosen else ZERO for k in range(len(pieces))]
    with contextlib.suppress(Rejected):
        return by_supporting_plane(need, point, shares, prove)
    return prove_hypothesis(need)


def _by_jensen(need: Binder, half: Term) -> Step:
    """g(p0) + g(p1) = g(p0) + g(1 - p1) is at least twice g at their middle, which is (1 + p0 - p1)/2."""
    context, slope = Sequent.of(need), derivative(half, "p0")
    first, second = need.conditions[-1].children
    g, dg, ddg = (function("p0", part) for part in (half, slope, derivative(slope, "p0")))
    halves = [ONE / 2] * 2
    cited = Citation(
        "jensen", context, g=g, dg=dg, ddg=ddg, low=0, high=1, k=2, w=halves, x=[first, 1 - second]
    )
    mean = cited.step(prover=prove_hypothesis)
    (a, b), (high, low) = need.body.children, Sequent.of(mean.claim).body.children
    doubled = Citation(
        "weak_duality", context, a=a, b=b, rest=0, strict=False, k=1, w=[2], high=[high], low=[low]
    )
    return doubled.step(mean, prover=prove_hypothesis)


def _entropy(problem: Problem, minimiser: Vector, sample: Vector) -> Term:
    """The risk of these scores, summand by summand, each in as few probabilities as their sum of 1 allows."""
    p = problem.probabilities
    values = dict(zip(map(str, p), sample, strict=True))
    laws = Laws(lambda condition: holds(substitute(condition, values)))
    eliminations = [
        {str(gone): 1 - app("+", *(entry for entry in p if entry != gone))} for gone in (p[0], p[-1])
    ]

    def shortest(term: Term) -> Term:
        forms = (laws.normal(substitute(term, elimination)) for elimination in ({}, *eliminations))
        return min(forms, key=lambda form: len(form.free))

    weights: Form = {}
    for weight, loss in zip(p, problem.losses, strict=True):
        add_to(weights, plain(loss), loss.free, weight)
    parts = (shortest(weight) * shortest(problem.at(atom, minimiser)) for atom, weight in weights.items())
    return app("+", *parts)


def _curvature(entropy: Term) -> Term:
    """Summands in the same probabilities share a denominator, and no others."""
    groups = collections.defaultdict[frozenset[str], list[Term]](list)
    for atom, size in form_of(entropy).items():
        groups[atom.free].append(times(size, atom))
    bends = []
    for names, group in groups.items():
        bend = -along(along(app("+", *group), "p"), "p") / 4
        bends.append(simplified(bend, [in_unit_interval(Var(name)) for name in sorted(names)]))
    return app("+", *(bend for bend in bends if bend != ZERO))


def _curves_least_on_edge(problem: Problem, entropy: Term) -> bool:
    """Along one line towards it, in floats: a hopeless curvature can take long to simplify."""
    others, rest = np.geomspace(1e-4, 0.49, 12), problem.classes - 2
    p = [(1.5 - others) / 2, (0.5 - others) / 2, *[others / max(rest, 1)] * rest]
    bends = on_arrays(
        -along(along(entropy, "p"), "p"), dict(zip(map(str, problem.probabilities), p, strict=True))
    )
    return not (rest and np.any(bends < np.ravel(bends)[0] * 0.999))


def _half(curvature: Term) -> Term | None:
    """g, if the curvature seems to be g(p0) + g(p1) with g(p) = g(1 - p)."""
    parts = form_of(curvature)
    half = term_of_form({atom: size for atom, size in parts.items() if atom.free == {"p0"}})
    if not half.free or any(len(atom.free) != 1 for atom in parts):
        return None
    left, right = (as_float(substitute(half, {"p0": ONE * k / 5})) for k in (1, 4))
    return half if math.isclose(left, right) else None


def _closed_form(problem: Problem, entropy: Term) -> Term:
    """The rise of the least risk from a point on an edge of the simplex to the middle of that edge."""
    edge = [(1 + EPS) / 2, (1 - EPS) / 2, *[ZERO] * (problem.classes - 2)]
    parts = [problem.at(times(size, atom), (), edge) for atom, size in form_of(entropy).items()]
    # A summand with no value there is like p*log(p), and tends to 0.
    on_edge = app("+", *(part for part in parts if succeeds(holds, defined(substitute(part, {"eps": ZERO})))))
    return simplified(substitute(on_edge, {"eps": ZERO}) - on_edge, [in_unit_interval(EPS)])


def _delta(goal: Goal, problem: Problem) -> Step:
    require(problem.everywhere.symmetric, "the classes are not treated alike")
    minimiser, sample = optimal_scores(problem.everywhere)
    entropy = _entropy(problem, minimiser, sample)
    require(_curves_least_on_edge(problem, entropy), "the worst case lies inside the simplex")
    curvature, formula = _curvature(entropy), _closed_form(problem, entropy)
    half = _half(curvature)
    on_simplex: dict[str, Given] = {
        "best": minimiser,
        "H": entropy,
        "dH": along(entropy, "p"),
        "c": curvature,
    }
    cited = problem.citation(
        "regret_of_a_tie",
        **{name: function(map(str, problem.probabilities), part) for name, part in on_simplex.items()},
        D=function("eps", formula),
        dD=function("eps", derivative(formula, "eps")),
    )

    def shown(need: Term) -> Step:
        if isinstance(need, Binder) and is_op(need.body, ">="):
            if len(need.names) == 2 * problem.classes - 1:
                return _optimal(problem, need, minimiser, sample)
            if half and len(need.names) == problem.classes - 1 and is_op(need.conditions[-1], ">="):
                return _by_jensen(need, half)
        return prove_hypothesis(need)

    return verdict(goal, cited.step(lower_bound_for(goal), prover=shown), formula).explained(
        f"the best scores are f0 = {minimiser[0]} and so on; the regret of a tie between two classes is "
        "least when they share all the probability, at p = ((1 + eps)/2, (1 - eps)/2, 0, ...)",
        proposed_by="sympy",
    )


def delta(goal: Goal) -> Findings:
    require(goal.call.option("at") == EPS, "this method gives the whole function")
    problem = problem_for(goal)
    lower_bound_for(goal)
    require(problem.degree > 1, "the loss is piecewise linear")
    with contextlib.suppress(Rejected):
        yield _delta(goal, problem)
    yield "delta is found only for a loss that is piecewise linear, or is symmetric with a simple link"


def calibrated(goal: Goal) -> Findings:
    """Through delta, where the other methods fail."""
    problem = problem_for(goal)
    require(problem.degree > 1, "the other methods do as well")
    lower_bound_for(goal)
    yield None
    everywhere = goal.about(
        Call("delta", goal.call.args, goal.call.options).with_options(at=EPS, assuming=None)
    )
    yield from everywhere.pursue()
    if everywhere.value is not None:
        cited = problem.citation("calibrated_by_positive_delta", D=function("eps", everywhere.value))
        step = verdict(goal, cited.step(unfolding(everywhere.facts[0], "delta")))
        yield step.explained(f"delta(eps) = {everywhere.value} is positive")
