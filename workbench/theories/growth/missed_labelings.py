"""Bound the growth at one size by labelings of which the solver shows that any points miss several."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.checker.errors import Rejected
from workbench.checker.steps import Step
from workbench.checker.terms import ZERO, Family, Term, Var, app
from workbench.prover.citing import Citation, chained, function
from workbench.prover.proving import by, prove

from ..classes.equivalences import confirming, total
from ..classes.procedures.configurations import Configuration
from ..classes.procedures.families import family_of
from ..classes.procedures.lifting import combination, lift_of
from ..classes.shapes import of_concept, of_point
from .counts import growth_of


def _for_solver(family: Family, relax: bool) -> tuple[Family, Sequence[Term], Sequence[Term]]:
    """A class that suits the solver, and the point and the concept in it for those of the family."""
    plain = Configuration(family, 1, relax).family
    if relax:
        lift = lift_of(family)
        features = [combination(row, lift.features[:-1]) for row in lift.feature_space()]
        return plain, features or [ZERO], lift.weights[:-1]
    same_variables = plain.variables == family.variables
    plain = replace(family, body=total(family, plain.body)) if same_variables else family
    return plain, [*map(Var, family.point_names)], [*map(Var, family.parameter_names)]


def _solver_first(statement: Term) -> Step:
    try:
        return by("solver", statement)
    except Rejected:
        return prove(statement)


def by_missed_labelings(subject: Term, size: int, labelings: Sequence[str], bound: int, relax: bool) -> Step:
    plain, point, concept = _for_solver(family := family_of(subject), relax)
    rows, key = [[*map(int, labels)] for labels in labelings], Var(plain.point_names[0])
    spare = (1 << size) - bound - 1
    citation = Citation(
        "missed_labelings", H=plain, n=size, rows=rows, spare=spare, key=function(plain.point_names, key)
    )
    step = citation.step(_solver_first(citation.instance.hypotheses[-1]).as_routine())
    if plain == subject:
        return step
    maps = {"f": of_point(family, list(point)), "w": of_concept(family, list(concept))}
    embedded = Citation("embedded_growth", G=subject, H=plain, n=size, **maps).step(prover=confirming(family))
    return chained(app("<=", growth_of(subject, size), bound), embedded, step)
