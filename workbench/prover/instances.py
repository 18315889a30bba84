"""A theorem at given values. The prover's own tactics cite through this; methods use `citing`."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from ..checker.evaluate import literal
from ..checker.rules.theories import Instance, instance_of_theorem
from ..checker.sequents import Sequent, is_finite_real
from ..checker.steps import Step, checked
from ..checker.terms import REALS, App, Binder, Term, app, is_op, term_of

Given = Term | bool | int | Fraction | str | Sequence["Given"]
Prover = Callable[[Term], Step]  # it raises `Rejected` if it finds no proof
CLOSED = Sequent()


def as_term(given: Given) -> Term:
    """A Python list is a list of the language, and a tuple is a point or a concept."""
    if isinstance(given, bool | str):
        return literal(given)
    if isinstance(given, Sequence):
        return app("tuple" if isinstance(given, tuple) else "list", *map(as_term, given))
    return term_of(given)


def function_of(names: str | Iterable[str], formula: Term) -> Binder:
    return Binder(
        "->", tuple((name, REALS) for name in ([names] if isinstance(names, str) else names)), (), formula
    )


def with_identities(prover: Prover) -> Prover:
    """The prover, except that an equation is shown by the rule `identity`."""

    def show(need: Term) -> Step:
        is_equation = is_op(Sequent.of(need).body, "==")
        return checked("identity", need, {}, (), prover) if is_equation else prover(need)

    return show


class Instantiation:
    """A theorem at values for its variables, throughout a context."""

    def __init__(self, name: str, context: Sequent = CLOSED, /, **values: Given) -> None:
        self.name, self.context = name, Sequent(context.variables, context.conditions)
        self.values = {variable: as_term(given) for variable, given in values.items()}
        self.instance: Instance = instance_of_theorem(name, context, self.values)

    def shown_by(self, prover: Prover, *premises: Step, claim: Term | None = None) -> Step:
        data = {"name": self.name, "context": self.context.statement, "values": self.values}
        return checked("cite", claim or self.instance.conclusion, data, premises, prover)


def by_definedness(statement: Term, prover: Prover) -> Step | None:
    """`T in R`, for a finite term, says only that T has a value. None for any other statement."""
    match (sequent := Sequent.of(statement)).body:
        case App("in", (App() | Binder() as element, App("R"))) if is_finite_real(element):
            return Instantiation("finite_terms_are_real", sequent, x=element).shown_by(
                prover, claim=statement
            )
    return None
