"""Rules for ladders and other long patterns, along a curve of points x(s) and one of parameters p(u)."""

from collections.abc import Iterator, Sequence

from workbench.checker.arithmetic.polynomials import atoms, cancelled, whole
from workbench.checker.calculus import derivative
from workbench.checker.definedness import defined, is_whole
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, integer_of
from workbench.checker.obligations import Need
from workbench.checker.registry import procedure, tolerating
from workbench.checker.sequents import sides
from workbench.checker.statements import all_of, conjuncts, forall, negation
from workbench.checker.terms import (
    INTEGERS,
    NATURALS,
    ONE,
    OO,
    PI,
    REALS,
    TRUE,
    ZERO,
    App,
    Call,
    Declaration,
    Family,
    Num,
    Term,
    Text,
    Var,
    app,
    is_op,
    substitute,
)
from workbench.reading.parser import form

from ...classes.procedures.families import arguments_of
from ...classes.procedures.patterns import plain_family
from .crossings import ball_on_square, inward_gap, residue, sign_on_square


def along(family: Family, point: list[Term], parameters: list[Term]) -> dict[str, Term]:
    """The family's variables on the curves. Both may depend on the length n."""
    require(len(point) == family.dimension and len(parameters) == len(family.parameters), "wrong lengths")
    require(all(term.free <= {"s", "n"} for term in point), "the point moves with s alone")
    require(all(term.free <= {"u", "n"} for term in parameters), "the parameters move with u alone")
    return dict(zip(family.names, (*point, *parameters), strict=True))


def _on_curves(claim: Term, point: list[Term], parameters: list[Term]) -> tuple[Family, dict[str, Term]]:
    query, bound = sides(claim, ">=")
    require(bound == OO, "this rule concludes that a dimension is infinite")
    family = plain_family(arguments_of(query, "ldim")[0])
    return family, along(family, point, parameters)


def _is_natural(term: Term, naturals: frozenset[str]) -> bool:
    if is_op(term, "+", "*", "^"):
        return all(_is_natural(part, naturals) for part in term.children)
    return (
        term.name in naturals if isinstance(term, Var) else (count := whole(term)) is not None and count >= 0
    )


def _allowed(family: Family, values: dict[str, Term], naturals: frozenset[str]) -> list[Term]:
    """What is not plain of the domains and the constraints."""
    needed = []
    for name, domain in family.variables:
        term = values[name]
        if is_op(domain, "Z", "N") and _is_natural(term, naturals):
            continue
        fits = is_op(domain, "R", "C") or (domain == INTEGERS and is_whole(term, naturals))
        if not (fits and all(isinstance(atom, Var) for atom in atoms(term)) and defined(term) == TRUE):
            needed.append(app("in", term, substitute(domain, values)))
    return [*needed, *(substitute(condition, values) for condition in family.conditions)]


def _at_one(statement: Term) -> Term:
    return substitute(statement, dict.fromkeys(statement.free, ONE))


def _for_all(variables: Sequence[Declaration], condition: str, statement: Term) -> Term:
    return forall(variables, [form(condition)], statement) if statement.free else statement


@procedure
@tolerating(nonreal=True)
def ladder_along_curves(claim: Term, point: list[Term], parameters: list[Term], real: bool) -> Iterator[Need]:
    """ldim(H) >= oo: x(s) lies in p(u) if s < u and not if s > u, in 0..n for each n, or in [0, 1]."""
    family, values = _on_curves(claim, point, parameters)
    inside, used = substitute(family.body, values), app("list", *point, *parameters).free
    require(not (real and "n" in used), "real curves have no length")
    names = "sun" if "n" in used else "su"
    variables = [(name, REALS if real else NATURALS) for name in names]
    within = "0 <= s <= 1 and 0 <= u <= 1" if real else "s <= n and u <= n" if "n" in used else "true"
    for statement in _allowed(family, values, frozenset(() if real else names)):
        yield _for_all(variables, within, statement)
    for order, statement in (("s < u", inside), ("s > u", negation(inside))):
        yield forall(variables, [form(order), form(within)], statement)


@procedure
@tolerating(nonreal=True)
def long_chain(claim: Term, point: list[Term], parameters: list[Term], length: int) -> Iterator[Need]:
    """A lower bound on size or ldim: x(s) lies in p(u) just if s < u, for s below and u up to the length."""
    match claim:
        case App(">=", (Call("size" | "ldim" as name, (subject,), ()), bound)) if length > 0:
            reached = length + 1 if name == "size" else (length + 1).bit_length() - 1
            require(integer_of(bound) <= reached, "the chain is too short")
        case _:
            raise Rejected("this rule bounds size or ldim from below, by a chain with a point")
    values = along(family := plain_family(subject), point, parameters)
    variables, within = [("s", NATURALS), ("u", NATURALS)], f"s <= {length - 1} and u <= {length}"
    inside = substitute(family.body, values)
    for statement in _allowed(family, values, frozenset("su")):
        yield _for_all(variables, within, statement)
    for order, statement in (("s + 1 <= u", inside), ("s >= u", negation(inside))):
        yield forall(variables, [form(order), form(within)], statement)


