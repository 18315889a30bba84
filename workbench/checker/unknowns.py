"""Sums, powers, logarithms and binomials as unknowns, of which algebra knows only the stated facts.

The result is satisfiable whenever the original is, so only `unsat` carries over.
"""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

from .arithmetic.balls import enclose, ends, precision
from .arithmetic.normal import normal
from .arithmetic.polynomials import cancelled, to_term, whole
from .definedness import Integers, defined
from .errors import Rejected, Undecided
from .evaluate import worked_out
from .operators import LOOPS, TRANSCENDENTAL, record
from .sequents import is_finite_real, whole_names
from .sorts import sort_of
from .statements import all_of, any_of, form, implication, longhand
from .terms import (
    ONE,
    REALS,
    App,
    Binder,
    Declaration,
    E,
    Num,
    Scope,
    Term,
    Var,
    app,
    fresh,
    is_op,
    substitute,
)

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


_MOST_UNROLLED = 64
_MOST_RELATED = 12


def summation(term: Term) -> tuple[str, Term, Term, Term] | None:
    """The index, the first and the last of its values, and the summand of a sum over one range."""
    match term:
        case Binder("sum", ((index, App("range", (first, last))),), (), summand):
            return index, first, last, summand
    return None


def summed(index: str, first: Term, last: Term, summand: Term) -> Term:
    return Binder("sum", ((index, app("range", first, last)),), (), summand)


def is_symbolic_power(term: Term) -> bool:
    return is_op(term, "^") and not isinstance(term.children[1], Num)


def is_opaque(term: Term) -> bool:
    hidden = ("pi", "e", "binomial", "sauer", "factorial", "entry", "sequence")
    return is_symbolic_power(term) or is_op(term, *TRANSCENDENTAL, *hidden)


def is_unknown(term: Term) -> bool:
    return sort_of(term) == "number" if isinstance(term, Scope) else is_opaque(term)


def _argument(term: Term) -> Term:
    term = canonical(term)
    with contextlib.suppress(Rejected):
        return term if isinstance(term, Num | Var) else cancelled(term)
    return term


def _canonical_loop(kind: str, index: str, first: Term, last: Term, summand: Term) -> Term:
    first, last = _argument(first), _argument(last)
    length = whole(_argument(last - first + 1))
    if length is not None and length <= _MOST_UNROLLED and (length > 0 or kind in ("sum", "prod")):
        return app(LOOPS[kind], *(canonical(substitute(summand, {index: first + i})) for i in range(length)))
    name = fresh("k", first.free | last.free | (summand.free - {index}))
    body = _argument(substitute(summand, {index: Var(name)}))
    return _reduced(Binder(kind, ((name, app("range", first, last)),), (), body))


def _reduced(term: Term) -> Term:
    match term := worked_out(term):
        case App("^", (Num(1), _)):
            return ONE
        case App("binomial" | "sauer" as op, (size, Num() as count)):
            with contextlib.suppress(Rejected):
                return substitute(normal(app(op, Var("n"), count)), {"n": size})
    return term


@functools.lru_cache(maxsize=1 << 16)
def canonical(term: Term) -> Term:
    """Wherever the term is defined this is too, and equal to it. Equal arguments are written alike."""
    match term:
        case Binder("sum" | "prod" | "min" | "max", ((index, App("range", (first, last))),), (), body):
            return _canonical_loop(term.kind, index, first, last, body)
        case Binder("sum", variables, conditions, body) if all(is_op(over, "range") for _, over in variables):
            inner = app("if", all_of(conditions), body, 0) if conditions else body
            for index, over in reversed(variables):
                inner = summed(index, over.children[0], over.children[1], inner)
            return canonical(inner)
        case App("exp", (exponent,)):
            return canonical(E**exponent)
        case App("log2", (argument,)):
            return canonical(app("log", argument) / app("log", 2))
        case App() if is_unknown(term) or is_op(term, "floor", "ceil", "sqrt"):
            return _reduced(term.map(_argument))
        case App():
            return term.map(canonical)
    return term


def named(
    variables: Iterable[Declaration], formulas: Iterable[Term], is_hidden: Callable[[Term], bool]
) -> tuple[dict[str, Term], list[Declaration], list[Term]]:
    """The hidden terms by their new names, all the variables, and the formulas in those."""
    names: dict[Term, str] = {}

    @functools.cache
    def walk(term: Term, bound: frozenset[str]) -> Term:
        if not is_hidden(term):
            inner = bound.union(term.names) if isinstance(term, Scope) else bound
            return term.map(lambda child: walk(child, inner))
        if not (bound.isdisjoint(term.free) and is_finite_real(term)):
            raise Undecided(f"{str(term)[:80]} depends on an inner quantifier, or may be infinite")
        return Var(names.setdefault(term, f"w#{len(names)}"))

    renamed = [walk(formula, frozenset()) for formula in formulas]
    declared = [*variables, *((name, REALS) for name in names.values())]
    return {name: term for term, name in names.items()}, declared, renamed


def _opaque_parts(term: Term) -> Iterable[Term]:
    return [term] if is_opaque(term) else (part for child in term.children for part in _opaque_parts(child))


def abstracted(
    variables: Sequence[Declaration], formula: Term, related: bool = False
) -> tuple[list[Declaration], list[Term]]:
    """The variables and formulas to put to a solver, with the stated facts. `related` adds those on pairs."""
    stated = with_facts([formula], _opaque_parts, whole_names(variables), _MOST_RELATED * related)
    return named(variables, stated, is_opaque)[1:]
