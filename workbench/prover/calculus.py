"""Prove the statements about derivatives, continuity and limits that theorems of analysis ask for."""

import contextlib
from collections.abc import Callable, Iterator

from ..checker.errors import Rejected
from ..checker.sequents import Sequent
from ..checker.statements import all_of
from ..checker.steps import Step, checked
from ..checker.terms import OO, App, Binder, Call, Num, Term, app, term_of
from .limits import limit_of, shown_limit

_REACHES = (1, 16, 1024)


def _signs(sequent: Sequent, function: Binder, point: Term, side: int, prove: Callable[[Term], Step]) -> Term:
    """The signs of parameters that the limit turns out to depend on."""
    found: list[Term] = []

    def knows(fact: Term) -> bool:
        with contextlib.suppress(Rejected):
            prove(sequent.under(fact))
            found.append(fact)
        return fact in found

    limit_of(function.body, function.names[0], point, side, knows)
    return all_of(found)


def _neighbours(point: Term, side: int) -> Iterator[Term]:
    for reach in map(term_of, _REACHES):
        yield reach if point == OO else -reach if point == -OO else point + app("/", side, reach)


def by_calculus(statement: Term, prove: Callable[[Term], Step]) -> Step | None:
    """None, if the statement is of no such kind."""
    sequent = Sequent.of(statement)
    match sequent.body:
        case Call("continuous"):
            return checked("continuous_formula", statement, {}, (), prove)
        case App("==", (Call("derivative"), _)):
            return checked("differentiation", statement, {}, (), prove)
        case App("==", (Call("limit", (Binder() as function, point, Num(side))), _)):
            signs = _signs(sequent, function, point, int(side), prove)
            for near in _neighbours(point, int(side)):
                with contextlib.suppress(Rejected):
                    return shown_limit(statement, near, signs, prove)
    return None
