"""Upper bounds on the growth function that hold for every n."""

import contextlib
from collections.abc import Iterator

from workbench.checker import clock
from workbench.checker.errors import Rejected
from workbench.checker.steps import Step
from workbench.checker.terms import OO, Family, Term
from workbench.prover.proving import prove
from workbench.prover.wording import in_words, plural

from ..classes.procedures.dimension import never_zero
from ..classes.procedures.families import family_of
from ..classes.procedures.spans import span_of
from ..classes.procedures.thresholds import most_runs, sweep
from ..classes.upper_bounds import dimension_by_shape
from .counts import Recipe
from .procedures.growth_counts import runs_count, sauer_count, span_count, sweep_count

_SECONDS_FOR_A_CONSTRAINT = 1.0


def _by_runs(family: Family) -> Recipe:
    axis, runs = most_runs(family)
    why = (
        f"as {axis} grows, a labeling has at most {plural(runs[0], 'run')} if it starts with 0, and "
        f"{runs[1]} if with 1; r runs can be placed in binomial(n - 1, r - 1) ways"
    )
    return Recipe(runs_count(runs), "growth_by_runs", {}, why)


def _by_sweep(family: Family) -> Recipe:
    axis, changes, returns = sweep(family)
    why = f"as {axis} grows, the label of each point changes at most {plural(changes, 'time')}"
    return Recipe(
        sweep_count(changes, returns), "growth_by_sweep", {}, why + ", and ends as it began" * returns
    )


def _by_span(family: Family) -> Recipe:
    span = span_of(family)
    functions, nonzero = span.functions(), span.has_constant() and span.op not in ("==", "!=")
    with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_A_CONSTRAINT):
        nonzero = nonzero or bool(prove(never_zero(family)))
    why = f"n points cut the combinations of {in_words(functions)} by n hyperplanes through 0 (Cover)"
    why += ", and the zero combination may add a labeling" * (not nonzero)
    return Recipe(span_count(span.op, len(functions), nonzero), "growth_by_span", {"nonzero": nonzero}, why)


def by_formula(subject: Term) -> Iterator[Recipe]:
    for way in (_by_runs, _by_span, _by_sweep):
        with contextlib.suppress(Rejected):
            yield way(family_of(subject))


def by_dimension(most: Term) -> Recipe:
    """Its step needs the premise `vc <= most`."""
    why = (
        f"sauer(n, {most}), by the Sauer-Shelah lemma" if most != OO else "n points have 2^n labelings in all"
    )
    return Recipe(sauer_count(most), "growth_by_dimension", {"dimension": most}, why)


def growth_ceilings(subject: Term, size: Term) -> Iterator[Step]:
    """Steps for `growth(subject, size) <= ...` that need no search."""
    for recipe in by_formula(subject):
        with contextlib.suppress(Rejected):
            yield recipe.step("<=", subject, size)
    known = dimension_by_shape(subject)
    yield by_dimension(known.claim.children[1] if known else OO).step(
        "<=", subject, size, *filter(None, [known])
    )
