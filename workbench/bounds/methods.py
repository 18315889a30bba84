"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "statement": ("statements:by_residues", "statements:by_grid", "statements:by_lemmas"),
    "hinted": ("hints:by_hints",),
    "least": ("least:by_listing", "least:by_ranges", "least:by_proposal", "least:one_by_one"),
    "sample_size": ("sample_sizes:sample_size",),
    "deviation": ("sample_sizes:sample_size",),
    "erm": ("erm:by_runs", "erm:by_descent", "erm:by_listing"),
    "number": ("statements:closed_form",),
}
