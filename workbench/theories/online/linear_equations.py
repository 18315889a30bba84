"""A formula as a Boolean combination of zero sets, each in a finite-dimensional space of functions."""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from flint import fmpq, fmpq_mat, fmpz

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import Polynomial, Ring, atoms, monomial
from workbench.checker.definedness import defined, is_whole, truly
from workbench.checker.errors import TooLarge, Undecided, require
from workbench.checker.expansion import Expansion
from workbench.checker.operators import CONNECTIVES
from workbench.checker.sequents import whole_names
from workbench.checker.statements import conjuncts, negation
from workbench.checker.terms import ONE, TRUE, App, Family, Num, Term, app, is_op
from workbench.prover.citing import as_term
from workbench.reading.schemas import read_schema

from ..classes.equivalences import total
from ..classes.fields import is_over_c

_MAX_EQUATIONS = 256


@dataclass(frozen=True)
class ZeroSet:
    """Equations that are linear in `coefficients`, which depend on the parameters alone.

    `features` has a row for each equation: the function of the point that goes with each coefficient.
    """

    coefficients: tuple[Term, ...]
    features: tuple[tuple[Term, ...], ...]
    is_complement: bool
    modulus: int = 0  # a prime, for equations in a finite field

    @property
    def has_constant(self) -> bool:
        return ONE in self.coefficients

    @functools.cached_property
    def formula(self) -> Term:
        """As the theorem `zero_sets` writes it."""
        vectors = {"w": as_term([*self.coefficients]), "f": as_term([list(row) for row in self.features])}
        text = read_schema("all(dot(w, row) == 0 for row in f)", ["dot"], vectors)
        names = frozenset().union(*(vector.free for vector in vectors.values()))
        equations = Expansion(dict.fromkeys(names, TRUE), vectors)(text)
        return negation(equations) if self.is_complement else equations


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


def _rows(family: Family, products: list[list[Term]]) -> dict[tuple[int, Term], dict[Term, fmpq]]:
    """The coefficient of each function of the point in each equation, by functions of the parameters."""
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
    return rows


def _null_rows(family: Family) -> Iterator[dict[Term, fmpq]]:
    """Combinations that the constraints make 0."""
    for condition in conjuncts(*family.conditions):
        for product in _equations(condition, True) or ():
            # With a constant such as pi, only the sum of several rows need vanish.
            if defined(condition) == TRUE and all(atom.free for factor in product for atom in atoms(factor)):
                yield from _rows(family, [product]).values()


def _spanned(family: Family, products: list[list[Term]], is_complement: bool) -> ZeroSet:
    """With the fewest coefficients that span the others, wherever the constraints hold."""
    rows, null = _rows(family, products), list(_null_rows(family))
    every = [*rows.values(), *null]
    # With the constant last, it is a row of the echelon form if it lies in the span.
    weights = sorted(dict.fromkeys(w for row in every for w in row), key=lambda weight: weight == ONE)

    def echelon(given: list[dict[Term, fmpq]]) -> dict[Term, list[fmpq]]:
        entries = [row.get(weight, 0) for row in given for weight in weights]
        reduced, rank = fmpq_mat(len(given), len(weights), entries).rref()
        return {weights[next(at for at, c in enumerate(row) if c)]: row for row in reduced.tolist()[:rank]}

    def combined(pairs: Iterable[tuple[fmpq, Term]]) -> Term:
        return total(family, app("+", *(monomial(c, {} if t == ONE else {t: 1}) for c, t in pairs if c)))

    def share(row: dict[Term, fmpq], pivot: Term) -> fmpq:
        lowered = (number * lost[w][weights.index(pivot)] for w, number in row.items() if w in lost)
        return row.get(pivot, fmpq(0)) - sum(lowered)

    lost = echelon(null)
    basis = {pivot: row for pivot, row in echelon(every).items() if pivot not in lost}
    equations = ([(f, row) for (at, f), row in rows.items() if at == j] for j in range(len(products)))
    return ZeroSet(
        tuple(combined(zip(row, weights, strict=True)) for row in basis.values()),
        tuple(tuple(combined((share(row, p), f) for f, row in own) for p in basis) for own in equations),
        is_complement,
    )


