"""Rules about the shape of a binary loss, and the short ways to calibration that a shape opens."""

import itertools
from collections.abc import Generator, Iterator

from workbench.checker.calculus import continuity, derivative
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.obligations import Cited, Need
from workbench.checker.registry import procedure, tolerating
from workbench.checker.statements import exists, forall
from workbench.checker.terms import ONE, OO, REALS, ZERO, Call, Term, Var, app, substitute
from workbench.reading.parser import form

from ...analysis.procedures.contexts import Context, Interval, comparison_of
from ...analysis.procedures.infima import Function, Germ, Probe, derivative_at, never_below, probed
from .envelopes import renamed
from .margin_losses import point_of, separation, undefined_call, verdict_parts, well_posed
from .margins import HALF, Setting

# A convex margin loss that is bounded below is calibrated if it is differentiable at 0, with a negative
# slope there. Bartlett, Jordan and McAuliffe, Convexity, classification, and risk bounds (2006); recalled
DERIVATIVE_TEST = Cited("bartlett_jordan_mcauliffe")

# Where the condition holds, the loss has these formulas between these knots: (condition, knots, formulas,
# slopes). A knot's slope is that of a line under both formulas, or None to compare their derivatives.
Layout = tuple[Term, list[Term], list[Term], list[Term | None]]
# Where the condition holds, the loss is above the chord at the middle one of three points. Or else there is
# one point, with a germ for each side, at which its slope drops.
Bulge = tuple[Term, list[Term], tuple[Germ, Germ] | None]


def convexity_of(setting: Setting) -> Call:
    return Call("convex", (setting.loss,))


def _slopes(
    context: Context, function: Function, point: Term, germs: tuple[Germ, Germ], order: int = 1
) -> Generator[Need, None, tuple[Term, Term]]:
    left = yield from derivative_at(context, function, point, -1, germs[0], order)
    right = yield from derivative_at(context, function, point, 1, germs[1], order)
    return left, right


@procedure
def convex_by_pieces(claim: Term, layouts: list[Layout]) -> Iterator[Need]:
    """The loss is convex between its knots, and its slope never drops at one."""
    context, setting = verdict_parts(claim, True, "convex")
    yield context.covered_by(layout[0] for layout in layouts)
    for when, knots, formulas, slopes in layouts:
        require(len(formulas) - 1 == len(knots) == len(slopes), "the pieces do not fit the knots")
        (case := context.where(when)).admits(*knots, *filter(None, slopes))
        inner, score = case.declaring("t")
        inner.admits(*formulas)
        yield case.states(*(app("<", *pair) for pair in itertools.pairwise(knots)), *map(defined, knots))
        pieces = [Interval(*pair) for pair in itertools.pairwise([-OO, *knots, OO])]
        derivatives = [derivative(formula, score.name) for formula in formulas]
        for piece, formula, first in zip(pieces, formulas, derivatives, strict=True):
            closed, interior = inner.where(piece.holds(score)), inner.where(piece.interior.holds(score))
            yield closed.states(app("==", setting.on_positive(score), formula))
            yield closed.states(continuity(formula, score.name))
            yield interior.states(defined(first), app(">=", derivative(first, score.name), 0))
        for i, (knot, slope) in enumerate(zip(knots, slopes, strict=True)):
            if slope is None:
                steepening = app("<=", derivatives[i], derivatives[i + 1])
                smooth = [continuity(part, score.name) for part in derivatives[i : i + 2]]
                yield case.states(*(substitute(part, {score.name: knot}) for part in (*smooth, steepening)))
                continue
            line = setting.on_positive(knot) + slope * (score - knot)
            for j in (i, i + 1):
                yield inner.where(pieces[j].holds(score)).states(app(">=", formulas[j], line))


