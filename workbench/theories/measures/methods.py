"""The methods of this subject, in order, for each kind of goal."""

_OF_FUNCTIONS = ("reductions:by_two_labels", "dimensions:of_table", "outer_functions:by_inner_class")
_TEACHING = (
    "teaching:of_table",
    "teaching:greedily",
    "outer_functions:by_affine_space",
    "every_size:by_code",
    "limits:by_limits",
    "samples:by_examples",
    "reductions:by_comparison",
)
METHODS = {
    "size of functions": ("tabulation:size", "reductions:by_derived_class"),
    "pdim": (*_OF_FUNCTIONS, "reductions:by_derived_class", "every_size:by_sequences"),
    "graph_dim": (*_OF_FUNCTIONS, "reductions:by_derived_class", "every_size:by_sequences"),
    "ds_dim": (*_OF_FUNCTIONS, "reductions:by_telling_labels", "reductions:by_comparison"),
    "natarajan": (
        *_OF_FUNCTIONS,
        "patterns:by_solver",
        "patterns:by_grid",
        "every_size:by_small_sizes",
        "reductions:by_comparison",
    ),
    "fat": (
        *_OF_FUNCTIONS,
        "patterns:by_solver",
        "patterns:by_grid",
        "every_size:by_small_sizes",
        "reductions:by_comparison",
    ),
    "star": (
        "dimensions:of_table",
        "outer_functions:by_affine_space",
        "patterns:by_solver",
        "stars:by_formulas",
        "every_size:by_code",
        "every_size:by_small_sizes",
        "reductions:by_comparison",
    ),
    "teaching": _TEACHING,
    "rtd": _TEACHING,
    "rademacher": ("rademacher:of_table", "rademacher:by_suprema"),
    "vc_density": ("density:by_growth", "density:by_dimension", "density:by_size", "density:by_thresholds"),
    "covering": ("distances:covering", "every_size:by_path"),
    "packing": ("distances:packing", "every_size:by_path"),
}
