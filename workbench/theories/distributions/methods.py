"""The methods of this subject, in order, for each kind of goal."""

from workbench.checker.terms import Call, Term, subterms


def applies(term: Term) -> bool:
    return any(isinstance(node, Call) and node.name == "distributed" for node in subterms(term))


METHODS = {"statement": ("statements:by_atoms_or_majorants",)}
