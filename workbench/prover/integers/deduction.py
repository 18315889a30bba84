"""Prove a statement from cases of facts, without induction. Z3 picks the cases that matter."""

import contextlib
import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench import clock
from workbench.backends import smt
from workbench.backends.cores import unsatisfiable_core
from workbench.checker.arithmetic.balls import enclose, ends, precision
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import to_term
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.rules.induction import Instance, failure_despite, system_despite
from workbench.checker.sequents import Sequent, sequent_of
from workbench.checker.steps import Step, checked, derive
from workbench.checker.terms import PI, Num, Term, Var, app, is_op
from workbench.checker.theory import library
from workbench.reading.parser import form

from ..citing import cite
from ..proving import prove
from ..reals.linear import linear_attempt, refutation_of
from .matching import Case, Fact, bridged, cases_about, crossed, taken_apart, unknowns

_EFFORT = 600_000
_MOST_UNKNOWNS = 24
_CASES_WITHOUT_SOLVER = 200
_SECONDS_TO_SEARCH = 2.0
_SECONDS_TO_CONFIRM = 5.0
_DIGITS = 12
# These bring in terms that the goal need not hold, so they wait until the others have failed.
_DEFINITIONS = ("sauer_sum", "factorial_step")


@functools.cache
def stated() -> tuple[Fact, ...]:
    theorems = map(library().theorem, library().theorems_of("elementary"))
    return tuple(
        Fact(t.name, t.statement, functools.cache(functools.partial(cite, t.name))) for t in theorems
    )


@dataclass(frozen=True)
class Resources:
    """What a proof may use beside the stated facts.

    `given` cases are always assumed. `laws` relate the terms at hand, and `bounds` bring in new ones.
    """

    given: tuple[Case, ...] = ()
    laws: tuple[Fact, ...] = ()
    bounds: tuple[Fact, ...] = ()
    breadth: int = 24  # how many sets of terms to try

    def also(self, *cases: Case) -> "Resources":
        return replace(self, given=(*self.given, *cases))


