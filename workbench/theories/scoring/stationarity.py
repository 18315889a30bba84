"""The slopes of the two losses at a score, and what the theorems about links take."""

from collections.abc import Iterator
from typing import NamedTuple

from workbench.checker.calculus import derivative
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, Binder, Call, Term, app, term_of
from workbench.prover.curves.curves import Curve
from workbench.prover.curves.infima import Germ, slope_from_germ
from workbench.prover.curves.numeric import Point, at, order
from workbench.prover.curves.parameter_cells import ParameterCells
from workbench.prover.instances import Given, function_of
from workbench.reading.errors import InputError

from ..calibration.binary.first_order import Slopes, smooth_slopes
from ..calibration.binary.lemmas import shown
from ..calibration.binary.problems import NoValue, Problem, validate
from ..calibration.binary.slopes import slope_of
from ..calibration.binary.undefined import at_values


class Side(NamedTuple):
    """A direction in which the score can move from a place, with the formulas of the two losses there."""

    place: Term
    side: int
    germs: tuple[Germ, ...]
    slopes: Slopes

    @property
    def row(self) -> list[Given]:
        """As `are_steps` has it."""
        return [self.side, *self.slopes]

    def proved(self, problem: Problem, context: Sequent) -> Iterator[Step]:
        """The two one-sided derivatives."""
        name, other = problem.score.name, problem.setting.on_negative(problem.score)
        losses = problem.setting.loss, function_of(name, other)
        for loss, germ, slope in zip(losses, self.germs, self.slopes, strict=True):
            query = Call("one_sided_derivative", (loss, self.place, term_of(self.side)))
            yield slope_from_germ(
                context.under(app("==", query, slope)), name, (germ, germ), shown
            ).as_routine()


class Sides:
    """The sides of one place, at samples of the parameters. The cells learn where those change."""

    def __init__(self, problem: Problem, place: Term, cells: ParameterCells) -> None:
        self.place, self.cells, self.name, setting = place, cells, problem.score.name, problem.setting
        losses = setting.on_positive(problem.score), setting.on_negative(problem.score)
        self.curves = [Curve(loss, self.name, setting.scores(ONE)) for loss in losses]

    def _germs(self, side: int, point: Point) -> Iterator[Germ]:
        here = at(self.place, point)
        for curve in self.curves:
            layout = curve.layout(point)
            self.cells.add(*layout.borders, *(self.place - mark.term for mark, _ in layout.knots))
            for piece in layout.pieces:
                near, far = (piece.low, piece.high)[::side]
                is_ahead = order(here, near.value) != -side and order(far.value, here) == side
                if is_ahead and not curve.jumps(piece.formula, {**point, self.name: here}):
                    yield far.term if far.value.is_finite() else self.place + side, piece.formula

    def towards(self, side: int, point: Point) -> Side | None:
        """None, where there is no room or no finite slope."""
        germs = tuple(self._germs(side, point))
        slopes = [slope_of(germ, self.name, self.place) for germ in germs]
        has_slopes = len(slopes) == 2 and all(at(slope, point).is_finite() for slope in slopes)
        return Side(self.place, side, germs, Slopes(*slopes)) if has_slopes else None


def margin_problem(call: Call) -> Problem:
    """The query for all values of its variables, once its options are known to be in range."""
    if isinstance(loss := call.args[0], Binder) and len(loss.names) > 1:
        fix = "Of a multiclass loss, ask calibrated, delta, psi or excess."
        raise InputError(f"{call.name} is for binary losses, in the margin t", call.place, fix)
    validate(problem := Problem.about(call))
    return problem


def link_values(problem: Problem) -> tuple[dict[str, Binder], str]:
    """The `weight`, the link `u` and its slope `du`, for losses with one formula; and a sentence."""
    (slopes, inside), score = smooth_slopes(problem), problem.score
    link = slopes.link(inside)
    parts = {"weight": slopes.weight, "u": link, "du": derivative(link, score.name)}
    why = f"the risk is stationary where {slopes.condition(inside)}, so at eta = {link}, which never falls"
    return {key: function_of(score.name, part) for key, part in parts.items()}, why


def without_value(problem: Problem, found: NoValue) -> Step:
    """Where a loss has no value, no score is best."""
    score = found.probe[0]

    def show(closed: Problem) -> Step:
        return closed.citing("best_scores_need_values", app("undefined", closed.call), x=closed.at, s=score)

    why = f"the loss has no value at the score {score} or at its opposite"
    return at_values(problem, found.values, show).explained(why, undefined_at=found.values | {"t": score})
