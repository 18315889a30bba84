"""Decide statements by linear programming, case by case, with multipliers for the checker.

Each monomial is an unknown of its own. Root isolation and products of rows add what that forgets.
"""

import contextlib
import functools
import itertools
import operator
from collections import defaultdict

from flint import fmpq

from workbench.checker.arithmetic.polynomials import Polynomial, to_term
from workbench.checker.errors import TooLarge, Undecided
from workbench.checker.farkas import Branch, Refutation, System, system_of
from workbench.checker.rules.algebra import failure
from workbench.checker.steps import Step, derive
from workbench.checker.terms import ZERO, Term, Var

from ..explanations import OUTLINES
from .simplex import Row, Simplex
from .univariate import common_solution

_MOST_FACTORS = 24
_WORK_PER_CASE = 2000
_Found = tuple[Refutation, Branch]  # with the part of the case that it uses


class _Satisfied(Exception):
    """The current point meets every row and choice."""


class _Exhausted(Exception):
    """The cases that were allowed are used up."""


def _row(polynomial: Polynomial, op: str) -> Row:
    form = dict(polynomial.terms())
    return form, form.pop((0,) * polynomial.context().nvars(), fmpq(0)), op


class _CaseSplitter:
    def __init__(self, system: System, cases: int) -> None:
        self.system, self.cases = system, cases
        self.program, self.most_work = Simplex(), cases * _WORK_PER_CASE
        self._slack: dict[tuple[int, ...], int] = {}  # for each product of rows that is in the program
        self._forms = [_row(*row) for row in system.rows]
        self._leading = [row.monomial(0) for row, _ in system.rows]
        self._degrees = [row.total_degree() for row, _ in system.rows]
        self._unknowns = [tuple(i for i, n in enumerate(row.degrees()) if n > 0) for row, _ in system.rows]
        self._products: dict[tuple[int, int], Row] = {}
        self._solutions: dict[tuple[int, ...], Term | None] = {}
        self._exact: dict[int, Term] = {}  # values of atoms that meet the nonlinear rows about them alone

    def _position(self, factors: tuple[int, ...]) -> int:
        if factors not in self._slack:
            row = self._forms[factors[0]] if len(factors) == 1 else self._product(*factors)
            self._slack[factors] = self.program.add(*row)
        return self._slack[factors]

    def _product(self, first: int, second: int) -> Row:
        if (first, second) not in self._products:
            (left, one), (right, other) = self.system.rows[first], self.system.rows[second]
            op = "==" if "==" in (one, other) else ">" if one == other == ">" else ">="
            self._products[first, second] = _row(left * right, op)
        return self._products[first, second]

    def _unmet(self, choices: frozenset[int]) -> list[int]:
        """Those of the choices of which no branch holds at the current point."""
        holds = functools.cache(lambda row: self.program.satisfies(*self._forms[row]))

        @functools.cache
        def is_met(choice: int) -> bool:
            return any(
                all(map(holds, b.rows)) and all(map(is_met, b.choices)) for b in self.system.choices[choice]
            )

        return [choice for choice in sorted(choices) if not is_met(choice)]

    def _by_sum(self, products: list[tuple[int, ...]]) -> _Found | None:
        stated = {self._position(factors): factors for factors in products}
        self.program.active = set(stated)
        if not (multipliers := self.program.conflict()):
            return None
        combination: list[tuple[Term, list[int]]] = [
            (to_term(m), [*stated[i]]) for i, m in multipliers.items()
        ]
        return [("sum", [], combination)], Branch(frozenset(row for i in multipliers for row in stated[i]))

    def _solution(self, rows: tuple[int, ...]) -> Term | None:
        if rows not in self._solutions:
            self._solutions[rows] = common_solution([self.system.rows[row] for row in rows])
        return self._solutions[rows]

    def _by_roots(self, rows: list[int]) -> _Found | None:
        groups = defaultdict[tuple[int, ...], list[int]](list)
        for row in rows:
            groups[self._unknowns[row]].append(row)
        self._exact = {}
        for unknowns, group in groups.items():
            if len(unknowns) == 1 and any(self._degrees[row] > 1 for row in group):
                with contextlib.suppress(TooLarge):
                    if (found := self._solution(tuple(group))) is None:
                        return [("roots", group, [])], Branch(frozenset(group))
                    self._exact[unknowns[0]] = found
        return None

    def _useful_products(self, rows: list[int]) -> list[tuple[int, ...]]:
        """Products of two rows that bring in no new monomial of higher degree."""
        present = {exponents for row in rows for exponents in self._forms[row][0]}
        top = max((self._degrees[row] for row in rows), default=0)
        low = sorted((row for row in rows if self._degrees[row] < top), key=self._degrees.__getitem__)
        return [
            pair
            for pair in itertools.combinations_with_replacement(sorted(low[:_MOST_FACTORS]), 2)
            if sum(self._degrees[row] for row in pair) <= top
            and tuple(map(operator.add, *(self._leading[row] for row in pair))) in present
            and all(each in present or sum(each) < 2 for each in self._product(*pair)[0])
        ]

    def refute(self, known: Branch, split: frozenset[int]) -> _Found:
        self.cases -= 1
        if self.cases < 0 or self.program.work > self.most_work:
            raise _Exhausted
        rows = sorted(known.rows)
        singles: list[tuple[int, ...]] = [(row,) for row in rows]
        if found := self._by_sum(singles) or self._by_roots(rows):
            return found
        unmet = self._unmet(known.choices - split)
        # Products cost more than a split: they are tried at the start, and when the stated cases run out.
        if (not split or not unmet) and (products := self._useful_products(rows)):
            if found := self._by_sum([*singles, *products]):
                return found
            unmet = self._unmet(known.choices - split)
        if not unmet:
            raise _Satisfied
        choice = min(unmet, key=lambda c: (c >= self.system.stated_choices, len(self.system.choices[c]) > 1))
        refutation: Refutation = [("split", [choice], [])]
        needed = Branch(choices=frozenset({choice}))
        for branch in self.system.choices[choice]:
            nodes, used = self.refute(known & branch, split | {choice})
            if used.rows <= known.rows and used.choices <= known.choices:
                return nodes, used  # the choice played no part
            refutation += nodes
            needed &= Branch(used.rows & known.rows, used.choices & known.choices)
        return refutation, needed

    def point(self) -> dict[str, Term]:
        found = self.program.point()
        return {
            atom.name: self._exact.get(position) or to_term(found.get(generator.monoms()[0], fmpq(0)))
            for position, (atom, generator) in enumerate(self.system.ring.generators.items())
            if isinstance(atom, Var)
        }


def refutation_of(system: System, cases: int) -> Refutation | None:
    """None if there is none within so many cases."""
    with contextlib.suppress(_Satisfied, _Exhausted):
        return _CaseSplitter(system, cases).refute(system.root, frozenset())[0]
    return None


@functools.lru_cache(maxsize=1 << 12)
def _outcome(statement: Term, cases: int, related: bool) -> Step | dict[str, Term] | None:
    variables, formula = failure(statement)
    search = _CaseSplitter(system_of(variables, formula, related), cases)
    try:
        refutation, _ = search.refute(search.system.root, frozenset())
    except _Satisfied:
        return {name: ZERO for name, _ in variables} | search.point()
    except _Exhausted:
        return None
    step = derive("farkas", statement, refutation=refutation, related=related)
    return step.explained(OUTLINES["farkas"])


def linear_attempt(statement: Term, cases: int = 200, related: bool = False) -> Step | dict[str, Term]:
    """The step for a universal statement; or else values at which it fails, if it is linear over R.

    It raises `Undecided` after so many cases. `related` adds the stated facts about pairs of terms.
    """
    if (found := _outcome(statement, cases, related)) is None:
        raise Undecided("there are too many cases")
    return found
