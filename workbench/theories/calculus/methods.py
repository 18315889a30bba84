"""The methods of this subject, in order, for each kind of goal."""

from workbench.checker.terms import Binder, Call, Term, is_op, subterms

MEANS = tuple(f"{law}_mean" for law in ("bernoulli", "binomial", "poisson", "uniform", "normal"))
NUMBERS = (
    *("given", "limit", "two_sided_limit", "derivative", "integral", "series", "infinite_product"),
    *("inf", "sup", "minimum_point", *MEANS),
)
QUERIES = (*NUMBERS, "convex_on", "concave_on")
METHODS = {
    **dict.fromkeys((*QUERIES, "number"), ("answers:by_plan",)),
    "statement": tuple(
        f"statements:by_{name}"
        for name in ("opposites", "values", "gamma", "comparison", "first_failure", "whole_series")
    ),
}


def kind_of(query: Term) -> str:
    return query.name if isinstance(query, Call) else query.kind if isinstance(query, Binder) else ""


def applies(term: Term) -> bool:
    bounds_a_sum = kind_of(term) == "forall" and any(
        kind_of(side) == "sum" for side in term.children[-1].children
    )
    return bounds_a_sum or any(kind_of(node) in QUERIES or is_op(node, "gamma") for node in subterms(term))
