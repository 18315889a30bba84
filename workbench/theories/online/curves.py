"""Ladders of every length along a curve of points x(s) and a curve of parameters p(u)."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from flint import fmpq

from workbench.checker.arithmetic.polynomials import cancelled, to_fmpq
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, TooLarge, Undecided
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import Binder, Family, Num, Term, substitute, subterms
from workbench.prover.citing import Citation, Given, function
from workbench.prover.reals.witnesses import listed

from ..classes.families import Point, point_term, point_values, resolved
from ..classes.fields import plain_family
from ..classes.membership import labeling
from .concepts import is_inside
from .crossings import holds_on_square, inward_gap, is_crossed, prove_on_square
from .embeddings import Embedding, with_points
from .equivalences import confirming_plain
from .ratios import predicate_of_ratio, prove_of_ratios

Ladder = tuple[list[Point], list[list[Term]]]
Place = int | Fraction
_MOST_HALVINGS = 100
_MOST_POWERS = 1 << 12


def _at(terms: Sequence[Term], **places: Place) -> list[Term]:
    values = {name: to_fmpq(Fraction(place)) for name, place in places.items()}
    found = (literal(value(term, values)) if term.free else term for term in terms)
    return [term if isinstance(term, Num) else cancelled(term) for term in found]


@dataclass(frozen=True)
class Curves:
    """x(s) lies in p(u) if s < u and not if s > u, for s and u in 0..n."""

    family: Family
    point: tuple[Term, ...]
    parameters: tuple[Term, ...]

    # Whether the concepts between two points of a ladder hold ladders of every length again.
    is_dense: ClassVar[bool] = False

    def _place(self, position: int, length: int) -> Place:
        """Concepts stand at the even positions, and points at the odd ones."""
        return position

    def point_at(self, rung: int, length: int) -> Point:
        return tuple(_at(self.point, s=self._place(2 * rung + 1, length), n=2 * length))

    def concept_at(self, rung: int, length: int) -> list[Term]:
        return _at(self.parameters, u=self._place(2 * rung, length), n=2 * length)

    def concepts(self, length: int) -> list[list[Term]]:
        return [self.concept_at(rung, length) for rung in range(length)]

    def ladder(self, length: int) -> Ladder:
        return [self.point_at(rung, length) for rung in range(length)], self.concepts(length)

    def tree(self, depth: int) -> Ladder:
        """Binary search among the concepts of a ladder."""
        rungs = (((2 * i + 1) << depth - level - 1) - 1 for level in range(depth) for i in range(1 << level))
        return [self.point_at(rung, 1 << depth) for rung in rungs], self.concepts(1 << depth)

    def label(self, point: Point, concept: Sequence[Term]) -> bool:
        return is_inside(self.family, point, concept)

    def label_at(self, s: int, u: int) -> bool:
        return self.label(tuple(_at(self.point, s=s)), _at(self.parameters, u=u))

    def seems_right(self, length: int) -> bool:
        """A quick test on a few pairs from the ladder of this length."""
        last = (length := max(length, 2)) - 1
        pairs = ((0, 1), (1, 1), (last, last), (last - 1, last), (0, last), (last, 0), (0, 0))
        with contextlib.suppress(Rejected):
            return all(
                self.label(self.point_at(i, length), self.concept_at(j, length)) == (i < j) for i, j in pairs
            )
        return False

    def along(self, term: Term) -> Term:
        """A term in the variables of the class, on the curves."""
        return substitute(term, dict(zip(self.family.names, self.point + self.parameters, strict=True)))

    def citation(self, theorem: str, subject: Term, also: str = "", **values: Given) -> Citation:
        """The theorem for these curves, as functions of s and of u, and `also` of n."""
        x, w = function(["s", *also], self.point), function(["u", *also], self.parameters)
        return Citation(theorem, H=subject, x=x, w=w, **values)

    def concept_text(self) -> str:
        return listed(dict(zip(self.family.parameter_names, self.parameters, strict=True)))

    def membership(self) -> str:
        return f"the point {point_term(self.point)} lies in the concept with {self.concept_text()}"

    def proof(self, subject: Term) -> Step:
        """The step for `ldim >= oo`."""
        bounded = any("n" in term.free for term in self.point + self.parameters)
        span = "[0, 1]" if self.is_dense else "0..n" if bounded else "N"
        theorem, also = ("dense_order", "") if self.is_dense else ("order_property", "n")
        step = self.citation(theorem, subject, also).step()
        return step.explained(f"for s and u in {span}, {self.membership()} if s < u and not if s > u")


class RealCurves(Curves):
    """The same for s and u in [0, 1]."""

    is_dense = True

    def _place(self, position: int, length: int) -> Place:
        return Fraction(position, 2 * length)


class Crossing(RealCurves):
    """For s in [0, 1], x(s) enters p(u) at some u in [0, 1] that increases with s."""

    def _between(self, rung: int, length: int, low: Fraction, high: Fraction) -> Fraction:
        """A place whose concept holds the point before this rung and not its own."""
        values = [point_values(self.family, self.point_at(i, length)) for i in (rung - 1, rung)]
        for _ in range(_MOST_HALVINGS + length.bit_length()):
            labels = labeling(self.family, _at(self.parameters, u=(middle := (low + high) / 2)), values)
            if labels == "10":
                return middle
            low, high = (low, middle) if labels == "11" else (middle, high)
        raise Undecided("no concept was found between two points")

    def concept_at(self, rung: int, length: int) -> list[Term]:
        return _at(self.parameters, u=rung and self._between(rung, length, Fraction(0), Fraction(1)))

    def concepts(self, length: int) -> list[list[Term]]:
        places, pending = {0: Fraction(0), length: Fraction(1)}, [(0, length)]
        while pending:
            first, last = pending.pop()
            if (middle := (first + last) // 2) > first:
                places[middle] = self._between(middle, length, places[first], places[last])
                pending += [(first, middle), (middle, last)]
        return [_at(self.parameters, u=places[rung]) for rung in range(length)]

    def seems_right(self, length: int) -> bool:
        with contextlib.suppress(Rejected):
            is_allowed = holds_on_square(self.along(all_of(self.family.conditions)))
            return is_allowed and is_crossed(inward_gap(self.along(self.family.body))[0])
        return False

    def proof(self, subject: Term) -> Step:
        gap, is_closed = inward_gap(self.along(self.family.body))
        g, g_s, g_u = (function(["s", "u"], t) for t in (gap, derivative(gap, "s"), derivative(gap, "u")))
        citation = self.citation("crossed_boundary", subject, g=g, g_s=g_s, g_u=g_u, is_closed=is_closed)
        why = f"for s in [0, 1], {self.membership()} once u passes a value that increases with s"
        return citation.step(prover=prove_on_square).explained(why)


@dataclass(frozen=True)
class Powers(Curves):
    """s and u are powers of `ratio`, and the label says whether s/u, or its inverse, is whole."""

    ratio: int
    inverse: bool

    @functools.cached_property
    def predicate(self) -> Term:
        return predicate_of_ratio(self.along(self.family.body), self.inverse)

    @functools.cached_property
    def whole_is_inside(self) -> bool:
        return holds(self.predicate, {"t": fmpq(1)})

    def _place(self, position: int, length: int) -> Place:
        if length > _MOST_POWERS:
            raise TooLarge(f"a ladder of powers is built up to the length {_MOST_POWERS:,}")
        rung = (position + self.whole_is_inside) // 2
        return int(self.ratio ** (length - rung if self.whole_is_inside != self.inverse else rung))

    def seems_right(self, length: int) -> bool:
        return super().seems_right(4)

    def proof(self, subject: Term) -> Step:
        whole = f"{'u/s' if self.inverse else 's/u'} is {'' if self.whole_is_inside else 'not '}whole"
        why = f"for powers s and u of {self.ratio}, {self.membership()} exactly when {whole}"
        predicate = function("t", self.predicate)
        citation = self.citation(
            "ladder_of_powers", subject, P=predicate, r=self.ratio, is_inverse=self.inverse
        )
        return citation.step(prover=prove_of_ratios).explained(why)


def on_formula(subject: Term, lower_bound: Callable[[Term], Step]) -> Step:
    """A lower bound along curves. They were found for the formula with no loop or quantifier left in it."""
    given, space = resolved(subject)
    if not any(isinstance(node, Binder) for node in subterms(given)):
        return lower_bound(subject)
    known = lower_bound(plain := with_points(plain_family(subject), space))
    embedding = Embedding(plain, subject, prover=confirming_plain(subject))
    return embedding.lower_bound(known.explained("")).explained(known.why)
