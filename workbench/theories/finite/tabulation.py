"""From a class term to its set system, with the steps that show that no concept is left out."""

import contextlib
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.checker.errors import Rejected, Undecided
from workbench.checker.evaluate import integer_of, items
from workbench.checker.steps import Step
from workbench.checker.terms import App, Call, Family, Term, app, is_op, subterms
from workbench.prover.goals import Goal
from workbench.prover.proving import by
from workbench.prover.reals.witnesses import succeeds
from workbench.reading.errors import InputError

from ..classes.families import coordinates, require_point, resolved
from .domains import cells, is_explicit, settings
from .procedures.queries import Samples

if TYPE_CHECKING:
    from .procedures.systems import SetSystem

_HEAD_START, _LONG_HEAD_START = 12, 200
_LARGE_SIDE = 5000


@dataclass(frozen=True)
class Tabulated:
    subject: Term
    system: "SetSystem"
    samples: Samples
    premises: tuple[Step, ...]

    def step(self, procedure: str, claim: Term, **data: object) -> Step:
        step = by(procedure, claim, *self.premises, samples=self.samples, **data)
        if _loads(self.subject) and table_of(self.subject, self.samples) is not self.system:
            raise InputError("a file changed while the question was being answered", fix="Ask again.")
        return step

    def checked(self, claim: Term, points: Iterable[Term] = (), witness: Iterable[list[int]] = ()) -> Step:
        """A count; a lower bound, by its witness; or an upper bound, by a search."""
        return self.step("query_of_table", claim, points=list(points), witness=list(witness))


def _loads(subject: Term) -> bool:
    return any(isinstance(node, Call) and node.name == "load" for node in subterms(subject))


def is_plainly_infinite(subject: Term) -> bool:
    """Both the points and the parameters range over number sets. Seeing that needs no NumPy."""
    try:
        family: Family = resolved(subject)[0]
    except Undecided:
        return False
    return all(
        any(isinstance(domain, App) and not is_op(domain, "range", "set") for _, domain in variables)
        for variables in (family.point, family.parameters)
    )


def _head_start(subject: Term) -> int:
    """Turns for the methods that need no table. To list a large side takes one long turn."""
    family = resolved(subject)[0] if succeeds(resolved, subject) else None
    sides = [settings(family.point), settings(family.parameters)] if family else []
    return _LONG_HEAD_START if any(side and side > _LARGE_SIDE for side in sides) else _HEAD_START


def _refuse_strangers(formula: Term, points: Term) -> None:
    for point in points.children:
        try:
            require_point(formula, coordinates(point))
        except Undecided:
            return
        except Rejected as error:
            raise InputError(f"{point} is not a point of the class: {error}", point.place) from None


def table_of(subject: Term, samples: Samples | None = None) -> "SetSystem":
    """The system of `listing`, where a listed point that a formula lacks is bad input."""
    from .procedures.classes import is_formula, listing

    try:
        return listing(subject, samples or ())[0]
    except Rejected:
        for node in subterms(subject):
            if isinstance(node, Call) and node.name == "restrict" and is_formula(node.args[0]):
                _refuse_strangers(node.args[0], app("list", *items(node.args[1])))
        raise


def refuse_malformed(subject: Term) -> None:
    """For an answer that holds of every class: a table or a file must still be one."""
    with contextlib.suppress(Undecided):
        if not (subject.free or is_plainly_infinite(subject)) and is_explicit(subject):
            table_of(subject)


def tabulated(goal: Goal, subject: Term) -> Generator[str | None, None, Tabulated]:
    """Use with `yield from`. It raises `Rejected` if the class is not finite."""
    if subject.free or is_plainly_infinite(subject):
        raise Undecided("the class is not finite")
    if not is_explicit(subject):
        yield from [None] * _head_start(subject)
    cells(subject, False)  # it refuses at once what is past a limit
    from .procedures.classes import Unsampled

    samples, premises = list[list[list[Term]]](), list[Step]()
    while True:
        try:
            return Tabulated(subject, table_of(subject, samples), samples, tuple(premises))
        except Unsampled as missing:
            query = missing.args[0]
        except Undecided as refusal:
            yield str(refusal)
            raise
        yield from (other := goal.about(query)).pursue()
        if other.value is None or "labelings" not in other.facts[0].shows:
            raise Rejected(f"the concepts of {query.children[0]} could not be listed")
        samples.append([[*each.values()] for each in other.facts[0].shows["labelings"].values()])
        premises.append(other.facts[0].as_routine())


def count_in(term: Term, role: str) -> int:
    """The value of an argument such as a depth."""
    if term.free:
        raise Undecided(f"{role} must be a number")
    try:
        if (count := integer_of(term)) >= 0:
            return count
    except Undecided:
        raise
    except Rejected:
        pass
    raise InputError(f"{role} must be a whole number, 0 or more, not {term}", term.place)
