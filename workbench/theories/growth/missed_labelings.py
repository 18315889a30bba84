"""Bound the growth at one size by labelings of which the solver shows that any points miss several."""

from collections.abc import Sequence

from workbench.checker.steps import Step
from workbench.checker.terms import Term, Var
from workbench.prover.citing import Citation, function

from ..classes.embeddings import by_solver, in_features, in_one_period
from ..classes.families import family_of


def by_missed_labelings(subject: Term, size: int, labelings: Sequence[str], bound: int, relax: bool) -> Step:
    embedding = (in_features if relax else in_one_period)(family_of(subject))
    names = embedding.host.point_names
    citation = Citation(
        "missed_labelings",
        H=embedding.host,
        n=size,
        rows=[[*map(int, labels)] for labels in labelings],
        spare=(1 << size) - bound - 1,
        key=function(names, Var(names[0])),
        region=function(names, embedding.region),
    )
    return embedding.carried_over(subject, citation.step(prover=by_solver))
