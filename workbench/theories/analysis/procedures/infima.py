"""Functions of one score. An inequality bounds an infimum from below, and a probe from above."""

from collections.abc import Callable, Generator

from workbench.checker.arithmetic.pieces import Knows
from workbench.checker.calculus import continuity, derivative
from workbench.checker.definedness import defined
from workbench.checker.errors import require
from workbench.checker.inequalities.limits import limit
from workbench.checker.obligations import Need
from workbench.checker.statements import conjuncts
from workbench.checker.terms import OO, Term, Var, app, substitute

from .contexts import Context, Interval

Function = Callable[[Term], Term]

# A point, with None if the function is taken there. Else the function tends to its value as the point is
# approached within an open interval, on which it has a formula: (low, high, formula, signs of parameters).
Probe = tuple[Term, tuple[Term, Term, Term, Term] | None]
# A formula that gives the function from a point up to, but without, a further one: (further, formula).
Germ = tuple[Term, Term]


def never_below(context: Context, function: Function, interval: Interval, bound: Term) -> Term:
    inner, point = context.declaring("t")
    return inner.where(interval.holds(point)).needs(app(">=", function(point), bound))


def one_sided_limit(formula: Term, name: str, point: Term, side: int, knows: Knows) -> Term:
    """The limit from above (side 1) or below."""
    if point in (OO, -OO):
        return limit(formula, name, -side, knows)
    return limit(substitute(formula, {name: point + side / Var(name)}), name, 1, knows)


def probed(
    context: Context, function: Function, interval: Interval, probe: Probe
) -> Generator[Need, None, Term]:
    """A value that the function takes or approaches on the interval. It may be infinite."""
    point, approach = probe
    if approach is None:
        context.admits(point)
        yield context.needs(defined(point), interval.holds(point))
        return function(point)
    low, high, formula, signs = approach
    piece, (inner, score) = Interval(low, high).interior, context.declaring("t")
    context.admits(signs, *piece.finite_ends)
    inner.admits(formula)
    require(point in (low, high), "the point is no end of its interval")
    yield context.needs(*([app("<", low, high)] if len(piece.finite_ends) == 2 else []), signs)
    yield inner.where(piece.holds(score)).needs(interval.holds(score), app("==", function(score), formula))
    return one_sided_limit(
        formula, score.name, point, 1 if point == low else -1, conjuncts(signs).__contains__
    )


def reached(
    context: Context, function: Function, interval: Interval, probe: Probe
) -> Generator[Need, None, Term]:
    """A finite upper bound on the infimum of the function over the interval."""
    value = yield from probed(context, function, interval, probe)
    context.admits(value)
    return value


def derivative_at(
    context: Context, function: Function, point: Term, side: int, germ: Germ, order: int = 1
) -> Generator[Need, None, Term]:
    """A derivative from the right (side 1) or the left. The function is continuous from that side."""
    (further, formula), (inner, score) = germ, context.declaring("t")
    context.admits(point, further)
    inner.admits(formula)
    derivatives = [formula]
    for _ in range(order):
        derivatives.append(derivative(derivatives[-1], score.name))
    near = Interval(point, further, open_high=True) if side > 0 else Interval(further, point, open_low=True)
    yield context.needs(app("<", near.low, near.high))
    yield inner.where(near.holds(score)).states(app("==", function(score), formula))
    yield inner.where(near.holds(score)).states(*(continuity(part, score.name) for part in derivatives))
    return substitute(derivatives[-1], {score.name: point})
