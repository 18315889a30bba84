"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "statement": (
        "compounds:by_bounds",
        "compounds:by_substitution",
        "compounds:by_cases",
        "compounds:by_instances",
    ),
    "least": ("compounds:by_substitution",),
    "number": ("compounds:by_substitution", "compounds:by_intervals"),
}
