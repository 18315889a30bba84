"""The door to Z3. It sees only the SMT-LIB that the checker's encoder writes."""

import itertools
import math
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from typing import Any

import z3

from .. import clock
from ..checker.errors import Undecided
from ..checker.smtlib import Script
from ..language.terms import REALS, Binder, Declaration, Num, Term, Var, app

Model = dict[str, Term]

# The script that was last found unsatisfiable: a search's final query is often its rule's obligation.
_last_unsatisfiable: list[str] = []


def new_solver(logic: str) -> Any:
    # In a shared context, models would depend on earlier questions.
    context = z3.Context()
    if logic == "QF_NRA":
        return z3.Tactic("qfnra-nlsat", ctx=context).solver()
    if logic == "QF_FD":
        return z3.SolverFor(logic, ctx=context)
    return z3.SimpleSolver(ctx=context) if logic == "QF_LRA" else z3.Solver(ctx=context)


def _interruptible_check(solver: Any, assumptions: tuple[Any, ...]) -> Any:
    """Left to itself, Z3 takes Ctrl-C and answers `unknown`."""
    solver.set("ctrl_c", False)
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(solver.check, *assumptions).result()
        except BaseException:
            solver.ctx.interrupt()
            raise


def is_satisfiable(solver: Any, *assumptions: Any) -> bool:
    clock.check()
    if math.isfinite(seconds := clock.remaining()):
        solver.set("timeout", min(math.ceil(1000 * seconds) + 1, 2**31 - 1))
    in_worker = clock.listener.get() is not None
    outcome = solver.check(*assumptions) if in_worker else _interruptible_check(solver, assumptions)
    if outcome == z3.unknown:
        clock.check()
        raise Undecided(f"Z3 gave up: {solver.reason_unknown()}")
    return bool(outcome == z3.sat)


def _number(value: Any) -> Term:
    if z3.is_algebraic_value(value):
        coefficients = enumerate(map(_number, value.poly()))
        polynomial = app("+", *(c * Var("x") ** degree if degree else c for degree, c in coefficients))
        return app("root", Binder("->", (("x", REALS),), (), polynomial), value.index() - 1)
    top, _, bottom = value.as_string().partition("/")
    # int() refuses text of more than 4,300 digits.
    return Num(Fraction(int(Decimal(top)), int(Decimal(bottom or 1))))


def is_unsatisfiable(script: str, logic: str) -> bool:
    """It raises `Undecided` or `OutOfTime` where Z3 says neither."""
    if script in _last_unsatisfiable:
        return True
    solver = new_solver(logic)
    solver.from_string(script)
    return not is_satisfiable(solver)


class Propositions:
    """A script about Boolean constants that grows between calls of `model`."""

    def __init__(self, script: str, logic: str = "QF_FD") -> None:
        self._solver, self._parts = new_solver(logic), list[str]()
        self.add(script)

    def add(self, script: str) -> None:
        self._parts.append(script)
        self._solver.from_string(script)

    def model(self) -> set[str] | None:
        """The constants that some model makes true, or None if there is no model."""
        if not is_satisfiable(self._solver):
            _last_unsatisfiable[:] = ["\n".join(self._parts)]
            return None
        found = self._solver.model()
        return {constant.name() for constant in found.decls() if z3.is_true(found[constant])}


def true_constants(script: str, logic: str) -> set[str] | None:
    """The Boolean constants that some model of a script makes true, or None if it has no model."""
    return Propositions(script, logic).model()


class Solver:
    """Formulas that grow between calls of `model`."""

    def __init__(self, variables: Iterable[Declaration] = (), formulas: Iterable[Term] = ()) -> None:
        self.script = Script(variables, formulas)
        self.declare, self.add = self.script.declare, self.script.add
        self._solver: Any = None
        self._logic = ""
        self._constants: dict[str, Any] = {}
        self._switches: dict[tuple[str, bool], Any] = {}

    def _constant(self, name: str) -> Any:
        if name not in self._constants:
            sort = z3.Int if self.script.sort(name) == "Int" else z3.Real
            self._constants[name] = sort(self.script.symbols[name], self._solver.ctx)
        return self._constants[name]

    def _switch(self, name: str, on: bool) -> Any:
        if (name, on) not in self._switches:
            positive = self._constant(name) > 0
            self._switches[name, on] = positive if on else z3.Not(positive)
        return self._switches[name, on]

    def model(
        self, names: Iterable[str] | None = None, switches: Mapping[str, bool] | None = None
    ) -> Model | None:
        """Exact values that meet the formulas, or None if there are none.

        For this call alone, each real variable in `switches` is positive or not, as given.
        """
        news = self.script.text(only_new=True)
        # Nonlinear and quantified problems go to a weaker engine once they are incremental.
        if self._logic != self.script.logic or not self._logic.startswith("QF_L"):
            self._logic, news = self.script.logic, self.script.text()
            self._solver = new_solver(self._logic)
            self._constants.clear()
            self._switches.clear()
        self._solver.from_string(news)
        if not is_satisfiable(self._solver, *itertools.starmap(self._switch, (switches or {}).items())):
            if not switches:
                _last_unsatisfiable[:] = [self.script.text()]
            return None
        found, wanted = self._solver.model(), self.script.symbols if names is None else names
        return {name: _number(found.eval(self._constant(name), True)) for name in wanted}


def model(variables: Iterable[Declaration], formulas: Iterable[Term]) -> Model | None:
    return Solver(variables, formulas).model()
