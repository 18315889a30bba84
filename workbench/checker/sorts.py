"""Whether a term is a number, a statement or a class, and whether its parts fit together."""

import functools
from collections.abc import Mapping

from .errors import require
from .operators import COMPARISONS, CONNECTIVES, FUNCTIONS, NUMBER_SETS, QUANTIFIERS
from .terms import COMPLEX, TRUE, App, Binder, Call, Family, Num, Scope, Term, Text, Var, app, is_op, subterms
from .theory import Sort, library

Domains = Mapping[str, Term]  # the bound variables in scope

ORDERED = ("<", "<=", ">=", ">", "min", "max", "clip", "floor", "ceil", "sign", "%")
_DOMAINS = (*NUMBER_SETS, "range", "GF", "classes", "labels", "booleans", "functions", "lists", "extended")
_RESULTS: dict[str, Sort] = {
    **dict.fromkeys((*COMPARISONS, *CONNECTIVES, "in", "true", "false", "undefined"), "truth"),
    **dict.fromkeys((*_DOMAINS, "points", "concepts", "parameters"), "domain"),
    **{"list": "list", "tuple": "tuple", "set": "set"},
}
_NUMBER: tuple[Sort | None, ...] = ("number",)
# The sort of each argument; None for any. Sums, products and the like repeat theirs.
_ARGUMENTS: dict[str, tuple[Sort | None, ...]] = {
    **{name: _NUMBER * count for name, count in FUNCTIONS.items() if count and name != "sequence"},
    **dict.fromkeys((*COMPARISONS, "/", "%", "^", "range"), ("number", "number")),
    **dict.fromkeys((*NUMBER_SETS, "pi", "e", "oo", "true", "false", "labels"), ()),
    **{"neg": ("number",), "not": ("truth",), "implies": ("truth", "truth"), "iff": ("truth", "truth")},
    **{"root": ("function", "number"), "undefined": (None,), "index": (None, "number")},
}
_REPEATED: dict[str, Sort | None] = {
    **dict.fromkeys(("+", "*", "min", "max"), "number"),
    **{"and": "truth", "or": "truth", "list": None, "tuple": None, "set": None},
}
_BODIES: dict[str, Sort | None] = {
    **dict.fromkeys((*QUANTIFIERS, "least"), "truth"),
    **dict.fromkeys(("sum", "prod", "min", "max", "inf", "sup", "valued"), "number"),
    **{"list": None, "->": None},
}


def sort_of(term: Term, bound: Domains | None = None) -> Sort:
    match term:
        case Text():
            return "text"
        case Family(kind):  # a class of functions is "valued", so that no theorem about sets takes it
            return "valued" if kind == "valued" else "class"
        case Var(name) if bound and name in bound and is_op(bound[name], "classes"):
            return "valued" if bound[name].children[1:] else "class"
        case Call(name, args, options) if library().sort(name) == "class":
            is_data = ("labels", TRUE) in options or (name == "table" and args and is_op(args[0], "list"))
            return "valued" if is_data or any(sort_of(arg, bound) == "valued" for arg in args) else "class"
        case Call(name):
            return library().sort(name)
        case Binder("forall" | "exists" | "all" | "any"):
            return "truth"
        case Binder("->" | "list" as kind):
            return "function" if kind == "->" else "list"
        case App("if", (_, chosen, _)):
            return sort_of(chosen, bound)
        case App("^", (base, _)) if sort_of(base) in ("domain", "set", "class"):
            return "domain"
        case App(op):
            return _RESULTS.get(op, "number")
    return "number"


def is_query(term: Term) -> bool:
    """Whether the term's value takes a proof, and not just arithmetic."""
    if isinstance(term, Binder):
        return term.kind in ("least", "inf", "sup")
    return isinstance(term, Call) and library().sort(term.name) != "class"


@functools.lru_cache(maxsize=1 << 14)
def has_query(term: Term) -> bool:
    return is_query(term) or any(map(has_query, term.children))


def has_quantifier(term: Term) -> bool:
    return any(isinstance(node, Binder) and node.kind in QUANTIFIERS for node in subterms(term))


def real_arguments(term: App) -> Term:
    """The list of those arguments that must be real."""
    match term:
        case App("^", (base, Num(exponent))) if exponent.denominator > 1:
            return app("list", base)
        case App("^", (_, exponent)):
            return app("list", exponent)
        case App(op, args) if op in (*ORDERED, *FUNCTIONS, "range") and op != "undefined":
            return app("list", *args)
    return app("list")


def require_names(*names: str) -> None:
    """Other text could be printed to mislead, and the checker's own variables have a `#`."""
    require(all(map(str.isidentifier, names)), f"{names!r:.60} holds what is no name")


def _is_domain(term: Term) -> bool:
    return is_op(term, *NUMBER_SETS, "range", "set", "labels", "classes")


def _expected(term: Term) -> tuple[Sort | None, ...]:
    """The sort that each child must have."""
    match term:
        case App("if", (_, chosen, _)):
            return "truth", None, sort_of(chosen)
        case App("sequence", (Binder("->", (_,), body=body),)) if sort_of(body) == "number":
            return ("function",)
        case App("in", (_, domain)) if _is_domain(domain):
            return "number", None
        case App("classes", () | (_, _) as counts):
            return _NUMBER * len(counts)
        case App(op, args) if op in _REPEATED and (args or not _REPEATED[op]):
            return (_REPEATED[op],) * len(args)
        case App(op):
            require(op in _ARGUMENTS, f"{op!r:.40} cannot stand here")
            return _ARGUMENTS[op]
        case Scope(kind, variables, conditions):
            require_names(*term.names)
            require(len(dict(variables)) == len(variables), "a variable is declared twice")
            require(kind != "->" or not conditions, "a function takes no conditions")
            require(all(_is_domain(over) for _, over in variables), "a variable has no domain")
            if isinstance(term, Family):
                others = (*conditions, *(over for _, over in variables))
                require(0 < term.dimension <= len(variables), "a class needs a point")
                require(all(part.free.isdisjoint(term.point_names) for part in others), "a misplaced point")
            require(isinstance(term, Family) or kind in _BODIES, f"{kind!r:.40} binds nothing")
            truth: Sort = "truth"
            return *[None] * len(variables), *[truth] * len(conditions), _BODIES.get(kind, truth)
    return (None,) * len(term.children)


@functools.lru_cache(maxsize=1 << 16)
def require_well_formed(term: Term, nonreal: frozenset[str] = frozenset()) -> None:
    """Every rule takes this for granted. `nonreal` names the variables that may be complex."""
    sorts = _expected(term)
    require(len(sorts) == len(term.children), "an operation has the wrong number of arguments")
    if isinstance(term, Scope):
        for name, over in term.variables:
            require_well_formed(over, nonreal)
            nonreal = nonreal | {name} if over == COMPLEX or over.free & nonreal else nonreal - {name}
    elif nonreal and isinstance(term, App):
        require(nonreal.isdisjoint(real_arguments(term).free), "a complex number stands for a real one")
    skipped = len(term.variables) if isinstance(term, Scope) else 0
    for child, sort in list(zip(term.children, sorts, strict=True))[skipped:]:
        require_well_formed(child, nonreal & child.free)
        require(sort in (None, sort_of(child)), "a part is of the wrong sort")
