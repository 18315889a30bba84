"""delta of a smooth symmetric loss, from the least risk as a function of the distribution.

The optimal scores are guessed as a link applied to each probability. Floats fit its constants, and a
supporting plane proves it optimal.
"""

import contextlib
import itertools
from collections.abc import Iterator
from fractions import Fraction

from ..analysis.arrays import as_float
from ..analysis.witnesses import succeeds
from ..checker.errors import Rejected, require
from ..checker.evaluate import holds
from ..checker.multiclass import EPS, Problem, delta_query, feasible
from ..checker.normal import normal
from ..checker.planes import Planes
from ..checker.rules.smooth_multiclass import along, entropy_is_least, inside
from ..checker.scores import degree
from ..core.goals import Findings, Goal
from ..core.steps import Step
from ..language.parser import form
from ..language.reading import closure
from ..language.terms import ONE, ZERO, Term, app, is_op, substitute, subterms, term_of
from .counterexamples import Vector
from .folding import folds
from .inequalities import established, proved
from .kinks import smooth_near
from .optimality import balancing
from .questions import Floor, floor_for, problem_for

_LINKS = ("p", "log(p)", "log(p) - log(1 - p)", "log(1 - p)", "1/(1 - p)")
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
        multipliers = balancing(
            problem.risk(problem.probabilities), problem.constraints, Planes(point, dict(weights))
        )
        multipliers = [(constraint, problem.at(size, (), p)) for constraint, size in multipliers]
        return established("supporting_plane", claim, point=point, weights=weights, multipliers=multipliers)
    return proved(claim)


def _closed_form(problem: Problem, entropy: Term) -> Term:
    """The rise of the least risk from a point on an edge of the simplex to the middle of that edge."""
    import sympy

    from ..backends.symbolic import from_sympy, to_sympy

    p = sympy.symbols(f"p:{problem.classes}", positive=True)
    above, below, eps = sympy.symbols("above below eps", positive=True)
    least = to_sympy(entropy, {str(entry): entry for entry in p})
    for entry in p[2:]:
        parts = [part.subs(entry, 0) for part in sympy.Add.make_args(sympy.expand(least, log=False))]
        least = sympy.Add(*(part for part in parts if part is not sympy.nan))  # 0*log(0) tends to 0
    on_edge = least.subs({p[0]: (1 + eps) / 2, p[1]: (1 - eps) / 2})
    rise = (on_edge.subs(eps, 0) - on_edge).replace(sympy.log, lambda inner: sympy.log(sympy.factor(inner)))
    # SymPy splits a logarithm or a root only over factors that it knows to be positive.
    signed = sympy.expand(sympy.factor(rise, deep=True).xreplace({eps - 1: -below, eps + 1: above}))
    gathered = sympy.collect(signed, [sympy.log(above), sympy.log(below)], sympy.factor)
    plain = gathered.xreplace({above: 1 + eps, below: 1 - eps})
    return from_sympy(min(sympy.together(plain), sympy.expand(plain), key=sympy.count_ops))


def _delta(problem: Problem, floor: Floor, query: Term) -> Step:
    require(problem.symmetric and not problem.assumptions, "the classes are not treated alike")
    require(max(map(degree, problem.losses)) > 1, "the loss is piecewise linear")
    for minimiser, sample in itertools.islice(_minimisers(problem), 1):
        values = dict(zip(map(str, problem.probabilities), sample, strict=True))
        risk = smooth_near(problem.at(problem.risk(problem.probabilities), minimiser), values)
        entropy = smooth_near(normal(risk), values)
        curvature = smooth_near(normal(-along(along(entropy, "p"), "p") / 4), values)
        closed_form = _closed_form(problem, entropy)
        optimal = _optimal(problem, minimiser, entropy, sample).as_routine()
        data = {"minimiser": minimiser, "entropy": entropy, "curvature": curvature, "floor": floor.height}
        claim = closure(app("==", query, closed_form), query)
        return established("delta_by_entropy", claim, optimal, *floor.steps, **data).explained(
            f"the best scores are f0 = {minimiser[0]} and so on; the regret of a tie between two classes is "
            "least when they share all the probability, at p = ((1 + eps)/2, (1 - eps)/2, 0, ...)"
        )
    raise Rejected("no closed form for the best scores was found")


def delta(goal: Goal) -> Findings:
    require(goal.call.option("at") == EPS, "this method gives the whole function")
    yield _delta(problem_for(goal), floor_for(goal), goal.term)


def calibrated(goal: Goal) -> Findings:
    """Through delta, where a constraint rules out the other methods."""
    problem = problem_for(goal)
    require(problem.constraints and max(map(degree, problem.losses)) > 1, "the other methods do as well")
    floor_for(goal)
    yield None
    everywhere = goal.about(delta_query(goal.term))
    yield from everywhere.pursue()
    if everywhere.value is not None:
        step = established(
            "calibrated_by_positive_delta", goal.term, *everywhere.facts, closed_form=everywhere.value
        )
        yield step.explained(f"delta(eps) = {everywhere.value} is positive")
