"""The formula that a built class stands for: named families, duals, complements and combinations."""

import functools
from collections.abc import Iterable
from dataclasses import replace

from workbench.checker.arithmetic.complex_numbers import has_nonreal_root
from workbench.checker.errors import Undecided
from workbench.checker.evaluate import holds, integer_of
from workbench.checker.statements import all_of, any_of, implication, negation
from workbench.checker.terms import (
    COMPLEX,
    INTEGERS,
    REALS,
    TRUE,
    Call,
    Declaration,
    Family,
    Term,
    Var,
    app,
    family,
    fresh,
    is_op,
    substitute,
)
from workbench.reading.errors import InputError

MAX_NAMED_SIZE = 100
# A class needs a coordinate, so a space with a single point is {0}.
_SINGLE_POINT = app("set", 0)


class DifferentPoints(Undecided):
    """Two classes that are combined have points from different domains."""


def _named(call: Call) -> Family:
    if call.args[0].free:
        raise Undecided(f"{call} needs a number")
    if not 0 <= (size := integer_of(call.args[0])) <= MAX_NAMED_SIZE:
        raise InputError(f"the argument of {call.name} must lie in 0..{MAX_NAMED_SIZE}", call.args[0].place)
    x, a, b, c, w = ([Var(f"{letter}{i + 1}") for i in range(size)] for letter in "xabcw")
    if call.name == "intervals":
        x = [Var("x")] * size
    between = [all_of([app("<=", a[i], x[i]), app("<=", x[i], b[i])]) for i in range(size)]
    ends = [end for pair in zip(a, b, strict=True) for end in pair]
    match call.name:
        case "halfspaces":
            parameters = [*w, Var("b")]
            body = app(">=", app("+", *(w[i] * x[i] for i in range(size)), Var("b")), 0)
        case "balls":
            parameters = [*c, Var("r")]
            body = app("<=", app("+", *((x[i] - c[i]) ** 2 for i in range(size))), Var("r") ** 2)
        case "boxes":
            parameters, body = ends, all_of(between)
        case _:
            parameters, body, x = ends, any_of(between), [Var("x")]
    point: list[Declaration] = [(v.name, REALS) for v in x]
    point = point or [("x", _SINGLE_POINT)]
    return family(point, [(v.name, REALS) for v in parameters], (), body)


def _with_plain_domains(given: Family) -> Family:
    """The same class, in which no parameter's domain is empty or depends on another parameter."""
    parameters: list[Declaration] = []
    conditions = []
    for name, domain in given.parameters:
        empty = domain == app("set") or (
            is_op(domain, "range") and not domain.free and holds(app(">", *domain.children))
        )
        if empty or not domain.free.isdisjoint(given.names):
            conditions.append(app("in", Var(name), domain))
            over_c = any(over == COMPLEX or has_nonreal_root(over) for _, over in given.variables)
            domain = INTEGERS if is_op(domain, "range") else COMPLEX if over_c else REALS
        parameters.append((name, domain))
    return family(given.point, parameters, (*conditions, *given.conditions), given.body)


def _renamed(given: Family, point: Iterable[str], taken: set[str]) -> tuple[Family, dict[str, Term]]:
    """The class with this point, and with parameters that avoid `taken`, to which they are added."""
    names = list(point)
    for name in given.parameter_names:
        names.append(fresh(name, taken))
        taken.add(names[-1])
    values: dict[str, Term] = dict(zip(given.names, map(Var, names), strict=True))
    variables = tuple((new, domain) for new, (_, domain) in zip(names, given.variables, strict=True))
    conditions = tuple(substitute(condition, values) for condition in given.conditions)
    body = substitute(given.body, values)
    return replace(given, variables=variables, conditions=conditions, body=body), values


def _combined(call: Call) -> tuple[Family, Term]:
    (left, left_space), (right, right_space) = map(resolved, call.args)
    if left.dimension != right.dimension:
        cause = (
            f"the points of one class have {left.dimension} coordinate(s), and the other's {right.dimension}"
        )
        raise InputError(cause, call.place, f"{call.name} needs two classes on the same points.")
    point = []
    taken = set(call.free)
    for name in left.point_names:
        point.append(fresh(name, taken))
        taken.add(point[-1])
    left, left_names = _renamed(_with_plain_domains(left), point, taken)
    right, right_names = _renamed(_with_plain_domains(right), point, taken)
    space = substitute(left_space, left_names)
    if left.point != right.point or space != substitute(right_space, right_names):
        raise DifferentPoints(f"{call.name} needs two classes whose points have the same domain")
    parameters = [*left.parameters, *right.parameters]
    if call.name != "union":
        body = app("and" if call.name == "meet" else "or", left.body, right.body)
        return family(left.point, parameters, (*left.conditions, *right.conditions), body), space
    switch = fresh("which", taken)
    cases = [(app("==", Var(switch), 0), left), (app("!=", Var(switch), 0), right)]
    conditions = [implication(chosen, all_of(part.conditions)) for chosen, part in cases if part.conditions]
    body = any_of(app("and", chosen, part.body) for chosen, part in cases)
    return family(left.point, [(switch, app("set", 0, 1)), *parameters], conditions, body), space


@functools.lru_cache(maxsize=256)
def resolved(term: Term) -> tuple[Family, Term]:
    """The class as a formula, and the condition that its points meet: a dual's are constrained."""
    match term:
        case Family():
            return term, TRUE
        case Call("halfspaces" | "balls" | "boxes" | "intervals"):
            return _named(term), TRUE
        case Call("union" | "meet" | "join"):
            return _combined(term)
        case Call("complement", (inner,)):
            given, space = resolved(inner)
            return replace(given, body=negation(given.body)), space
        case Call("dual", (inner,)):
            given, space = resolved(inner)
            given = _with_plain_domains(given)
            point = given.parameters or [(fresh("p", (*given.names, *given.free)), _SINGLE_POINT)]
            return family(point, given.point, [space] * (space != TRUE), given.body), all_of(given.conditions)
    raise Undecided("the class is not given by a formula")
