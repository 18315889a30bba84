"""The tactic that moves one variable to where the gap between the sides is least."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.polynomials import Ring, cancelled, monomial
from workbench.checker.calculus import derivative
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.rules.analysis import monotone_parts
from workbench.checker.rules.restatements import halves_of
from workbench.checker.sequents import gap, under
from workbench.checker.steps import Step, derive
from workbench.checker.terms import ONE, ZERO, Binder, Term, Var, app, is_op, substitute

from .counterexamples import Fails
from .decision_procedures import by_sampling
from .linear import linear_attempt
from .search import Search, Signs, opaque_parts
from .tidying import shortest
from .zeros import ends_of, stated_conditions, zeros


def _region(statement: Binder, name: str, anchor: Term, above: bool) -> list[Term]:
    """The conditions that stay true on the way from the anchor to the variable."""
    stated = stated_conditions(statement)
    region = [condition for condition in stated if name not in condition.free]
    region.append(app(">" if above else "<", Var(name), anchor))
    for condition in stated:
        with contextlib.suppress(Rejected):
            way = monotone_parts(statement, name, anchor, above, False, [condition])[2]
            if condition not in region and isinstance(linear_attempt(way, 12), Step):
                region.append(condition)
    return region


def _plan(search: Search, statement: Binder, name: str, anchor: Term, above: bool) -> dict[str, Any]:
    """The rule's data, unless samples show that its premises are false."""
    region = _region(statement, name, anchor, above)
    for strict in (False, True)[: 1 + (gap(statement.body)[1] == ">")]:
        with contextlib.suppress(Fails):
            for part in monotone_parts(statement, name, anchor, above, strict, region)[:2]:
                by_sampling(search, part, 0)
            return {"name": name, "anchor": anchor, "above": above, "strict": strict, "region": region}
    raise Undecided("the gap does not grow from there")


def _labelled(label: str, step: Step) -> Step:
    return step.explained(f"{label}: {step.why}" if step.why else label)


def _summands(statement: Term) -> int:
    function = normal(gap(statement.children[-1])[0])
    return len(function.children) if is_op(function, "+") else 1


def _carried_out(search: Search, statement: Binder, plan: dict[str, Any], depth: int) -> Step:
    start, slope, _ = monotone_parts(statement, **plan)
    name, anchor = plan["name"], plan["anchor"]
    sign, way = ("positive", "rises") if plan["above"] else ("negative", "falls")
    at_anchor = search.need(start, depth)
    if (first := shortest(start.body.children[0])).free:
        at_anchor = _labelled(f"at {name} = {anchor} it is {first}", at_anchor)
    else:
        at_anchor = at_anchor.as_routine()
    # A derivative with fewer terms costs no depth: such a chain ends by itself, as for a Taylor polynomial.
    depth += _summands(slope) < _summands(statement)
    rising = search.need(slope, depth)
    sign += "" if plan["strict"] else " or 0"
    label = f"its derivative in {name}, {shortest(slope.body.children[0])}, is {sign}"
    step = search.by("monotone", statement, 0, at_anchor, _labelled(label, rising), **plan)
    there = "" if first.free else f", where it is {first}"
    return step.explained(f"the gap between the sides grows as {name} {way} from {anchor}{there}")


def _from_anchor(search: Search, statement: Binder, name: str, anchor: Term, depth: int) -> Step:
    signs, test = Signs(statement), app(">=", Var(name), anchor)
    if (above := signs(test)) or signs(app("<=", Var(name), anchor)):
        return _carried_out(search, statement, _plan(search, statement, name, anchor, above), depth)
    halves = zip(halves_of(statement, test), (True, False), strict=True)
    plans = [(half, _plan(search, half, name, anchor, above)) for half, above in halves]
    return derive("dichotomy", statement, *(_carried_out(search, *each, depth) for each in plans), test=test)


def _from_any(search: Search, statement: Binder, name: str, anchors: Sequence[Term], depth: int) -> Step:
    for anchor in anchors:
        with contextlib.suppress(Rejected, Fails):
            return _from_anchor(search, statement, name, anchor, depth)
    raise Undecided("no anchor will do")


def _isolated(function: Term, name: str) -> Iterator[Term]:
    """Factors by which to divide, so that a logarithm or the variable itself leaves the derivative."""
    ring = Ring(function)
    top, bottom = ring.fraction(function)
    for atom in ring.atoms if bottom.is_one() else ():
        if (is_op(atom, "log", "atan", "erf") and name in atom.free) or atom == Var(name):
            linear = [(c, powers) for c, powers in ring.monomials(top) if powers.pop(atom, 0)]
            if (
                name in (factor := app("+", *(monomial(*parts) for parts in linear))).free
                and atom not in Ring(factor).atoms
            ):
                yield factor


def _anchors(statement: Binder, name: str, signs: Signs) -> tuple[list[Term], list[Term], list[Term]]:
    """Where the sides meet, where the slope vanishes, and where the domain ends."""
    function, _ = gap(statement.body)
    level = []
    for zero in zeros(signs.laws.normal(derivative(function, name)), name):
        with contextlib.suppress(Rejected):
            level.append(signs.laws.normal(zero))
    ends = [end.point for end in ends_of(stated_conditions(statement), name, signs)]
    meeting = []
    for guess in dict.fromkeys((*level, *ends, ZERO, ONE, *map(Var, sorted(function.free - {name})))):
        with contextlib.suppress(Rejected):
            meeting += [guess] * (signs.laws.normal(substitute(function, {name: guess})) == ZERO)
    return meeting, level, ends


def by_slopes(search: Search, statement: Binder, depth: int) -> Step | None:
    if not depth or statement not in search.normal or not opaque_parts(statement.body):
        return None
    (function, op), signs = gap(statement.body), Signs(statement)
    found = {}
    for name in sorted(function.free):
        with contextlib.suppress(Rejected):
            found[name] = _anchors(statement, name, signs)

    def cost(name: str) -> tuple[bool, int]:
        slope = signs.laws.normal(derivative(function, name))
        return not found[name][0], len(opaque_parts(slope))

    names = sorted(found, key=cost)
    for name in names:
        with contextlib.suppress(Rejected):
            return _from_any(search, statement, name, found[name][0], depth - 1)
    for name in names if depth > 1 else ():
        meeting, level, ends = found[name]
        with contextlib.suppress(Rejected):
            others = [anchor for anchor in dict.fromkeys((*level, *ends)) if anchor not in meeting]
            return _from_any(search, statement, name, others, depth - 2)
        # The lowest point may be inside the domain for some values of the others, and outside for the rest.
        for low, end in itertools.product(level, ends):
            if cancelled(low - end).free:
                with contextlib.suppress(Rejected, Fails):
                    halves = halves_of(statement, test := app(">=", low, end))
                    steps = [_from_any(search, half, name, (low, end), depth - 2) for half in halves]
                    return derive("dichotomy", statement, *steps, test=test)
    for factor in dict.fromkeys(factor for name in found for factor in _isolated(function, name)):
        for side in (factor, cancelled(-factor)):
            if signs(positive := app(">", side, 0)) and search.is_new(
                _isolated, statement, side, depth, search.budget
            ):
                search.normal.add(quotient := under(statement, app(op, cancelled(function / side), 0)))
                if step := search.attempt(quotient, depth):
                    return search.from_lemmas(statement, [signs.proved[positive], step])
    return None
