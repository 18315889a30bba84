"""delta of a polygonal loss with many pieces, at the cost of one linear program for each."""

import itertools
from fractions import Fraction

from workbench.checker.arithmetic.balls import precision
from workbench.checker.errors import require
from workbench.checker.evaluate import folded_app
from workbench.checker.terms import ONE, ZERO, Num, Term, Var, app
from workbench.prover.assembly import linked
from workbench.prover.contexts import Interval
from workbench.prover.curves.branches import highest_lines, meeting
from workbench.prover.curves.curves import Curve
from workbench.prover.curves.numeric import BITS
from workbench.prover.curves.printing import printed
from workbench.prover.instances import Given
from workbench.prover.proving import prove

from ..procedures.stationarity import degree
from .estimates import number
from .lemmas import shown
from .problems import Problem, Solution

_FEW_KNOTS = 6


def polygonal_delta(problem: Problem) -> Solution:
    """The best scores lie at knots, so the gains of those on the score 0 make up delta."""
    setting, eps = problem.setting, problem.at
    loss = setting.on_positive(problem.score)
    is_plain = setting.is_zero_one and not setting.cost and not problem.parameters.names
    require(is_plain and isinstance(eps, Var) and degree(loss) <= 1, "the loss is no polygon")
    with precision(BITS):
        knots = Curve(loss, problem.score.name, setting.scores(ONE)).layout({}).knots
    require(len(knots) > _FEW_KNOTS, "the general search tells more")
    scores: dict[tuple[Fraction, Fraction], Term] = {}
    for score in dict.fromkeys((ZERO, *(Num(abs(number(mark.term))) for mark, _ in knots))):
        level, own, other = (number(setting.on_positive(t)) for t in (ZERO, score, -score))
        scores.setdefault(((other - own) / 2, level - (own + other) / 2), score)
    lines = highest_lines(scores)
    low, high = Fraction(0), Fraction(1)
    cuts = (low, *(min(max(meeting(*pair), low), high) for pair in itertools.pairwise(lines)), high)
    lines = [line for line, (start, end) in zip(lines, itertools.pairwise(cuts), strict=True) if start < end]
    xs, ends = [scores[line] for line in lines], list(dict.fromkeys(cuts))
    rates, starts = zip(*lines, strict=True)
    gains = [printed(rate * eps + start) for rate, start in lines]
    stated = (folded_app("+", folded_app("*", Num(rate), eps), Num(start)) for rate, start in lines)
    body = app("==", problem.call, folded_app("max", *stated))
    values: dict[str, Given] = {"xs": xs, "ends": ends, "rates": list(rates), "starts": list(starts)}
    step = problem.citing("delta_by_best_scores", body, prove, **values)
    value = folded_app("max", *gains)
    tidied = app("==", body.children[1], value)
    step = linked(problem.context, app("==", problem.call, value), shown, step, tidied)
    witnesses = [
        (Interval(Num(start), Num(end)).holds(eps), gain, 0, (1 + eps) / 2, ONE, (ZERO, None))
        for gain, (start, end) in zip(gains, itertools.pairwise(ends), strict=True)
    ]
    rows = [[Num(end), score, gain] for end, score, gain in zip(ends[1:], xs, gains, strict=True)]
    why = f"at eta = (1 + {eps})/2 the best wrong score is 0, and a knot of the loss gains most on it"
    table = {"columns": [f"{eps} up to", "best score", "gain"], "rows": rows}
    return Solution(step.explained(why, table=table), witnesses, problem)
