"""A class as people read it."""

from dataclasses import replace

from ..checker.terms import REALS, Family, Term


def described(term: Term) -> str:
    """A term for people to read: a class names its real parameters in words."""
    if not isinstance(term, Family):
        return str(term)
    real = [name for name, domain in term.parameters if domain == REALS]
    others = [declaration for declaration in term.parameters if declaration[1] != REALS]
    shown = str(replace(term, variables=(*term.point, *others)))
    return f"{shown}, real parameter{'s' * (len(real) > 1)} {', '.join(real)}" if real else shown