@functools.lru_cache(maxsize=1 << 8)
def _enclosure(constant: Term) -> Case:
    if isinstance(exact := normal(constant), Num):
        return Case.itself(derive("evaluation", app("==", constant, exact)))
    with precision(128):
        low, high = (to_term(end).value * 10**_DIGITS for end in ends(enclose(constant)))
    low, high = Fraction(low // 1 - 1, 10**_DIGITS), Fraction(high // 1 + 1, 10**_DIGITS)
    return Case.itself(derive("evaluation", form("low < c < high", low=low, c=constant, high=high)))


def _cases_among(known: Sequence[Term], facts: Sequence[Fact]) -> Iterator[Case]:
    """The cases that mention no term but the known ones."""
    among = set(known)
    for fact in facts:
        yield from (case for case in cases_about(fact, known) if among.issuperset(unknowns(case.conclusion)))
    for constant in (term for term in known if not term.free):
        with contextlib.suppress(Rejected):
            yield _enclosure(constant)


def _new_terms(known: Sequence[Term], facts: Sequence[Fact]) -> list[list[Term]]:
    """For each case of a fact whose very first term is known, the terms that it mentions."""
    found = (unknowns(case.conclusion) for fact in facts for case in cases_about(fact, known))
    return [terms for terms in found if terms and terms[0] in known]


def _widened(known: Sequence[Term], facts: Sequence[Fact]) -> list[Term]:
    return unknowns(*known, *itertools.chain(*_new_terms(known, facts)))


def _named(*names: str) -> list[Fact]:
    return [fact for fact in stated() if fact.name in names]


def _term_sets(own: list[Term], bounds: Sequence[Fact]) -> Iterator[list[Term]]:
    yield own
    yield (apart := taken_apart(own))
    if any(is_op(term, "log") for term in own):
        yield crossed(own)
    if PI in own:
        yield _widened(own, _named("stirling"))
    yield _widened(own, bounds)
    yield _widened(own, _named(*_DEFINITIONS))
    yield _widened(own, _named("binomial_factorials"))
    for widen in (taken_apart, crossed):
        yield from (widen(unknowns(*apart, *terms)) for terms in _new_terms(apart, bounds))
    yield taken_apart(crossed(own))


def _pools(sequent: Sequent, resources: Resources) -> Iterator[list[Case]]:
    """Sets of cases, the likeliest first."""
    own = unknowns(sequent.body, *sequent.conditions, *(case.conclusion for case in resources.given))
    yield [*resources.given, *_cases_among(bridged(own), stated())]
    everything, seen = (*stated(), *resources.laws, *resources.bounds), []
    for terms in itertools.islice(_term_sets(own, resources.bounds), resources.breadth):
        if len(terms) <= _MOST_UNKNOWNS and (known := bridged(terms)) not in seen:
            seen.append(known)
            yield [*resources.given, *_cases_among(known, everything)]


def instances_of(cases: Sequence[Case]) -> list[Instance]:
    return [(case.fact.statement, list(case.values)) for case in cases]


def _needed(sequent: Sequent, cases: Sequence[Case]) -> list[Case] | None:
    _, variables, (fails, *assumed) = failure_despite(sequent, instances_of(cases))
    with contextlib.suppress(Undecided), clock.attempt(_SECONDS_TO_SEARCH):
        if (core := unsatisfiable_core(variables, [fails], assumed, _EFFORT)) is not None:
            return [cases[position] for position in core]
    return None


@functools.lru_cache(maxsize=1 << 10)
def linearly(statement: Term) -> Step | None:
    """The step for a statement that holds whatever values its nonlinear parts take."""
    with contextlib.suppress(Rejected):
        if isinstance(step := linear_attempt(statement), Step):
            return step
    return None


def side_condition(statement: Term, resources: Resources) -> Step:
    """A step for a small need of a rule, such as that a factorial is not 0."""
    if step := linearly(statement):
        return step
    sequent = sequent_of(statement)
    if unknowns(sequent.body, *sequent.conditions) and (
        step := deduced(statement, replace(resources, given=()))
    ):
        return step
    return prove(statement)


def _reason(cases: Sequence[Case]) -> str:
    lemmas = dict.fromkeys(case.fact.name for case in cases if case.fact not in stated() and case.fact.name)
    laws = dict.fromkeys(c.fact.name for c in cases if c.fact in stated())
    sources = [*lemmas, *([f"the law{'s' * (len(laws) > 1)} {', '.join(laws)}"] if laws else [])]
    return f"it follows from {'; '.join(sources)}" if sources else "it follows by algebra"


def left_open(statement: Term, resources: Resources) -> dict[str, Term] | None:
    """Values of the variables and unknowns that the facts allow, and at which the statement would fail."""
    sequent = sequent_of(statement)
    names, variables, formulas = failure_despite(sequent, instances_of(next(_pools(sequent, resources))))
    own = unknowns(sequent.body, *sequent.conditions)
    with contextlib.suppress(Undecided), clock.attempt(_SECONDS_TO_SEARCH):
        if found := smt.model(variables, formulas):
            shown = {name: Var(name) for name in sequent.names} | {n: t for n, t in names.items() if t in own}
            return {str(term): found[name] for name, term in shown.items()}
    return None


def _confirmed(statement: Term, cases: Sequence[Case], resources: Resources) -> Step | None:
    premises, instances, refutation = [case.fact.step() for case in cases], instances_of(cases), None
    with contextlib.suppress(Rejected):
        refutation = refutation_of(system_despite(sequent_of(statement), instances), _CASES_WITHOUT_SOLVER)
    data = {"instances": instances, "refutation": refutation}
    prover = functools.partial(side_condition, resources=resources)
    with clock.attempt(_SECONDS_TO_CONFIRM):
        return checked("from_instances", statement, data, premises, prover).explained(_reason(cases))
    return None


def deductions(statement: Term, resources: Resources) -> Iterator[Step | None]:
    """None for each set of cases that does not suffice, so that a caller can take turns."""
    sequent, tried = sequent_of(statement), []
    for cases in _pools(sequent, resources):
        if cases not in tried:
            tried.append(cases)
            needed = _needed(sequent, cases)
            yield None if needed is None else _confirmed(statement, needed, resources)


def deduced(statement: Term, resources: Resources) -> Step | None:
    return next(filter(None, deductions(statement, resources)), None)
