"""The condition under which a term has a value. `and`, `or`, `implies` and `if` guard what follows them."""

import functools
from collections.abc import Callable, Iterator

from .arithmetic.balls import has_nonreal_root, roots
from .arithmetic.normal import is_plainly_positive
from .arithmetic.polynomials import whole
from .errors import Rejected
from .evaluate import flattened, holds, items
from .operators import record
from .sorts import has_quantifier, has_query, sort_of
from .statements import all_of, any_of, exists, forall, form, implication, negation
from .terms import (
    COMPLEX,
    INTEGERS,
    NATURALS,
    OO,
    TRUE,
    App,
    Binder,
    Call,
    Family,
    Num,
    Scope,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
)
from .theory import library

Integers = frozenset[str]  # the variables that are known to be whole


def is_whole(term: Term, integers: Integers) -> bool:
    """Whether the term is an integer by its very shape, wherever it is defined."""
    match term:
        case Var(name):
            return name in integers
        case App("floor" | "ceil" | "sign" | "factorial" | "sauer"):
            return True
        case App("+" | "*" | "neg" | "%" | "abs" | "min" | "max" | "binomial", args):
            return all(is_whole(arg, integers) for arg in args)
        case App("^", (base, Num(exponent))):
            return exponent.denominator == 1 and exponent >= 0 and is_whole(base, integers)
        case Call(name):
            # Dimensions and counts are whole or infinite, and the rules about them deal with oo.
            return library().is_count(name)
    return whole(term) is not None


def _own_conditions(term: App, integers: Integers) -> Iterator[Term]:
    def integral(part: Term) -> Term:
        return TRUE if is_whole(part, integers) else app("in", part, INTEGERS)

    match term.op, term.args:
        case "+", args if OO in args and -OO in args:
            yield app("false")
        case "/" | "%", (_, divisor):
            yield app("!=", divisor, 0)
        case "^", (base, exponent):
            if _may_be_complex(base) or settled(app(">", base, 0)) != TRUE:
                yield settled(any_of(map(settled, (app(">=", exponent, 0), app("!=", base, 0)))))
                if not is_whole(exponent, integers):
                    fractional = isinstance(exponent, Num)
                    yield any_of([app(">=", base, 0), *([] if fractional else [integral(exponent)])])
        case "binomial" | "entry", (_, bottom):
            yield integral(bottom)
        case "sauer", (size, dimension):
            yield all_of([integral(size), app(">=", size, 0)])
            yield TRUE if dimension == OO else integral(dimension)
        case "range", ends:
            yield from map(integral, ends)
        case "root", (function, index):
            yield _has_root(function, index)
        case op, (argument,) if record(op).domain:
            yield form(record(op).domain, u=argument)


def _has_root(function: Term, index: Term) -> Term:
    try:
        return app("in", index, app("range", 0, len(roots(function)) - 1))
    except Rejected:
        return app("in", app("root", function, 0), COMPLEX)  # nothing proves or refutes this


def _may_be_complex(term: Term) -> bool:
    """Domains are not known here, and over C a square can be negative. Other functions take only reals."""
    if is_op(term, "+", "*", "/", "neg", "if"):
        return any(map(_may_be_complex, term.children))
    if is_op(term, "^"):
        return _may_be_complex(term.children[0])
    return isinstance(term, Var | Binder) or has_nonreal_root(term)


def settled(condition: Term) -> Term:
    """`true` for a condition that plainly holds, so that most terms have nothing to prove."""
    if is_op(condition, "or") and TRUE in condition.children:
        return TRUE
    if is_op(condition, "and"):
        return all_of(map(settled, condition.children))
    match condition:
        # The parts of the term have conditions of their own, which come first.
        case App("!=", (term, _)) if _may_be_complex(term):
            pass
        case App(">" | ">=" | "!=" as op, (term, Num(0))) if is_plainly_positive(term, or_zero=op == ">="):
            return TRUE
    try:
        return TRUE if not condition.free and holds(condition) else condition
    except Rejected:
        return condition


