"""Rules for inequalities in many variables that follow from convexity, or from the signs of coefficients."""

import collections
from collections.abc import Iterator

from flint import fmpq

from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.numbers import Number
from workbench.checker.arithmetic.polynomials import Polynomial, Ring, monomial
from workbench.checker.definedness import defined
from workbench.checker.errors import require
from workbench.checker.evaluate import value
from workbench.checker.obligations import Need
from workbench.checker.registry import procedure
from workbench.checker.sequents import sides
from workbench.checker.statements import forall, universal_parts
from workbench.checker.terms import ONE, OO, REALS, Term, Var, app, is_op, substitute, subterms

from ...calibration.procedures.scores import always, exponents, gathered, is_affine, summands, summed
from .planes import Planes, coefficient, slack


@procedure
def supporting_plane(
    claim: Term,
    point: dict[str, Term],
    weights: list[tuple[Term, list[Term]]],
    multipliers: list[tuple[Term, Term]],
) -> Iterator[Need]:
    """A convex sum is above a constant: less multiples of the conditions, it is above a level plane.

    The claim's other variables are parameters. They may stand in the point, the constant and the multipliers,
    and as the nonnegative factor before a summand.
    """
    variables, conditions, body = universal_parts(claim)
    total, floor = sides(body, ">=")
    require(all(domain == REALS for _, domain in variables), "the variables must be real")
    hints = [floor, *point.values(), *(multiplier for _, multiplier in multipliers)]
    require(all(hint.free.isdisjoint(point) for hint in hints), "a hint depends on the scores")
    require(OO not in subterms(app("tuple", claim, *hints)), "a term may be infinite")
    outer = [condition for condition in conditions if condition.free.isdisjoint(point)]
    planes, parts, nonnegative = Planes(point, dict(weights)), [], []
    for summand in total.children if is_op(total, "+") else (total,):
        factors = summand.children if is_op(summand, "*") else (summand,)
        inner = [factor for factor in factors if factor.free <= point.keys()]
        parts.append((app("*", *(factor for factor in factors if factor not in inner)), app("*", *inner)))
        nonnegative.append(parts[-1][0])
    for condition, multiplier in multipliers:
        require(condition in conditions and condition.free <= point.keys(), "that is not a constraint")
        parts.append((multiplier, -slack(condition)))
        nonnegative += [] if is_op(condition, "==") and is_affine(slack(condition)) else [multiplier]
    require(all(factor.free.isdisjoint(point) for factor, _ in parts), "a parameter is not a factor")
    plane = gathered(
        (factor if factor.free else value(factor), planes.beside(part)) for factor, part in parts
    )
    yield defined(claim)
    yield from (always(outer, app(">=", factor, 0)) for factor in nonnegative)
    yield from (always(outer, app("==", coefficient(plane, Var(name)), 0)) for name in point)
    yield always(outer, app(">=", coefficient(plane, ONE), floor))


@procedure
def log_sum_above_max(claim: Term) -> Iterator[Need]:
    """The logarithm of a sum of exponentials is at least the greatest exponent."""
    variables, conditions, body = universal_parts(claim)
    total, floor = sides(body, ">=")
    require(all(domain == REALS for _, domain in variables), "the variables must be real")
    lowered = []
    for atom, size in summands(total).items():
        powers = exponents(atom.children[0]) if is_op(atom, "log") and numbers.sign(size) > 0 else None
        lowered.append((size, {app("max", *powers) if powers else atom: fmpq(1)}))
    yield defined(claim)
    yield forall(variables, conditions, app(">=", summed(gathered(lowered)), floor))


def _signs(ring: Ring, polynomial: Polynomial) -> set[int]:
    """The signs of the coefficients that are not 0. Atoms such as log(2) count as parts of them."""
    sizes: dict[frozenset[tuple[Term, int]], Number] = collections.defaultdict(fmpq)
    for size, powers in ring.monomials(polynomial):
        varying = frozenset(power for power in powers.items() if power[0].free)
        constant = monomial(size, {atom: n for atom, n in powers.items() if not atom.free})
        sizes[varying] = numbers.add(sizes[varying], value(constant))
    return set(map(numbers.sign, sizes.values())) - {0}


@procedure
def exponential_coefficients(claim: Term, order: Term | None) -> Iterator[Need]:
    """A <= B, since B - A is a quotient of polynomials in exponentials whose coefficients have one sign.

    A variable with a condition `x > 0` counts as one. Given a condition `x >= y` as the `order`, exp(x - y)
    is written as 1 plus a nonnegative number.
    """
    variables, conditions, body = universal_parts(claim)
    low, high = sides(body, "<=")
    require(all(domain == REALS for _, domain in variables), "the variables must be real")
    difference, gap = high - low, None
    if order is not None:
        gap, start = sides(order, ">=")
        require(
            order in conditions and isinstance(gap, Var) and gap.free.isdisjoint(start.free), "no such order"
        )
        difference = substitute(difference, {str(gap): start + gap})
    ring = Ring(difference := normal(difference))
    shifted = []
    for atom, generator in ring.generators.items():
        is_given = isinstance(atom, Var) and app(">", atom, 0) in conditions
        require(is_op(atom, "exp") or is_given or not atom.free, "a factor may be negative")
        parts = summands(atom.children[0]) if is_op(atom, "exp") else {}
        shifted.append(generator + int([(u, numbers.sign(size)) for u, size in parts.items()] == [(gap, 1)]))
    top, bottom = (
        _signs(ring, part.compose(*shifted) if shifted else part) for part in ring.fraction(difference)
    )
    require(not top or len(top | bottom) == 1, "the signs differ")
    yield defined(claim)
