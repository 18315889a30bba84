"""Rules for `least`."""

from collections.abc import Iterator

from ..errors import Rejected, require
from ..obligations import Need
from ..registry import rule
from ..sequents import definedness, sequent_of, sides
from ..statements import forall, negation, universal_parts
from ..terms import Binder, Term, Var, app
from .logic import instance_of


def search_of(query: Term) -> Binder:
    if not (isinstance(query, Binder) and query.kind == "least" and len(query.variables) == 1):
        raise Rejected("this rule is about least(...) in one variable")
    return query


def none_below(search: Binder, end: Term) -> Term:
    below = app("<", Var(search.names[0]), end)
    return forall(search.variables, (*search.conditions, below), negation(search.body))


@rule
def least_value(claim: Term) -> Iterator[Need]:
    """The value meets the conditions and the body, and nothing below it does."""
    variables, conditions, body = universal_parts(claim)
    query, result = sides(body, "==")
    search = search_of(query)
    require(search.names[0] not in result.free, "the value mentions the variable of the search")
    yield from (forall(variables, conditions, part) for part in instance_of(search, [result]))
    below = none_below(search, result)
    yield sequent_of(forall(variables, conditions, below)).statement if variables else below
    yield from definedness(
        forall(variables, conditions, forall(search.variables, search.conditions, search.body))
    )
