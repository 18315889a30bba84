"""Rules for curved multiclass losses that treat all classes alike.

By symmetry class 0 is a best one, and class 1 is worse but has a top score. No rule needs the
infimum of the risk to be attained on the boundary of the simplex, where it often is not.
docs/multiclass.md gives the argument behind each rule.
"""

import collections
import itertools
from collections.abc import Iterator

from flint import fmpq

from workbench.checker.arithmetic.normal import is_plainly_positive
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined
from workbench.checker.errors import require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.obligations import Cited, Need
from workbench.checker.registry import procedure
from workbench.checker.statements import all_of
from workbench.checker.terms import ONE, ZERO, Num, Term, Var, app, substitute, subterms
from workbench.reading.parser import form

from ...analysis.procedures.planes import TangentCone, slack
from .multiclass import EPS, Problem, delta_parts, feasible, in_unit_interval, problem_of, vector
from .scores import (
    always,
    closed_pieces,
    continuity,
    gathered,
    is_affine,
    is_continuous,
    is_kink,
    summands,
    summed,
    times,
)

_BETTER, _WORSE = vector("f", 2)
_PAIR = {"f0", "f1"}
_MAX_BRANCHES = 16
_SHORT = 1000  # a step of less than its inverse is to pass no kink
Branch = tuple[list[Term], Term]  # a closed region, and the smooth term that holds on it

# If g is continuously differentiable and piecewise smooth, g'(0) <= -r < 0, and g'' <= C wherever g <=
# g(0), with C > 0, then g(r/C) <= g(0) - r^2/(2*C). Nesterov (2004), for a gradient that is Lipschitz;
# recalled
DESCENT_LEMMA = Cited("descent_lemma")
# Let a loss treat all classes alike, and give no greater loss to a class with a higher score. Let H be its
# least risk, p0 >= p1, and q be p with p0 and p1 averaged. Scores with f1 >= f0 have a risk of at least
# H(q) at p. If q0 is the greatest entry, H(q) is attained, and H is differentiable from q towards p and
# away from it, then some scores with f1 on top have just that risk. after Zhang (2004), and Pires and
# Szepesvari (2016); recalled
TIED_CLASSES = Cited("regret_of_a_tie")


def along(term: Term, letter: str = "f") -> Term:
    """The slope as entry 0 of a vector rises and entry 1 falls."""
    return derivative(term, f"{letter}0") - derivative(term, f"{letter}1")


def _branches(term: Term) -> list[Branch]:
    kink = next((node for node in subterms(term) if is_kink(node) and node.free & _PAIR), None)
    if kink is None:
        return [([], term)]

    def replaced(node: Term, piece: Term) -> Term:
        return piece if node == kink else node.map(lambda child: replaced(child, piece))

    found: list[Branch] = []
    for piece, region in closed_pieces(kink):
        found += [([region, *more], smooth) for more, smooth in _branches(replaced(term, piece))]
        require(len(found) <= _MAX_BRANCHES, "there are too many kinks")
    return found


def _slope(term: Term) -> Term:
    *others, (_, last) = _branches(term)
    slope = along(last)
    for region, smooth in others:
        slope = app("if", all_of(region), along(smooth), slope)
    return slope


def _moving(loss: Term) -> Iterator[tuple[list[Term], Term]]:
    """Each summand that depends on f0 or f1, with the other scores in it renamed f2, f3, ...."""
    for atom, coefficient in summands(loss).items():
        if atom.free & _PAIR:
            others = sorted(atom.free - _PAIR)
            renamed = dict(zip(others, vector("f", len(others) + 2)[2:], strict=True))
            yield list(map(Var, others)), substitute(times(coefficient, atom), renamed)


def _falls(problem: Problem, losses: list[Term], level: Term | None) -> Iterator[tuple[list[Term], Term]]:
    """The slope of the sum of these losses, in groups by the other scores that they hold."""
    groups: dict[tuple[Term, ...], list[Term]] = collections.defaultdict(list)
    for others, summand in itertools.chain.from_iterable(map(_moving, losses)):
        groups[tuple(others)].append(summand)
    for count, parts in dict.fromkeys((len(others), tuple(parts)) for others, parts in groups.items()):
        below = [_BETTER, *([] if level is None else [level]), *vector("f", count + 2)[2:]]
        on_pair = [constraint for constraint in problem.constraints if constraint.free <= _PAIR]
        yield [*(app(">=", _WORSE, other) for other in below), *on_pair], app("+", *map(_slope, parts))


