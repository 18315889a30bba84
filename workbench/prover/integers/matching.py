"""The cases of a fact that bear on given sums, powers and binomials."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from flint import fmpz

from workbench.checker.arithmetic.polynomials import Ring, cancelled, monomial, whole
from workbench.checker.errors import Rejected
from workbench.checker.operators import HOLDS_AT
from workbench.checker.sequents import Sequent, sequent_of
from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, ZERO, App, Num, Term, Var, app, is_op, substitute, term_of
from workbench.checker.unknowns import canonical, summation, summed

from .counts import unknowns_in

_LONGEST_SHIFT = 4
_MOST_MULTIPLES = 12
_MOST_TAKEN_APART = 30
_SHIFTING = ("^", "binomial", "sauer", "factorial")


@dataclass(frozen=True, eq=False)
class Fact:
    """A universal statement. It is proved only once a proof turns out to need it."""

    name: str
    statement: Term
    step: Callable[[], Step]

    @classmethod
    def proved(cls, step: Step, name: str = "") -> "Fact":
        return cls(name, step.claim, lambda: step)

    @property
    def sequent(self) -> Sequent:
        return sequent_of(self.statement)


@dataclass(frozen=True)
class Case:
    """A fact at values of its variables."""

    fact: Fact
    values: tuple[Term, ...]

    @classmethod
    def itself(cls, step: Step, name: str = "") -> "Case":
        """A step that is stated in the goal's own variables."""
        fact = Fact.proved(step, name)
        return cls(fact, tuple(map(Var, fact.sequent.names)))

    @property
    def assignment(self) -> dict[str, Term]:
        return dict(zip(self.fact.sequent.names, self.values, strict=True))

    @property
    def allowed(self) -> Term:
        return self.fact.sequent.at(self.assignment)[0]

    @property
    def conclusion(self) -> Term:
        return _conclusion(self)


@functools.lru_cache(maxsize=1 << 12)
def _conclusion(case: Case) -> Term:
    return substitute(case.fact.sequent.body, case.assignment)


@functools.lru_cache(maxsize=1 << 14)
def simple(term: Term) -> Term:
    return term if isinstance(term, Var | Num) else cancelled(canonical(term))


def unknowns(*terms: Term) -> list[Term]:
    return list(dict.fromkeys(unknown for term in terms for unknown in unknowns_in(canonical(term))))


def _unifier(patterns: Sequence[Term], targets: Sequence[Term], known: Mapping[str, Term]) -> dict[str, Term]:
    """Values under which the patterns are the targets. Each must be linear in the variable that it adds."""
    values = dict(known)
    for pattern, target in zip(patterns, targets, strict=True):
        if not (new := sorted(pattern.free - values.keys())):
            if simple(substitute(pattern, values)) != target:
                return {}
        elif isinstance(pattern, Var):
            values[pattern.name] = target
        elif len(new) > 1:
            return {}
        else:
            start, end = (substitute(pattern, {**values, new[0]: at}) for at in (ZERO, ONE))
            values[new[0]] = simple((target - start) / (end - start))
    return values


@functools.lru_cache(maxsize=1 << 8)
def _triggers(sequent: Sequent) -> list[App]:
    """The leading terms of a conclusion, as many as it takes to give every variable a value."""
    chosen: list[App] = []
    covered: set[str] = set()
    for pattern in unknowns(sequent.body):
        fresh = [argument.free - covered for argument in pattern.children]
        solvable = all(len(new - set().union(*fresh[:i])) <= 1 for i, new in enumerate(fresh))
        solvable &= all(inner.free <= covered for inner in unknowns(*pattern.children))
        if isinstance(pattern, App) and solvable and not pattern.free <= covered:
            chosen.append(pattern)
            covered |= pattern.free
    return chosen if covered == set(sequent.names) else []


def _matches(
    patterns: Sequence[App], known: Sequence[Term], values: dict[str, Term]
) -> Iterator[dict[str, Term]]:
    if not patterns:
        yield values
        return
    for target in known:
        with contextlib.suppress(Rejected):
            if is_op(target, patterns[0].op) and (
                more := _unifier(patterns[0].args, target.children, values)
            ):
                yield from _matches(patterns[1:], known, more)


def _is_void(condition: Term) -> bool:
    """Whether a condition fails for all values, as n == n + 1 does."""
    if is_op(condition, "and", "or"):
        return (any if is_op(condition, "and") else all)(map(_is_void, condition.children))
    if isinstance(condition, App) and condition.op in HOLDS_AT:
        gap = simple(condition.args[0] - condition.args[1])
        return isinstance(gap, Num) and (gap.value > 0) - (gap.value < 0) not in HOLDS_AT[condition.op]
    return False


