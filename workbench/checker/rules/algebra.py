"""Rules that settle a statement about numbers by algebra."""

from collections.abc import Iterator
from dataclasses import replace

from ..arithmetic.normal import Laws
from ..definedness import defined, truly
from ..errors import require
from ..farkas import Refutation, system_of
from ..operators import COMPARISONS, CONNECTIVES
from ..registry import Need, rule, unsatisfiable
from ..sequents import under, universal, whole_names
from ..statements import all_of, conjuncts, negation, universal_parts
from ..terms import TRUE, ZERO, App, Binder, Declaration, Term, app, is_op, subterms
from ..unknowns import abstracted, is_opaque


def failure(claim: Term) -> tuple[tuple[Declaration, ...], Term]:
    """Variables, and a formula in them that can be met exactly if the claim is false or undefined."""
    variables, conditions, body = universal_parts(claim)
    integers = whole_names(variables)
    require(all(defined(domain, integers) == TRUE for _, domain in variables), "a domain may be undefined")
    return variables, negation(
        truly(app("implies", all_of(conditions), body) if conditions else body, integers)
    )


@rule
def solver(claim: Term, related: bool = False) -> Iterator[Need]:
    """No real numbers make the claim fail, if its transcendental parts only obey the stated facts."""
    yield unsatisfiable(*abstracted(*failure(claim), related))


@rule
def farkas(claim: Term, refutation: Refutation, related: bool = False) -> None:
    """In every case in which the claim would fail, polynomial inequalities contradict each other."""
    system_of(*failure(claim), related).check(refutation)


@rule
def identity(claim: Term, signs: tuple[Term, ...] = ()) -> Iterator[Need]:
    """Both sides are defined, and have the same normal form where the `signs` hold."""
    statement = universal(claim)
    require(is_op(statement.body, "==", "<=", ">="), "this rule concludes an equation")
    left, right = statement.body.children
    require(Laws(signs.__contains__).normal(left - right) == ZERO, "the normal forms differ")
    yield defined(claim)
    yield from (under(statement, sign) for sign in signs)


def normalised(claim: Binder, laws: Laws) -> Binder:
    """The claim with each comparison of transcendental terms, and each in its body, in normal form."""

    def formula(term: Term) -> Term:
        if isinstance(term, App) and term.op in COMPARISONS:
            return app(term.op, laws.normal(term.args[0] - term.args[1]), 0)
        return term.map(formula) if is_op(term, *CONNECTIVES) else term

    conditions = conjuncts(*claim.conditions)
    plain = [condition for condition in conditions if not any(map(is_opaque, subterms(condition)))]
    others = (formula(condition) for condition in conditions if condition not in plain)
    return replace(claim, conditions=(*plain, *others), body=formula(claim.body))


@rule
def normal_form(claim: Term, signs: tuple[Term, ...]) -> Iterator[Need]:
    """The claim is defined, and its normal form where the `signs` hold is true."""
    statement = universal(claim)
    yield normalised(statement, Laws(signs.__contains__))
    yield defined(claim)
    yield from (under(statement, sign) for sign in signs)
