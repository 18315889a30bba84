"""How classes are read: bare formulas, implicit products, parameters and their domains."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ..checker.sorts import Domains, sort_of
from ..checker.statements import all_of
from ..checker.terms import (
    COMPLEX,
    REALS,
    App,
    Binder,
    Call,
    E,
    Family,
    Term,
    Text,
    Var,
    app,
    family,
    is_op,
    subterms,
)
from .errors import InputError
from .expectations import expect
from .signatures import SIGNATURES, arguments_of
from .sizes import base_of, sizes_in

_BARE_POINT = re.compile(r"[xyz]|x_?[0-9]+")
_LISTED = ("table", "load", "packed")
_COEFFICIENT = re.compile(r"([^\W\d_](?:_?[0-9]+)?)(\D.*)")


def read_class(term: Term, bound: Domains) -> Term:
    sort = sort_of(term, bound)
    if sort == "valued":
        return term
    if sort == "list":
        return _named_points(term, bound)
    if sort == "truth" or is_op(term, "sign"):
        return bare_class(term, bound)
    fix = "Write a formula such as {x: a <= x <= b}, or a list of sets such as [{}, {1}]."
    return expect(term, "class", bound, fix)


def _quoted(points: Term, bound: Domains) -> Term:
    return points.map(
        lambda p: Text(p.name, place=p.place) if isinstance(p, Var) and p.name not in bound else p
    )


def _named_points(concepts: Term, bound: Domains) -> Term:
    """In a list of sets, a bare name is the name of a point."""

    def concept(term: Term) -> Term:
        expect(term, "set", bound, "Write each concept as a set: [{}, {1}, {1, 2}].")
        return _quoted(term, bound)

    return concepts if isinstance(concepts, Binder) else concepts.map(concept)


def with_named_points(call: Call, bound: Domains) -> Call:
    """Among the points of a class that no formula gives, a bare name is the name of a point too."""
    kinds = [parameter.kind for parameter in SIGNATURES[call.name].arguments[: len(call.args)][:2]]
    if kinds != ["class", "points"] or not is_op(call.args[1], "list") or call.args[1].free.issubset(bound):
        return call
    subject, points, *others = call.args
    listed = (
        is_op(node, "list") or (isinstance(node, Call) and node.name in _LISTED) for node in _sources(subject)
    )
    return replace(call, args=(subject, _quoted(points, bound), *others)) if all(listed) else call


def _sources(subject: Term) -> list[Term]:
    """The classes that a class is built from."""
    if not isinstance(subject, Call):
        return [subject]
    return [source for part in arguments_of(subject, "class") for source in _sources(part)] or [subject]


def bare_point(names: Iterable[str]) -> list[str]:
    """The names that are coordinates in a formula without braces."""
    point = set(filter(_BARE_POINT.fullmatch, names))
    if "x" in point:
        point = {name for name in point if "_" not in name}  # as in (x - x_0)^2
    return sorted(point, key=lambda name: (len(name), name))


def bare_class(formula: Term, bound: Domains) -> Family:
    names = formula.free.difference(bound, sizes_in(formula))
    split = (_COEFFICIENT.fullmatch(name) for name in names)
    point = bare_point((*names, *(found[2] for found in split if found)))
    if not point or formula.free.issubset(point):
        cause = "no parameter" if point else "no point: its point would be x, y, z or x1, x2, ..."
        fix = f"Name the point in braces, as in {{{min(names, default='x')}: {formula}}}."
        raise InputError(f"this formula has {cause}", formula.place, fix)
    return family([(name, REALS) for name in point], (), (), formula).at(formula.place)


def _split_products(term: Term, products: dict[str, tuple[Term, Term]]) -> Term:
    def product(part: Term) -> tuple[Term, Term] | None:
        return products.get(part.name) if isinstance(part, Var) else None

    def loose(part: Term) -> bool:
        part = part.children[0] if is_op(part, "neg") else part
        if is_op(part, "^"):
            part = part.children[0]
        return isinstance(part, Var) and part.name in products and not part.bracketed

    if term.free.isdisjoint(products):
        return term
    if found := product(term):
        return app("*", *(factor.at(term.place) for factor in found))
    if is_op(term, "/", "%", "^") and loose(right := term.children[1]):
        raise InputError(
            f"{right} after a division or a power is ambiguous", right.place, "Use brackets and `*`."
        )
    if is_op(term, "^") and loose(base := term.children[0]) and (found := product(base)):
        return found[0].at(base.place) * found[1] ** _split_products(term.children[1], products)
    return term.map(lambda child: _split_products(child, products))


def _refuse_bare_e(term: Term) -> None:
    if term == E:
        fix = "Write exp(1) for the constant, or add `where e in R` for a parameter."
        raise InputError("in a class, e could be Euler's number or a parameter", term.place, fix)
    for position, child in enumerate(term.children):
        if not (is_op(term, "^") and position == 0 and child == E):
            _refuse_bare_e(child)


def read_family(term: Family, bound: Domains) -> Family:
    """Declare each free name as a parameter, unless an enclosing quantifier binds it."""
    body = term.body
    if is_op(body, "sign") and term.kind == "class":
        body = app(">=", body.children[0], 0, place=body.place)
    products: dict[str, tuple[Term, Term]] = {}
    for name in names_in_order(body):
        found = _COEFFICIENT.fullmatch(name)
        if found and found[2] in term.point_names and name not in (*term.names, *bound):
            if found[2] in body.free or name in all_of(term.conditions).free:
                place = next(node.place for node in subterms(body) if node == Var(name))
                fix = f"Write {found[1]}*{found[2]} for the product, or declare it: where {name} in R."
                raise InputError(f"{name} could be a product or one parameter", place, fix)
            products[name] = (
                E if found[1] == "e" and "e" not in term.names else Var(found[1]),
                Var(found[2]),
            )
    term = replace(term, body=_split_products(body, products))
    _refuse_bare_e(term)
    outer = sizes_in(term).union(bound)
    for name, domain in term.point:
        if unbound := sorted(domain.free - outer | domain.free.intersection(term.names)):
            cause = f"the domain of {name} depends on {unbound[0]}, which has no value"
            raise InputError(cause, domain.place, "Give a number, or bind it with forall.")
    bases = (base_of(domain) for _, domain in term.point)
    fields = [domain for domain in bases if domain == COMPLEX or is_op(domain, "GF")]
    appearing = names_in_order(app("list", term.body, *term.children))
    added = [(name, [*fields, REALS][0]) for name in appearing if name in term.free and name not in outer]
    return replace(term, variables=(*term.point, *added, *term.parameters))


def check_points(call: Call) -> None:
    """Refuse a listed point with the wrong number of coordinates."""
    kinds = [parameter.kind for parameter in SIGNATURES[call.name].arguments]
    match kinds[:2], call.args[:2]:
        case ["class", "points"], (Family() as family, App("list", points)):
            for point in points:
                coordinates = point.children if is_op(point, "tuple", "list") else (point,)
                if len(coordinates) != family.dimension:
                    cause = (
                        f"{point} has {len(coordinates)} coordinate(s), but the class has {family.dimension}"
                    )
                    raise InputError(cause, point.place, f"Its point is ({', '.join(family.point_names)}).")
                for coordinate in coordinates:
                    expect(coordinate, "number", {})


def names_in_order(term: Term) -> list[str]:
    """The free variables, in the order in which they first appear."""
    return list(dict.fromkeys(t.name for t in subterms(term) if isinstance(t, Var) and t.name in term.free))
