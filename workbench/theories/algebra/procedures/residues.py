"""Divisibility: remainders repeat, so one period shows them all."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from flint import fmpq

from workbench.checker.arithmetic.polynomials import cancelled, whole
from workbench.checker.errors import require
from workbench.checker.evaluate import holds
from workbench.checker.registry import Need, procedure
from workbench.checker.sequents import Sequent, definedness, sequent_of
from workbench.checker.statements import all_of, implication
from workbench.checker.terms import NATURALS, App, Num, Term, Var, is_op, substitute, term_of

MOST_CASES = 20_000


def division(term: Term) -> tuple[Term, int] | None:
    """The dividend and the modulus of `a % m`, or of `a/m in Z`."""
    match term:
        case App("%", (dividend, divisor)) | App("in", (App("/", (dividend, divisor)), App("Z"))):
            return (dividend, abs(modulus)) if (modulus := whole(divisor)) else None
    return None


@dataclass(frozen=True)
class Cycle:
    """Steps of `period` in any one variable. Those in N are at least `start`."""

    sequent: Sequent
    start: int
    period: int

    def repeats(self, term: Term) -> bool:
        """Whether such a step keeps the value of the term."""
        if not term.free:
            return True
        if parts := division(term):
            return self._keeps_remainder(*parts)
        return isinstance(term, App) and all(map(self.repeats, term.args))

    def _keeps_remainder(self, term: Term, modulus: int) -> bool:
        match term:
            case Var():
                return self.period % modulus == 0
            case App("+" | "*" | "neg", args):
                return all(self._keeps_remainder(arg, modulus) for arg in args)
            case App("^", (base, Num(exponent))) if exponent.denominator == 1 and exponent >= 0:
                return self._keeps_remainder(base, modulus)
            case App("^", (base, exponent)) if (number := whole(base)) is not None and len(
                exponent.free
            ) == 1:
                (name,) = exponent.free
                first = whole(cancelled(substitute(exponent, {name: term_of(self.start)})))
                slope = whole(cancelled((exponent - (first or 0)) / (Var(name) - self.start)))
                if first is None or slope is None or min(first, slope) < 0:
                    return False
                later = pow(number, first + slope * self.period, modulus)
                return (name, NATURALS) in self.sequent.variables and later == pow(number, first, modulus)
        return whole(term) is not None


@procedure
def residues(claim: Term, start: int, period: int) -> Iterator[Need]:
    """It holds below `start`, and for one period from there under only the conditions that repeat."""
    sequent = sequent_of(claim)
    domains, cycle = [domain for _, domain in sequent.variables], Cycle(sequent, start, period)
    require(all(is_op(domain, "N", "Z") for domain in domains), "the variables must be whole")
    require(start == 0 or (start > 0 and domains == [NATURALS]), "a later start needs one variable, in N")
    require(period > 0 and start + period ** len(domains) <= MOST_CASES, "there are too many cases")
    require(cycle.repeats(sequent.body), "the statement does not repeat")
    early = implication(all_of(sequent.conditions), sequent.body)
    late = implication(all_of(filter(cycle.repeats, sequent.conditions)), sequent.body)
    for point in itertools.product(range(start + period), repeat=len(domains)):
        values = dict(zip(sequent.names, map(fmpq, point), strict=True))
        require(holds(early if sum(point) < start else late, values), "the claim fails at a residue")
    yield from definedness(claim)
