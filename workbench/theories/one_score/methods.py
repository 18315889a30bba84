"""The methods of this subject, in order, for each kind of goal."""

from workbench.checker.terms import Call, Term, term_of


def applies(term: Term) -> bool:
    """Whether a query is about two labels."""
    return (
        isinstance(term, Call) and not term.option("metric") and term.option("classes") in (None, term_of(2))
    )


METHODS = {
    "calibrated": (
        "verdicts:calibrated",
        "restatements:with_or_without_target",
        "any_rule:calibrated",
        "two_classes:by_margin",
    ),
    "delta": ("delta:delta", "two_classes:by_margin"),
    **dict.fromkeys(("psi", "excess"), ("two_classes:by_margin",)),
}
