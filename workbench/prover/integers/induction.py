"""The shape of an induction: where it starts, and which earlier cases its step may assume."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.checker.errors import Undecided
from workbench.checker.rules.induction import inductive_step
from workbench.checker.sequents import Sequent
from workbench.checker.terms import NATURALS, Term, Var, app, is_op, subterms, term_of
from workbench.checker.unknowns import summation

from .deduction import linearly
from .matching import unknowns

_FURTHEST_START = 1 << 64
# A step often holds only from some point on, as for n^3 <= 3^n. Bases with no variable left cost little.
_MORE_BASES, _MORE_CLOSED_BASES = (0, 2), (0, 2, 8, 32, 128, 512)


def whole_variables(sequent: Sequent) -> list[str]:
    """Those on which an induction could help: they stand in a sum, a power or a binomial."""
    inside = frozenset().union(*(term.free for term in unknowns(sequent.body)))
    found = [name for name, domain in sequent.variables if is_op(domain, "N", "Z") and name in inside]
    lengths = {
        name for term in unknowns(sequent.body) if (parts := summation(term)) for name in parts[2].free
    }
    return sorted(found, key=lambda name: name not in lengths)


def first_case(sequent: Sequent, name: str) -> int:
    """The greatest lower bound on a whole variable that plainly follows from the conditions."""

    def bounds(value: int) -> bool:
        return bool(linearly(sequent.concluding(app(">=", Var(name), value)).statement))

    low, stride = 0, 1
    while dict(sequent.variables)[name] != NATURALS and not bounds(low):
        if (low := 2 * low - 1) < -_FURTHEST_START:
            raise Undecided(f"{name} has no least value, so an induction has nowhere to start")
    while stride < _FURTHEST_START and bounds(low + stride):
        low, stride = low + stride, 2 * stride
    while stride := stride // 2:
        low += stride * bounds(low + stride)
    return low


@dataclass(frozen=True)
class Plan:
    """Base cases from `first` to `last`, and a step."""

    sequent: Sequent
    name: str
    first: int
    last: int

    @property
    def earlier(self) -> list[list[Term]]:
        """The case before, and that with another whole variable one less. Parities need two cases."""
        same: dict[str, Term] = {name: Var(name) for name in self.sequent.names}
        lowered = [name for name in whole_variables(self.sequent) if name != self.name]
        if any(is_op(term, "floor", "ceil", "%") for term in subterms(self.sequent.body)):
            lowered.append(self.name)
        cases = [same, *(same | {name: Var(name) - 1} for name in lowered)]
        return [list(case.values()) for case in cases]

    @property
    def step(self) -> Sequent:
        return inductive_step(self.sequent, self.name, self.last, self.earlier)

    @property
    def bases(self) -> list[Term]:
        return [term_of(value) for value in range(self.first, self.last + 1)]


def plans(sequent: Sequent, name: str) -> Iterator[Plan]:
    first = first_case(sequent, name)
    for more in _MORE_CLOSED_BASES if len(sequent.variables) == 1 else _MORE_BASES:
        yield Plan(sequent, name, first, first + more)
