"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "shatters": ("labelings:shatters",),
    "labelings": ("labelings:count",),
    "vc": ("dimension:by_span", "dimension:by_period", "dimension:by_lazy_labelings"),
}
