"""delta of a smooth symmetric loss, from the least risk as a function of the distribution.

The optimal scores are guessed as a link applied to each probability. Floats fit its constants, and a
supporting plane proves it optimal.
"""

import collections
import contextlib
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from workbench.checker.arithmetic.normal import Laws
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds, literal
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, ZERO, Term, Var, app, is_op, substitute, subterms, term_of
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.arrays import as_float
from workbench.prover.reals.simplifying import simplified
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.conventions import closure
from workbench.reading.parser import form

from ...analysis.procedures.planes import Planes
from ..procedures.multiclass import EPS, Problem, delta_query, feasible, in_unit_interval
from ..procedures.scores import gathered, summands, summed, times
from ..procedures.smooth_multiclass import along, entropy_is_least, inside
from .counterexamples import Vector
from .folding import folds
from .inequalities import established, proved
from .optimality import balancing
from .questions import Floor, floor_for, problem_for

_LINKS = ("p", "log(p)", "log2(p)", "log(p) - log(1 - p)", "log(1 - p)", "1/(1 - p)")
_SAMPLES = ((7, 3, 2), (2, 9, 4))


def _scaled(size: Fraction, term: Term) -> Term:
    return ZERO if not size else term if size == 1 else -term if size == -1 else size * term


def _minimisers(problem: Problem) -> Iterator[tuple[Vector, Vector]]:
    """Scores in p that seem optimal, with a distribution at which they do."""
    from .floats import least_risks, rational_near

    fold = next(folds(problem))
    totals = (
        sum(count * weight for count, weight in zip(fold.counts, row, strict=False)) for row in _SAMPLES
    )
    samples = [
        [term_of(Fraction(w, total)) for w in row[: fold.size]]
        for row, total in zip(_SAMPLES, totals, strict=True)
    ]
    risks, optima = least_risks(fold, samples)
    for link in _LINKS:
        first, second = (as_float(form(link, p=entry)) for entry in samples[0][:2])
        if not (size := rational_near((optima[0][0] - optima[0][1]) / (first - second))):
            continue
        linked = [_scaled(size, form(link, p=entry)) for entry in problem.probabilities]
        offset = rational_near(optima[0][0] - size * first)
        centred = -app("+", *linked) / problem.classes
        for shift in dict.fromkeys((ZERO, term_of(offset or 0), centred)):
            scores = [score if shift == ZERO else score + shift for score in linked]
            p = fold.unfolded(samples[1])
            there = [problem.at(score, (), p) for score in scores]
            is_least = abs(as_float(problem.at(problem.risk(p), there)) - risks[1]) < 1e-8
            if is_least and succeeds(holds, feasible(problem, there)):
                yield scores, p


def _optimal(problem: Problem, minimiser: Vector, entropy: Term, sample: Vector) -> Step:
    claim, (p, _) = entropy_is_least(problem, entropy), inside(problem)
    point = {f"f{k}": problem.at(score, (), p) for k, score in enumerate(minimiser)}
    there = {f"f{k}": problem.at(score, (), sample) for k, score in enumerate(minimiser)}
    weights = []
    for kink in dict.fromkeys(
        node for loss in problem.losses for node in subterms(loss) if is_op(node, "max", "min")
    ):
        chosen = [holds(substitute(app("==", arg, kink), there)) for arg in kink.children].index(True)
        weights.append((kink, [ONE if k == chosen else ZERO for k in range(len(kink.children))]))
    with contextlib.suppress(Rejected):
        planes = Planes(point, dict(weights))
        equations = [constraint for constraint in problem.constraints if is_op(constraint, "==")]
        multipliers = balancing([*zip(p, problem.losses, strict=True)], equations, planes)
        return established("supporting_plane", claim, point=point, weights=weights, multipliers=multipliers)
    return proved(claim)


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

    weights = gathered(zip(p, map(summands, problem.losses), strict=True))
    parts = (
        shortest(literal(weight)) * shortest(problem.at(atom, minimiser)) for atom, weight in weights.items()
    )
    return app("+", *parts)


