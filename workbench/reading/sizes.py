"""Sizes: the names in a domain or at the end of a range, and the vectors that have such a length."""

from dataclasses import replace

from ..checker.definedness import defined
from ..checker.terms import (
    INTEGERS,
    OO,
    REALS,
    Binder,
    Call,
    Family,
    Scope,
    Term,
    Var,
    app,
    fresh,
    is_op,
)


def base_of(domain: Term) -> Term:
    """Where each coordinate lies."""
    return domain.children[0] if is_op(domain, "^") else domain


def sizes_in(term: Term) -> frozenset[str]:
    """The free names that say how large a domain is, or how long a loop."""
    found = frozenset().union(*map(sizes_in, term.children))
    if isinstance(term, Scope):
        for _, domain in term.variables:
            counts = (base_of(domain), *domain.children[1:]) if is_op(domain, "^") else (domain,)
            found = found.union(*(count.free for count in counts if not is_op(count, "set")))
    return found & term.free


def _in_base(name: str, space: Term) -> Term:
    (base, length), index = space.children, fresh("i", {name, *space.free})
    positions = INTEGERS if length == OO else app("range", 1, length)
    return Binder("forall", ((index, positions),), (), app("in", app("entry", Var(name), Var(index)), base))


def _guarded(family: Scope, name: str, space: Term) -> Term:
    """A formula is read at every sequence, but 1/x[1] need have a value only at the vectors of the space."""
    body, guard = family.body, _in_base(name, space)
    if base_of(space) == REALS or name not in defined(body).free or body.children[:1] == (guard,):
        return body
    return app("if", guard, body, 0) if family.kind == "valued" else app("and", guard, body)


def as_sequences(scope: Scope) -> Term:
    """A scope that has been read, with each vector that is still in it as a sequence."""
    if not any(is_op(domain, "^") for _, domain in scope.variables):
        return scope
    point = scope.point if isinstance(scope, Family) else ()
    others = scope.variables[len(point) :]
    conditions = (
        _in_base(name, over) for name, over in others if is_op(over, "^") and base_of(over) != REALS
    )
    variables = tuple((name, REALS if is_op(domain, "^") else domain) for name, domain in scope.variables)
    scope = replace(scope, variables=variables, conditions=(*conditions, *scope.conditions))
    if point and is_op(space := point[0][1], "^"):
        scope = replace(scope, body=_guarded(scope, *point[0]))
        return Call("on_vectors", (scope, *space.children), place=scope.place)
    return scope
