"""Immutable terms. Nothing is simplified on construction, so `x/x` stays undefined at 0."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Generic, Self, TypeVar, Union

from .operators import NUMBER_SETS

Operand = Union["Term", int, Fraction]

T = TypeVar("T")


class cached_property(Generic[T]):
    """That of functools takes a lock before Python 3.12, which shows in every proof."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute

    def __get__(self, term: object, _: object = None) -> T:
        if term is None:
            return self  # type: ignore[return-value]
        found = term.__dict__[self.compute.__name__] = self.compute(term)
        return found


@dataclass(frozen=True, eq=False, repr=False)
class Term:
    """A node of the language. `place` is its offset in the user's text, and never affects equality."""

    place: int | None = field(default=None, kw_only=True)

    @cached_property
    def _fields(self) -> tuple[object, ...]:
        names: tuple[str, ...] = self.__match_args__
        return tuple([getattr(self, name) for name in names])

    @cached_property
    def _hash(self) -> int:
        return hash((type(self).__name__, self._fields))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            type(other) is type(self) and self._hash == other._hash and self._fields == other._fields
        )

    def __reduce__(self) -> tuple[object, ...]:
        # Cached hashes must not travel: another process hashes strings differently.
        names: tuple[str, ...] = self.__match_args__
        return type(self), tuple(getattr(self, name) for name in names)

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        from .printer import Printer

        return Printer().show(self)

    def __repr__(self) -> str:
        return f"<{self}>"

    @property
    def children(self) -> tuple[Term, ...]:
        return ()

    def rebuilt(self, children: Iterable[Term]) -> Term:
        """The same node over other children, given in the order of `children`."""
        return self

    def map(self, change: Callable[[Term], Term]) -> Term:
        """The same node with each child changed. It does not guard against captured variables."""
        children = self.children
        changed = [change(child) for child in children]
        return self if all(a is b for a, b in zip(changed, children, strict=True)) else self.rebuilt(changed)

    def at(self, place: int | None) -> Self:
        return replace(self, place=place)

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset().union(*(child.free for child in self.children))

    @cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    def __add__(self, other: Operand) -> Term:
        return app("+", self, other)

    def __radd__(self, other: Operand) -> Term:
        return app("+", other, self)

    def __sub__(self, other: Operand) -> Term:
        return app("+", self, app("neg", other))

    def __rsub__(self, other: Operand) -> Term:
        return app("+", other, -self)

    def __mul__(self, other: Operand) -> Term:
        return app("*", self, other)

    def __rmul__(self, other: Operand) -> Term:
        return app("*", other, self)

    def __truediv__(self, other: Operand) -> Term:
        return app("/", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return app("/", other, self)

    def __pow__(self, other: Operand) -> Term:
        return app("^", self, other)

    def __neg__(self) -> Term:
        return app("neg", self)


@dataclass(frozen=True, eq=False, repr=False)
class Num(Term):
    value: Fraction

    @cached_property
    def _fields(self) -> tuple[object, ...]:
        return self.value.as_integer_ratio()  # far quicker to hash and compare than a Fraction


@dataclass(frozen=True, eq=False, repr=False)
class Text(Term):
    value: str


@dataclass(frozen=True, eq=False, repr=False)
class Var(Term):
    name: str
    # `(ax)^2` and `ax^2` differ once `ax` is read as a product.
    bracketed: bool = field(default=False, kw_only=True)

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset((self.name,))


@dataclass(frozen=True, eq=False, repr=False)
class App(Term):
    """An operator, function, constant, domain or container. Build one with `app`."""

    op: str
    args: tuple[Term, ...]

    @property
    def children(self) -> tuple[Term, ...]:
        return self.args

    def rebuilt(self, children: Iterable[Term]) -> Term:
        return app(self.op, *children, place=self.place)


@dataclass(frozen=True, eq=False, repr=False)
class Call(Term):
    """A query or a class builder from the table of signatures. Options are sorted by name."""

    name: str
    args: tuple[Term, ...]
    options: tuple[tuple[str, Term], ...] = ()

    @property
    def children(self) -> tuple[Term, ...]:
        return (*self.args, *(value for _, value in self.options))

    def rebuilt(self, children: Iterable[Term]) -> Term:
        parts, count = tuple(children), len(self.args)
        options = zip((name for name, _ in self.options), parts[count:], strict=True)
        return Call(self.name, parts[:count], tuple(options), place=self.place)

    def option(self, name: str) -> Term | None:
        return dict(self.options).get(name)

    def with_options(self, **options: Term | None) -> Call:
        """The same call with these options set, or removed where they are None."""
        merged = sorted((dict(self.options) | options).items())
        return replace(self, options=tuple((name, value) for name, value in merged if value is not None))


Declaration = tuple[str, Term]


@dataclass(frozen=True, eq=False, repr=False)
class Scope(Term):
    """A node that binds variables. Each domain sees the variables declared before it."""

    kind: str
    variables: tuple[Declaration, ...]
    conditions: tuple[Term, ...]
    body: Term

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.variables)

    @property
    def children(self) -> tuple[Term, ...]:
        return (*(domain for _, domain in self.variables), *self.conditions, self.body)

    def rebuilt(self, children: Iterable[Term]) -> Term:
        *parts, body = children
        count = len(self.variables)
        variables = tuple(zip(self.names, parts[:count], strict=True))
        return replace(self, variables=variables, conditions=tuple(parts[count:]), body=body)

    @cached_property
    def free(self) -> frozenset[str]:
        free = self.body.free.union(*(condition.free for condition in self.conditions))
        for name, domain in reversed(self.variables):
            free = free - {name} | domain.free
        return free


