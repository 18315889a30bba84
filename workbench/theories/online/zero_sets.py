"""The upper bound on the Littlestone dimension of a combination of equations."""

import contextlib

from workbench.checker import clock
from workbench.checker.errors import Rejected
from workbench.checker.steps import Step
from workbench.checker.terms import Family, Term, app
from workbench.prover.proving import by, prove

from ..classes.procedures.patterns import plain_family
from .procedures.littlestone import ldim, never_null
from .procedures.zero_sets import ZeroSet, combined_dimension, zero_sets

_SECONDS = 3.0


def _never_null(family: Family, zeros: ZeroSet) -> Step | bool:
    with contextlib.suppress(Rejected), clock.attempt(_SECONDS):
        return zeros.has_constant or prove(never_null(family, zeros)).as_routine()
    return False


def equation_bound(subject: Term) -> Step:
    """`ldim <= d`, if the formula is a combination of equations as it stands."""
    family = plain_family(subject)
    parts, facts = zero_sets(family)
    nonzero = [_never_null(family, zeros) for zeros in parts]
    ranks = [len(zeros.coefficients) - bool(flag) for zeros, flag in zip(parts, nonzero, strict=True)]
    claim = app("<=", ldim(subject), combined_dimension(ranks, facts))
    premises = (flag for flag in nonzero if isinstance(flag, Step))
    step = by("equations_in_spans", claim, *premises, nonzero=list(map(bool, nonzero)))
    if not parts:
        return step.explained(f"the parameters matter only through {facts} yes-or-no facts")
    if len(parts) + facts > 1:
        sizes = ", ".join(map(str, ranks))
        return step.explained(f"a Boolean combination of zero sets, of dimensions at most {sizes}, is stable")
    never = ", and never the zero function" if nonzero[0] else ""
    label = "negative" if parts[0].is_complement else "positive"
    return step.explained(
        f"the equations lie in a space of dimension {len(parts[0].coefficients)}{never}, "
        f"and each {label} label in a tree lowers that dimension"
    )
