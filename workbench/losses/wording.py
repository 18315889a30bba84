"""The sentences that explain the steps about a binary loss."""

import functools
from collections.abc import Iterable, Iterator

from ..analysis.witnesses import succeeds
from ..checker.contexts import context_of
from ..checker.evaluate import holds
from ..checker.infima import Probe
from ..checker.margins import Zone, is_margin_query
from ..checker.rules.margin_losses import point_of
from ..core.steps import Step, in_order
from ..language.terms import ONE, OO, TRUE, ZERO, Term, substitute
from .curves import substituted
from .printing import printed
from .problems import Problem

_LONGEST_NUMBER = 30


def scores_of(probe: Probe, problem: Problem) -> str:
    point, approach = probe
    place = point if point in (OO, -OO) else printed(point, problem.context)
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


def delta_from_above(step: Step, problem: Problem) -> Step:
    parts = (
        (when, f"{place_of(eta, norm, problem)}, {scores_of(probe, problem)} is wrong, with regret {regret}")
        for when, regret, _, eta, norm, probe in step.data["witnesses"]
    )
    return step.explained(in_cases(parts))


def delta_from_below(step: Step, problem: Problem) -> Step:
    setting, sentences = problem.setting, []
    nearest = step.rule == "delta_at_nearest_eta"
    for zone, gaps in zip(setting.widest_zones if nearest else setting.zones, step.data["gaps"], strict=True):
        parts = [
            (
                when,
                f"{scores_of(probe, problem)} is best, and beats each wrong score by {printed(gap, problem.context)}",
            )
            for when, gap, probe in gaps
            if probe
        ]
        where = (
            f"at eta = {printed(setting.nearest_eta(zone, problem.at), problem.context)}"
            if nearest
            else f"where a score {fault_of(zone)}"
        )
        sentences += [f"{where}, {in_cases(parts)}"] if parts else []
    if not sentences:
        return step.explained(
            "no regret is negative" if any(step.data["gaps"]) else "no target regret is so large"
        )
    return step.explained("; ".join(sentences) + ("; further out it gains more" if nearest else ""))


def wrong_score_is_best(step: Step, problem: Problem) -> Step:
    setting, parts, shows = problem.setting, [], {}
    for when, _, index, eta, norm, probe in step.data["witnesses"]:
        score, attained = probe[0], probe[1] is None
        least = ""
        if attained and not (risk := setting.risk(eta)(score)).free:
            least = f", {printed(risk)}" if len(str(printed(risk))) < _LONGEST_NUMBER else ""
        verb = "has" if attained else "approaches"
        fault = fault_of(setting.zones[index])
        parts.append(
            (
                when,
                f"{place_of(eta, norm, problem)} {scores_of(probe, problem)} {verb} the least risk{least}, and {fault}",
            )
        )
        shows = shows or {"eta": eta, "score": score if score in (OO, -OO) else printed(score)} | (
            {"norm": norm} if setting.gamma else {}
        )
    return step.explained(in_cases(parts), **shows)


def _points_with_regret(law: Step, regret: Term, problem: Problem) -> Iterator[tuple[Term, str]]:
    """eta and a wrong score at which delta has its value for this target regret."""
    if regret == ZERO:
        yield problem.setting.pivot if not problem.setting.gamma else ONE, "its best score"
        return
    upper = next(part for part in in_order([law]) if part.rule == "delta_at_most")
    fixed = functools.partial(
        substitute, values=dict.fromkeys(point_of(context_of(upper.claim)[1].children[0]).free, regret)
    )
    for when, _, _, eta, _, probe in upper.data["witnesses"]:
        if fixed(when).free or succeeds(holds, fixed(when)):
            yield printed(fixed(eta), problem.context), scores_of(substituted(probe, fixed), problem)


def with_distribution(step: Step, law: Step, problem: Problem) -> Step:
    """psi, with the distributions on two points that attain or approach it."""
    rows, parts = [], []
    for when, _, _, chord in step.data.get("supports", [(TRUE, ZERO, ZERO, None)]):
        masses = {problem.at: ONE}
        text = "delta lies above its tangent, so psi is delta, and one point attains it"
        if chord:
            share = printed((problem.at - chord[0]) / (chord[1] - chord[0]), problem.context)
            masses = {chord[0]: printed(1 - share, problem.context), chord[1]: share}
            text = f"psi is the chord of delta from {chord[0]} to {chord[1]}, and two points attain or approach it"
        parts.append((when, text))
        for regret, mass in masses.items() if is_margin_query(problem.call) else ():
            rows += [[when, mass, regret, *point] for point in _points_with_regret(law, regret, problem)]
    columns, first = ["case", "mass", "target regret", "eta", "score"], int(len(parts) == 1)
    table = {"columns": columns[first:], "rows": [row[first:] for row in rows]}
    return step.explained(in_cases(parts), **({"table": table} if rows else {}))
