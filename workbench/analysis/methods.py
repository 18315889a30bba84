"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "statement": ("statements:by_prover",),
    "number": ("closed_forms:simplest",),
}
