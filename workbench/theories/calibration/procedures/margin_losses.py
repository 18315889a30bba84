"""Rules that unfold min_risk, delta and calibrated for a binary loss into plain inequalities.

A score's regret is its risk less the infimum of the risk. The least regret in a zone of wrong scores is a
difference of two infima of affine functions of eta, so it is continuous on [0, 1].
"""

from collections.abc import Iterator

from workbench.checker.arithmetic.polynomials import atoms
from workbench.checker.calculus import continuity
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.obligations import Need
from workbench.checker.registry import procedure, tolerating
from workbench.checker.rules.logic import instance_of
from workbench.checker.sequents import sides
from workbench.checker.statements import all_of, negation
from workbench.checker.terms import FALSE, ONE, OO, TRUE, ZERO, Binder, Call, Term, Var, app

from ...analysis.procedures.contexts import Context, Interval, comparison_of, context_of, split_at_infinity
from ...analysis.procedures.infima import Probe, never_below, probed, reached
from .margins import Setting, Zone

# Where the condition holds, the probe beats each wrong score by the gap. A gap of 0 needs no probe.
Gap = tuple[Term, Term, Probe | None]
# Where the condition holds, the probe has at most this regret: (condition, regret, zone, eta, norm, probe).
Witness = tuple[Term, Term, int, Term, Term, Probe]

PROBABILITIES = Interval(ZERO, ONE)
RISK_QUERIES = ("min_risk", "delta", "psi", "excess", "calibrated")


def well_posed(context: Context, setting: Setting, floor: Term) -> Iterator[Need]:
    """The options are in range, and each risk is defined and bounded below."""
    yield context.is_meaningful
    yield setting.options_valid(context)
    context = setting.parameters(context)
    context.admits(floor)
    yield never_below(context, setting.on_positive, setting.scores(ONE), floor)
    if setting.negative != setting.loss:
        yield never_below(context, setting.on_negative, setting.scores(ONE), floor)


def point_of(call: Call) -> Term:
    if (point := call.option("at")) is None:
        raise Rejected("the query has no point")
    return point


@procedure
@tolerating("cases")
def least_risk(claim: Term, cases: list[tuple[Term, Term, Probe]]) -> Iterator[Need]:
    """In each case no score has less risk than a value, and the probe reaches it."""
    context, call, op, value = comparison_of(claim, "min_risk", "==", ">=", "<=")
    setting, eta = Setting(call), point_of(call)
    require(not setting.gamma, "the least risk of the robust target depends on the norm")
    risk, scores = setting.risk(eta), setting.scores(ONE)
    context.admits(value)
    yield setting.options_valid(context)
    yield context.needs(PROBABILITIES.holds(eta), defined(value))
    yield context.covered_by(when for when, _, _ in cases)
    for when, floor, probe in cases:
        (case := context.where(when)).admits(floor)
        yield never_below(case, risk, scores, floor)
        if op != "<=":
            yield case.compares(floor, op, value)
        if op != ">=":
            yield case.states(app("<=", (yield from reached(case, risk, scores, probe)), value))


def _beaten(
    context: Context,
    setting: Setting,
    eta: Term,
    wrong: Interval,
    scores: Interval,
    gaps: list[Gap],
    least: Term | None,
) -> Iterator[Need]:
    """Each wrong score has a regret of at least some gap, which is at least `least`, or else positive."""
    yield context.covered_by(when for when, _, _ in gaps)
    for when, gap, probe in gaps:
        (case := context.where(when)).admits(gap)
        yield case.compares(gap, ">=", least) if least else case.states(app(">", gap, 0))
        if probe is None:
            require(gap == ZERO, "a gap needs a probe")
        else:
            risk = setting.risk(case.chosen(eta))
            yield never_below(case, risk, wrong, (yield from reached(case, risk, scores, probe)) + gap)


def _delta_parts(claim: Term, op: str) -> tuple[Context, Setting, Term, Term, Term]:
    """The context, the setting, eps, the condition under which the value is finite, and that value."""
    context, call, _, value = comparison_of(claim, "delta", op)
    setting = Setting(call)
    require(not setting.norms.open_low, "delta needs the least norm")
    finite, value = split_at_infinity(value)
    context.admits(finite, value)
    return context, setting, point_of(call), finite, value


