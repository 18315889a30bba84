"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "shatters": ("labelings:shatters", "labelings:shatters_by_dimension"),
    "labelings": ("labelings:count",),
    "vc": (
        "upper_bounds:by_shape",
        "counting:for_a_comparison",
        "infinity:by_period",
        "infinity:by_remainders",
        "lower_bounds:by_boundary",
        "lower_bounds:by_plain_sets",
        "upper_bounds:by_constraints",
        "upper_bounds:by_constancy",
        "counting:by_counting",
        "parts:by_one_order",
        "cegis:by_relaxed_labelings",
        "lower_bounds:by_grid_sets",
        "cegis:by_order_types",
        "cegis:by_lazy_labelings",
        "lower_bounds:by_climbing",
        "parts:by_dimensions",
        "parts:by_runs",
    ),
    "nip": ("statements:by_dimension",),
    "pac_learnable": ("statements:by_dimension",),
    "statement": ("statements:by_tameness",),
}
