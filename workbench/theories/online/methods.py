"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "shatters_tree": ("trees:given_tree",),
    "tree": ("trees:tree", "consequences:for_every_count"),
    "ladder": (
        "whole_numbers:by_residues",
        "trees:guessed_ladder",
        "trees:ladder_by_solver",
        "trees:ladder_by_dimension",
        "consequences:for_every_count",
    ),
    "ldim": (
        "littlestone:by_structure",
        "littlestone:by_size",
        "sizes:ldim_by_chain",
        "littlestone:by_twin",
        "littlestone:by_special_points",
        "littlestone:by_solver",
        "littlestone:by_shattered_sets",
        "littlestone:by_short_ladders",
    ),
    "stable": ("consequences:by_dimension",),
    "online_learnable": ("consequences:by_dimension",),
    "mistakes": (
        "consequences:mistakes",
        "consistent_learner:on_many_points",
        "consistent_learner:consistent_learner",
        "consequences:for_every_count",
    ),
    "shatters": ("complex_classes:shatters",),
    "labelings": ("complex_classes:labelings",),
    "growth": ("whole_numbers:by_residues", "complex_classes:growth"),
    "vc": (
        "whole_numbers:by_residues",
        "littlestone:vc_below",
        "complex_classes:vc",
        "sizes:dimension_by_size",
    ),
    "size": ("whole_numbers:by_residues", "sizes:from_above", "sizes:from_below"),
    "statement": ("consequences:vc_at_most_ldim",),
}