@procedure
def not_convex(claim: Term, bulges: list[Bulge]) -> Iterator[Need]:
    context, setting = verdict_parts(claim, False, "convex")
    loss, (inner, score) = setting.on_positive, context.declaring("t")
    yield inner.states(defined(loss(score)))
    yield context.covered_by(bulge[0] for bulge in bulges)
    for when, points, germs in bulges:
        (case := context.where(when)).admits(*points)
        require(len(points) == (1 if germs else 3), "the number of points does not fit")
        if germs:
            yield case.states(app(">", *(yield from _slopes(case, loss, points[0], germs))))
        else:
            a, b, c = points
            chord = (c - b) * loss(a) + (b - a) * loss(c)
            yield case.states(app("<", a, b), app("<", b, c), app(">", (c - a) * loss(b), chord))


@procedure
def slope_ratio(claim: Term, cases: list[tuple[Term, tuple[Germ, Germ]]]) -> Iterator[Need]:
    """The discrepancy is the right slope at 0 over the left one."""
    context, call, _, value = comparison_of(claim, "discrepancy", "==")
    context.admits(value)
    yield context.covered_by(when for when, _ in cases)
    for when, germs in cases:
        left, right = yield from _slopes(context.where(when), Setting(call).on_positive, ZERO, germs)
        yield context.where(when).states(app("==", right / left, value))


@procedure
@tolerating("jump")
def no_slope_ratio(claim: Term, values: list[Term], left: Germ, jump: Probe | None) -> Iterator[Need]:
    """For these values of the variables the loss jumps at 0, or else its left slope there is 0."""
    allowed, call = undefined_call(claim, values, "discrepancy")
    loss = Setting(call).on_positive
    yield allowed
    if jump is None:
        yield app("==", (yield from derivative_at(Context(), loss, ZERO, -1, left)), 0)
    else:
        require(jump[0] == ZERO, "the jump is not at 0")
        yield app("!=", (yield from probed(Context(), loss, Interval(), jump)), loss(ZERO))


def _plain(setting: Setting) -> Setting:
    require(setting.symmetric and not setting.gamma, "this rule is about the 0-1 target")
    return setting


def _falls_through_zero(context: Context, setting: Setting, germs: tuple[Germ, Germ]) -> Iterator[Need]:
    left, right = yield from _slopes(context, setting.on_positive, ZERO, germs)
    yield context.states(app("==", left, right), app("<", right, 0))


@procedure
def derivative_test(claim: Term, floor: Term, germs: tuple[Germ, Germ]) -> Iterator[Need]:
    context, setting = verdict_parts(claim, True)
    yield from well_posed(context, _plain(setting), floor)
    yield context.states(convexity_of(setting))
    yield from _falls_through_zero(context, setting, germs)
    yield DERIVATIVE_TEST


@procedure
def convex_is_not_robust(claim: Term) -> Iterator[Need]:
    """At eta = 1/2 the risk is convex and even, so the score 0 is optimal; its target regret is 1/2."""
    context, setting = verdict_parts(claim, False)
    require(setting.gamma and setting.symmetric, "this rule is about the robust target")
    yield setting.options_valid(context)
    yield context.states(convexity_of(setting))


def threshold_is_best_wrong_score(context: Context, setting: Setting) -> Iterator[Need]:
    """It is optimal at the pivot, and by separation no wrong score overtakes it further out."""
    require(not setting.gamma, "this rule is not about the robust target")
    risk = setting.risk(setting.pivot)
    yield never_below(setting.parameters(context), risk, setting.scores(ONE), risk(setting.threshold))
    yield from separation(context, setting, setting.zones[0])


@procedure
def calibrated_by_slope(claim: Term, floor: Term, germs: list[tuple[Germ, Germ]]) -> Iterator[Need]:
    """The threshold is the best wrong score, and for each eta off the pivot a small step from it gains."""
    context, setting = verdict_parts(claim, True)
    require(len(germs) == len(setting.sides), "each side needs its germs")
    yield from well_posed(context, setting, floor)
    yield from threshold_is_best_wrong_score(context, setting)
    for side, (positive, negative) in zip(setting.sides, germs, strict=True):
        falling = yield from derivative_at(context, setting.on_positive, setting.threshold, side, positive)
        rising = yield from derivative_at(context, setting.on_negative, setting.threshold, side, negative)
        balance = setting.pivot * falling + (1 - setting.pivot) * rising
        yield context.states(app("==", balance, 0), app("<", falling, rising))


