"""A formula as a Boolean combination of zero sets, each in a finite-dimensional space of functions."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from flint import fmpq, fmpq_mat

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import Polynomial, Ring, atoms, monomial
from workbench.checker.definedness import defined
from workbench.checker.errors import TooLarge, Undecided
from workbench.checker.statements import conjuncts, negation
from workbench.checker.terms import CONNECTIVES, ONE, TRUE, App, Family, Term, app, is_op

from ...classes.procedures.patterns import is_over_c

_MAX_EQUATIONS = 256


@dataclass(frozen=True)
class ZeroSet:
    """Equations that are linear in `coefficients`, which depend on the parameters alone."""

    coefficients: tuple[Term, ...]
    is_complement: bool

    @property
    def has_constant(self) -> bool:
        return ONE in self.coefficients


def mixes(term: Term, family: Family) -> bool:
    return not (term.free.isdisjoint(family.point_names) or term.free.isdisjoint(family.parameter_names))


def _equations(formula: Term, affirmed: bool) -> list[list[Term]] | None:
    """Products whose common zeros are where the formula holds, or where it fails."""
    match formula:
        case App("not", (inner,)):
            return _equations(inner, not affirmed)
        case App("==" | "!=" as op, (left, right)) if (op == "==") == affirmed:
            return [[left - right]]
        case App("in", (element, App("set", members))) if affirmed:
            return [[element - member for member in members]]
        case App("implies", (condition, conclusion)):
            return _equations(App("or", (negation(condition), conclusion)), affirmed)
        case App("and" | "or" as op, args):
            parts = [found for arg in args if (found := _equations(arg, affirmed)) is not None]
            if len(parts) == len(args) and (op == "and") == affirmed:
                return [product for part in parts for product in part]
            if len(parts) == len(args) and math.prod(map(len, parts)) <= _MAX_EQUATIONS:
                return [[*itertools.chain(*chosen)] for chosen in itertools.product(*parts)]
    return None


def _radical(ring: Ring, factors: Sequence[Term]) -> Polynomial:
    """A polynomial with the zeros of a product, and no repeated factor."""
    product = ring.context.constant(1)
    for top in (ring.fraction(factor)[0] for factor in factors):
        for part in [top] if top.is_zero() else [part for part, _ in top.factor_squarefree()[1]]:
            if len(product) * len(part) > 1 << 16:
                raise TooLarge("the product of the equations is too large")
            product *= part if product.is_zero() or part.is_zero() else part / part.gcd(product)
    return product


def _separated(term: Term, family: Family) -> Term:
    """The laws of real functions may part the point from the parameters, as in exp(x - a)."""
    return (
        normal(term) if any(mixes(atom, family) for atom in atoms(term)) and not is_over_c(family) else term
    )


def _rows(family: Family, products: list[list[Term]]) -> list[dict[Term, fmpq]]:
    """The coefficient of each function of the point, as a combination of functions of the parameters."""
    rows: dict[tuple[int, Term], dict[Term, fmpq]] = {}
    for index, product in enumerate(products):
        factors = [_separated(factor, family) for factor in product]
        ring = Ring(*factors)
        for number, powers in ring.monomials(_radical(ring, factors)):
            if any(mixes(atom, family) for atom in powers):
                raise Undecided("a function mixes the point with the parameters")
            weight = {a: n for a, n in powers.items() if not a.free.isdisjoint(family.parameter_names)}
            feature = monomial(fmpq(1), {a: n for a, n in powers.items() if a not in weight})
            rows.setdefault((index, feature), {})[monomial(fmpq(1), weight)] = number
    return list(rows.values())


def _null_rows(family: Family) -> Iterator[dict[Term, fmpq]]:
    """Combinations that the constraints make 0."""
    for condition in conjuncts(*family.conditions):
        for product in _equations(condition, True) or ():
            # With a constant such as pi, only the sum of several rows need vanish.
            if defined(condition) == TRUE and all(atom.free for factor in product for atom in atoms(factor)):
                yield from _rows(family, [product])


def _coefficients(family: Family, products: list[list[Term]]) -> tuple[Term, ...]:
    """Functions of the parameters that span the coefficients, wherever the constraints hold."""
    rows, null = _rows(family, products), list(_null_rows(family))
    # With the constant last, it is a row of the echelon form if it lies in the span.
    weights = sorted(dict.fromkeys(w for row in rows + null for w in row), key=lambda weight: weight == ONE)

    def echelon(given: list[dict[Term, fmpq]]) -> dict[int, list[fmpq]]:
        entries = [row.get(weight, 0) for row in given for weight in weights]
        reduced, rank = fmpq_mat(len(given), len(weights), entries).rref()
        return {next(at for at, c in enumerate(row) if c): row for row in reduced.tolist()[:rank]}

    lost = echelon(null)
    return tuple(
        app("+", *(monomial(c, {} if w == ONE else {w: 1}) for c, w in zip(row, weights, strict=True) if c))
        for pivot, row in echelon(rows + null).items()
        if pivot not in lost
    )


def zero_set(family: Family, formula: Term) -> ZeroSet | None:
    for affirmed in (True, False):
        if (products := _equations(formula, affirmed)) is not None:
            return ZeroSet(_coefficients(family, products), not affirmed)
    return None


def _parts(family: Family, formula: Term) -> Iterator[Term]:
    if formula.free.isdisjoint(family.parameter_names):
        return
    if is_op(formula, "and", "or"):
        varying = [arg for arg in formula.children if not arg.free.isdisjoint(family.parameter_names)]
        for affirmed in (True, False):
            alike = [arg for arg in varying if _equations(arg, affirmed) is not None]
            if _equations(joint := formula.rebuilt(alike), affirmed) is not None and mixes(joint, family):
                varying = [arg for arg in varying if arg not in alike]
                yield joint
        for arg in varying:
            yield from _parts(family, arg)
    elif is_op(formula, *CONNECTIVES, "if") and mixes(formula, family):
        for arg in formula.children:
            yield from _parts(family, arg)
    else:
        yield formula


def zero_sets(family: Family) -> tuple[list[ZeroSet], int]:
    """At each point, the label follows from these zero sets and from so many facts about the parameters."""
    parts = dict.fromkeys(_parts(family, family.body))
    found = {part: zero_set(family, part) for part in parts if mixes(part, family)}
    for part in (part for part, zeros in found.items() if zeros is None):
        raise Undecided(f"{str(part)[:80]} is no equation")
    return [zeros for zeros in found.values() if zeros], len(parts) - len(found)


def combined_dimension(dimensions: Sequence[int], facts: int) -> int:
    """A tree of depth n has 2^n paths, and a part of dimension d labels them in at most sauer(n, d) ways."""
    depth = 0
    while (
        1 << depth <= math.prod(sum(math.comb(depth, i) for i in range(d + 1)) for d in dimensions) << facts
    ):
        depth += 1
    return depth - 1
