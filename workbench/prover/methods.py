"""The methods that know no subject, in order, for each kind of goal."""

METHODS = {
    "statement": (
        "reals.statements:by_prover",
        *(f"integers.statements:by_{name}" for name in ("residues", "grid", "lemmas")),
        *(f"compounds:by_{name}" for name in ("bounds", "substitution", "cases", "instances")),
    ),
    "hinted": ("integers.hints:by_hints",),
    "calc": ("chains:by_calc",),
    "least": (
        *(f"integers.least:{name}" for name in ("by_listing", "by_ranges", "by_proposal", "one_by_one")),
        "compounds:by_substitution",
    ),
    "number": (
        "reals.closed_forms:simplest",
        "integers.statements:closed_form",
        "compounds:by_substitution",
        "compounds:by_intervals",
    ),
}
