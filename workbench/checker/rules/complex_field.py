"""Rules for statements about complex numbers."""

from collections.abc import Iterator

from ..admission import require_plain
from ..arithmetic.complex_numbers import has_nonreal_root, misplaced_nonreal
from ..arithmetic.nullstellensatz import Condition, Junction, Literal, Refutation, System
from ..arithmetic.polynomials import to_term
from ..arithmetic.writing_out import written_out
from ..definedness import defined, truly
from ..errors import require
from ..obligations import Need, unsatisfiable
from ..registry import rule, tolerating
from ..sorts import has_query
from ..statements import forall, negation, universal_parts
from ..terms import FALSE, REALS, TRUE, Term, Var, app


def failure_over_c(claim: Term) -> System:
    """Conditions that can be met if the claim is false or undefined."""
    require_plain(claim)
    variables, conditions, body = universal_parts(written_out(claim))
    require(not has_query(claim), "a query is no polynomial")
    # `defined` takes it that a square under a root or a logarithm is not negative.
    require(
        not (has_nonreal_root(claim) and misplaced_nonreal(claim)), "a real function has a non-real argument"
    )
    require(all(defined(domain) == TRUE for _, domain in variables), "a domain may be undefined")
    return System(variables, negation(truly(forall((), conditions, body))))


@rule
@tolerating(anything=True)
def nullstellensatz(claim: Term, refutation: Refutation) -> None:
    """In each case in which the claim fails, a combination of zeros is a product of nonzero numbers."""
    failure_over_c(claim).check(refutation)


@rule
@tolerating(anything=True)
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
