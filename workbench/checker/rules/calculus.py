"""Rules from calculus: the mean value theorem and the intermediate value theorem."""

from collections.abc import Iterator
from dataclasses import replace

from ..calculus import continuity, derivative
from ..definedness import defined
from ..errors import Rejected, require
from ..obligations import Need
from ..registry import rule
from ..sequents import gap, is_finite, under, universal
from ..statements import all_of, forall
from ..terms import REALS, App, Binder, Term, Var, app, fresh, substitute
from .logic import instance_of
from .restatements import over_reals


def monotone_parts(
    claim: Binder, name: str, anchor: Term, above: bool, strict: bool, region: list[Term]
) -> tuple[Binder, Binder, Binder]:
    """The inequality at the anchor; the sign of the slope in the region; and that the way lies in that."""
    function, op = gap(claim.body)
    require(name not in anchor.free and is_finite(anchor), "the anchor must be finite, and fixed")
    start = app(">=" if strict else op, substitute(function, {name: anchor}), 0)
    slope = app((">" if above else "<") + "=" * (not strict), derivative(function, name), 0)
    between = Var(fresh("s", claim.names))
    low, high = (anchor, Var(name)) if above else (Var(name), anchor)
    longer = replace(claim, variables=(*claim.variables, (between.name, REALS)))
    inside = substitute(all_of(region), {name: between})
    return (
        under(claim, start),
        replace(over_reals(claim, name), conditions=tuple(region), body=slope),
        under(longer, inside, app("<", low, between), app("<", between, high)),
    )


@rule
def monotone(
    claim: Term, name: str, anchor: Term, above: bool, strict: bool, region: list[Term]
) -> Iterator[Need]:
    """The inequality holds at the anchor, and its gap grows on the way from there to the variable."""
    statement = universal(claim)
    start, slope, way = monotone_parts(statement, name, anchor, above, strict, region)
    function, _ = gap(statement.body)
    yield from (start, slope, way, defined(claim), defined(under(slope, statement.body)))
    continuous = continuity(function, name)
    side = app((">" if above else "<") + "=" * (not strict), Var(name), anchor)
    yield under(statement, all_of([side, continuous, substitute(continuous, {name: anchor})]))


@rule
def intermediate_value(claim: Term, values: list[Term], name: str, end: Term) -> Iterator[Need]:
    """An equation has a solution: its sides cross as one variable rises from its value to `end`."""
    match claim:
        case Binder("exists", body=App("==", (left, right)) | App("not", (App("!=", (left, right)),))):
            require((name, REALS) in claim.variables and is_finite(claim), "the variable must be real")
        case _:
            raise Rejected("this rule concludes that an equation has a solution")
    require(len(values) == len(claim.names), "there must be one value for each variable")
    require(all(is_finite(point) and not point.free for point in (*values, end)), "the ends must be numbers")
    chosen = dict(zip(claim.names, values, strict=True))
    allowed, difference = instance_of(
        replace(claim, body=left - right), list((chosen | {name: Var(name)}).values())
    )
    way = [app("<=", chosen[name], Var(name)), app("<=", Var(name), end)]
    yield app("<=", chosen[name], end)
    yield forall([(name, REALS)], way, all_of([allowed, continuity(difference, name)]))
    yield app("<=", app("*", *(substitute(difference, {name: point}) for point in (chosen[name], end))), 0)
