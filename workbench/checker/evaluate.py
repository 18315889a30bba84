"""The exact value of a term, and of its constant parts. A term is compiled once, and evaluated many times."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from flint import fmpq

from .arithmetic import numbers
from .arithmetic.balls import root_ball
from .arithmetic.polynomials import to_fmpq
from .arithmetic.signs import is_real
from .errors import MAX_ITEMS, Rejected, TooLarge, Undecided, Undefined
from .operators import HOLDS_AT, LOOPS, QUANTIFIERS
from .sorts import has_query, sort_of
from .statements import all_of, quantified
from .terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    App,
    Binder,
    Declaration,
    Num,
    Scope,
    Term,
    Text,
    Var,
    app,
    is_op,
    substitute,
    term_of,
)

Value = Any  # a number, a bool, a str or a tuple of values
Values = Mapping[str, Value]
Compiled = Callable[[Values], Value]


def value(term: Term, values: Values | None = None) -> Value:
    return compiled(term)(values or {})


def holds(statement: Term, values: Values | None = None) -> bool:
    return _truth(value(statement, values))


def integer_of(term: Term) -> int:
    """The value of a count such as `2 + 1`."""
    return _whole(value(term), term)


def literal(result: Value) -> Term:
    """A term for a value."""
    if isinstance(result, bool):
        return TRUE if result else FALSE
    if isinstance(result, tuple):
        return app("tuple", *map(literal, result))
    return Text(result) if isinstance(result, str) else numbers.as_term(result)


def worked_out(term: Term) -> Term:
    """The term's value, if that is plainly a rational or a truth value; or else the term."""
    with contextlib.suppress(Rejected):
        if not term.free and type(found := value(term)) in (fmpq, bool):
            return literal(found)
    return term


def folded(term: Term) -> Term:
    """The term with each number in it worked out."""
    found = worked_out(term := term.map(folded)) if isinstance(term, App) else term
    return found if isinstance(found, Num) else term


def _truth(result: Value) -> bool:
    if type(result) is not bool:
        raise Undecided("a statement is needed here")
    return result


def _whole(number: Value, role: object) -> int:
    if (count := numbers.integer(number)) is None:
        raise Undefined(f"{role} is not an integer")
    return count


def _range_ends(domain: Term, values: Values) -> tuple[int, int]:
    low, high = (_whole(value(end, values), "the end of a range") for end in domain.children)
    return low, high


def members(domain: Term, values: Values | None = None) -> Sequence[Value]:
    """The elements of a finite domain, each once."""
    match domain:
        case App("range"):
            low, high = _range_ends(domain, values or {})
            if high - low >= MAX_ITEMS:
                raise TooLarge(f"this range is past the limit of {MAX_ITEMS:,} items")
            return [fmpq(number) for number in range(low, high + 1)]
        case App("set", elements):
            kept: list[Value] = []
            for element in (value(element, values) for element in elements):
                if not any(numbers.equal(element, other) for other in kept):
                    kept.append(element)
            return kept
    raise Undecided(f"{domain} cannot be listed")


def belongs(number: Value, domain: Term, values: Values) -> bool:
    match domain:
        case App("R" | "C" as field):
            is_inside = field == "C" or type(number) is fmpq
            return not numbers.is_infinite(number) and (is_inside or is_real(number))
        case App("Z" | "N" as kind):
            return (count := numbers.integer(number)) is not None and (kind == "Z" or count >= 0)
        case App("range"):
            low, high = _range_ends(domain, values)
            return (count := numbers.integer(number)) is not None and low <= count <= high
    return any(numbers.equal(number, member) for member in members(domain, values))


def assignments(variables: Sequence[Declaration], values: Values) -> Iterator[Values]:
    """Every way to give these variables values from their finite domains."""
    if not variables:
        yield values
        return
    name, domain = variables[0]
    for member in members(domain, values):
        yield from assignments(variables[1:], {**values, name: member})


def _admitted(binder: Binder, values: Values) -> Iterator[Values]:
    for count, inner in enumerate(assignments(binder.variables, values)):
        if count >= MAX_ITEMS:
            raise TooLarge(f"this loop is past the limit of {MAX_ITEMS:,} items")
        if all(holds(condition, inner) for condition in binder.conditions):
            yield inner


def has_given_domains(scope: Scope) -> bool:
    return all(is_op(domain, "range", "set") and not domain.free for _, domain in scope.variables)


def unrolled(loop: Binder, most: int = MAX_ITEMS) -> Term:
    """A loop or a quantifier over given finite domains, as an operation on its terms."""
    cases: list[Term] = []
    for count, values in enumerate(assignments(loop.variables, {})):
        if count >= most:
            raise TooLarge(f"this loop is past the limit of {most:,} items")
        chosen = {name: literal(number) for name, number in values.items()}
        condition, body = (substitute(part, chosen) for part in (all_of(loop.conditions), loop.body))
        if loop.kind in QUANTIFIERS:
            cases.append(quantified(loop.kind, (), [condition], body))
        elif holds(condition):
            cases.append(body)
    if loop.kind not in LOOPS or (loop.kind in ("min", "max") and not cases):
        raise Undecided(f"this {loop.kind} cannot be written out")
    return app(LOOPS[loop.kind], *cases)


