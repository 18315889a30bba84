"""Points at which a universal statement comes close to failing: near its boundaries, far out, in wells."""

import contextlib
import functools
import itertools
import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import replace

from flint import arb, fmpq

from workbench import clock
from workbench.checker.arithmetic.balls import enclose, ends, precision
from workbench.checker.arithmetic.numbers import Number, compare
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds, literal, members, value
from workbench.checker.operators import COMPARISONS
from workbench.checker.sequents import whole_names
from workbench.checker.statements import negation
from workbench.checker.terms import TRUE, App, Binder, Term, Var, app, is_op, subterms

from .zeros import linear_in, stated_conditions

Point = dict[str, fmpq]
_BITS = 192
_SIZES = tuple(fmpq(*ratio) for ratio in ((1, 1), (1, 2), (2, 1), (1, 10), (3, 1), (10, 1), (1, 3), (5, 1)))
_LONGEST_LOOP = 200
_LONGEST_SUM = 2000
_MOST_LANDMARKS = 12
_POOL = 14


@functools.lru_cache(maxsize=1 << 8)
def _lengths(statement: Binder) -> list[Term]:
    """The terms with which the time of an exact evaluation grows."""
    found: list[Term] = []
    for node in subterms(statement):
        if isinstance(node, Binder) and node is not statement:
            found += (
                over.children[1] - over.children[0] for _, over in node.variables if is_op(over, "range")
            )
        elif is_op(node, "sauer", "binomial", "factorial"):
            found.append(app("min", *node.children))
    return [length for length in found if length.free and length.free <= set(statement.names)]


def is_affordable(statement: Binder, point: Mapping[str, Number], most: int) -> bool:
    return all(compare(value(length, point), fmpq(most)) <= 0 for length in _lengths(statement))


def _ball(term: Term, point: Mapping[str, fmpq], balls: Mapping[str, arb]) -> arb:
    with contextlib.suppress(Undecided):
        return enclose(term, balls)
    with contextlib.suppress(Undecided):
        match term:
            case Binder("sum" | "prod", ((name, App("range") as over),), (), body):
                is_short = compare(value(over.args[1] - over.args[0], point), fmpq(_LONGEST_SUM)) <= 0
                require(is_short or not over.free, "the range is too long to sample")
                clock.check()
                parts = (
                    _ball(body, {**point, name: k}, {**balls, name: arb(k)}) for k in members(over, point)
                )
                return sum(parts, arb(0)) if term.kind == "sum" else math.prod(parts, start=arb(1))
            case App("+" | "*" | "/" | "neg" | "sqrt" | "log" | "exp", args):
                named = {f"#{k}": _ball(part, point, balls) for k, part in enumerate(args)}
                return enclose(term.rebuilt(map(Var, named)), named)
    return enclose(literal(value(term, point)))


def slack(formula: Term, point: Point, balls: Mapping[str, arb]) -> float:
    """How well a formula holds, from -1 to 1. It is 0 if balls cannot tell, and raises if undefined."""
    match formula:
        case App("not", (inner,)):
            return -slack(inner, point, balls)
        case App("and" | "or" as op, args):
            side, best = 1 if op == "or" else -1, -1.0
            for arg in args:
                if (best := max(best, side * slack(arg, point, balls))) > 0:
                    break
            return side * best
        case App("implies", (condition, conclusion)):
            return slack(App("or", (negation(condition), conclusion)), point, balls)
        case App(op, (left, right)) if op in COMPARISONS:
            with contextlib.suppress(Undecided):
                first, second = _ball(left, point, balls), _ball(right, point, balls)
                if not (difference := first - second).is_finite():
                    raise Rejected("the comparison may be undefined")
                if not difference.contains(0):
                    size = max(abs(float(difference / (abs(first) + abs(second) + 1))), 1e-300)
                    return size if op == "!=" or (op[0] == (">" if difference > 0 else "<")) else -size
                if not difference.is_zero():
                    return 0.0
                return 1e-300 if op in ("<=", "==", ">=") else -1e-300
    return 1.0 if holds(formula, point) else -1.0


