"""A formula that is the sign of a combination of fixed functions of the point."""

import contextlib
import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from flint import fmpq

from workbench.checker.arithmetic.normal import normal
from workbench.checker.errors import Undecided, require
from workbench.checker.operators import COMPARISONS, NEGATED, TRANSCENDENTAL
from workbench.checker.statements import all_of, any_of
from workbench.checker.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    App,
    Family,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)

from .flattening import flat_by_laws, flattened
from .lifting import coefficients, combination, echelon
from .procedures.conditions import given_signs, junction, leaves, sides_read

_MAX_GUARDS = 4
FREE_CONSTANT = Var("#constant")


@dataclass(frozen=True)
class Span:
    """Each concept is `offset(x) + g1(p)*basis1(x) + ... + gk(p)*basisk(x)`, compared with 0 by `op`.

    `table[m][j]` multiplies `monomials[m]*features[j]` in that sum. Where the constant term is free, the
    `guards` say which concepts are full, which of the others are not empty, and whose comparison is strict.
    """

    op: str
    offset: Term
    basis: tuple[Term, ...]
    monomials: tuple[Term, ...]
    features: tuple[Term, ...]
    table: list[list[fmpq]]
    guards: tuple[Term, Term, Term] | None = None
    laws: tuple[Term, ...] = ()  # by which it differs from the flat formula

    @property
    def sign(self) -> int:
        """The factor that turns the comparison into one of the `relation`s that theorems take."""
        return -1 if self.op in ("<", "<=") else 1

    @property
    def relation(self) -> str:
        return self.op.replace("<", ">")

    def weights(self) -> list[Term]:
        """A basis of the coefficients, as functions of the parameters."""
        return [combination(row, self.monomials) for row in self._coefficients()]

    def _coefficients(self) -> list[list[fmpq]]:
        return echelon(list(zip(*self.table, strict=True)), len(self.monomials))

    def functions(self) -> list[Term]:
        """A basis of all the functions of the point, the offset included."""
        return [combination(row, self.features) for row in echelon(self.table, len(self.features))]

    def has_constant(self) -> bool:
        """Whether the constant functions are among those combinations."""
        unit = [fmpq(int(feature == ONE)) for feature in self.features]
        return any(unit) and len(echelon([*self.table, unit], len(unit))) == len(self.functions())

    def freedom(self, fixed: Sequence[Term]) -> int:
        """The dimension that is left when these combinations of the coefficients are held fixed."""
        rows, own = [], self._coefficients()
        for term in fixed:
            found = coefficients(term, frozenset())
            rows.append([found.pop((m, ONE), fmpq(0)) for m in self.monomials])
            require(not found, f"{term} is no combination of the coefficients")
        require(len(echelon([*own, *rows], len(self.monomials))) == len(own), "that is no coefficient")
        return len(own) - len(echelon(rows, len(self.monomials)))


def comparison(formula: Term) -> tuple[str, Term]:
    """The formula as one term that is compared with 0."""
    match formula:
        case App("not", (inner,)):
            op, term = comparison(inner)
            return NEGATED[op], term
        case App(op, (left, right)) if op in COMPARISONS:
            return op, left - right
    raise Undecided("the formula is not a single comparison")


def span_of_term(op: str, term: Term, point: frozenset[str]) -> Span:
    found = coefficients(term, point)
    monomials, features = (tuple(dict.fromkeys(pair[side] for pair in found)) for side in (0, 1))
    table = [[found.get((m, feature), fmpq(0)) for feature in features] for m in monomials]
    offset = combination([found.get((ONE, feature), fmpq(0)) for feature in features], features)
    varying = echelon([row for m, row in zip(monomials, table, strict=True) if m != ONE], len(features))
    return Span(op, offset, tuple(combination(row, features) for row in varying), monomials, features, table)


def _by_cases(body: Term, point: frozenset[str]) -> tuple[Term, tuple[Term, Term, Term]]:
    """One term that is positive inside, if the signs of the parameters' own terms choose one inequality."""
    full, allowed, strict = [], [], []
    guards, parts = [term for term in sides_read(body) if term.free.isdisjoint(point)], []
    require(len(guards) <= _MAX_GUARDS, "the formula has too many cases")
    for signs in itertools.product((1, 0, -1), repeat=len(guards)):
        chosen = all_of(app(("==", ">", "<")[s], guard, 0) for guard, s in zip(guards, signs, strict=True))
        if (case := given_signs(body, dict(zip(guards, signs, strict=True)))) == TRUE:
            full.append(chosen)
        elif case != FALSE:
            op, term = comparison(case)
            require(op not in ("==", "!="), "no constant term makes an equation hold everywhere")
            allowed.append(chosen)
            strict += [chosen] * (op in ("<", ">"))
            parts.append(app("if", chosen, 1, 0) * (term if op in (">", ">=") else -term))
    return app("+", *parts), (any_of(full), any_of(allowed), any_of(strict))


def _given(formula: Term, leaf: Term, outcome: Term) -> Term:
    if isinstance(formula, App) and formula.op in ("and", "or"):
        return junction(formula.op, (_given(part, leaf, outcome) for part in formula.args))
    return outcome if formula == leaf else formula


@functools.lru_cache(maxsize=256)
def span_of(family: Family, with_constant: bool = False) -> Span:
    """It holds the labelings of any finite set, wherever the formula is defined.

    Conditions on the parameters may make a concept empty or full, or choose between `>` and `>=`. A free
    constant term does all that.
    """
    point, body = frozenset(family.point_names), flattened(family).body
    varying = [condition for condition in dict.fromkeys(leaves(body)) if condition.free & point]
    if len(varying) == 1:
        op, term = comparison(varying[0])
        strict: Term = TRUE if op in ("<", ">") else FALSE
        guards = _given(body, varying[0], FALSE), _given(body, varying[0], TRUE), strict
    else:
        op, (term, guards) = ">", _by_cases(body, point)
    if is_free := with_constant or varying != [body]:
        require(op not in ("==", "!="), "no constant term makes an equation hold everywhere")
        term += FREE_CONSTANT
    spans = [span_of_term(op, term, point)]
    if any(is_op(node, *TRANSCENDENTAL) for feature in spans[0].features for node in subterms(feature)):
        # The laws of exp and sin may show that the features are dependent.
        with contextlib.suppress(Undecided):
            plain, laws = flat_by_laws(app(op, normal(term), 0), point, term.free - point)
            fixed = substitute(term, {FREE_CONSTANT.name: ZERO})
            laws = (app("==", fixed, normal(fixed)), *laws)
            spans.append(replace(span_of_term(*comparison(plain), point), laws=laws))
    return replace(min(spans, key=lambda span: len(span.basis)), guards=guards if is_free else None)
