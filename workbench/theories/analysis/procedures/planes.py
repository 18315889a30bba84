"""An affine function below a term that is convex by its shape."""

from collections.abc import Mapping, Sequence

from flint import fmpq

from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.normal import is_plainly_positive
from workbench.checker.arithmetic.numbers import Number
from workbench.checker.arithmetic.polynomials import to_fmpq, whole
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import literal, value
from workbench.checker.terms import ONE, App, Num, Term, Var, app, substitute

from ...calibration.procedures.scores import (
    Summands,
    degree,
    exponents,
    gathered,
    is_affine,
    is_kink,
    summands,
)

BELOW, ABOVE = 1, -1
_UNIT = {ONE: fmpq(1)}


class Planes:
    """Planes that hold wherever the term and they are defined, whatever the hints are.

    They touch at `point` if each max and min has `weights` on just the pieces that it equals there.
    Coefficients are terms if the point has variables of its own.
    """

    def __init__(self, point: Mapping[str, Term], weights: Mapping[Term, Sequence[Term]]) -> None:
        self.point, self.weights = point, weights
        self._known: dict[tuple[Term, int], Summands] = {}
        self._values = {name: value(term) for name, term in point.items() if not term.free}

    def beside(self, term: Term, side: int = BELOW) -> Summands:
        parts = summands(term).items()
        return gathered((c, self._atom(atom, side * numbers.sign(c))) for atom, c in parts)

    def _at_point(self, term: Term) -> Number:
        return value(term, self._values) if term.free <= self._values.keys() else substitute(term, self.point)

    def _atom(self, atom: Term, side: int) -> Summands:
        if atom == ONE or isinstance(atom, Var):
            return {atom: fmpq(1)}
        if (atom, side) not in self._known:
            self._known[atom, side] = self._curved(atom, side)
        return self._known[atom, side]

    def _curved(self, atom: Term, side: int) -> Summands:
        match atom:
            case App("max" | "min" as op, args) if side == (BELOW if op == "max" else ABOVE):
                shares = zip(self._shares(atom), args, strict=True)
                return gathered((share, self.beside(arg, side)) for share, arg in shares if share != 0)
            case App("log", (inner,)) if side == BELOW and (powers := exponents(inner)):
                # The gradient of the convex, increasing log-sum-exp is the softmax.
                return self._tangent(atom, [(app("exp", u) / inner, u) for u in powers], side)
            case App("exp", (inner,)) if side == BELOW:
                return self._tangent(atom, [(atom, inner)], side)
            case App("log" | "sqrt" as op, (inner,)) if side == ABOVE:
                return self._tangent(atom, [(1 / (inner if op == "log" else 2 * atom), inner)], side)
            case App("^", (base, Num(power) as exponent)) if side == BELOW and power >= 1:
                if is_plainly_positive(base, or_zero=True) or (
                    is_affine(base) and (whole(exponent) or 1) % 2 == 0
                ):
                    return self._tangent(atom, [(exponent * base ** (power - 1), base)], side)
        raise Undecided(f"{str(atom)[:80]} is not {'convex' if side == BELOW else 'concave'} by its shape")

    def _tangent(self, atom: Term, slopes: Sequence[tuple[Term, Term]], side: int) -> Summands:
        """The slope beside an argument that is not affine must be nonnegative."""
        parts = [(self._at_point(atom), _UNIT)]
        for slope, argument in slopes:
            rise = gathered([(fmpq(1), self.beside(argument, side)), (self._at_point(-argument), _UNIT)])
            parts.append((self._at_point(slope), rise))
        return gathered(parts)

    def _shares(self, kink: Term) -> list[Number]:
        if kink not in self.weights:
            require(kink.free <= self._values.keys(), f"no weights are given for {str(kink)[:80]}")
            chosen = [self._at_point(arg) for arg in kink.children].index(self._at_point(kink))
            return [fmpq(int(position == chosen)) for position in range(len(kink.children))]
        shares = [to_fmpq(weight.value) for weight in self.weights[kink] if isinstance(weight, Num)]
        require(len(shares) == len(kink.children), "there must be a rational weight for each piece")
        require(min(shares) >= 0 and sum(shares) == 1, "the weights must be those of an average")
        return shares


class TangentCone(Planes):
    """Planes that keep the kinks: a convex piecewise-linear function below the term, equal to first order."""

    def _curved(self, atom: Term, side: int) -> Summands:
        plane = super()._curved(atom, side)  # it refuses an atom that is not convex
        require(degree(atom) <= 1 or not is_kink(atom), "a kink has curved pieces")
        return {atom: fmpq(1)} if degree(atom) <= 1 else plane

    def _shares(self, kink: Term) -> list[Number]:
        return [fmpq(1, len(kink.children))] * len(kink.children)


def slack(condition: Term) -> Term:
    """A term that the condition makes 0, if it is an equation, and else nonnegative."""
    match condition:
        case App(">=" | ">" | "==", (high, low)) | App("<=" | "<", (low, high)):
            return high - low
    raise Undecided(f"{str(condition)[:80]} is not a comparison")


def coefficient(plane: Summands, atom: Term) -> Term:
    return literal(plane.get(atom, fmpq(0)))
