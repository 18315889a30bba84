"""The methods of this subject, in order, for each kind of goal."""

from workbench.checker.terms import Call, Term, is_op, subterms

METHODS = {
    "statement": ("conjectures:over_all_classes",),
    "size": ("counts:size",),
    "shatters": ("counts:labelings",),
    "labelings": ("counts:labelings",),
    "shatters_tree": ("counts:given_tree",),
    "shattered_sets": ("counts:shattered_sets",),
    "vc": ("dimensions:vc",),
    "ldim": ("dimensions:ldim",),
    "tree": ("dimensions:tree",),
    "ladder": ("dimensions:ladder",),
    "growth": ("growth:growth", "saturation:closed_form"),
    "mistakes": ("mistakes:worst_case", "saturation:closed_form"),
}


def applies(term: Term) -> bool:
    """Circuits need NumPy, which a statement that has no variable over classes is spared."""
    return isinstance(term, Call) or any(is_op(node, "classes") for node in subterms(term))
