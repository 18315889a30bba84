"""Decide statements that are linear case by case, with Farkas multipliers for the checker."""

from flint import fmpq

from ..checker.cases import Branch, Refutation, System
from ..checker.errors import Undecided
from ..checker.polynomials import Polynomial, to_term
from ..checker.rules.algebra import failure
from ..core.steps import Step
from ..language.terms import ZERO, Term, Var
from ..verify import derive
from .simplex import Row, Simplex


class _Satisfied(Exception):
    """The current point meets every row and choice."""


def _row(polynomial: Polynomial, op: str) -> Row:
    """Each monomial is an unknown of its own."""
    form = dict(polynomial.terms())
    return form, form.pop((0,) * polynomial.context().nvars(), 0), op


class _Search:
    def __init__(self, system: System, cases: int) -> None:
        self.system, self.cases = system, cases
        self.program = Simplex()
        for row in system.rows:
            self.program.add(*_row(*row))

    def _met(self, branch: Branch) -> bool:
        return all(map(self.program.holds, branch.rows)) and all(map(self._chosen, branch.choices))

    def _chosen(self, choice: int) -> bool:
        return any(map(self._met, self.system.choices[choice]))

    def refute(self, known: Branch, split: frozenset[int]) -> tuple[Refutation, Branch]:
        """A refutation of the case, and the part of the case that it uses."""
        self.cases -= 1
        if self.cases < 0:
            raise Undecided("there are too many cases")
        self.program.active = set(known.rows)
        if multipliers := self.program.conflict():
            combination: list[tuple[Term, list[int]]] = [(to_term(m), [i]) for i, m in multipliers.items()]
            return [(None, combination)], Branch(frozenset(multipliers))
        unmet = [choice for choice in known.choices - split if not self._chosen(choice)]
        if not unmet:
            raise _Satisfied
        choice = min(unmet, key=lambda choice: (len(self.system.choices[choice]), choice))
        refutation: Refutation = [(choice, [])]
        needed = Branch(choices=frozenset({choice}))
        for branch in self.system.choices[choice]:
            nodes, used = self.refute(known & branch, split | {choice})
            if used.rows <= known.rows and used.choices <= known.choices:
                return nodes, used  # the choice played no part
            refutation += nodes
            needed &= Branch(used.rows & known.rows, used.choices & known.choices)
        return refutation, needed

    def point(self) -> dict[str, Term]:
        found, ring = self.program.point(), self.system.ring
        return {
            atom.name: to_term(found.get(generator.monoms()[0], fmpq(0)))
            for atom, generator in ring.generators.items()
            if isinstance(atom, Var)
        }


def linear_attempt(statement: Term, cases: int = 200) -> Step | dict[str, Term]:
    """The step for a universal statement; or else values at which it fails, if it is linear over R.

    It raises `Undecided` after so many cases.
    """
    variables, formula = failure(statement)
    search = _Search(System(variables, [formula]), cases)
    try:
        refutation, _ = search.refute(search.system.root, frozenset())
    except _Satisfied:
        return {name: ZERO for name, _ in variables} | search.point()
    step = derive("farkas", statement, refutation=refutation)
    return step.explained("if it failed, multiples of the assumptions would add up to a contradiction")
