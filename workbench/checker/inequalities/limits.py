"""Limits at infinity."""

import contextlib

from flint import arb

from ..arithmetic import numbers
from ..arithmetic.balls import precision
from ..arithmetic.normal import is_plainly_positive
from ..arithmetic.pieces import Knows, knows_nothing
from ..definedness import defined
from ..errors import Rejected, Undecided
from ..evaluate import holds
from ..operators import TRANSCENDENTAL
from ..statements import conjuncts
from ..terms import OO, ZERO, App, Num, Term, Var, app, term_of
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
