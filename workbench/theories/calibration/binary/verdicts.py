"""Whether a loss is calibrated, and for which values of its parameters."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from workbench import clock
from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.statements import conjuncts, negation
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, TRUE, ZERO, Call, Num, Term, Var, app, is_op, subterms
from workbench.prover.assembly import body_of, by_covering, linked
from workbench.prover.citing import by_definition, unfolding
from workbench.prover.contexts import context_of
from workbench.prover.curves.branches import first_choice
from workbench.prover.curves.cases import cases, condition
from workbench.prover.curves.curves import substituted
from workbench.prover.curves.infima import Probe
from workbench.prover.curves.numeric import BITS
from workbench.prover.curves.parameter_cells import ParameterCells, Sample
from workbench.prover.curves.printing import printed
from workbench.prover.curves.unimodality import is_irrational
from workbench.prover.instances import Given, Prover, function_of

from .convexity import convexity
from .delta import closed_delta, largest_regret
from .envelopes import law_at
from .lemmas import by, knowing, shown
from .margins import HALF, PROBABILITIES, Gap, Witness
from .problems import NoValue, Problem, Solution
from .regret_bounds import with_gaps, witnessed
from .regrets import Regret, Regrets, by_parameters, zone_gaps
from .slopes import Germs, germs_at, one_sided_slope, slope_of
from .wording import gaps_in_words, wrong_score_is_best

Outcomes = Sequence[tuple[Sample, list[Regret]]]
_RATES = (Fraction(1, 100), Fraction(1, 10**12))


def convex_loss(problem: Problem, loss: Term, shares: int) -> Step:
    """Convexity only opens a short way, and gets one of so many shares of the time."""
    with clock.attempt(clock.remaining() / shares):
        _, (step,) = convexity(Problem(problem.context, Call("convex", (loss,))), or_not=False)
        return unfolding(step, "convex")
    raise Undecided("convexity was not proved")


def _convex(problem: Problem) -> Step:
    return convex_loss(problem, problem.setting.loss, 6)


def by_convexity_against_adversary(problem: Problem) -> Step:
    require(problem.setting.gamma and problem.setting.symmetric, "the target is not robust")
    step = problem.citing("convex_is_not_robust", negation(problem.call), None, None, _convex(problem))
    why = (
        "no convex loss is robustly calibrated: at eta = 1/2 the score 0 has the least risk, "
        "and can be pushed to either label"
    )
    return step.explained(why, eta=HALF, score=ZERO)


def _slope_at_zero(problem: Problem, germs: Germs) -> Term:
    return printed(slope_of(germs[1], problem.score.name, ZERO), problem.context)


def _falling(
    problem: Problem, theorem: str, germs: Germs, prover: Prover | None, *premises: Step, **values: Given
) -> Step:
    """By a theorem about a loss that has a negative slope at 0."""
    slope = slope_of(germs[1], problem.score.name, ZERO)
    sides = (one_sided_slope(problem, problem.setting.loss, ZERO, side, germs, slope) for side in (-1, 1))
    return problem.citing(theorem, problem.call, prover, None, *premises, *sides, k=slope, **values)


def by_derivative_test(problem: Problem) -> Step:
    require(problem.setting.is_zero_one, "the target is not the 0-1 loss")
    germs = germs_at(problem, problem.setting.on_positive)
    step = _falling(problem, "bartlett_jordan_mcauliffe", germs, None, _convex(problem))
    slope = _slope_at_zero(problem, germs)
    return step.explained(f"the loss is convex, and has the negative slope {slope} at 0")


def threshold_is_best(problem: Problem) -> list[Step]:
    """It has the least risk at the pivot, and no wrong score overtakes it further out."""
    values = problem.setting.values
    return problem.steps_for(
        "threshold_is_best", *(values[name] for name in ("L", "G", "B", "h", "c", "mirrored"))
    )


def by_slope(problem: Problem) -> Step:
    setting = problem.setting
    require(not setting.gamma, "the target is robust")
    prover, place = knowing(*problem.floors, *threshold_is_best(problem)), setting.threshold
    losses = setting.loss, function_of(problem.score.name, setting.on_negative(problem.score))
    germs = [germs_at(problem, loss, place) for loss in (setting.on_positive, setting.on_negative)]
    steps, slopes = [], {1: [], -1: [ZERO, ZERO]}
    for side in setting.sides:
        slopes[side] = [slope_of(pair[side > 0], problem.score.name, place) for pair in germs]
        steps += [
            one_sided_slope(problem, loss, place, side, pair, slope)
            for loss, pair, slope in zip(losses, germs, slopes[side], strict=True)
        ]
    step = problem.citing(
        "calibrated_by_slopes", problem.call, prover, None, *steps, right=slopes[1], left=slopes[-1]
    )
    return step.explained(
        f"no wrong score does better than {setting.threshold}, and a small step past it gains"
    )


def by_mirror(problem: Problem) -> Step:
    require(problem.setting.is_zero_one, "the target is not the 0-1 loss")
    germs = germs_at(problem, problem.setting.on_positive)
    for rate in map(Num, _RATES):
        with contextlib.suppress(Rejected):
            step = _falling(problem, "calibrated_by_mirror", germs, None, rate=rate)
            return step.explained("each wrong score does worse than its opposite, and the loss falls at 0")
    raise Undecided("a wrong score may do as well as its opposite")


def by_monotonicity(problem: Problem) -> Step:
    setting = problem.setting
    require(setting.is_zero_one, "the target is not the 0-1 loss")
    smooth = not first_choice(loss := setting.on_positive(problem.score))
    require(smooth or any(map(is_irrational, subterms(loss))), "the search is quick on rational pieces")
    germs, known = germs_at(problem, setting.on_positive), knowing(*problem.floors)

    def show(need: Term) -> Step:
        context, body = context_of(need)
        if not (smooth and is_op(body, ">=") and len(context.names) == len(problem.context.names) + 2):
            return known(need)
        region = [*problem.context.conditions, *conjuncts(setting.scores(ONE).interior.holds(problem.score))]
        data = {"name": problem.score.name, "anchor": Var(context.names[-1]), "above": False, "strict": False}
        return by("monotone", need, region=[part for part in region if part != TRUE], **data)

    with clock.attempt(clock.remaining() / 4):
        step = _falling(problem, "calibrated_by_monotonicity", germs, show)
        slope = _slope_at_zero(problem, germs)
        return step.explained(f"the loss never rises, and has the negative slope {slope} at 0")
    raise Undecided("the loss may rise")


def _with_gaps(problem: Problem, gaps: Sequence[Sequence[Gap]]) -> Step:
    sphere = problem.setting.min_norm == ONE
    step = problem.citing("calibrated_by_regrets", problem.call, with_gaps(problem, gaps), sphere=sphere)
    return step.explained(gaps_in_words(problem, gaps, False))


def by_greatest_score(problem: Problem) -> Step:
    """Against an adversary, for a loss that falls, and whose risk at eta = 1/2 falls away from 0."""
    setting, regrets = problem.setting, Regrets(problem)
    if not (setting.gamma and setting.symmetric):
        raise Undecided("the target is not robust")
    require(not first_choice(setting.on_positive(problem.score)), "the loss has pieces")
    eta, edge, norm = regrets.eta, setting.gamma, regrets.norm
    gains = (
        (2 * eta - 1) * (setting.on_positive(edge) - setting.on_positive(norm)),
        setting.risk(eta)(edge) - setting.risk(eta)(norm),
    )
    return _with_gaps(problem, [[(TRUE, gain, (norm, None))] for gain in gains])


def _plainness(tie: tuple[int, Term, Term, Probe]) -> tuple[bool, bool, int]:
    """A score that is attained, at an eta inside (0, 1), with small numbers."""
    _, eta, norm, probe = tie
    eta, norm = (term if term.free else printed(term) for term in (eta, norm))
    sizes = (term.value.denominator if isinstance(term, Num) else 100 * term.depth for term in (eta, norm))
    return probe[1] is not None, eta in (ZERO, ONE), sum(sizes)


class _RegretSearch:
    """The regrets at every case of the parameters, eta and the norm."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.regrets = problem, Regrets(problem)
        self.cells, self.outcomes = self.regrets.cells, self.regrets.explore()

    def _ties(self, fibre: Outcomes) -> Iterator[tuple[int, Term, Term, Probe]]:
        for sample, regrets in fibre:
            fixed = functools.partial(sample.eliminated, names=self.regrets.inner_names)
            for regret in (regret for regret in regrets if regret.vanishes):
                index = self.problem.setting.zones.index(regret.zone)
                for spot in regret.wrong:
                    yield (
                        index,
                        fixed(self.regrets.eta),
                        fixed(self.regrets.norm),
                        substituted(spot.probe, fixed),
                    )

    def split(self) -> tuple[Term, Outcomes, list[Witness]]:
        """The region of calibration, the outcomes inside it, and the witnesses outside it."""
        fibres = by_parameters(self.outcomes, self.problem.parameters.names)
        ties = [(fibre, sorted(self._ties(fibre), key=_plainness)) for fibre in fibres]
        outer = self.cells.restricted(self.problem.context.names)
        region = condition(outer, [(fibre[0][0], not found) for fibre, found in ties])
        labelled = cases(outer, [(fibre[0][0], found) for fibre, found in ties if found])
        witnesses = [
            (when, ZERO, index, printed(eta), printed(norm), probe)
            for when, (index, eta, norm, probe) in labelled
        ]
        return region, [outcome for fibre, found in ties if not found for outcome in fibre], witnesses


