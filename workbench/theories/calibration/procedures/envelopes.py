"""Rules that pass from any delta, binary or not, to psi and excess.

delta is 0 at 0 and never decreases. psi is its closed convex envelope on [0, 1], and is `oo` where delta is.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace

from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.obligations import Need
from workbench.checker.registry import procedure
from workbench.checker.statements import negation
from workbench.checker.terms import ONE, OO, TRUE, ZERO, App, Call, Term, Var, app, is_op, substitute

from ...analysis.procedures.contexts import Context, Interval, comparison_of, context_of, split_at_infinity
from ...analysis.procedures.infima import Function, never_below
from .margin_losses import point_of
from .margins import Setting

# Where the condition holds, psi is the height of a line of this slope: (condition, height, slope, chord).
# The line touches delta at the point itself, or else at the ends of a chord: (left, right, height at 1).
Support = tuple[Term, Term, Term, tuple[Term, Term, Term] | None]


@procedure
def equal_from_both_sides(claim: Term) -> Iterator[Need]:
    context, body = context_of(claim)
    require(is_op(body, "=="), "this rule concludes an equation")
    yield from (context.states(app(op, *body.children)) for op in (">=", "<="))


@procedure
def exact_condition(claim: Term) -> Iterator[Need]:
    """The query holds where the condition does, and fails elsewhere."""
    context, body = context_of(claim)
    require(is_op(body, "iff"), "this rule concludes an equivalence")
    query, condition = body.children
    context.admits(condition)
    if condition.free:
        yield context.where(condition).states(query)
        yield context.where(negation(condition)).states(negation(query))
    else:
        require(is_op(condition, "true", "false"), "the condition has no variable")
        yield context.states(query if condition == TRUE else negation(query))


def renamed(call: Call, name: str, at: Term | None) -> Call:
    return replace(call, name=name).with_options(at=at)


def curve_of(law: Term) -> tuple[Function, Term]:
    """For `forall ...: query(at=x) == value`: the finite values, and the greatest x that has one."""
    body = context_of(law)[1]
    variable, (finite, value) = point_of(_query_in(body)), split_at_infinity(body.children[1])
    if not isinstance(variable, Var):
        raise Rejected("the law must be about a variable point")
    match finite:
        case App("true"):
            top = ONE
        case App("<=", (left, top)) if left == variable and variable.name not in top.free:
            pass
        case _:
            raise Rejected("the law does not say where its value is finite")
    return lambda point: substitute(value, {variable.name: point}), top


def _query_in(body: Term) -> Call:
    if not (is_op(body, "==") and isinstance(query := body.children[0], Call)):
        raise Rejected("the law must give the value of a query")
    return query


def _law(context: Context, call: Call, name: str, law: Term) -> Generator[Need, None, tuple[Function, Term]]:
    """The curve of the query `name` for the same loss, which the law must give on all of (0, 1)."""
    general, body = context_of(law)
    curve, top = curve_of(law)
    inner, point = context.declaring("t")
    values: dict[str, Term] = dict.fromkeys(point_of(_query_in(body)).free, point)
    require(
        substitute(_query_in(body), values) == renamed(call, name, point), "the law is about another loss"
    )
    inner.admits(curve(point), top)
    domains = [app("in", values.get(known, Var(known)), domain) for known, domain in general.variables]
    allowed = [*domains, *(substitute(condition, values) for condition in general.conditions)]
    yield law
    yield inner.where(Interval(ZERO, ONE).interior.holds(point)).states(*allowed)
    yield context.states(TRUE if top == ONE else Interval(ZERO, ONE).interior.holds(top))
    return curve, top


def finite_range(top: Term) -> Interval:
    return Interval(ZERO, top, open_low=True, open_high=top == ONE)


def _sheared(function: Function, slope: Term) -> Function:
    return lambda point: function(point) - slope * point


@procedure
def convex_envelope(claim: Term, law: Term, supports: list[Support]) -> Iterator[Need]:
    """psi lies above each line that is below delta and the origin, and below each chord."""
    context, call, _, value = comparison_of(claim, "psi", "==")
    eps, (finite, value) = point_of(call), split_at_infinity(value)
    context.admits(eps, finite, value)
    delta, top = yield from _law(context, call, "delta", law)
    yield context.states(Interval(ZERO, ONE).interior.holds(eps), app("iff", finite, app("<=", eps, top)))
    context = context.where(finite)
    yield context.covered_by(support[0] for support in supports)
    for when, height, slope, chord in supports:
        (case := context.where(when)).admits(height, slope, *(chord or ()))
        intercept = height - slope * eps
        yield case.states(app("==", height, value))
        yield case.states(app(">=", 0, intercept))
        yield never_below(case, _sheared(delta, slope), finite_range(top), intercept)
        if chord is None:
            yield case.states(app("<=", delta(eps), height))
            continue
        left, right, last = chord
        yield case.states(Interval(left, right).holds(eps))
        for end in (left, right):
            if end == ONE:
                yield never_below(case, lambda x: -delta(x), finite_range(top), -last)
            inside = TRUE if end in (ZERO, ONE) else finite_range(top).holds(end)
            reach = ZERO if end == ZERO else last if end == ONE else delta(end)
            yield case.states(inside, app("==", top, 1) if end == ONE else TRUE)
            yield case.states(app("<=", reach, intercept + slope * end))


@procedure
def psi_at_an_end(claim: Term) -> Iterator[Need]:
    """An envelope agrees with its function at 0 and at 1, and beyond the largest regret."""
    context, call, op, value = comparison_of(claim, "psi", "==", ">=", "<=")
    eps = point_of(call)
    context.admits(eps)
    # Over a range of norms, delta need not be continuous at 1.
    beyond = app(">=" if Setting(call).norms.low == ONE else ">", eps, 1)
    yield context.states(app("or", app("==", eps, 0), beyond))
    yield context.states(app(op, renamed(call, "delta", eps), value))


@procedure
def excess_by_psi(claim: Term, law: Term) -> Iterator[Need]:
    """excess(x) is the supremum of the eps with psi(eps) <= x."""
    context, call, op, value = comparison_of(claim, "excess", "==", ">=", "<=")
    level = point_of(call)
    context.admits(level, value)
    psi, top = yield from _law(context, call, "psi", law)
    inner, eps = context.declaring("t")
    inner = inner.where(finite_range(top).holds(eps))
    yield context.states(app(">=", level, 0), defined(value))
    if op != "<=":
        yield context.states(app("<=", value, top))
        yield inner.where(app("<", eps, value)).states(app("<=", psi(eps), level))
    if op != ">=":
        yield context.states(app(">=", value, 0))
        yield inner.where(app(">", eps, value)).states(app(">", psi(eps), level))


@procedure
def excess_by_a_point(claim: Term, fact: Term) -> Iterator[Need]:
    """psi never decreases, so its height at one point puts excess on one side of that point."""
    context, call, op, eps = comparison_of(claim, "excess", ">=", "<=")
    known, query, _, height = comparison_of(fact, "psi", "==", "<=" if op == ">=" else ">=")
    level = point_of(call)
    context.admits(level, eps)
    require(known == context and query == renamed(call, "psi", point_of(query)), "this is another psi")
    yield fact
    yield context.states(app(">=", level, 0), Interval(ZERO, ONE).holds(eps))
    # No regret is above 1, so then the fact need only show that psi has a value.
    if op == ">=" or eps != ONE:
        yield context.states(app("==", point_of(query), eps), app("<=" if op == ">=" else ">", height, level))


@procedure
def at_a_point(claim: Term, law: Term) -> Iterator[Need]:
    """The value of a function of eps at one point."""
    context, body = context_of(claim)
    call = _query_in(body)
    point, value = point_of(call), body.children[1]
    context.admits(point)
    curve, top = yield from _law(context, call, call.name, law)
    yield context.states(Interval(ZERO, ONE).interior.holds(point))
    if value == OO:
        yield context.states(app(">", point, top))
    else:
        context.admits(value)
        yield context.states(app("<=", point, top), app("==", curve(point), value))
