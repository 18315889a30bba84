"""Whether renaming the classes only reorders operands and conditions. A theorem confirms it."""

import collections
import functools
from collections.abc import Hashable, Mapping, Sequence

from workbench.checker.definedness import defined
from workbench.checker.equivalence import same
from workbench.checker.errors import require
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import TRUE, App, Call, Term, Var, app, is_op
from workbench.prover.citing import Citation
from workbench.prover.proving import by, prove


def _shape(term: Term, renamed: Mapping[str, str], shapes: dict[Hashable, int], seen: dict[Term, int]) -> int:
    """A number that two terms share only if they agree up to the order of commutative operands."""
    if term not in seen:
        require(isinstance(term, App | Var) or not term.free, "a loop is not written out")
        key: Hashable = renamed.get(term.name, term.name) if isinstance(term, Var) else term
        if isinstance(term, App) and term.free:
            parts = [_shape(arg, renamed, shapes, seen) for arg in term.args]
            is_unguarded = term.op in ("and", "or") and defined(term) == TRUE
            commutes = is_unguarded or term.op in ("+", "*", "min", "max", "==", "!=")
            key = (term.op, *(sorted(parts) if commutes else parts))
        seen[term] = shapes.setdefault(key, len(shapes))
    return seen[term]


@functools.lru_cache(maxsize=16)
def is_symmetric(losses: tuple[Term, ...], conditions: tuple[Term, ...]) -> bool:
    """Whether a swap and a rotation, which generate all renamings of the classes, change nothing."""
    labels, shapes = list(range(len(losses))), dict[Hashable, int]()

    def outline(order: Sequence[int]) -> object:
        names = {f"{letter}{k}": f"{letter}{image}" for letter in "fp" for k, image in enumerate(order)}
        shape = functools.partial(_shape, renamed=names, shapes=shapes, seen={})
        return dict(zip(order, map(shape, losses), strict=True)), collections.Counter(map(shape, conditions))

    return outline(labels) == outline([1, 0, *labels[2:]]) == outline([*labels[1:], 0])


def _reordered(need: Term) -> Step:
    """Most are the same, up to spelling, as an equation of a term with itself, or as a condition."""
    context = Sequent.of(need)
    if is_op(context.body, "==") and same(*context.body.children):
        return by("identity", context.under(app("==", *[context.body.children[1]] * 2)))
    known = (each for each in context.conditions if same(each, context.body))
    return by("consequence", context.under(given), facts=[]) if (given := next(known, None)) else prove(need)


@functools.lru_cache(maxsize=16)
def treats_alike(claim: Term) -> Step:
    context = Sequent.of(claim)
    values = dict(zip("KLSP", context.body.children, strict=True))
    if (assumed := values.pop("P")) == TRUE:
        return Citation("alike_by_generators", context, **values).step(prover=_reordered)
    everywhere = treats_alike(context.under(Call("treats_alike", (*values.values(), TRUE))))
    return Citation("alike_distributions", context, **values, P=assumed).step(everywhere, prover=_reordered)
