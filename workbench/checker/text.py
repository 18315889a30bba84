"""Terms as text of the language, such that `parse(text(term)) == term`."""

from .printer import Printer
from .terms import REALS, Family, Term, family


def text(term: Term) -> str:
    return Printer().show(term)


def described(term: Term) -> str:
    """A term for people to read: a class names its real parameters in words."""
    if not isinstance(term, Family):
        return text(term)
    real = [name for name, domain in term.parameters if domain == REALS]
    others = [declaration for declaration in term.parameters if declaration[1] != REALS]
    shown = text(family(term.point, others, term.conditions, term.body))
    return f"{shown}, real parameter{'s' * (len(real) > 1)} {', '.join(real)}" if real else shown
