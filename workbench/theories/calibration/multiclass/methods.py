"""The methods of this subject, in order, for each kind of goal."""

from workbench.checker.terms import Binder, Call, Term
from workbench.reading.targets import has_target, restricts_eta


def applies(term: Term) -> bool:
    """Whether a query is about classes, rightly or not. For any other, no method here need even be loaded."""
    if not (isinstance(term, Call) and term.args) or has_target(term) or restricts_eta(term):
        return False
    conditions = (term.option(name) for name in ("assuming", "subject_to"))
    on_vector = any(isinstance(condition, Binder) and condition.kind == "->" for condition in conditions)
    has_label = isinstance(term.args[0], Binder) and len(term.args[0].names) == 2
    return has_label or on_vector or bool(term.option("classes") or term.option("subject_to"))


_VALIDATION = ("questions:validate", "undefined:without_value")

METHODS = {
    "calibrated": (
        *_VALIDATION,
        "descent:calibrated",
        "counterexamples:among_stationary_scores",
        "ties:calibrated",
        "stationary:calibrated",
        "parameters:by_shifting",
        "numerical:counterexample",
        "entropy:calibrated",
        "parameters:by_rescaling",
    ),
    "delta": (
        *_VALIDATION,
        "linear_delta:delta",
        "parameters:by_shifting",
        "entropy:delta",
        "numerical:delta_vanishes",
        "parameters:by_rescaling",
    ),
    "psi": _VALIDATION,
    "excess": _VALIDATION,
    "min_risk": ("questions:refuse",),
    "convex": ("questions:refuse",),
    "discrepancy": ("questions:refuse",),
}
