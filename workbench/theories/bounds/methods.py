"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "sample_size": ("sample_sizes:sample_size",),
    "deviation": ("sample_sizes:sample_size",),
    "erm": ("erm:by_runs", "erm:by_sweeps", "erm:by_descent", "erm:by_listing"),
}
