"""Whether a loss is calibrated, and for which values of its parameters."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from workbench.checker import clock
from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import Rejected, Undecided, require
from workbench.checker.steps import Step, in_order
from workbench.checker.terms import ONE, TRUE, ZERO, Num, Term, subterms

from ...analysis.procedures.contexts import context_of, split_at_infinity
from ...analysis.procedures.infima import Probe
from ..procedures.loss_shapes import convexity_of
from ..procedures.margin_losses import Witness
from ..procedures.margins import HALF
from .branches import first_choice
from .cases import cases, condition
from .convexity import convexity
from .curves import substituted
from .delta import closed_delta
from .lemmas import by
from .numeric import BITS
from .parameter_cells import Sample, Survey
from .printing import printed
from .problems import NoValue, Problem
from .regrets import Regret, Regrets
from .slopes import germs_at, slope_of
from .unimodality import is_irrational
from .wording import wrong_score_is_best

Outcomes = Sequence[tuple[Sample, list[Regret]]]
_RATES = (Fraction(1, 100), Fraction(1, 10**12))


def _convex(problem: Problem) -> Step:
    """Convexity only opens a short way, and is not worth much time."""
    with clock.attempt(clock.remaining() / 6):
        return convexity(Problem(problem.context, convexity_of(problem.setting)), or_not=False)[1][0]
    raise Undecided("convexity was not proved")


def by_convexity_against_adversary(problem: Problem) -> Step:
    require(problem.setting.gamma and problem.setting.symmetric, "the target is not robust")
    step = by("convex_is_not_robust", problem.verdict(False), _convex(problem))
    why = (
        "no convex loss is robustly calibrated: at eta = 1/2 the score 0 has the least risk, "
        "and can be pushed to either label"
    )
    return step.explained(why, eta=HALF, score=ZERO)


def _slope_at_zero(problem: Problem) -> Term:
    germs = germs_at(problem, problem.setting.on_positive)
    return printed(slope_of(germs[1], problem.score.name, ZERO), problem.context)


def by_derivative_test(problem: Problem) -> Step:
    require(problem.setting.symmetric and not problem.setting.gamma, "the target is not the 0-1 loss")
    germs = germs_at(problem, problem.setting.on_positive)
    step = by("derivative_test", problem.verdict(True), _convex(problem), floor=problem.floor, germs=germs)
    return step.explained(f"the loss is convex, and has the negative slope {_slope_at_zero(problem)} at 0")


def by_slope(problem: Problem) -> Step:
    setting = problem.setting
    require(not setting.gamma, "the target is robust")
    losses = [
        germs_at(problem, loss, setting.threshold) for loss in (setting.on_positive, setting.on_negative)
    ]
    germs = [tuple(loss[side > 0] for loss in losses) for side in setting.sides]
    step = by("calibrated_by_slope", problem.verdict(True), floor=problem.floor, germs=germs)
    return step.explained(
        f"no wrong score does better than {setting.threshold}, and a small step past it gains"
    )


def by_mirror(problem: Problem) -> Step:
    require(problem.setting.symmetric and not problem.setting.gamma, "the target is not the 0-1 loss")
    germs = germs_at(problem, problem.setting.on_positive)
    for rate in map(Num, _RATES):
        with contextlib.suppress(Rejected):
            step = by(
                "calibrated_by_mirror", problem.verdict(True), floor=problem.floor, rate=rate, germs=germs
            )
            return step.explained("each wrong score does worse than its opposite, and the loss falls at 0")
    raise Undecided("a wrong score may do as well as its opposite")


def by_monotonicity(problem: Problem) -> Step:
    setting = problem.setting
    require(setting.symmetric and not setting.gamma, "the target is not the 0-1 loss")
    smooth = not first_choice(loss := setting.on_positive(problem.score))
    require(smooth or any(map(is_irrational, subterms(loss))), "the search is quick on rational pieces")
    data = {"floor": problem.floor, "germs": germs_at(problem, setting.on_positive), "smooth": smooth}
    with clock.attempt(clock.remaining() / 4):
        step = by("calibrated_by_monotonicity", problem.verdict(True), **data)
        slope = _slope_at_zero(problem)
        return step.explained(f"the loss never rises, and has the negative slope {slope} at 0")
    raise Undecided("the loss may rise")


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
    gaps = [[(TRUE, gain, (norm, None))] for gain in gains]
    step = by("calibrated_by_gaps", problem.verdict(True), floor=problem.floor, gaps=gaps)
    return step.explained(
        "the greatest score that a point's norm allows beats each wrong one by a positive gap"
    )


def _plainness(tie: tuple[int, Term, Term, Probe]) -> tuple[bool, bool, int]:
    """A score that is attained, at an eta inside (0, 1), with small numbers."""
    _, eta, norm, probe = tie
    eta, norm = (term if term.free else printed(term) for term in (eta, norm))
    sizes = (term.value.denominator if isinstance(term, Num) else 100 * term.depth for term in (eta, norm))
    return probe[1] is not None, eta in (ZERO, ONE), sum(sizes)


class _Search:
    """The regrets at every case of the parameters, eta and the norm."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.regrets = problem, Regrets(problem)
        self.survey, self.outcomes = self.regrets.survey, self.regrets.explore()
        self.fibres: dict[tuple[Term, ...], list[tuple[Sample, list[Regret]]]] = {}
        for sample, regrets in self.outcomes:
            key = tuple(sample.terms[name] for name in problem.parameters.names)
            self.fibres.setdefault(key, []).append((sample, regrets))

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
        ties = [(fibre, sorted(self._ties(fibre), key=_plainness)) for fibre in self.fibres.values()]
        outer = self.survey.restricted(self.problem.context.names)
        region = condition(outer, [(fibre[0][0], not found) for fibre, found in ties])
        labelled = cases(outer, [(fibre[0][0], found) for fibre, found in ties if found])
        witnesses = [
            (when, ZERO, index, printed(eta), printed(norm), probe)
            for when, (index, eta, norm, probe) in labelled
        ]
        return region, [outcome for fibre, found in ties if not found for outcome in fibre], witnesses


