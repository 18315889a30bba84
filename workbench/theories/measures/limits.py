"""No finite sample teaches a concept that is a limit of others."""

import itertools
from collections.abc import Iterator

from workbench.checker.errors import require
from workbench.checker.evaluate import folded_app
from workbench.checker.sequents import Block
from workbench.checker.terms import OO, REALS, Call, Term, Var, app, fresh, term_of
from workbench.prover.citing import chained, function
from workbench.prover.goals import Findings, Goal
from workbench.prover.reals.witnesses import succeeds

from ..classes.families import indexed, point_term
from ..classes.procedures.patterns import values_in
from .outer_functions import by_affine_space
from .reductions import attempted, cited
from .tabulation import require_formula

_MOST_STARTS = 4


def members(block: Block) -> list[tuple[Term, ...]]:
    """A few small points or concepts."""
    grid = itertools.islice(itertools.product(map(term_of, (1, 0, 2, -1)), repeat=len(block.names)), 256)
    return list(itertools.islice((each for each in grid if succeeds(values_in, block, each)), _MOST_STARTS))


def _curves(concept: Block, s: Term) -> Iterator[tuple[Term, str]]:
    """One real parameter moves a little, from a small concept."""
    moving = [place for place, (_, domain) in enumerate(concept.variables) if domain == REALS]
    for start, place, step in itertools.product(members(concept), moving[::-1], (-s / 2, s / 2)):
        curve = app(
            "tuple", *start[:place], moved := folded_app("+", start[place], step), *start[place + 1 :]
        )
        yield curve, f"{concept.value} = {curve if len(start) > 1 else moved}"


def by_limits(goal: Goal) -> Findings:
    require_formula(goal)
    subject = goal.call.args[0]
    formula, endless = indexed(subject), app(">=", goal.term, OO)
    require(any(domain == REALS for _, domain in formula.point.variables), "no point is near another")
    yield from [None] * 3
    yield from goal.after(by_affine_space)
    require(goal.upper == OO, "a sample teaches each concept")
    s = Var(fresh("s", formula.concept.names))
    for curve, named in _curves(formula.concept, s):
        recursive = Call("rtd", (subject,))
        if step := attempted(
            cited, goal, app(">=", recursive, OO), "curve_of_limits", F=subject, c=function(s.name, curve)
        ):
            if goal.term != recursive:
                step = chained(
                    endless,
                    cited(goal, app(">=", goal.term, recursive), "recursive_teaching", F=subject),
                    step,
                )
            yield step.explained(
                f"of the concepts with {named} for 0 < {s} < 1, a finite sample of one fits others nearby"
            )
        yield None
    starts = members(formula.concept) if goal.call.name == "teaching" else ()
    for start, (curve, named) in itertools.product(starts, list(_curves(formula.concept, s))):
        if step := attempted(
            cited, goal, endless, "limit_of_concepts", F=subject, f=start, c=function(s.name, curve)
        ):
            yield step.explained(
                f"any finite sample of the concept with {formula.concept.value} = {point_term(start)} "
                f"also fits that with {named} for a small {s}"
            )
        yield None
