"""Which distributions make given scores stationary, and the proof that such scores are optimal."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from flint import fmpq

from workbench.checker import clock
from workbench.checker.arithmetic.balls import enclose, ends, precision
from workbench.checker.arithmetic.numbers import Number
from workbench.checker.arithmetic.polynomials import to_fmpq, to_term
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, TRUE, ZERO, Term, Var, app, is_op, substitute
from workbench.prover.reals.simplex import Row, solution

from ...analysis.procedures.planes import Planes, coefficient, slack
from ..procedures.multiclass import Problem
from ..procedures.multiclass_rules import least_risk_is, risk_at
from ..procedures.scores import closed_pieces, gathered, is_affine, summands
from ..procedures.stationarity import Stationarity
from .inequalities import established, proved


def _nearby(number: Term) -> fmpq:
    with precision(128):
        exact: Fraction = to_term(ends(enclose(number))[0]).value
    return to_fmpq(exact.limit_denominator(10**9))


class StationaryAt(Stationarity):
    """The conditions at known scores. They are linear in the weights, and `rows` holds them."""

    def __init__(
        self, weighted: Iterable[tuple[Term, Term]], constraints: Iterable[Term], scores: dict[str, Term]
    ) -> None:
        self._values = {name: value(score) for name, score in scores.items()}
        self._unit: Term | None = None
        super().__init__(weighted, constraints)
        self.rows: list[Row] = [self._row(condition) for condition in self.conditions if condition != TRUE]

    @property
    def is_approximate(self) -> bool:
        return self._unit is not None

    def named(self, term: Term) -> Term:
        return literal(value(term, self._values))

    def _pieces(self, kink: Term) -> list[tuple[Term, Term]]:
        if is_op(kink, "if"):
            return [(piece, TRUE) for piece, region in closed_pieces(kink) if holds(region, self._values)]
        height = self.named(kink)
        return [(arg, TRUE) for arg, _ in closed_pieces(kink) if holds(app("==", self.named(arg), height))]

    def _unless_zero(self, weight: Term, region: Term) -> None:
        self.conditions.append(app(">=" if holds(region, self._values) else "==", weight, 0))

    def _rational(self, number: Number) -> fmpq:
        """Irrational slopes are often rational multiples of each other, and keep those ratios here."""
        if isinstance(number, fmpq) or not holds(app("!=", number, 0)):
            return number if isinstance(number, fmpq) else fmpq(0)
        self._unit = self._unit or number
        return _nearby(number / self._unit) * _nearby(self._unit)

    def _row(self, condition: Term) -> Row:
        form = {atom: self._rational(size) for atom, size in summands(slack(condition)).items()}
        require(all(atom == ONE or isinstance(atom, Var) for atom in form), "a condition is not linear")
        return form, form.pop(ONE, 0), "==" if is_op(condition, "==") else ">="

    def solved(self, alike: Mapping[str, Term]) -> dict[Term, fmpq] | None:
        """A solution of the rows in which pieces that agree once scores are so renamed have equal shares."""
        first: dict[tuple[Term, Term], Term] = {}
        merged: dict[Term, Term] = {}
        for kink, shares in self.shares.items():
            if len(shares) > 1:
                renamed = substitute(kink, alike)
                for piece, share in shares.items():
                    merged[share] = first.setdefault((renamed, substitute(piece, alike)), share)
        rows = {}
        for form, constant, op in self.rows:
            short = gathered((size, {merged.get(atom) or atom: fmpq(1)}) for atom, size in form.items())
            rows[frozenset(short.items()), constant, op] = short, constant, op
        found = solution(list(rows.values()))
        return found and found | {share: found.get(kept, fmpq(0)) for share, kept in merged.items()}

    def weights(self, found: dict[Term, fmpq]) -> list[tuple[Term, list[Term]]]:
        """For each kink with a tie, how a solution of the rows averages its pieces."""
        listed: list[tuple[Term, list[Term]]] = []
        for kink, shares in self.shares.items():
            sizes = {piece: found.get(share, fmpq(0)) for piece, share in shares.items()}
            if len(sizes) > 1 and (total := sum(sizes.values())) > 0:
                listed.append((kink, [to_term(sizes.pop(arg, fmpq(0)) / total) for arg in kink.children]))
        return listed


def balancing(
    weighted: Sequence[tuple[Term, Term]], binding: Sequence[Term], planes: Planes
) -> list[tuple[Term, Term]]:
    """Exact multipliers for linear constraints that each hold a score of their own; else none."""
    found = []
    for constraint in binding:
        room = summands(slack(constraint))
        shared = app("tuple", *(other for other in binding if other != constraint)).free
        score = next((atom for atom in room if atom.free and atom.free.isdisjoint(shared)), None)
        if score is None or not is_affine(slack(constraint)):
            return []
        slope = app("+", *(weight * coefficient(planes.beside(loss), score) for weight, loss in weighted))
        found.append((constraint, slope / literal(room[score])))
    return found


def by_plane(problem: Problem, probabilities: Sequence[Term], scores: Sequence[Term], claim: Term) -> Step:
    """That a convex risk is least at these scores."""
    point = {f"f{k}": score for k, score in enumerate(scores)}
    weighted = [pair for pair in zip(probabilities, problem.losses, strict=True) if pair[0] != ZERO]
    system = StationaryAt(weighted, problem.constraints, point)
    # By symmetry, classes with the same probability and score can be treated alike.
    kinds = list(zip(probabilities, scores, strict=True))
    alike = {f"f{k}": problem.scores[kinds.index(kind)] for k, kind in enumerate(kinds) if problem.symmetric}
    found = system.solved(alike)
    require(found is not None or system.is_approximate, "the scores are not stationary")
    weights = system.weights(found or {})
    sizes = (to_term((found or {}).get(multiplier, fmpq(0))) for multiplier in system.multipliers)
    multipliers: list[tuple[Term, Term]] = [
        pair for pair in zip(problem.constraints, sizes, strict=True) if pair[1] != ZERO
    ]
    if system.is_approximate:
        binding = [constraint for constraint, _ in multipliers]
        multipliers = balancing(weighted, binding, Planes(point, dict(weights))) or multipliers
    return established("supporting_plane", claim, point=point, weights=weights, multipliers=multipliers)


def is_convex(problem: Problem) -> bool:
    """Whether the losses are convex, and the constraints allow a convex set, by their shapes."""
    planes = Planes({f"f{k}": ONE / problem.classes for k in range(problem.classes)}, {})
    try:
        for loss in problem.distinct_losses:
            planes.beside(loss)
        for constraint in problem.constraints:
            planes.beside(-slack(constraint))
            require(not is_op(constraint, "==") or is_affine(slack(constraint)), "the equation is not linear")
    except Rejected:
        return False
    return True


def optimality(problem: Problem, probabilities: Sequence[Term], scores: Sequence[Term]) -> Step | None:
    """The step that no scores have a smaller risk than these, if there is one."""
    claim = least_risk_is(problem, probabilities, risk_at(problem, probabilities, scores))
    with contextlib.suppress(Rejected):
        return by_plane(problem, probabilities, scores, claim).explained(
            "the risk is convex, and has a level supporting plane there"
        )
    if not is_convex(problem) or problem.degree <= 2:
        with contextlib.suppress(Rejected), clock.attempt(clock.remaining() / 4):
            return proved(claim)
    return None