@functools.lru_cache(maxsize=256)
def zero_set(family: Family, formula: Term) -> ZeroSet | None:
    for affirmed in (True, False):
        if (products := _equations(formula, affirmed)) is not None:
            return _spanned(family, products, not affirmed)
    return None


def modular_zero_set(family: Family) -> ZeroSet:
    """One polynomial equation modulo a prime, or its negation."""
    match family.body:
        case App("==" | "!=" as op, (App("%", (top, Num(prime))), Num(0))) if prime.denominator == 1:
            require(fmpz(int(prime)).is_prime(), "the modulus is no prime")
        case _:
            raise Undecided("the formula is no congruence")
    require(is_whole(top, whole_names(family.variables)), "the equation is not whole")
    ring, features = Ring(top), dict[Term, list[Term]]()
    for number, powers in ring.monomials(ring.polynomial(top)):
        require(not any(mixes(atom, family) for atom in powers), "it mixes the point with the parameters")
        weight = {a: n for a, n in powers.items() if not a.free.isdisjoint(family.parameter_names)}
        feature = monomial(number, {a: n for a, n in powers.items() if a not in weight})
        features.setdefault(monomial(fmpq(1), weight), []).append(feature)
    return ZeroSet((*features,), ((*(app("+", *f) for f in features.values()),),), op == "!=", int(prime))


class Combination:
    """`body` says what the formula does, through `parts`, `facts` about the parameters, and the point."""

    def __init__(self, family: Family) -> None:
        self.family, self.parts, self.facts = family, dict[Term, ZeroSet](), list[Term]()
        self.spellings: dict[Term, Term] = {}  # what stands in `body` for each group of equations
        self.body = self._read(family.body)

    def _varies(self, formula: Term) -> bool:
        return not formula.free.isdisjoint(self.family.parameter_names)

    def _part(self, formula: Term) -> Term:
        if not mixes(formula, self.family):
            self.facts += [] if (fact := truly(formula)) in self.facts else [fact]
            return app("iff", fact, TRUE) if is_op(fact, "and") else fact
        if (zeros := zero_set(self.family, formula)) is None:
            raise Undecided(f"{str(formula)[:80]} is no equation")
        self.parts[zeros.formula] = zeros
        # A conjunction would merge with one around it.
        form = app("iff", zeros.formula, TRUE) if is_op(zeros.formula, "and") else zeros.formula
        return self.spellings.setdefault(formula, form)

    def _read(self, formula: Term) -> Term:
        if not self._varies(formula):
            return truly(formula)
        if is_op(formula, "and", "or"):
            rest, joined = list(formula.children), dict[Term, Term]()
            for affirmed in (True, False):
                alike = [arg for arg in rest if self._varies(arg) and _equations(arg, affirmed) is not None]
                joint = formula.rebuilt(alike)
                if _equations(joint, affirmed) is not None and mixes(joint, self.family):
                    rest = [arg for arg in rest if arg not in alike]
                    joined[alike[0]] = self._part(joint)
            kept = (arg for arg in formula.children if arg in joined or arg in rest)
            return formula.rebuilt(joined.get(arg) or self._read(arg) for arg in kept)
        if is_op(formula, *CONNECTIVES, "if") and mixes(formula, self.family):
            return formula.map(self._read)
        return self._part(formula)


def combined_dimension(dimensions: Sequence[int], facts: int) -> int:
    """A tree of depth n has 2^n paths, and a part of dimension d labels them in at most sauer(n, d) ways."""
    depth = 0
    while (
        1 << depth <= math.prod(sum(math.comb(depth, i) for i in range(d + 1)) for d in dimensions) << facts
    ):
        depth += 1
    return depth - 1
