"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "shatters_tree": ("trees:given_tree",),
    "tree": ("trees:by_bisection", "trees:by_shattered_set", "trees:by_solver"),
}
