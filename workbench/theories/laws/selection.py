"""Which few of many cases a claim needs. Z3 proposes an exception, and a case that rules it out is added.

Z3 has a table of a few values in place of each power and count, so the choice is only a guess.
"""

import contextlib
import functools
import itertools
from collections.abc import Generator, Iterable, Sequence
from fractions import Fraction

from workbench.backends import smt
from workbench.checker.arithmetic.balls import enclose, precision
from workbench.checker.errors import Rejected
from workbench.checker.evaluate import Values, holds, literal, value
from workbench.checker.sequents import Sequent
from workbench.checker.statements import all_of, implication, negation
from workbench.checker.terms import (
    REALS,
    TRUE,
    ZERO,
    Num,
    Term,
    Var,
    app,
    is_op,
    substitute,
    subterms,
    term_of,
)
from workbench.checker.unknowns import canonical, is_unknown, named

from .instances import Case, queries_in
from .procedures.unknowns import Unknowns, with_values

# The values of a variable, by the number of variables of the term that it stands in.
_GRIDS = {1: (*range(-2, 10), 15, 16, 17, 40), 2: (*range(-2, 6), 9, 40), 3: (-1, 0, 1, 2, 3, 20)}
_MOST_BITS = 300
_SIGNS = app("range", -1, 1)
Grids = tuple[tuple[str, tuple[int, ...]], ...]


def _entry(term: Term) -> Term:
    """What is known of `#`, the value of a closed term."""
    with contextlib.suppress(Rejected, OverflowError, ValueError), precision(64):
        if (
            isinstance(exact := literal(value(term)), Num)
            and exact.value.numerator.bit_length() <= _MOST_BITS
        ):
            return app("==", Var("#"), exact)
        return app("==", Var("#"), Fraction(f"{float(enclose(exact).mid()):.12e}"))
    return TRUE


@functools.lru_cache(maxsize=1 << 10)
def _table(term: Term, grids: Grids) -> Term:
    if not grids:
        return _entry(term)
    name, values = grids[0]
    rows = ((each, _table(substitute(term, {name: term_of(each)}), grids[1:])) for each in values)
    return all_of(implication(app("==", Var(name), each), row) for each, row in rows)


def _is_nonlinear(term: Term) -> bool:
    varying = [bool(part.free) for part in term.children]
    is_product = (is_op(term, "*") and sum(varying) > 1) or (is_op(term, "/") and varying[1])
    return is_unknown(term) or is_product or is_op(term, "^", "sqrt")


def _fails(formula: Term, values: Values) -> bool:
    with contextlib.suppress(Rejected):
        return not holds(formula, values)
    return False


class Selection:
    """A claim and the cases to choose from, with their queries as unknowns. Each case has a switch."""

    def __init__(self, claim: Sequent) -> None:
        self.unknowns, self.solver = Unknowns(claim), smt.Solver()
        self.own = {*queries_in(claim.statement)}
        self.rank = functools.cache(self._rank)
        # A search need not tell apart two readings of one comparison.
        vars(self.unknowns).update(truth=functools.cache(self.unknowns.truth))
        self.formulas: dict[Case, Term] = {}
        self.switches: dict[Case, str] = {}
        self.tabulated: dict[Term, Term] = {}
        self.grids: dict[str, tuple[int, ...]] = {}
        *conditions, body = map(self.unknowns.truth, with_values(claim))
        self.solver.declare(self.unknowns.context.variables)
        self.solver.add(self._linear(all_of([*conditions, negation(body)])))

    def _rank(self, case: Case) -> tuple[int, ...]:
        """The linear come first; then what goes without saying, what is near the claim, and what is short."""
        is_nonlinear = any(map(_is_nonlinear, subterms(case.formula)))
        foreign = len({*queries_in(case.conclusion)} - self.own)
        shared = len(case.conclusion.free) * is_nonlinear
        return is_nonlinear, not case.law.is_routine, foreign, -shared, len(str(case.formula))

    def _tabulate(self, term: Term) -> None:
        self.solver.declare([(name := f"table#{len(self.tabulated)}", REALS)])
        self.tabulated[term] = Var(name)
        signs = {name for name, over in self.unknowns.context.variables if over == _SIGNS}
        if grid := _GRIDS.get(len(term.free - signs) or 1):
            self.grids |= {name: (-1, 0, 1) if name in signs else grid for name in term.free - {*self.grids}}
            table = _table(term, tuple((name, self.grids[name]) for name in sorted(term.free)))
            self.solver.add(substitute(table, {"#": self.tabulated[term]}))

    def _linear(self, formula: Term) -> Term:
        """The formula, where its tables say what its nonlinear parts are."""
        known, domains = self.solver.script.symbols, self.unknowns.context.variables
        self.solver.declare([each for each in domains if each[0] in formula.free and each[0] not in known])
        hidden, _, (plain,) = named((), [canonical(formula)], _is_nonlinear)
        for term in sorted({*hidden.values()} - {*self.tabulated}, key=lambda t: (-len(t.free), str(t))):
            self._tabulate(term)
        names = sorted({name for term in hidden.values() for name in term.free} & {*self.grids})
        inside = (app("in", Var(name), app("set", *self.grids[name])) for name in names)
        return all_of([*inside, substitute(plain, {name: self.tabulated[t] for name, t in hidden.items()})])

    def offer(self, cases: Iterable[Case]) -> None:
        for case in cases:
            with contextlib.suppress(Rejected):
                if (formula := self.unknowns.truth(case.formula)).free.isdisjoint(self.unknowns.classes):
                    self.formulas[case] = formula
        self.formulas = {case: self.formulas[case] for case in sorted(self.formulas, key=self.rank)}

    def withdraw(self, case: Case) -> None:
        del self.formulas[case]

    def _exception(self, cases: Sequence[Case], names: Iterable[str] = ()) -> smt.Model | None:
        for case in (case for case in cases if case not in self.switches):
            self.switches[case] = switch = f"switch#{len(self.switches)}"
            self.solver.declare([(switch, REALS)])
            self.solver.add(implication(app(">", Var(switch), 0), self._linear(self.formulas[case])))
        wanted = (name for name in names if name in self.solver.script.symbols)
        return self.solver.model(wanted, {self.switches[case]: True for case in cases})

    def _fewest(self, kept: list[Case], cases: list[Case]) -> list[Case]:
        """Those of the cases that are needed beside the kept ones, by Junker's QuickXplain."""
        if not cases or self._exception(kept) is None:
            return []
        if not (half := len(cases) // 2):
            return cases
        later = self._fewest(kept + cases[:half], cases[half:])
        return self._fewest(kept + later, cases[:half]) + later

    def needed(self) -> Generator[None, None, list[Case] | None]:
        """Cases that leave the claim no exception, and of which none can be spared, the best first."""
        names, chosen = self.unknowns.context.names, [case for case in self.switches if case in self.formulas]
        while (found := self._exception(chosen, names)) is not None:
            values = {name: value(found.get(name, ZERO)) for name in names}
            others = (case for case in self.formulas if case not in chosen)
            failing = (case for case in others if _fails(self.formulas[case], values))
            if (first := next(failing, None)) is None:
                return None
            chosen += [first, *itertools.takewhile(lambda case: not self.rank(case)[0], failing)]
            yield None
        return self._fewest([], sorted(chosen, key=self.rank))