def items(listed: Term) -> list[Term]:
    """The elements of a list, as terms."""
    if isinstance(listed, Binder) and listed.kind == "list":
        listed = unrolled(listed)
    if not is_op(listed, "list"):
        raise Undecided(f"{listed} is not a list")
    return list(listed.children)


_items = functools.lru_cache(maxsize=1 << 8)(items)


def listed(term: Term) -> Sequence[Term]:
    return term.children if is_op(term, "tuple", "list") else _items(term)


def flattened(terms: Iterable[Term]) -> list[Term]:
    """The numbers in these terms, out of their tuples and lists."""
    return [
        n for term in terms for n in (flattened(term.children) if is_op(term, "tuple", "list") else [term])
    ]


def _loop(binder: Binder, values: Values) -> Value:
    body = compiled(binder.body)
    if binder.kind == "least":
        found = [inner[binder.names[0]] for inner in _admitted(binder, values) if _truth(body(inner))]
    else:
        found = [body(inner) for inner in _admitted(binder, values)]
    match binder.kind:
        case "forall" | "exists":
            return (all if binder.kind == "forall" else any)([_truth(result) for result in found])
        case "sum" | "prod":
            return numbers.OPERATIONS[LOOPS[binder.kind]](fmpq(int(binder.kind == "prod")), *found)
        case "list":
            return tuple(found)
    if not found:
        raise Undefined(f"{binder.kind} has nothing to choose from")
    return (numbers.greatest if binder.kind == "max" else numbers.least)(*found)


def _variable(name: str, values: Values) -> Value:
    try:
        return values[name]
    except KeyError:
        raise Undecided(f"{name} has no value") from None


def _root(function: Term, index: Value) -> Term:
    root_ball(root := app("root", function, _whole(index, "the index of a root")))
    return root


def _application(term: App) -> Compiled:
    op = term.op
    if op == "in":
        element, domain = compiled(term.args[0]), term.args[1]
        return lambda values: belongs(element(values), domain, values)
    if op == "root":
        return lambda values: _root(term.args[0], value(term.args[1], values))
    parts = [compiled(arg) for arg in term.args]
    if op in numbers.OPERATIONS:
        operation = numbers.OPERATIONS[op]
        return lambda values: operation(*[part(values) for part in parts])
    if op in ("==", "!="):
        (left, right), same = parts, op == "=="
        return lambda values: numbers.equal(left(values), right(values)) == same
    if op in HOLDS_AT:
        (left, right), signs = parts, HOLDS_AT[op]
        return lambda values: numbers.compare(left(values), right(values)) in signs
    match op:
        case "and" | "or":
            combine = all if op == "and" else any
            return lambda values: combine(_truth(part(values)) for part in parts)
        case "not":
            return lambda values: not _truth(parts[0](values))
        case "implies":
            return lambda values: not _truth(parts[0](values)) or _truth(parts[1](values))
        case "iff":
            return lambda values: _truth(parts[0](values)) == _truth(parts[1](values))
        case "if":
            return lambda values: parts[1 if _truth(parts[0](values)) else 2](values)
        case "tuple" | "list":
            return lambda values: tuple(part(values) for part in parts)
        case "true" | "false":
            return lambda _: op == "true"
        case "pi" | "e" | "oo":
            return lambda _: term
    return _unreachable(term)


def _unreachable(term: Term) -> Compiled:
    def fail(_: Values) -> Value:
        raise Undecided(f"{str(term)[:80]} cannot be evaluated")

    return fail


@functools.lru_cache(maxsize=1 << 14)
def compiled(term: Term) -> Compiled:
    match term:
        case Num(number):
            constant = to_fmpq(number)
            return lambda _: constant
        case Text(text):
            return lambda _: text
        case Var(name):
            return functools.partial(_variable, name)
        case App():
            return _application(term)
        case Binder("forall" | "exists" | "least" | "sum" | "prod" | "min" | "max" | "list"):
            return functools.partial(_loop, term)
    return _unreachable(term)


def short_circuit(op: str, parts: Iterable[Term]) -> Term:
    """`and` or `or`, read no further than a part that settles it."""
    kept = []
    for part in parts:
        if not is_op(part, "true" if op == "and" else "false"):
            kept.append(part)
            if is_op(part, "true", "false"):
                break
    return app(op, *kept)


def folded_app(op: str, *args: Term) -> Term:
    """The operation, with the arithmetic done that is plain."""
    match op, args:
        case "+" | "*", _ if len(numbers := [a.value for a in args if isinstance(a, Num)]) == len(args):
            return term_of(sum(numbers) if op == "+" else math.prod(numbers))  # quicker than evaluation
        case "==" | "!=", (Text() | Num() | Binder("->"), Text()):
            return literal((args[0] == args[1]) == (op == "=="))
        case "implies" | "iff", (App("true"), other):
            return other
        case "iff", (other, App("true" | "false") as known):
            return other if known == TRUE else folded_app("not", other)
        case "not", (App("not", (inner,)),):
            return inner
        case "*", _ if ZERO in args and all(isinstance(arg, Num | Var) for arg in args):
            return ZERO
        case "+" | "*", _:
            args = tuple(arg for arg in args if arg != (ZERO if op == "+" else ONE))
        case "/" | "^", (base, Num(1)) if sort_of(base) == "number":
            return base
        case "min" | "max", (only,):
            return only
    term = app(op, *args)
    return term if term.free or has_query(term) or is_op(term, "list", "tuple") else worked_out(term)
