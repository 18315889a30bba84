"""`assume NAME: STATEMENT` in a user's claim file."""

from dataclasses import replace

from ..checker.terms import App, Binder, Call, Term, Var, app
from ..checker.theory import Theorem
from ..prover.lemmas import USUAL
from ..reading.entries import Entry
from ..theories.library import entries


def is_shipped(entry: Entry) -> bool:
    """Whether the line is one of the package's own theories, which are claim files too."""
    return any(
        (own.kind, own.text) == (entry.kind, entry.text) for own in entries().get(entry.name or "", ())
    )


def is_shipped_theorem(name: str) -> bool:
    return name in USUAL or any(entry.kind == "assume" for entry in entries().get(name, ()))


def _over_nonempty_classes(statement: Term) -> Term:
    """A user's `classes` leaves out the class with no concept, though a theory's does not."""
    statement = statement.map(_over_nonempty_classes)
    if not isinstance(statement, Binder):
        return statement
    names = (name for name, domain in statement.variables if domain == App("classes", ()))
    filled = (app(">=", Call("vc", (Var(name),)), 0) for name in names)
    return replace(statement, conditions=(*filled, *statement.conditions))


def assumption(entry: Entry, statement: Term) -> Theorem:
    """It never takes the name of one of the package's theorems, so that `rests_on` tells them apart."""
    name = f"{entry.name}_assumed" if entry.name in (*entries(), *USUAL) else str(entry.name)
    return Theorem(name, _over_nonempty_classes(statement), entry.source)
