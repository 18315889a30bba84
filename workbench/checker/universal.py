"""Universal statements about real and whole numbers."""

import functools
from collections.abc import Iterable
from dataclasses import replace

from ..language.sorts import has_query
from ..language.statements import conjuncts
from ..language.terms import OO, ZERO, Binder, Declaration, Term, is_op, subterms
from .errors import Rejected, require


def universal(claim: Term) -> Binder:
    if not (isinstance(claim, Binder) and claim.kind == "forall"):
        raise Rejected("this rule is about a universal statement")
    real = all(is_op(domain, "R", "Z", "N", "range", "set") for _, domain in claim.variables)
    require(real and not has_query(claim), "this rule is about real numbers, with no query")
    return claim


def under(claim: Binder, body: Term, *conditions: Term) -> Binder:
    """Another body, under the claim's conditions and these. It too says that all of them are defined."""
    return replace(
        claim, conditions=tuple(dict.fromkeys(conjuncts(*claim.conditions, *conditions))), body=body
    )


def whole_names(variables: Iterable[Declaration]) -> frozenset[str]:
    return frozenset(name for name, domain in variables if is_op(domain, "Z", "N", "range"))


@functools.lru_cache(maxsize=1 << 12)
def is_finite(term: Term) -> bool:
    return not has_query(term) and OO not in subterms(term)


def gap(comparison: Term) -> tuple[Term, str]:
    """An inequality as a term and `>` or `>=`, by which that compares with 0."""
    require(
        is_op(comparison, "<", "<=", ">=", ">") and is_finite(comparison), "a finite inequality is needed"
    )
    left, right = comparison.children if is_op(comparison, ">=", ">") else comparison.children[::-1]
    return left if right == ZERO else left - right, ">" if is_op(comparison, "<", ">") else ">="
