"""The methods of this subject, in order, for each kind of goal."""

METHODS = {
    "statement": ("statements:by_lemmas",),
    "number": ("statements:closed_form",),
}