def descent(problem: Problem, level: Term | None) -> Iterator[Term]:
    """With f1 on top, the move raises neither a third class's loss nor the sum of the first two."""
    if level is not None:
        require(isinstance(level, Num), "the level must be a rational")
        yield always([*problem.constraints, *problem.predicts(1)], app(">=", _WORSE, level))
    for losses in (problem.losses[2:3], problem.losses[:2]):
        yield from (
            always(on_top, app("<=", slope, 0)) for on_top, slope in _falls(problem, list(losses), level)
        )


def steepness(problem: Problem, level: Term | None, group: int, rate: Term) -> Iterator[Term]:
    """With f1 on top, the move lowers the loss of class 0 at this rate or faster."""
    groups = list(_falls(problem, [problem.losses[0]], level))
    require(isinstance(rate, Num) and rate.value > 0 and 0 <= group < len(groups), "there is no such rate")
    for position, (on_top, slope) in enumerate(groups):
        yield always(on_top, app("<=", slope, -rate if position == group else 0))


def smoothness(problem: Problem, curvature: int, relative: bool) -> Iterator[Term]:
    """Along the move each summand has no kink, and its second derivative is bounded above.

    If no summand is negative, a bound on the risk bounds each one that counts, and may enter the bound.
    """
    losses = problem.losses[:3]
    parts = [times(c, atom) for loss in losses for atom, c in summands(loss).items() if atom != ONE]
    require(
        not relative or all(is_plainly_positive(part, or_zero=True) for part in parts),
        "a summand may be negative",
    )
    for summand in dict.fromkeys(summand for loss in losses for _, summand in _moving(loss)):
        branches = _branches(summand)
        yield from continuity([summand])
        for (region, smooth), (other_region, other) in itertools.combinations(branches, 2):
            yield always([*region, *other_region], app("==", along(smooth), along(other)))
        for region, smooth in branches:
            yield always(region, all_of([defined(smooth), defined(along(smooth))]))
            yield always(
                region, app("<=", along(along(smooth)), curvature * (1 + smooth) if relative else curvature)
            )


def _symmetric(problem: Problem) -> Problem:
    require(problem.symmetric, "the classes are not treated alike")
    return problem


def movable(problem: Problem) -> Problem:
    """The problem for all distributions, if its constraints let score pass from one class to another."""
    for room in map(slack, problem.constraints):
        require(is_affine(room) and cancelled(along(room)) == ZERO, "a constraint may block the move")
    return _symmetric(problem.everywhere)


@procedure
def calibrated_by_descent(
    claim: Term, level: Term | None, group: int, rate: Term, curvature: int, relative: bool, floor: Term
) -> Iterator[Need]:
    """Moving score from class 1 to class 0 lowers the risk at a rate of at least rate*(p0 - p1).

    The curvature is bounded, so a step of fixed length gains a fixed amount from all nearly optimal scores.
    """
    problem = movable(problem_of(claim, "calibrated"))
    yield from problem.bounded_below(floor)
    yield from descent(problem, level)
    yield from steepness(problem, level, group, rate)
    yield from smoothness(problem, curvature, relative)
    yield DESCENT_LEMMA


@procedure
def calibrated_beyond_tie(claim: Term, floor: Term) -> Iterator[Need]:
    """No wrong scores do better than the tie of all at 0, and raising the best class's score from it gains.

    The loss is convex, so its tangent cone at the tie shows both. The first is linear in p, and so need only
    hold at the corners of p0 >= p1: e0, (e0 + e1)/2 and e2.
    """
    allowed = problem_of(claim, "calibrated")
    problem = _symmetric(allowed.everywhere)
    classes, p, tie = problem.classes, problem.probabilities, [ZERO] * problem.classes
    cone = TangentCone({f"f{k}": ZERO for k in range(classes)}, {})
    rises = [
        gathered([(fmpq(1), cone.beside(loss)), (value(problem.at(-loss, tie)), {ONE: fmpq(1)})])
        for loss in problem.losses[:3]
    ]
    yield from problem.bounded_below(floor)
    for corner in (rises[:1], rises[:2], rises[2:]):
        total = summed(gathered((fmpq(1), rise) for rise in corner))
        yield always([*problem.constraints, *problem.predicts(1)], app(">=", total, 0))
    raised = [ONE / (classes * _SHORT), *[-ONE / (classes * (classes - 1) * _SHORT)] * (classes - 1)]
    require(all(is_affine(slack(constraint)) for constraint in problem.constraints), "a constraint is curved")
    require(
        holds(all_of([feasible(problem, tie), feasible(problem, raised)])), "a constraint blocks the move"
    )
    own, other = (literal(value(problem.at(summed(rise), raised))) for rise in rises[:2])
    for best in p[: 1 if allowed.symmetric else None]:
        on_top = [*(app(">=", best, entry) for entry in p), app(">", classes * best, 1)]
        yield always([*allowed.allowed, *on_top], app("<", own * best + other * (1 - best), 0))


