"""Rules for classes on the integers that are finite in disguise."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.checker.arithmetic.polynomials import atoms, whole
from workbench.checker.definedness import is_whole, truly
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of, items
from workbench.checker.obligations import Need
from workbench.checker.registry import procedure
from workbench.checker.sequents import sides
from workbench.checker.statements import all_of, any_of
from workbench.checker.terms import TRUE, App, Binder, Call, Family, Term, Var, app, is_op, substitute

from ...classes.procedures.builders import resolved
from ...classes.procedures.families import arguments_of, point_term, realising, unknowns
from ...classes.procedures.patterns import never, plain_family
from .littlestone import ldim


def _only_remainders(term: Term, names: set[str], period: int) -> bool:
    """Whether these variables stand only in whole polynomials, of which a remainder is taken."""
    if is_op(term, "%") and (modulus := whole(term.children[1])) and period % modulus == 0:
        top = term.children[0]
        if is_whole(top, top.free) and all(isinstance(atom, Var) for atom in atoms(top)):
            return True
    if term.free.isdisjoint(names):
        return True
    return isinstance(term, App) and all(_only_remainders(arg, names, period) for arg in term.args)


def on_residues(family: Family, period: int) -> Family:
    """The same table, with each variable over Z or N running through one period."""
    require(period > 0 and not any(domain.free for _, domain in family.variables), "this rule does not fit")
    endless = {name for name, domain in family.variables if is_op(domain, "Z", "N")}
    require(
        all(is_op(domain, "Z", "N", "range") for _, domain in family.variables), "a variable is not whole"
    )
    for part in (*family.conditions, family.body):
        require(_only_remainders(part, endless, period), "a variable stands outside a remainder")
    residues = app("range", 0, period - 1)
    return replace(family, variables=tuple((n, residues if n in endless else d) for n, d in family.variables))


def one_period(query: Call, period: int) -> Term:
    """The finite class for a query. A ladder may end in a point of no concept, so a dual keeps to its own."""
    residues = on_residues(plain_family(query.args[0]), period)
    if query.name != "ladder" or (space := resolved(query.args[0])[1]) == TRUE:
        return residues
    points = on_residues(replace(plain_family(query.args[0]), conditions=(), body=space), period).point
    coordinates = point_term([Var(name) for name, _ in points])
    return Call("restrict", (residues, app("list", *items(Binder("list", points, (space,), coordinates)))))


@procedure
def periodic_class(claim: Term, period: int) -> Iterator[Need]:
    """The value of a query that repeated points do not change, where only remainders matter."""
    query = claim.children[0] if is_op(claim, "==", "not") else claim
    if not (isinstance(query, Call) and query.name in ("ldim", "vc", "size", "growth", "ladder")):
        raise Rejected("this rule gives ldim, vc, size, growth or ladder a value")
    same = query.rebuilt([one_period(query, period), *query.children[1:]])
    yield same if query is claim else claim.rebuilt([same, *claim.children[1:]])


def close_together(family: Family, label: bool, width: int) -> Term:
    """That two concepts which give a point this label differ by at most the width in each parameter."""
    require(
        all(is_op(domain, "Z", "N", "range") for _, domain in family.parameters), "a parameter is not whole"
    )
    declared, point = unknowns(family.point, "x")
    formulas, concepts = list[Term](), []
    for tag in "pq":
        variables, realised = realising(family, [point], f"{label:d}", tag)
        declared, formulas = declared + variables, formulas + realised
        concepts.append([Var(name) for name, _ in variables])
    apart = any_of(app(">", one - other, width) for one, other in zip(*concepts, strict=True))
    return never(declared, [*formulas, apart])


@procedure
def few_concepts_at_a_point(claim: Term, label: bool, width: int) -> Iterator[Need]:
    """ldim(H) <= d: half of a tree of depth d + 1 needs 2^d concepts that agree at its root."""
    query, bound = sides(claim, "<=")
    family = plain_family(arguments_of(query, "ldim")[0])
    require(width >= 0, "a width cannot be negative")
    require(((width + 1) ** len(family.parameters)).bit_length() <= integer_of(bound), "the bound is higher")
    yield close_together(family, label, width)


def plays_no_part(family: Family, name: str, region: Term) -> Term:
    """That no concept has this parameter in the region, or no point there tells two concepts apart."""
    declared, point = unknowns(family.point, "x")
    (first, inside), (second, outside) = (realising(family, [point], label, label) for label in "10")
    if name in family.point_names:
        value = point[family.point_names.index(name)]
        return never([*declared, *first, *second], [*inside, *outside, substitute(region, {name: value})])
    return never(family.parameters, [truly(all_of(family.conditions)), region])


def between(family: Family, ends: dict[str, list[int]]) -> Family:
    """The class with these variables narrowed to ranges."""
    domains = dict(family.variables)
    require(not any(domain.free for domain in domains.values()), "a domain depends on a parameter")
    for name, (low, high) in ends.items():
        require(
            is_op(domains[name], "Z") or (is_op(domains[name], "N") and low >= 0), "that is no part of it"
        )
        require(low <= high, "a range is empty")
        domains[name] = app("range", low, high)
    return replace(family, variables=tuple(domains.items()))


@procedure
def narrowed_class(claim: Term, ends: dict[str, list[int]]) -> Iterator[Need]:
    """ldim(H) == d, by a class without the values that play no part."""
    query, dimension = sides(claim, "==")
    family = plain_family(arguments_of(query, "ldim")[0])
    yield app("==", ldim(between(family, ends)), dimension)
    for name, (low, high) in ends.items():
        yield from (
            plays_no_part(family, name, app(op, Var(name), end)) for op, end in (("<", low), (">", high))
        )