class Sampler:
    """Seeded, so that the same statement always gets the same points."""

    def __init__(self, statement: Binder) -> None:
        self.statement, self.names = statement, statement.names
        self.integers = whole_names(statement.variables)
        self._conditions = stated_conditions(statement)
        self._conditions += [
            App("in", (Var(n), over)) for n, over in statement.variables if is_op(over, "set")
        ]
        self._due: dict[str, list[Term]] = {name: [] for name in self.names}
        for condition in self._conditions:
            self._due[max(condition.free, key=self.names.index, default=self.names[0])].append(condition)

    @functools.cached_property
    def _random(self) -> random.Random:
        return random.Random(0)

    @functools.cached_property
    def _landmarks(self) -> dict[str, tuple[list[Term], list[Term]]]:
        """For each variable, in terms of earlier ones: where its conditions end, and where sums vanish."""
        inner = [
            node for node in dict.fromkeys(subterms(self.statement.body)) if is_op(node, "+", *COMPARISONS)
        ]
        found = {}
        for position, name in enumerate(self.names):
            earlier = set(self.names[: position + 1])

            def roots(terms: list[Term], name: str = name, earlier: set[str] = earlier) -> list[Term]:
                usable = (term for term in terms if name in term.free and term.free <= earlier)
                sums = (t.children[0] - t.children[1] if is_op(t, *COMPARISONS) else t for t in usable)
                lines = (linear_in(term, name) for term in itertools.islice(sums, _MOST_LANDMARKS))
                return list(dict.fromkeys(line[1] for line in lines if line))

            limits = roots([condition for condition in self._due[name] if is_op(condition, *COMPARISONS)])
            domain = self.statement.variables[position][1]
            found[name] = [*limits, *(domain.children if is_op(domain, "set") else ())], roots(inner)
        return found

    def _values(self, terms: list[Term], point: Point) -> list[fmpq]:
        found = []
        for term in terms:
            with contextlib.suppress(Rejected):
                number = value(term, point)
                found.append(number if type(number) is fmpq else ends(enclose(number))[1])
        return found

    def _candidate(self, limits: list[fmpq], others: list[fmpq], reach: int) -> fmpq:
        draw, pick = self._random.random(), self._random.choice
        centre = pick(limits if limits and self._random.random() < 0.6 else [fmpq(0), *others])
        if draw < 0.15:
            return centre
        if draw < 0.45 and len(limits) > 1:
            low, high = self._random.sample(limits, 2)
            return low + (high - low) * fmpq(self._random.randint(1, 15), 16)
        size = pick(_SIZES) * pick((1, -1))
        if draw > 0.7:
            size *= fmpq(10) ** self._random.randint(-reach, reach)
        return centre + size * (centre if centre and self._random.random() < 0.25 else 1)

    def _extended(self, point: Point, name: str, reach: int) -> Point | None:
        limits, others = (self._values(terms, point) for terms in self._landmarks[name])
        for _ in range(8):
            number = self._candidate(limits, [*others, *point.values()], reach)
            if name in self.integers:
                number = fmpq(number.ceil() if number > 0 else number.floor())
            if self._meets(self._due[name], longer := point | {name: number}):
                return longer
        return None

    def _meets(self, conditions: list[Term], point: Point) -> bool:
        balls = {name: arb(point[name]) for condition in conditions for name in condition.free}
        try:
            return all(slack(condition, point, balls) >= 0 for condition in conditions)
        except Rejected:
            return False

    def margin(self, point: Point) -> float:
        """The slack of the body: -inf where it has no value, and inf where nothing is known."""
        try:
            if not is_affordable(self.statement, point, _LONGEST_LOOP):
                return math.inf
            with precision(_BITS):
                return slack(
                    self.statement.body, point, {name: arb(number) for name, number in point.items()}
                )
        except Undecided:
            return math.inf
        except Rejected:
            return -math.inf

    def point(self, reach: int) -> Point | None:
        """One that meets the conditions, if it comes soon. Sizes run from 10^-reach to 10^reach."""
        clock.check()
        point: Point | None = {}
        with precision(_BITS):
            for name in self.names:
                point = None if point is None else self._extended(point, name, reach)
        return point

    def draw(self, reach: int) -> tuple[float, Point] | None:
        return (self.margin(point), point) if (point := self.point(reach)) else None

    def descent(self, margin: float, point: Point, moves: int) -> Iterator[tuple[float, Point]]:
        """Points of ever less margin, by steps along random directions that adapt their length."""
        lengths = {name: abs(point[name]) / 4 or fmpq(1, 4) for name in self.names}
        for move in range(moves):
            clock.check()
            moved = [self.names[move % len(self.names)], *self._random.sample(self.names, move % 3 // 2)]
            for side in (1, -1):
                trial = point | {name: self._moved(point, name, side * lengths[name]) for name in moved}
                with precision(_BITS):
                    found = self.margin(trial) if self._meets(self._conditions, trial) else math.inf
                if -math.inf < found < margin and found:
                    margin, point = found, trial
                    lengths[moved[0]] *= 4
                    yield margin, point
                    break
            lengths[moved[0]] /= 2

    def _moved(self, point: Point, name: str, step: fmpq) -> fmpq:
        return point[name] + (
            step if name not in self.integers else step.ceil() if step > 0 else step.floor()
        )


@functools.lru_cache(maxsize=1 << 8)
def _pool(domain: Binder) -> list[Point]:
    sampler = Sampler(domain)
    draws = (sampler.point(2) for _ in range(_POOL * min(len(domain.names), 2)))
    return list({tuple(point.values()): point for point in draws if point}.values())


def glance(statement: Binder) -> Iterator[tuple[float, Point]]:
    """The margins at a few points, which all statements with these conditions share."""
    sampler = Sampler(statement)
    return ((sampler.margin(point), point) for point in _pool(replace(statement, body=TRUE)))