def over_scope(scope: Scope, integers: Integers, inner: Callable[[Term, Integers], Term]) -> Iterator[Term]:
    for position, (name, domain) in enumerate(scope.variables):
        yield forall(scope.variables[:position], (), inner(domain, integers))
        counts = domain in (INTEGERS, NATURALS) or is_op(domain, "range", "labels")
        integers = integers | {name} if counts else integers - {name}
    for position, part in enumerate((*scope.conditions, scope.body)):
        is_constraint = position < len(scope.conditions)  # a class reads it even if it has no point
        read = scope.parameters if isinstance(scope, Family) and is_constraint else scope.variables
        yield forall(read, scope.conditions[:position], inner(part, integers))


def _at_listed_points(call: Call) -> tuple[Term, ...] | None:
    """A class that is only asked about listed points need only be defined at those."""
    family = call.children[0]
    is_listed = list(map(sort_of, call.args[1:2])) == ["list"] and not call.args[1].free
    if not (is_listed and isinstance(family, Family)) or defined(family) == TRUE:
        return None
    points = (dict(zip(family.point_names, flattened([p]), strict=False)) for p in items(call.args[1]))
    bodies = [substitute(family.body, point) for point in points] or [TRUE]  # constraints are read anyway
    return (
        *(Binder("forall", family.parameters, family.conditions, body) for body in bodies),
        *call.children[1:],
    )


def parts_read(term: Term, integers: Integers, inner: Callable[[Term, Integers], Term]) -> Iterator[Term]:
    match term:
        case App("and" | "or" | "implies" as op, args):
            for position, arg in enumerate(args):
                if (needed := inner(arg, integers)) != TRUE:
                    before = args[:position]
                    yield implication(all_of(map(negation, before) if op == "or" else before), needed)
        case App("if", (condition, chosen, other)):
            yield inner(condition, integers)
            yield implication(condition, inner(chosen, integers))
            yield implication(negation(condition), inner(other, integers))
        case App("root"):
            return
        case App("sequence", (Binder(_, ((index, _),), body=body),)):
            yield from over_scope(Binder("->", ((index, INTEGERS),), (), body), integers, inner)
        case Scope():
            yield from over_scope(term, integers, inner)
        case Call():
            yield from (inner(part, integers) for part in _call_parts(term))
        case _:
            yield from (inner(child, integers) for child in term.children)


def _call_parts(call: Call) -> tuple[Term, ...]:
    if (parts := _at_listed_points(call)) is not None:
        return parts
    # Where a function must have a value is a hypothesis of each theorem about it.
    return tuple(part for part in call.children if not (isinstance(part, Binder) and part.kind == "->"))


@functools.lru_cache(maxsize=1 << 14)
def defined(term: Term, integers: Integers = frozenset()) -> Term:
    """A statement that holds exactly where the term, and every class in it, has a value."""
    parts = list(parts_read(term, integers, defined))
    if isinstance(term, App):
        parts += map(settled, _own_conditions(term, integers))
    if isinstance(term, Call):
        parts.append(library().presupposed(term, generic=True))
    if isinstance(term, Binder) and term.kind in ("min", "max", "least"):
        parts.append(
            settled(exists(term.variables, term.conditions, term.body if term.kind == "least" else TRUE))
        )
    return all_of(parts)


def may_hide(term: Term) -> bool:
    """Whether the rules may give a value to a term that is `undefined`, as they do to `1/0 > 0 or true`."""
    has_connective = any(is_op(node, "and", "or", "implies") for node in subterms(term))
    return (has_connective or has_quantifier(term) or has_query(term)) and defined(term) != TRUE


def classes_defined(term: Term, integers: Integers = frozenset()) -> Term:
    """The part of `defined` that concerns the formulas of classes."""
    if isinstance(term, Family):
        return defined(term, integers)
    if isinstance(term, Call) and (parts := _at_listed_points(term)) is not None:
        return all_of(defined(part, integers) for part in parts)
    return all_of(parts_read(term, integers, classes_defined))


def truly(statement: Term, integers: Integers = frozenset()) -> Term:
    """Defined and true: right whatever value a solver gives an undefined subterm."""
    return all_of([defined(statement, integers), statement])
