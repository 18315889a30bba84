"""The methods of this subject, in order, for each kind of goal."""

from workbench.checker.sorts import sort_of
from workbench.checker.terms import Call, Num, Term, is_op, subterms

_LARGE = 40
_COUNTS = ("closed_forms:by_writing_out", "closed_forms:by_bounds_for_all_sizes")
METHODS = {
    "vc": ("closed_forms:by_large_size", *_COUNTS),
    **dict.fromkeys(("ldim", "size", "growth"), _COUNTS),
    **dict.fromkeys(("nip", "pac_learnable", "stable", "online_learnable"), ("statements:by_dimension",)),
    **dict.fromkeys(("tree", "ladder"), ("statements:by_littlestone_dimension",)),
    "statement": ("statements:for_every_size",),
}


def is_large(subject: Term) -> bool:
    """Whether it is a named family whose argument is a large number."""
    match subject:
        case Call(_, (Num(size),)) if sort_of(subject) == "class":
            return size > _LARGE
    return False


def has_size(subject: Term) -> bool:
    """Whether it is a class with a free size, or with a sequence in it."""
    return sort_of(subject) == "class" and (
        bool(subject.free) or any(is_op(node, "entry") for node in subterms(subject))
    )


def applies(term: Term) -> bool:
    subjects = (node.args[0] for node in subterms(term) if isinstance(node, Call) and node.args)
    return any(has_size(subject) or is_large(subject) for subject in subjects)