def _by_gaps(problem: Problem, search: _Search, inside: Outcomes) -> Step:
    with precision(BITS):
        gaps = search.regrets.gaps(inside)
    step = by("calibrated_by_gaps", problem.verdict(True), floor=problem.floor, gaps=gaps)
    return step.explained("wherever a score is wrong, its risk exceeds the least risk by a positive gap")


def _by_closed_delta(problem: Problem) -> Step:
    require(problem.setting.min_norm not in (None, ONE), "the gaps are enough")
    law = closed_delta(problem.as_function("delta"))
    bound = context_of(law.claim)[1].children[1]
    step = by("calibrated_by_delta", problem.verdict(True), *law.premises, bound=bound)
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
    step = by("not_calibrated", problem.verdict(False), floor=problem.floor, witnesses=witnesses)
    return wrong_score_is_best(step, witnesses, problem)


def free_mistake(law: Step) -> Witness:
    """A wrong score with no regret, from the proof of a delta that is 0 for some eps."""
    upper = next(part for part in in_order([law]) if part.rule == "delta_at_most")
    context, witnesses = context_of(upper.claim)[0], upper.data["witnesses"]
    found = []
    for when, regret, index, eta, norm, probe in witnesses:
        case = context.where(when, split_at_infinity(context_of(upper.claim)[1].children[1])[0])
        with precision(BITS):
            samples = Survey(case).samples() if regret == ZERO else []
        for sample in (sample for sample in samples if not sample.extreme):
            fixed = functools.partial(sample.eliminated, names=context.names)
            found.append((index, printed(fixed(eta)), printed(fixed(norm)), substituted(probe, fixed)))
    require(found, "delta is positive")
    return TRUE, ZERO, *min(found, key=_plainness)


def by_regrets(problem: Problem) -> tuple[Term, list[Step]]:
    """The condition for calibration, with the steps for where it holds and where it fails."""
    problem.require_floor()
    with precision(BITS):
        search = _Search(problem)
        region, inside, witnesses = search.split()
    steps = [refuted_by(problem.unless(region), witnesses)] if witnesses else []
    if inside:
        by_gaps = functools.partial(_by_gaps, search=search, inside=inside)
        ways = by_derivative_test, by_gaps, by_slope, _by_closed_delta
        steps.insert(0, first_proof(problem.where(region), *ways))
    return region, steps