def _curvature(entropy: Term) -> Term:
    """Summands in the same probabilities share a denominator, and no others."""
    groups = collections.defaultdict[frozenset[str], list[Term]](list)
    for atom, size in summands(entropy).items():
        groups[atom.free].append(times(size, atom))
    bends = []
    for names, group in groups.items():
        bend = -along(along(app("+", *group), "p"), "p") / 4
        bends.append(simplified(bend, [in_unit_interval(Var(name)) for name in sorted(names)]))
    return app("+", *(bend for bend in bends if bend != ZERO))


def _half(curvature: Term) -> Term | None:
    """g, if the curvature seems to be g(p0) + g(p1) with g(p) = g(1 - p)."""
    parts = summands(curvature)
    half = summed({atom: size for atom, size in parts.items() if atom.free == {"p0"}})
    if not half.free or any(len(atom.free) != 1 for atom in parts):
        return None
    left, right = (as_float(substitute(half, {"p0": ONE * k / 5})) for k in (1, 4))
    return half if math.isclose(left, right) else None


def _closed_form(problem: Problem, entropy: Term) -> Term:
    """The rise of the least risk from a point on an edge of the simplex to the middle of that edge."""
    edge = [(1 + EPS) / 2, (1 - EPS) / 2, *[ZERO] * (problem.classes - 2)]
    parts = [problem.at(times(size, atom), (), edge) for atom, size in summands(entropy).items()]
    # A summand with no value there is like p*log(p), and tends to 0.
    on_edge = app("+", *(part for part in parts if succeeds(holds, defined(substitute(part, {"eps": ZERO})))))
    return simplified(substitute(on_edge, {"eps": ZERO}) - on_edge, [in_unit_interval(EPS)])


def _delta(problem: Problem, floor: Floor, query: Term) -> Step:
    require(problem.symmetric, "the classes are not treated alike")
    if (found := next(_minimisers(problem), None)) is None:
        raise Undecided("no closed form for the best scores was found")
    minimiser, sample = found
    entropy = _entropy(problem, minimiser, sample)
    curvature = _curvature(entropy)
    optimal = _optimal(problem, minimiser, entropy, sample).as_routine()
    data: dict[str, Any] = {
        "minimiser": minimiser,
        "entropy": entropy,
        "curvature": curvature,
        "floor": floor.height,
    }
    data["half"] = _half(curvature)
    claim = closure(app("==", query, _closed_form(problem, entropy)), query)
    return established("delta_by_entropy", claim, optimal, *floor.steps, **data).explained(
        f"the best scores are f0 = {minimiser[0]} and so on; the regret of a tie between two classes is "
        "least when they share all the probability, at p = ((1 + eps)/2, (1 - eps)/2, 0, ...)"
    )


def delta(goal: Goal) -> Findings:
    require(goal.call.option("at") == EPS, "this method gives the whole function")
    problem, floor = problem_for(goal).everywhere, floor_for(goal)
    require(problem.degree > 1, "the loss is piecewise linear")
    with contextlib.suppress(Rejected):
        yield _delta(problem, floor, goal.term)
    yield "delta is found only for a loss that is piecewise linear, or is symmetric with a simple link"


def calibrated(goal: Goal) -> Findings:
    """Through delta, where the other methods fail."""
    problem = problem_for(goal)
    require(problem.degree > 1, "the other methods do as well")
    floor_for(goal)
    yield None
    everywhere = goal.about(delta_query(goal.term))
    yield from everywhere.pursue()
    if everywhere.value is not None:
        step = established(
            "calibrated_by_positive_delta", goal.term, *everywhere.facts, closed_form=everywhere.value
        )
        yield step.explained(f"delta(eps) = {everywhere.value} is positive")
