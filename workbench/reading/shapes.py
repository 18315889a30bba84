"""What the grammar leaves open: which terms are declarations, domains and well-formed calls."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar, cast

from ..checker.operators import COMPARISONS, CONSTANTS, FUNCTIONS, LOOPS, NUMBER_SETS
from ..checker.statements import conjuncts, form
from ..checker.terms import (
    LABELS,
    REALS,
    App,
    Binder,
    Call,
    Declaration,
    Family,
    Num,
    Scope,
    Term,
    Var,
    app,
    family,
    fresh,
    is_op,
    substitute,
    subterms,
    term_of,
)
from .calculus import SIDES, square_root
from .cases import by_cases
from .counts import with_domains
from .distributions import MOMENTS, moment
from .errors import InputError
from .hints import function_hint, suggestion
from .loops import item_at
from .mentions import with_indices
from .named import FORMULAS, OF_VECTORS, SYNONYMS
from .signatures import DISTRIBUTIONS, SIGNATURES, Signature

AnyScope = TypeVar("AnyScope", bound=Scope)
Option = tuple[Var, Term]
_LARGEST_RADICAND = 2000  # each root writes it three times
SCORE = "f(x)"  # it has a meaning only in a loss, beside the label


def domain(term: Term, element: Term | None = None) -> Term:
    match term:
        case Var(name) if name in (*NUMBER_SETS, "classes"):
            return App(name, (), place=term.place)
        case App("^", (base, size)) if element:
            names_numbers = is_op(element, "tuple") and size == term_of(len(element.children))
            return domain(base) if names_numbers else app("^", domain(base), size, place=term.place)
        case App(op) if op in ("range", "GF", "classes", "set", "distributions", *DISTRIBUTIONS):
            return term
        case App("list" | "tuple", (low, high)):
            fix = f"Write where {low} <= x <= {high} for an interval, or {{{low}, {high}}} for two values."
            raise InputError(f"{term} could be an interval or two values", term.place, fix)
        case App("list", (last,)):
            fix = f"Write 1..{last} for the whole numbers up to it, or {{{last}}} for one value."
            raise InputError(f"{term} could be a range or one value", term.place, fix)
        case App("list", elements):
            return app("set", *elements, place=term.place)
    raise InputError(f"{term} is not a domain", term.place, "Use R, Z, N, C, GF(p), a..b or {a, b, c}.")


def _names(term: Term) -> list[str] | None:
    parts = term.children if is_op(term, "tuple") else (term,)
    names = [str(part.name if isinstance(part, Var) else part) for part in parts if _is_name(part)]
    return names if len(names) == len(parts) else None


def _is_name(term: Term) -> bool:
    return isinstance(term, Var) or is_op(term, "e", "pi")


def declarations(head: Sequence[Term]) -> tuple[Declaration, ...]:
    """`x`, `(x, y) in Z`, `(x in Z, y in R)`; and `n, d in N` gives both names the domain."""
    declared: list[Declaration] = []
    waiting: list[str] = []
    for item in head:
        if (names := _names(item)) is not None:
            waiting += names
        elif is_op(item, "in") and (names := _names(item.children[0])) is not None:
            declared += [(name, item.children[1]) for name in (*waiting, *names)]
            waiting = []
        elif is_op(item, "tuple"):
            declared += [*((name, REALS) for name in waiting), *declarations(item.children)]
            waiting = []
        else:
            fix = "Name the variables first, and put conditions after `where`: forall x where x > 0: ..."
            raise InputError(f"{item} does not declare a variable", item.place, fix)
    return (*declared, *((name, REALS) for name in waiting))


def _as_variable(term: Term, name: str) -> Term:
    if is_op(term, name):
        return Var(name, place=term.place)
    return term.map(lambda child: _as_variable(child, name))


def scoped(scope: AnyScope) -> AnyScope:
    """Refuse a repeated name, and let a declared `e` or `pi` be a variable."""
    if len(set(scope.names)) < len(scope.names):
        repeated = next(name for name in scope.names if scope.names.count(name) > 1)
        raise InputError(f"{repeated} is declared twice", scope.place, "Give each variable its own name.")
    result: Term = scope
    for name in set(scope.names).intersection(CONSTANTS):
        result = _as_variable(result, name)
    return result  # type: ignore[return-value]


def braces(head: Sequence[Term], body: Term, where: Sequence[Term]) -> Family:
    point = declarations(head)
    point_names = {name for name, _ in point}
    for part in (node for item in (*where, *(d for _, d in point)) for node in subterms(item)):
        if _is_name(part) and (name := part.name if isinstance(part, Var) else str(part)) in point_names:
            fix = "`where` constrains parameters. Join a condition on the point to the formula with `and`."
            raise InputError(f"a constraint or domain mentions the point {name}", part.place, fix)
    waiting: dict[str, Term] = {}
    conditions = []
    for item in where:
        kept = []
        for part in conjuncts(item):
            names = _names(part.children[0]) if is_op(part, "in") else None
            if names and waiting.keys().isdisjoint(names):
                waiting |= dict.fromkeys(names, part.children[1])
            else:
                kept.append(part)
        conditions += [app("and", *kept, place=item.place)] if kept else []
    parameters = []
    while waiting:
        ready = next((name for name, over in waiting.items() if over.free.isdisjoint(waiting)), None)
        if ready is None:
            raise InputError("the domains of the parameters depend on each other", where[0].place)
        parameters.append((ready, waiting.pop(ready)))
    return scoped(family(point, parameters, conditions, body).at(head[0].place))


def looped(kind: str, body: Term, loops: Sequence[tuple[Term, Term | None]], place: int | None) -> Term:
    variables: list[Declaration] = []
    conditions: list[Term] = []
    for head, condition in loops:
        match head:
            case App("in"):
                variables += declarations([head])
            case Var(name):
                variables.append((name, LABELS))
            case App(op, (Var(name), _)) if op in COMPARISONS:
                variables.append((name, LABELS))
                conditions.append(head)
            case _:
                raise InputError(f"`for {head}` names no variable", head.place, "Write for i in 0..n.")
        conditions += [condition] if condition else []
    loop = with_domains(scoped(Binder(kind, tuple(variables), tuple(conditions), body, place=place)))
    for position, (name, over) in enumerate(loop.variables):
        if not is_op(over, "list"):
            continue
        if (
            kind in ("min", "max")
            or len(over.children) == 1
            or (kind != "list" and _may_be_interval(over.children))
        ):
            loop = _redeclared(loop, position, (name, domain(over)))
        elif _is_like_a_set(over.children, kind):
            loop = _redeclared(loop, position, (name, app("set", *over.children, place=over.place)))
        elif len(variables) == 1 and not conditions:
            terms = (
                substitute(with_indices(loop.body, frozenset([name])), {name: each}) for each in over.children
            )
            return app(LOOPS[kind], *terms, place=place)
        else:
            loop = _by_position(loop, position)
    return loop


def _may_be_interval(items: Sequence[Term]) -> bool:
    """Whether two items could be the ends of a range that holds other whole numbers too."""
    match items:
        case Num(low), Num(high):
            return low.denominator == high.denominator == 1 and high - low > 1
    return len(items) == len(set(items)) == 2


def _is_like_a_set(items: Sequence[Term], kind: str) -> bool:
    """Whether the loop loses neither a repeat nor an order that matters."""
    values = [item.value for item in items if isinstance(item, Num)]
    in_order = kind != "list" or all(a < b for a, b in itertools.pairwise(values))
    return len(set(values)) == len(items) and in_order


def _redeclared(loop: Binder, position: int, variable: Declaration) -> Binder:
    return replace(loop, variables=(*loop.variables[:position], variable, *loop.variables[position + 1 :]))


def _by_position(loop: Binder, position: int) -> Binder:
    """The loop over the positions in one of its lists."""
    name, items = loop.variables[position]
    index = fresh("i", {*loop.free, *loop.names})
    rest = replace(loop, variables=loop.variables[position + 1 :])
    rest = cast(
        Binder, substitute(with_indices(rest, frozenset([name])), {name: item_at(items.children, Var(index))})
    )
    positions = (index, app("range", 0, len(items.children) - 1))
    return replace(rest, variables=(*loop.variables[:position], positions, *rest.variables))


def usage(signature: Signature) -> str:
    required = [f"{option.name}=" for option in signature.options if option.required]
    return f"{signature.name}({', '.join([*(p.name for p in signature.arguments), *required])})"


def _bound(signature: Signature, args: list[Term], options: list[Option], place: int | None) -> Call:
    named: dict[str, Term] = {}
    known = [parameter.name for parameter in (*signature.arguments[len(args) :], *signature.options)]
    known += ["at"] if signature.variable else []
    for option, value in options:
        if option.name not in known or option.name in named:
            cause = "is given twice" if option.name in named else f"is not an option of {signature.name}"
            offer = f"Its options are {', '.join(known)}." if known else "It has no options."
            raise InputError(f"{option.name}= {cause}", option.place, suggestion(option.name, known) or offer)
        named[option.name] = value
    for parameter in signature.arguments[len(args) :]:
        if parameter.name not in named:
            if parameter.optional:
                break
            raise InputError(f"{signature.name} needs {parameter.help}", place, f"Write {usage(signature)}.")
        args.append(named.pop(parameter.name))
    if len(args) > len(signature.arguments) and not signature.variadic:
        extra = args[len(signature.arguments)]
        raise InputError(
            f"too many arguments for {signature.name}", extra.place, f"Write {usage(signature)}."
        )
    for parameter in signature.options:
        if parameter.required and parameter.name not in named:
            raise InputError(f"{signature.name} needs {parameter.name}=, {parameter.help}", place)
    return Call(signature.name, tuple(args), tuple(sorted(named.items())), place=place)


def call(name: str, arguments: Sequence[Term | Option], place: int | None) -> Term:
    args = [argument for argument in arguments if isinstance(argument, Term)]
    options = [argument for argument in arguments if not isinstance(argument, Term)]
    if name == "N" and len(args) == 2:  # as in print, with the variance
        name, args[1] = "Normal", square_root(args[1])
    if name in MOMENTS:
        return moment(name, args, bool(options), place)
    if name == "limit" and len(args) == 3 and args[2] in SIDES.values() and not options:
        return Call(name, tuple(args), place=place)  # as a reading is printed
    if name in ("inf", "sup"):
        raise InputError(f"{name} needs a variable and a colon", place, f"Write {name}(x where x > 0: TERM).")
    if name == "cases" and args and len(args) % 2 == 0 and not options:
        return by_cases(args[::2], args[1::2]).at(place)
    if name == "odd_root" and len(args) == 2 and not options:
        if next(itertools.islice(subterms(args[0]), _LARGEST_RADICAND, None), None):
            raise InputError(
                f"a root is past the limit of {_LARGEST_RADICAND:,} symbols", place, "Write a power."
            )
        return form("u^(1/n) if u >= 0 else -(-u)^(1/n)", u=args[0], n=args[1]).at(place)
    name = SYNONYMS.get(name, name)
    if name in SIGNATURES:
        kinds = (parameter.kind for parameter in SIGNATURES[name].arguments)
        args = [domain(arg) if next(kinds, "") == "domain" else arg for arg in args]
        bound = _bound(SIGNATURES[name], args, options, place)
        return app(name, *bound.args, place=place) if name in FUNCTIONS else bound
    if name == "classes" and len(args) == 1 and [option for option, _ in options] == [Var("labels")]:
        return app(name, *args, *[labels for _, labels in options if labels != term_of(2)], place=place)
    if name in ("all", "any") or (name in ("sum", "prod") and len(args) != 1):
        raise InputError(f"{name} needs a `for`", place, f"Write {name}(... for i in 0..n).")
    if name in ("f", "yf") and list(arguments) == [Var("x")]:
        return app("*", *(Var(part, place=place) for part in (*name[:-1], SCORE)), place=place)
    if name not in (known := [*FUNCTIONS, *FORMULAS, *OF_VECTORS]):
        fix = function_hint(name, [*known, *SYNONYMS, *SIGNATURES])
        raise InputError(f"{name} is not a known function", place, fix)
    if options:
        raise InputError(f"{name} has no options", options[0][0].place, "To compare, write `==`.")
    count = OF_VECTORS[name][0] if name in OF_VECTORS else FUNCTIONS.get(name, 1)
    if len(args) not in OF_VECTORS.get(name, (count,)) if count else not args:
        fix = "For another base, write log(x)/log(b)." if name == "log" else ""
        raise InputError(f"{name} takes {count or 'at least 1'} argument(s), not {len(args)}", place, fix)
    if name == "sequence" and not (isinstance(args[0], Binder) and len(args[0].names) == 1):
        raise InputError("sequence takes a function of the index", place, "Write sequence(i -> 1/2^i).")
    if name == "root":
        return _root(args[0], args[1], place)
    return app(name, *args, place=place)


def _root(polynomial: Term, index: Term, place: int | None) -> Term:
    """The variable of a root's polynomial is bound, so that nothing is substituted for it."""
    if not (isinstance(polynomial, Binder) and polynomial.kind == "->"):
        polynomial = Binder("->", tuple((name, REALS) for name in polynomial.free), (), polynomial)
    if polynomial.free or len(polynomial.names) != 1:
        raise InputError("root takes a polynomial in one variable", place, "Write root(x^3 - x - 1, 0).")
    return app("root", polynomial, index, place=place)
