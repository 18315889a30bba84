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


def _as_users_mean_it(statement: Term, outer: tuple[Var, ...] = ()) -> Term:
    """A user's `classes` have a concept and share their points, though a theory's need not."""
    declared = statement.variables if isinstance(statement, Binder) else ()
    own = [Var(name) for name, domain in declared if domain == App("classes", ())]
    classes = (*(each for each in outer if each.name not in dict(declared)), *own)
    statement = statement.map(lambda part: _as_users_mean_it(part, classes))
    if not isinstance(statement, Binder):
        return statement
    filled = (app(">=", Call("vc", (each,)), 0) for each in own)
    shared = (Call("same_points", (classes[0], each)) for each in own if each != classes[0])
    return replace(statement, conditions=(*filled, *shared, *statement.conditions))


def assumption(entry: Entry, statement: Term) -> Theorem:
    """It never takes the name of one of the package's theorems, so that `rests_on` tells them apart."""
    name = f"{entry.name}_assumed" if entry.name in (*entries(), *USUAL) else str(entry.name)
    return Theorem(name, _as_users_mean_it(statement), entry.source)
