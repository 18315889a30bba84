"""A function of one variable at a sample of its parameters: its pieces, and where its infimum lies."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from flint import arb, fmpz

from workbench.checker.arithmetic.pieces import knows_nothing
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.operators import COMPARISONS
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.terms import OO, ZERO, Term, Var, app, is_op, substitute, subterms

from ..contexts import Interval
from ..limits import limit_of
from ..reals.roots import canonical, is_rational, roots
from .branches import CHOICES, decided, first_choice, formula_at, guards
from .infima import Probe
from .numeric import Point, at, order
from .parameter_cells import Mark, difference, in_order, vanishes

Solver = Callable[[Term, str], Sequence[Term]]  # closed forms for the zeros of a term, in a variable


@dataclass(frozen=True)
class Piece:
    """The function has this smooth formula strictly between two marks."""

    low: Mark
    high: Mark
    formula: Term

    @property
    def inside(self) -> arb:
        low, high = self.low.value, self.high.value
        if low.is_finite() and high.is_finite():
            return (4 * low + 3 * high) / 7
        return low + arb(5) / 7 if low.is_finite() else high - arb(5) / 7 if high.is_finite() else arb(5) / 7


@dataclass(frozen=True)
class Spot:
    """A place where the infimum may lie, with the formula for the function's value or limit there."""

    probe: Probe
    value: Term


@dataclass
class Layout:
    """The pieces from left to right, with the spots that do not move inside them."""

    pieces: list[Piece]
    knots: list[tuple[Mark, Spot]]
    open_ends: list[tuple[Piece, int]]  # where a piece's limit is no value of the function
    borders: list[Term] = field(default_factory=list)


class Unbounded(Rejected):
    """The function tends to -oo at the probe."""

    def __init__(self, probe: Probe) -> None:
        super().__init__("the risk is unbounded below")
        self.probe = probe


def substituted(probe: Probe, change: Callable[[Term], Term]) -> Probe:
    point, approach = probe
    if approach is None:
        return change(point), None
    low, high, formula, signs = map(change, approach)
    return change(point), (low, high, formula, signs)


@functools.lru_cache(maxsize=1 << 14)
def value_at(formula: Term, name: str, place: Term) -> Term:
    return substitute(formula, {name: place})


@functools.lru_cache(maxsize=1 << 12)
def _plain_limit(formula: Term, name: str, place: Term, side: int) -> Term | None:
    with contextlib.suppress(Rejected):
        return limit_of(formula, name, place, side, knows_nothing)
    return None


def _is_weightless(term: Term, name: str, point: Point) -> bool:
    weights = (factor for factor in term.children if name not in factor.free) if is_op(term, "*") else ()
    return any(at(weight, point).contains(0) for weight in weights)


def _is_polynomial(formula: Term, name: str) -> bool:
    if name not in formula.free or isinstance(formula, Var):
        return True
    if is_op(formula, "/", "^"):
        first, second = formula.children
        is_plain = name not in second.free if is_op(formula, "/") else (whole(second) or 0) > 0
        return is_plain and _is_polynomial(first, name)
    return is_op(formula, "+", "*", "neg") and all(_is_polynomial(part, name) for part in formula.children)


@functools.lru_cache(maxsize=1 << 12)
def _coefficients(formula: Term, name: str) -> list[Term] | None:
    """Of a polynomial in the variable, from the constant up."""
    if not (is_rational(formula) and _is_polynomial(formula, name)):
        return None
    rest, found = canonical(formula), []
    while rest != ZERO:
        found.append(canonical(value_at(rest, name, ZERO)))
        rest = canonical((rest - found[-1]) / Var(name))
    return found


