"""The methods of this subject, in order, for each kind of goal."""

_VETTING = ("questions:vet", "undefined:without_value")

METHODS = {
    "calibrated": (
        *_VETTING,
        "descent:calibrated",
        "counterexamples:among_stationary_scores",
        "descent:calibrated_beyond_tie",
        "stationary:calibrated",
        "numerical:counterexample",
        "entropy:calibrated",
        "parameters:by_rescaling",
    ),
    "delta": (
        *_VETTING,
        "linear_delta:delta",
        "entropy:delta",
        "counterexamples:delta_vanishes",
        "parameters:by_rescaling",
    ),
    "psi": _VETTING,
    "excess": _VETTING,
    "min_risk": ("questions:refuse",),
    "convex": ("questions:refuse",),
    "discrepancy": ("questions:refuse",),
}
