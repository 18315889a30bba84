"""Ladders of every length along a curve of points x(s) and a curve of parameters p(u)."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq

from ..analysis.prover import by
from ..checker.errors import Rejected, require
from ..checker.evaluate import holds, literal, value
from ..checker.families import Point, labeling, point_term, point_values
from ..checker.polynomials import cancelled, to_fmpq
from ..checker.rules.ladders import predicate_of_ratio
from ..core.steps import Step
from ..language.terms import ONE, Family, Num, Term, substitute, term_of

Ladder = tuple[list[Point], list[list[Term]]]
Place = int | Fraction
_MOST_HALVINGS = 200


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

    def _placed(self, points: Iterable[Place], concepts: Iterable[Place], n: int = 0) -> Ladder:
        return [tuple(_at(self.point, s=s, n=n)) for s in points], [
            _at(self.parameters, u=u, n=n) for u in concepts
        ]

    def ladder(self, length: int) -> Ladder:
        return self._placed(range(1, 2 * length, 2), range(0, 2 * length, 2), 2 * length)

    def label(self, s: Place, u: Place, n: int = 0) -> bool:
        (point,), (concept,) = self._placed([s], [u], n)
        return labeling(self.family, concept, [point_values(self.family, point)]) == "1"

    def _samples(self, length: int) -> list[tuple[Place, Place]]:
        last = 2 * length - 1
        return [(1, 2), (3, 2), (last, last - 1), (last - 2, last - 1), (1, last - 1), (last, 0), (1, 0)]

    def seems_right(self, length: int) -> bool:
        """A quick test on a few pairs from the ladder of this length."""
        with contextlib.suppress(Rejected):
            length = max(length, 2)
            return all(self.label(s, u, 2 * length) == (s < u) for s, u in self._samples(length))
        return False

    def tree(self, depth: int) -> Ladder:
        """Binary search among the concepts of a ladder."""
        points, concepts = self.ladder(1 << depth)
        nodes = (((2 * i + 1) << depth - level - 1) - 1 for level in range(depth) for i in range(1 << level))
        return [points[position] for position in nodes], concepts

    def _by(self, rule: str, claim: Term, **data: object) -> Step:
        return by(rule, claim, point=list(self.point), parameters=list(self.parameters), **data)

    def _named(self) -> str:
        moving = zip(self.family.parameter_names, self.parameters, strict=True)
        concept = ", ".join(f"{name} = {term}" for name, term in moving)
        return f"the point {point_term(self.point)} lies in the concept with {concept}"

    def proof(self, claim: Term) -> Step:
        """The step for `ldim >= oo`."""
        span = " in 0..n, for each n" if any("n" in term.free for term in self.point + self.parameters) else " in N"
        why = f"for s and u{span}, {self._named()} if s < u and not if s > u"
        return self._by("ladder_along_curves", claim, real=False).explained(why)


class RealCurves(Curves):
    """The same for s and u in [0, 1]."""

    def ladder(self, length: int) -> Ladder:
        places = [Fraction(i, 2 * length) for i in range(2 * length)]
        return self._placed(places[1::2], places[::2])

    def _samples(self, length: int) -> list[tuple[Place, Place]]:
        return [(Fraction(s, 2 * length), Fraction(u, 2 * length)) for s, u in super()._samples(length)] + [(0, 1)]

    def proof(self, claim: Term) -> Step:
        why = f"for s and u in [0, 1], {self._named()} if s < u and not if s > u"
        return self._by("ladder_along_curves", claim, real=True).explained(why)


class Crossing(Curves):
    """For s in [0, 1], x(s) enters p(u) at some u in [0, 1] that increases with s."""

    def ladder(self, length: int) -> Ladder:
        places = [Fraction(i + 1, 1 << length.bit_length()) for i in range(length)]
        points = self._placed(places, ())[0]
        values = [point_values(self.family, point) for point in points]
        between = {0: Fraction(0), length: Fraction(1)}
        pending = [(0, length)]
        while pending:
            first, last = pending.pop()
            if last - first > 1:
                j, low, high = (first + last) // 2, between[first], between[last]
                for _ in range(_MOST_HALVINGS):
                    between[j] = middle = (low + high) / 2
                    labels = labeling(self.family, _at(self.parameters, u=middle), values[j - 1 : j + 1])
                    if labels == "10":
                        break
                    low, high = (low, middle) if labels == "11" else (middle, high)
                pending += [(first, j), (j, last)]
        return points, self._placed((), (between[j] for j in range(length)))[1]

    def seems_right(self, length: int) -> bool:
        return True  # it is only made once the checker accepts it

    def proof(self, claim: Term) -> Step:
        why = f"for s in [0, 1], {self._named()} once u passes a value that increases with s"
        return self._by("crossed_boundary", claim).explained(why)


@dataclass(frozen=True)
class Powers(Curves):
    """s and u are powers of `ratio`, and the label says whether s/u, or its inverse, is whole."""

    ratio: int
    inverse: bool

    def predicate(self) -> Term:
        values = dict(zip(self.family.names, self.point + self.parameters, strict=True))
        return predicate_of_ratio(substitute(self.family.body, values), self.inverse)

    def ladder(self, length: int) -> Ladder:
        require(length <= 1 << 11, "the powers would be too large")
        whole_is_inside = holds(self.predicate(), {"t": fmpq(1)})
        powers = [self.ratio**i for i in range(length + 1)]
        powers = powers[::-1] if whole_is_inside != self.inverse else powers
        return self._placed(powers[1:] if whole_is_inside else powers[:-1], powers[:-1])

    def seems_right(self, length: int) -> bool:
        with contextlib.suppress(Rejected):
            points, concepts = self.ladder(4)
            values = [point_values(self.family, point) for point in points]
            return [labeling(self.family, c, values) for c in concepts] == ["0000", "1000", "1100", "1110"]
        return False

    def proof(self, claim: Term) -> Step:
        ratio = "u/s" if self.inverse else "s/u"
        whole = "is" if holds(substitute(self.predicate(), {"t": ONE})) else "is not"
        why = f"for powers s and u of {self.ratio}, {self._named()} exactly when {ratio} {whole} whole"
        return self._by("ladder_of_powers", claim, ratio=term_of(self.ratio), inverse=self.inverse).explained(why)
