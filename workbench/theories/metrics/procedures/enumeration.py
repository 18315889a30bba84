"""The best value of any metric on a finite distribution, by trying every classifier."""

import contextlib

from flint import arb, fmpq

from workbench.checker.arithmetic.balls import enclose
from workbench.checker.errors import Rejected, Undefined, require
from workbench.checker.evaluate import holds, literal, value
from workbench.checker.registry import procedure
from workbench.checker.terms import App, Call, Term, Var, app

from .presuppositions import metric_at

MAX_MATRICES = 1 << 16


def best_classifier(query: Call) -> tuple[Term, int] | None:
    """The best value, and the bits of the points labelled 1 for it. None, if no classifier has a value."""
    mass, eta = (value(dict(query.options)[name]) for name in ("mass", "eta"))
    require(all(isinstance(x, fmpq) and 0 <= x <= 1 for x in (*mass, *eta)), "not rational probabilities")
    require(len(mass) == len(eta) and sum(mass) == 1, "not a distribution")
    matrices, prior = {(fmpq(0), fmpq(0)): 0}, fmpq(0)
    for i, (m, q) in enumerate(zip(mass, eta, strict=True)):
        matrices = {(tp + m * q, fp + m - m * q): h | 1 << i for (tp, fp), h in matrices.items()} | matrices
        prior += m * q
        require(len(matrices) <= MAX_MATRICES, f"there are more than {MAX_MATRICES:,} confusion matrices")
    body, best = metric_at(query.args[0], literal(prior), Var("TP"), Var("FP")), None
    for (tp, fp), labels in matrices.items():
        with contextlib.suppress(Rejected):  # balls spare most classifiers the exact comparison
            if best and enclose(body, {"TP": arb(tp), "FP": arb(fp)}) < enclose(best[0]):
                continue
        with contextlib.suppress(Undefined):
            found = literal(value(body, {"TP": tp, "FP": fp}))
            best = (found, labels) if best is None or holds(app(">", found, best[0])) else best
    return best


@procedure
def every_classifier(claim: Term) -> None:
    """`best_utility` has this value, or has none."""
    match claim:
        case App("==" | "undefined", (Call("best_utility") as query, *stated)):
            best = best_classifier(query)
            require(bool(best) == bool(stated), "the claim says otherwise")
            require(best is None or holds(app("==", best[0], *stated)), "the best value is another")
        case _:
            raise Rejected("this procedure is about best_utility")
