"""The mean of a function of a binomial variable."""

import contextlib

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.pieces import replaced
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.definedness import is_whole
from workbench.checker.errors import Rejected, require
from workbench.checker.sequents import Sequent, whole_names
from workbench.checker.terms import ONE, OO, ZERO, Call, Term, Var, app, is_op, substitute, subterms, term_of
from workbench.prover.citing import Citation, Given
from workbench.prover.curves.branches import first_choice, guards
from workbench.prover.integers.hypergeometric import Product, products_of
from workbench.prover.reals.witnesses import approximately

from ..calculus.cases import holds, tidied
from ..calculus.compounds import Resolution, of_term
from ..calculus.factors import raised
from ..calculus.limits import Approach
from ..calculus.plans import Plan, by_theorem, opened
from ..calculus.power_series import by_degree, geometric_part, in_basis

_HIGHEST_DEGREE = 12
_LONGEST_LISTED = 16


def _jumps(context: Sequent, formula: Term, name: str) -> tuple[Term, dict[Term, Term]]:
    """The formula for all but a few counts, and by how much the function differs from it at each of those."""
    choice, places = first_choice(formula), list[Term]()
    if choice is None:
        return formula, {}
    if is_op(choice, "if") and is_op(test := choice.args[0], "==") and test.children[0] == Var(name):
        smooth, places = replaced(formula, choice, choice.args[2]), [test.children[1]]
        require(is_whole(places[0], whole_names(context.variables)), "the count may not be whole")
    else:
        far = Approach(context, name, OO, -1)
        require(all(guard.free == {name} for guard in guards(choice)), "a tail has no closed form")
        smooth, borders = far.resolved(formula)
        reach = approximately(far.neighbours(borders=tuple(borders))[0])
        require(reach <= _LONGEST_LISTED, "a tail has no closed form")
        places = [term_of(k) for k in range(int(reach) + 1)]
    gaps = {k: Resolution(context, substitute(formula - smooth, {name: k})).term for k in places}
    return smooth, {k: gap for k in places if (gap := tidied(gaps[k], context)) != ZERO}


def by_moments(context: Sequent, query: Call, formula: Term, name: str, way: int = 0) -> Plan:
    """For a polynomial times a power, which is the function itself or, with a `way`, a bound on it."""
    smooth, jumps = _jumps(context, formula, name)
    first, *others = products_of(smooth, frozenset({name})) or [Product(ZERO, {})]
    z, powers, rest = geometric_part(first, name)
    polynomial = first.coefficient * tidied(substitute(powers, {name: ZERO}), context)
    require(not others and not rest, "this is no polynomial times a power")
    require(
        (degree := max(by_degree(polynomial, name), default=-1)) <= _HIGHEST_DEGREE, "the degree is too high"
    )
    shares = dict(in_basis(polynomial, name, lambda j: normal(app("binomial", Var(name), j))))
    c = [shares.get(j, ZERO) for j in range(degree + 1)]
    values: dict[str, Given] = dict(zip("fnp", query.args, strict=True))
    values |= {"z": tidied(z, context), "d": len(c), "c": c, "way": way}
    values |= {"m": len(jumps), "place": list(jumps), "jump": list(jumps.values())}
    conclusion = Citation("binomial_moments", context, **values).instance.conclusion
    value = tidied(Resolution(context, Sequent.of(conclusion).body.children[1]).term, context)
    if values["z"] == ONE and not jumps:  # a high moment is shorter by binomials than multiplied out
        n, p = query.args[1:]
        parts = (share * app("binomial", n, j) * raised(p, term_of(j)) for j, share in shares.items())
        value = app("+", *parts) if any(is_op(t, "binomial") for t in subterms(value)) else value
    why = "by the generating function (1 - p + p*z)^n" + ", and the first few counts apart" * bool(jumps)
    return by_theorem(context, "binomial_moments", value, why, **values)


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
