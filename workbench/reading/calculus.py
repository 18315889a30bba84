"""Series, integrals, limits, minimisers and expectations, each read as a call on a function."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..checker.definedness import truly
from ..checker.sorts import sort_of
from ..checker.statements import all_of, form, memberships
from ..checker.terms import (
    INTEGERS,
    ONE,
    OO,
    REALS,
    App,
    Binder,
    Call,
    Num,
    Term,
    Text,
    Var,
    app,
    is_op,
    substitute,
    term_of,
)
from .errors import InputError
from .mentions import with_indices
from .signatures import DISTRIBUTIONS, SIGNATURES

AGGREGATES = ("prod", "integral", "E", "P")
BINDERS = ("inf", "sup", "argmin", "argmax")
ENDLESS = {"sum": "series", "prod": "infinite_product"}
SIDES: dict[Term, Term] = {Text("right"): ONE, Text("left"): -ONE}
LAWS = {each.mean: name for name, each in DISTRIBUTIONS.items()}


def function_of(names: Sequence[str], body: Term) -> Binder:
    """The body as a function of these variables, unless it names its own."""
    if not (isinstance(body, Binder) and body.kind == "->"):
        return Binder("->", tuple((name, REALS) for name in names), (), body, place=body.place)
    if len(body.names) != len(names):
        raise InputError(f"this function must take {len(names)} variable(s)", body.place)
    return body


def _function(name: str, body: Term) -> Binder:
    return Binder("->", ((name, REALS),), (), body, place=body.place)


def square_root(variance: Term) -> Term:
    """Only a letter, as in sigma^2, names the standard deviation. Any other base may be negative."""
    if is_op(variance, "^") and variance.children[1] == term_of(2):
        base = variance.children[0]
        is_deviation = isinstance(base, Var) or (isinstance(base, Num) and base.value > 0)
        return base if is_deviation else app("abs", base)
    return variance if variance == ONE else app("sqrt", variance)


def _is_endless(domain: Term) -> bool:
    return is_op(domain, "range") and (domain.children[0] == -OO or domain.children[1] == OO)


def _endless(kind: str, name: str, low: Term, high: Term, body: Term) -> Term:
    if low != -OO:
        return Call(ENDLESS[kind], (_function(name, body), low), place=body.place)
    backward = substitute(with_indices(body, frozenset([name])), {name: -Var(name)})
    if high != OO:
        return _endless(kind, name, -high, OO, backward)
    halves = _endless(kind, name, ONE, OO, backward), _endless(kind, name, app("+"), OO, body)
    return app("+" if kind == "sum" else "*", *halves)


def _innermost(kind: str, name: str, domain: Term, body: Term, place: int | None) -> Term:
    match kind, domain:
        case "E" | "P", App(law, parameters) if law in DISTRIBUTIONS:
            return Call(DISTRIBUTIONS[law].mean, (_function(name, body), *parameters), place=place)
        case "E" | "P", _:
            fix = f"Use {', '.join(DISTRIBUTIONS)}, as in {kind}(... for X in Normal(0, 1))."
            raise InputError(f"{kind} needs a distribution for {name}", domain.place or place, fix)
        case "integral", App("R"):
            return _innermost(kind, name, app("range", -OO, OO), body, place)
        case "integral", App("range", ends):
            return Call(kind, (_function(name, body), *ends), place=place)
        case "integral", _:
            raise InputError(
                f"the integral needs an interval for {name}", place, f"Write for {name} in a..b."
            )
        case _, App("range", (low, high)) if _is_endless(domain):
            return _endless(kind, name, low, high, body)
    return Binder(kind, ((name, domain),), (), body, place=place)


def aggregated(loop: Term) -> Term:
    """A loop that is no finite sum or product, as one call for each of its variables."""
    if not isinstance(loop, Binder):
        return loop
    if loop.kind not in AGGREGATES[1:] and not (
        loop.kind in ENDLESS and any(_is_endless(domain) for _, domain in loop.variables)
    ):
        return loop
    if loop.kind in ("E", "P") and loop.conditions:
        fix = "To condition on C, divide the mean of (TERM if C else 0) by the probability of C."
        raise InputError(f"`if` in {loop.kind}(...) could condition or could restrict", loop.place, fix)
    if loop.kind == "P" and sort_of(loop.body) != "truth":
        raise InputError(f"P takes a condition, not {loop.body}", loop.place, "For a mean, write E.")
    body = app("if", loop.body, 1, 0) if loop.kind == "P" else loop.body
    if loop.conditions:
        body = app("if", all_of(loop.conditions), body, int(loop.kind == "prod"))
    for name, domain in reversed(loop.variables):
        body = _innermost(loop.kind, name, domain, body, loop.place)
    return body


def _one_at_a_time(best: Binder) -> Binder:
    """An optimum over several variables as one inside another, and a range as conditions on an integer."""
    (name, domain), *later = best.variables
    own = list(itertools.takewhile(lambda part: part.free.isdisjoint(dict(later)), best.conditions))
    rest = replace(best, variables=tuple(later), conditions=best.conditions[len(own) :])
    if is_op(domain, "range"):
        ends = zip((">=", "<="), domain.children, (-OO, OO), strict=True)
        own, domain = [*(app(op, Var(name), end) for op, end, none in ends if end != none), *own], INTEGERS
    body = _one_at_a_time(rest) if later else best.body
    return replace(best, variables=((name, domain),), conditions=tuple(own), body=body)


def optimiser(best: Term) -> Term:
    """`argmin` and `argmax` are calls on the term and on the set that it is optimised over."""
    if not (isinstance(best, Binder) and best.kind in BINDERS):
        return best
    if best.kind in BINDERS[:2]:
        return _one_at_a_time(best)
    if len(best.variables) != 1:
        raise InputError(f"{best.kind} takes one variable", best.place, f"Write {best.kind}(x where C: T).")
    best = _one_at_a_time(best)
    stated = memberships(declared for declared in best.variables if declared[1] != REALS)
    parts = best.body if best.kind == "argmin" else -best.body, all_of([*stated, *best.conditions])
    return Call("minimum_point", tuple(_function(best.names[0], part) for part in parts), place=best.place)


def assuming(term: Term, options: Sequence[tuple[Var, Term]]) -> Term:
    """A loop or an optimum with its options, of which there is one."""
    for position, (option, _) in enumerate(options):
        if option.name != "assuming" or position:
            cause = "is given twice" if option.name == "assuming" else "is not an option here"
            raise InputError(f"{option.name}= {cause}", option.place, "The one option is assuming=.")
    return Call("given", (term,), (("assuming", options[0][1]),), place=term.place) if options else term


def read_function(term: Term) -> Term:
    """A formula in one variable is a function of it."""
    names = sorted(term.free)
    if len(names) == 1 or sort_of(term) == "function":
        if (function := function_of(names[:1] or "x", term)).variables[0][1] != REALS:
            raise InputError("this function takes every real number", term.place, "Drop its domain.")
        return function
    fix = f"Name it first, as in {(names or ['x'])[-1]} -> {term}."
    raise InputError(f"it is not clear which is the variable of {term}", term.place, fix)


def _limit(call: Call) -> Call:
    function, point, *_ = call.args
    side = SIDES.get(call.option("side") or call, (*call.args, None)[2])
    only = {OO: -ONE, -OO: ONE}.get(point)
    if only and side not in (None, only):
        raise InputError(f"{point} is approached from one side only", point.place, "Drop side=.")
    if side := side or only:
        return Call("limit", (function, point, side), place=call.place)
    return Call("two_sided_limit", (function, point), place=call.place)


def _on_interval(call: Call) -> Call:
    interval = call.option("on") or app("list", -OO, OO)
    if not (is_op(interval, "list") and len(interval.children) == 2):
        raise InputError(
            f"on= takes the two ends of an interval, not {interval}", call.place, "Write on=[a, b]."
        )
    arguments = (call.args[0], *interval.children)
    return replace(call.with_options(on=None), name=f"{call.name}_on", args=arguments)


def explicit(call: Call) -> Call:
    """A call that has been read, with a name that says what its options did."""
    if call.name == "concave" or (call.name == "convex" and call.option("on")):
        return _on_interval(call)
    if call.name not in ("limit", "derivative", "integral", "series"):
        return call
    plain = _limit(call) if call.name == "limit" else call.with_options(assuming=None)
    assumed = call.option("assuming")
    return Call("given", (plain,), (("assuming", assumed),), place=call.place) if assumed else plain


def parameter_ranges(call: Call) -> Iterator[Term]:
    """A distribution's parameters lie where it is one, and an interval is not empty."""
    if call.name in LAWS:
        names = (parameter.name for parameter in SIGNATURES[call.name].arguments)
        allowed = form(DISTRIBUTIONS[LAWS[call.name]].allowed, **dict(zip(names, call.args, strict=True)))
    elif call.name in ("convex_on", "concave_on") and not {OO, -OO}.intersection(call.args[1:]):
        allowed = app("<=", *call.args[1:])
    else:
        return
    yield from [truly(allowed)] if allowed.free else ()
