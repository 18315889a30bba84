"""Limits, by expansions at infinity."""

import contextlib
from collections.abc import Iterator

from flint import arb

from workbench.checker.arithmetic import numbers
from workbench.checker.arithmetic.balls import precision
from workbench.checker.arithmetic.normal import is_plainly_positive
from workbench.checker.arithmetic.pieces import Knows, knows_nothing
from workbench.checker.definedness import defined
from workbench.checker.equivalence import same
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.evaluate import holds
from workbench.checker.operators import TRANSCENDENTAL
from workbench.checker.registry import Need, procedure
from workbench.checker.rules.analysis import real_function, stated_value
from workbench.checker.sequents import Sequent, is_finite_real
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.terms import ONE, OO, TRUE, ZERO, App, Num, Term, Var, app, substitute, term_of

from .covers import INFINITE
from .expansions import Germ
from .scales import compare

_CONTINUOUS = ("+", "*", "neg", "min", "max", "abs", "sqrt", *TRANSCENDENTAL)


def _by_expansion(term: Term, name: str, side: int) -> Term:
    for length in (2, 4, 8):
        with contextlib.suppress(Rejected), precision(128):
            germ = Germ(name, OO if side > 0 else -OO, term_of(side * 2**400), length)
            if not (series := germ.expansion(term)) or (growth := compare(series[0][0])) < 0:
                return ZERO
            if growth == 0 and type(series[0][1]) is not arb:
                return numbers.as_term(series[0][1])
            if growth > 0 and (signs := germ.signs(term)) in ({1}, {-1}):
                return OO if signs == {1} else -OO
    raise Undecided(f"no limit of {str(term)[:80]} was found")


def limit(term: Term, name: str, side: int, knows: Knows = knows_nothing) -> Term:
    """The limit, perhaps infinite, as the variable tends to side*oo, of a term that is defined far out.

    Other variables are finite parameters, of which all that `knows` affirms is true.
    """

    def known(condition: Term) -> bool:
        return knows(condition) if condition.free else holds(condition)

    def sign(number: Term) -> int:
        if number in INFINITE or is_plainly_positive(number):
            return -1 if number == -OO else 1
        if known(app(">", number, 0)):
            return 1
        if known(app("<", number, 0)):
            return -1
        raise Undecided(f"the limit depends on the sign of {number}")

    def of(part: Term) -> Term:
        if name not in part.free:
            return part
        if part.free == {name}:
            return _by_expansion(part, name, side)
        match part:
            case App("/", (top, bottom)):
                return of(top * bottom**-1)
            case App("^", (base, exponent)) if not isinstance(exponent, Num):
                return of(app("exp", exponent * app("log", base)))
            case App(op, args) if op in (*_CONTINUOUS, "^"):
                limits = [of(arg) for arg in args]
                infinite = {each for each in limits if each in INFINITE}
                if not infinite and all(map(known, conjuncts(defined(app(op, *limits))))):
                    return app(op, *limits)
                if op == "+" and len(infinite) == 1:
                    return infinite.pop()
                if op == "*" and infinite:
                    return -OO if sum(sign(each) < 0 for each in limits) % 2 else OO
                if infinite and (len(args) == 1 or op == "^"):
                    return _by_expansion(app(op, Var(name), *args[1:]), name, sign(limits[0]))
        raise Undecided(f"no limit of {str(part)[:80]} was found")

    return of(term)


def limit_of(formula: Term, name: str, point: Term, side: int, knows: Knows) -> Term:
    """The limit from above (side 1) or from below (-1), where all that `knows` affirms is true."""
    if point in (OO, -OO):
        require((point == OO) == (side < 0), "infinity has only one side")
        return limit(formula, name, -side, knows)
    return limit(substitute(formula, {name: point + side / Var(name)}), name, 1, knows)


@procedure
def limit_by_expansion(claim: Term, near: Term, signs: Term = TRUE) -> Iterator[Need]:
    """`limit(f, c, side) == v`, where f has a value between c and `near`."""
    sequent = Sequent.of(claim)
    (function, point, side), stated = stated_value(sequent, "limit", 3)
    wider, formula = real_function(function, sequent)
    require(len(wider.names) == len(sequent.names) + 1 and side in (ONE, -ONE), "one variable, from one side")
    require(is_finite_real(near) and (point in (OO, -OO) or is_finite_real(point)), "an end is not real")
    require((near.free | signs.free) <= set(sequent.names), "a hint has a variable of its own")
    (low, high), variable = (point, near) if side == ONE else (near, point), Var(wider.names[-1])
    between = [app("<", a, b) for a, b in ((low, variable), (variable, high)) if OO not in (-a, b)]
    found = limit_of(formula, variable.name, point, 1 if side == ONE else -1, conjuncts(signs).__contains__)
    yield sequent.under(all_of([app("<", low, high), signs]))
    yield wider.assuming(*between).under(defined(formula))
    yield sequent.under(defined(stated) if same(found, stated) else app("==", found, stated))
