"""Rules for derivatives, continuity and infima, and the mean value theorem."""

from collections.abc import Iterator
from dataclasses import replace

from ..calculus import continuity, derivative, smoothness
from ..definedness import defined
from ..equivalence import same
from ..errors import Rejected, require
from ..registry import Need, rule
from ..sequents import Sequent, gap, is_finite, is_finite_real, under, universal
from ..sorts import has_query
from ..statements import all_of, forall
from ..terms import OO, REALS, App, Binder, Call, Term, Var, app, applied, fresh, substitute
from .logic import instance_of
from .restatements import over_reals


def real_function(function: Term, context: Sequent) -> tuple[Sequent, Term]:
    """The context with new real variables for those of a function, and its formula in them."""
    if not (isinstance(function, Binder) and function.kind == "->" and is_finite_real(function.body)):
        raise Rejected("a real function is needed")
    wider = context
    for name in function.names:
        wider, _ = wider.declaring(name)
    return wider, applied(function, *map(Var, wider.names[len(context.names) :]))


def stated_value(sequent: Sequent, name: str, count: int) -> tuple[tuple[Term, ...], Term]:
    match sequent.body:
        case App("==", (Call() as call, stated)) if call.name == name and len(call.children) == count:
            return call.args, stated
    raise Rejected(f"this rule gives {name}(...) a value")


@rule
def differentiation(claim: Term) -> Iterator[Need]:
    """`derivative(f, x) == v`, by the table of derivatives, where each operation in f is smooth near x."""
    sequent = Sequent.of(claim)
    (function, point), stated = stated_value(sequent, "derivative", 2)
    wider, formula = real_function(function, sequent)
    require(len(wider.names) == len(sequent.names) + 1 and is_finite_real(point), "one real variable")
    at = {wider.names[-1]: point}
    slope = substitute(derivative(formula, wider.names[-1]), at)
    yield sequent.is_meaningful
    yield sequent.under(all_of([defined(point), substitute(smoothness(formula, wider.names[-1]), at)]))
    yield sequent.under(defined(stated) if same(slope, stated) else app("==", slope, stated))


@rule
def continuous_formula(claim: Term) -> Iterator[Need]:
    """`continuous(f, P)`: where P holds, f has a value, and none of its operations jumps."""
    sequent = Sequent.of(claim)
    match sequent.body:
        case Call("continuous", (function, Binder("->") as region), ()):
            wider, formula = real_function(function, sequent)
            names = wider.names[len(sequent.names) :]
        case _:
            raise Rejected("this rule concludes continuous(f, P)")
    inside = wider.assuming(applied(region, *map(Var, names)))
    yield inside.is_meaningful
    yield inside.under(all_of(continuity(formula, name) for name in names))


@rule
def extremum(claim: Term, values: list[Term] | None = None) -> Iterator[Need]:
    """An infimum is above each lower bound, and below its term at any `values`; a supremum, conversely."""
    sequent = Sequent.of(claim)
    match sequent.body:
        case App(">=" | "<=" as op, (Binder("inf" | "sup") as best, bound)) if not has_query(bound):
            require(set(best.names).isdisjoint(sequent.names), "a variable would be captured")
        case _:
            raise Rejected("this rule bounds an infimum or a supremum")
    require((values is None) == ((best.kind == "inf") == (op == ">=")), "this bound takes the other law")
    require(is_finite_real(bound) or bound in (OO, -OO), "the bound may have no value")
    require(not any(domain.free for _, domain in best.variables), "a domain must be fixed")
    inside = Sequent((*sequent.variables, *best.variables), sequent.conditions).assuming(*best.conditions)
    require(not any(map(has_query, inside.conditions)), "a condition may have no value")
    yield from (inside.is_meaningful, sequent.under(defined(bound)))
    if values is None:
        yield forall(inside.variables, inside.conditions, app(op, best.body, bound))
    else:
        allowed, reached = instance_of(best, values)
        yield inside.under(defined(best.body) if is_finite_real(best.body) else app("<=", best.body, OO))
        yield from (sequent.under(allowed), sequent.under(app(op, reached, bound)))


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
