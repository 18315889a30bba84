"""The methods of this subject, in order, for each kind of goal."""

from workbench.checker.terms import Binder, Term, is_op

METHODS = {"statement": ("deduction:by_theorems", "examples:by_examples")}


def applies(term: Term) -> bool:
    return (isinstance(term, Binder) and any(is_op(over, "classes") for _, over in term.variables)) or (
        isinstance(term, Binder) and applies(term.body)
    )
