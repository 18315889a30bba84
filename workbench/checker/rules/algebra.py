"""Rules for statements about real and whole numbers."""

from collections.abc import Iterator

from ...language.terms import (
    REALS,
    TRUE,
    ZERO,
    Declaration,
    Term,
    Var,
    all_of,
    app,
    forall,
    is_op,
    negation,
    substitute,
    universal_parts,
)
from ..abstraction import abstracted
from ..calculus import derivative
from ..cases import Refutation, System
from ..definedness import defined, truly
from ..errors import require
from ..families import sides
from ..normal import normal
from ..obligations import Need, unsatisfiable
from ..registry import rule


def failure(claim: Term) -> tuple[tuple[Declaration, ...], Term]:
    """Variables, and a formula in them that can be met exactly if the claim is false or undefined."""
    variables, conditions, body = universal_parts(claim)
    integers = frozenset(name for name, domain in variables if is_op(domain, "Z", "N", "range"))
    require(all(defined(domain, integers) == TRUE for _, domain in variables), "a domain may be undefined")
    return variables, negation(truly(forall((), conditions, body), integers))


@rule
def solver(claim: Term, normalise: bool = False) -> Iterator[Need]:
    """No real numbers make the claim fail, whatever values its transcendental parts take."""
    yield unsatisfiable(*abstracted(*failure(claim), normalise))


@rule
def identity(claim: Term) -> Iterator[Need]:
    """Both sides are defined, and have the same normal form."""
    variables, _, body = universal_parts(claim)
    require(all(is_op(domain, "R", "Z", "N", "range") for _, domain in variables), "the domain is not real")
    require(is_op(body, "==", "<=", ">="), "this rule concludes an equation")
    require(normal(body.children[0] - body.children[1]) == ZERO, "the normal forms differ")
    yield defined(claim)


@rule
def tangent(claim: Term, name: str, point: Term) -> Iterator[Need]:
    """f(t) >= c, for f convex on all of R: f lies above its tangent at `point`, and that lies above c."""
    variables, conditions, body = universal_parts(claim)
    function, floor = sides(body, ">=")
    require(all(is_op(domain, "R", "Z", "N", "range") for _, domain in variables), "the domain is not real")
    require((name, REALS) in variables and name not in point.free, "the variable must be real")
    require(all(name not in domain.free for _, domain in variables), "a domain depends on the variable")
    slope = derivative(function, name)
    others = [condition for condition in conditions if name not in condition.free]
    smooth = all_of([defined(function), defined(slope), app(">=", derivative(slope, name), 0)])
    yield forall(variables, others, smooth)
    height, steepness = (substitute(term, {name: point}) for term in (function, slope))
    yield forall(variables, conditions, app(">=", height, floor))
    yield forall(variables, conditions, app(">=", steepness * (Var(name) - point), 0))


@rule
def farkas(claim: Term, refutation: Refutation) -> None:
    """In every case in which the claim would fail, a sum of multiples of inequalities says that 0 > 0."""
    variables, formula = failure(claim)
    System(variables, [formula]).check(refutation)
