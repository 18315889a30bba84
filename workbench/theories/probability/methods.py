"""The methods of this subject, in order, for each kind of goal."""

from workbench.checker.terms import Call, Term, is_op, subterms

METHODS = {"statement": ("tails:by_counterexample", "tails:by_chernoff")}


def applies(term: Term) -> bool:
    return any(
        is_op(node, "binomial", "sauer")
        or (isinstance(node, Call) and node.name in ("binomial_mean", "poisson_mean"))
        for node in subterms(term)
    )