def inside(problem: Problem) -> tuple[list[Term], list[Term]]:
    """The probabilities in terms of all but the last, and that they are positive."""
    *others, _ = problem.probabilities
    probabilities = [*others, app("+", 1, *(-entry for entry in others))]
    return probabilities, [app(">", entry, 0) for entry in probabilities]


def entropy_is_least(problem: Problem, entropy: Term) -> Term:
    p, positive = inside(problem)
    return always([*positive, *problem.constraints], app(">=", problem.risk(p), problem.at(entropy, (), p)))


def _jensen(half: Term) -> Iterator[Term]:
    """Then g(p0) + g(p1) = g(p0) + g(1 - p1) is at least g((1 + e)/2) + g((1 - e)/2), for e = p0 - p1."""
    require(half.free <= {"p0"}, "the half must be a function of p0")
    unit, slope = [in_unit_interval(Var("p0"))], derivative(half, "p0")
    yield always(unit, app("==", half, substitute(half, {"p0": 1 - Var("p0")})))
    yield always(unit, defined(slope))
    yield always(unit, app(">=", derivative(slope, "p0"), 0))


@procedure
def delta_by_entropy(
    claim: Term, minimiser: list[Term], entropy: Term, curvature: Term, half: Term | None, floor: Term
) -> Iterator[Need]:
    """delta is the rise of the least risk H from p = ((1 + eps)/2, (1 - eps)/2, 0, ...) to their average.

    The least regret of a wrong prediction at p is H(q) - H(p), the double integral of the `curvature` of H
    over p0 - p1. It is least on that edge of the simplex if the curvature is, as when that is the sum of a
    convex, symmetric `half` at p0 and at p1. It is continuous, so the edge is a limit of the inside.
    """
    allowed, closed_form = delta_parts(claim)
    problem = _symmetric(allowed.everywhere)
    names = app("tuple", *problem.probabilities).free
    require(all(hint.free <= names for hint in (*minimiser, entropy, curvature)), "a hint is not in p")
    require(is_continuous(curvature), "the curvature may jump")
    p, positive = inside(problem)

    def on_interior(statement: Term, *conditions: Term) -> Term:
        return always([*positive, *(problem.at(c, (), p) for c in conditions)], problem.at(statement, (), p))

    yield from problem.bounded_below(floor)
    yield TIED_CLASSES
    yield problem.monotone()
    yield on_interior(all_of(allowed.assumptions))
    yield on_interior(feasible(problem, minimiser))
    yield on_interior(app("==", problem.at(problem.risk(problem.probabilities), minimiser), entropy))
    yield entropy_is_least(problem, entropy)
    yield on_interior(defined(along(entropy, "p")))
    yield on_interior(app("==", along(along(entropy, "p"), "p"), -4 * curvature))

    edge = problem.at(curvature, (), [(1 + EPS) / 2, (1 - EPS) / 2, *[ZERO] * (problem.classes - 2)])
    first, second = problem.probabilities[:2]
    if half is None:
        least = substitute(edge, {"eps": first - second})
        yield on_interior(app(">=", curvature, least), app(">=", first, second))
    else:
        yield from _jensen(half)
        yield on_interior(app("==", curvature, half + substitute(half, {"p0": second})))
    slope, below_one = derivative(closed_form, "eps"), [form("0 <= eps < 1")]
    yield always(below_one, all_of([defined(closed_form), defined(slope)]))
    yield always(below_one, app("==", derivative(slope, "eps"), edge))
    yield substitute(form("v == 0 and s == 0", v=closed_form, s=slope), {"eps": ZERO})