def at_each_eta(context: Context, setting: Setting, zone: Zone, eps: Term | None) -> tuple[Context, Term]:
    """Where the target regret of the zone is at least eps, or else positive."""
    context, eta = context.declaring("eta")
    large = app(">=", setting.target_regret(zone, eta), eps) if eps else TRUE
    return context.where(setting.etas(zone).holds(eta), large), eta


@procedure
@tolerating("gaps")
def delta_at_least(claim: Term, floor: Term, gaps: list[list[Gap]]) -> Iterator[Need]:
    """By the definition, for each zone, eta and norm."""
    context, setting, eps, finite, value = _delta_parts(claim, ">=")
    require(len(gaps) == len(setting.zones), "each zone needs its cases")
    yield from well_posed(context, setting, floor)
    yield context.needs(app(">", eps, 0), defined(app("if", finite, value, 0)))
    for zone, cases in zip(setting.zones, gaps, strict=True):
        inner, eta = at_each_eta(context, setting, zone, eps)
        inner, norm = setting.at_each_norm(inner)
        scores = setting.scores(norm)
        yield inner.needs(finite)
        yield from _beaten(inner, setting, eta, zone.within(scores), scores, cases, value)


def separation(context: Context, setting: Setting, zone: Zone) -> Iterator[Term]:
    """As eta leaves the pivot, the risk of a wrong score grows at least as fast as that of any other."""
    context, scores = setting.parameters(context), setting.scores(ONE)
    for side in (zone.side, -zone.side)[: 1 if setting.symmetric and zone.edge == ZERO else 2]:
        tilt = setting.tilt(side)
        yield never_below(context, tilt, Zone(side, zone.edge).widened(scores), tilt(zone.edge))


@procedure
@tolerating("gaps")
def delta_at_nearest_eta(claim: Term, floor: Term, gaps: list[list[Gap]]) -> Iterator[Need]:
    """A lower bound from the nearest eta alone, with the wrong scores of norm 1 and the least norm's rivals.

    A rival that beats every wrong score there is not wrong, so by separation it beats them further out.
    """
    context, setting, eps, finite, value = _delta_parts(claim, ">=")
    require(len(gaps) == len(setting.sides), "each side needs its cases")
    yield from well_posed(context, setting, floor)
    yield context.needs(app(">", eps, 0), defined(app("if", finite, value, 0)))
    for zone, cases in zip(setting.widest_zones, gaps, strict=True):
        eta, possible = setting.nearest_eta(zone, eps), setting.reaches(zone, eps)
        inner = context if context.is_evident(possible) else context.where(possible)
        wrong, rivals = zone.widened(setting.scores(ONE)), setting.scores(setting.norms.low)
        yield from separation(context, setting, zone)
        yield inner.needs(finite)
        yield from _beaten(inner, setting, eta, wrong, rivals, cases, value)


def _witnessed(
    context: Context, setting: Setting, eps: Term | None, witnesses: list[Witness], value: Term
) -> Iterator[Need]:
    """Wrong scores reach a regret of at most the value, with a target regret of eps, or else positive."""
    yield context.covered_by(witness[0] for witness in witnesses)
    for when, regret, index, eta, norm, probe in witnesses:
        require(0 <= index < len(setting.zones), "there is no such zone")
        zone, risk, scores = setting.zones[index], setting.risk(eta), setting.scores(norm)
        (case := context.where(when)).admits(regret, eta, norm)
        if eps and eta == setting.nearest_eta(zone, eps) and case.is_evident(app(">", eps, 0)):
            far_enough = setting.reaches(zone, eps)
        else:
            large = app(">=", setting.target_regret(zone, eta), eps) if eps else TRUE
            far_enough = all_of([setting.etas(zone).holds(eta), large])
        yield case.needs(far_enough, setting.norms.holds(norm))
        yield case.compares(regret, "<=", value)
        wrong_risk = yield from reached(case, risk, zone.within(scores), probe)
        # Only right scores can give the best wrong one a positive regret. The sign of a transcendental
        # regret is hard to show, and follows if all the scores are rivals.
        is_plain = all(isinstance(atom, Var) for atom in atoms(regret))
        yield case.compares(regret, ">=", ZERO) if is_plain else TRUE
        for rivals in zone.outside(scores) if is_plain else [scores]:
            yield never_below(case, risk, rivals, wrong_risk - regret)


