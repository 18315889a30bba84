"""A term as a sum of addends, or as a product of powers, as it is written."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.evaluate import folded
from workbench.checker.terms import ONE, ZERO, App, E, Term, Var, app
from workbench.prover.reals.linear_forms import addends
from workbench.prover.reals.zeros import linear_in


def raised(base: Term, power: Term) -> Term:
    return base if power == ONE or base == ONE else base**power


def times(*factors: Term) -> Term:
    return app("*", *(factor for factor in factors if factor != ONE))


@dataclass(frozen=True)
class Factors:
    """`constant*exp(exponent)` times each base to its power. The constant and the powers are fixed."""

    constant: Term
    powers: Mapping[Term, Term]
    exponent: Term = ZERO

    @classmethod
    def of(cls, term: Term, name: str) -> "Factors":
        constants, powers, exponents = list[Term](), dict[Term, Term](), list[Term]()

        def collect(part: Term, power: Term) -> None:
            is_whole = whole(power) is not None
            match part:
                case _ if name not in part.free:
                    constants.append(raised(part, power))
                case App("*", args) if is_whole:
                    for arg in args:
                        collect(arg, power)
                case App("/", (top, bottom)) if is_whole:
                    collect(top, power)
                    collect(bottom, -power)
                case App("neg", (inner,)) if is_whole:
                    collect(-ONE, power)
                    collect(inner, power)
                case App("exp", (inner,)):
                    exponents.extend(times(power, each) for each in addends(inner))
                case App("^", (base, above)) if name in above.free:
                    exponents.append(times(power, above, ONE if base == E else app("log", base)))
                case App("^", (base, above)) if is_whole or whole(above) is None:
                    collect(base, cancelled(power * above))
                case App("sqrt", (inner,)):
                    collect(inner, cancelled(power * Fraction(1, 2)))
                case _:
                    powers[part] = cancelled(powers.get(part, ZERO) + power)

        collect(term, ONE)
        exponent = app("+", *exponents)
        if exponents[1:] and (line := linear_in(exponent, name)):
            exponent = line[0] * Var(name) + cancelled(-line[0] * line[1])
        kept = {base: power for base, power in powers.items() if power != ZERO}
        return cls(folded(times(*constants)), kept, ZERO if cancelled(exponent) == ZERO else exponent)

    @property
    def varying(self) -> "Factors":
        return replace(self, constant=ONE)

    @property
    def term(self) -> Term:
        growth = ONE if self.exponent == ZERO else app("exp", self.exponent)
        return times(self.constant, *(raised(*pair) for pair in self.powers.items()), growth)

    def split(self, is_first: Callable[[Term, Term], bool]) -> tuple["Factors", "Factors"]:
        """The powers that pass the test, and all the rest."""
        first = {base: power for base, power in self.powers.items() if is_first(base, power)}
        rest = {base: power for base, power in self.powers.items() if base not in first}
        return Factors(ONE, first), replace(self, powers=rest)

    def sign(self, sign_of: Callable[[Term], int]) -> int:
        odd = (base for base, power in self.powers.items() if (whole(power) or 0) % 2)
        return math.prod(map(sign_of, (self.constant, *odd)))