@dataclass(frozen=True, eq=False, repr=False)
class Binder(Scope):
    """`forall`, `exists` or `least`; a `sum`, `min`, `max` or `list` with `for`; or a function, `->`."""


@dataclass(frozen=True, eq=False, repr=False)
class Family(Scope):
    """A class in braces. The first `dimension` variables are the point, and the rest are parameters."""

    dimension: int

    @property
    def point(self) -> tuple[Declaration, ...]:
        return self.variables[: self.dimension]

    @property
    def parameters(self) -> tuple[Declaration, ...]:
        return self.variables[self.dimension :]

    @property
    def point_names(self) -> tuple[str, ...]:
        return self.names[: self.dimension]

    @property
    def parameter_names(self) -> tuple[str, ...]:
        return self.names[self.dimension :]


def family(
    point: Iterable[Declaration], parameters: Iterable[Declaration], conditions: Iterable[Term], body: Term
) -> Family:
    point = tuple(point)
    return Family("class", (*point, *parameters), tuple(conditions), body, len(point))


def term_of(operand: Operand) -> Term:
    if isinstance(operand, Term):
        return operand
    if not isinstance(operand, int | Fraction):
        raise TypeError(f"not an exact number: {operand!r}")
    return Num(Fraction(operand))


def is_op(term: Term, *ops: str) -> bool:
    return isinstance(term, App) and term.op in ops


def is_negative(term: Term) -> bool:
    """Whether the term is written with a leading minus sign."""
    return term.value < 0 if isinstance(term, Num) else is_op(term, "neg")


_RESHAPED = frozenset(("neg", "/", "*", "+", "and", "or"))


def _starts_with_zero(term: Term) -> bool:
    return _starts_with_zero(term.children[0]) if is_op(term, "*", "/") else term == ZERO


def app(op: str, *operands: Operand, place: int | None = None) -> Term:
    """Apply an operator, in the one shape that printing and parsing preserve."""
    args = tuple([operand if isinstance(operand, Term) else term_of(operand) for operand in operands])
    if op not in _RESHAPED:
        return App(op, args, place=place)
    match op, args:
        case "neg", (Num(value),):
            return Num(-value, place=place)
        case "neg", (App("neg", (inner,)),):
            return inner
        case "neg", (inner,) if _starts_with_zero(inner):
            return inner  # `-0*x` is read as 0*x
        case "/", (Num(top), Num(bottom)) if bottom:
            return Num(top / bottom, place=place)
        case "*" | "/", (first, *rest) if is_negative(first):
            return app("neg", app(op, -first, *rest, place=place), place=place)
        case "+" | "*" | "and" | "or", (only,):
            return only
        case "+" | "*" | "and" | "or", ():
            return {"+": ZERO, "*": ONE, "and": TRUE, "or": FALSE}[op]
        case "+" | "*" | "and" | "or", _:
            args = tuple(part for arg in args for part in (arg.children if is_op(arg, op) else (arg,)))
    return App(op, args, place=place)


ZERO, ONE = term_of(0), term_of(1)
TRUE, FALSE, OO, PI, E = (App(name, ()) for name in ("true", "false", "oo", "pi", "e"))
REALS, INTEGERS, NATURALS, COMPLEX = (App(name, ()) for name in NUMBER_SETS)
LABELS = App("labels", ())  # the domain of `for j` in a multiclass loss


def subterms(term: Term) -> Iterator[Term]:
    """Every node, parents first, in reading order."""
    stack = [term]
    while stack:
        yield (node := stack.pop())
        stack.extend(reversed(node.children))


def fresh(name: str, taken: Iterable[str]) -> str:
    used = set(taken)
    candidates = itertools.chain([name], (f"{name}_{count}" for count in itertools.count(1)))
    return next(candidate for candidate in candidates if candidate not in used)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free variables at once, renaming bound ones that would capture."""
    if term.free.isdisjoint(values):
        return term
    if isinstance(term, Var):
        return values[term.name]
    if not isinstance(term, Scope):
        return term.map(lambda child: substitute(child, values))
    inner = {name: values[name] for name in term.free if name in values}
    incoming = frozenset().union(*(value.free for value in inner.values()))
    taken = {*incoming, *term.free, *term.names}
    variables = []
    for name, domain in term.variables:
        renamed = fresh(name, taken) if name in incoming else name
        taken.add(renamed)
        variables.append((renamed, substitute(domain, inner)))
        inner[name] = Var(renamed)
    conditions = tuple(substitute(condition, inner) for condition in term.conditions)
    return replace(term, variables=tuple(variables), conditions=conditions, body=substitute(term.body, inner))


def applied(function: Term, *arguments: Operand) -> Term:
    """The body of `t -> body` at these arguments."""
    if not (isinstance(function, Binder) and function.kind == "->"):
        raise TypeError(f"not a function: {function}")
    return substitute(function.body, dict(zip(function.names, map(term_of, arguments), strict=True)))
