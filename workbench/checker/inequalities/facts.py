"""The stated facts: all that is taken for granted of the elementary functions."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from ..arithmetic.balls import enclose, ends, precision
from ..arithmetic.polynomials import cancelled, to_term, whole
from ..definedness import Integers, defined
from ..errors import Undecided
from ..operators import record
from ..statements import all_of, any_of, form, implication, longhand
from ..terms import App, Num, Term, app, is_op

# What is true of w = u^v.
POWER = "(u <= 0 or w > 0) and (u != 0 or (w == 1 if v == 0 else w == 0)) and (u != -1 or w^2 == 1)"
# Stated only with the relations below, since it brings in two more terms.
EXPONENTIAL_FORM = "u <= 0 or w == exp(v*log(u))"
_INCREASING = "(w < z if u < v else w > z if u > v else w == z)"
# What is true of w = f(u) and z = g(v).
RELATIONS = {
    ("exp", "exp"): f"{_INCREASING} and w >= z*(1 + u - v) and z >= w*(1 + v - u)",
    ("log", "log"): f"{_INCREASING} and u - v <= u*(w - z) and v*(w - z) <= u - v",
    ("exp", "log"): "(w < v if u < z else w > v if u > z else w == v) and w >= v*(1 + u - z)",
    ("sin", "cos"): "u != v or w^2 + z^2 == 1",
    **{(op, op): _INCREASING for op in ("atan", "asin", "erf", "sqrt")},
    **{(op, op): "abs(w - z) <= abs(u - v)" for op in ("sin", "cos")},
    **{(op, op): "(w <= z or u > v) and (w >= z or u < v)" for op in ("floor", "ceil")},
}
_MAX_ROOT = 16
_LARGEST = 10**40


def _enclosure(term: Term) -> Term | None:
    """Short rational bounds on a constant."""
    try:
        with precision(80):
            ball = enclose(term)
            if not (abs(ball) < _LARGEST and abs(ball) * _LARGEST > 1):
                return None
            low, high = map(to_term, ends(ball))
    except Undecided:
        return None
    return all_of([app("<=", low, term), app("<=", term, high)])


def _facts(term: Term) -> Iterator[Term]:
    if not term.free and (enclosure := _enclosure(term)):
        yield enclosure
    match term:
        case App("min" | "max" as op, args):
            yield from (app(">=" if op == "max" else "<=", term, arg) for arg in args)
            yield any_of(app("<=" if op == "max" else ">=", term, arg) for arg in args)
        case App("clip" | "%"):
            yield app("==", term, longhand(term))
        case App("if", (condition, chosen, other)):
            yield app("if", condition, app("==", term, chosen), app("==", term, other))
        case App("^", (base, Num(exponent))):
            yield form("w > 0 if u > 0 else w == 0", u=base, w=term)
            if max(exponent.denominator, abs(exponent.numerator)) <= _MAX_ROOT:
                yield app("==", term**exponent.denominator, base**exponent.numerator)
        case App("^", (base, exponent)):
            yield form(POWER, u=base, v=exponent, w=term)
        case App(op, (inner,)):
            if record(op).facts:
                yield form(record(op).facts, u=inner, w=term)
            if record(op).definition:
                yield app("==", term, form(record(op).definition, u=inner))


def facts_about(atom: Term, integers: Integers) -> Term:
    """A true statement about a term that is no sum, product, quotient or whole power."""
    return implication(defined(atom, integers), all_of(_facts(atom)))


def relations(atoms: Iterable[Term], integers: Integers) -> Iterator[Term]:
    """True statements that link one atom to another."""
    atoms = list(atoms)
    for power in [atom for atom in atoms if is_op(atom, "^") and not isinstance(atom.children[1], Num)]:
        base, exponent = power.children
        yield implication(defined(power, integers), form(EXPONENTIAL_FORM, u=base, v=exponent, w=power))
        atoms += [app("log", base), app("exp", exponent * app("log", base))]
    for first, second in itertools.combinations((atom for atom in atoms if is_op(atom, "entry")), 2):
        if first.children[0] == second.children[0]:
            alike = form("i != j or w == z", i=first.children[1], j=second.children[1], w=first, z=second)
            yield implication(defined(alike, integers), alike)
    applications = [atom for atom in dict.fromkeys(atoms) if isinstance(atom, App) and len(atom.args) == 1]
    for (i, first), (j, second) in itertools.permutations(enumerate(applications), 2):
        if (fact := RELATIONS.get((first.op, second.op))) and (i < j or first.op != second.op):
            (u,), (v,) = first.args, second.args
            both = all_of([defined(first, integers), defined(second, integers)])
            yield implication(both, form(fact, w=first, z=second, u=u, v=v))
            if is_op(second, "exp") and (equation := _common_power(first, second)):
                yield implication(both, equation)


def _common_power(first: App, second: App) -> Term | None:
    """exp(2*x)^3 == exp(3*x)^2."""
    (u,), (v,) = first.args, second.args
    if whole(cancelled(v)) == 0 or not isinstance(ratio := cancelled(u / v), Num):
        return None
    top, bottom = ratio.value.numerator, ratio.value.denominator
    return app("==", first**bottom, second**top) if max(abs(top), bottom) <= _MAX_ROOT else None


def with_facts(
    formulas: Iterable[Term], parts: Callable[[Term], Iterable[Term]], integers: Integers, related: int | None
) -> list[Term]:
    """The formulas and the facts about their parts. So many of the first parts are related, or else all."""
    stated, seen = list(formulas), dict[Term, None]()
    for formula in stated:  # facts join the list, and their own parts get facts in turn
        for part in (part for part in parts(formula) if part not in seen):
            seen[part] = None
            stated.append(facts_about(part, integers))
    links = list(relations(list(seen)[:related], integers))
    return with_facts([*stated, *links], parts, integers, 0) if links else list(dict.fromkeys(stated))
