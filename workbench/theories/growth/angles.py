"""Lower bounds on growth where a parameter is an angle, by way of points of the unit circle."""

from collections.abc import Iterator
from functools import partial

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.sequents import Sequent
from workbench.checker.steps import Step
from workbench.checker.terms import ONE, ZERO, Family, Term, Var, app, is_op, substitute, subterms
from workbench.prover.citing import Citation, chained, function, weakened

from ..classes.flattening import flattened
from ..classes.periodicity import on_circle
from .counts import Recipe, growth_of
from .spread_points import in_general_position
from .witnesses import asks_for_a_concept, by_concept


def _parameter_at(family: Family, name: str, angle: Term) -> Term:
    """The value of the parameter at which the argument of its sine and cosine is this angle."""
    waves = (node for node in subterms(flattened(family).body) if is_op(node, "sin", "cos"))
    argument = next(wave.children[0] for wave in waves if wave.free == {name})
    start, end = (substitute(argument, {name: at}) for at in (ZERO, ONE))
    return cancelled((angle - start) / (end - start))


def _through_circle(subject: Term, family: Family, inner: Recipe) -> Step:
    circle, context = on_circle(family), Sequent.of(inner.general.claim)
    c, s = (function(circle.parameter_names, [Var(name)]) for name in circle.parameter_names[-2:])
    citation = Citation("growth_on_circle", G=circle, H=subject, k=1, c=c, s=s)
    (statement,) = filter(asks_for_a_concept, citation.instance.hypotheses)
    *own, angle = map(Var, Sequent.of(statement).names)
    kept = dict(zip(circle.parameter_names[:-2], own, strict=False))
    concept = [kept.get(name) or _parameter_at(family, name, angle) for name in family.parameter_names]
    larger = weakened(citation.step(by_concept(statement, concept)), context)
    claim = app(">=", growth_of(subject, Var(context.names[0])), context.body.children[1])
    return chained(context.under(claim), larger, inner.general)


def by_angle(subject: Term, family: Family) -> Iterator[Recipe]:
    for inner in in_general_position(circle := on_circle(family), circle):
        yield Recipe(inner.count, inner.why, partial(_through_circle, subject, family, inner))