def _by_gaps(problem: Problem, search: _RegretSearch, inside: Outcomes) -> Step:
    with precision(BITS):
        gaps = [zone_gaps(search.cells, inside, zone) for zone in problem.setting.zones]
    return _with_gaps(problem, gaps)


def _by_closed_delta(problem: Problem) -> Step:
    require(problem.setting.min_norm not in (None, ONE), "the gaps are enough")
    law = closed_delta(problem.as_function("delta")).step
    bound = body_of(law).children[1]

    def throughout(claim: Term) -> Step:
        context, eps = problem.context.declaring("eps")
        context = context.assuming(PROBABILITIES.interior.holds(eps))
        value = unfolding(law_at(law, context, eps), "delta")
        query, formula = body_of(value).children
        positive = linked(context, app(">", query, 0), shown, value, app(">", formula, 0))
        return by("parts", claim, positive) if problem.context.names else positive

    step = by_definition(
        problem.verdict(True),
        "calibrated",
        lambda other: by_definition(other, "robust_calibrated", throughout),
    )
    return step.explained(f"delta(eps) = {bound} is positive")


def first_proof(problem: Problem, *ways: Callable[[Problem], Step]) -> Step:
    for way in ways:
        try:
            return way(problem)
        except NoValue:
            raise
        except Rejected as refusal:
            reason = str(refusal)
    raise Undecided(reason)


