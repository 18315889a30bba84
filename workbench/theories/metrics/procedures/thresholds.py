"""The best threshold of a linear-fractional metric, as a formula in lowest terms."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from workbench.checker.arithmetic.normal import factored, normal
from workbench.checker.arithmetic.polynomials import Ring, cancelled
from workbench.checker.calculus import continuity
from workbench.checker.definedness import defined, settled
from workbench.checker.errors import Rejected, require
from workbench.checker.registry import procedure
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, any_of, conjuncts, exists, form, negation
from workbench.checker.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    App,
    Binder,
    Call,
    Num,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
)

from .presuppositions import metric_at


def _not_all_zero(terms: Iterable[Term], prior: Term) -> Term:
    """For a prior that is neither 0 nor 1."""
    products = (factors for content, factors in map(factored, terms) if content)
    kept = ([f for f, _ in factors if f not in (prior, cancelled(prior - 1))] for factors in products)
    return settled(any_of(all_of(settled(app("!=", factor, 0)) for factor in factors) for factors in kept))


def _is_multiple(term: Term, of: Term) -> bool:
    return isinstance(ratio := cancelled(term / of), Num) and ratio != ZERO


def _nearby(condition: Term, rates: set[str]) -> Term:
    """Something that holds at a point only if the condition holds all around it."""
    match condition:
        case _ if condition.free.isdisjoint(rates):
            return condition
        case App("and" | "or"):
            return condition.map(lambda part: _nearby(part, rates))
        case App("<" | "<=" | "!=" | ">=" | ">" as op, (left, right)):
            strict = app(op if op == "!=" else op[0], left, right)
            return all_of([*(continuity(left - right, name) for name in sorted(rates)), strict])
    return FALSE


def threshold_formula(query: Call) -> tuple[Term, Term, Term]:
    """The formula; when it is right (the metric has values, and is not constant); and when a pole is real."""
    (x, y, u), options = (Var(fresh(name, query.free)) for name in ("TP", "FP", "U")), dict(query.options)
    metric, prior = query.args[0], options["prior"]
    ring, rows = Ring(body := normal(metric_at(metric, prior, x, y))), []
    for part in map(ring.term, ring.fraction(body)):
        a, b, c = (
            substitute(part, {x.name: i, y.name: j}) for i, j in ((ONE, ZERO), (ZERO, ONE), (ZERO, ZERO))
        )
        require(cancelled(c + (a - c) * x + (b - c) * y - part) == ZERO, "it is not linear-fractional")
        rows.append((a - c, b - c, c))
    (a0, b0, _), (a1, b1, _) = rows
    slope = cancelled(a0 - b0 - u * (a1 - b1))
    formula = (
        ONE / ZERO if slope == ZERO else substitute(cancelled((u * b1 - b0) / slope), {u.name: options["U"]})
    )
    minors = (
        rows[0][i] * rows[1][j] - rows[0][j] * rows[1][i] for i, j in itertools.combinations(range(3), 2)
    )
    # The denominator is not 0 throughout if some minor is not, so it needs no condition of its own.
    bottom, needed = ring.term(ring.fraction(body)[1]), conjuncts(defined(metric_at(metric, prior, x, y)))
    others = all_of(c for c in needed if not (is_op(c, "!=") and _is_multiple(c.children[0], bottom)))
    samples = ({x.name: prior / i, y.name: (1 - prior) / j} for i, j in ((2, 2), (3, 2), (2, 7)))
    inside = (substitute(_nearby(others, {x.name, y.name}), sample) for sample in samples)
    varies = _not_all_zero(minors, prior), _not_all_zero((a0 - b0, a1 - b1), prior)
    # At a special prior the numerator may vanish too, and then the pole cancels.
    stays = TRUE if slope == ZERO else settled(app("!=", cancelled(options["U"] * b1 - b0), 0))
    return formula, all_of([settled(any_of(inside)), *varies, defined(formula)]), stays


@procedure
def threshold_in_lowest_terms(claim: Term) -> Iterator[Term]:
    """`best_threshold(...)` equals its formula; or it is somewhere undefined, since the formula always is."""
    is_somewhere = isinstance(claim, Binder) and claim.kind == "exists"
    sequent = Sequent.of(
        replace(claim, kind="forall") if isinstance(claim, Binder) and is_somewhere else claim
    )
    match sequent.body:
        case App("==", (Call("best_threshold") as query, stated)) if not is_somewhere:
            formula, is_right, _ = threshold_formula(query)
            require(normal(stated - formula) == ZERO, "the threshold is another")
            in_range = form("0 < p < 1", p=dict(query.options)["prior"])
            yield from map(sequent.under, (in_range, is_right, defined(stated)))
        case App("undefined", (Call("best_threshold") as query,)) if is_somewhere or sequent.body is claim:
            formula, _, stays = threshold_formula(query)
            require(formula == ONE / ZERO or not query.args[0].free, "the metric has parameters")
            yield exists(sequent.variables, sequent.conditions, stays)
            yield sequent.under(negation(defined(formula)))
        case _:
            raise Rejected("this procedure is about best_threshold")
