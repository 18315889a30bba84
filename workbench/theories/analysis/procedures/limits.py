"""The limit of a formula with no parameter, from the leading term of its expansion."""

import contextlib
from collections.abc import Iterator

from flint import arb

from workbench.checker.arithmetic.balls import precision
from workbench.checker.arithmetic.numbers import as_term
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.registry import Need, procedure
from workbench.checker.rules.analysis import real_function, stated_value
from workbench.checker.sequents import Sequent, is_finite_real
from workbench.checker.terms import ONE, OO, ZERO, Term, Var, app, substitute, term_of

from .expansions import Germ, compare


def leading_value(formula: Term, name: str, point: Term, side: int) -> Term:
    """The limit from above (side 1) or from below (-1). It raises unless the formula has values nearby."""
    is_far, y = point == (-OO if side > 0 else OO), Var(name)
    require(is_far or (is_finite_real(point) and not point.free), "the point cannot be approached")
    term = substitute(formula, {name: (-y if side > 0 else y) if is_far else point + side / y})
    for length in (2, 4, 8):
        with contextlib.suppress(Rejected), precision(128):
            germ = Germ(name, OO, term_of(2**400), length)
            if not (series := germ.expansion(term)) or (growth := compare(series[0][0])) < 0:
                return ZERO
            if growth == 0 and type(series[0][1]) is not arb:
                return as_term(series[0][1])
            if growth > 0 and (signs := germ.signs(term)) in ({1}, {-1}):
                return OO if signs == {1} else -OO
    raise Undecided(f"no limit of {str(formula)[:80]} was found")


@procedure
def limit_by_expansion(claim: Term) -> Iterator[Need]:
    """`limit(f, c, side) == v`, where neither f nor c has a parameter."""
    sequent = Sequent.of(claim)
    (function, point, side), stated = stated_value(sequent, "limit", 3)
    alone, formula = real_function(function, Sequent())
    require(len(alone.names) == 1 and not function.free and side in (ONE, -ONE), "one variable, one side")
    found = leading_value(formula, alone.names[0], point, 1 if side == ONE else -1)
    yield defined(point)
    yield sequent.is_meaningful if found == stated else sequent.under(app("==", found, stated))
