"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "growth": (
        "growth:by_shape",
        "small_growth:by_plain_sets",
        "growth:by_closed_form",
        "kinds:by_kinds_of_points",
        "small_growth:by_counting",
        "small_growth:by_orders",
        "small_growth:by_grid_sets",
        "small_growth:by_lazy_labelings",
        "small_growth:by_climbing",
    ),
    "statement": ("statements:by_sauer_shelah", "statements:by_growth_from_zero"),
}
