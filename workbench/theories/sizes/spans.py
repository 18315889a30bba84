"""Classes that compare a combination of features with 0, taken apart into those features."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import Ring, atoms, cancelled, to_term, whole, with_atoms
from workbench.checker.errors import Undecided, require
from workbench.checker.evaluate import folded_app, short_circuit
from workbench.checker.operators import COMPARISONS, CONNECTIVES, NEGATED
from workbench.checker.statements import conjuncts
from workbench.checker.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    App,
    Binder,
    Num,
    Term,
    app,
    is_op,
    substitute,
    subterms,
)
from workbench.checker.unknowns import summed

from ..classes.lifting import combination, echelon, pivot
from ..classes.rewrites import leaves_of
from .families import SINGLE, SizedClass, Stretch, listed_members, loop_of


class Product(NamedTuple):
    """`coefficient*feature`, added over a stretch: a term in the parameters times one in the point."""

    stretch: Stretch
    coefficient: Term
    feature: Term


@dataclass(frozen=True)
class Span:
    """The formula `full or (allowed and value relation 0)`. The value is the offset plus the products."""

    value: Term
    relation: str
    modulus: int
    full: Term
    allowed: Term
    offset: Term
    products: tuple[Product, ...]


def _monomials(term: Term) -> list[tuple[Term, dict[Term, int]]]:
    """Each has a factor, which may be a quotient, and powers of atoms."""
    ring = Ring(term)
    top, bottom = ring.fraction(term)
    return [
        (to_term(number) if bottom.is_one() else to_term(number) / ring.term(bottom), powers)
        for number, powers in ring.monomials(top)
    ]


def _power_product(powers: dict[Term, int]) -> Term:
    return app("*", *(atom if exponent == 1 else atom**exponent for atom, exponent in powers.items()))


def _reduced_powers(powers: dict[Term, int], sized: SizedClass) -> dict[Term, int]:
    """A bit equals its square, and a sign has the square 1."""
    found = dict[Term, int]()
    for atom, exponent in powers.items():
        vector = sized.vectors.get(str(atom.children[0])) if is_op(atom, "entry") else None
        if vector and (values := set(map(str, listed_members(vector.base)))):
            exponent = 1 if values <= {"0", "1"} else exponent % 2 if values <= {"-1", "1"} else exponent
        found |= {atom: exponent} if exponent else {}
    return found


def expanded(term: Term, sized: SizedClass) -> Term:
    """The term with each sum as a combination of sums of monomials, all over one index."""
    if not (
        isinstance(term, Binder) and term.kind == "sum" and (loop := loop_of(term)) and not term.conditions
    ):
        return with_atoms(
            term,
            {
                atom: expanded(atom, sized)
                for atom in atoms(term)
                if isinstance(atom, Binder) and atom != term
            },
        )
    i, parts = sized.index, []
    for factor, powers in _monomials(substitute(expanded(term.body, sized), {loop[0]: i})):
        powers = _reduced_powers(powers, sized)
        inside = {atom: n for atom, n in powers.items() if i.name in atom.free}
        summand = _power_product(inside) * factor if i.name in factor.free else _power_product(inside)
        total = loop[1].length if summand == ONE else summed(i.name, *loop[1], summand)
        parts.append(
            app(
                "*",
                *[factor] * (i.name not in factor.free),
                total,
                _power_product({a: n for a, n in powers.items() if a not in inside}),
            )
        )
    return app("+", *parts)


def separated(term: Term, sized: SizedClass, stretch: Stretch = SINGLE) -> Iterator[Product]:
    point, parameters = set(sized.point.names), set(sized.concept.names)
    for factor, powers in _monomials(term):
        mixed = [atom for atom in powers if atom.free & point and atom.free & parameters]
        require(not factor.free & point, "a divisor holds the point")
        if mixed:
            loop = loop_of(total := mixed[0])
            if not (
                loop
                and isinstance(total, Binder)
                and total.kind == "sum"
                and stretch == SINGLE
                and [powers[each] for each in mixed] == [1]
            ):
                raise Undecided("the point and the parameters do not come apart")
            others = _power_product({atom: n for atom, n in powers.items() if atom != total})
            yield from separated(
                factor * others * substitute(total.body, {loop[0]: sized.index}), sized, loop[1]
            )
        else:
            is_feature = {
                atom: bool(atom.free & point)
                or (sized.index.name in atom.free and not atom.free & parameters)
                for atom in powers
            }
            coefficient, feature = (
                _power_product({a: n for a, n in powers.items() if is_feature[a] == side})
                for side in (False, True)
            )
            yield Product(stretch, cancelled(factor * coefficient), feature)


def feature_at(product: Product, sized: SizedClass, place: Term) -> Term:
    feature = substitute(product.feature, {sized.index.name: place})
    return with_atoms(cancelled(normal(feature)), {})


def _absorbed(product: Product, others: Sequence[Product], sized: SizedClass) -> Product:
    """A single feature may be the total of a stretch of them, or stand at one of its ends."""
    for other in (other for other in others if product.stretch == SINGLE != other.stretch):
        if product.feature == summed(sized.index.name, *other.stretch, other.feature):
            return other._replace(coefficient=product.coefficient)
        for end in other.stretch:
            if feature_at(other, sized, end) == normal(product.feature):
                return other._replace(
                    coefficient=app("if", app("==", sized.index, end), product.coefficient, 0)
                )
    return product


def _independent(products: Sequence[Product]) -> Iterator[Product]:
    """As few products with the same total, over one stretch."""
    features = list(dict.fromkeys(product.feature for product in products))
    totals = [
        app("+", *(each.coefficient for each in products if each.feature == feature)) for feature in features
    ]
    ring = Ring(*totals)
    fractions = [ring.fraction(total) for total in totals]
    common = functools.reduce(
        lambda one, other: one * other / one.gcd(other), (bottom for _, bottom in fractions)
    )
    columns = [dict((top * common / bottom).terms()) for top, bottom in fractions]
    rows = list(dict.fromkeys(key for column in columns for key in column))
    for row in echelon([[column.get(key, fmpq(0)) for column in columns] for key in rows], len(columns)):
        yield Product(products[0].stretch, cancelled(totals[pivot(row)]), combination(row, features))


def _without_relation(product: Product, sized: SizedClass) -> list[Product]:
    """One feature fewer, if the first is 0, or if the coefficients have a known total."""
    (first, last), i = product.stretch, sized.index.name
    if product.stretch == SINGLE:
        return [product]
    if feature_at(product, sized, first) == ZERO:
        return [product._replace(stretch=Stretch(cancelled(first + 1), last))]
    total = expanded(summed(i, first, last, product.coefficient), sized)
    equations = (part.children for part in conjuncts(*sized.concept.conditions) if is_op(part, "=="))
    for left, right in ((ZERO, ZERO), *equations):
        for sign in (1, -1):
            if isinstance(known := cancelled(total - sign * expanded(left - right, sized)), Num):
                end = substitute(product.feature, {i: last})
                return [
                    Product(Stretch(first, cancelled(last - 1)), product.coefficient, product.feature - end),
                    Product(SINGLE, known, end),
                ]
    return [product]


def _with_ends_apart(product: Product, sized: SizedClass) -> list[Product]:
    """A first or last coefficient stands alone if a constraint names it."""
    (first, last), named = product.stretch, set(subterms(app("list", *sized.concept.conditions)))
    for end, rest in (
        ((first, (first + 1, last)), (last, (first, last - 1))) if product.stretch != SINGLE else ()
    ):
        single = Product(SINGLE, *(substitute(term, {sized.index.name: end}) for term in product[1:]))
        if any(is_op(atom, "entry") and atom in named for atom in atoms(single.coefficient)):
            return [product._replace(stretch=Stretch(*map(cancelled, rest))), single]
    return [product]


def _by_stretch(products: Sequence[Product]) -> list[Product]:
    stretches = dict.fromkeys(product.stretch for product in products)
    return [
        found
        for stretch in stretches
        for found in _independent([each for each in products if each.stretch == stretch])
    ]


def _given(formula: Term, comparison: Term, truth: Term) -> Term:
    if formula == comparison or not isinstance(formula, App) or formula.op not in CONNECTIVES:
        return truth if formula == comparison else formula
    parts = [_given(part, comparison, truth) for part in formula.args]
    if formula.op in ("and", "or") and (settled := TRUE if formula.op == "or" else FALSE) in parts:
        return settled
    return short_circuit(formula.op, parts) if formula.op in ("and", "or") else folded_app(formula.op, *parts)


@functools.lru_cache(maxsize=64)
def span_of(sized: SizedClass) -> Span:
    parts = [part for part in dict.fromkeys(leaves_of(sized.body)) if part.free & {*sized.point.names}]
    comparison, *others = parts or [TRUE]
    if others or not (isinstance(comparison, App) and comparison.op in COMPARISONS):
        raise Undecided("the formula is not one comparison")
    (left, right), relation, modulus = comparison.args, comparison.op, 0
    full, allowed = (_given(sized.body, comparison, truth) for truth in (FALSE, TRUE))
    if full == TRUE or allowed == FALSE:
        full, allowed, relation = allowed, full, NEGATED[relation]
    if relation in ("<", "<="):
        left, right, relation = right, left, relation.replace("<", ">")
    if relation in ("==", "!=") and (remainders := [side for side in (left, right) if is_op(side, "%")]):
        modulus = whole(remainders[0].children[1]) or 0
        left, right = (side.children[0] if modulus and side in remainders else side for side in (left, right))
    value = left if right == ZERO else left - right
    products = list(separated(expanded(value, sized), sized))
    is_fixed = [
        each.stretch == SINGLE and not each.coefficient.free & {*sized.concept.names} for each in products
    ]
    fixed = list(itertools.compress(products, is_fixed))
    varying = [_absorbed(each, products, sized) for each in products if each not in fixed]
    varying = [found for each in _by_stretch(varying) for found in _without_relation(each, sized)]
    fixed += [each for each in varying if each.stretch == SINGLE and isinstance(each.coefficient, Num)]
    varying = [each for each in varying if each not in fixed]
    # A fixed multiple of a feature that is there anyway joins its coefficient.
    joining = [
        each for each in fixed if any(_absorbed(each, varying, sized)[::2] == other[::2] for other in varying)
    ]
    varying = _by_stretch([*varying, *(_absorbed(each, varying, sized) for each in joining)])
    offset = cancelled(app("+", *(each.coefficient * each.feature for each in fixed if each not in joining)))
    varying = [part for each in varying for part in _with_ends_apart(each, sized)]
    return Span(value, relation, modulus, full, allowed, offset, tuple(varying))
