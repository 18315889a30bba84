"""Upper bounds from how many settings the parameters have, and from how many kinds of points there are."""

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from workbench.checker.arithmetic.polynomials import Ring, cancelled
from workbench.checker.errors import require
from workbench.checker.evaluate import folded_app
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step, checked
from workbench.checker.terms import (
    INTEGERS,
    PI,
    ZERO,
    Binder,
    Call,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.prover.assembly import cited
from workbench.prover.sequences.loops import in_sight, loop_of

from .families import SINGLE, Bound, SizedClass, Stretch, Vector, listed_ends, shown


def _digit(term: Term, domain: Term) -> tuple[Term, Term]:
    """The place of the term in its domain, counted from 0, and the size of that."""
    if is_op(domain, "range"):
        return cancelled(term - domain.children[0]), Stretch(*domain.children).length
    require(is_op(domain, "set") and domain.children, "a parameter has infinitely many values")
    if len(domain.children) == 2:
        low, high = domain.children
        return cancelled((term - low) / (high - low)), term_of(2)
    digit: Term = ZERO
    for place, member in enumerate(domain.children[1:], 1):
        digit = app("if", app("==", term, member), place, digit)
    return digit, term_of(len(domain.children))


def _with_equal_sums(need: Term) -> Step:
    """Where a formula stands twice with equal parameters, its sums are equal first."""
    claim = Sequent.of(need)
    sums = [[node for node in in_sight([side]) if isinstance(node, Binder)] for side in claim.body.children]
    if not is_op(claim.body, "iff") or not sums[0]:
        return shown(need)
    return checked("rewriting", need, {"equations": list(zip(*sums, strict=True))}, (), shown)


def _coded(
    query: Call, sized: SizedClass, digits: list[tuple[Term, Term]], stretches: list[Stretch]
) -> Bound:
    powers: dict[Term, Term] = {}
    for (_, radix), stretch in zip(digits, stretches, strict=True):
        powers[radix] = cancelled(powers.get(radix, ZERO) + stretch.length)
    end = folded_app("*", *(folded_app("^", radix, exponent) for radix, exponent in powers.items()))
    return replace(sized, prover=_with_equal_sums).bound(
        query,
        "<=",
        end,
        f"the parameters have {end} settings that matter",
        "coded_concepts",
        H=sized.subject,
        ends=listed_ends(stretches),
        radix=[radix for _, radix in digits],
        c=[sized.of_concept(digit, sized.index) for digit, _ in digits],
    )


def by_parameters(query: Call, sized: SizedClass) -> Iterator[Bound]:
    vectors = [sized.vectors.get(name, Vector(SINGLE, over)) for name, over in sized.concept.variables]
    terms = [
        app("entry", Var(name), sized.index) if name in sized.vectors else Var(name)
        for name in sized.concept.names
    ]
    digits = [_digit(term, vector.base) for term, vector in zip(terms, vectors, strict=True)]
    yield _coded(query, sized, digits, [vector.stretch for vector in vectors])
    # With more values than points, one at an end may act as its neighbour does.
    if len(digits) == 1 and not sized.vectors and sized.compare(digits[0][1], sized.stretch.length) > 0:
        digit, radix = digits[0]
        for merged in (app("max", digit - 1, 0), app("min", digit, radix - 2)):
            yield _coded(query, sized, [(merged, cancelled(radix - 1))], [SINGLE])


def _period(sized: SizedClass, x: Var) -> int:
    """A whole period of each wave in the formula, which must read the point nowhere else."""
    waves = [node for node in subterms(sized.body) if is_op(node, "sin", "cos")]
    rest = functools.reduce(_without, waves, sized.body)
    turns = (cancelled(wave.children[0] / (2 * PI * x)) for wave in waves)
    rings = [
        Ring(each).polynomial(each) for each in turns if x.name not in each.free and PI not in subterms(each)
    ]
    require(x.name not in rest.free and len(rings) == len(waves), "the formula has no whole period")
    return math.lcm(*(int(number.q) for each in rings for number in each.coeffs()))


def _without(term: Term, part: Term) -> Term:
    return ZERO if term == part else term.map(lambda child: _without(child, part))


def _with_equal_waves(need: Term, period: int) -> Step:
    """Points that differ by whole periods give each term of a sum the same waves."""
    claim = Sequent.of(need)
    if not is_op(claim.body, "iff"):
        return shown(need)
    x, y = map(Var, claim.names[-2:])
    turns, lemmas = app("floor", x / period) - app("floor", y / period), []
    for loop in filter(None, map(loop_of, in_sight(claim.body.children[:1]))):
        inner, index = claim.declaring(loop.name, INTEGERS)
        inner = inner.assuming(loop.covers(index))
        for wave in (node for node in subterms(loop.at(index)) if is_op(node, "sin", "cos")):
            other = substitute(wave, {x.name: y})
            rate = cancelled(wave.children[0] * period / (2 * PI * x))
            values = {"s": wave.children[0], "t": other.children[0], "m": 2 * PI, "k": rate * turns}
            step = cited("periods", inner, app("==", wave, other), shown, **values)
            general = Binder(
                "forall", ((index.name, INTEGERS),), (loop.covers(index),), app("==", wave, other)
            )
            lemmas.append(checked("parts", claim.under(general), {}, [step]))
    bodies = [Sequent.of(step.claim).body for step in lemmas]
    return checked("cut", need, {"lemmas": bodies}, lemmas, _with_equal_sums)


def _numbered(query: Call, sized: SizedClass) -> tuple[Term, Callable[[Term], Step]]:
    """How many kinds of points there are, and a proof of what that bounds the query by."""
    (name, over), *others = sized.point.variables
    require(not others and name not in sized.vectors, "the points are no numbers")
    if is_op(over, "Z", "N"):
        period = _period(sized, Var(name))
        digit, count = app("%", Var(name), period), term_of(period)
        sized = replace(sized, prover=partial(_with_equal_waves, period=period))
    else:
        digit, count = _digit(Var(name), over)
    values = {"H": sized.subject, "n": count, "number": sized.of_point(digit + 1)}
    return count, lambda end: sized.cited(query, "<=", end, "numbered_points", **values)


def by_kinds_of_points(query: Call, sized: SizedClass) -> Iterator[Bound]:
    count, proof = _numbered(query, sized)
    yield Bound(
        count, lambda: proof(count).explained(f"the concepts tell only {count} kinds of points apart")
    )


def as_growth(query: Call, sized: SizedClass) -> tuple[Term, Callable[[], Step]]:
    """A number of points whose labelings are as many as the concepts."""
    count, proof = _numbered(query, sized)
    return count, partial(proof, Call("growth", (sized.subject, count)))
