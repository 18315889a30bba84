"""The mean of a function of a binomial variable."""

import contextlib
from dataclasses import replace

from workbench.checker.arithmetic.normal import factored
from workbench.checker.arithmetic.polynomials import atoms, cancelled, whole
from workbench.checker.errors import Rejected, require
from workbench.checker.sequents import Sequent
from workbench.checker.terms import ZERO, Call, Term, Var, app, substitute
from workbench.prover.citing import Citation, Given
from workbench.prover.curves.branches import first_choice

from ..calculus.cases import holds, tidied
from ..calculus.compounds import of_term
from ..calculus.factors import Factors
from ..calculus.plans import Plan, by_theorem, opened

_HIGHEST_DEGREE = 12
_LONGEST_LISTED = 16


def in_binomials(polynomial: Term, name: str) -> list[Term]:
    """The c with `polynomial == sum(c[j]*binomial(name, j))`, which are its differences at 0."""
    found = []
    while (polynomial := cancelled(polynomial)) != ZERO:
        require(len(found) <= _HIGHEST_DEGREE and len(str(polynomial)) < 2000, "this is no polynomial")
        found.append(cancelled(substitute(polynomial, {name: ZERO})))
        polynomial = substitute(polynomial, {name: Var(name) + 1}) - polynomial
    return found


def by_moments(context: Sequent, query: Call, formula: Term, name: str, way: int = 0) -> Plan:
    """For a polynomial times an exponential, which is the function itself or, with a `way`, a bound on it."""
    product = Factors.of(formula, name)
    start = substitute(product.exponent, {name: ZERO})
    rate = cancelled((product.exponent - start) / Var(name))
    polynomial = replace(product, exponent=cancelled(start)).term
    require(
        name not in rate.free and is_polynomial(polynomial, name),
        "this is no polynomial times an exponential",
    )
    c = in_binomials(polynomial, name)
    values: dict[str, Given] = dict(zip("fnp", query.args, strict=True))
    values |= {"z": tidied(app("exp", rate), context), "d": len(c), "c": c, "way": way}
    value = Sequent.of(Citation("binomial_moments", context, **values).instance.conclusion).body.children[1]
    why = "by the derivatives of the generating function (1 - p + p*z)^n"
    return by_theorem(context, "binomial_moments", tidied(value, context), why, **values)


def is_polynomial(term: Term, name: str) -> bool:
    return all(atom == Var(name) or name not in atom.free for atom in atoms(term)) and all(
        power > 0 or name not in factor.free for factor, power in factored(term)[1]
    )


def of_binomial_mean(context: Sequent, query: Call) -> Plan:
    name, formula = opened(query.args[0], context)
    if (count := whole(query.args[1])) is None or count > _LONGEST_LISTED:
        with contextlib.suppress(Rejected):
            require(
                holds(context, app("and", app("<=", 0, query.args[2]), app("<=", query.args[2], 1))),
                "no distribution",
            )
            return by_moments(context, query, formula, name)
    require(
        count is not None or not first_choice(formula),
        "a tail of the binomial distribution has no closed form",
    )
    return of_term(context, query)
