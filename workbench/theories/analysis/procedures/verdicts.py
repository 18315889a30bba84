"""Read a claim about a query: the value that it gives, or that there is none."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.checker.answers import for_all_values
from workbench.checker.errors import Rejected, require
from workbench.checker.statements import exists, forall, universal_parts
from workbench.checker.terms import FALSE, TRUE, App, Binder, Call, Declaration, Term
from workbench.reading.conventions import closure


@dataclass(frozen=True)
class Answer:
    """A claim that gives a query this value, for all values of its parameters that meet the conditions."""

    query: Call
    value: Term
    variables: tuple[Declaration, ...] = ()
    conditions: tuple[Term, ...] = ()

    def always(
        self, body: Term, variables: Sequence[Declaration] = (), conditions: Sequence[Term] = ()
    ) -> Term:
        require(self.query.free.isdisjoint(dict(variables)), "a parameter would be captured")
        return forall((*self.variables, *variables), (*self.conditions, *conditions), body)


def answer_in(claim: Term, name: str, *options: str) -> Answer:
    variables, conditions, body = universal_parts(claim)
    match body:
        case Call() if not variables:
            found = Answer(body, TRUE)
        case App("not", (Call() as query,)) if not variables:
            found = Answer(query, FALSE)
        case App("iff" | "==", (Call() as query, result)) if claim == closure(body, query):
            found = Answer(query, result, variables, conditions)
        case _:
            raise Rejected("the claim does not give a query its value")
    require(found.query.name == name, f"this rule is about {name}")
    require(set(options).issuperset(dict(found.query.options)), "this rule does not know one of the options")
    return found


def query_without_value(claim: Term) -> Call:
    """The query, from the claim that it has no value for some values of its variables."""
    match claim.body if isinstance(claim, Binder) else claim:
        case App("undefined", (Call() as query,)) as body:
            variables, conditions, _ = universal_parts(for_all_values(query))
            require(
                claim == exists(variables, conditions, body), "the variables must have their usual ranges"
            )
            return query
    raise Rejected("this rule concludes that a query has no value")
