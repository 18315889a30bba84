"""Divisibility, by the shortest period with which the remainders in a statement repeat."""

import contextlib
import math

from flint import fmpz

from workbench.checker.errors import Rejected
from workbench.checker.sequents import sequent_of
from workbench.checker.steps import Step
from workbench.checker.terms import Term, subterms
from workbench.theories.algebra.procedures.residues import MOST_CASES, Cycle, division

from ..proving import by

_LATER_STARTS = 8


def by_period(statement: Term) -> Step | None:
    sequent = sequent_of(statement)
    moduli = [parts[1] for node in subterms(sequent.body) if node.free and (parts := division(node))]
    if not moduli or (modulus := math.lcm(*moduli)) > MOST_CASES:
        return None
    # By Euler's theorem this is a period of every power, once that holds all the factors it ever will.
    longest = math.lcm(modulus, int(fmpz(modulus).euler_phi()))
    periods = [period for period in range(1, min(longest, MOST_CASES) + 1) if longest % period == 0]
    for start in (0, modulus.bit_length() + _LATER_STARTS):
        with contextlib.suppress(Rejected):
            for period in (each for each in periods if Cycle(sequent, start, each).repeats(sequent.body)):
                with contextlib.suppress(Rejected):
                    step = by("residues", statement, start=start, period=period)
                    return step.explained(
                        f"the remainders repeat with period {period}, and it holds for each"
                    )
    return None
