"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "shatters": ("labelings:shatters",),
    "labelings": ("labelings:count",),
    "vc": (
        "ceilings:by_shape",
        "infinity:by_period",
        "infinity:by_remainders",
        "floors:by_boundary",
        "floors:by_plain_sets",
        "ceilings:by_counting",
        "ceilings:by_constraints",
        "lazy:by_relaxed_labelings",
        "floors:by_grid_sets",
        "lazy:by_order_types",
        "lazy:by_lazy_labelings",
        "floors:by_climbing",
    ),
    "nip": ("learnability:by_dimension",),
    "pac_learnable": ("learnability:by_dimension",),
    "statement": ("learnability:by_tameness",),
}
