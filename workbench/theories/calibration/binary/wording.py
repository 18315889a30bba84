"""The sentences that explain the steps about a binary loss."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from workbench.checker.errors import Rejected
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, OO, TRUE, ZERO, Term, substitute
from workbench.prover.curves.curves import substituted
from workbench.prover.curves.infima import Probe
from workbench.prover.curves.printing import printed
from workbench.prover.reals.simplifying import size
from workbench.prover.reals.witnesses import succeeds

from .first_order import smooth_slopes
from .margins import Gap, Witness, Zone
from .problems import Problem, Solution

Chord = tuple[Term, Term, Term]  # its ends, and its height at the right one
_LONGEST_NUMBER = 30
_LONGEST_RISK = 60


def scores_of(probe: Probe, problem: Problem, is_printed: bool = False) -> str:
    point, approach = probe
    written = point if is_printed and not approach else printed(point, problem.context)
    place = problem.as_typed(written) if problem.as_typed else written
    if approach is None:
        return f"the score {place}"
    side = "" if point in (OO, -OO) else " from above" if point == approach[0] else " from below"
    return f"a score that tends to {place}{side}"


def in_cases(parts: Iterable[tuple[Term, str]]) -> str:
    return "; ".join(dict.fromkeys(text if when == TRUE else f"if {when}, {text}" for when, text in parts))


def place_of(eta: Term, norm: Term, problem: Problem) -> str:
    at_norm = f" and norm {printed(norm, problem.context)}" if problem.setting.gamma else ""
    return f"at eta = {printed(eta, problem.context)}{at_norm}"


def fault_of(zone: Zone) -> str:
    if zone.central:
        return "can be pushed to either label"
    return f"does not predict {zone.side:+}"


def regrets_in_words(problem: Problem, witnesses: Sequence[Witness]) -> str:
    parts = (
        (when, f"{place_of(eta, norm, problem)}, {scores_of(probe, problem)} is wrong, with regret {regret}")
        for when, regret, _, eta, norm, probe in witnesses
    )
    return in_cases(parts)


def stationarity(problem: Problem) -> str:
    """The first-order condition, where one formula gives it."""
    with contextlib.suppress(Rejected):
        slopes, inside = smooth_slopes(problem)
        return f"the risk is stationary where {slopes.condition(inside)}" * (problem.as_typed is None)
    return ""


def beats(rival: Probe, problem: Problem, fault: str, gap: Term) -> str:
    gain = printed(gap, problem.context)
    return f"{scores_of(rival, problem)} beats each score that {fault} by at least {gain}"


def _gains(gaps: Sequence[Gap], problem: Problem, eta: Term) -> Iterator[tuple[Term, str]]:
    for when, gap, probe in gaps:
        if probe:
            rival = scores_of(probe, problem, is_printed=True)
            if not probe[1] and not problem.setting.gamma:
                least = printed(problem.setting.risk(eta)(probe[0]), problem.where(when).context)
                rival += f" has the risk {least}, and" * (size(least) < _LONGEST_RISK)
            yield when, f"{rival} beats each wrong score by at least {gap}"


def gaps_in_words(problem: Problem, zones: Sequence[Sequence[Gap]], nearest: bool) -> str:
    """The gaps of each zone in eta and any norm; or of each widest zone, at its `nearest` eta."""
    setting, sentences = problem.setting, []
    for zone, gaps in zip(setting.widest_zones if nearest else setting.zones, zones, strict=True):
        if nearest:
            eta = printed(setting.nearest_eta(zone, problem.at), problem.context)
            where, gains = f"at eta = {eta} and further out", in_cases(_gains(gaps, problem, eta))
        else:
            context, eta = problem.context.declaring("eta")
            norm = setting.at_each_norm(context)[1]
            where = f"where {setting.etas(zone).holds(eta)}" + f", at each norm {norm}" * bool(norm.free)
            gains = in_cases((when, beats(x, problem, fault_of(zone), gap)) for when, gap, x in gaps if x)
        sentences += [f"{where}, {gains}"] if gains else []
    return "; ".join(sentences) or "no regret is negative"


def _optimality(witness: Witness, problem: Problem) -> str:
    _, _, index, eta, norm, probe = witness
    merit = "approaches the least risk" if probe[1] else "has the least risk"
    if not (probe[1] or (risk := problem.setting.risk(eta)(probe[0])).free):
        least = str(printed(literal(value(risk))))
        merit += f", {least}" * (len(least) < _LONGEST_NUMBER)
    fault = fault_of(problem.setting.zones[index])
    return f"{place_of(eta, norm, problem)} {scores_of(probe, problem)} {merit}, and {fault}"


def wrong_score_is_best(step: Step, witnesses: list[Witness], problem: Problem) -> Step:
    _, _, _, eta, norm, (score, _) = witnesses[0]
    typed = problem.as_typed(printed(score)) if problem.as_typed else printed(score)
    shows = {"eta": eta, "score": typed if isinstance(typed, Term) else None} | (
        {"norm": norm} if problem.setting.gamma else {}
    )
    return step.explained(in_cases((each[0], _optimality(each, problem)) for each in witnesses), **shows)


def _points_with_regret(law: Solution, regret: Term, problem: Problem) -> Iterator[tuple[Term, str]]:
    """eta and a wrong score at which delta has its value for this target regret."""
    if regret == ZERO:
        yield problem.setting.pivot if not problem.setting.gamma else ONE, "its best score"
        return
    problem = replace(problem, as_typed=law.of.as_typed if law.of else None)
    fixed = functools.partial(substitute, values=dict.fromkeys(law.of.at.free if law.of else (), regret))
    for when, _, _, eta, _, probe in law.witnesses:
        if fixed(when).free or succeeds(holds, fixed(when)):
            yield printed(fixed(eta), problem.context), scores_of(substituted(probe, fixed), problem)


def with_distribution(
    step: Step, law: Solution, problem: Problem, chords: Sequence[tuple[Term, Chord | None]] = ((TRUE, None),)
) -> Step:
    """psi, with the distributions on two points that attain or approach it."""
    rows, parts = [], []
    for when, chord in chords:
        masses = {problem.at: ONE}
        text = "delta lies above its tangent, so psi is delta, and one point attains it"
        if chord:
            share = printed((problem.at - chord[0]) / (chord[1] - chord[0]), problem.context)
            masses = {chord[0]: printed(1 - share, problem.context), chord[1]: share}
            text = f"psi is the chord of delta from {chord[0]} to {chord[1]}, which two points reach"
        parts.append((when, text))
        for regret, mass in masses.items() if law.of else ():
            rows += [[when, mass, regret, *point] for point in _points_with_regret(law, regret, problem)]
    columns, first = ["case", "mass", "target regret", "eta", "score"], int(len(parts) == 1)
    table = {"columns": columns[first:], "rows": [row[first:] for row in rows]}
    return step.explained(in_cases(parts), **({"table": table} if rows else {}))