def _leading_form(formula: Term, name: str, point: Point) -> Term:
    """The formula as it is at the point, written so that no two infinite parts compete."""
    if (coefficients := _coefficients(formula, name)) is not None:
        nested = ZERO
        for coefficient in itertools.dropwhile(lambda c: at(c, point).contains(0), reversed(coefficients)):
            nested = coefficient if nested == ZERO else nested * Var(name) + coefficient
        return nested
    # At eta = 0 or 1 one label's loss has no weight, however large it grows.
    summands = formula.children if is_op(formula, "+") else (formula,)
    return app("+", *(part for part in summands if not _is_weightless(part, name, point)))


def limit_spot(piece: Piece, side: int, name: str, point: Point) -> Spot | None:
    """The limit at the low end of a piece (side 1) or at its high end."""
    place, signs = (piece.low if side > 0 else piece.high).term, []

    def knows(condition: Term) -> bool:
        if holds := bool(at(condition, point)):
            signs.append(condition)
        return holds

    formula, value = piece.formula, _plain_limit(piece.formula, name, place, side)
    if value is None and formula.free != {name}:
        formula = _leading_form(formula, name, point)
        with contextlib.suppress(Rejected):
            value = limit_of(formula, name, place, side, knows)
    return Spot((place, (piece.low.term, piece.high.term, formula, all_of(signs))), value) if value else None


def zeros(
    term: Term, piece: Piece, name: str, point: Point, borders: list[Term], solve: Solver = roots
) -> Iterator[Mark]:
    """The points of a piece, ends included, at which a term is 0, as far as they have closed forms."""
    for root in solve(term, name):
        if mark := vanishes(term, name, root, point):
            borders += [
                difference(root, end.term) for end in (piece.low, piece.high) if end.value.is_finite()
            ]
            if not (mark.value < piece.low.value or mark.value > piece.high.value):
                yield mark
        else:
            borders.append(root)


def stationary(piece: Piece, name: str, point: Point, borders: list[Term]) -> Iterator[Mark]:
    """The points strictly inside a piece at which its slope is 0."""
    marks = zeros(derivative(piece.formula, name), piece, name, point, borders)
    return (mark for mark in marks if piece.low.value < mark.value < piece.high.value)


