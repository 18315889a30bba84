"""High powers as real numbers of their own, so that none is expanded."""

import itertools
from collections.abc import Iterator

from workbench.checker.steps import Step
from workbench.checker.terms import Num, Term, app, subterms

from .deduction import Decide, Deduction
from .loops import is_high_power
from .problems import Fact, Problem, Supply


def _facts(problem: Problem) -> Iterator[Fact]:
    terms = subterms(app("list", problem.sequent.body, *problem.conditions))
    powers = [power.children for power in dict.fromkeys(filter(is_high_power, terms))]
    for base, exponent in powers:
        yield problem.cite("power_values", x=base, a=exponent)
        yield problem.cite("power_sizes", app(">", base, 0), x=base, a=exponent)
        if isinstance(exponent, Num) and exponent.value % 2 == 0:
            yield problem.cite("even_power", x=base, a=exponent)
    for (x, a), (y, b) in itertools.permutations(powers, 2):
        if x != y:
            signs = app(">=", x, 0), app(">=", y, 0)
            yield from (problem.cite("larger_base", *signs, x=u, y=v, a=a) for u, v in ((x, y), (y, x)))
        if a != b:
            yield problem.cite("power_values", x=y, a=a)
            yield problem.cite("larger_exponent", app(">", y, 0), app("!=", y, 1), x=y, a=a, b=b)


def by_high_powers(statement: Term, decide: Decide) -> Step:
    deduction = Deduction(decide, lambda problem: Supply(list(_facts(problem))), is_total=is_high_power)
    return deduction.show(statement).explained("a power grows with its base, and above 1 with its exponent")