@procedure
@tolerating(nonreal=True)
def crossed_boundary(claim: Term, point: list[Term], parameters: list[Term]) -> None:
    """ldim(H) >= oo: for s and u in [0, 1], x(s) enters p(u) at some u that increases strictly with s."""
    family, values = _on_curves(claim, point, parameters)
    for name, domain in family.variables:
        if values[name].free:
            require(domain == REALS, "only a real variable can move")
            ball_on_square(values[name])
        else:
            require(
                holds(app("in", values[name], substitute(domain, values))), f"{name} is not in its domain"
            )
    require(residue(substitute(all_of(family.conditions), values)) == TRUE, "a constraint may fail")
    gap = inward_gap(substitute(family.body, values))
    slopes = [sign_on_square(derivative(gap, name)) for name in "su"]
    corners = [sign_on_square(substitute(gap, dict.fromkeys("su", corner))) for corner in (ZERO, ONE)]
    require(slopes == corners == [-1, 1], "the boundary is not crossed")


def _in_lowest_terms(term: Term) -> Term:
    match term:
        case App("==" | "!=" as op, (App("%", (top, bottom)), right)) if right == ZERO:
            return app(op, app("%", _in_lowest_terms(top / bottom), 1), 0)
        case App("+" | "*" | "/" | "neg" | "^"):
            return cancelled(term.map(_in_lowest_terms))
    return term.map(_in_lowest_terms) if isinstance(term, App) else term


def repeats(term: Term, period: int) -> bool:
    """Whether adding the period to t plainly changes nothing."""

    def shifts_by(inner: Term, unit: Term) -> bool:
        return whole(cancelled((substitute(inner, {"t": Var("t") + period}) - inner) / unit)) is not None

    match term:
        case App("sin" | "cos" | "tan", (inner,)) if shifts_by(inner, 2 * PI):
            return True
        case App("%", (inner, Num() as unit)) | App("in", (inner, App("Z") as unit)):
            if shifts_by(inner, unit if isinstance(unit, Num) else ONE):
                return True
    return not term.free or (isinstance(term, App) and all(repeats(arg, period) for arg in term.args))


def _guards(inside: Term) -> list[Term]:
    return [part for part in conjuncts(inside) if not part.free >= {"s", "u"}]


def predicate_of_ratio(inside: Term, inverse: bool) -> Term:
    """Membership, where its guards hold, as a statement about t, which is s/u or its inverse."""
    scaled, other = "us" if inverse else "su"
    joint = all_of(part for part in conjuncts(inside) if part not in _guards(inside))
    predicate = _in_lowest_terms(substitute(joint, {scaled: Var("t") * Var(other)}))
    require(predicate.free == {"t"}, "membership does not depend on the ratio alone")
    return predicate


@procedure
@tolerating(nonreal=True)
def ladder_of_powers(
    claim: Term, point: list[Term], parameters: list[Term], ratio: Term, inverse: bool
) -> Iterator[Need]:
    """ldim(H) >= oo: s and u are powers of r, and their ratio t has one label if it is whole, else the other.

    A whole power of r differs from 1 by a multiple of r - 1, and any other is at most 1/r.
    """
    family, values = _on_curves(claim, point, parameters)
    require((base := integer_of(ratio)) >= 2, "the ratio must be at least 2")
    predicate = predicate_of_ratio(inside := substitute(family.body, values), inverse)
    require(repeats(predicate, base - 1), "r - 1 is no period")
    yield defined(family)
    for statement in (*_allowed(family, values, frozenset("su")), *_guards(inside)):
        yield _for_all([("s", NATURALS), ("u", NATURALS)], "s >= 1 and u >= 1", statement)
    other = negation(predicate) if holds(_at_one(predicate)) else predicate
    yield forall([("t", REALS)], [form("0 < t <= 1/r", r=base)], other)


@procedure
@tolerating(nonreal=True)
def endless_exceptions(claim: Term, point: list[Term], parameters: list[Term], label: bool) -> Iterator[Need]:
    """size(H) >= oo, or mistakes(H, "consistent") >= T: x(s) has this label in p(u), unless s == u.

    The target is p(0). In round s the learner may still choose p(s), and is wrong about x(s).
    """
    query, bound = sides(claim, ">=")
    match query:
        case Call("size") | Call("mistakes", (_, Text("consistent"))):
            require(bound == (query.option("rounds") or OO), "the bound is the number of rounds, or oo")
        case _:
            raise Rejected("this rule is about the size, and the consistent learner")
    require(bound == OO or integer_of(bound) >= 0, "the number of rounds cannot be negative")
    family = plain_family(query.args[0])
    values, variables = along(family, point, parameters), [("s", NATURALS), ("u", NATURALS)]
    usual = substitute(family.body if label else negation(family.body), values)
    for statement in _allowed(family, values, frozenset("su")):
        yield _for_all(variables, "true", statement)
    yield forall(variables, [form("s != u")], usual)
    yield forall(variables, [form("s == u")], negation(usual))
