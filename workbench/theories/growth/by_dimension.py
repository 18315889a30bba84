"""Bounds on the growth function from bounds on the VC dimension, and from given points."""

from workbench.checker.evaluate import integer_of
from workbench.checker.steps import Step
from workbench.checker.terms import OO, Term, app
from workbench.prover.citing import CLOSED, Citation, chained, cite
from workbench.reading.parser import form

from .counts import Recipe, sauer_count


def sauer_shelah(subject: Term, most: Term, *premises: Step) -> Recipe:
    """It needs the premise `vc <= most`, unless that is oo."""
    why = (
        f"sauer(n, {most}), by the Sauer-Shelah lemma" if most != OO else "n points have 2^n labelings in all"
    )

    def proof() -> Step:
        citation = Citation("sauer_shelah", H=subject, d=most)
        return citation.step(*premises, claim=citation.instance.parts[0])

    return Recipe(sauer_count(most), why, proof)


def shattered(subject: Term, least: Term, *premises: Step) -> Recipe:
    """It needs the premise `vc >= least`, unless that is negative."""
    count = sauer_count(least) if least == OO or integer_of(least) <= 0 else form("2^min(n, d)", d=least)
    why = f"{'any number of' if least == OO else least} points can be shattered"
    return Recipe(count, why, lambda: cite("growth_of_shattered_set", CLOSED, *premises, H=subject, d=least))


def by_points(labelings: Step) -> Step:
    """`growth(H, len(X)) >= c` from `labelings(H, X) >= c`."""
    query, count = labelings.claim.children
    subject, points = query.children
    within = cite("growth_of_points", H=subject, x=points)
    return chained(app(">=", within.claim.children[1], count), within, labelings)