@procedure
def calibrated_by_mirror(claim: Term, floor: Term, rate: Term, germs: tuple[Germ, Germ]) -> Iterator[Need]:
    """Wrong scores away from 0 lose to their mirror images, and those near 0 to a small step past it."""
    context, setting = verdict_parts(claim, True)
    context.admits(rate)
    yield from well_posed(context, _plain(setting), floor)
    yield context.states(app(">", rate, 0))
    right = Interval(ZERO, setting.scores(ONE).high)
    yield never_below(context, lambda t: setting.tilt(-1)(t) - rate * app("min", t, 1), right, ZERO)
    yield from _falls_through_zero(context, setting, germs)


@procedure
def calibrated_by_monotonicity(
    claim: Term, floor: Term, germs: tuple[Germ, Germ], smooth: bool
) -> Iterator[Need]:
    """Likewise: a loss that never rises, and falls at 0, is higher at -t than at t by a growing amount."""
    context, setting = verdict_parts(claim, True)
    yield from well_posed(context, _plain(setting), floor)
    yield from _falls_through_zero(context, setting, germs)
    inner, score = context.declaring("t")
    inner, loss = inner.where(setting.scores(ONE).holds(score)), setting.on_positive(score)
    if smooth:
        yield inner.needs(continuity(loss, score.name))
        yield inner.states(app("<=", derivative(loss, score.name), 0))
    else:
        inner, further = inner.declaring("s")
        inner = inner.where(Interval(score, setting.scores(ONE).high).holds(further))
        yield inner.states(app(">=", loss, setting.on_positive(further)))


@procedure
def delta_is_convex(claim: Term) -> Iterator[Need]:
    """psi is delta when that is the risk of the score 0 less the least risk, which is concave."""
    context, call, op, value = comparison_of(claim, "psi", "==", ">=", "<=")
    yield from threshold_is_best_wrong_score(context, _plain(Setting(call)))
    yield context.states(app(op, renamed(call, "delta", point_of(call)), value))


def leading_term_claim(query: Call, coefficient: Term) -> Term:
    close = app("<=", app("abs", query / Var("eps") ** 2 - coefficient), Var("w"))
    near = forall([("eps", REALS)], [form("0 < eps < d")], close)
    return forall([("w", REALS)], [form("w > 0")], exists([("d", REALS)], [form("d > 0")], near))


@procedure
@tolerating("query")
def leading_term(
    claim: Term, query: Term, coefficient: Term, floor: Term, rate: Term, germs: tuple[Germ, Germ]
) -> Iterator[Need]:
    """delta(eps)/eps^2 tends to L'(0)^2/(2*L''(0)), with eps in units of the largest target regret.

    At eta = 1/2 the risk grows away from 0, so the best scores tend to 0, where Taylor's formula holds.
    """
    if not (isinstance(query, Call) and query.name == "delta" and query.option("at") == Var("eps")):
        raise Rejected("this rule is about delta as a function of eps")
    context, setting = Context(), _plain(Setting(query))
    context.admits(coefficient, rate, *query.with_options(at=None).children)
    require(claim == leading_term_claim(query, coefficient), "this rule concludes a limit at 0")
    yield from well_posed(context, setting, floor)
    yield from separation(context, setting, setting.zones[0])
    risk = setting.risk(HALF)
    yield never_below(
        context, lambda t: risk(t) - rate * app("min", t**2, 1), setting.scores(ONE), risk(ZERO)
    )
    slopes = yield from _slopes(context, setting.on_positive, ZERO, germs)
    bends = yield from _slopes(context, setting.on_positive, ZERO, germs, order=2)
    yield context.states(app(">", rate, 0), app("==", *slopes), app("==", *bends))
    unit = setting.target_regret(setting.zones[0], ONE)
    yield app("==", coefficient * unit**2, slopes[0] ** 2 / (2 * bends[0]))
