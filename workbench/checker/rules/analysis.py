"""Rules for the notions that theorems of analysis are stated in: derivatives, continuity, infima."""

from collections.abc import Iterator

from ..calculus import continuity, derivative, smoothness
from ..definedness import defined
from ..equivalence import same
from ..errors import Rejected, require
from ..obligations import Need
from ..registry import rule
from ..sequents import Sequent, is_finite_real
from ..sorts import has_query
from ..statements import all_of, forall
from ..terms import OO, App, Binder, Call, Term, Var, app, applied, substitute
from .logic import instance_of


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