def refuted_by(problem: Problem, witnesses: list[Witness]) -> Step:
    body = negation(problem.call)
    ways = [
        (each[0], functools.partial(witnessed, problem, "wrong_score_is_best", body, each))
        for each in witnesses
    ]
    step = by_covering(problem.context, body, ways, shown)
    return wrong_score_is_best(step, witnesses, problem)


def free_mistake(delta: Solution) -> Witness:
    """A wrong score with no regret, from the witnesses of a delta that is 0 for some eps."""
    if delta.of is None:
        raise Undecided("delta has no witness")
    context, found = delta.of.context, []
    for when, regret, index, eta, norm, probe in delta.witnesses:
        case = context.assuming(when, app("<=", delta.of.at, largest_regret(delta.of)))
        with precision(BITS):
            samples = ParameterCells(case).samples() if regret == ZERO else []
        for sample in (sample for sample in samples if not sample.extreme):
            fixed = functools.partial(sample.eliminated, names=context.names)
            found.append((index, printed(fixed(eta)), printed(fixed(norm)), substituted(probe, fixed)))
    require(found, "delta is positive")
    return TRUE, ZERO, *min(found, key=_plainness)


def by_regrets(problem: Problem) -> tuple[Term, list[Step]]:
    """The condition for calibration, with the steps for where it holds and where it fails."""
    problem.require_floor()
    with precision(BITS):
        search = _RegretSearch(problem)
        region, inside, witnesses = search.split()
    steps = [refuted_by(problem.unless(region), witnesses)] if witnesses else []
    if inside:
        by_gaps = functools.partial(_by_gaps, search=search, inside=inside)
        ways = by_derivative_test, by_gaps, by_slope, _by_closed_delta
        steps.insert(0, first_proof(problem.where(region), *ways))
    return region, steps
