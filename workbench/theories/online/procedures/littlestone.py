"""Rules for the Littlestone dimension, and for what follows from it in any class."""

from collections.abc import Iterator

from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import holds, integer_of
from workbench.checker.obligations import Cited, Need
from workbench.checker.registry import procedure, tolerating
from workbench.checker.sequents import sides
from workbench.checker.statements import any_of, forall, negation, universal_parts
from workbench.checker.terms import NATURALS, OO, TRUE, ZERO, App, Call, Family, Num, Term, Text, app, is_op

from ...classes.procedures.families import arguments_of
from ...classes.procedures.patterns import plain_family
from .zero_sets import ZeroSet, combined_dimension, zero_set, zero_sets

# Over any field, the zero sets of a k-dimensional space of functions have Littlestone dimension at most k
# and no ladder longer than k. Without the zero function the dimension is below k. Their complements have
# the same dimension, and ladders that are longer by one only with the zero function. each point at which
# some functions vanish and others do not lowers the dimension of the space
ZERO_SETS = Cited("zero_sets")
# On a tree of depth n, a class of Littlestone dimension d has at most sauer(n, d) labelings of the nodes
# such that each concept follows one of them along each path. recalled from Rakhlin, Sridharan and Tewari,
# Sequential complexities and uniform martingale laws of large numbers (2015)
TREE_COVERS = Cited("tree_covers")
# A class that shatters a tree of depth 2^(k + 2) has a ladder of length k. Shelah's unstable formula
# theorem; the bound is recalled from Hodges, Model Theory (1993), 6.7.9
LADDERS_IN_TREES = Cited("ladders_in_trees")
# An adversary can force min(T, ldim) mistakes in T rounds on any learner, and no more on SOA. recalled
# from Littlestone, Learning quickly when irrelevant attributes abound (1988)
LITTLESTONE = Cited("littlestone")


def ldim(subject: Term) -> Call:
    return Call("ldim", (subject,))


@procedure
def least_ldim(claim: Term) -> None:
    """ldim(H) >= -1."""
    query, bound = sides(claim, ">=")
    arguments_of(query, "ldim")
    require(holds(app("<=", bound, -1)), "only -1 needs no witness")


@procedure
def set_is_tree(claim: Term) -> Iterator[Need]:
    """vc <= ldim, since a shattered set is a tree with one point on each level."""
    match claim:
        case App("<=", (Call("vc", (one,), ()), Call("ldim", (other,), ()))) | App(
            ">=", (Call("ldim", (other,), ()), Call("vc", (one,), ()))
        ):
            require(one == other, "the classes differ")
        case App("<=", (Call("vc", (subject,), ()), bound)):
            yield app("<=", ldim(subject), bound)
        case App(">=", (Call("ldim", (subject,), ()), bound)):
            yield app(">=", Call("vc", (subject,)), bound)
        case _:
            raise Rejected("this rule is about vc and ldim")


def never_null(family: Family, zeros: ZeroSet) -> Term:
    """That no concept has only zeros for its coefficients."""
    some = any_of(app("!=", coefficient, 0) for coefficient in zeros.coefficients)
    return TRUE if zeros.has_constant else forall(family.parameters, family.conditions, some)


@procedure
def equations_in_spans(claim: Term, nonzero: list[bool]) -> Iterator[Need]:
    """ldim(H) <= d, for a combination of zero sets. `nonzero` says whose coefficients cannot all vanish."""
    query, bound = sides(claim, "<=")
    family = plain_family(arguments_of(query, "ldim")[0])
    parts, facts = zero_sets(family)
    require(len(parts) == len(nonzero), "there is another number of zero sets")
    ranks = [len(zeros.coefficients) - flag for zeros, flag in zip(parts, nonzero, strict=True)]
    require(combined_dimension(ranks, facts) <= integer_of(bound), "the bound is higher")
    yield defined(family)
    yield from (never_null(family, zeros) for zeros, flag in zip(parts, nonzero, strict=True) if flag)
    yield from [ZERO_SETS] if parts else []
    yield from [TREE_COVERS] if parts and len(parts) + facts > 1 else []


@procedure
def ladder_in_span(claim: Term) -> Iterator[Need]:
    """not ladder(H, k), for zero sets or their complements."""
    subject, count = arguments_of(sides(claim, "not")[0], "ladder")
    family, length = plain_family(subject), integer_of(count)
    if (zeros := zero_set(family, family.body)) is None or length <= len(zeros.coefficients):
        raise Rejected("the class is no zero set in so small a space")
    yield defined(family)
    if zeros.is_complement and length == len(zeros.coefficients) + 1:
        yield never_null(family, zeros)
    yield ZERO_SETS


def same_concepts(family: Family, other: Family) -> Term:
    return forall(family.variables, family.conditions, app("iff", family.body, other.body))


