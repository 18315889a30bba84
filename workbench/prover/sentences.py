"""The lines of an argument, with the details that a search leaves out."""

from collections.abc import Iterator, Sequence

from ..checker.steps import Step
from ..checker.terms import Term
from .explanations import OUTLINES, told


def sentences(conclusions: Sequence[Step]) -> Iterator[tuple[int, Term | None, str]]:
    """Each with its depth, and the claim that it accounts for if it is a step's first."""
    for depth, step in told(conclusions):
        if step.rule in OUTLINES and OUTLINES[step.rule] in step.why:
            from .reals.narration import narrated

            is_named = step in conclusions or not step.why.startswith(OUTLINES[step.rule])
            first, *rest = narrated(step, is_named)
            yield depth, step.claim, first
            yield from ((depth + 1, None, line) for line in rest)
        elif step.why:
            yield depth, step.claim, step.why
