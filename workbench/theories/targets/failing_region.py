"""The distributions at which a piecewise-linear loss is not calibrated, as a union of polytopes."""

import collections
import contextlib
import itertools
import math
from collections.abc import Iterable, Sequence

from flint import fmpq, fmpq_mat

from workbench import clock
from workbench.checker.arithmetic.polynomials import to_term
from workbench.checker.errors import Rejected, require
from workbench.checker.statements import all_of, any_of, negation
from workbench.checker.terms import ONE, Term, app
from workbench.prover.reals.linear_forms import term_of_form
from workbench.prover.reals.simplex import Row, solution

from ..calibration.multiclass.cells import cell_at, row_of, values_of
from .optima import Optima
from .problems import TargetProblem

Polytope = list[Term]  # linear comparisons with 0, beside those that make p a distribution
_SECONDS = 1.0
_MOST_LABELS = 4
_LONGEST = 400


def simplex(problem: TargetProblem) -> list[Row]:
    p = problem.probabilities
    return [(dict.fromkeys(p, 1), -1, "=="), *(({chance: 1}, 0, ">=") for chance in p)]


def _implied(problem: TargetProblem, side: Term, others: Iterable[Term]) -> bool:
    (form, constant, op), known = row_of(side), [*simplex(problem), *map(row_of, others)]
    below = ({name: -size for name, size in form.items()}, -constant, ">=" if op == ">" else ">")
    return solution([*known, below]) is None and (
        op != "==" or solution([*known, (form, constant, ">")]) is None
    )


def irredundant(problem: TargetProblem, sides: Iterable[Term]) -> Polytope:
    kept = list(dict.fromkeys(sides))
    for side in reversed(kept[:]):
        if _implied(problem, side, others := [each for each in kept if each != side]):
            kept = others
    return kept


def failing_region(optima: Optima, rooms: Sequence[Term]) -> list[Polytope]:
    """Each is where some scores are optimal, and one report beats another that they are near."""
    problem, found, least = optima.problem, list[Polytope](), list[Term]()
    require(problem.degree <= 1, "the loss is not piecewise linear")
    while optimum := optima.find(*(app("<", optima.risk, risk) for risk in least)):
        least.append(optima.risk_of(optimum[1]))
    near = [app(">=", room, 0) for room in rooms]
    is_wrong = any_of(map(all_of, zip(near, problem.wrong, strict=True)))
    while optimum := optima.find(is_wrong, *(negation(all_of(polytope)) for polytope in found)):
        p, scores = optimum
        own, wrong = optima.risk_of(scores), problem.at(is_wrong, scores)
        there = all_of([*problem.assumptions, *(app("<=", own, risk) for risk in least), wrong])
        found.append(irredundant(problem, cell_at(there, values_of(problem.point(p)))))
    for polytope in found[:]:
        others = [each for each in found if each is not polytope]
        if not optima.find(all_of(polytope), *(negation(all_of(each)) for each in others)):
            found = others
    return found


def corners_of(problem: TargetProblem, polytope: Polytope) -> list[tuple[fmpq, ...]]:
    """Of its closure, for three labels."""
    total, *rows = simplex(problem)
    rows += map(row_of, polytope)
    weak = [total, *((form, constant, ">=" if op == ">" else op) for form, constant, op in rows)]
    found = set()
    for pair in itertools.combinations(rows, 2):
        tight = [total, *((form, constant, "==") for form, constant, _ in pair)]
        matrix = fmpq_mat([[form.get(chance, 0) for chance in problem.probabilities] for form, _, _ in tight])
        if matrix.det() and (point := solution([*weak, *tight])):
            found.add(tuple(point[chance] for chance in problem.probabilities))
    return sorted(found)


def plainly(problem: TargetProblem, side: Term) -> Term:
    """With as few probabilities as their sum of 1 allows, as in p[0] <= 1/2 or p[0] < p[1]."""
    form, constant, op = row_of(side)
    sizes = [form.get(chance, fmpq(0)) for chance in problem.probabilities]
    counts = collections.Counter([-constant, *sizes])
    shift = sizes[0] if problem.is_binary else max(counts, key=counts.__getitem__)
    parts = {
        chance: size - shift
        for chance, size in zip(problem.probabilities, sizes, strict=True)
        if size != shift
    }
    unit = fmpq(math.gcd(*(int(x.p) for x in parts.values())), math.lcm(*(int(x.q) for x in parts.values())))
    parts[ONE] = constant + shift
    high, low = (
        term_of_form({atom: to_term(sign * size / unit) for atom, size in parts.items() if sign * size > 0})
        for sign in (1, -1)
    )
    return problem.as_typed(app(op.replace(">", "<"), low, high) if low.free else app(op, high, low))


def failing_region_in_words(optima: Optima, rooms: Sequence[Term]) -> str:
    """Nothing, unless it is short and is found soon."""
    with contextlib.suppress(Rejected), clock.attempt(_SECONDS):
        require((problem := optima.problem).classes <= _MOST_LABELS, "there are too many labels")
        written = ([str(plainly(problem, side)) for side in each] for each in failing_region(optima, rooms))
        parts = sorted(" and ".join(sorted(sides)) for sides in written)
        if not all(parts):
            return "it fails at every distribution"
        if len(text := "; or ".join(parts)) <= _LONGEST:
            return f"it fails exactly where {text}"
    return ""
