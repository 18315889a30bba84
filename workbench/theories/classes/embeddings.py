"""Embed a class in one that suits the solver, and bound its dimension by labelings that no points take."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.checker.statements import all_of
from workbench.checker.steps import Step
from workbench.checker.terms import TRUE, ZERO, Binder, Call, Family, Term, Var, app
from workbench.prover.citing import Citation, chained, function
from workbench.prover.proving import by, prove

from .configurations import relaxed
from .equivalences import confirming, total
from .families import family_of
from .laws import Fact, shifts
from .lifting import combination, lift_of
from .periodicity import simplest, within_one_period
from .shapes import of_concept, of_point


class Embedding(NamedTuple):
    """A class that holds another: the point and the concept in it for each of the other's.

    No concept of the `host` holds a point outside the `region`.
    """

    host: Family
    point: Sequence[Term]
    concept: Sequence[Term]
    region: Term = TRUE
    facts: Sequence[Fact] = ()  # that the proof needs
    through: Family | None = None  # the other class in the form that the facts are about

    def carried_over(self, subject: Term, step: Step) -> Step:
        """A bound on the dimension or the growth of the subject, from that for the host."""
        if subject == self.host:
            return step
        if self.through and subject != self.through:
            return as_it_is(self.through).carried_over(subject, self.carried_over(self.through, step))
        family, (query, bound) = family_of(subject), step.claim.children
        size, own = query.children[1:], query.rebuilt((subject, *query.children[1:]))
        maps = {"f": of_point(family, self.point), "w": of_concept(family, self.concept)}
        citation = Citation("embedded_class", G=subject, H=self.host, idle=False, n=(*size, 0)[0], **maps)
        smaller = citation.step(claim=app("<=", own, query), prover=confirming(family, (), self.facts))
        return chained(app("<=", own, bound), smaller, step.as_routine())


def as_it_is(family: Family) -> Embedding:
    """The formula of a built class, on all tuples."""
    return Embedding(family, [*map(Var, family.point_names)], [*map(Var, family.parameter_names)])


def in_features(family: Family) -> Embedding:
    lift = lift_of(family)
    features = [combination(row, lift.features[:-1]) for row in lift.feature_space()]
    return Embedding(relaxed(family), features or [ZERO], lift.weights[:-1])


def in_one_period(family: Family) -> Embedding:
    """The simplest form, with each periodic variable confined to one period."""
    plain = simplest(family)[0]
    conditions = tuple(total(family, condition) for condition in plain.conditions)
    plain = replace(plain, conditions=conditions, body=total(family, plain.body))
    if not (bounds := within_one_period(plain.variables, [plain.body, *conditions])):
        return as_it_is(plain)
    ends = {upper.children[0]: upper.children[1] for _, upper in (bound.children for bound in bounds)}
    reduced = [v - ends[v] * app("floor", v / ends[v]) if v in ends else v for v in map(Var, plain.names)]
    facts = shifts([plain.body, *conditions], dict(zip(plain.names, reduced, strict=True)))
    region = all_of(bound for bound in bounds if bound.free <= set(plain.point_names))
    narrow = (*(bound for bound in bounds if bound.free <= set(plain.parameter_names)), *conditions)
    host = replace(plain, conditions=narrow, body=all_of([region, plain.body]))
    return Embedding(host, reduced[: plain.dimension], reduced[plain.dimension :], region, facts, plain)


def _by_solver(statement: Term) -> Step:
    """A search with the solver has just settled this, so no other tactic is worth a try."""
    return by("solver", statement) if isinstance(statement, Binder) else prove(statement)


def by_forbidden_labelings(query: Call, size: int, rows: Sequence[str], relax: bool, spare: int = 0) -> Step:
    """A bound on `vc` or `growth`: any points miss more than `spare` of these labelings."""
    embedding = (in_features if relax else in_one_period)(family_of(query.args[0]))
    names = embedding.host.point_names
    citation = Citation(
        "forbidden_labelings",
        H=embedding.host,
        n=size,
        rows=[[*map(int, labels)] for labels in rows],
        spare=spare,
        key=function(names, Var(names[0])),
        region=function(names, embedding.region),
    )
    claim = citation.instance.parts[query.name == "growth"]
    return embedding.carried_over(query.args[0], citation.step(claim=claim, prover=_by_solver))
