"""Classes on the integers that a finite class settles: periodic ones, bounded ones, and windows."""

import contextlib
import functools
import itertools
import math
from collections.abc import Callable
from dataclasses import replace

from workbench.checker import clock
from workbench.checker.arithmetic.polynomials import whole
from workbench.checker.errors import Rejected, require
from workbench.checker.steps import Step, derive
from workbench.checker.terms import Family, Term, Var, app, is_op, subterms
from workbench.prover.explanations import told
from workbench.prover.goals import Findings, Goal

from ..classes.procedures.families import coordinates
from ..finite.procedures.classes import is_explicit
from .patterns import formula_of, shown
from .procedures.whole_classes import between, close_together, on_residues, one_period, plays_no_part
from .queries import ldim
from .solving import attempt

_WIDEST = 10**9
_SECONDS = 2.0
_MOST_ENTRIES = 1 << 20


def by_residues(goal: Goal) -> Findings:
    require(not goal.term.free, "the query is open")
    family = formula_of(goal.call.args[0])
    moduli = [whole(node.children[1]) or 1 for node in subterms(family) if is_op(node, "%")]
    residues = on_residues(family, period := math.lcm(*moduli))
    require(is_explicit(residues), "one period is too large to list")
    same = goal.call.rebuilt([one_period(goal.call, period), *goal.call.args[1:]])
    yield from (other := goal.about(same)).pursue()
    if other.value is not None:
        step = derive("periodic_class", goal.equals(other.value), *other.facts, period=period)
        yield step.explained(f"only remainders modulo {period} matter, so the class is finite")


def _least(statement: Callable[[int], Term], start: int) -> tuple[int, Step] | None:
    """The least bound from `start` on for which a statement is proved, with its step."""
    with contextlib.suppress(Rejected), clock.attempt(_SECONDS):
        if not isinstance(best := attempt(statement(_WIDEST)), Step):
            return None
        low, high = start - 1, _WIDEST
        while high - low > 1:
            middle = min(low + max(1, abs(low)), (low + high) // 2)
            if isinstance(found := attempt(statement(middle)), Step):
                high, best = middle, found
            else:
                low = middle
        return high, best.as_routine()
    return None


def _range(family: Family, name: str) -> tuple[list[int], list[Step]] | None:
    """The values of a whole variable that play a part, if they are bounded."""
    if not (top := _least(lambda end: plays_no_part(family, name, app(">", Var(name), end)), 0)):
        return None
    bottom = _least(lambda end: plays_no_part(family, name, app("<", Var(name), -end)), -top[0])
    return bottom and ([-bottom[0], top[0]], [bottom[1], top[1]])


def by_ranges(goal: Goal, family: Family) -> Findings:
    endless = [name for name, domain in family.variables if is_op(domain, "Z", "N")]
    ranges = {name: found for name in endless if (found := _range(family, name))}
    narrow = between(family, ends := {name: found[0] for name, found in ranges.items()})
    sides = (narrow.point, narrow.parameters)
    require(ends and any(all(is_op(d, "range", "set") for _, d in side) for side in sides), "it is infinite")
    yield from (other := goal.about(ldim(narrow))).pursue()
    if other.value is not None:
        premises = [*other.facts, *(step for _, steps in ranges.values() for step in steps)]
        said = ", ".join(f"{name} in {low}..{high}" for name, (low, high) in ends.items())
        step = derive("narrowed_class", goal.equals(other.value), *premises, ends=ends)
        yield step.explained(f"only {said} can matter, so the class is finite")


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
        if found := _least(functools.partial(close_together, family, label), 0):
            width, step = found
            count = (width + 1) ** len(family.parameters)
            claim = app("<=", goal.term, count.bit_length())
            yield derive("few_concepts_at_a_point", claim, step, label=label, width=width).explained(
                f"at most {count} concepts give a point the label {label:d}, and each level halves them"
            )
            yield from _tree_nearby(goal, family, 2 * width + 2)
            return
