"""The methods of this subject, in order, for each kind of goal."""

from workbench.checker.terms import Call, Term


def applies(term: Term) -> bool:
    """Whether a query is about a metric. For any other, no method here need even be loaded."""
    return isinstance(term, Call) and (
        term.name != "calibrated" or any(map(term.option, ("metric", "mass", "eta")))
    )


_SOLVERS = {
    "linear_fractional": "forms:linear_fractional",
    "best_threshold": "thresholds:best_threshold",
    "best_utility": "classifiers:best_utility",
    "surrogate_utility": "supremum:surrogate_utility",
    "surrogate_signs": "properties:signs",
    "surrogate_below": "properties:below",
    "surrogate_quasiconcave": "properties:quasiconcave",
    "calibrated": "calibration:calibrated",
}
METHODS = {query: (method,) for query, method in _SOLVERS.items()}
