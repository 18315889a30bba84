"""When two statements are the same but for their spelling, so that either serves as a premise."""

import functools
from collections import Counter
from collections.abc import Hashable, Iterable

from .operators import MIRRORED
from .statements import conjuncts
from .terms import App, Call, Family, Scope, Term, Var, is_negative


def _unordered(keys: Iterable[Hashable]) -> Hashable:
    return frozenset(Counter(keys).items())


def _factors(term: Term) -> tuple[bool, list[Term]]:
    """Whether the number of minus signs in a product is odd, and its factors without them."""
    if is_negative(term):
        odd, factors = _factors(-term)
        return not odd, factors
    if isinstance(term, App) and term.op == "*":
        found = [_factors(arg) for arg in term.args]
        return sum(odd for odd, _ in found) % 2 == 1, [factor for _, some in found for factor in some]
    return False, [term]


@functools.lru_cache(maxsize=1 << 14)
def normal_key(term: Term, bound: tuple[str, ...] = ()) -> Hashable:
    """Equal for terms that differ in the names of bound variables, the order of operands that commute,
    the place of a product's sign, or the direction of a comparison. Such terms have values together."""
    match term:
        case Var(name) if name in bound:
            return bound[::-1].index(name)
        case App("*" | "neg"):
            odd, factors = _factors(term)
            return "*", odd, _unordered(normal_key(factor, bound) for factor in factors)
        case App("+" | "==" | "!=" | "min" | "max" as op, args):
            return op, _unordered(normal_key(arg, bound) for arg in args)
        case App(">" | ">=" as op, (left, right)):
            return MIRRORED[op], normal_key(right, bound), normal_key(left, bound)
        case App(op, args):
            return op, *(normal_key(arg, bound) for arg in args)
        case Call(name, args, options):
            return (name, len(args), *dict(options)), *(normal_key(part, bound) for part in term.children)
        case Scope(kind, variables, conditions, body):
            domains = [normal_key(over, (*bound, *term.names[:i])) for i, (_, over) in enumerate(variables)]
            stated = dict.fromkeys(conjuncts(*conditions))  # a condition that is repeated says nothing new
            inside = (normal_key(part, (*bound, *term.names)) for part in (*stated, body))
            # The names of a function's variables can say which vector it is about.
            mark = term.dimension if isinstance(term, Family) else term.names if kind == "->" else None
            return (kind, len(variables), mark), *domains, *inside
    return term


def same(one: Term, other: Term) -> bool:
    return one == other or normal_key(one) == normal_key(other)
