"""Rules for statements about complex numbers."""

from collections.abc import Iterator
from dataclasses import replace

from ...language.sorts import has_query
from ...language.terms import (
    FALSE,
    REALS,
    TRUE,
    App,
    Binder,
    Term,
    Var,
    app,
    forall,
    negation,
    universal_parts,
)
from ..definedness import defined, truly
from ..errors import require
from ..evaluate import items, literal, value
from ..nullstellensatz import Condition, Junction, Literal, Refutation, System
from ..obligations import Need, unsatisfiable
from ..polynomials import to_term
from ..registry import rule


def _written_out(term: Term) -> Term:
    """The term with each sum over a given range, and each given exponent, worked out."""
    match term:
        case Binder("sum") if not any(part.free for part in term.children[:-1]):
            return app("+", *map(_written_out, items(replace(term, kind="list"))))
        case App("^", (base, exponent)) if base.free and not exponent.free:
            return _written_out(base) ** literal(value(exponent))
    return term.map(_written_out)


def failure_over_c(claim: Term) -> System:
    """Conditions that can be met if the claim is false or undefined."""
    variables, conditions, body = universal_parts(_written_out(claim))
    require(not has_query(claim), "a query is no polynomial")
    require(all(defined(domain) == TRUE for _, domain in variables), "a domain may be undefined")
    return System(variables, negation(truly(forall((), conditions, body))))


@rule
def nullstellensatz(claim: Term, refutation: Refutation) -> None:
    """In each case in which the claim fails, a combination of zeros is a product of nonzero numbers."""
    failure_over_c(claim).check(refutation)


@rule
def linear_over_c(claim: Term) -> Iterator[Need]:
    """The claim cannot fail even with a real unknown for each monomial.

    For all but finitely many t, the map Re + t*Im keeps each linear equation and inequation.
    """
    system = failure_over_c(claim)
    names: dict[tuple[int, ...], Term] = {}

    def linear(condition: Condition) -> Term:
        match condition:
            case Junction(every, parts):
                return app("and" if every else "or", *map(linear, parts))
            case Literal(position, vanishes):
                monomials = (
                    to_term(number) * (names.setdefault(powers, Var(f"m{len(names)}")) if any(powers) else 1)
                    for powers, number in system.polynomials[position].terms()
                )
                return app("==" if vanishes else "!=", app("+", *monomials), 0)
        return TRUE if condition else FALSE

    formula = linear(system.condition)
    yield unsatisfiable([(str(name), REALS) for name in names.values()], [formula])
