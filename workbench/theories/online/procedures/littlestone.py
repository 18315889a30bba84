"""Rules for the Littlestone dimension, and for what follows from it in any class."""

from collections.abc import Iterator

from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.evaluate import integer_of
from workbench.checker.obligations import Cited, Need
from workbench.checker.registry import procedure, tolerating
from workbench.checker.sequents import sides
from workbench.checker.statements import any_of, forall
from workbench.checker.terms import TRUE, Call, Family, Term, app, is_op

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


def ldim(subject: Term) -> Call:
    return Call("ldim", (subject,))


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
