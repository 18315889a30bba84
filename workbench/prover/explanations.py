"""The steps of a derivation that are told to people."""

from collections.abc import Iterable, Iterator

from ..checker.steps import Step
from ..checker.terms import Term

# What these rules' steps say during a search, which drops most of them. The display fills it in.
OUTLINES = {
    "farkas": "if it failed, linear combinations of the conditions would give a contradiction",
    "cover": "by interval arithmetic and expansions, cell by cell",
    "solver": "Z3 shows that no values make it fail",
}


def told(conclusions: Iterable[Step]) -> Iterator[tuple[int, Step]]:
    """The steps that have something to say or show, conclusions first, each with its depth among them."""
    seen: set[Step] = set()
    stack = [(0, step) for step in reversed(list(conclusions))]
    while stack:
        depth, step = stack.pop()
        if step not in seen and not step.routine:
            seen.add(step)
            if step.why or step.shows:
                yield depth, step
            stack += [(depth + bool(step.why), premise) for premise in reversed(step.premises)]


def counterexample_in(*steps: Step) -> dict[str, Term]:
    """The first that the steps show. It is empty if they show none."""
    return next(filter(None, (step.shows.get("counterexample") for _, step in told(steps))), {})
