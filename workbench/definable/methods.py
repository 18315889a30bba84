"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "shatters": ("labelings:shatters", "labelings:shatters_by_dimension"),
    "labelings": ("labelings:count",),
    "vc": (
        "ceilings:by_shape",
        "infinity:by_period",
        "infinity:by_remainders",
        "floors:by_boundary",
        "floors:by_plain_sets",
        "ceilings:by_constraints",
        "ceilings:by_constancy",
        "ceilings:by_counting",
        "lazy:by_relaxed_labelings",
        "floors:by_grid_sets",
        "lazy:by_order_types",
        "lazy:by_lazy_labelings",
        "floors:by_climbing",
    ),
    "growth": (
        "growth:by_shape",
        "small_growth:by_plain_sets",
        "growth:by_closed_form",
        "small_growth:by_counting",
        "small_growth:by_orders",
        "small_growth:by_grid_sets",
        "small_growth:by_lazy_labelings",
    ),
    "nip": ("statements:by_dimension",),
    "pac_learnable": ("statements:by_dimension",),
    "statement": ("statements:by_tameness", "statements:by_sauer_shelah", "statements:by_growth_from_zero"),
}
