"""Upper bounds on an infimum, from a point or a limit; and one-sided derivatives, from a formula."""

from collections.abc import Callable

from workbench.checker.calculus import derivative
from workbench.checker.errors import Undecided
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, conjuncts
from workbench.checker.steps import Step, checked
from workbench.checker.terms import OO, ZERO, App, Binder, Call, Term, app, applied, term_of

from ..assembly import body_of, linked
from ..contexts import Interval, context_of
from ..instances import Instantiation, Prover, function_of
from ..limits import limit_of, shown_limit

Function = Callable[[Term], Term]

# A point, with None if the function is taken there. Else the function tends to its value as the point is
# approached within an open interval, on which it has a formula: (low, high, formula, signs of parameters).
Probe = tuple[Term, tuple[Term, Term, Term, Term] | None]
# A formula that gives the function from a point up to, but without, a further one: (further, formula).
Germ = tuple[Term, Term]


def probed(function: Binder, probe: Probe) -> Term:
    """The function's value at the probe, or its limit. A formula in the probe has the function's variable."""
    point, approach = probe
    if approach is None:
        return applied(function, point)
    low, _, formula, signs = approach
    return limit_of(
        formula, function.names[0], point, 1 if point == low else -1, conjuncts(signs).__contains__
    )


def limit_step(context: Sequent, name: str, probe: Probe, prove: Prover) -> tuple[Step, dict[str, Term]]:
    """The limit at a probe, with the values that a theorem about it takes."""
    point, approach = probe
    if approach is None:
        raise Undecided("the probe is no limit")
    low, high, formula, signs = approach
    side, function = term_of(1 if point == low else -1), function_of(name, formula)
    others = [end for end in Interval(low, high).finite_ends if end != point]
    near = others[0] if others else ZERO if point in (OO, -OO) else point + side
    value = probed(function, probe)
    claim = context.under(app("==", Call("limit", (function, point, side)), value))
    step = shown_limit(claim, near, signs, prove)
    return step.as_routine(), {"g": function, "a": low, "b": high, "side": side, "v": value}


def infimum_at_most(statement: Term, probe: Probe, prove: Prover) -> Step:
    """`inf(t where ...: T) <= bound`, as the term is that low at the probe, or tends to be."""
    context, body = context_of(statement)
    if not isinstance(infimum := body.children[0], Binder):
        raise Undecided("this is no bound on an infimum")
    if probe[1] is None:
        return checked("extremum", statement, {"values": [probe[0]]}, (), prove)
    name = infimum.names[0]
    limit, values = limit_step(context, name, probe, prove)
    where = function_of(name, all_of(infimum.conditions))
    theorem = Instantiation(
        "infimum_below_limit", context, f=function_of(name, infimum.body), P=where, **values
    )
    return linked(
        context, body, prove, theorem.shown_by(prove, limit), app("<=", values["v"], body.children[1])
    )


def germ_values(name: str, germ: Germ) -> tuple[Binder, Binder, Term]:
    """The formula and its slope, as functions, and the far end."""
    return function_of(name, germ[1]), function_of(name, derivative(germ[1], name)), germ[0]


def slope_from_germ(statement: Term, name: str, germs: tuple[Germ, Germ], prove: Prover) -> Step:
    """`one_sided_derivative(f, x, side) == v`, from the formulas on the left and on the right."""
    context, body = context_of(statement)
    match body:
        case App("==", (Call("one_sided_derivative", (function, point, side)), stated)):
            g, d, far = germ_values(name, germs[side == term_of(1)])
        case _:
            raise Undecided("this is no one-sided derivative")
    theorem = Instantiation("limit_of_derivative", context, f=function, g=g, d=d, x=point, far=far, side=side)
    step = theorem.shown_by(prove)
    return linked(context, body, prove, step, app("==", body_of(step).children[1], stated))
