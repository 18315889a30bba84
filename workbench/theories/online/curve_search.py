"""Guess curves for a ladder: move one variable from a base, and let one of the other side follow it."""

import contextlib
import functools
import itertools
import math
import random
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Literal

from flint import fmpq

from workbench import clock
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import Values, holds, literal, value
from workbench.checker.sorts import has_quantifier
from workbench.checker.statements import negation
from workbench.checker.terms import (
    PI,
    REALS,
    App,
    Family,
    Num,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.checker.unknowns import is_opaque
from workbench.prover.reals.witnesses import succeeds

from ..classes.fields import is_over_c, never
from ..classes.membership import admissible, member, unknowns
from .concepts import in_domain
from .crossings import ball_on_square, inward_gap
from .curves import Crossing, Curves, Powers, RealCurves
from .equations import gaps, sections, size, solutions, tied
from .ratios import predicate_of_ratio, repeats
from .solving import attempt

Base = dict[str, Term]
Stage = Literal["plain", "searched"]
STAGES: tuple[Stage, ...] = ("plain", "searched")
Move = tuple[str, Term]
Screen = Callable[[type[Curves], Callable[[fmpq, fmpq, fmpq], bool | None]], bool]
_W = Var("#w")  # the place along both curves
_SMALL = (0, 1, -1, 2, Fraction(1, 2), -2, 3, Fraction(-1, 2), Fraction(1, 4), 5)
_SCAN = sorted(
    {fmpq(sign * n, 7) for sign in (1, -1) for n in (0, 1, 2, 4, 6, 9, 13, 19, 30, 50, 120, 900, 9000)}
)
_RANDOM_BASES = 6
_MOST_MOVERS = 4
_MOST_SECTIONS = 4
_MOST_FOLLOWERS = 8


def _ends(names: list[str], most: int) -> list[str]:
    """In a long list, the variables in the middle are much like those at its ends."""
    return names if len(names) <= most else [*names[: most // 2], *names[-most // 2 :]]


class CurveSearch:
    def __init__(self, family: Family, section: tuple[Term, ...] = ()) -> None:
        self.family, self.ties, self.domains = family, tied(family, section), dict(family.variables)
        self.gaps = [substitute(gap, self.ties) for gap in gaps(family.body)]
        moving = substitute(family.body, self.ties).free
        self.coordinates = [name for name in family.point_names if name in moving]
        self.parameters = [name for name in family.parameter_names if name in moving]
        constants = [node.value for node in subterms(family.body) if isinstance(node, Num) and node.value]
        self.stride = math.lcm(*(abs(c.numerator) * c.denominator for c in constants))

    def _placed(self, number: int | Fraction, name: str) -> Term:
        return in_domain(number, self.domains[name])

    def plain_bases(self) -> Iterator[Base]:
        point = self.family.point_names
        for x, p in ((0, 0), (0, 1), (1, 1), (1, 0)):
            yield {name: self._placed(x if name in point else p, name) for name in self.domains}

    def random_bases(self) -> Iterator[Base]:
        draw = random.Random(0)
        for _ in range(_RANDOM_BASES):
            yield {name: self._placed(draw.choice(_SMALL), name) for name in self.domains}

    def pivotal_bases(self) -> Iterator[Base | None]:
        """By a solver: a point whose label a change of one parameter alone can change."""
        family = self.family
        (declared, point), (first, concept) = unknowns(family.point, "x"), unknowns(family.parameters, "p")
        second, other = unknowns(family.parameters, "q")
        for name in _ends(self.parameters, _MOST_FOLLOWERS):
            kept = [n != name and n not in self.ties for n in family.parameter_names]
            formulas = [app("==", p, q) for p, q, same in zip(concept, other, kept, strict=True) if same]
            formulas += [admissible(family, concept), member(family, point, concept)]
            formulas += [admissible(family, other), negation(member(family, point, other))]
            found = None
            with contextlib.suppress(Rejected), clock.attempt(1):
                found = attempt(never([*declared, *first, *second], formulas))
            yield {n: found[f"v{i}"] for i, n in enumerate(family.names)} if isinstance(found, dict) else None

    def _terms(self, values: Base) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
        """The point in terms of s, and the parameters in terms of u."""
        values = values | {name: substitute(term, values) for name, term in self.ties.items()}
        point = tuple(substitute(values[name], {"#w": Var("s")}) for name in self.family.point_names)
        return point, tuple(
            substitute(values[name], {"#w": Var("u")}) for name in self.family.parameter_names
        )

    def _moves(self, name: str) -> Iterator[tuple[type[Curves], Term]]:
        for stride in dict.fromkeys((1, self.stride)):
            yield from ((Curves, stride * way) for way in (_W, Var("n") - _W, -_W))
        for step in (1, Fraction(1, 8 * self.stride)) if self.domains[name] == REALS else ():
            yield from ((RealCurves, step * way) for way in (_W, -_W, 1 - _W, _W - 1))

    def followers(self, base: Base, mover: str, others: list[str]) -> list[tuple[str, Term]]:
        """Values of one variable that keep up with the mover, the simplest first."""
        found = []
        for name in _ends(others, _MOST_FOLLOWERS):
            fixed = {other: term for other, term in base.items() if other not in (name, mover)}
            for gap in (substitute(gap, fixed) for gap in self.gaps if {name, mover} <= gap.free):
                found += [(name, term) for term in solutions(gap, name) if mover in term.free]
            found += [(name, base[name] + sign * (Var(mover) - base[mover])) for sign in (1, -1)]
        return sorted(dict.fromkeys(found), key=lambda option: size(option[1]))

    def guesses(self, base: Base, is_promising: Screen | None = None) -> Iterator[Curves]:
        """`is_promising` is given the labels at some places, before any term is built."""
        sides = [(self.coordinates, self.parameters)]
        if any(self.domains[name] != REALS for name in self.parameters):
            sides.append((self.parameters, self.coordinates))
        numbers = {name: value(term) for name, term in base.items()}
        for mover, others in ((m, others) for movers, others in sides for m in _ends(movers, _MOST_MOVERS)):
            moves = [(kind, base[mover] + move) for kind, move in self._moves(mover)]
            for (name, term), (kind, path) in itertools.product(self.followers(base, mover, others), moves):
                clock.check()
                label = functools.partial(self._label, numbers, (mover, path), (name, term))
                if is_promising is None or succeeds(is_promising, kind, label):
                    values = base | {mover: path, name: substitute(term, {mover: path})}
                    yield kind(self.family, *self._terms(values))

    def _label(self, base: Values, mover: Move, follower: Move, s: fmpq, u: fmpq, n: fmpq) -> bool | None:
        own, other = (s, u) if mover[0] in self.coordinates else (u, s)
        here, there = (value(mover[1], {"#w": place, "n": n}) for place in (own, other))
        return self._holds({**base, mover[0]: here, follower[0]: value(follower[1], {mover[0]: there})})

    def _holds(self, numbers: Values) -> bool | None:
        """The label, or None if the parameters are not allowed or the checker cannot tell."""
        with contextlib.suppress(Rejected):
            numbers = {**numbers, **{name: value(term, numbers) for name, term in self.ties.items()}}
            if all(holds(condition, numbers) for condition in self.family.conditions):
                return holds(self.family.body, numbers)
        return None

    def _edges(self, base: Base, name: str) -> Iterator[Base]:
        """The base, moved in one variable to near where its label changes."""
        numbers = {other: value(term) for other, term in base.items()}
        places = [numbers[name] + offset for offset in _SCAN]
        labels = [self._holds(numbers | {name: place}) for place in places]
        pairs = list(enumerate(itertools.pairwise(zip(places, labels, strict=True))))
        for _, ((low, before), (high, after)) in sorted(
            pairs, key=lambda pair: abs(pair[0] - len(pairs) // 2)
        ):
            if None not in (before, after) and before != after:
                for _ in range(30):
                    is_before = self._holds(numbers | {name: (middle := (low + high) / 2)}) == before
                    low, high = (middle, high) if is_before else (low, middle)
                yield base | {name: literal(low)}

    def crossings(self, base: Base) -> Iterator[Curves]:
        """Short segments across the boundary, along one real coordinate and one real parameter."""
        coordinates, parameters = (
            _ends([name for name in names if self.domains[name] == REALS], most)
            for names, most in ((self.coordinates, _MOST_MOVERS), (self.parameters, _MOST_FOLLOWERS))
        )
        if not (coordinates and parameters and all(isinstance(term, Num) for term in base.values())):
            return
        for edge in (
            e for name in (*coordinates, *parameters) for e in itertools.islice(self._edges(base, name), 2)
        ):
            for x, p in itertools.product(coordinates, parameters):
                clock.check()
                found = None
                with contextlib.suppress(Rejected):
                    found = self._crossing(edge, x, p)
                yield from [found] if found else []

    def _segments(self, edge: Base, steps: dict[str, Fraction]) -> Crossing:
        moved = {name: _segment(edge[name], step) for name, step in steps.items()}
        return Crossing(self.family, *self._terms(edge | moved))

    def _crossing(self, edge: Base, x: str, p: str) -> Curves | None:
        probe = self._segments(edge, dict.fromkeys((x, p), Fraction(1, 1 << 14)))
        gap = inward_gap(probe.along(self.family.body))[0]
        by_point, by_parameter = (ball_on_square(derivative(gap, name)) for name in "su")
        if (ratio := by_point / by_parameter).contains(0) or not ratio.is_finite():
            return None
        reach = Fraction(2) ** math.ceil(math.log2(2 * abs(float(ratio))))
        # The parameter moves so as to take the point in, and the point so as to get out.
        inward, outward = (1 if slope > 0 else -1 for slope in (by_parameter, -by_point))
        for halvings in (0, 2, 4, 7, 10, 14):
            step = Fraction(1, 1 << halvings) / max(reach, Fraction(1))
            found = self._segments(edge, {x: outward * step, p: inward * step * reach})
            if found.seems_right(2):
                return found
        return None

    def powers(self) -> Iterator[Curves]:
        """For divisibility and zeros of waves, where the label depends on a ratio."""
        if not any(is_op(node, "%", "sin", "cos", "tan", "Z") for node in subterms(self.family.body)):
            return
        waves = any(is_op(node, "sin", "cos", "tan") for node in subterms(self.family.body))
        units = (
            [Fraction(n, d) * PI for n, d in ((1, 1), (2, 1), (1, 2), (1, 6), (1, 3), (1, 4))]
            if waves
            else []
        )
        units += [term_of(1), term_of(Fraction(1, 2)), term_of(2)]
        pairs = itertools.product(_ends(self.coordinates, 2), _ends(self.parameters, _MOST_MOVERS))
        strides = dict.fromkeys((1, self.stride))
        for (x, p), rest, stride, unit, power in itertools.product(pairs, (0, 1), strides, units, (-1, 1)):
            base = {name: self._placed(rest, name) for name in self.domains}
            counted, scaled = (x, p) if self.domains[p] == REALS or self.domains[x] != REALS else (p, x)
            terms = self._terms(base | {counted: stride * _W, scaled: cancelled((_W / unit) ** power)})
            for inverse in (False, True):
                clock.check()
                with contextlib.suppress(Rejected):
                    values = dict(zip(self.family.names, itertools.chain(*terms), strict=True))
                    predicate = predicate_of_ratio(substitute(self.family.body, values), inverse)
                    ratio = next((ratio for ratio in range(2, 26) if repeats(predicate, ratio - 1)), 0)
                    yield from [Powers(self.family, *terms, ratio, inverse)] if ratio else []


def _segment(middle: Term, step: Fraction) -> Term:
    """A path of this length with short numbers, centred near the middle."""
    grid = abs(step) / 16
    start = round((Fraction(str(value(middle))) - step / 2) / grid) * grid
    return cancelled(start + step * _W)


def tidy(curves: Curves) -> Curves:
    point, parameters = (tuple(map(_tidy_term, terms)) for terms in (curves.point, curves.parameters))
    return replace(curves, point=point, parameters=parameters)


def _tidy_term(term: Term) -> Term:
    term = term.map(_tidy_term) if isinstance(term, App) else term
    return cancelled(term) if is_op(term, "+", "*", "/", "neg") else term


def likely_curves(family: Family, length: int, stages: Collection[Stage] = STAGES) -> Iterator[Curves | None]:
    """Curves that pass a quick test at this length. None ends a turn."""
    if is_over_c(family):
        return
    search, seen = CurveSearch(family), set[Curves]()

    def is_promising(kind: type[Curves], label: Callable[[fmpq, fmpq, fmpq], bool | None]) -> bool:
        n = fmpq(2 * max(length, 2))
        unit = 1 / n if kind.is_dense else fmpq(1)
        return label(unit, 2 * unit, n) is True and label(3 * unit, 2 * unit, n) is False

    def passing(guesses: Iterator[Curves]) -> Iterator[Curves | None]:
        for curves in guesses:
            if curves.seems_right(length) and (curves := tidy(curves)) not in seen:
                seen.add(curves)
                yield curves
        yield None

    def from_bases(search: CurveSearch, bases: Iterator[Base | None]) -> Iterator[Curves | None]:
        screen = None if has_quantifier(family) else is_promising
        for base in filter(None, bases):
            kinds = [search.guesses(base, screen), search.crossings(base)]
            # Closed forms read better, but with a transcendental function they are far harder to prove.
            for guesses in reversed(kinds) if any(map(is_opaque, subterms(family.body))) else kinds:
                yield from passing(guesses)

    if "plain" in stages:
        yield from from_bases(search, search.plain_bases())
        yield from passing(search.powers())
    if "searched" in stages:
        yield from from_bases(search, itertools.chain(search.pivotal_bases(), search.random_bases()))
        for section in itertools.islice(sections(family), _MOST_SECTIONS):
            yield from from_bases(within := CurveSearch(family, section), within.plain_bases())
