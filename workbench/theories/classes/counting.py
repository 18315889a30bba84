"""Bounds on the number of labelings of n points that need only the size of the formula."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench import clock
from workbench.checker.errors import Rejected, require
from workbench.checker.statements import all_of
from workbench.checker.steps import Step, checked
from workbench.checker.terms import Call, Family, Term, Var, app, term_of
from workbench.prover.citing import CLOSED, Citation, cite, function
from workbench.prover.goals import Findings, Goal
from workbench.prover.wording import in_words, plural

from ..growth.counts import count_at, sauer_count
from .embeddings import as_it_is
from .equivalences import confirming, is_slow_to_confirm, total
from .families import family_of
from .flattening import flattened
from .lifting import lift_of
from .membership import finite_cases
from .procedures.conditions import sides_read
from .procedures.definability import Polynomials
from .shapes import bit_names, by_dudley, has_side, in_bits, of_concept
from .spans import span_of_term
from .subjects import formula_of, most

_LARGEST_BOUND = 1 << 20
_SECONDS_FOR_A_PROOF = 4.0


class Count(NamedTuple):
    """The most labelings of n points, and the proof of that for a class with the formula that was counted."""

    labelings: Callable[[int], int]
    proof: Callable[[Family, int], Step]
    why: str


def product_count(dimensions: Iterable[int], size: int) -> int:
    """The most ways to choose a labeling from each of some classes with these dimensions."""
    return math.prod(count_at(sauer_count(d), size) for d in dimensions)


def first_shortfall(count: Callable[[int], int]) -> int:
    """A small number of points that have fewer than all labelings, by this count."""
    low, high = -1, 0
    while count(high).bit_length() > high:
        low, high = high, 2 * high + 1
        require(high <= _LARGEST_BOUND, "the count is too large")
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if count(middle).bit_length() > middle else (low, middle)
    return high


def at_most(subject: Term, size: int, count: int) -> Term:
    return app("<=", Call("growth", (subject, term_of(size))), count)


def parts_citation(
    family: Family, size: int, parts: Sequence[tuple[Term, int]], guards: Sequence[Term], combine: Term
) -> Citation:
    """`growth_by_parts`, for conditions that each come with a bound on their dimension."""
    return Citation(
        "growth_by_parts",
        H=family,
        n=size,
        g=len(guards),
        d=[dimension for _, dimension in parts],
        P=function((*family.parameter_names, *family.point_names), [part for part, _ in parts]),
        guards=of_concept(family, guards),
        B=combine,
    )


def _product(case: Family) -> Count:
    """A labeling is fixed by those of the conditions."""
    lift, point = lift_of(case), frozenset(case.point_names)
    sides = [(term, side) for term, read in sides_read(lift.body).items() for side in sorted(read)]
    spans = {(t, s): span_of_term(">" if s > 0 else "<", t, point) for t, s in sides if lift.varies(t)}
    guards, dimensions = [side for side in sides if side not in spans], [len(s.basis) for s in spans.values()]

    def proof(family: Family, size: int) -> Step:
        bits = bit_names(family, [*spans, *guards])
        parts = [total(case, has_side(*side)) for side in spans]
        small = [
            by_dudley(replace(family, body=p), span) for p, span in zip(parts, spans.values(), strict=True)
        ]
        citation = parts_citation(
            family,
            size,
            list(zip(parts, dimensions, strict=True)),
            [has_side(*side) for side in guards],
            function(bits.values(), in_bits(lift.body, bits)),
        )
        return citation.step(*small, prover=confirming(case))

    why = f"a labeling is fixed by those of conditions with dimensions {in_words(dimensions)} (Dudley, Sauer)"
    return Count(lambda size: product_count(dimensions, size) << len(guards), proof, why)


def _sign_patterns(case: Family, is_flat: bool) -> Count:
    """Labels are constant on a connected set of parameters where certain polynomials keep their signs."""
    form = total(case, flattened(case).body) if is_flat else case.body
    found = Polynomials(frozenset(case.point_names)).read(form)

    def proof(family: Family, size: int) -> Step:
        claim = at_most(family, size, found.labelings(size))
        return checked("warren", claim, {"form": form}, (), confirming(case))

    why = (
        f"each point gives {plural(found.count, 'polynomial')} of degree at most {found.degree} in "
        f"{plural(len(found.unknowns), 'unknown')}, whose signs fix its label (Warren)"
    )
    return Count(found.labelings, proof, why)


def _over_cases(family: Family, way: Callable[[Family], Count]) -> Count:
    """The sum of the counts, over the values of the parameters that have few."""
    cases = [(values, way(case)) for values, case in finite_cases(family)]
    if len(cases) == 1 and not cases[0][0]:
        return cases[0][1]

    def proof(family: Family, size: int) -> Step:
        tests = [[app("==", Var(name), value) for name, value in values.items()] for values, _ in cases]
        steps = [
            count.proof(replace(family, conditions=(*family.conditions, *test)), size)
            for test, (_, count) in zip(tests, cases, strict=True)
        ]
        counts, chosen = [step.claim.children[1] for step in steps], of_concept(family, [*map(all_of, tests)])
        return cite("growth_by_cases", CLOSED, *steps, H=family, n=size, c=counts, cases=chosen)

    largest = max((count for _, count in cases), key=lambda count: count.labelings(100), default=None)
    why = largest.why if largest else "a parameter has an empty domain"
    why += f", in each of {len(cases)} cases" * (len(cases) > 1)
    return Count(lambda size: sum(count.labelings(size) for _, count in cases), proof, why)


@functools.lru_cache(maxsize=64)
def counts_of(family: Family) -> list[Count]:
    """Each way of counting that applies, the easiest to prove first."""
    ways = (lambda case: _sign_patterns(case, False), _product, lambda case: _sign_patterns(case, True))
    found = []
    for way in ways:
        with contextlib.suppress(Rejected):
            (count := _over_cases(family, way)).labelings(0)
            found.append(count)
    return found


def growth_by_counting(subject: Term, size: int, below: float) -> Step | None:
    """The least count for so many points, if it is below this one."""
    family = family_of(subject)
    for count in sorted(counts_of(family), key=lambda count: count.labelings(size)):
        with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_A_PROOF):
            require(count.labelings(size) < below, "nothing is gained")
            return as_it_is(family).carried_over(subject, count.proof(family, size)).explained(count.why)
    return None


def from_growth(step: Step) -> Step:
    """`vc(H) <= n - 1`, from `growth(H, n) <= c`."""
    query, count = step.claim.children
    return cite(
        "too_little_growth", CLOSED, step.as_routine(), H=query.children[0], n=query.children[1], c=count
    )


def for_a_comparison(goal: Goal) -> Findings:
    """A loose bound may be all that a statement needs."""
    if goal.wanted and most(goal) == math.inf:
        yield from _by_counts(goal)


def by_counting(goal: Goal) -> Findings:
    """The proof takes longer than a search that finds the exact value soon."""
    yield None
    yield from _by_counts(goal)


def _by_counts(goal: Goal) -> Findings:
    family, sizes = formula_of(goal), []
    for count in counts_of(family):
        with contextlib.suppress(Rejected):
            sizes.append((first_shortfall(count.labelings), count))
    for size, count in sizes if is_slow_to_confirm(family) else sorted(sizes, key=lambda pair: pair[0]):
        step = None
        with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_A_PROOF):
            require(size <= most(goal), "nothing is gained")
            step = from_growth(as_it_is(family).carried_over(goal.call.args[0], count.proof(family, size)))
        yield step and step.explained(
            f"{count.why}; so {plural(size, 'point')} have fewer than 2^{size} labelings"
        )
