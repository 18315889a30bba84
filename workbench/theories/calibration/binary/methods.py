"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    **dict.fromkeys(("min_risk", "calibrated", "convex", "discrepancy"), ("queries:binary",)),
    **dict.fromkeys(("delta", "psi", "excess"), ("queries:binary", "queries:from_any_delta")),
    "statement": ("statements:by_floors", "statements:under_conditions", "statements:by_bounding_excess"),
}
