"""A true inequality is spoilt in one narrow place, or only far out. The prover must not be fooled."""

import random
from fractions import Fraction

from random_terms import term, truth_at
from scale import cases

from workbench.checker.statements import forall, negation
from workbench.checker.terms import REALS, Num, Var, app
from workbench.prover.proving import Effort, decide
from workbench.reading.parser import form

# Each is at least 0 for u > 0.
GAPS = (
    *("exp(u) - 1 - u", "u - 1 - log(u)", "u - sin(u)", "u - tanh(u)", "(1 + u)*log(1 + u) - u", "u^2"),
    *("cosh(u) - 1 - u^2/2", "log(1 + u) - u/(1 + u)", "1 - erf(u)", "sqrt(u) - log(1 + u)", "1 + cos(u)"),
    *("u - atan(u)", "u^u - u", "log(1 + exp(-u))"),
)
# Each is more than 1 where z, the offset from the spot in units of the width, is 0; and fades.
WELLS = ("2*exp(-z^2)", "2/(1 + z^4)", "max(0, 2 - abs(z))", "2/cosh(z)", "2*exp(-abs(z))")
# Each passes 1 before r, the distance in units of the far point's, reaches 1.
RAMPS = ("2*r", "2*r^2", "exp(r) - 1", "2*log(1 + r)", "2*tanh(r)")


def planted(rng):
    """A false statement, and a point at which it fails."""
    names = rng.choice(("x", "x", "x", "xy"))
    gap = app(
        "+", *(form(rng.choice(GAPS), u=Fraction(rng.randint(1, 6), 2) * Var(n)) for n in (*names, "x"))
    )
    point = {name: Fraction(rng.randint(1, 5 * 10**6), 10**6) for name in names}
    if rng.random() < 0.5:
        scale = 10 ** rng.randint(3, 12)
        # Through a function, the spot cannot be read off the formula.
        hide = rng.choice(("u", "u^3", "exp(u)", "log(1 + u)"))
        offset = form(hide, u=Var("x")) - form(hide, u=Num(point["x"]))
        dent = form(rng.choice(WELLS), z=scale * offset)
    else:
        point["x"] = Fraction(10 ** rng.randint(3, 12))
        dent = form(rng.choice(RAMPS), r=Var("x") / point["x"])
    body = app(rng.choice((">", ">=")), gap + 1, (gap + 1) * dent)
    return forall([(name, REALS) for name in names], [app(">", Var(n), 0) for n in names], body), point


def test_planted_counterexamples_are_never_proved_and_mostly_found():
    count, refuted = cases(10), 0
    for rng in map(random.Random, range(count)):
        statement, point = planted(rng)
        assert truth_at(statement.body, **point) is False
        step = decide(statement, Effort.THOROUGH)
        assert step is None or step.claim == negation(statement), statement
        refuted += step is not None
    assert refuted >= 0.9 * count


def test_a_well_in_two_variables_at_once():
    statement = term("forall (x, y): x^2 + y^2 + 1 > 2*exp(-1e24*((x - 0.37)^2 + (y + 0.21)^2))")
    assert decide(statement, Effort.THOROUGH).claim == negation(statement)
