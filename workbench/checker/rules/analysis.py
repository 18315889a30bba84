"""Rules for the notions that theorems of analysis are stated in: derivatives, continuity, limits, infima."""

from collections.abc import Iterator

from ..arithmetic.pieces import Knows
from ..calculus import continuity, derivative, smoothness
from ..definedness import defined
from ..equivalence import same
from ..errors import Rejected, require
from ..inequalities.limits import limit
from ..obligations import Need
from ..registry import rule
from ..sequents import Sequent, is_finite_real
from ..sorts import has_query
from ..statements import all_of, conjuncts, forall
from ..terms import ONE, OO, TRUE, App, Binder, Call, Term, Var, app, applied, substitute
from .logic import instance_of


def _real_function(function: Term, context: Sequent) -> tuple[Sequent, Term]:
    """The context with new real variables for those of a function, and its formula in them."""
    if not (isinstance(function, Binder) and function.kind == "->" and is_finite_real(function.body)):
        raise Rejected("a real function is needed")
    wider = context
    for name in function.names:
        wider, _ = wider.declaring(name)
    return wider, applied(function, *map(Var, wider.names[len(context.names) :]))


def _has_value(sequent: Sequent, name: str, count: int) -> tuple[tuple[Term, ...], Term]:
    match sequent.body:
        case App("==", (Call() as call, stated)) if call.name == name and len(call.children) == count:
            return call.args, stated
    raise Rejected(f"this rule gives {name}(...) a value")


@rule
def differentiation(claim: Term) -> Iterator[Need]:
    """`derivative(f, x) == v`, by the table of derivatives, where each operation in f is smooth near x."""
    sequent = Sequent.of(claim)
    (function, point), stated = _has_value(sequent, "derivative", 2)
    wider, formula = _real_function(function, sequent)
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
            wider, formula = _real_function(function, sequent)
            names = wider.names[len(sequent.names) :]
        case _:
            raise Rejected("this rule concludes continuous(f, P)")
    inside = wider.assuming(applied(region, *map(Var, names)))
    yield inside.is_meaningful
    yield inside.under(all_of(continuity(formula, name) for name in names))


def limit_of(formula: Term, name: str, point: Term, side: int, knows: Knows) -> Term:
    """The limit from above (side 1) or from below (-1), where all that `knows` affirms is true."""
    if point in (OO, -OO):
        require((point == OO) == (side < 0), "infinity has only one side")
        return limit(formula, name, -side, knows)
    return limit(substitute(formula, {name: point + side / Var(name)}), name, 1, knows)


@rule
def limit_by_expansion(claim: Term, near: Term, signs: Term = TRUE) -> Iterator[Need]:
    """`limit(f, c, side) == v`, where f has a value between c and `near`."""
    sequent = Sequent.of(claim)
    (function, point, side), stated = _has_value(sequent, "limit", 3)
    wider, formula = _real_function(function, sequent)
    require(len(wider.names) == len(sequent.names) + 1 and side in (ONE, -ONE), "one variable, from one side")
    require(is_finite_real(near) and (point in (OO, -OO) or is_finite_real(point)), "an end is not real")
    require((near.free | signs.free) <= set(sequent.names), "a hint has a variable of its own")
    (low, high), variable = (point, near) if side == ONE else (near, point), Var(wider.names[-1])
    between = [app("<", a, b) for a, b in ((low, variable), (variable, high)) if OO not in (-a, b)]
    found = limit_of(formula, variable.name, point, 1 if side == ONE else -1, conjuncts(signs).__contains__)
    yield sequent.under(all_of([app("<", low, high), signs]))
    yield wider.assuming(*between).under(defined(formula))
    yield sequent.under(defined(stated) if same(found, stated) else app("==", found, stated))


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
