"""The methods of this subject, in order, for each kind of goal."""

from workbench.checker.terms import Call, Term
from workbench.reading.targets import has_target


def applies(term: Term) -> bool:
    """Whether a query has a target or a rule of its own, or asks whether a multiclass loss is calibrated."""
    if not isinstance(term, Call) or term.option("metric"):
        return False
    return has_target(term) or (term.name == "calibrated" and bool(term.option("classes")))


_VALIDATION = ("questions:validate", "questions:without_value")

METHODS = {
    "calibrated": (
        *_VALIDATION,
        "smooth_counterexamples:counterexample",
        "descent:calibrated",
        "polyhedral:calibrated",
        "any_rule:calibrated",
        "parameters:calibrated",
    ),
    "delta": (*_VALIDATION, "polyhedral_delta:delta", "polyhedral_delta:at_zero", "quadratic_delta:delta"),
    "psi": _VALIDATION,
    "excess": _VALIDATION,
}
