"""The methods of this subject, in order, for each kind of goal."""

from workbench.checker.terms import Call, Term, term_of


def applies(term: Term) -> bool:
    """Whether a query is about two labels."""
    return (
        isinstance(term, Call) and not term.option("metric") and term.option("classes") in (None, term_of(2))
    )


METHODS = {
    "calibrated": (
        "robustness:by_norms",
        "verdicts:calibrated",
        "restatements:with_or_without_target",
        "any_rule:calibrated",
        "two_classes:by_margin",
    ),
    "delta": ("robustness:by_norms", "delta:delta", "two_classes:by_margin"),
    **dict.fromkeys(("psi", "excess"), ("robustness:by_norms", "two_classes:by_margin")),
}
