"""The best threshold of a linear-fractional metric, as a formula in lowest terms."""

from collections.abc import Iterator

from workbench.checker.answers import closure
from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import Ring, cancelled
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.registry import procedure
from workbench.checker.statements import exists, implication, negation, universal_parts
from workbench.checker.terms import ONE, TRUE, ZERO, Call, Term, Var, app, fresh, substitute, subterms

from .presuppositions import metric_at


@procedure
def threshold_in_lowest_terms(claim: Term, stated: Term | None) -> Iterator[Term]:
    """`best_threshold` is `stated` wherever its formula has a value. None says that it never has one."""
    query = next((node for node in subterms(claim) if isinstance(node, Call)), None)
    if query is None or query.name != "best_threshold":
        raise Rejected("this procedure is about best_threshold")
    (x, y, u), options = (Var(fresh(name, query.free)) for name in ("TP", "FP", "U")), dict(query.options)
    ring = Ring(body := normal(metric_at(query.args[0], options["prior"], x, y)))
    top, bottom = map(ring.term, ring.fraction(body))
    surplus, corners = top - u * bottom, ((ONE, ZERO), (ZERO, ONE), (ZERO, ZERO))
    a, b, c = (substitute(surplus, {x.name: tp, y.name: fp}) for tp, fp in corners)
    require(cancelled(c + (a - c) * x + (b - c) * y - surplus) == ZERO, "it is not linear-fractional")
    formula = ONE / ZERO if cancelled(a - b) == ZERO else cancelled((c - b) / (a - b))
    formula = substitute(formula, {u.name: options["U"]})
    if stated is None:
        variables, conditions, _ = universal_parts(closure(app("==", query, query), query))
        require(claim == exists(variables, conditions, app("undefined", query)), "the claim says otherwise")
        yield from (exists(variables, conditions, TRUE), closure(negation(defined(formula)), query))
    else:
        require(claim == closure(app("==", query, stated), query), "the claim says otherwise")
        require(normal(stated - formula) == ZERO, "the threshold is another")
        yield closure(implication(defined(formula) if query.free else TRUE, defined(stated - formula)), query)
