"""Which distributions make given scores stationary, and the proof that such scores are optimal."""

import collections
import contextlib
from collections.abc import Iterator, Sequence

from flint import fmpq

from workbench import clock
from workbench.checker.arithmetic.numbers import Number
from workbench.checker.arithmetic.polynomials import to_fmpq, to_term
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, value
from workbench.checker.sequents import universal
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, Term, Var, app, is_op, subterms
from workbench.prover.proving import prove
from workbench.prover.reals.linear_forms import form_of, is_affine
from workbench.prover.reals.simplex import Row, solution
from workbench.prover.reals.tangents import arguments, by_supporting_plane, is_kink, plain, slack
from workbench.prover.reals.witnesses import approximately

from .folding import Fold, folds
from .inequalities import prove_hypothesis
from .problems import Problem

_MOST_SHOWN = 6


def _nearby(number: Term) -> fmpq:
    return to_fmpq(approximately(number).limit_denominator(10**9))


class StationaryAt:
    """The Karush-Kuhn-Tucker conditions at known scores, where they are linear `rows` in the weights."""

    def __init__(self, fold: Fold, scores: Sequence[Term]) -> None:
        self._values = {str(f): value(score) for f, score in zip(fold.scores, scores, strict=False)}
        self._unit: Term | None = None
        self.rows: list[Row] = []
        for condition in fold.stationarity.conditions[1:]:
            if not is_op(condition, "or"):
                self.rows.append(self._row(condition))
            elif not holds(condition.children[1], self._values):
                self.rows.append(self._row(condition.children[0]))

    @property
    def is_approximate(self) -> bool:
        return self._unit is not None

    def _rational(self, number: Number) -> fmpq:
        """Irrational slopes are often rational multiples of each other, and keep those ratios here."""
        if isinstance(number, fmpq) or not holds(app("!=", number, 0)):
            return number if isinstance(number, fmpq) else fmpq(0)
        self._unit = self._unit or number
        return _nearby(number / self._unit) * _nearby(self._unit)

    def _row(self, condition: Term) -> Row:
        factors = form_of(slack(condition), condition.free - self._values.keys())
        require(is_affine(factors), "a condition is not linear")
        form = {atom: self._rational(value(size, self._values)) for atom, size in factors.items()}
        return form, form.pop(ONE, 0), "==" if is_op(condition, "==") else ">="

    def solution_at(self, fold: Fold, probabilities: Sequence[Term]) -> dict[Term, fmpq] | None:
        pairs = zip(fold.probabilities, probabilities, strict=False)
        return solution([*self.rows, *(({p: 1}, -self._rational(value(x)), "==") for p, x in pairs)])


def _shares(fold: Fold, found: dict[Term, fmpq]) -> Iterator[tuple[Term, list[Term]]]:
    """How a solution averages the pieces of each kink. Those that the fold makes equal get equal shares."""
    for kink in dict.fromkeys(
        node for loss in fold.problem.losses for node in subterms(loss) if is_kink(node)
    ):
        folded = fold.folded(kink)
        side, pieces = arguments(folded, folded.free)
        sizes = {
            piece: found.get(share, fmpq(0))
            for piece, share in fold.stationarity.shares.get((folded, side), ())
        }
        if (total := sum(sizes.values())) > 0:
            counts = collections.Counter(pieces)
            yield kink, [to_term(sizes[piece] / total / counts[piece]) for piece in pieces]


def multipliers(problem: Problem, probabilities: Sequence[Term], scores: Sequence[Term]) -> dict[str, object]:
    """A table to show: the weights of the pieces that meet at the scores, under which the slopes cancel."""
    fold, rows = Fold(problem, problem.classes), list[list[Term]]()
    with contextlib.suppress(Rejected):
        require(problem.classes <= _MOST_SHOWN, "the table would be long")
        system = StationaryAt(fold, scores)
        found = system.solution_at(fold, probabilities) or {}
        require(not system.is_approximate, "a slope is irrational")
        shares = fold.stationarity.shares
        for (kink, _), parts in shares.items():
            rows += ([kink, piece, to_term(found[share])] for piece, share in parts if found.get(share))
        shared = {share for parts in shares.values() for _, share in parts}
        for condition in fold.stationarity.conditions[1:]:
            weight = condition.children[0].children[0] if is_op(condition, "or") else ONE
            if weight not in shared and found.get(weight):
                rows.append([condition.children[1], slack(condition.children[1]), to_term(found[weight])])
    columns = ["kink or constraint", "active piece", "multiplier"]
    return (
        {"table": {"columns": columns, "rows": [list(map(problem.as_typed, row)) for row in rows]}}
        if rows
        else {}
    )


def _by_plane(problem: Problem, probabilities: Sequence[Term], scores: Sequence[Term], claim: Term) -> Step:
    """That a convex risk is least at these scores."""
    vectors = list(probabilities), list(scores)
    *smaller, whole = folds(problem)
    fold = next((each for each in smaller if all(each.unfolded(v[: each.size]) == v for v in vectors)), whole)
    system = StationaryAt(fold, scores)
    found = system.solution_at(fold, probabilities)
    require(found is not None or system.is_approximate, "the scores are not stationary")
    point = dict(zip(map(str, problem.scores), scores, strict=True))
    return by_supporting_plane(universal(claim), point, dict(_shares(fold, found or {})), prove)


def _bends(term: Term, side: int) -> bool:
    """Whether a term is convex (side 1) or concave (-1) by its shape."""
    for atom, factor in form_of(term).items():
        own, inner = arguments(atom, atom.free)
        if atom != ONE and not isinstance(atom, Var):
            if not own or not holds(app(">=", side * own * factor, 0)):
                return False
            if not all(_bends(part, own) for part in inner):
                return False
    return True


def is_convex(problem: Problem) -> bool:
    """Whether the losses seem convex by their shapes, and the constraints to allow a convex set."""
    with contextlib.suppress(Rejected):
        rooms = [
            (slack(c), side) for c in problem.constraints for side in ((-1, 1) if is_op(c, "==") else (-1,))
        ]
        return all(
            _bends(plain(term), side)
            for term, side in (*((loss, 1) for loss in problem.distinct_losses), *rooms)
        )
    return False


def optimality(problem: Problem, probabilities: Sequence[Term], scores: Sequence[Term]) -> Step | None:
    """The step that no scores have a smaller risk than these, if there is one."""
    claim = problem.risk_is_above(probabilities, problem.risk_at(probabilities, scores))
    if convex := is_convex(problem):
        with contextlib.suppress(Rejected):
            return _by_plane(problem, probabilities, scores, claim).explained(
                "the risk is convex, and its slopes there cancel, with multipliers at kinks and constraints"
            )
    if not convex or problem.degree <= 2:
        with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 4):
            return prove_hypothesis(claim)
    return None