@procedure
@tolerating(nonreal=True)
def respelled_class(claim: Term, other: Term) -> Iterator[Need]:
    """ldim(H) <= d, or not ladder(H, k), by another formula for the same concepts."""
    query = claim.children[0] if is_op(claim, "<=", "not") else claim
    if not (query is not claim and isinstance(query, Call) and query.name in ("ldim", "ladder")):
        raise Rejected("this rule bounds trees and ladders")
    family, twin = plain_family(query.args[0]), plain_family(other)
    same = (family.point, family.parameters, family.conditions)
    require(same == (twin.point, twin.parameters, twin.conditions), "only the formula may differ")
    yield same_concepts(family, twin)
    yield claim.rebuilt((query.rebuilt((twin, *query.children[1:])), *claim.children[1:]))


@procedure
def no_long_ladder(claim: Term, length: int) -> Iterator[Need]:
    """ldim(H) <= d, or not ladder(H, k), since there is no ladder of this length."""
    require(length >= 0, "a length cannot be negative")
    if is_op(claim, "not"):
        subject, count = arguments_of(claim.children[0], "ladder")
        require(length <= integer_of(count), "that ladder is longer")
    else:
        query, bound = sides(claim, "<=")
        subject = arguments_of(query, "ldim")[0]
        require(integer_of(bound) >> (length + 2) > 0, "the bound is higher")
        yield LADDERS_IN_TREES
    yield negation(Call("ladder", (subject, app("+", length))))


def in_terms_of_ldim(statement: Term) -> Term:
    """A bound on ldim that is enough for a statement about trees, ladders or learning online."""
    affirmed = not is_op(statement, "not")
    match statement if affirmed else statement.children[0]:
        case Call("stable" | "online_learnable", (subject,), ()):
            return app("<" if affirmed else ">=", ldim(subject), OO)
        case Call("tree", (subject, count), ()) if integer_of(count) >= 0:
            return app(">=" if affirmed else "<", ldim(subject), integer_of(count))
        case Call("ladder", (subject, count), ()) if (length := integer_of(count)) > 0:
            # Binary search among the concepts of a ladder is a tree.
            return (
                app(">=", ldim(subject), OO) if affirmed else app("<", ldim(subject), length.bit_length() - 1)
            )
    raise Rejected("this rule is about trees, ladders and learning online")


@procedure
def by_ldim(claim: Term) -> Iterator[Need]:
    yield in_terms_of_ldim(claim)
    query = negation(claim) if is_op(claim, "not") else claim
    if isinstance(query, Call) and query.name == "online_learnable":
        yield LITTLESTONE
    elif isinstance(query, Call) and (query.name, query is claim) in (("stable", False), ("ladder", True)):
        yield LADDERS_IN_TREES


def _game(query: Term) -> tuple[Term, Term, Term]:
    """The class, the learner and the number of rounds."""
    if not (isinstance(query, Call) and query.name == "mistakes"):
        raise Rejected("this rule is about mistakes(...)")
    require(all(name == "rounds" for name, _ in query.options), "this rule knows no such option")
    return query.args[0], query.args[1], query.option("rounds") or OO


@procedure
def mistake_bound(claim: Term) -> Iterator[Need]:
    """min(T, ldim) <= mistakes <= T for any learner, and mistakes <= ldim for SOA."""
    require(is_op(claim, ">=", "<="), "this rule concludes a bound")
    (subject, learner, rounds), bound = _game(claim.children[0]), claim.children[1]
    require(rounds == OO or integer_of(rounds) >= 0, "the number of rounds cannot be negative")
    if is_op(claim, ">=") and holds(app(">", bound, 0)):
        require(holds(app("<=", bound, rounds)), "there are fewer rounds")
        yield from (app(">=", ldim(subject), bound), LITTLESTONE)
    elif is_op(claim, "<=") and holds(app("<", bound, rounds)):
        require(learner == Text("soa") and holds(app(">=", bound, 0)), "this bound is for SOA")
        yield from (app("<=", ldim(subject), bound), LITTLESTONE)


def count_and_value(query: Term, dimension: Term) -> tuple[Term, Term]:
    """The count in a query, and the query's value for all counts in a class of this dimension."""
    require(dimension == OO or isinstance(dimension, Num), "the dimension must be a number or oo")
    match query:
        case Call("tree" | "ladder", (_, count), ()) if dimension == OO:
            return count, TRUE
        case Call("tree", (_, count), ()):
            return count, app("<=", count, dimension)
    _, learner, rounds = _game(query)
    require(dimension == OO or learner == Text("soa"), "only SOA is known to meet the bound")
    most = dimension if holds(app(">", dimension, 0)) else ZERO
    return rounds, rounds if most == OO else ZERO if most == ZERO else app("min", rounds, most)


@procedure
@tolerating("dimension")
def for_every_count(claim: Term, dimension: Term) -> Iterator[Need]:
    """tree(H, d), ladder(H, k) or mistakes(H, learner, rounds=T) in closed form."""
    variables, conditions, body = universal_parts(claim)
    require(is_op(body, "==", "iff"), "this rule concludes a closed form")
    query, answer = body.children
    count, expected = count_and_value(query, dimension)
    require(answer == expected, "the value is another")
    yield app("==", ldim(query.children[0]), dimension)
    yield (
        TRUE
        if (str(count), NATURALS) in variables
        else forall(variables, conditions, app("in", count, NATURALS))
    )
    if isinstance(query, Call) and query.name != "tree":
        yield LADDERS_IN_TREES if query.name == "ladder" else LITTLESTONE