class Curve:
    """A term as a function of the variable `name`, on an interval, cut at some marks."""

    def __init__(
        self,
        term: Term,
        name: str,
        span: Interval,
        cuts: Sequence[Term] = (),
        bounded_below: bool = False,
        solve: Solver = roots,
    ) -> None:
        self.term, self.name, self.span, self.cuts = term, name, span, cuts
        self.bounded_below, self.solve = bounded_below, solve
        chosen = (node for node in subterms(term) if is_op(node, *CHOICES))
        shaping = frozenset().union(*(part.free for part in (*chosen, span.low, span.high, *cuts)))
        self._shaping = sorted(shaping - {name})
        self._layouts: dict[tuple[tuple[fmpz, fmpz], ...], Layout] = {}

    def layout(self, point: Point) -> Layout:
        key = tuple(point[name].mid().man_exp() for name in self._shaping)
        if key not in self._layouts:
            self._layouts[key] = self._laid_out(point)
        return self._layouts[key]

    def _split(self, term: Term, low: Mark, high: Mark, point: Point, borders: list[Term]) -> Iterator[Piece]:
        if (choice := first_choice(term)) is None:
            yield Piece(low, high, term)
            return
        borders += guards(choice)
        found = in_order(
            mark
            for guard in guards(choice)
            for root in self.solve(guard, self.name)
            if (mark := vanishes(guard, self.name, root, point))
        )
        borders += [
            difference(m.term, end.term) for m in found for end in (low, high) if end.value.is_finite()
        ]
        borders += [difference(left.term, right.term) for left, right in itertools.pairwise(found)]
        marks = [low, *(mark for mark in found if low.value < mark.value < high.value), high]
        for left, right in itertools.pairwise(marks):
            branch = decided(term, choice, {**point, self.name: Piece(left, right, term).inside})
            yield from self._split(branch, left, right, point, borders)

    def _laid_out(self, point: Point) -> Layout:
        low, high, *cuts = (
            Mark(term, at(term, point)) for term in (self.span.low, self.span.high, *self.cuts)
        )
        marks = [low, *(cut for cut in in_order(cuts) if low.value < cut.value < high.value), high]
        layout = Layout([], [], [])
        for left, right in itertools.pairwise(marks) if low.value < high.value else ():
            start = len(layout.pieces)
            for piece in self._split(self.term, left, right, point, layout.borders):
                if len(layout.pieces) > start and self._continues(layout.pieces[-1], piece, point):
                    piece = Piece(layout.pieces.pop().low, piece.high, piece.formula)
                layout.pieces.append(piece)
        for mark in (low, *(piece.high for piece in layout.pieces)):
            if mark.value.is_finite():
                formula = formula_at(self.term, {**point, self.name: mark.value})
                layout.knots.append((mark, Spot((mark.term, None), value_at(formula, self.name, mark.term))))
        for piece in layout.pieces:
            for end, side in ((piece.low, 1), (piece.high, -1)):
                if self._is_open(piece.formula, end, point):
                    layout.open_ends.append((piece, side))
        return layout

    def _is_open(self, formula: Term, end: Mark, point: Point) -> bool:
        if end.value.is_finite():
            return self.jumps(formula, {**point, self.name: end.value})
        # A polynomial that is bounded below gains nothing far out.
        return not (self.bounded_below and _is_polynomial(formula, self.name))

    def _continues(self, before: Piece, after: Piece, point: Point) -> bool:
        there = {**point, self.name: after.low.value}
        return before.formula == after.formula and not self.jumps(after.formula, there)

    def jumps(self, formula: Term, there: Point) -> bool:
        """Whether some `if` makes the function differ from a neighbouring formula at this point."""
        own = formula_at(self.term, there)
        if own == formula:
            return False
        # Parameters that do not shape the pieces get values at which nothing cancels by chance.
        generic = {
            name: there[name] if name in (self.name, *self._shaping) else arb(1) / arb.pi() for name in there
        }
        gap = at(own, generic) - at(formula, generic)
        return not (gap.is_finite() and gap.contains(0))

    def lowest(
        self, point: Point, intervals: Sequence[Interval], borders: list[Term]
    ) -> list[tuple[arb, list[Spot]]]:
        """For each closed interval between cuts: the infimum, and the spots that tie for it."""
        layout = self.layout(point)
        borders += layout.borders
        spots = [(mark.value, mark.value, spot) for mark, spot in layout.knots]
        for piece in layout.pieces:
            # One at an end lets a case reach up to its border.
            excluded = [
                (piece.high, piece.low)[side > 0] for other, side in layout.open_ends if other is piece
            ]
            for mark in zeros(
                derivative(piece.formula, self.name), piece, self.name, point, borders, self.solve
            ):
                if all(order(mark.value, end.value) for end in excluded):
                    value = value_at(piece.formula, self.name, mark.term)
                    spots.append((mark.value, mark.value, Spot((mark.term, None), value)))
        for piece, side in layout.open_ends:
            if spot := limit_spot(piece, side, self.name, point):
                signs = conjuncts(spot.probe[1][3]) if spot.probe[1] else []
                borders += [difference(*sign.children) for sign in signs if is_op(sign, *COMPARISONS)]
                if spot.value == -OO:
                    raise Unbounded(spot.probe)
                spots.append((piece.low.value, piece.high.value, spot))
        rated = [(low, high, spot, at(spot.value, point)) for low, high, spot in spots]
        found = []
        for interval in intervals:
            start, stop = at(interval.low, point), at(interval.high, point)
            inside = [
                (s, v) for low, high, s, v in rated if not (low < start or high > stop) and v.is_finite()
            ]
            if not inside:
                raise Undecided("no closed form was found for the minimiser")
            least = functools.reduce(arb.min, (value for _, value in inside))
            found.append((least, [spot for spot, value in inside if not order(value, least)]))
        return found
