"""Classes on the integers that a finite class settles: those that repeat, and windows of bounded width."""

import itertools
import math
from dataclasses import replace

from .. import clock
from ..checker.errors import require
from ..checker.families import coordinates
from ..checker.finite.classes import is_explicit
from ..checker.polynomials import whole
from ..checker.rules.littlestone import close_together, ldim, on_residues
from ..core.goals import Findings, Goal
from ..core.steps import Step, told
from ..language.terms import Family, app, is_op, subterms
from ..verify import derive
from .patterns import attempt, shown

_WIDEST = 10**9
_SECONDS = 2.0
_MOST_ENTRIES = 1 << 20


def by_residues(goal: Goal, family: Family) -> Findings:
    moduli = [whole(node.children[1]) or 1 for node in subterms(family) if is_op(node, "%")]
    residues = on_residues(family, period := math.lcm(*moduli))
    require(is_explicit(residues), "one period is too large to list")
    yield from (other := goal.about(ldim(residues))).pursue()
    if other.value is not None:
        step = derive("periodic_class", goal.equals(other.value), *other.facts, period=period)
        yield step.explained(f"only remainders modulo {period} matter, so the class is finite")


def _width(family: Family, label: bool) -> tuple[int, Step] | None:
    """The least difference of parameters that two concepts with this label at a point never pass."""
    if not isinstance(best := attempt(close_together(family, label, _WIDEST)), Step):
        return None
    low, high = -1, _WIDEST
    while high - low > 1:
        middle = min(2 * low + 2, (low + high) // 2)
        if isinstance(found := attempt(close_together(family, label, middle)), Step):
            high, best = middle, found
        else:
            low = middle
    return high, best


def _tree_nearby(goal: Goal, family: Family, reach: int) -> Findings:
    """A tree of the finite class near the origin is one of the whole class."""
    box = {"Z": app("range", -reach, reach), "N": app("range", 0, 2 * reach)}
    part = replace(
        family, variables=tuple((name, box.get(str(over), over)) for name, over in family.variables)
    )
    require((2 * reach + 1) ** len(part.variables) <= _MOST_ENTRIES and is_explicit(part), "it is too large")
    other = goal.about(ldim(part))
    yield from other.pursue(lambda: other.lower == goal.upper)
    for tree in itertools.islice((s.shows["tree"] for _, s in told(other.facts) if "tree" in s.shows), 1):
        claim = app(">=", goal.term, len(tree["nodes"]).bit_length())
        leaves = [[leaf[name] for name in family.parameter_names] for leaf in tree["leaves"]]
        yield shown(claim, [*map(coordinates, tree["nodes"])], leaves)


def by_width(goal: Goal, family: Family) -> Findings:
    for label in (True, False):
        found = None
        with clock.attempt(_SECONDS):
            found = _width(family, label)
        if found:
            width, step = found
            count = (width + 1) ** len(family.parameters)
            claim = app("<=", goal.term, count.bit_length())
            yield derive(
                "few_concepts_at_a_point", claim, step.as_routine(), label=label, width=width
            ).explained(
                f"at most {count} concepts give a point the label {label:d}, and each level halves them"
            )
            yield from _tree_nearby(goal, family, 2 * width + 2)
            return
