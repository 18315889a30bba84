"""The value of a term with no query in it, written as simply as can be proved."""

import contextlib
from collections.abc import Iterator

from ..checker.errors import Rejected
from ..checker.evaluate import literal, value
from ..checker.normal import normal
from ..core.goals import Findings, Goal
from ..language.terms import Num, Term, is_op, subterms
from .prover import decide


def _size(term: Term) -> int:
    return sum(100 if is_op(node, "sauer") or hasattr(node, "variables") else 1 for node in subterms(term))


def _candidates(term: Term) -> Iterator[Term]:
    if not term.free:
        yield (term := literal(value(term)))
        if isinstance(term, Num):
            return
    import sympy

    from ..backends.symbolic import from_sympy, to_sympy

    expression = sympy.expand_func(to_sympy(term).doit())
    yield from_sympy(sympy.together(sympy.expand(expression)))
    yield from_sympy(expression)
    yield normal(term)


def simplest(goal: Goal) -> Findings:
    """SymPy proposes forms, and the shortest one that the checker accepts is the answer."""
    forms: list[Term] = []
    with contextlib.suppress(Rejected):
        forms.extend(_candidates(goal.term))
    for candidate in sorted([*forms, goal.term], key=_size):
        claim = goal.equals(candidate)
        if (step := decide(claim)) and step.claim == claim:
            yield step
            return
