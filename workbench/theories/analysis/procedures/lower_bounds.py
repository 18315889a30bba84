"""Rules that bound a function from below on an interval, for all values of its parameters."""

from collections.abc import Iterator

from workbench.checker.arithmetic.normal import normal
from workbench.checker.arithmetic.pieces import replaced, resolved
from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.calculus import continuity, derivative
from workbench.checker.definedness import defined
from workbench.checker.errors import require
from workbench.checker.obligations import Need
from workbench.checker.registry import procedure, tolerating
from workbench.checker.sequents import sides
from workbench.checker.statements import conjuncts
from workbench.checker.terms import COMPARISONS, ONE, OO, REALS, ZERO, Term, Var, app, is_op, substitute

from .contexts import Context, Interval, context_of
from .infima import one_sided_limit


def inequality_parts(claim: Term) -> tuple[Context, Term, Term]:
    context, body = context_of(claim)
    function, bound = sides(body, ">=")
    context.admits(function, bound)
    return context, function, bound


def _along(context: Context, name: str, *constants: Term) -> Context:
    """The context of the other variables, to which these terms must belong."""
    require((name, REALS) in context.variables, "the variable must be real")
    (others := context.without(name)).admits(*constants)
    return others


@procedure
def bounded_by_pieces(claim: Term, pieces: list[tuple[Term, Term]]) -> Iterator[Need]:
    """f >= c, since at each point some piece holds, with a formula between the two."""
    context, function, bound = inequality_parts(claim)
    yield context.covered_by(when for when, _ in pieces)
    for when, formula in pieces:
        context.admits(formula)
        if formula != function:
            yield context.where(when).states(app(">=", function, formula))
        yield context.where(when).states(app(">=", formula, bound))


@procedure
def known_branches(claim: Term, facts: list[Term], values: list[tuple[Term, Term]]) -> Iterator[Need]:
    """The facts hold throughout, and say which case each choice takes. Some terms have these values."""
    context, body = context_of(claim)
    require(is_op(body, *COMPARISONS), "this rule concludes a comparison")
    context.admits(body, *facts)
    yield from map(context.states, facts)
    body = resolved(body, facts.__contains__)
    for term, value in values:
        context.admits(term, value)
        yield context.states(app("==", term, value))
        body = replaced(body, term, value)
    yield context.states(body)


@procedure
def bounded_by_neighbour(claim: Term, fact: Term, point: Term) -> Iterator[Need]:
    """a >= c, since a >= f(point), and the fact says that f >= c on a set that holds the point."""
    context, value, bound = inequality_parts(claim)
    wider, function, known = inequality_parts(fact)
    name = wider.names[-1] if wider.names else ""
    require(
        wider.variables == (*context.variables, (name, REALS)) and known == bound, "the fact does not fit"
    )
    context.admits(point)
    yield fact
    yield from (
        context.needs(substitute(part, {name: point}))
        for part in wider.conditions
        if part not in context.conditions
    )
    yield context.states(app(">=", value, substitute(function, {name: point})))


@procedure
def sides_are_equal(claim: Term) -> Iterator[Need]:
    context, body = context_of(claim)
    require(is_op(body, "<=", ">="), "this rule concludes a weak inequality")
    yield context.states(app("==", *body.children))


@procedure
def unused_variable(claim: Term, name: str) -> Iterator[Need]:
    """The body holds whatever the conditions say of a variable that it does not use."""
    context, body = context_of(claim)
    yield _along(context, name, body).states(body)
    yield context.is_meaningful


@procedure
def bounded_at_both_ends(claim: Term, name: str, low: Term, high: Term) -> Iterator[Need]:
    """f >= c on an interval, where f - c is affine in the variable."""
    context, function, bound = inequality_parts(claim)
    others, difference = _along(context, name, low, high), normal(function - bound)
    slope = normal(derivative(difference, name))
    require(name not in slope.free, "the difference is not affine")
    ends = [cancelled(substitute(difference, {name: end})) for end in (low, high)]
    require(normal(difference - ends[0] - slope * (Var(name) - low)) == ZERO, "the difference is not affine")
    yield context.needs(Interval(low, high).holds(Var(name)), defined(function - bound))
    yield others.states(*(defined(substitute(difference, {name: end})) for end in (low, high)))
    yield from (others.states(app(">=", end, 0)) for end in ends)


@procedure
@tolerating("ends", "bottom")
def valley(
    claim: Term, name: str, ends: tuple[Term, Term], bottom: Term, weight: Term, rising: Term, signs: Term
) -> Iterator[Need]:
    """f >= c on an interval, where f falls as far as `bottom` and then rises.

    It does so if f' = weight*rising with weight >= 0, and `rising` never decreases and changes sign there.
    The limit at an infinite bottom may depend on `signs` of the parameters.
    """
    context, function, bound = inequality_parts(claim)
    point, interval = Var(name), Interval(*ends)
    others = _along(context, name, bound, signs, *interval.finite_ends)
    context.admits(weight, rising)
    line = Context(context.variables, others.conditions)
    inside, slope = line.where(interval.interior.holds(point)), derivative(function, name)
    yield context.needs(interval.holds(point))
    yield line.where(interval.holds(point)).states(continuity(function, name))
    yield inside.needs(app("==", slope, rising if weight == ONE else weight * rising))
    yield inside.needs(app(">=", weight, 0))
    if name in rising.free:
        yield inside.states(app(">=", derivative(rising, name), 0))
    if bottom in (OO, -OO):
        require(bottom in ends and name not in rising.free, "the function must be monotone")
        side, condition = 1 if bottom == -OO else -1, signs
        least = one_sided_limit(function, name, bottom, side, conjuncts(signs).__contains__)
        others.admits(least)
    else:
        others.admits(bottom)
        least, condition = substitute(function, {name: bottom}), interval.holds(bottom)
    turn, smooth = (substitute(part, {name: bottom}) for part in (rising, continuity(rising, name)))
    op = ">=" if bottom == interval.low else "<=" if bottom == interval.high else "=="
    yield others.needs(condition)
    yield others.needs(smooth, app(op, turn, 0))
    yield others.needs(app(">=", least, bound))