@procedure
@tolerating("witnesses")
def delta_at_most(claim: Term, floor: Term, witnesses: list[Witness]) -> Iterator[Need]:
    context, setting, eps, finite, value = _delta_parts(claim, "<=")
    yield from well_posed(context, setting, floor)
    yield context.needs(app(">=", eps, 0), defined(app("if", finite, value, 0)))
    if finite != FALSE:
        yield from _witnessed(context.where(finite), setting, eps, witnesses, value)


@procedure
def delta_at_zero(claim: Term, floor: Term) -> Iterator[Need]:
    """Every score has a target regret of at least 0, and so those near the infimum count."""
    context, setting, eps, finite, value = _delta_parts(claim, "==")
    yield from well_posed(context, setting, floor)
    yield context.states(app("==", eps, 0), finite, app("==", value, 0))


def verdict_parts(claim: Term, affirmed: bool, name: str = "calibrated") -> tuple[Context, Setting]:
    context, body = context_of(claim)
    call = body if affirmed else sides(body, "not")[0]
    if not (isinstance(call, Call) and call.name == name):
        raise Rejected(f"this rule is about {name}(...)")
    return context, Setting(call)


@procedure
@tolerating("gaps")
def calibrated_by_gaps(claim: Term, floor: Term, gaps: list[list[Gap]]) -> Iterator[Need]:
    """The least regret in each zone is positive at each eta, and so on each compact range of them."""
    context, setting = verdict_parts(claim, True)
    require(len(gaps) == len(setting.zones), "each zone needs its cases")
    yield from well_posed(context, setting, floor)
    if setting.min_norm not in (None, ONE):
        # The worst of a range of norms is attained if the risk is continuous.
        inner, score = context.declaring("t")
        yield inner.where(setting.scores(ONE).holds(score)).states(
            continuity(setting.tilt(1)(score), score.name)
        )
    for zone, cases in zip(setting.zones, gaps, strict=True):
        inner, eta = at_each_eta(context, setting, zone, None)
        inner, norm = setting.at_each_norm(inner)
        scores = setting.scores(norm)
        yield from _beaten(inner, setting, eta, zone.within(scores), scores, cases, None)


@procedure
@tolerating("bound")
def calibrated_by_delta(claim: Term, bound: Term) -> Iterator[Need]:
    """delta is at least a positive bound on (0, 1), and never decreases."""
    context, setting = verdict_parts(claim, True)
    require(not setting.norms.open_low, "delta needs the least norm")
    context, eps = context.declaring("eps")
    context = context.where(PROBABILITIES.interior.holds(eps))
    finite, value = split_at_infinity(bound)
    context.admits(finite, value)
    query = Call("delta", setting.call.args, setting.call.options).with_options(at=eps)
    yield context.states(app(">=", query, bound))
    yield context.where(finite).states(app(">", value, 0))


@procedure
@tolerating("witnesses")
def not_calibrated(claim: Term, floor: Term, witnesses: list[Witness]) -> Iterator[Need]:
    """Wrong scores reach the least risk."""
    context, setting = verdict_parts(claim, False)
    yield from well_posed(context, setting, floor)
    yield from _witnessed(context, setting, None, witnesses, ZERO)


def undefined_call(claim: Term, values: list[Term], *names: str) -> tuple[Term, Call]:
    """For `exists ...: undefined(query)`: that the values are allowed, and the query at those values."""
    quantified = isinstance(claim, Binder) and claim.kind == "exists"
    allowed, body = instance_of(claim, values) if isinstance(claim, Binder) and quantified else (TRUE, claim)
    call = sides(body, "undefined")[0]
    if not (isinstance(call, Call) and call.name in names):
        raise Rejected(f"this rule is about {' or '.join(names)}")
    return allowed, call


@procedure
@tolerating("probe")
def loss_has_no_value(claim: Term, values: list[Term], eta: Term, probe: Probe) -> Iterator[Need]:
    """For these values of the variables, the risk at eta is undefined at the probe, or tends to -oo."""
    allowed, call = undefined_call(claim, values, *RISK_QUERIES, *(() if probe[1] else ("convex",)))
    yield allowed
    setting, closed = Setting(call), Context()
    require(call.name != "min_risk" or eta == point_of(call), "this is not the eta asked about")
    closed.admits(eta)
    yield setting.options_valid(closed)
    yield PROBABILITIES.holds(eta)
    value = yield from probed(closed, setting.risk(eta), setting.scores(ONE), probe)
    if probe[1] is None:
        yield negation(defined(value))
    else:
        require(value == -OO, "the risk does not tend to -oo")
