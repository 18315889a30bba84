"""Infinite dimension: find a slice of the class that is periodic, or that reads a remainder."""

import contextlib
import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from flint import fmpq

from workbench import clock
from workbench.checker.arithmetic.numbers import floor
from workbench.checker.arithmetic.polynomials import Ring, cancelled, monomial
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import folded_app, holds, literal, members, value
from workbench.checker.steps import Step
from workbench.checker.terms import (
    ONE,
    PI,
    REALS,
    ZERO,
    Declaration,
    Family,
    Num,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.parser import form

from .cegis import patiently
from .flattening import flattened
from .membership import evaluable, inside, is_concept
from .nested_intervals import Motion, Windows, by_binary_expansion, by_chinese_remainders, by_nested_intervals
from .periodicity import period_of
from .slices import U, V, X, predicate_of, remainder_in, sliced
from .subjects import formula_of

_MOST_SLICES = 400
_SAMPLES = 48
_SECONDS = 3.0
_PLACES = ("j", "1/j", "-j", "j^2", "exp(j)", "1/j^2")
_MOST_RANGES = 24
_SLICES_IN_A_TURN = 12
_WAVES = ("sin", "cos", "tan", "floor", "ceil", "%")


def _constants(domain: Term, inner: bool) -> list[Term]:
    if is_op(domain, "set", "range") and not domain.free:
        return list(domain.children) if is_op(domain, "range") else [*map(literal, members(domain))]
    simple = (0, 1, 2, -1) if inner else (1, 0, Fraction(1, 2), 2, -1)
    return [term_of(c) for c in simple if domain == REALS or (c == int(c) and (c >= 0 or is_op(domain, "Z")))]


def _settings(
    variables: Sequence[Declaration], moving: Sequence[Term], inner: frozenset[str]
) -> Iterator[list[Term]]:
    """One variable inside a wave moves, and the others have simple values; the simplest come first."""
    options = [_constants(domain, name in inner) for name, domain in variables]
    for departures in range(3):
        for motion, (index, (name, _)) in itertools.product(moving, enumerate(variables)):
            others = [i for i in range(len(variables)) if i != index]
            for changed in itertools.combinations(others, departures) if name in inner else ():
                yield from map(
                    list,
                    itertools.product(
                        *(
                            [motion] if i == index else choices[1:] if i in changed else choices[:1]
                            for i, choices in enumerate(options)
                        )
                    ),
                )


def _with_waves(family: Family) -> Family:
    """A quantifier over the integers, or `in Z`, hides a floor."""
    return (
        flattened(family) if any(is_op(node, "in") for node in subterms(family.body)) else evaluable(family)
    )


def _slices(family: Family, moving: Sequence[Term]) -> Iterator[tuple[list[Term], list[Term]]]:
    names = set(family.point_names)
    waves = [
        t
        for t in subterms(_with_waves(family).body)
        if is_op(t, *_WAVES) and t.free & names and t.free - names
    ]
    inner = frozenset().union(*(wave.free for wave in waves))
    points = list(itertools.islice(_settings(family.point, [X], inner), 2 * family.dimension))
    pairs = (
        (point, parameters) for parameters in _settings(family.parameters, moving, inner) for point in points
    )
    return itertools.islice(pairs, _MOST_SLICES)


def _frequencies(body: Term) -> Iterator[Term]:
    """What u is multiplied by inside a wave."""
    for wave in (t for t in subterms(body) if is_op(t, *_WAVES) and len(t.free) == 2):
        angle = wave.children[0] / wave.children[1] if is_op(wave, "%") else wave.children[0]
        rate = cancelled(substitute(angle, {"u": ONE}) - substitute(angle, {"u": ONE + 1})) * -1
        ring = Ring(rate)
        top, bottom = ring.fraction(rate)
        if "x" in rate.free and len(top) == len(bottom) == 1:
            parts = [
                monomial(fmpq(1), {a: n for a, n in next(ring.monomials(p))[1].items() if a.free})
                for p in (top, bottom)
            ]
            yield cancelled(parts[0] / parts[1])
        yield from (cancelled(rate), cancelled(-rate))


@functools.lru_cache(maxsize=256)
def _windows(predicate: Term) -> Windows | None:
    """The middles of the longest stretches of samples with each label."""
    length = abs(int(floor(value(period_of(predicate, "v") * 100)))) or 1
    for samples in (_SAMPLES, 20 * _SAMPLES):
        step = Fraction(length, 100 * samples)
        places = [step * (i + Fraction(1, 3)) for i in range(samples)]
        stretches: dict[bool, list[Fraction]] = {}
        for label, stretch in itertools.groupby(
            places, lambda v: succeeds(holds, predicate, {"v": value(term_of(v))})
        ):
            stretches[label] = max(stretches.get(label, []), list(stretch), key=len)
        if len(stretches) == 2 and all(len(stretch) > 2 for stretch in stretches.values()):
            false, true = (_middle(stretches[label]) for label in (False, True))
            return false, true
    return None


def _middle(stretch: list[Fraction]) -> tuple[Term, Term]:
    width = stretch[-1] - stretch[0]
    low, high = (
        (stretch[0] + width * share).limit_denominator(int(8 / width) + 1)
        for share in (Fraction(1, 3), Fraction(2, 3))
    )
    return term_of(low), term_of(high)


def _intervals(family: Family) -> list[tuple[Fraction, Fraction]]:
    """Intervals for u, on either side of each number that the formula names."""
    named = {abs(node.value) for node in subterms(family) if isinstance(node, Num)}
    ends = sorted({Fraction(0), Fraction(1), *named, *(1 / number for number in named if number)})
    gaps = [(ends[-1], ends[-1] + 3), *itertools.pairwise(ends)]
    return [(low + (high - low) / 3, high - (high - low) / 3) for low, high in gaps]


def _ranges(family: Family, point: list[Term], parameters: list[Term], frequency: Term) -> Iterator[Motion]:
    """Ways for x and u to move that pass a test at a few values."""
    of_point, of_parameters = inside(family.point, point), is_concept(family, parameters)
    intervals = _intervals(family)
    start = math.ceil(intervals[0][0])
    for first, place, large in itertools.product((1, start + 10), map(form, _PLACES), (True, False)):
        grows = app("and", of_point, form("h >= j" if large else "0 < h <= 1/j", h=frequency))
        places = [
            {"j": term_of(j), "x": substitute(place, {"j": term_of(j)})}
            for j in (first, first + 2, first + 30)
        ]
        if all(succeeds(holds, substitute(grows, at)) for at in places):
            for low, high in intervals if large else [(Fraction(start), Fraction(start * 10**6 + 1))]:
                if all(succeeds(holds, substitute(of_parameters, {"u": term_of(u)})) for u in (low, high)):
                    yield Motion(place, first, term_of(low), term_of(high) if large else None)


def _described(
    family: Family, point: Sequence[Term], parameters: Sequence[Term]
) -> tuple[str, dict[str, Term]]:
    """The fixed variables in words, and the user's names for x and u."""
    pairs = list(zip(family.names, (*point, *parameters), strict=True))
    fixed = ", ".join(f"{name} = {term}" for name, term in pairs if not term.free)
    names = {
        next(iter(term.free)): substitute(term, dict.fromkeys(term.free, form(name)))
        for name, term in pairs
        if term.free
    }
    return f"with {fixed}, " * bool(fixed), names


def _periodic_words(names: dict[str, Term], frequency: Term, windows: Windows) -> str:
    (a, b), (c, d) = windows
    product, rate = (substitute(term, names) for term in (cancelled(U * frequency), frequency))
    return (
        f"the label is periodic in {product}: 0 on [{a}, {b}] and 1 on [{c}, {d}]. Let {rate} grow "
        "by a large factor from point to point. Whatever labels the first points have, an interval of "
        f"{names['u']} remains that spans a whole period at the next"
    )


def _by_digits(goal: Goal, family: Family, point: list[Term], parameters: list[Term]) -> Step:
    """The textbook's argument, where each label takes half of a period in u*x."""
    predicate = predicate_of(sliced(family, point, parameters), X, form("2^j"), 1, form("1/2"))
    half = cancelled(period_of(predicate, "v") / 2)
    predicate = substitute(predicate, {"v": half * V})
    first, second = (
        {holds(predicate, {"v": digit + fmpq(i, _SAMPLES)}) for i in (1, 7, 19, 29, _SAMPLES - 1)}
        for digit in (0, 1)
    )
    require(first.isdisjoint(second), "the labels do not halve the period")
    place, label = half * form("2^j"), first.pop()
    step = by_binary_expansion(goal.call.args[0], point, parameters, place, predicate, label)
    fixed, names = _described(family, point, parameters)
    return step.explained(
        f"{fixed}at {substitute(X, names)} = {folded_app('*', *place.children)} the label is {int(label)} if "
        f"binary digit j of an irrational {names['u']} is 0, and {int(not label)} if it is 1: "
        "the digits spell any labeling"
    )


def _periodic(goal: Goal, family: Family, point: list[Term], parameters: list[Term]) -> Step | None:
    with contextlib.suppress(Rejected), clock.attempt(_SECONDS):
        return _by_digits(goal, family, point, parameters)
    body = sliced(family, point, parameters)
    for frequency in dict.fromkeys(_frequencies(sliced(_with_waves(family), point, parameters))):
        for motion in itertools.islice(_ranges(family, point, parameters, frequency), _MOST_RANGES):
            with contextlib.suppress(Rejected), clock.attempt(_SECONDS):
                predicate = predicate_of(body, frequency, motion.place, motion.first, motion.low)
                if windows := _windows(predicate):
                    period = period_of(predicate, "v")
                    period = period if holds(app(">", period, 0)) else cancelled(-period)
                    step = by_nested_intervals(
                        goal.call.args[0], point, parameters, motion, frequency, predicate, period, windows
                    )
                    fixed, names = _described(family, point, parameters)
                    return step.explained(fixed + _periodic_words(names, frequency, windows))
    return None


def by_period(goal: Goal) -> Findings:
    family = formula_of(goal)
    for count, (point, parameters) in enumerate(_slices(family, [U, -U, 1 / U]), 1):
        with contextlib.suppress(Rejected):
            if (step := _periodic(goal, family, point, parameters)) or count % _SLICES_IN_A_TURN == 0:
                yield step


def _divisions(body: Term, parameters: list[Term]) -> Iterator[tuple[tuple[Term, ...], Term, str]]:
    """Parameters under which something is divided by x, or by u; what is; and by which."""
    for wave in (t for t in subterms(body) if is_op(t, "%", "floor", "sin", "cos") and t.free == {"x", "u"}):
        period = wave.children[1] if is_op(wave, "%") else ONE if is_op(wave, "floor") else 2 * PI
        turns = wave.children[0] / period
        yield from ((tuple(parameters), cancelled(turns * divisor), divisor.name) for divisor in (U, X))
        with contextlib.suppress(Rejected):
            # A frequency can be chosen to make the period u.
            if not (rate := cancelled((turns - substitute(turns, {"x": ZERO})) / (U * X))).free:
                yield tuple(substitute(p, {"u": cancelled(1 / (rate * U))}) for p in parameters), X, "u"


def _by_division(
    goal: Goal, family: Family, point: list[Term], parameters: list[Term], dividend: Term, divisor: str
) -> Step:
    first = 3 * (math.ceil(_intervals(family)[0][0]) + 1)
    predicate = remainder_in(sliced(family, point, parameters), dividend, divisor, first)
    named = sorted(
        {
            abs(node.value)
            for node in subterms(predicate)
            if isinstance(node, Num) and node.value.denominator == 1
        }
    )
    options = [ZERO, ONE, Var(divisor) - 1, *map(term_of, named)]
    at = {divisor: value(term_of(first))}
    labels = {holds(substitute(predicate, {"v": option}), at): option for option in reversed(options)}
    require(len(labels) == 2, "the label does not depend on the remainder")
    step = by_chinese_remainders(
        goal.call.args[0],
        point,
        parameters,
        first,
        dividend,
        divisor,
        predicate,
        (labels[False], labels[True]),
    )
    fixed, names = _described(family, point, parameters)
    if moved := [
        (name, p) for name, p in zip(family.parameter_names, parameters, strict=True) if p.free and p != U
    ]:
        names["u"] = Var(fresh("m", family.names))
        fixed += f"at {moved[0][0]} = {substitute(moved[0][1], {'u': names['u']})}, "
    owner, other = ("labeling", "point") if divisor == "u" else ("point", "labeling")
    return step.explained(
        f"{fixed}give each {owner} a prime of its own as {names[divisor]}. By the Chinese remainder theorem, "
        f"each {other} has an integer {substitute(dividend, names)} that leaves "
        f"{substitute(labels[True], names)} for the label 1, and {substitute(labels[False], names)} for 0"
    )


def by_remainders(goal: Goal) -> Findings:
    """A proof that runs out of time is tried again with more, once the others have been."""
    family, tries = formula_of(goal), list[Callable[[], Step]]()
    for point, parameters in _slices(family, [U]):
        with contextlib.suppress(Rejected):
            body = sliced(_with_waves(family), point, parameters)
            for chosen, dividend, divisor in dict.fromkeys(_divisions(body, parameters)):
                attempt = functools.partial(_by_division, goal, family, point, [*chosen], dividend, divisor)
                tries.append(attempt)
                step = None
                with clock.attempt(_SECONDS):
                    with contextlib.suppress(Rejected):
                        step = attempt()
                    tries.pop()
                if step:
                    yield step
    for unfinished in tries:
        with contextlib.suppress(Rejected):
            yield (yield from patiently(unfinished, math.inf, lambda: True))
