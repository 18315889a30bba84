"""GF(p) is read as 0..p-1, and its equations as congruences, so that nothing later meets a finite field."""

from dataclasses import replace
from typing import TypeVar

from flint import fmpz

from ..checker.operators import COMPARISONS
from ..checker.sorts import Domains, sort_of
from ..checker.statements import any_of
from ..checker.terms import App, Binder, Family, Num, Scope, Term, Var, app, is_op, term_of
from .errors import InputError

AnyScope = TypeVar("AnyScope", bound=Scope)
_MAX_ORDER = 10**18


def _fields(term: Term, bound: Domains) -> set[Term]:
    """The fields of the variables that the value of a number is computed from."""
    if isinstance(term, Var):
        return {bound[term.name]} if term.name in bound and is_op(bound[term.name], "GF") else set()
    if sort_of(term, bound) == "truth" or not isinstance(term, App | Binder):
        return set()
    inner = {**bound, **dict(term.variables)} if isinstance(term, Binder) else bound
    return set().union(*(_fields(child, inner) for child in term.children))


def field_of(term: Term, bound: Domains) -> Term | None:
    """The finite field in which a number, or each number in a set, is computed."""
    if len(fields := _fields(term, bound)) > 1:
        raise InputError(f"this mixes {' and '.join(sorted(map(str, fields)))}", term.place, "Use one field.")
    return next(iter(fields), None)


def _is_whole(term: Term, bound: Domains) -> bool:
    match term:
        case Num(number):
            return number.denominator == 1
        case Var(name) if name in bound:
            return is_op(bound[name], "Z", "N", "range") or (
                is_op(bound[name], "set") and all(_is_whole(member, bound) for member in bound[name].children)
            )
    return is_op(term, "+", "*", "neg", "%") and all(_is_whole(part, bound) for part in term.children)


def _inverse(term: Term, order: Term) -> Term:
    """Fermat's little theorem, written so that 0 has no inverse."""
    residue = app("%", term, order)
    return residue ** _before(order) / residue


def _before(order: Term) -> Term:
    return term_of(order.value - 1) if isinstance(order, Num) else order - 1


def _representative(term: Term, order: Term, bound: Domains) -> Term:
    """An integer that stands for this element of the field."""

    def inner(part: Term) -> Term:
        return _representative(part, order, bound)

    match term:
        case _ if _is_whole(term, bound) or (isinstance(term, Var) and _fields(term, bound)):
            return term
        case App("entry") if _fields(term, bound):
            return term
        case Num(number):
            return number.numerator * _inverse(term_of(number.denominator), order)
        case App("+" | "*" | "neg"):
            return term.map(inner)
        case App("%", (top, modulus)) if modulus == order:
            return inner(top)
        case App("/", (top, bottom)):
            return inner(top) * _inverse(inner(bottom), order)
        case App("^", (base, Num(power))) if power.denominator == 1:
            return (inner(base) if power >= 0 else _inverse(inner(base), order)) ** abs(power)
        case App("^", (base, power)) if _is_whole(power, bound):
            return app(
                "if", app(">=", power, 0), inner(base) ** power, _inverse(inner(base), order) ** -power
            )
        case App("if", (condition, chosen, other)):
            return app("if", condition, inner(chosen), inner(other))
        case Binder("sum" | "prod"):
            return replace(term, body=_representative(term.body, order, {**bound, **dict(term.variables)}))
    fix = "There, use + - * / and whole powers, of integers and of variables in the field."
    raise InputError(f"{term} has no meaning in GF({order})", term.place, fix)


def _reduced(element: Term, bound: Domains) -> Term:
    """A member of a set, a point or a list. In a finite field it is a residue, so that equal ones meet."""
    if isinstance(element, Var) or sort_of(element, bound) != "number":
        return element
    if (field := field_of(element, bound)) is None:
        return element
    return app("%", _representative(element, order := field.children[0], bound), order)


def in_field(term: Term, bound: Domains) -> Term:
    """An application that has been read, as a congruence if it compares elements of a finite field."""
    if not any(is_op(domain, "GF") for domain in bound.values()):
        return term
    if is_op(term, "set", "tuple", "list"):
        return term.map(lambda element: _reduced(element, bound))
    if not is_op(term, *COMPARISONS, "range", "in"):
        return term
    left, right = term.children
    if not (
        field := field_of(app("list", left, *[right] * (not is_op(right, "GF")), place=term.place), bound)
    ):
        return term
    if is_op(term, "in"):
        if not is_op(right, "set"):
            raise InputError(f"{left} lies in {field}", term.place, "List its values, as in {1, 2}.")
        return any_of(in_field(app("==", left, member), bound) for member in right.children)
    if not is_op(term, "==", "!="):
        cause = f"{term} needs an order, and {field} has none"
        raise InputError(cause, term.place, "Use == and != there, or work in a range such as 0..6.")
    order = field.children[0]
    left, right = (_representative(side, order, bound) for side in (left, right))
    return term.rebuilt((app("%", left if right == term_of(0) else left - right, order), term_of(0)))


def _residues(field: Term, bound: Domains) -> Term:
    order = field.children[0]
    domain = bound.get(order.name, order) if isinstance(order, Var) else order
    for size in domain.children if is_op(domain, "set") else (domain,):
        whole = isinstance(size, Num) and size.value.denominator == 1 and 2 <= size.value <= _MAX_ORDER
        if not (whole and isinstance(size, Num) and fmpz(size.value.numerator).is_prime()):
            fix = "Write a prime, as in GF(7), or a variable that ranges over a set of primes."
            raise InputError(f"{field} needs a prime, and {size} is not written as one", field.place, fix)
    return app("range", 0, _before(order), place=field.place)


def without_fields(scope: AnyScope, bound: Domains) -> AnyScope:
    """A scope whose parts have been read within `bound`, with each GF(p) as 0..p-1."""
    if scope.kind in ("list", "valued") and any(is_op(domain, "GF") for domain in bound.values()):
        scope = replace(scope, body=_reduced(scope.body, bound))
    if not any(is_op(bound[name], "GF") for name in scope.names):
        return scope
    if scope.kind in ("min", "max", "least", "sum", "prod") and (
        scope.kind == "least" or _fields(scope.body, bound)
    ):
        fix = "Count instead, as in sum(1 for x in GF(7) if x^2 == 1), or work in 0..6 with %."
        raise InputError(f"`{scope.kind}` cannot run over the elements of a finite field", scope.place, fix)

    def plain(domain: Term) -> Term:
        if is_op(domain, "^"):
            return domain.map(plain)
        return _residues(domain, bound) if is_op(domain, "GF") else domain

    return replace(scope, variables=tuple((name, plain(domain)) for name, domain in scope.variables))


def reduced_points(subject: Term, points: Term) -> Term:
    """Listed points of a class that has not been read yet, with integers in GF(p) as their residues."""
    if not (isinstance(subject, Family) and is_op(points, "list")):
        return points

    def reduced(coordinate: Term, domain: Term) -> Term:
        match coordinate, domain:
            case Num(number), App("GF", (Num(order),)) if number.denominator == 1 and order:
                return Num(number % order, place=coordinate.place)
        return coordinate

    def point(given: Term) -> Term:
        domains = [domain for _, domain in subject.point]
        if is_op(given, "tuple", "list") and len(given.children) == len(domains):
            return given.rebuilt(map(reduced, given.children, domains))
        return reduced(given, domains[0])

    return points.map(point)