def cases_about(fact: Fact, known: Sequence[Term]) -> Iterator[Case]:
    """The cases whose leading terms are among the known ones."""
    if triggers := _triggers(fact.sequent):
        for values in _matches(triggers, known, {}):
            with contextlib.suppress(Rejected):
                case = Case(fact, tuple(values[name] for name in fact.sequent.names))
                trivial = len(triggers) > 1 and len(unknowns(case.conclusion)) < 2
                if not (trivial or _is_void(substitute(all_of(fact.sequent.conditions), values))):
                    yield case


def _between(one: Term, other: Term) -> Iterator[Term]:
    """If two terms differ only by small whole shifts of their arguments, all the terms between them."""
    ours, theirs = summation(one), summation(other)
    if ours and theirs and ours[:2] == theirs[:2] and ours[3] == theirs[3]:
        index, first, last, summand = ours
        yield from (summed(index, first, end, summand) for end in _steps(last, theirs[2]))
    elif isinstance(one, App) and is_op(other, one.op) and one.op in _SHIFTING:
        numbers_apart = one.op == "^" and not one.args[0].free and one.args[0] != other.children[0]
        if not numbers_apart:
            yield from map(one.rebuilt, itertools.product(*map(_steps, one.args, other.children)))


def _steps(start: Term, end: Term) -> list[Term]:
    shift = whole(simple(end - start))
    if shift is None or abs(shift) > _LONGEST_SHIFT:
        return []
    return [simple(start + i) for i in range(min(shift, 0), max(shift, 0) + 1)]


def offset(term: Term) -> int:
    """The constant of a polynomial, if it is whole."""
    with contextlib.suppress(Rejected):
        return whole(simple(substitute(term, dict.fromkeys(term.free, ZERO)))) or 0
    return 0


def bridged(known: Sequence[Term]) -> list[Term]:
    """The terms, and those that lie between them or below them by a few steps."""
    powers = (term.children for term in known if is_op(term, "^") and term.children[1].free)
    known = unknowns(*known, *(base ** (above - offset(above)) for base, above in powers))
    return unknowns(*known, *(term for pair in itertools.combinations(known, 2) for term in _between(*pair)))


def _factors(term: Term, primes: bool = True) -> list[Term]:
    """A factor of a product or a quotient, and the rest."""
    ring = Ring(term)
    for side, polynomial in zip((1, -1), ring.fraction(term), strict=True):
        content, factors = polynomial.factor()
        numbers = ((side, abs(content.p)), (-side, content.q)) if primes else ()
        found = [(sign, term_of(int(p))) for sign, n in numbers for p, _ in fmpz(n).factor_smooth(8)]
        for sign, factor in (*found, *((side, ring.term(factor)) for factor, _ in factors)):
            return [] if factor == term else [factor, simple(term / factor if sign > 0 else term * factor)]
    return []


def _addends(term: Term) -> list[Term]:
    """A monomial of a sum and the rest; or a monomial without its coefficient."""
    ring = Ring(term)
    top, bottom = ring.fraction(term)
    coefficient, powers = next(ring.monomials(top))
    if len(top) > 1 and bottom.is_one():
        return [lead := monomial(coefficient, powers), simple(term - lead)]
    small = max(abs(coefficient.p), coefficient.q) <= _MOST_MULTIPLES
    return [simple(term * int(coefficient.q) / int(coefficient.p))] if small and coefficient != 1 else []


def _simpler(term: Term) -> Iterator[Term]:
    match term:
        case App("^", (App("^", (base, inner)), outer)):
            yield base ** (inner * outer)
        case App("^", (base, exponent)):
            if len(parts := [part for part in _factors(exponent, primes=False) if part.free]) == 2:
                yield from ((base**one) ** other for one, other in (parts, parts[::-1]))
            if addends := _addends(exponent):
                yield from (base**part for part in addends)
            else:
                yield from (factor**exponent for factor in _factors(base))
        case App("log", (App("^", (base, _)),)):
            yield app("log", base)
        case App("log", (argument,)):
            yield from (app("log", factor) for factor in _factors(argument))


def taken_apart(known: Iterable[Term]) -> list[Term]:
    """The terms, and the powers and logarithms of their factors."""
    found = list(known)
    for term in itertools.islice(found, _MOST_TAKEN_APART):
        with contextlib.suppress(Rejected):
            found += [part for part in unknowns(*_simpler(term)) if part not in found]
    return found


def crossed(known: Sequence[Term]) -> list[Term]:
    """The terms, with those through which they can be compared: x^b for x^a and y^b, and logarithms."""
    powers = [term for term in known if is_op(term, "^")]
    logs = any(is_op(term, "log") for term in known)
    mixed = (one.children[0] ** other.children[1] for one, other in itertools.combinations(powers, 2))
    return unknowns(*known, *((app("log", power) for power in powers) if logs else mixed))
